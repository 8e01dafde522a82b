"""Reading order: a page as regions of one column each."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from evidesk_ingest.readers.pdf.lines import Fragment, Line, into_lines

_GUTTER_EMS = 0.6
_COLUMN_EMS = 8
_CANDIDATES = 8
_RUNS_ON = re.compile(r"[^A-Z\d\W]")


def regions(lines: list[Line]) -> Iterator[list[Line]]:
    """Cuts at the longest gutter that has running text on both sides, then does the same in each part."""
    cuts = [(x, *span) for x in _column_starts(lines) for span in _clear_spans(lines, x)]
    for x, start, end in sorted(cuts, key=lambda cut: (cut[1] - cut[2], cut[0])):
        start, end = _trimmed(lines, x, start, end)
        if _has_columns(lines[start:end], x):
            fragments = [fragment for line in lines[start:end] for fragment in line.fragments]
            left = into_lines([fragment for fragment in fragments if fragment.left < x])
            right = into_lines([fragment for fragment in fragments if fragment.left >= x])
            for part in (lines[:start], left, right, lines[end:]):
                yield from regions(part)
            return
    if lines:
        yield lines


def _column_starts(lines: list[Line]) -> list[float]:
    margin = min((line.left for line in lines), default=0)
    wide = [f for line in lines for f in line.fragments if _is_wide(f) and f.left > margin + _COLUMN_EMS * f.size]
    starts = Counter(round(fragment.left / 3) for fragment in wide)
    return [3 * start - 3.0 for start, _ in starts.most_common(_CANDIDATES)]


def _clear_spans(lines: list[Line], x: float) -> Iterator[tuple[int, int]]:
    def is_clear(index: int) -> bool:
        return not any(f.left < x and f.right > x + 3 - _GUTTER_EMS * f.size for f in lines[index].fragments)

    for clear, group in groupby(range(len(lines)), is_clear):
        if clear and len(indexes := list(group)) > 1:
            yield indexes[0], indexes[-1] + 1


def _trimmed(lines: list[Line], x: float, start: int, end: int) -> tuple[int, int]:
    """Leaves out a table, a row of authors or a heading that only happens not to cross the gutter."""
    gaps = [i for i in range(start + 1, end) if lines[i].baseline - lines[i - 1].baseline > 2.2 * lines[i].size]
    bands = list(pairwise([start, *gaps, end]))

    def is_apart(band: tuple[int, int], is_last: bool) -> bool:
        part = lines[slice(*band)]
        if not any(line.left < x for line in part) or not any(line.right > x for line in part):
            return len(part) < 3 and (end < len(lines) if is_last else part[0].left >= x)
        is_table = sum(len(line.fragments) > 2 for line in part) > len(part) / 2
        return is_table and not any(_is_wide(fragment) and len(fragment.text.split()) > 5 for line in part for fragment in line.fragments)

    while len(bands) > 1 and is_apart(bands[0], is_last=False):
        bands.pop(0)
    while len(bands) > 1 and is_apart(bands[-1], is_last=True):
        bands.pop()
    return bands[0][0], bands[-1][1]


def _has_columns(lines: list[Line], x: float) -> bool:
    """A table has gutters too, but its cells are short, or start afresh together."""
    left, right = [], []
    for line in lines:
        left += [fragment for fragment in line.fragments if fragment.left < x][-1:]
        right += [fragment for fragment in line.fragments if fragment.left >= x][:1]
    if len(left) < 2 or not right or len(left) + len(right) < 4 or right[0].baseline > left[-1].baseline + 1:
        return False
    shares = [sum(map(_is_wide, side)) / len(side) for side in (left, right)]
    running = [sum(_is_wide(f) and bool(_RUNS_ON.match(f.text)) for f in side) for side in (left, right)]
    if min(running) >= 8 and min(shares) > 0.3:
        return True
    # One side may hold a chart or a table of its own, beside plain prose.
    prose = max(running[0] / len(left), running[1] / len(right))
    in_step = len({round(f.baseline) for f in left} & {round(f.baseline) for f in right}) / min(len(left), len(right))
    if max(running) >= 8 and prose > 0.5 and in_step < 0.5 and min(len(left), len(right)) > 2:
        return True
    return min(shares) >= 0.5 and min(running) >= min(1, len(right) - 1) and sum(running) >= 0.3 * len(left + right)


def _is_wide(fragment: Fragment) -> bool:
    return fragment.right - fragment.left >= _COLUMN_EMS * fragment.size
