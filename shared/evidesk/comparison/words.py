"""A text as a list of words, with the role that each plays."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from evidesk.comparison.lexicon import WORD, fold, lexicon, stem

_CLAUSE_BREAK = regex.compile(r"[,;:()\[\]—–\t\n\"“”«»„!?，。；]| - |\s\.\s")


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    text: str
    key: str
    stem: str
    clause: int
    is_content: bool
    """It tells what the text is about, as "the" and "14" don't."""


@dataclass(frozen=True)
class Span:
    """`words[first:last]`."""

    first: int
    last: int

    def overlaps(self, other: "Span") -> bool:
        return self.first < other.last and other.first < self.last


@dataclass(frozen=True)
class Marker(Span):
    """A phrase from the lexicon."""

    value: str = ""


class Words:
    def __init__(self, text: str, language: str | None = "en") -> None:
        self.text = text
        self.lexicon = lexicon(language)
        self.words = list(self._split())
        self.keys = tuple(word.key for word in self.words)

    def _split(self) -> Iterator[Word]:
        clause = end = 0
        common = self.lexicon.function_words
        for match in WORD.finditer(self.text):
            key = fold(match[0])
            text = match[0].replace("[", "").replace("]", "")
            clause += bool(_CLAUSE_BREAK.search(self.text, end, match.start()))
            end = match.end()
            is_common = key in common or key.endswith("'t") if common else len(key) < 4 and key.isascii()
            is_content = text[0].isalpha() and (not is_common or (len(text) > 1 and text.isupper()))
            root = stem(text, self.lexicon.stemmer) if text[0].isalpha() else key
            yield Word(match.start(), end, text, key, root, clause, is_content)

    @cached_property
    def _markers(self) -> dict[str, dict[int, Marker]]:
        """By kind and first word. The longest phrase of a kind wins, and the first listed among equals."""
        found: dict[str, dict[int, Marker]] = defaultdict(dict)
        reached: dict[str, int] = {}
        for at, word in enumerate(self.words):
            roles = [
                (len(keys), role)
                for keys, role in self.lexicon.phrases.get(word.key, ())
                if self.keys[at : at + len(keys)] == keys
            ]
            roles += [(1, role) for role in self.lexicon.inflected.get(word.stem, ())]
            for length, role in sorted(roles, key=lambda each: -each[0]):
                kind, _, value = role.partition(":")
                if reached.get(kind, 0) <= at:
                    found[kind][at] = Marker(at, at + length, value)
                    reached[kind] = at + length
        return dict(found)

    def markers(self, *kinds: str) -> list[Marker]:
        return [marker for kind in kinds for marker in self._markers.get(kind, {}).values()]

    def starting(self, kind: str, at: int) -> Marker | None:
        return self._markers.get(kind, {}).get(at)

    def ending(self, kind: str, at: int) -> Marker | None:
        """Gives the phrase of that kind that ends just before the word at `at`."""
        phrases = (self.starting(kind, first) for first in range(at - 3, at))
        return next((marker for marker in phrases if marker and marker.last == at), None)

    def gap(self, at: int) -> str:
        """Gives what stands between the word at `at` and the one before it. Past the end, a line break."""
        if at >= len(self.words):
            return "\n"
        return self.text[self.words[at - 1].end if at else 0 : self.words[at].start]

    def joined(self, at: int) -> bool:
        """Tells whether at most a space or a hyphen stands before the word at `at`."""
        return at > 0 and self.gap(at) in ("", " ", "-", "\u00a0", "\u202f", "\u2009", "\u2011")

    def span_of(self, word: Word) -> Span:
        at = bisect_left(self.words, word.start, key=lambda each: each.start)
        return Span(at, at + 1)

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.words[span.first].start, self.words[span.last - 1].end

    def written(self, span: Span) -> str:
        start, end = self.offsets(span)
        return self.text[start:end]
