"""Makes a document's one text, and its sentences, out of each form of input."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TypeVar

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files.decoding import clean, storable
from evidesk.sources import MAX_CHARACTERS, MAX_SENTENCES, Box, Sentence
from evidesk.text.segmentation import segment, split_paragraph
from evidesk_ingest.readers.blocks import Block

TOO_MANY_SENTENCES = f"The document has more than {MAX_SENTENCES:,} sentences. Split it into parts."
TOO_MANY_CHARACTERS = f"The document has more than {MAX_CHARACTERS:,} characters. Split it into parts."

Value = TypeVar("Value")
Segmented = tuple[str, list[Sentence]]

_PARAGRAPH_BREAK = "\n\n"


def from_blocks(blocks: list[Block]) -> Segmented:
    blocks = [block for block in blocks if block.text.strip()]
    check_limits(sum(len(block.text) for block in blocks), len(blocks))
    sentences: list[Sentence] = []
    offset = 0
    for number, block in enumerate(blocks):
        whole = block.kind in ("heading", "row")
        spans = [(0, len(block.text))] if whole else split_paragraph(block.text)
        for (start, end), warning in zip(spans, _warnings(block, spans), strict=True):
            page, last_page = _value_at(block.pages, start), _value_at(block.pages, end - 1)
            sentences.append(
                Sentence(
                    offset + start,
                    offset + end,
                    number,
                    block.kind,
                    page,
                    block.columns,
                    last_page=None if last_page == page else last_page,
                    warning=warning,
                    speaker=block.speaker,
                    seconds=_value_at(block.times, start),
                    boxes=_boxes(block, start, end),
                    sent=block.sent,
                )
            )
        check_limits(offset, len(sentences))
        offset += len(block.text) + len(_PARAGRAPH_BREAK)
    return _PARAGRAPH_BREAK.join(block.text for block in blocks), sentences


def from_plain_text(raw: str) -> Segmented:
    """Form feeds number the pages. They count as line ends only, since a sentence may run across one."""
    check_limits(len(raw), 0)
    pages = "\n".join(line.rstrip(" \t") for line in clean(raw).split("\n")).rstrip().split("\f")
    starts, offset = [], 0
    for index, page in enumerate(pages):
        if index + 1 < len(pages) and page and not page.endswith("\n") and pages[index + 1][:1] != "\n":
            pages[index] += "\n"
        starts.append((offset, index + 1))
        offset += len(pages[index])
    text = "".join(pages)
    # Most of these end a sentence, so far too many of them settle it before the slow work.
    check_limits(len(text), len(re.findall(r"[a-z]{4}[.?!]\s+[A-Z]", text)) // 2)
    sentences = segment(text)
    check_limits(len(text), len(sentences))
    if len(pages) > 1:
        for index, sentence in enumerate(sentences):
            first, last = _value_at(starts, sentence.start), _value_at(starts, sentence.end - 1)
            sentences[index] = replace(sentence, page=first, last_page=None if last == first else last)
    return text, sentences


def from_sentences(content: bytes) -> Segmented:
    """One sentence for each of the caller's, even an empty one, so that indexes match."""
    try:
        given = json.loads(content)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, list) or not all(isinstance(sentence, str) for sentence in given):
        raise BadInputError("Sentences must be a JSON list of strings.")
    check_limits(sum(map(len, given)), len(given))
    sentences, offset = [], 0
    for number, sentence in enumerate(given):
        sentences.append(Sentence(offset, offset + len(sentence), number))
        offset += len(sentence) + 1
    return storable("\n".join(given)), sentences


def check_limits(characters: int, sentences: int) -> None:
    if sentences > MAX_SENTENCES:
        raise TooLargeError(TOO_MANY_SENTENCES)
    if characters > MAX_CHARACTERS:
        raise TooLargeError(TOO_MANY_CHARACTERS)


def _value_at(starts: Sequence[tuple[int, Value]], offset: int) -> Value | None:
    """The page or time in force at an offset."""
    return starts[max(0, bisect_right(starts, offset, key=itemgetter(0)) - 1)][1] if starts else None


def _warnings(block: Block, spans: Sequence[tuple[int, int]]) -> list[str | None]:
    """One for each sentence. A doubt between two sentences goes to the one before."""
    found: list[dict[str, None]] = [{} for _ in spans]
    for offset, warning in block.warnings if spans else ():
        found[max(0, bisect_right(spans, offset, key=itemgetter(0)) - 1)][warning] = None
    return [" ".join(warnings) or None for warnings in found]


def _boxes(block: Block, start: int, end: int) -> tuple[Box, ...] | None:
    """The boxes of a sentence's stretches, with those that go on along one line joined."""
    first, last = (
        bisect_right(block.boxes, start, key=itemgetter(1)),
        bisect_left(block.boxes, end, key=itemgetter(0)),
    )
    lines: list[Box] = []
    for _, _, (page, left, top, right, bottom) in block.boxes[first:last]:
        if lines and lines[-1][0] == page and lines[-1][2] < (top + bottom) / 2 < lines[-1][4]:
            _, *edges = lines.pop()
            left, top, right, bottom = (
                min(left, edges[0]),
                min(top, edges[1]),
                max(right, edges[2]),
                max(bottom, edges[3]),
            )
        lines.append((page, round(left, 4), round(top, 4), round(right, 4), round(bottom, 4)))
    return tuple(lines) or None
