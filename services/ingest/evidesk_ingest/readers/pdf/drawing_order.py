"""A second way to find the reading order: most programs draw each column, box or cell in turn."""

from collections.abc import Iterator

from evidesk_ingest.readers.pdf.lines import Fragment, Line, into_lines

_STEP_EMS = 2.6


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


def _leaves(line: list[Fragment], fragment: Fragment) -> bool:
    size = max(fragment.size, line[-1].size)
    drop = fragment.baseline - line[0].baseline
    if abs(drop) <= 0.5 * min(fragment.size, line[0].size):
        return False
    is_beside = fragment.left > max(each.right for each in line) + size
    return not 0 < drop < _STEP_EMS * size or is_beside
