"""Drops what a page has around its text: running headers and footers, page numbers and line numbers."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from statistics import median

from evidesk_ingest.readers.pdf.lines import Fragment, Line, Page, into_lines, usual_size
from evidesk_ingest.readers.pdf.text_layer import RAISED

_PAGE_NUMBER = re.compile(
    r"[-–—\[(|\s]*(?:(?:page|p\.|seite|página) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/|von|de|sur) ?\d{1,4})?[-–—\])|\s]*",
    re.IGNORECASE,
)
_EDGE_LINES = 3
_MARGIN = 0.16
_MIN_LINE_NUMBERS = 8


def strip_margins(pages: list[Page]) -> None:
    edges = []
    for page in pages:
        _strip_caption_border(page)
        if numbers := _strip_line_numbers(page):
            page.lines = [line for line in page.lines if not _is_outside(line, numbers)]
        edges.append([_edge(page, from_top=True), _edge(page, from_top=False)])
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


def _strip_caption_border(page: Page) -> None:
    """Court papers draw a line beside the parties' names with a stack of colons or brackets."""
    fragments = [fragment for line in page.lines for fragment in line.fragments]
    marks = [fragment for fragment in fragments if fragment.text in (":", ")", "§")]
    if (
        len(marks) > 3
        and max(mark.left for mark in marks) - min(mark.left for mark in marks) < 2 * marks[0].size
    ):
        page.lines = into_lines([fragment for fragment in fragments if fragment not in marks])


def _strip_line_numbers(page: Page) -> list[Fragment]:
    fragments = [fragment for line in page.lines for fragment in line.fragments]
    numbers = [fragment for fragment in fragments if fragment.text.isdecimal() and len(fragment.text) < 6]
    if len(numbers) < _MIN_LINE_NUMBERS:
        return []
    stacks: dict[int, list[Fragment]] = defaultdict(list)
    for number in numbers:
        near = (
            key for key, stack in stacks.items() if abs(stack[0].right - number.right) < 1.5 * number.size
        )
        stacks[next(near, len(stacks))].append(number)
    found = [number for stack in stacks.values() for number in _line_numbers(stack, page.lines)]
    if found:
        gone = set(map(id, found))
        page.lines = into_lines([fragment for fragment in fragments if id(fragment) not in gone])
    return found


def _line_numbers(stack: list[Fragment], lines: list[Line]) -> list[Fragment]:
    """Those of a stack of numbers that count lines, unlike a table's years or ranks."""
    steps = [(a, b) for a, b in pairwise(stack) if int(b.text) - int(a.text) in (1, 5)]
    numbers = list({id(number): number for pair in steps for number in pair}.values())
    if len(numbers) < max(_MIN_LINE_NUMBERS, 0.8 * len(stack)):
        return []
    ids = set(map(id, numbers))
    beside = [
        [fragment for fragment in line.fragments if id(fragment) not in ids and not fragment.text.isdecimal()]
        for line in lines
        if numbers[0].baseline - 2 <= line.baseline <= numbers[-1].baseline + 2
    ]
    left, right = min(n.left for n in numbers), max(n.right for n in numbers)
    if any(fragment.left < right and fragment.right > left for line in beside for fragment in line):
        return []
    prose = sum(any(len(fragment.text.split()) > 4 for fragment in line) for line in beside)
    starts_page = numbers[0].text == "1" and len(numbers) in range(24, 29) and not all(beside)
    ends = sum(
        id(line.fragments[0]) in ids and line.fragments[-1].text[0].isdigit() and len(line.fragments) > 2
        for line in lines
    )
    is_text = prose >= 0.4 * sum(map(bool, beside)) and ends < len(numbers) / 2
    return numbers if is_text or starts_page else []


def _is_outside(line: Line, numbers: list[Fragment]) -> bool:
    """On a transcript's page, numbered from 1, everything that was said has a number."""
    if numbers[0].text != "1" or not 24 <= len(numbers) <= 28 or len(line.text) > 60:
        return False
    return not numbers[0].baseline - line.size < line.baseline < numbers[-1].baseline + line.size
