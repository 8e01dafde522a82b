"""The evidence as CSV, JSON Lines or XLSX."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from itertools import chain

from evidesk_gateway.record.evidence.rows import Row, rows
from evidesk_gateway.record.evidence.schemas import Board
from evidesk_gateway.record.evidence.workbook import workbook

_FORMULA_STARTS = ("=", "+", "-", "@")
_WIDTHS = {"quote": 80, "note": 40, "title": 40, "claim": 40, "sentence": 80, "made_for": 40}
# Excel's limit counts an emoji as two.
_CELL_CHARACTERS = 32_767
_PART_CHARACTERS = _CELL_CHARACTERS // 2


def as_csv(board: Board) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows([Row._fields, *([_not_a_formula(cell) for cell in row] for row in rows(board))])
    # Without the byte order mark, Excel reads UTF-8 as a legacy encoding.
    return out.getvalue().encode("utf-8-sig")


def as_jsonl(board: Board) -> bytes:
    return "".join(json.dumps(row._asdict()) + "\n" for row in rows(board)).encode()


def as_xlsx(board: Board) -> bytes:
    widths = [_WIDTHS.get(name, 16) for name in Row._fields]
    return workbook("Evidence", Row._fields, widths, chain.from_iterable(map(_fitting, rows(board))))


def _not_a_formula(cell: object) -> object:
    """CSV has no types, so only a leading apostrophe keeps a spreadsheet from running a cell."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _fitting(row: Row) -> Iterator[Sequence[object]]:
    """Gives the row, or several that say so if a text is too long for one cell."""
    parts = {
        name: [cell[start : start + _PART_CHARACTERS] for start in range(0, len(cell), _PART_CHARACTERS)]
        for name, cell in zip(Row._fields, row, strict=True)
        if isinstance(cell, str)
        and len(cell) > _PART_CHARACTERS
        and len(cell.encode("utf-16-le", "replace")) > 2 * _CELL_CHARACTERS
    }
    if not parts:
        yield row
        return
    count = max(map(len, parts.values()))
    for index in range(count):
        note = f"Too long for one cell ({', '.join(parts)}): this row has part {index + 1} of {count}."
        cells = row._asdict() | {name: "".join(pieces[index : index + 1]) for name, pieces in parts.items()}
        yield list((cells | {"warning": f"{cells['warning'] or ''} {note}".strip()}).values())
