"""Drops what a page has around its text: running headers, footers and page numbers."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from statistics import median

from evidesk_ingest.readers.pdf.lines import RAISED, Line, Page, usual_size

_PAGE_NUMBER = re.compile(
    r"[-–—\[(|\s]*(?:(?:page|p\.|seite|página) ?)?(?:\d{1,4}|[ivx]{1,6}|\d\d?-\d{1,3})"
    r"(?: ?(?:of|/|von|de|sur) ?\d{1,4})?[-–—\])|\s]*",
    re.IGNORECASE,
)
_EDGE_LINES = 3
_MARGIN = 0.16


def strip_margins(pages: list[Page]) -> None:
    edges = [[_edge(page, from_top=True), _edge(page, from_top=False)] for page in pages]
    seen: dict[str, list[tuple[int, float, list[str]]]] = defaultdict(list)
    for page, both in zip(pages, edges, strict=True):
        for line in (line for edge in both for line in edge):
            seen[_pattern(line)].append((page.number, line.baseline, re.findall(r"\d+", line.text)))
    for page, both in zip(pages, edges, strict=True):
        for edge in both:
            furniture = [i for i, line in enumerate(edge) if _is_furniture(line, page, seen, len(pages))]
            # Whatever lies further out than a running header is one too, unless it is a title.
            dropped = [
                line
                for i, line in enumerate(edge[: max(furniture, default=-1) + 1])
                if i in furniture or line.size <= edge[furniture[-1]].size
            ]
            page.lines = [line for line in page.lines if line not in dropped]


def _edge(page: Page, from_top: bool) -> list[Line]:
    """The outermost lines, outermost first, that lie in the margin and apart from the text."""
    lines = (page.lines if from_top else page.lines[::-1])[: _EDGE_LINES + 1]
    steps = [b.baseline - a.baseline for a, b in pairwise(page.lines)]
    step = min(median(steps), 2.4 * usual_size(page.lines)) if len(steps) > 3 else 0
    count = 0
    for index, line in enumerate(lines[:_EDGE_LINES]):
        depth = line.baseline if from_top else page.height - line.baseline
        is_number = _PAGE_NUMBER.fullmatch(line.text)
        if depth > page.height * (_MARGIN + 0.06 * bool(is_number)) or line.text.startswith(RAISED):
            break
        gap = abs(lines[index + 1].baseline - line.baseline) if index + 1 < len(lines) else page.height
        if gap < 3 * line.size and min(len(line.fragments), len(lines[index + 1].fragments)) > 2:
            break  # A table's headers repeat on each page too.
        if gap > max(1.25 * step, 1.4 * line.size) or depth < page.height * 0.05 or (is_number and not index):
            count = index + 1
    return lines[:count]


def _pattern(line: Line) -> str:
    return re.sub(r"[\W\d]+", "", line.text.lower())


def _is_furniture(
    line: Line, page: Page, seen: dict[str, list[tuple[int, float, list[str]]]], page_count: int
) -> bool:
    if _PAGE_NUMBER.fullmatch(line.text):
        return True
    numbers = re.findall(r"\d+", line.text)
    sightings = seen[_pattern(line)]
    here = bisect_left(sightings, page.number, key=lambda sighting: sighting[0])
    repeats = sum(
        number != page.number
        and abs(baseline - line.baseline) < line.size * (2 if page.ocr else 0.5)
        and _differ_as_pages(numbers, others, number - page.number)
        for number, baseline, others in sightings[max(0, here - 4) : here + 5]
    )
    if repeats >= (1 if page_count < 6 or len(line.text) > 20 else 2):
        return True
    return _is_numbered_title(line, page)


def _differ_as_pages(numbers: list[str], others: list[str], distance: int) -> bool:
    """A table's rows also differ only in their digits, but not in step with the page."""
    if len(numbers) != len(others):
        return False
    return all(
        a == b or (len(a + b) < 12 and int(b) - int(a) == distance)
        for a, b in zip(numbers, others, strict=True)
    )


def _is_numbered_title(line: Line, page: Page) -> bool:
    """A chapter's title with a page number well to its side, which needs no second page to be known."""
    if len(line.fragments) != 2 or line.size > 1.1 * usual_size(page.lines):
        return False
    first, last = line.fragments
    is_outermost = line in page.lines[:1] + page.lines[-1:]
    apart = last.left - first.right > 3 * line.size
    return is_outermost and apart and any(_PAGE_NUMBER.fullmatch(part.text) for part in (first, last))
