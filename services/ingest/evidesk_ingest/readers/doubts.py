"""Why a sentence may not say what its original says."""

import re
from enum import StrEnum

# Unicode keeps these code points for a program's own use.
_FIRST_MARK = 0xFDD0


class Doubt(StrEnum):
    OCR = "Read by OCR: check the quote against the original."
    STRUCK = "Struck-out text was left out here."
    HIDDEN = "Hidden text was left out here."
    UNREADABLE = "A character here could not be read."
    REDACTED = "Something is redacted here."
    FAINT = "Some of this text may have the colour of its background, and not show in the original."
    FORMULA = "A formula here may have lost its shape: check it against the original."
    ENCODING = "An accented letter here is a guess. Save the file as UTF-8 to be sure of it."

    @property
    def mark(self) -> str:
        """Holds the doubt's place in a text while that is joined and cleaned."""
        return chr(_FIRST_MARK + list(Doubt).index(self))


_BY_MARK = {doubt.mark: doubt for doubt in Doubt}
_MARKS = re.compile(f" ?[{''.join(_BY_MARK)}][ {''.join(_BY_MARK)}]*")


def take_marks(marked: str) -> tuple[str, tuple[tuple[int, str], ...]]:
    """Gives a cleaned line without its marks, and the `warnings` of its block."""
    warnings: list[tuple[int, str]] = []
    removed = 0

    def remove(found: re.Match[str]) -> str:
        nonlocal removed
        start, end = found.span()
        is_inside = start > 0 and end < len(marked) and "\t" not in (marked[start - 1], marked[end])
        space = " " if is_inside and " " in found[0] else ""
        # A mark with a space before it belongs to what follows.
        offset = start - removed + (len(space) if found[0][0] == " " else 0)
        warnings.extend((offset, _BY_MARK[mark].value) for mark in found[0] if mark != " ")
        removed += len(found[0]) - len(space)
        return space

    return _MARKS.sub(remove, marked), tuple(warnings)
