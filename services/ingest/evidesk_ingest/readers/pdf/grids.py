"""Finds tables in a region, by the upright channels of white space between their cells."""

import re
from collections.abc import Iterator
from itertools import pairwise

from evidesk.files.sheets import is_figure
from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.lines import Fragment, Line

Span = tuple[float, float]
Part = list[Line] | tuple[list[Line], list[Span]]
"""Ordinary lines, or a table's lines with its columns' extents."""

LIST_MARK = re.compile(
    r"[•◦▪■●○‣∙·*–—➢☐☒-]|_{3,}|\(?(?:\d{1,3}(?:\.\d+)*|(?!v\.)[a-zA-Z]|[ivx]{2,4})[.)]|\[\w{1,7}\]"
)
_MAX_ROW_GAP_EMS, _NEW_HEADER_EMS = 4, 2
_HEADER_LINES, _CELL_LINES = 3, 6


def split_tables(lines: list[Line], rules: list[Rect]) -> Iterator[Part]:
    done = index = 0
    while index < len(lines):
        end = _table_end(lines, index) if _is_split(lines[index]) else index
        columns = _bordered(lines[index:end], rules) or _columns(lines[index:end])
        if not _is_table(lines[index:end], columns):
            index += 1
            continue
        while index > done and _belongs_above(lines[index - 1], lines[index], columns):
            index -= 1
        if index > done:
            yield lines[done:index]
        yield lines[index:end], columns
        done = index = end
    if done < len(lines):
        yield lines[done:]


def covered(fragment: Fragment, columns: list[Span]) -> range:
    """The columns that a fragment overlaps, or else the nearest."""
    hits = [i for i, (left, right) in enumerate(columns) if fragment.left < right and fragment.right > left]
    middle = (fragment.left + fragment.right) / 2
    hits = hits or [min(range(len(columns)), key=lambda i: abs(sum(columns[i]) / 2 - middle))]
    return range(hits[0], hits[-1] + 1)


def ends_cell(table: list[Line], index: int) -> bool:
    """Whether a line was drawn before the rest of the row above it, as a wrapped cell's lines are."""
    first, recent = table[index].fragments[0], table[max(0, index - _CELL_LINES) : index]
    above = [fragment for line in recent for fragment in line.fragments]
    goes_on = any(f.order == first.order - 1 and f.left < first.right and first.left < f.right for f in above)
    is_early = any(fragment.order > first.order for fragment in above)
    # Some programs, and OCR, go down each column in turn.
    is_by_rows = table[0].fragments[-1].order < first.order
    is_partial = len(table[index].fragments) < max(len(line.fragments) for line in recent)
    return goes_on and is_early and is_by_rows and is_partial


def _is_split(line: Line) -> bool:
    parts = line.fragments
    return len(parts) > 2 or (len(parts) == 2 and not LIST_MARK.fullmatch(parts[0].text))


def _has_figure(line: Line) -> bool:
    return any(is_figure(fragment.text) for fragment in line.fragments)


def _table_end(lines: list[Line], start: int) -> int:
    end = start + 1
    widest, has_rows = lines[start], False
    is_prose = all(fragment.text[0].islower() and not fragment.bold for fragment in widest.fragments)
    for index in range(start + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        gap = (line.baseline - above.baseline) / line.size
        is_larger = min(fragment.size for fragment in line.fragments) > 1.15 * widest.size
        # Panels of large figures and their words may stand right above a table's header.
        ends_panels = line.size < lines[start].size / 1.8 or (is_prose and line.bold)
        if gap > _MAX_ROW_GAP_EMS or index - end > 6 or is_larger or ends_panels:
            break
        if line.bold and _is_split(line) and not _has_figure(line) and has_rows and gap > _NEW_HEADER_EMS:
            break
        has_rows |= _has_figure(line) and not line.bold
        if _is_split(line):
            widest = max(widest, line, key=lambda line: len(line.fragments))
            end = index + 1
        elif sum(f.left < line.right and f.right > line.left for f in widest.fragments) > 1:
            break
        elif index == end and (
            (gap < 1.45 and (line.left > widest.fragments[0].right or line.text[0].islower()))
            or (gap < 1.9 and ends_cell(lines[start : index + 1], index - start))
        ):
            end += 1  # A cell's next line.
    return end


def _columns(lines: list[Line]) -> list[Span]:
    """From the fullest lines first, so that a merged header doesn't join the columns under it."""
    columns: list[Span] = []
    if len(lines) > 2 and 2 * len(lines[0].fragments) < len(lines[1].fragments):
        lines = lines[1:]  # Headers of groups stand over any column, or between two.
    for line in sorted(filter(_is_split, lines), key=lambda line: -len(line.fragments)):
        is_full = len(line.fragments) >= len(columns)
        for fragment in line.fragments:
            hits = [c for c in columns if fragment.left < c[1] and fragment.right > c[0]]
            if len(hits) == 1:
                columns[columns.index(hits[0])] = (
                    min(hits[0][0], fragment.left),
                    max(hits[0][1], fragment.right),
                )
            elif not hits and (is_full or fragment.right < min(columns)[0] or line is not lines[0]):
                columns.append((fragment.left, fragment.right))
    return _with_headers_joined(sorted(columns), lines)


def _with_headers_joined(columns: list[Span], lines: list[Line]) -> list[Span]:
    """A centred header may stand clear of the short figures under it, which are set to one side."""
    filled: dict[Span, list[int]] = {column: [] for column in columns}
    for number, line in enumerate(lines if columns else ()):
        for fragment in line.fragments:
            if len(span := covered(fragment, columns)) == 1:
                filled[columns[span[0]]].append(number)
    for left, right in sorted(pairwise(columns), key=lambda pair: pair[1][0] - pair[0][1]):
        if filled.get(left) and filled.get(right) and right[0] - left[1] < 6 * lines[0].size:
            header, cells = sorted((filled[left], filled[right]))
            if header[-1] < min(cells[0], _HEADER_LINES) and left != columns[0]:
                del filled[left], filled[right]
                filled[left[0], right[1]] = []
    return sorted(filled)


def _bordered(lines: list[Line], rules: list[Rect]) -> list[Span]:
    """The columns between upright borders, if each holds at most one piece of every line."""
    if not lines:
        return []
    y = lines[-1].baseline - 0.3 * lines[-1].size
    edges = sorted({round(rule.left) for rule in rules if rule.width < 3 and rule.top < y < rule.bottom})
    reach = min(line.left for line in lines), max(line.right for line in lines)
    inner = [x for x in edges if reach[0] < x < reach[1]]
    cells = [(a + 1.0, b - 1.0) for a, b in pairwise([reach[0] - 1, *inner, reach[1] + 1]) if b - a > 4]
    if len(cells) < 2:
        return []
    places = [[covered(fragment, cells)[0] for fragment in line.fragments] for line in lines]
    return cells if all(len(set(row)) == len(row) for row in places) else []


def _is_table(lines: list[Line], columns: list[Span]) -> bool:
    """Justified lines have wide gaps too, but not one under another."""
    rows = [line for line in lines if _is_split(line)]
    if len(columns) < 2 or len(rows) < 2:
        return False
    tidy = [
        r
        for r in rows
        if len({covered(f, columns) for f in r.fragments if len(covered(f, columns)) == 1})
        == len(r.fragments)
    ]
    cells = [fragment.text for row in rows for fragment in row.fragments]
    words = sum(
        bool(re.search(r"[\w☐☒]", row.fragments[-1].text) and re.search(r"\w", row.text)) for row in rows
    )
    runs_on = sum(cell[0].islower() for cell in cells) > 0.6 * len(cells) and not any(map(is_figure, cells))
    sentences = sum(
        a.text.endswith((".", "?", ":")) and b.left - a.right < 2 * a.size
        for row in rows
        for a, b in pairwise(row.fragments)
    )
    if runs_on or words < len(rows) / 2 or sentences >= len(rows):
        return False
    return len(tidy) >= max(0.6 * len(rows), 2 if len(columns) > 2 or any(map(is_figure, cells)) else 3)


def _belongs_above(line: Line, below: Line, columns: list[Span]) -> bool:
    """The first line of a header's cell, with nothing beside it."""
    is_close = below.baseline - line.baseline < 1.5 * line.size and abs(line.size - below.size) < 0.5
    is_short = len(line.text) < 30 and not line.text.startswith("Table")
    return is_close and line.left > columns[0][1] and is_short
