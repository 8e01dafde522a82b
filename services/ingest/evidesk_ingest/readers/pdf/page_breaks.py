"""Finds the header, the row or the end of a row that a page break has parted from its table."""

from dataclasses import replace
from itertools import pairwise

from evidesk.files.sheets import is_figure
from evidesk_ingest.readers.pdf.cells import has_border
from evidesk_ingest.readers.pdf.grids import Part, Span, covered
from evidesk_ingest.readers.pdf.lines import Line, Page

_CELL_LEADING = 1.6
_MOST_LINES = 8


def mend_tables(before: list[Part], after: list[Part], page: Page) -> None:
    """Takes the parts of `page`, and of the one before. One row can't be told from text by itself."""
    if before and after and isinstance(before[-1], tuple):
        _finish_row(*before[-1], after, page)
    if not before or not after:
        return
    last, first = before[-1], after[0]
    if isinstance(last, tuple) and isinstance(first, list):
        row = _first_row(first, last[1], page)
        if _is_row(row, last[1]):
            after[:1] = filter(None, [(row, last[1]), first[len(row) :]])
    elif isinstance(first, tuple) and isinstance(last, list):
        row = _first_row(last[::-1], first[1], page)
        if _is_row(row, first[1]):
            before[-1:] = filter(None, [last[: -len(row)], (row[::-1], first[1])])


def _finish_row(table: list[Line], columns: list[Span], after: list[Part], page: Page) -> None:
    """Word processors break a bordered row across pages, which leaves the ends of its longest cells."""
    lines = after[0][0] if isinstance(after[0], tuple) else after[0]
    row = _first_row(lines, columns, page)
    fragments = [fragment for line in row for fragment in line.fragments]
    if not row or any(f.bold or is_figure(f.text) for f in fragments) or _is_row(row, columns):
        return
    beside = [r.left for r in page.rules if r.width < 3 and r.top < row[0].baseline - 3 < r.bottom]
    if len(beside) <= len(columns):
        return
    for line in row:
        baseline = table[-1].baseline + 0.6 * line.size  # So close that it stays in the row.
        table.append(Line([replace(fragment, baseline=baseline) for fragment in line.fragments]))
    del lines[: len(row)]
    if not lines:
        del after[0]


def _first_row(lines: list[Line], columns: list[Span], page: Page) -> list[Line]:
    """The first lines that stand close together, with each piece in a column of its own."""
    row: list[Line] = []
    for above, line in pairwise(lines[:1] + lines[:_MOST_LINES]):
        spans = [covered(fragment, columns) for fragment in line.fragments]
        is_apart = abs(line.baseline - above.baseline) > _CELL_LEADING * line.size
        if is_apart or line.size != above.size or sum(map(len, spans)) > len({span[0] for span in spans}):
            break
        if has_border(above, line, page):
            break
        row.append(line)
    return row


def _is_row(lines: list[Line], columns: list[Span]) -> bool:
    filled = {covered(fragment, columns)[0] for line in lines for fragment in line.fragments}
    return len(filled) >= max(2, len(columns) - 1)
