"""Pages as blocks in reading order, with paragraphs joined across columns and pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.pdf.cells import table_rows
from evidesk_ingest.readers.pdf.checks import paragraph_faults, table_faults, warn_of_gaps
from evidesk_ingest.readers.pdf.columns import regions
from evidesk_ingest.readers.pdf.drawing_order import drawn_regions, with_whole_tables
from evidesk_ingest.readers.pdf.grids import Part, split_tables
from evidesk_ingest.readers.pdf.hyphens import Hyphens
from evidesk_ingest.readers.pdf.lines import Line, Page, usual_size
from evidesk_ingest.readers.pdf.page_breaks import mend_tables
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
    cut = [
        (
            part,
            [
                r
                for band in (_bands(part.lines) if is_picture else [part.lines])
                for r in regions(band, part.rules)
            ],
            part is not page,
        )
        for page in pages
        for part in (page, *page.asides)
    ]
    lines = [line for _, found, _ in cut for region in found for line in region]
    width = median([line.right - line.left for line in lines if line.text[0].islower()] or [0])
    flow = _Flow(usual_size(lines), width, is_picture)
    writer = Writer(pages, Hyphens(lines))
    items: list[Item] = []
    main: list[Item] = []
    beside: list[Item] = []
    readings = [(page, flow.best_reading(found, page), is_aside) for page, found, is_aside in cut]
    for (_, parts, _), (page, next_parts, _) in pairwise(each for each in readings if not each[2]):
        mend_tables(parts, next_parts, page)
    for page, parts, is_aside in readings:
        # The text goes on past side boxes, and a side box only in another.
        known = beside if is_aside else main
        count = len(known)
        for part in parts:
            if isinstance(part, tuple):
                before = known[-1] if known and isinstance(known[-1], list) else []
                known.append(writer.table(*part, page, before))
            else:
                flow.add(part, page, known, is_aside)
        items += known[count:]
    blocks: list[Block] = []
    for item in items:
        if isinstance(item, Paragraph):
            warn_of_gaps(item)
        blocks += item if isinstance(item, list) else [writer.paragraph(item)]
    return [block for block in blocks if block.text.strip()]


@dataclass(frozen=True)
class _Flow:
    size: float
    width: float
    """The size and the measure of the document's usual text."""
    is_picture: bool

    def best_reading(self, found: list[list[Line]], page: Page) -> list[Part]:
        """Reads a page by its white space, and in drawing order if that leaves fewer broken sentences."""
        by_space = with_whole_tables([part for region in found for part in split_tables(region, page.rules)])
        if self.is_picture or not (faults := self._faults(by_space, page)):
            return by_space
        tables = [part for part in by_space if isinstance(part, tuple) and not self._faults([part], page)]
        taken = {id(fragment) for lines, _ in tables for line in lines for fragment in line.fragments}
        rest = [fragment for line in page.lines for fragment in line.fragments if id(fragment) not in taken]
        drawn = [part for region in drawn_regions(rest) for part in split_tables(region, page.rules)]
        as_drawn = with_whole_tables(sorted([*drawn, *tables], key=_first_drawn))
        return as_drawn if self._faults(as_drawn, page) < faults else by_space

    def add(self, lines: list[Line], page: Page, known: list[Item], is_aside: bool = False) -> None:
        """Adds a region's paragraphs to those that are known, or to the one that each continues."""
        text, asides = without_asides(lines)
        for paragraph in paragraphs(text, page, self.size, self.width):
            start = _start_of(paragraph, known[-_LOOK_BACK:])
            if start and is_aside and not _box_goes_on(start, paragraph, page.height):
                start = None
            if start and (not self.is_picture or _is_column(start, paragraph)):
                start.lines += paragraph.lines
                start.may_go_on = paragraph.may_go_on
            else:
                known.append(paragraph)
        for paragraph in paragraphs(asides, page, self.size, self.width) if asides else ():
            known.append(Paragraph(paragraph.lines, "note"))

    def _faults(self, parts: list[Part], page: Page) -> int:
        items: list[Item] = []
        faults = 0
        for part in parts:
            if isinstance(part, tuple):
                faults += table_faults(table_rows(*part, page))
                items.append([])
            else:
                self.add(part, page, items)
        return faults + sum(paragraph_faults(item) for item in items if isinstance(item, Paragraph))


def _first_drawn(part: Part) -> int:
    lines = part[0] if isinstance(part, tuple) else part
    return min(fragment.order for line in lines for fragment in line.fragments)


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
    before = recent[-1] if recent else None
    if isinstance(before, Paragraph) and before.lines[-1][1].text.endswith(":"):
        return None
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
            is_long = len(last.text) > 20 and (len(last.text) > 0.6 * len(first.text) or last_page < page)
            if earlier.may_go_on or (
                is_long and is_next and (has_turned or first.baseline - last.baseline < 1.5 * first.size)
            ):
                return earlier
        is_cut = last_page < page and not earlier.is_finished and earlier.is_prose
        # Even after a full stop, which may be an abbreviation's.
        if (
            is_next
            and has_turned
            and (earlier.may_go_on or is_cut)
            and (
                paragraph.may_follow
                or runs_on
                or not (earlier.is_finished or earlier.opens_with_large_figure)
            )
        ):
            return earlier
        if not runs_on or len(earlier.lines) > 2:
            return None
        is_next = False
    return None
