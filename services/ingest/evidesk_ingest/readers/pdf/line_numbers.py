"""Drops the numbers beside the lines of transcripts, court papers, bills and manuscripts."""

from collections import defaultdict
from itertools import pairwise

from evidesk_ingest.readers.pdf.lines import Fragment, Line, Page, into_lines

_MIN_LINE_NUMBERS = 8


def strip_line_numbers(page: Page) -> None:
    _strip_caption_border(page)
    if numbers := _remove_numbers(page):
        page.lines = [line for line in page.lines if not _is_outside(line, numbers)]


def _strip_caption_border(page: Page) -> None:
    """Court papers draw a line beside the parties' names with a stack of colons or brackets."""
    fragments = [fragment for line in page.lines for fragment in line.fragments]
    marks = [fragment for fragment in fragments if fragment.text in (":", ")", "§")]
    if (
        len(marks) > 3
        and max(mark.left for mark in marks) - min(mark.left for mark in marks) < 2 * marks[0].size
    ):
        page.lines = into_lines([fragment for fragment in fragments if fragment not in marks])


def _remove_numbers(page: Page) -> list[Fragment]:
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
    is_transcript = _fills_a_page(numbers) and not all(beside)
    ranked_figures = sum(
        id(line.fragments[0]) in ids and line.fragments[-1].text[0].isdigit() and len(line.fragments) > 2
        for line in lines
    )
    is_text = prose >= 0.4 * sum(map(bool, beside)) and ranked_figures < len(numbers) / 2
    return numbers if is_text or is_transcript else []


def _fills_a_page(numbers: list[Fragment]) -> bool:
    """Transcripts number 25 lines a page, and pleadings 28."""
    return numbers[0].text == "1" and 24 <= len(numbers) <= 28


def _is_outside(line: Line, numbers: list[Fragment]) -> bool:
    """On a transcript's page, numbered from 1, everything that was said has a number."""
    if not _fills_a_page(numbers) or len(line.text) > 60:
        return False
    return not numbers[0].baseline - line.size < line.baseline < numbers[-1].baseline + line.size
