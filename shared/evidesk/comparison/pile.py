"""All the sentences of a story's sources, indexed by their words."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby

from evidesk.comparison.lexicon import keys_of
from evidesk.comparison.parsed import Parsed
from evidesk.comparison.records import SourceSentence
from evidesk.comparison.tables import Table

_MOST_PARSED = 5_000
# A word in more sentences than this says little about where a statement comes from.
_COMMON = 2_000


class Pile:
    """Make one for a set of sources and keep it, since it remembers what it has parsed."""

    def __init__(self, sentences: Sequence[SourceSentence]) -> None:
        self.sentences = sentences
        self.parsed = lru_cache(_MOST_PARSED)(lambda at: Parsed(sentences[at].text, sentences[at].language))

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for at, sentence in enumerate(self.sentences):
            for key in set(keys_of(sentence.text)):
                index[key].append(at)
        return dict(index)

    @cached_property
    def speakers(self) -> frozenset[str]:
        """The words of the names of everyone who speaks in a transcript."""
        return frozenset(keys_of(" ".join({each.speaker for each in self.sentences if each.speaker})))

    @cached_property
    def _headings(self) -> frozenset[str]:
        headings = {text for each in self.sentences for text in (each.title, *(each.columns or ()))}
        return frozenset(keys_of(" ".join(headings)))

    @cached_property
    def tables(self) -> list[Table]:
        """A source's rows with the same headers are one table, even if a page break parts them."""
        rows = defaultdict(list)
        for at, sentence in enumerate(self.sentences):
            if sentence.columns:
                rows[sentence.source, sentence.columns].append(at)
        return [Table(self.sentences, own) for own in rows.values()]

    def holding(self, key: str) -> Sequence[int]:
        """Gives the sentences that have a word, as `lexicon.fold` spells it."""
        return self._index.get(key, ())

    def has(self, key: str) -> bool:
        """Tells whether a word is in any sentence, title, header or speaker's name."""
        return key in self._index or key in self.speakers or key in self._headings

    def search(self, keys: Iterable[str], limit: int) -> list[int]:
        """Gives the sentences with most of the words, a rare word counting for more."""
        scores: dict[int, float] = defaultdict(float)
        for rank, found in enumerate(sorted((self.holding(key) for key in sorted(set(keys))), key=len)):
            if len(found) > _COMMON and scores and rank:
                break
            for at in found:
                scores[at] += math.log(1 + len(self.sentences) / len(found))
        return heapq.nlargest(limit, scores, key=lambda at: (scores[at], -at))

    def around(self, at: int, before: int, after: int) -> list[int]:
        """Gives a sentence with its neighbours in the same source, in order."""
        near = range(max(at - before, 0), min(at + after + 1, len(self.sentences)))
        runs = (list(run) for _, run in groupby(near, lambda each: self.sentences[each].source))
        return next(run for run in runs if at in run)
