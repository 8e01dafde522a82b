"""Text with its place on a page. Units are points, and y grows downwards."""

from dataclasses import dataclass, field
from statistics import median

from evidesk.sources import Box
from evidesk_ingest.readers.pdf.geometry import Rect

# Raised text is bracketed with these until the paragraph is whole and the page's notes are known.
RAISED, LOWERED = "\ue000", "\ue001"
REDACTED = "[redacted]"


@dataclass(slots=True)
class Word:
    text: str
    """Without what is struck out or hidden, so it may be empty."""
    box: Box
    warnings: tuple[str, ...] = ()
    spaced: bool = True
    """Whether a space comes before it."""
    follows_typed_space: bool = False
    """The file has a space before it, which matters at the start of a line of Korean."""


@dataclass(slots=True)
class Fragment:
    """Words that stand close together: a line of one column, or of one cell."""

    text: str
    """As it is laid out, struck words included. Quotes are made of `words`."""
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    words: list[Word] = field(default_factory=list, compare=False)
    order: int = field(default=0, compare=False)
    """When it was drawn, or where OCR came to it."""


@dataclass(slots=True)
class Line:
    """Fragments on one baseline, from left to right."""

    fragments: list[Fragment]

    @property
    def text(self) -> str:
        return " ".join(fragment.text for fragment in self.fragments)

    @property
    def words(self) -> list[Word]:
        return [word for fragment in self.fragments for word in fragment.words]

    @property
    def left(self) -> float:
        return self.fragments[0].left

    @property
    def right(self) -> float:
        return self.fragments[-1].right

    @property
    def main(self) -> Fragment:
        only = len(self.fragments) == 1
        return self.fragments[0] if only else max(self.fragments, key=lambda fragment: len(fragment.text))

    @property
    def baseline(self) -> float:
        return self.main.baseline

    @property
    def size(self) -> float:
        return self.main.size

    @property
    def bold(self) -> bool:
        return all(fragment.bold for fragment in self.fragments)


@dataclass(slots=True)
class Page:
    number: int
    height: float
    lines: list[Line]
    ocr: bool = False
    rules: list[Rect] = field(default_factory=list)
    """Drawn lines, level or upright, such as a table's borders."""
    asides: list["Page"] = field(default_factory=list)
    """Side boxes and sideways text, each of which is read by itself."""
    width: float = 0


def into_lines(fragments: list[Fragment]) -> list[Line]:
    groups: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.baseline):
        first = groups[-1][0] if groups else None
        if first and fragment.baseline - first.baseline < 0.5 * min(
            max(first.size, fragment.size), 1.6 * min(first.size, fragment.size)
        ):
            groups[-1].append(fragment)
        else:
            groups.append([fragment])
    return [Line(sorted(group, key=lambda fragment: fragment.left)) for group in groups]


def usual_size(lines: list[Line]) -> float:
    """The size of most of the text."""
    return median([line.size for line in lines for _ in range(1 + len(line.main.text) // 20)] or [10.0])
