"""Reading order: a page as regions of one column each."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from evidesk.files.sheets import is_figure
from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.lines import Fragment, Line, into_lines, usual_size

_GUTTER_EMS = 0.6
_COLUMN_EMS = 8
_BAND_GAP_EMS = 2.2
_CANDIDATES = 8
_SNAP = 3.0
_RUNS_ON = re.compile(r"[^A-Z\d\W]")

Span = tuple[int, int]


def regions(lines: list[Line], rules: list[Rect]) -> Iterator[list[Line]]:
    """Cuts at the longest gutter that has running text on both sides, then does the same in each part."""
    cuts = [
        (x, *span)
        for x in _column_starts(lines)
        for clear in _clear_spans(lines, x, rules)
        for span in _without_strays(lines, x, clear)
    ]
    for x, start, end in sorted(cuts, key=lambda cut: (cut[1] - cut[2], cut[0])):
        fragments = [fragment for line in lines[start:end] for fragment in line.fragments]
        left = into_lines([fragment for fragment in fragments if fragment.left < x])
        right = into_lines([fragment for fragment in fragments if fragment.left >= x])
        if _cuts_rows(fragments, x):
            continue
        after = lines[end] if end < len(lines) else None
        if _is_sidebar(right, left, after):
            parts = [lines[:start] + left + lines[end:], right]
        elif _is_sidebar(left, right, after):
            parts = [lines[:start] + right + lines[end:], left]
        elif _are_columns(left, right):
            parts = [lines[:start], left, right, lines[end:]]
        else:
            continue
        for part in parts:
            yield from regions(part, rules)
        return
    if lines:
        yield lines


def _column_starts(lines: list[Line]) -> list[float]:
    margin = min((line.left for line in lines), default=0)
    wide = (fragment for line in lines for fragment in line.fragments if _is_wide(fragment))
    starts = Counter(round(f.left / _SNAP) for f in wide if f.left > margin + _COLUMN_EMS * f.size)
    return [_SNAP * (start - 1) for start, _ in starts.most_common(_CANDIDATES)]


def _clear_spans(lines: list[Line], x: float, rules: list[Rect]) -> Iterator[Span]:
    across = sorted(rule.top for rule in rules if rule.left < x - 4 * _SNAP and rule.right > x + 2 * _SNAP)

    def rules_above(index: int) -> int:
        line = lines[index]
        may_be_header = len(line.fragments) > 1 and not _is_wide(line.fragments[0])  # It goes with its rule.
        count = bisect_left(across, line.baseline)
        is_ruled_above = count and line.baseline - across[count - 1] < 1.6 * line.size
        return (
            bisect_left(across, line.baseline + line.size) if may_be_header and not is_ruled_above else count
        )

    def is_clear(index: int) -> bool:
        return not any(
            f.left < x and f.right > x + _SNAP - _GUTTER_EMS * f.size for f in lines[index].fragments
        )

    for clear, group in groupby(range(len(lines)), is_clear):
        # A rule across the gutter, such as a table's border, ends the columns.
        for _, part in groupby(group if clear else (), rules_above):
            if len(indexes := list(part)) > 1:
                yield indexes[0], indexes[-1] + 1


def _without_strays(lines: list[Line], x: float, span: Span) -> Iterator[Span]:
    """Leaves out a table, a date or a heading that only happens not to cross the gutter."""
    start, end = span
    gaps = (
        index
        for index in range(start + 1, end)
        if lines[index].baseline - lines[index - 1].baseline > _BAND_GAP_EMS * lines[index].size
    )
    for is_table, group in groupby(pairwise([start, *gaps, end]), lambda b: _is_table(lines[slice(*b)], x)):
        if is_table:
            continue
        bands = list(group)
        top, foot = lines[slice(*bands[0])], lines[slice(*bands[-1])]
        if len(bands) > 1 and len(top) < 3 and all(line.left >= x for line in top):
            bands.pop(0)
        if len(bands) > 1 and len(foot) < 3 and bands[-1][1] < len(lines) and all(f.right < x for f in foot):
            bands.pop()
        yield bands[0][0], bands[-1][1]


def _is_table(band: list[Line], x: float) -> bool:
    fragments = [fragment for line in band for fragment in line.fragments]
    rows = sum(len(line.fragments) > 2 for line in band)
    is_across = any(line.left < x < line.right for line in band)
    return is_across and rows >= max(2, len(band) / 4) and _running(fragments) < len(band) / 4


def _cuts_rows(fragments: list[Fragment], x: float) -> bool:
    """Whether figures on one side were drawn in turn with text on the other, as a table's rows are."""
    drawn = sorted(fragments, key=lambda fragment: fragment.order)
    across = [(a, b) for a, b in pairwise(drawn) if a.left < x <= b.left and b.order == a.order + 1]
    return sum(is_figure(a.text) or is_figure(b.text) for a, b in across) > max(1, len(across) / 2)


def _is_sidebar(side: list[Line], text: list[Line], after: Line | None) -> bool:
    """A box or a pulled quotation: narrower than the text, and in another size or closed in by it."""
    if len(side) < 2 or len(text) < 2 or any(len(line.fragments) > 2 for line in side):
        return False
    widths = [max(line.right for line in part) - min(line.left for line in part) for part in (side, text)]
    is_beside = side[0].baseline < text[-1].baseline and text[0].baseline < side[-1].baseline
    other_size = abs(usual_size(side) / usual_size(text) - 1) > 0.08
    is_prose = _running([line.main for line in text]) >= len(text) / 4
    closes_in = (
        after is not None
        and after.baseline - text[-1].baseline < 1.8 * after.size
        and len(after.fragments) == 1
        and any(_RUNS_ON.match(line.text) for line in side[1:])
    )
    return is_beside and (other_size or closes_in) and is_prose and widths[0] < 0.75 * widths[1]


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """A table has gutters too, but its cells are short, or start afresh together."""
    if len(left) < 2 or not right or len(left + right) < 4 or right[0].baseline > left[-1].baseline + 1:
        return False
    sides = [line.fragments[-1] for line in left], [line.fragments[0] for line in right]
    wide = min(sum(map(_is_wide, side)) / len(side) for side in sides)
    running = [_running(side) for side in sides]
    if min(running) >= 8 and wide > 0.3:
        return True
    # One side may hold a chart or a table of its own, whose lines are out of step with the prose.
    level = {round(line.baseline) for line in left} & {round(line.baseline) for line in right}
    shorter = min(len(left), len(right))
    prose = max(running[0] / len(left), running[1] / len(right))
    if max(running) >= 8 and prose > 0.5 and shorter > 2 and len(level) < shorter / 2:
        return True
    return wide >= 0.5 and min(running) >= min(1, len(right) - 1) and sum(running) >= 0.3 * len(left + right)


def _running(fragments: list[Fragment]) -> int:
    """How many are plainly the middle of a sentence."""
    return sum(_is_wide(fragment) and bool(_RUNS_ON.match(fragment.text)) for fragment in fragments)


def _is_wide(fragment: Fragment) -> bool:
    return fragment.right - fragment.left >= _COLUMN_EMS * fragment.size
