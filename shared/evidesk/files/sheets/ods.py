"""An OpenDocument spreadsheet. It stores each cell's text as shown, so no number needs formatting."""

from collections.abc import Iterator

from evidesk.files.colours import MAYBE_WHITE, WHITE
from evidesk.files.filetypes import open_zip
from evidesk.files.office_xml import Element, attribute, name_of, part, streamed
from evidesk.files.opendocument import Styles, check_not_encrypted
from evidesk.files.runs import Look, Run
from evidesk.files.sheets.stored import StoredCell, StoredRow, StoredSheet
from evidesk.sources import MAX_COLUMNS

_STYLE_GROUPS = ("font-face-decls", "automatic-styles")


def sheets(content: bytes) -> Iterator[StoredSheet]:
    with open_zip(content) as archive:
        check_not_encrypted(archive)
        styles, xml = Styles(part(archive, "styles.xml")), archive.read("content.xml")
    behind = MAYBE_WHITE if b"conditional-format " in xml else WHITE  # A rule may shade any cell.
    events = streamed(xml, *_STYLE_GROUPS, "table", "table-column", "table-row", starts=True)
    for event, element in events:
        if event == "end" and name_of(element) in _STYLE_GROUPS:
            styles.add(element)
        elif (
            event == "start" and name_of(element) == "table" and name_of(element.getparent()) == "spreadsheet"
        ):
            hidden = styles.properties("table", attribute(element, "style-name")).get("display") == "false"
            table = _Table(styles, behind)
            yield StoredSheet(attribute(element, "name"), table.rows(events), hidden, table.hidden_columns)


class _Table:
    def __init__(self, styles: Styles, behind: str) -> None:
        self.styles, self.behind = styles, behind
        self.hidden_columns: set[int] = set()
        self.column_styles: list[str] = []

    def rows(self, events: Iterator[tuple[str, Element]]) -> Iterator[StoredRow]:
        number = 0
        for element in (element for event, element in events if event == "end"):
            name, hidden = name_of(element), attribute(element, "visibility") in ("collapse", "filter")
            if name == "table":
                return
            if name == "table-column":
                first = len(self.column_styles)
                columns = range(first, min(first + _count(element, "columns-repeated"), MAX_COLUMNS))
                self.column_styles += [attribute(element, "default-cell-style-name")] * len(columns)
                self.hidden_columns.update(columns if hidden else ())
                continue
            cells, repeats = self.cells(element), _count(element, "rows-repeated")
            for repeat in range(repeats if cells else 0):
                yield StoredRow(number + repeat, cells, hidden)
            number += repeats

    def cells(self, row: Element) -> dict[int, StoredCell]:
        cells = {}
        column = 0
        for cell in row:
            repeats = _count(cell, "columns-repeated")
            if name_of(cell) == "table-cell" and len(cell):
                # One column past the limit is enough to refuse the table.
                for place in range(column, min(column + repeats, max(column, MAX_COLUMNS) + 1)):
                    default = attribute(row, "default-cell-style-name")
                    cells[place] = self.cell(cell, default or "".join(self.column_styles[place : place + 1]))
            column += repeats
        return cells

    def cell(self, cell: Element, default_style: str) -> StoredCell:
        look = self.styles.look(
            "table-cell", attribute(cell, "style-name") or default_style, Look(behind=self.behind)
        )
        runs: list[Run] = []
        for paragraph in cell.iterchildren("{*}p", "{*}h"):
            runs += [Run("\n", look)] if runs else []
            runs += [run for run in self.styles.contents(paragraph, look) if isinstance(run, Run)]
        value = attribute(cell, "value")
        if value not in ("", "0") and not any(run.text.strip() for run in runs):
            runs = [Run(value, Look(hidden=True))]  # Its number format shows nothing.
        date = attribute(cell, "date-value")[:10] or None
        return StoredCell(runs, _count(cell, "columns-spanned"), _count(cell, "rows-spanned"), date)


def _count(element: Element, what: str) -> int:
    return max(1, int(attribute(element, f"number-{what}") or 1))
