"""Finds sentences again in the text that they were read from, which may have more or less than they do."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

Span = tuple[int, int]

_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff"
_INVISIBLE = "\xad\u200b\u2060\ufeff"
_WORD = re.compile(
    rf"[{_UNSPACED}]|\d+|[^\W\d_](?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f{_INVISIBLE}])*|[^\s{_INVISIBLE}]"
)
_WORD_OR_FIGURE = re.compile(rf"\d+(?:[.,]\d+)*|{_WORD.pattern}")
_VISIBLE = dict.fromkeys(map(ord, _INVISIBLE))


def words_in(text: str) -> list[Span]:
    """Words, runs of digits, and single signs."""
    return [word.span() for word in _WORD.finditer(text)]


def _words_and_figures(text: str) -> list[Span]:
    return [word.span() for word in _WORD_OR_FIGURE.finditer(text)]


def whole_words(text: str, start: int, end: int) -> Span:
    """Widens a span so that it cuts no word or figure."""
    for first, last in _words_and_figures(text):
        start, end = first if first < start < last else start, last if first < end < last else end
    return start, end


def changed_words(before: str, after: str) -> list[tuple[Span, Span]]:
    """Each stretch of `before` that differs, and what stands for it in `after`. Either may be empty."""
    old, new = (_keys(text, _words_and_figures(text)) for text in (before, after))
    edges = [[*_words_and_figures(text), (len(text), len(text))] for text in (before, after)]

    def span(side: int, first: int, past: int) -> Span:
        return edges[side][first][0], edges[side][past - 1][1] if past > first else edges[side][first][0]

    changes, at = [], (0, 0)
    for block in Levenshtein.opcodes(old, new).as_matching_blocks():
        if at != (block.a, block.b):
            changes.append((span(0, at[0], block.a), span(1, at[1], block.b)))
        at = block.a + block.size, block.b + block.size
    return changes


class Alignment:
    def __init__(self, text: str, sentences: Sequence[str]) -> None:
        self._spans = words_in(text)
        self._own = [words_in(sentence) for sentence in sentences]
        self._sentences = sentences
        places = [(index, at) for index, spans in enumerate(self._own) for at in range(len(spans))]
        keys = [key for each in zip(sentences, self._own, strict=True) for key in _keys(*each)]
        blocks = Levenshtein.opcodes(keys, _keys(text, self._spans), score_hint=64).as_matching_blocks()
        # For each word of a sentence that was found, its number among the text's words.
        self._found = {places[each.a + n]: each.b + n for each in blocks for n in range(each.size)}
        self._starts = [self._spans[word][0] for word in self._found.values()]
        self._indexes = [index for index, _ in self._found]

    def sentences_at(self, start: int, end: int) -> range:
        """The sentences that a stretch of the text touches. An empty one belongs to the word before it."""
        first, past = bisect_left(self._starts, start), bisect_left(self._starts, end)
        if first >= past:
            first = past = min(max(1, past), len(self._starts))
            first -= 1
        return range(self._indexes[first], self._indexes[past - 1] + 1) if self._indexes else range(1)

    def extent(self, index: int) -> Span | None:
        """From the first word of a sentence that was found to its last."""
        first, past = bisect_left(self._indexes, index), bisect_right(self._indexes, index)
        if first == past:
            return None
        words = [
            word for at in range(len(self._own[index])) if (word := self._found.get((index, at))) is not None
        ]
        return self._spans[words[0]][0], self._spans[words[-1]][1]

    def span(self, index: int, start: int, end: int) -> Span | None:
        """Where a stretch of a sentence is, if the text has all its words with nothing else between them.

        The stretch must cut no word.
        """
        own, sentence = self._own[index], self._sentences[index]
        # A space at either end is found by the word beyond it.
        opens, closes = sentence[start].isspace(), sentence[end - 1].isspace()
        inside = [at for at, (first, last) in enumerate(own) if first < end + closes and last > start - opens]
        found = [word for at in inside if (word := self._found.get((index, at))) is not None]
        if (
            len(inside) <= opens + closes - 1
            or not found
            or found != list(range(found[0], found[0] + len(inside)))
        ):
            return None
        return self._spans[found[0]][opens], self._spans[found[-1]][not closes]


def _keys(text: str, spans: Sequence[Span]) -> list[str]:
    return [unicodedata.normalize("NFC", text[start:end].translate(_VISIBLE)) for start, end in spans]
