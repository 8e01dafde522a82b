"""A story's sources, ready to be searched."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from evidesk import comparison
from evidesk.arrays import Floats
from evidesk.findings.records import Mark, Passage, Source
from evidesk.models.scout.words import terms_of, words_of

_REACH, _FADING = 8, 0.88


@lru_cache(maxsize=20_000)
def terms(text: str) -> frozenset[str]:
    """The stems of a text's content words."""
    return frozenset(terms_of(words_of(text)))


class Pile:
    """Build it once for many statements. A place counts sentences through all the sources."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = [source for source in sources if source.sentences]
        self._parts: dict[tuple[int, ...], Pile] = {}
        self.places = [(source, index) for source in self._sources for index in range(len(source.sentences))]
        self.source_ids = np.array([source.id for source, _ in self.places], int)
        vectors = [each.vectors for each in self._sources]
        self.vectors = np.concatenate(vectors, dtype=np.float32) if vectors else np.empty(0, np.float32)
        self.exact = comparison.Pile(
            [
                comparison.SourceSentence(
                    each.text,
                    source.id,
                    source.title or "",
                    each.speaker,
                    each.columns,
                    source.language or "en",
                )
                for source in self._sources
                for each in source.sentences
            ]
        )
        self.is_heading = np.array([_is_heading(each) for each in self.exact.sentences], bool)
        self._own = _index(terms(each.text) for each in self.exact.sentences)
        self._labels = _index(
            frozenset().union(*map(terms, (each.title, each.speaker or "", *(each.columns or ()))))
            for each in self.exact.sentences
        )

    def only(self, ids: tuple[int, ...]) -> "Pile":
        if ids not in self._parts:
            self._parts[ids] = Pile([source for source in self._sources if source.id in ids])
        return self._parts[ids]

    def holding(self, wanted: Sequence[str]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """By term and place: whether the text has the term, and whether the title, speaker or headers do."""
        own, labels = np.zeros((2, len(wanted), len(self.places)), bool)
        for row, term in enumerate(wanted):
            own[row, self._own.get(term, [])] = True
            labels[row, self._labels.get(term, [])] = True
        return own, labels

    def beside(self, values: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each place, whether the sentence before or after it has the value."""
        joined, result = self.source_ids[1:] == self.source_ids[:-1], np.zeros_like(values)
        result[..., 1:] |= values[..., :-1] & joined
        result[..., :-1] |= values[..., 1:] & joined
        return result

    def spread(self, values: Floats) -> Floats:
        """Lets each place's value reach, fading, the sentences around it in its source."""
        result = values.copy()
        for step in range(1, _REACH + 1):
            share = (self.source_ids[step:] == self.source_ids[:-step]) * _FADING**step
            result[step:] = np.maximum(result[step:], values[:-step] * share)
            result[:-step] = np.maximum(result[:-step], values[step:] * share)
        return result

    def mark(self, place: int, start: int, end: int, column: int | None) -> Mark:
        source, index = self.places[place]
        return Mark(source.id, index, start, end, column)

    def passage(self, place: int) -> Passage:
        source, index = self.places[place]
        own = source.sentences[index]
        before, after = (
            source.sentences[near].text
            if 0 <= near < len(source.sentences) and not own.columns and not source.sentences[near].columns
            else ""
            for near in (index - 1, index + 1)
        )
        return Passage(source.id, source.title, index, own.text, own.speaker, own.columns, before, after)


def _is_heading(sentence: comparison.SourceSentence) -> bool:
    """It has a statement's words more easily than it decides anything."""
    return not sentence.columns and len(sentence.text) < 60 and sentence.text[-1:].isalpha()


def _index(sentences: Iterable[frozenset[str]]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, each in enumerate(sentences):
        for term in each:
            places[term].append(place)
    return places
