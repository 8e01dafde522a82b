"""A second way to find the reading order: most programs draw each column, box or cell in turn."""

from collections.abc import Iterator

from evidesk_ingest.readers.pdf.grids import Part, covered
from evidesk_ingest.readers.pdf.lines import Fragment, Line, into_lines, usual_size

_STEP_EMS = 2.6
_OVERLAP_EMS, _TALL_CELL_EMS = 0.95, 5


def drawn_regions(fragments: list[Fragment]) -> Iterator[list[Line]]:
    """Starts a region wherever the pen leaves the one that it was filling."""
    region: list[Fragment] = []
    line: list[Fragment] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.order):
        if region and _leaves(line, fragment):
            yield into_lines(region)
            region = []
        if not region or fragment.baseline - line[0].baseline > 0.5 * min(fragment.size, line[0].size):
            line = []
        region.append(fragment)
        line.append(fragment)
    if region:
        yield into_lines(region)


def with_whole_tables(parts: list[Part]) -> list[Part]:
    """Gives each table the lines of its tall cells, which white space alone takes for text around it."""
    for place, table in enumerate(parts):
        if not isinstance(table, tuple):
            continue
        own = _fragments(table[0])
        texts = {index: _fragments(part) for index, part in enumerate(parts) if isinstance(part, list)}
        largest = 1.15 * usual_size(table[0])  # A title may be drawn at any time.
        others = [fragment for each in texts.values() for fragment in each if fragment.size < largest]
        if not (strays := [f for f in _strays(own, others) if len(covered(f, table[1])) == 1]):
            continue
        parts[place] = (into_lines(own + strays), table[1])
        for index, fragments in texts.items():
            parts[index] = into_lines([fragment for fragment in fragments if fragment not in strays])
    return [part for part in parts if part]


def _strays(own: list[Fragment], others: list[Fragment]) -> list[Fragment]:
    """What was drawn among a table's cells, and stands over or under them."""
    first, last = min(own, key=lambda f: f.order), max(own, key=lambda f: f.order)
    top, bottom = own[0].baseline, own[-1].baseline
    left, right = min(f.left for f in own), max(f.right for f in own)

    def belongs(fragment: Fragment) -> bool:
        distance = max(top - fragment.baseline, fragment.baseline - bottom) / fragment.size
        # The first cell's first line is drawn before the rest, and overlaps them if they are centred.
        is_at_edge = fragment.order in (first.order - 1, last.order + 1) and 0 < distance < _OVERLAP_EMS
        is_among = first.order < fragment.order < last.order and distance < _TALL_CELL_EMS
        return (is_among or is_at_edge) and left < fragment.right and fragment.left < right

    return list(filter(belongs, others))


def _fragments(lines: list[Line]) -> list[Fragment]:
    return [fragment for line in lines for fragment in line.fragments]


def _leaves(line: list[Fragment], fragment: Fragment) -> bool:
    size = max(fragment.size, line[-1].size)
    drop = fragment.baseline - line[0].baseline
    if abs(drop) <= 0.5 * min(fragment.size, line[0].size):
        return False
    is_beside = fragment.left > max(each.right for each in line) + size
    return not 0 < drop < _STEP_EMS * size or is_beside
