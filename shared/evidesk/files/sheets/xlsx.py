"""An XLSX workbook.

openpyxl doesn't do this job: when it streams a sheet, it gives no merged cells, hidden rows or inline
formatting, and otherwise it makes an object of every cell that a merge covers.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from evidesk.files.colours import MAYBE_WHITE, UNKNOWN, WHITE
from evidesk.files.filetypes import open_zip
from evidesk.files.office_xml import (
    Element,
    attribute,
    child_at,
    is_on,
    is_true,
    links,
    name_of,
    part,
    streamed,
    value_at,
)
from evidesk.files.runs import Look, Run
from evidesk.files.sheets.number_formats import built_in_format
from evidesk.files.sheets.stored import CellStyle, StoredCell, StoredRow, StoredSheet
from evidesk.sources import MAX_COLUMNS

_WORKBOOK = "xl/workbook.xml"
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")
_RULE = re.compile(rb"""cfRule\s[^<>]*?dxfId=["'](\d+)""")
# Excel writes control characters, a cell's carriage returns among them, as _x000D_.
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_NO_RESULT = "Formulas that were saved without their results are empty here."
_CONDITIONAL = "Conditional formatting changes how some cells are shown, and isn't applied here."

# A run without a look of its own has its cell's.
RichText = str | list[tuple[str, Look | None]]


def sheets(content: bytes) -> Iterator[StoredSheet]:
    with open_zip(content) as archive:
        workbook, parts = part(archive, _WORKBOOK), links(archive, _WORKBOOK)
        paths = {link.kind: link.path for link in parts.values() if link.path in archive.NameToInfo}
        from_1904 = any(is_true(found.get("date1904")) for found in workbook.iterfind("{*}workbookPr"))
        shared = streamed(archive.read(paths["sharedStrings"]), "si") if "sharedStrings" in paths else ()
        styles = part(archive, paths.get("styles", ""))
        book = _Book(styles, [_rich_text(item) for _, item in shared], from_1904)
        for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
            link = parts.get(attribute(sheet, "id"))
            if link and link.kind == "worksheet":
                hidden = sheet.get("state", "visible") != "visible"
                yield book.sheet(sheet.get("name", ""), hidden, archive.read(link.path))


class _Book:
    def __init__(self, styles: Element, strings: list[RichText], from_1904: bool) -> None:
        self.strings = strings
        codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
        looks = {str(index): _look(font) for index, font in enumerate(styles.iterfind("{*}fonts//{*}font"))}
        fills = {str(index): _fill(fill) for index, fill in enumerate(styles.iterfind("{*}fills//{*}fill"))}
        self.styles = {
            str(index): CellStyle(
                looks.get(style.get("fontId"), Look())._replace(behind=fills.get(style.get("fillId"), "")),
                codes.get(style.get("numFmtId")) or built_in_format(int(style.get("numFmtId", 0))),
                from_1904,
            )
            for index, style in enumerate(styles.iterfind("{*}cellXfs//{*}xf"))
        }
        self.telling_rules = {
            str(index).encode()
            for index, rule in enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
            if child_at(rule, "numFmt") is not None or is_on(child_at(rule, "font/strike"))
        }

    def sheet(self, name: str, hidden: bool, xml: bytes) -> StoredSheet:
        hidden_columns: set[int] = set()
        warnings = {_CONDITIONAL} if self.telling_rules & set(_RULE.findall(xml)) else set()
        return StoredSheet(name, self.rows(xml, hidden_columns, warnings), hidden, hidden_columns, warnings)

    def rows(self, xml: bytes, hidden_columns: set[int], warnings: set[str]) -> Iterator[StoredRow]:
        spans = _spans(xml)
        # A table's style, a rule or a picture may colour cells that have no fill of their own.
        ground = (
            UNKNOWN
            if re.search(rb"tablePart |picture ", xml)
            else MAYBE_WHITE
            if _RULE.search(xml)
            else WHITE
        )
        styles = {
            key: style if style.look.behind else style._replace(look=style.look._replace(behind=ground))
            for key, style in self.styles.items()
        }
        number = -1
        for _, element in streamed(xml, "col", "row"):
            hidden = is_true(element.get("hidden")) or float(element.get("ht", element.get("width", 1))) == 0
            if name_of(element) == "col":
                if hidden:
                    last = min(int(element.get("max")), MAX_COLUMNS)
                    hidden_columns.update(range(int(element.get("min")) - 1, last))
                continue
            number = int(element.get("r", number + 2)) - 1
            cells: dict[int, StoredCell] = {}
            column = -1
            for cell in element.iterchildren("{*}c"):
                place = cell.get("r")
                column = _column(place.rstrip("0123456789")) if place else column + 1
                if len(cell) and (
                    found := self.cell(cell, styles, spans.get((number, column), (1, 1)), warnings)
                ):
                    cells[column] = found
            yield StoredRow(number, cells, hidden)

    def cell(
        self, cell: Element, styles: dict[str, CellStyle], span: tuple[int, int], warnings: set[str]
    ) -> StoredCell | None:
        style = styles.get(cell.get("s", "0")) or CellStyle()
        kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
        text: RichText
        if (inline := cell.find("{*}is")) is not None:
            text = _rich_text(inline)
        elif not stored:
            if kind != "str" and cell.find("{*}f") is not None:
                warnings.add(_NO_RESULT)
            return None
        elif kind == "n":
            return style.cell(float(stored), span)
        elif kind == "d":
            return style.cell(_days(stored, style.from_1904), span)
        elif kind == "s":
            text = self.strings[int(stored)]
        else:
            text = str(is_true(stored)).upper() if kind == "b" else _unescaped(stored)
        if isinstance(text, str):
            return style.cell(text, span)
        runs: list[Run] = [
            (look or style.look)._replace(behind=style.look.behind).run(piece) for piece, look in text
        ]
        return style.cell(runs, span)


def _spans(xml: bytes) -> dict[tuple[int, int], tuple[int, int]]:
    """Finds each merged cell's width and height. They are stored after the rows, but needed with them."""
    spans = {}
    for left, top, right, bottom in _MERGE.findall(xml):
        first, last = _column(left.decode()), _column(right.decode())
        spans[int(top) - 1, first] = (last - first + 1, int(bottom) - int(top) + 1)
    return spans


def _column(letters: str) -> int:
    number = 0
    for letter in letters[:3]:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _rich_text(item: Element) -> RichText:
    if not (runs := item.findall("{*}r")):
        return _unescaped(item.findtext("{*}t") or "")
    pieces = [(holder.findtext("{*}t") or "", holder.find("{*}rPr")) for holder in (item, *runs)]
    return [(_unescaped(text), None if font is None else _look(font)) for text, font in pieces if text]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _look(font: Element) -> Look:
    return Look(
        struck=is_on(child_at(font, "strike")),
        raised=value_at(font, "vertAlign") == "superscript",
        font=value_at(font, "name") or value_at(font, "rFont"),
        lowered=value_at(font, "vertAlign") == "subscript",
        ink=_colour(child_at(font, "color")),
    )


def _fill(fill: Element) -> str:
    """Empty if there is none."""
    pattern = child_at(fill, "patternFill")
    kind = "gradient" if pattern is None else pattern.get("patternType", "none")
    if kind == "solid":
        return _colour(child_at(fill, "patternFill/fgColor")) or UNKNOWN
    return "" if kind == "none" else UNKNOWN


def _colour(colour: Element | None) -> str:
    """A theme's or a palette's colour goes by its number, which is enough to tell that two are the same."""
    if colour is None or is_true(colour.get("auto")):
        return ""
    tint = float(colour.get("tint", 0))
    if not tint and (colour.get("theme") == "0" or colour.get("indexed") in ("1", "9")):
        return WHITE
    return colour.get("rgb")[-6:] if colour.get("rgb") and not tint else str(sorted(colour.items()))


def _days(moment: str, from_1904: bool) -> float:
    """Turns the ISO date or time that the strict format stores into the usual count of days."""
    epoch = "1904-01-01" if from_1904 else "1899-12-30"
    if "-" not in moment[:5]:
        moment = f"{epoch}T{moment.removeprefix('T')}"
    return (datetime.fromisoformat(moment).replace(tzinfo=None) - datetime.fromisoformat(epoch)) / timedelta(
        1
    )
