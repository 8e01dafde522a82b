"""Whether a sheet lists documents or holds statistics, and which of its columns hold what."""

import re
from dataclasses import dataclass
from statistics import median

from evidesk.files.sheets import Row, is_figure

SAMPLE_ROWS = 30
URL = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)

# Headers in lower case without spaces or punctuation. Of several for one field, the earlier name wins.
_HEADERS = {
    "text": "text fulltext articletext documenttext bodytext body content contents article transcript",
    "url": "url link articleurl articlelink pageurl permalink weblink webaddress uri urls links",
    "title": "title headline articletitle documenttitle name",
    "author": "author authors byline writer creator",
    "date": "date published datepublished publisheddate publicationdate publishedat pubdate year",
    "publisher": "publisher publication outlet sitename site source",
}
# These also head a law's articles, a shop's goods, public bodies and a workbook's list of its sheets.
_UNSURE_TEXT_HEADERS = ("article", "content", "contents", "body")
_ROW_NUMBERS = ("", "id", "no", "n", "nr", "number", "index", "row")
_HEADER_ROWS = 10
_PROSE_WORDS = 20
_HEADLINE_WORDS = 4

Columns = dict[str, int]


@dataclass(frozen=True)
class Layout:
    header: Row
    """Row 0 stands for a header that the sheet lacks."""
    columns: Columns
    is_certain: bool = False
    """Whether it lists documents even beside sheets of statistics."""


def list_layout(top: list[Row], insist: bool) -> Layout | None:
    """Finds the header, which may come after title lines, among a sheet's first rows.

    With `insist`, figures don't count against a list, and any column of links or words will do.
    """
    found = []
    for index, row in enumerate(top[:_HEADER_ROWS]):
        below = top[index + 1 :]
        if not index and any(map(URL.fullmatch, row.cells)) and sum(map(bool, row.cells)) == 1:
            below, row = top, Row(0, ["url" if cell else "" for cell in row.cells])
        if layout := _named_layout(row, below, insist):
            found.append(layout)
        if sum(map(is_figure, row.cells)) > 1:
            break
    # A title line such as "Links" passes for a header of one column.
    best = max(found, key=lambda layout: len(layout.columns), default=None)
    return best or (_unnamed_layout(top) if insist else None)


def holds_statistics(top: list[Row]) -> bool:
    return any(any(map(is_figure, row.cells[1:])) and sum(map(bool, row.cells)) > 1 for row in top[1:])


def _named_layout(header: Row, below: list[Row], insist: bool) -> Layout | None:
    if any(len(cell) > 80 or URL.fullmatch(cell) for cell in header.cells):
        return None
    width = len(header.cells)
    if sum(map(bool, header.cells)) == 1 and holds_statistics(below):
        return None  # A title above a table.
    keys = [re.sub(r"\(.*\)|[\W_]", "", cell.lower()) for cell in header.cells]
    values = _values(below, width)
    figures = {i for i, cells in enumerate(values) if sum(map(is_figure, cells)) > len(cells) / 2}
    links = _link_columns(values)
    columns: Columns = {}
    for field, names in _HEADERS.items():
        unfit = {"text": figures | set(links), "url": figures}.get(field, set(links))
        named = [keys.index(name) for name in names.split() if name in keys]
        if field == "text" and not insist:
            named = [i for i in named if keys[i] not in _UNSURE_TEXT_HEADERS or _is_prose(values[i])]
        if (index := next((i for i in named if i not in unfit), None)) is not None:
            columns[field] = index
    is_named = "url" in columns
    if links and not is_named:
        columns["url"] = links[0]
    if "text" in columns:
        return Layout(header, columns, keys[columns["text"]] != "contents")
    if "url" not in columns:
        return None
    # Statistics often cite a link in each row. Articles have figures too, such as shares, but also headlines.
    measures = {i for i in figures if keys[i] not in _ROW_NUMBERS and i != columns.get("date")}
    labels = {i for i in range(width) if values[i] and keys[i] not in _ROW_NUMBERS} - measures - set(links)
    titles = values[columns["title"]] if "title" in columns and keys[columns["title"]] != "name" else []
    has_headlines = bool(titles) and _words(titles) >= _HEADLINE_WORDS
    is_list = not measures or (is_named and (has_headlines or not labels))
    return Layout(header, columns) if is_list or insist else None


def _unnamed_layout(top: list[Row]) -> Layout | None:
    """Takes the column of links, or else the one with the most words."""
    width = max((len(row.cells) for row in top), default=0)
    values = _values(top, width)
    words = [sum(len(cell) for cell in cells if not is_figure(cell)) for cells in values]
    if not any(words):
        return None
    links = _link_columns(values)
    field, index = ("url", links[0]) if links else ("text", words.index(max(words)))
    first = next(row for row in top if any(row.cells[index : index + 1]))
    is_document = URL.fullmatch(first.cells[index]) if links else _is_prose([first.cells[index]])
    return Layout(Row(0, [""] * width) if is_document else first, {field: index})


def _values(rows: list[Row], width: int) -> list[list[str]]:
    return [[row.cells[i] for row in rows if any(row.cells[i : i + 1])] for i in range(width)]


def _link_columns(values: list[list[str]]) -> list[int]:
    return [
        i for i, cells in enumerate(values) if sum(bool(URL.fullmatch(c)) for c in cells) > len(cells) / 2
    ]


def _is_prose(cells: list[str]) -> bool:
    """An empty column passes, since a list of links may keep one for pasted text."""
    sentences = sum(bool(re.search(r"[.!?…。][\"'”’)]?$", cell[-2:])) for cell in cells)
    return sentences >= len(cells) / 2 or _words(cells) >= _PROSE_WORDS


def _words(cells: list[str]) -> float:
    """Gives the median length in words. Some scripts have no spaces."""
    return median(max(len(cell[:1000].split()), len(cell) // 10) for cell in cells)
