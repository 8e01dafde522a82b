"""A workbook of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from evidesk.errors import BadInputError
from evidesk.files.colours import UNKNOWN, WHITE
from evidesk.files.runs import Look, Run
from evidesk.files.sheets.number_formats import built_in_format
from evidesk.files.sheets.stored import CellStyle, StoredRow, StoredSheet

_SHORT_DATES = (14, 22)
_SOLID = 1


def sheets(content: bytes) -> Iterator[StoredSheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise BadInputError("This Excel file is encrypted. Save a copy without its password.") from error
        raise
    looks = [
        Look(
            struck=bool(f.struck_out),
            raised=f.escapement == 1,
            font=f.name,
            lowered=f.escapement == 2,
            ink=_colour(book, f.colour_index),
        )
        for f in book.font_list
    ]
    styles = [
        CellStyle(
            looks[style.font_index]._replace(behind=_fill(book, style.background)),
            _code(book, style.format_key),
            bool(book.datemode),
        )
        for style in book.xf_list
    ]
    for sheet in book.sheets():
        hidden_columns = {column for column, info in sheet.colinfo_map.items() if info.hidden}
        yield StoredSheet(sheet.name, _rows(sheet, styles, looks), bool(sheet.visibility), hidden_columns)


def _colour(book: Any, index: int) -> str:
    return bytes(book.colour_map.get(index) or ()).hex()


def _fill(book: Any, background: Any) -> str:
    if background.fill_pattern == _SOLID:
        return _colour(book, background.pattern_colour_index) or UNKNOWN
    return UNKNOWN if background.fill_pattern else WHITE


def _code(book: Any, number: int) -> str:
    stored = book.format_map.get(number)
    return (stored and number not in _SHORT_DATES and stored.format_str) or built_in_format(number)


def _rows(sheet: Any, styles: list[CellStyle], looks: list[Look]) -> Iterator[StoredRow]:
    spans = {(top, left): (right - left, bottom - top) for top, bottom, left, right in sheet.merged_cells}
    for number in range(sheet.nrows):
        cells = {}
        for column, cell in enumerate(sheet.row(number)):
            if cell.value == "":
                continue
            style, value = styles[cell.xf_index], cell.value
            if changes := sheet.rich_text_runlist_map.get((number, column)):
                value = _runs(
                    value,
                    [
                        (0, style.look),
                        *((start, looks[font]._replace(behind=style.look.behind)) for start, font in changes),
                    ],
                )
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                value = str(bool(value)).upper()
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                value = xlrd.error_text_from_code.get(value, "#N/A")
            cells[column] = style.cell(value, spans.get((number, column), (1, 1)))
        yield StoredRow(number, cells, number in sheet.rowinfo_map and bool(sheet.rowinfo_map[number].hidden))


def _runs(text: str, changes: list[tuple[int, Look]]) -> list[Run]:
    units = text.encode("utf-16-le", "replace")  # Offsets count these, not characters.
    return [
        look.run(units[2 * start : 2 * end].decode("utf-16-le", "replace"))
        for (start, look), (end, _) in pairwise([*changes, (len(units), Look())])
        if start < end
    ]
