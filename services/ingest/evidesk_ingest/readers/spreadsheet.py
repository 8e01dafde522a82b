"""A spreadsheet of statistics: each row is one unit to label."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from evidesk.errors import BadInputError
from evidesk.files.decoding import one_line
from evidesk.files.filetypes import FileType, file_type, open_zip
from evidesk.files.isolation import Progress
from evidesk.files.office_xml import part, title_and_author
from evidesk.files.runs import Run
from evidesk.files.sheets import Row, is_figure, sheets
from evidesk.sources import Citation
from evidesk_ingest.assembly import check_limits
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.styled_text import finished, marked_text, paragraph_blocks
from evidesk_ingest.readers.table_headers import MAX_HEADER_ROWS, SAMPLE_ROWS, has_figures, is_year
from evidesk_ingest.readers.table_rows import EMPTY, Cell, check_size, table_blocks

_TITLE_LINES = 3


def read(content: bytes, progress: Progress) -> Content:
    found: list[tuple[str | None, list[Block]]] = []
    warnings: set[str] = set()
    count = characters = 0
    kind = file_type(content, "table.csv")
    for sheet in sheets(content, kind):
        rows = []
        for row in sheet.rows:
            if row.error:
                raise BadInputError(row.error)
            count += 1
            characters += len(row.cells) - 1 + sum(map(len, row.cells))
            check_limits(characters, count - SAMPLE_ROWS)
            rows.append(row)
        warnings |= sheet.warnings
        if rows:
            found.append((sheet.name, [block for table in _tables(rows) for block in _blocks(table)]))
    blocks = []
    for name, tables in found:
        blocks += [Block(one_line(name), "heading")] if name and len(found) > 1 else []
        blocks += tables
    check_size(blocks)
    if not blocks and warnings:
        raise BadInputError(f"The spreadsheet shows no text. {' '.join(sorted(warnings))}")
    shown = finished(blocks, Citation(), warnings)
    if kind in (FileType.CSV, FileType.JSON):
        return shown
    return replace(shown, citation=Citation(_stated_title(content, kind) or _opening_lines(shown.blocks)))


def _stated_title(content: bytes, kind: FileType) -> str | None:
    if kind is FileType.XLS:
        return None
    with open_zip(content) as archive:
        return title_and_author(archive).title or part(archive, "meta.xml").findtext(".//{*}title")


def _opening_lines(blocks: list[Block]) -> str | None:
    """What stands above the first table, such as "Table 2 Crime by region, 2016"."""
    above = takewhile(lambda block: block.kind != "row", blocks[: _TITLE_LINES + 1])
    lines = [block.text for block in above if block.kind == "text"][:_TITLE_LINES]
    short = takewhile(lambda line: len(line) < 200 and not line.endswith("."), lines)
    return " ".join(short) or None


def _tables(rows: list[Row]) -> list[list[Row]]:
    """Splits at an empty row, if another table or only notes come after it, and at a new header."""
    last_wide = max((index for index, row in enumerate(rows) if _is_wide(row)), default=-1)
    tables = [[rows[0]]]
    seen_figures = False
    for index, (above, row) in enumerate(pairwise(rows), 1):
        seen_figures |= any(is_figure(cell) and not is_year(cell) for cell in above.cells)
        is_apart = row.number > above.number + 1
        is_note = index > last_wide and (is_apart or any("\n" in cell for cell in row.cells))
        may_start = is_apart or _has_same_corner(row, tables[-1][:MAX_HEADER_ROWS])
        if is_note or (
            may_start and seen_figures and _starts_table(rows[index : index + MAX_HEADER_ROWS + 2])
        ):
            tables.append([])
            seen_figures = False
        tables[-1].append(row)
    return tables


def _is_wide(row: Row) -> bool:
    return sum(map(bool, row.cells)) > 1


def _has_same_corner(row: Row, top: list[Row]) -> bool:
    """Whether it starts as the header does but goes on differently, as "Area, Boys" after "Area, Men"."""
    header = next(filter(_is_wide, top), row)
    return (
        bool(row.cells[0]) and row.cells[0] == header.cells[0] and row.cells != header.cells and _is_wide(row)
    )


def _starts_table(rows: list[Row]) -> bool:
    """Whether the next rows of several cells have words, or years, above the first figures."""
    wide = [[Cell(text) for text in row.cells] for row in rows if _is_wide(row)]
    header = list(takewhile(lambda row: not has_figures(row), wide))
    if not header or len(header) == len(wide):
        return False
    first = wide[len(header)]
    tops = [
        [row[column].text for row in header if column < len(row)]
        for column, cell in enumerate(first)
        if has_figures([cell])
    ]
    return all(map(any, tops)) and any(len(top) > 3 for column in tops for top in column)


def _blocks(rows: list[Row]) -> list[Block]:
    merged: dict[tuple[int, int], Cell] = {}
    table = [_cells(row, merged) for row in rows]
    wide = [row for row in table[:SAMPLE_ROWS] if len(_filled(row)) > 1]
    start = 0
    while start < len(table) and _is_preamble(table[start], table[start + 1 : start + 2], wide):
        start += 1
    table = table[start:]
    _merge_headers(table)
    lines = [block for row in rows[:start] for block in paragraph_blocks(_runs(row), "text")]
    return lines + table_blocks([_once_each(row) for row in table])


def _runs(row: Row) -> Iterator[Run]:
    for column, text in enumerate(row.cells):
        yield from row.special[column].runs if column in row.special else [Run(text)]
        yield Run(" ")


def _cells(row: Row, merged: dict[tuple[int, int], Cell]) -> list[Cell]:
    """Gives a cell for each column. A merged one is the same object in each place that it covers."""
    cells = [Cell(one_line(text)) if text else EMPTY for text in row.cells]
    for column, stored in row.special.items():
        key = (column, id(stored.runs))
        if stored.height == 1 or key not in merged:
            merged[key] = Cell(one_line(marked_text(stored.runs)), width=stored.width)
        cells[column : column + stored.width] = [merged[key]] * stored.width
    return cells


def _once_each(row: list[Cell]) -> list[Cell]:
    return [cell for before, cell in pairwise([EMPTY, *row]) if cell is EMPTY or cell is not before]


def _filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in _once_each(row) if cell.text]


def _margin(row: list[Cell]) -> int:
    return next((column for column, cell in enumerate(row) if cell.text), 0)


def _is_preamble(row: list[Cell], following: list[list[Cell]], wide: list[list[Cell]]) -> bool:
    """Whether it is a title, or a line such as "Last updated, 3 May", above a wider table."""
    filled = _filled(row)
    if not wide or not filled:
        return True
    if _margin(row) > min(map(_margin, wide)) or any(filled[0] in below for below in following):
        return False
    if len(filled) != 2:
        return len(filled) == 1
    width = max(len(_filled(other)) for other in wide)
    heads_the_next = any(_margin(below) > _margin(row) for below in following)
    return width > 2 and (filled[0].text.endswith(":") or (width > 4 and not heads_the_next))


def _merge_headers(table: list[list[Cell]]) -> None:
    """Widens the headers that a CSV file, or centring across columns, leaves as text and then empty cells."""
    header = list(takewhile(lambda row: not has_figures(row), table[: min(MAX_HEADER_ROWS, len(table) - 1)]))
    if len(header) == 1 and len(table) > 2 and _margin(table[1]) > _margin(table[2]):
        header.append(table[1])  # Figures with no label, such as ages under "Age".
    if len(header) < 2:
        return
    width, margin = max(map(len, header)), min(map(_margin, table[:SAMPLE_ROWS]))
    starts: set[int] = set()
    for number, row in enumerate(header[:-1]):
        if any(cell.width > 1 for cell in row) or (number and _margin(row) == margin):
            return
        row += [EMPTY] * (width - len(row))
        starts |= {column for column, cell in enumerate(row) if cell.text}
        for start, limit in pairwise(sorted(starts | {width})):
            named = [
                c for c in range(start + 1, limit) if any(c < len(r) and r[c].text for r in header[number:])
            ]
            # The corner has nothing under it, and stays as it is.
            if (
                row[start].text
                and named
                and any(start < len(r) and r[start].text for r in header[number + 1 :])
            ):
                span = named[-1] + 1 - start
                row[start : start + span] = [Cell(row[start].text, width=span)] * span
