"""What holds of a well-read page, whatever its layout.

The pieces of each sentence follow each other, and each letter is in the text or left out for a named reason.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.pdf.cells import Row
from evidesk_ingest.readers.pdf.grids import LIST_MARK
from evidesk_ingest.readers.pdf.lines import LOWERED, RAISED, REDACTED, Fragment, Line, Page
from evidesk_ingest.readers.pdf.paragraphs import FINISHED, Paragraph

APART = "Parts of this sentence stand apart on the page: check it against the original."
NO_TABLE = "This row may mix cells with the text around them: check it against the original."
STRAY_LETTERS = 2

_RAISED_TEXT = re.compile(f"{RAISED}[^{LOWERED}]*{LOWERED}")
_GAP_EMS, _WIDE_GAP_EMS = 1.2, 5
_TEXT_POINTS = 12


def paragraph_faults(paragraph: Paragraph) -> int:
    """Counts the gaps that its lines jump, the lines drawn before the one above, and its loose ends."""
    lines = [line for _, line in paragraph.lines]
    jumps = sum(len(list(_gaps(line, _GAP_EMS))) for line in lines)
    is_prose = (len(lines) > 1 or lines[0].text.count(" ") > 2) and not paragraph.opens_with_large_figure
    breaks_off = is_prose and paragraph.kind != "heading" and not paragraph.is_finished
    turns_back = sum(
        page == next_page and line.main.order < above.main.order
        for (page, above), (next_page, line) in pairwise(paragraph.lines)
    )
    return jumps + turns_back + breaks_off + lines[0].text[0].islower()


def table_faults(rows: list[Row]) -> int:
    """Counts the sentences that run from one row into the next, or across a table that is all prose."""
    texts = [[" ".join(fragment.text for fragment in cell) for cell in row] for row in rows]
    cut = sum(
        below[:1].islower() and max(above.count(" "), below.count(" ")) > 1 and not FINISHED.search(above)
        for upper, lower in pairwise(texts)
        for above, below in zip(upper, lower, strict=True)
    )
    prose = sum(all(text.count(" ") > 5 for text in row if text) for row in texts)
    cells = [text for row in texts for text in row if text]
    loose_words = sum(text[0].islower() for text in cells)
    cut += loose_words if 2 * loose_words > len(cells) else 0
    return cut + (prose * len(rows[0]) if 2 * prose >= len(rows) else 0)


def warn_of_gaps(paragraph: Paragraph) -> None:
    """For what no reading mends: a channel of white down a paragraph, or a hole in a sentence."""
    above: list[tuple[Fragment, Fragment]] = []
    for _, line in paragraph.lines:
        gaps = list(_gaps(line, 1.5 * _GAP_EMS))
        for left, right in gaps:
            is_channel = any(min(right.left, b.left) - max(left.right, a.right) > line.size for a, b in above)
            is_wide = right.left - left.right > _WIDE_GAP_EMS * line.size
            is_hole = is_wide and left.text[-1].isalpha() and right.text[0].islower()
            if (is_channel or is_hole) and (" " in left.text or " " in right.text):
                for word in left.words[-1:] + right.words[:1]:
                    word.warnings += (APART,)
        above = gaps


def warn_of_false_table(rows: list[Row]) -> None:
    """For a table that no reading mends, which may be columns of text."""
    for row in rows if table_faults(rows) else ():
        for word in (word for cell in row for fragment in cell for word in fragment.words[:1]):
            word.warnings += (NO_TABLE,)


def letters_of(page: Page) -> int:
    """Counts what a page's quotes should hold, which raised marks aren't part of."""
    words = (word.text for part in (page, *page.asides) for line in part.lines for word in line.words)
    return sum(map(str.isalnum, _RAISED_TEXT.sub("", "".join(words).replace(REDACTED, ""))))


def pages_with_lost_text(pages: list[Page], blocks: list[Block]) -> list[int]:
    missing: Counter[int] = Counter()
    for page in pages:
        missing[page.number] += letters_of(page)
    for block in blocks:
        ends = [*(start for start, _ in block.pages[1:]), len(block.text)]
        for (start, number), end in zip(block.pages, ends, strict=False):
            missing[number] -= sum(map(str.isalnum, block.text[start:end] + "".join(block.columns or ())))
    return [number for number, count in missing.items() if count > STRAY_LETTERS]


def _gaps(line: Line, ems: float) -> Iterator[tuple[Fragment, Fragment]]:
    for left, right in pairwise(line.fragments):
        gap = (right.left - left.right) / min(line.size, _TEXT_POINTS)
        is_typed = right.order == left.order + 1 and any(word.follows_typed_space for word in right.words[:1])
        # Justifying a narrow column stretches its spaces.
        if gap > (_WIDE_GAP_EMS if is_typed else ems) and not LIST_MARK.fullmatch(left.text):
            yield left, right
