"""Pages as blocks in reading order, with paragraphs joined across columns and pages."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.pdf.columns import regions
from evidesk_ingest.readers.pdf.grids import split_tables
from evidesk_ingest.readers.pdf.hyphens import Hyphens
from evidesk_ingest.readers.pdf.lines import Line, Page, usual_size
from evidesk_ingest.readers.pdf.paragraphs import Paragraph, paragraphs, without_asides
from evidesk_ingest.readers.pdf.writing import Writer
from evidesk_ingest.readers.speaker_labels import starts_turn

Item = Paragraph | list[Block]
"""A list is a table."""

# How many notes, captions and chart labels may stand between the two parts of a sentence.
_LOOK_BACK = 12
_DOUBLE_SPACING = 2.45


def page_blocks(pages: list[Page], is_picture: bool = False) -> list[Block]:
    """A picture may be of a chat, whose messages must stay apart though they have no capitals or stops."""
    ordered = [
        (part, region, part is not page)
        for page in pages
        for part in (page, *page.asides)
        for band in (_bands(part.lines) if is_picture else [part.lines])
        for region in regions(band)
    ]
    lines = [line for _, region, _ in ordered for line in region]
    size = usual_size(lines)
    width = median([line.right - line.left for line in lines if line.text[0].islower()] or [0])
    writer = Writer(pages, Hyphens(lines))
    items: list[Item] = []
    main: list[Item] = []
    beside: list[Item] = []
    for page, region, is_aside in ordered:
        # The text goes on past side boxes, and a side box only in another.
        flow = beside if is_aside else main
        known = len(flow)
        for part in split_tables(region):
            if isinstance(part, tuple):
                before = flow[-1] if flow and isinstance(flow[-1], list) else []
                flow.append(writer.table(*part, page, before))
                continue
            text, asides = without_asides(part)
            for paragraph in paragraphs(text, page, size, width):
                start = _start_of(paragraph, flow[-_LOOK_BACK:])
                if start and is_aside and not _box_goes_on(start, paragraph, page.height):
                    start = None
                if start and (not is_picture or _is_column(start, paragraph)):
                    start.lines += paragraph.lines
                    start.may_go_on = paragraph.may_go_on
                else:
                    flow.append(paragraph)
            for paragraph in paragraphs(asides, page, size, width) if asides else ():
                flow.append(Paragraph(paragraph.lines, "note"))
        items += flow[known:]
    blocks = (
        block for item in items for block in (item if isinstance(item, list) else [writer.paragraph(item)])
    )
    return [block for block in blocks if block.text.strip()]


def _bands(lines: list[Line]) -> Iterator[list[Line]]:
    """Splits a page where white space crosses the whole of it."""
    steps = [(b.baseline - a.baseline) / max(a.size, b.size) for a, b in pairwise(lines)]
    widest = min(_DOUBLE_SPACING, 1.45 * max(1.2, sorted(steps)[len(steps) // 4])) if steps else 0
    starts = [index for index, step in enumerate(steps, 1) if step > widest]
    return (lines[start:end] for start, end in pairwise([0, *starts, len(lines)]))


def _box_goes_on(start: Paragraph, rest: Paragraph, page_height: float) -> bool:
    """A capital starts another box, unless the foot of the page has cut this one in mid-sentence."""
    (page, last), (next_page, first) = start.lines[-1], rest.lines[0]
    is_cut = next_page == page + 1 and last.baseline - first.baseline > 0.7 * page_height
    return first.text[0].islower() or (is_cut and not start.is_finished)


def _is_column(start: Paragraph, rest: Paragraph) -> bool:
    """Text goes on at the top of a column or a page. A reply stands lower."""
    (page, last), (next_page, first) = start.lines[-1], rest.lines[0]
    return page < next_page or first.baseline < last.baseline


def _start_of(paragraph: Paragraph, recent: list[Item]) -> Paragraph | None:
    """The earlier paragraph that this one continues, from another column or page, or past a table."""
    if paragraph.kind != "text" or starts_turn(paragraph.first.text):
        return None
    page, first = paragraph.lines[0]
    runs_on = first.text[0].islower()
    is_next = True
    for earlier in reversed(recent):
        if isinstance(earlier, list) or (earlier.is_caption and runs_on and earlier.is_finished):
            is_next = False
            continue
        last_page, last = earlier.lines[-1]
        if earlier.kind == "note" or abs(last.size - first.size) > 0.08 * first.size:
            is_next &= earlier.kind != "heading"
            continue
        has_turned = last_page < page or first.left > last.right
        if earlier.kind == "heading" or last_page < page - 2:
            return None
        if runs_on and not earlier.is_finished:
            is_long = len(last.text) > 0.6 * len(first.text) and len(last.text) > 20
            if earlier.may_go_on or (
                is_long and is_next and (has_turned or first.baseline - last.baseline < 1.5 * first.size)
            ):
                return earlier
        # Even after a full stop, which may be an abbreviation's.
        if is_next and has_turned and earlier.may_go_on and (paragraph.may_follow or runs_on):
            return earlier
        if not runs_on or len(earlier.lines) > 2:
            return None
        is_next = False
    return None
