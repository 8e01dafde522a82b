"""What a reader makes of a file: paragraphs and rows in reading order, not yet cut into sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from evidesk.sources import Box, Citation, SentenceKind

_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    """Cleaned, and on one line. Only a row has tabs."""
    kind: SentenceKind = "text"
    columns: tuple[str, ...] | None = None
    pages: tuple[tuple[int, int], ...] = ()
    """The offset in `text` at which each page starts, and that page's number."""
    warnings: tuple[tuple[int, str], ...] = ()
    """An offset in `text`, and why the sentence there is doubtful. `doubts.py` helps to make these."""
    boxes: tuple[tuple[int, int, Box], ...] = ()
    """In order, each stretch of `text` (start and end), and where it is in the original."""
    times: tuple[tuple[int, float], ...] = ()
    """The offset in `text` at which each cue starts, and its time in seconds."""
    speaker: str | None = None
    sent: str | None = None
    places: tuple[tuple[int, int], ...] = ()
    """The stretches of `Content.page_text` that the block was read from."""
    lead: str = ""
    """What stands before `text` in those stretches, such as a speaker's name."""


@dataclass(frozen=True)
class Content:
    blocks: list[Block]
    citation: Citation = field(default_factory=Citation)
    ocr: bool = False
    warning: str | None = None
    page_text: str | None = None
    """All that a web page shows, within which a link to a quote has to be unique."""


def part(block: Block, start: int, end: int) -> Block:
    """A stretch of a block, with its own pages, warnings and boxes."""
    return replace(
        block,
        text=block.text[start:end],
        pages=tuple((max(0, at - start), page) for at, page in block.pages if at < end),
        warnings=tuple((at - start, warning) for at, warning in block.warnings if start <= at <= end),
        boxes=tuple(
            (max(0, a - start), b - start, box) for a, b, box in block.boxes if b > start and a < end
        ),
        lead="" if start else block.lead,
    )


def without_lead(block: Block, length: int) -> Block:
    """Drops a block's first characters. A doubt about them passes to what follows."""
    warnings = tuple((max(0, at - length), warning) for at, warning in block.warnings)
    rest = part(block, length, len(block.text))
    return replace(rest, warnings=warnings, lead=block.lead + block.text[:length])


def joined(blocks: Sequence[Block]) -> Block:
    """One paragraph of several, with the first one's kind and speaker."""
    if len(blocks) == 1:
        return blocks[0]
    texts: list[str] = []
    placed, offset = [], 0
    for block in blocks:
        space = " " if texts and not _UNSPACED.match(texts[-1][-1] + block.text[0]) else ""
        placed.append((offset + len(space), block))
        texts.append(space + block.text)
        offset += len(texts[-1])
    return replace(
        blocks[0],
        text="".join(texts),
        pages=tuple((start + at, page) for start, block in placed for at, page in block.pages),
        warnings=tuple((start + at, warning) for start, block in placed for at, warning in block.warnings),
        boxes=tuple((start + a, start + b, box) for start, block in placed for a, b, box in block.boxes),
        times=tuple((start + at, time) for start, block in placed for at, time in block.times),
    )
