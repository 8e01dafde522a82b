"""Sorts a table's lines into rows and cells, where a cell may take several lines or columns."""

import math
from itertools import pairwise

from evidesk.files.sheets import is_figure
from evidesk_ingest.readers.pdf.grids import Span, covered, ends_cell
from evidesk_ingest.readers.pdf.lines import Fragment, Line, Page

Row = list[list[Fragment]]
"""Each column's fragments, from top to bottom."""

# In ems. Lines closer than the first overlap, as cells centred beside a taller one do.
_OVERLAP, _CELL_LEADING, _PADDING = 0.95, 1.45, 0.2


def table_rows(lines: list[Line], columns: list[Span], page: Page) -> list[Row]:
    gaps = [math.inf, *((b.baseline - a.baseline) / b.size for a, b in pairwise(lines)), math.inf]
    borders = [
        False,
        *(
            has_border(above, line, page) or _heads_several(above, line, page)
            for above, line in pairwise(lines)
        ),
    ]
    is_ruled = sum(borders) >= max(2, len(lines) / 6)
    # Where rows are padded, a cell's own lines stand closer than rows do.
    is_padded = any(gap > _CELL_LEADING for gap in gaps[1:-1])
    row_step = _row_step(lines, gaps)
    rows: list[Row] = []
    for index, line in enumerate(lines):
        places = [covered(fragment, columns)[0] for fragment in line.fragments]
        if not rows or borders[index] or _clashes(line, places, rows[-1]):
            continues = False
        elif is_ruled or gaps[index] < _OVERLAP or ends_cell(lines, index):
            continues = True
        elif gaps[index] < row_step - _PADDING and not lines[index - 1].bold:
            continues = len(rows) > 1 or bool(rows[-1][0]) or _wraps(line, places, rows[-1], is_padded)
        else:
            is_near = gaps[index] < _CELL_LEADING and gaps[index + 1] >= _OVERLAP
            continues = is_near and _wraps(line, places, rows[-1], is_padded)
        if not continues:
            rows.append([[] for _ in columns])
        for place, fragment in zip(places, line.fragments, strict=True):
            cell = rows[-1][place]
            if not cell and place:
                # A merged header above is this column's too.
                cell += [
                    f
                    for f in rows[-1][place - 1]
                    if f.baseline < fragment.baseline - 1 and place in covered(f, columns)
                ]
            cell.append(fragment)
    return rows


def _row_step(lines: list[Line], gaps: list[float]) -> float:
    """The least space between rows. Between two lines of figures, the widest gap parts their rows."""
    marks = [index for index, line in enumerate(lines) if any(is_figure(f.text) for f in line.fragments[1:])]
    return min((max(gaps[above + 1 : below + 1]) for above, below in pairwise(marks)), default=0)


def cell_span(row: Row, index: int, columns: list[Span], page: Page, may_group: bool) -> range:
    """The columns of a cell that may be merged: those between its borders, or else those that it heads."""
    fragment = row[index][0]
    left, right = _borders(fragment, page)
    spans = [[i for i, column in enumerate(columns) if left < sum(column) / 2 < right]]
    if may_group and not row[0] and 2 * sum(map(bool, row)) < len(columns):
        spans.append(_centred_over(row, index, columns))
    for span in (*spans, covered(fragment, columns)):
        if index in span and not any(row[other] for other in span if other != index):
            return range(span[0], span[-1] + 1)
    return range(index, index + 1)


def _borders(fragment: Fragment, page: Page) -> Span:
    edges = [r.left for r in page.rules if r.top < fragment.baseline - 3 < r.bottom and r.width < 3]
    left = max((x for x in edges if x < fragment.left), default=math.inf)
    return left, min((x for x in edges if x > fragment.left), default=-math.inf)


def _centred_over(row: Row, index: int, columns: list[Span]) -> list[int]:
    """The widest run of columns that a header stands in the middle of, and is the nearest header to."""
    middles = {i: (cell[0].left + cell[0].right) / 2 for i, cell in enumerate(row) if cell}
    own = [
        i
        for i, column in enumerate(columns)
        if i and min(middles, key=lambda other: abs(middles[other] - sum(column) / 2)) == index
    ]
    runs = (own[start:end] for start in range(len(own)) for end in range(start + 1, len(own) + 1))
    reach = 1.5 * row[index][0].size
    centred = (r for r in runs if abs((columns[r[0]][0] + columns[r[-1]][1]) / 2 - middles[index]) < reach)
    return max((run for run in centred if len(run) >= len(own) - 1), key=len, default=[])


def _heads_several(above: Line, line: Line, page: Page) -> bool:
    """Whether a cell of the line above is merged over several of this line's."""
    if len(above.fragments) >= len(line.fragments):
        return False
    borders = (_borders(fragment, page) for fragment in above.fragments)
    return any(sum(left < f.left < right for f in line.fragments) > 1 for left, right in borders)


def has_border(above: Line, line: Line, page: Page) -> bool:
    """Under the first cell of the line. An underline is nearer to its text, and no longer than it."""
    x = line.left + 1
    top, bottom = above.baseline + 0.18 * above.size, line.baseline - 0.6 * line.size
    return any(top < rule.bottom < bottom + 1 and rule.left < x < rule.right for rule in page.rules)


def _clashes(line: Line, places: list[int], row: Row) -> bool:
    """A cell holds one figure, and a bold header holds no plain text."""
    pairs = [(row[place][-1], f) for place, f in zip(places, line.fragments, strict=True) if row[place]]
    if any(is_figure(above.text) and is_figure(below.text) for above, below in pairs):
        return True
    is_header = all(fragment.bold for cell in row for fragment in cell) and sum(map(bool, row)) > 1
    return is_header and not any(fragment.bold or fragment.text[0] == "(" for fragment in line.fragments)


def _wraps(line: Line, places: list[int], row: Row, is_padded: bool) -> bool:
    if any(is_figure(fragment.text) for fragment in line.fragments) and 0 in places and row[0]:
        return not any(row[1:]) and line.text[0].islower()
    runs_on = all(fragment.text[0].islower() or fragment.text[0] == "(" for fragment in line.fragments)
    # Beside a cell of three lines, a centred cell of one starts on the second.
    under = [f.text for place, f in zip(places, line.fragments, strict=True) if row[place]]
    runs_on |= bool(under) and not row[0] and all(text[0].islower() and not is_figure(text) for text in under)
    is_partial = len(places) < sum(map(bool, row))
    return runs_on or (is_partial and (0 not in places or is_padded))
