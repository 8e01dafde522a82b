"""Finds each sentence in its page, with the words around it that make a link to it unique."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from evidesk.sources import Anchor, Sentence
from evidesk.text.fragments import PHRASE, TOKEN, folded
from evidesk_ingest.readers.blocks import Block

_CONTEXT_CHARACTERS = 70
_MAX_TOKENS = 60
_LETTER = re.compile(r"[^\W_]")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "0123456789n")

Span = tuple[int, int]


def anchored(text: str, sentences: list[Sentence], blocks: list[Block], page_text: str) -> list[Sentence]:
    """For sentences that `assembly.from_blocks` made of these blocks."""
    page = _Page(page_text)
    blocks = [block for block in blocks if block.text.strip()]
    found = []
    for _, group in groupby(sentences, key=lambda sentence: id(blocks[sentence.block].places)):
        together = list(group)
        places = blocks[together[0].block].places
        if places and together[0].kind == "row":
            spans: list[Span | None] = [(places[0][0], places[-1][1])]
        else:
            words: list[str] = []
            for number, in_block in groupby(together, key=lambda sentence: sentence.block):
                words += [blocks[number].lead, *(text[s.start : s.end] for s in in_block)]
            located = _located(words, page_text, places)
            spans = []
            for _, in_block in groupby(together, key=lambda sentence: sentence.block):
                next(located)
                spans += [next(located) for _ in in_block]
        found += [
            replace(sentence, anchor=span and page.anchor(*span))
            for sentence, span in zip(together, spans, strict=True)
        ]
    return found


def anchored_in_copy(text: str, sentences: list[Sentence]) -> list[Sentence]:
    """For text copied from a page that we haven't seen.

    A link then spells out its whole sentence, so whatever else the page holds, it can mark no other words.
    """
    page = _Page(text)

    def anchor(sentence: Sentence) -> Anchor | None:
        words = re.sub(r"[^\S\t]+", " ", text[sentence.start : sentence.end]).strip()
        end = page.unique_end(sentence.start)
        if "\t" in words or end is None or end > sentence.end:
            return None
        # The gap between offsets keeps two sentences from being joined into one range.
        return Anchor(2 * sentence.start, words, 0, len(words), ((0, len(words)),))

    return [replace(sentence, anchor=anchor(sentence)) for sentence in sentences]


def _located(sentences: list[str], page: str, places: Sequence[Span]) -> Iterator[Span | None]:
    """Where the page has each sentence of a paragraph, judged by letters, since reading changes the rest."""
    shown = [index for start, end in places for index in range(start, end) if not page[index].isspace()]
    kept = "".join(page[index] for index in shown).translate(_LOWERED)
    positions = [letter.start() for letter in _LETTER.finditer(kept)]
    letters, cursor = "".join(_LETTER.findall(kept)), 0
    for sentence in sentences:
        squeezed = "".join(sentence.split()).translate(_LOWERED)
        own = "".join(_LETTER.findall(squeezed))
        if not own or not letters.startswith(own, cursor):
            cursor += len(own)
            yield None
            continue
        before = positions[cursor - 1] + 1 if cursor else 0
        first, last = positions[cursor], positions[cursor + len(own) - 1]
        cursor += len(own)
        after = positions[cursor] if cursor < len(positions) else len(kept)
        for mark in reversed(squeezed[: squeezed.index(own[0])]):
            first = found if (found := kept.rfind(mark, before, first)) >= 0 else first
        for mark in squeezed[squeezed.rindex(own[-1]) + 1 :]:
            last = max(last, kept.find(mark, last + 1, after))
        yield shown[first], shown[last] + 1


class _Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [token.start() for token in TOKEN.finditer(text)]
        tokens = TOKEN.findall(text)
        self.ends = [start + len(token) for start, token in zip(self.starts, tokens, strict=True)]
        self.lengths = _unique_lengths(tokens)

    def unique_end(self, start: int) -> int | None:
        """The end of the shortest stretch from `start` that the page has only once."""
        index = bisect_left(self.starts, start)
        length = self.lengths[index] if index < len(self.starts) else 0
        return self.ends[index + length - 1] if length else None

    def anchor(self, start: int, end: int) -> Anchor | None:
        first, last = bisect_right(self.ends, start), bisect_left(self.starts, end) - 1
        if first > last:
            return None
        # A browser marks whole words only, so a note's number that touches one is marked with it.
        start, end = self.starts[first], self.ends[last]
        before = list(PHRASE.finditer(self.text, max(0, start - _CONTEXT_CHARACTERS), start))
        after = list(PHRASE.finditer(self.text, end, end + _CONTEXT_CHARACTERS))
        # The outermost words may have been cut.
        words = [
            *before[start > _CONTEXT_CHARACTERS :],
            *PHRASE.finditer(self.text, start, end),
            *(after[:-1] if end + _CONTEXT_CHARACTERS < len(self.text) else after),
        ]
        offset, ends = words[0].start(), [word.end() for word in words]
        shortest = {}
        for word in words:
            if (unique := self.unique_end(word.start())) and unique <= ends[-1]:
                shortest[ends[bisect_left(ends, unique)] - offset] = word.start() - offset
        unique_spans = tuple((begin, finish) for finish, begin in shortest.items())
        return Anchor(offset, self.text[offset : ends[-1]], start - offset, end - offset, unique_spans)


def _unique_lengths(tokens: list[str]) -> list[int]:
    """For each token, how many from it on occur together only once. 0 if that takes too many."""
    numbers: dict[str, int] = {}
    by_token = {token: numbers.setdefault(folded(token), len(numbers)) for token in set(tokens)}
    ids = np.array([by_token[token] for token in tokens], dtype=np.int64)
    lengths = np.zeros(len(ids), dtype=np.int64)
    # Places that start alike are in one group, and each round splits the groups by one more token.
    places, groups = np.arange(len(ids)), np.zeros(len(ids), dtype=np.int64)
    for length in range(1, _MAX_TOKENS + 1):
        fits = places + length <= len(ids)
        places, groups = places[fits], groups[fits]
        keys = groups * len(numbers) + ids[places + length - 1]
        _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
        alone = counts[groups] == 1
        lengths[places[alone]] = length
        places, groups = places[~alone], groups[~alone]
    return [int(length) for length in lengths]
