"""Which of a table's first rows are its header."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from evidesk.files.sheets import is_figure
from evidesk_ingest.readers.doubts import take_marks

MAX_HEADER_ROWS = 6
SAMPLE_ROWS = 30

_UNIT = re.compile(r"\(.+\)|\[.+\]|[-%‰$€£]|[a-zµ°%/]{1,9}")
# With a note's mark, such as "2023 *", "2023p" or "2023³".
_YEAR = re.compile(r"(1[5-9]|2[01])\d\d ?([*†‡¹²³⁰⁴-⁹ᵃ-ᵛᶜᶠ]{1,3}|[a-z]|[(\[]\w{1,12}\.?[)\]])?")
_MISSING = re.compile(r"(?i)\W*(\w|n\W?[a-z]|nan|null|none|unknown|missing|suppressed|not \w+|no data)?\W*")


@dataclass(frozen=True, eq=False)
class Cell:
    text: str
    """It may hold doubts' marks."""
    is_header: bool = False
    width: int = 1
    height: int = 1

    @cached_property
    def plain(self) -> str:
        return self.text if self.text.isascii() else take_marks(self.text)[0]


# A merged cell stands in each place that it covers.
Row = list[Cell]


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def has_figures(row: Row) -> bool:
    """Years don't count, since they head columns too."""
    return any(is_figure(cell.plain) and not is_year(cell.plain) for cell in row)


def is_header(row: Row, above: list[Row], below: list[Row]) -> bool:
    """`above` is the header so far, and `below` some of the rows that follow."""
    if len(above) >= MAX_HEADER_ROWS:
        return False
    if all(cell.is_header for cell in row if cell.plain):
        return not (above and has_figures(row) and not _splits(row, above[-1]))
    below = [other for other in below if has_figures(other)] or below
    columns = [[other[i].plain for other in below if other[i].plain] for i in range(len(row))]
    return _goes_on(row, above, columns) if above else _starts(row, columns)


def may_be_data(header: list[Row], below: list[Row]) -> bool:
    """Whether a header is only a guess: one row of plain words above more of the same."""
    if len(header) != 1 or any(cell.is_header for cell in header[0]):
        return False
    columns = [[cell.plain for cell in column if cell.plain] for column in zip(*below, strict=True)]
    return not any(any(map(is_figure, column)) or _mostly(column, _shape) for column in columns)


def column_names(header: list[Row]) -> tuple[str, ...]:
    """Joins each column's headers. Under "2019, Margin, 2020, Margin", each margin gets its year too."""
    paths = [
        tuple(dict.fromkeys(cell.plain for cell in column if cell.plain.strip("-")))
        for column in zip(*header, strict=True)
    ]
    counts = Counter(paths)
    repeats = [
        bool(path) and counts[path] > 1 and path not in paths[max(0, index - 1) : index + 2 : 2]
        for index, path in enumerate(paths)
    ]
    if any(repeats) and repeats[-1] and not any(repeats[:2]):
        leader: tuple[str, ...] = ()
        for index, path in enumerate(paths):
            if not repeats[index]:
                leader = path
            elif leader[:-1] == path[:-1]:
                paths[index] = (*leader, path[-1])
    return tuple(" / ".join(path) for path in paths)


def _starts(row: Row, columns: list[list[str]]) -> bool:
    if len(row) == 2 and (row[0].is_header or row[0].plain.endswith(":")):
        return False  # A name and its value.
    names = sum(map(_names_figures, row, columns))
    if figures := [cell.plain for cell in row if has_figures([cell])]:
        has_empty_corner = not row[0].plain and len(columns[0]) > 1 and len(columns[0]) >= len(columns[-1])
        return names >= len(figures) or has_empty_corner or _count_up(figures, columns[-len(figures) :])
    if names:
        return True
    return all(len(cell.plain) < 120 for cell in row) and not _is_like_the_rest(row, columns)


def _goes_on(row: Row, above: list[Row], columns: list[list[str]]) -> bool:
    """Under a merged header come its parts, and under any header there may be units."""
    corner = above[-1][0]
    if row[0] is corner or (not row[0].plain and columns[0] and _splits(row, above[-1])):
        return _splits(row, above[-1]) or not has_figures(row)
    if has_figures(row):
        return False
    filled = [(cell, column) for cell, column in zip(row[1:], columns[1:], strict=True) if cell.plain]
    are_names = bool(filled) and all(_names_figures(cell, column) for cell, column in filled)
    if not row[0].plain:
        return are_names or _splits(row, above[-1]) or all(_UNIT.fullmatch(cell.plain) for cell, _ in filled)
    # A CSV file can't merge cells, so pandas and many databases repeat the upper header.
    if are_names and any(a.plain and a.plain == b.plain for a, b in pairwise(above[-1])):
        return True
    values = {text for column in columns[1:] for text in column}
    if filled and all(cell.plain in values for cell, _ in filled):
        return False  # Its words are the table's values.
    is_merged = any(cell.width > 1 and cell.plain for cell in above[-1])
    return bool(filled) and is_merged and (are_names or not corner.plain or corner.width > 1)


def _splits(row: Row, above: Row) -> bool:
    """Whether a merged cell above has several cells under it."""
    return any(
        above[i] is above[i - 1] and above[i].plain and row[i] is not row[i - 1] for i in range(1, len(row))
    )


def _names_figures(cell: Cell, column: list[str]) -> bool:
    """Whether it is a word, or a year, above a column of figures."""
    figures = [text for text in column if not _MISSING.fullmatch(text) or is_figure(text)]
    if not _mostly(figures, is_figure):
        return False
    if is_year(cell.plain):
        return not all(map(is_year, figures))
    return not is_figure(cell.plain) and not _MISSING.fullmatch(cell.plain)


def _count_up(figures: list[str], columns: list[list[str]]) -> bool:
    """Whether they go 1, 2, 3 or 10%, 20%, 30%, as ages and months do, while the next row doesn't."""

    def are_steps(texts: list[str]) -> bool:
        numbers = [int(text.rstrip("%")) for text in texts if re.fullmatch(r"[0-9]{1,4}%?", text)]
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        return len(numbers) == len(texts) > 2 and len(steps) == 1 and min(steps) > 0

    return are_steps(figures) and not are_steps([column[0] for column in columns if column])


def _is_like_the_rest(row: Row, columns: list[list[str]]) -> bool:
    """Whether it has sentences, addresses, dates or codes just where the rows below have them."""
    shaped = [
        (shape, column) for cell, column in zip(row, columns, strict=True) if (shape := _shape(cell.plain))
    ]
    return bool(shaped) and all(_mostly(list(map(_shape, column)), shape.__eq__) for shape, column in shaped)


def _shape(text: str) -> str:
    """Gives a pattern that a header seldom shares with its column, or nothing for plain words."""
    if re.match(r"https?://|www\.|\S+@\S+$", text):
        return "address"
    if re.search(r"\s\S+\s.*[.!。][\"'”’)]?$", text[-200:]):
        return "sentence"
    if is_year(text):
        return "year"
    return re.sub(r"\d+([.,]\d+)*", "9", re.sub(r"[^\W\d]+", "a", text)) if re.search(r"\d", text) else ""


def _mostly(column: list[str], test: Callable[[str], object]) -> bool:
    return bool(column) and sum(bool(test(text)) for text in column) >= 0.75 * len(column)
