"""Finds where each statement of a draft has gone in its next version.

A sentence with no lookalike is followed wherever it moves, and serves as a landmark. The others, such as
"Arrivals rose 12%." under each of two cities, are told apart by what stands around them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import accumulate

from evidesk.text.wording import plain

# The share of their three-letter runs that two sentences must have in common to count as one, reworded.
_ALIKE = 0.45
_CANDIDATES = 3
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


class _Version:
    def __init__(self, sentences: Sequence[str]) -> None:
        self.texts = [plain(text) for text in sentences]
        self.shapes = [_FIGURE.sub("0", text) for text in self.texts]
        # For each sentence, the nearest one before it that differs in more than figures.
        self.leads = [""] * len(self.texts)
        for at in range(1, len(self.texts)):
            is_run = self.shapes[at] == self.shapes[at - 1]
            self.leads[at] = self.leads[at - 1] if is_run else self.texts[at - 1]

    def place(self, landmarks: Mapping[int, int]) -> None:
        """Names the landmarks above and below each sentence."""
        names = [landmarks.get(at, -1) for at in range(len(self.texts))]
        self.above, self.below = _carried(names), _carried(names[::-1])[::-1]


class Revision:
    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        self._old, self._new = old, new = _Version(before), _Version(after)
        self._places, self._earlier_counts = _places(new.texts), Counter(old.texts)
        shapes = _places(new.shapes)
        landmarks = {
            own[0]: shapes[shape][0]
            for shape, own in _places(old.shapes).items()
            if len(own) == len(shapes.get(shape, ())) == 1
        }
        old.place(landmarks)
        new.place({index: index for index in landmarks.values()})

        self._moves: dict[int, int | None] = dict(landmarks)
        in_context = _places(zip(new.above, new.leads, new.texts, strict=True))
        for key, own in _places(zip(old.above, old.leads, old.texts, strict=True)).items():
            if len(own) == len(in_context.get(key, ())):
                self._moves.update(zip(own, in_context[key], strict=True))
        taken = set(self._moves.values())
        self._unmatched_old = [index for index in range(len(before)) if index not in self._moves]
        self._unmatched_new = [index for index in range(len(after)) if index not in taken]
        self._trigrams = cache(_trigrams)
        self._origin = cache(self._likeliest_origin)
        self._returned = cache(self._written_again)

    def find(self, text: str) -> int | None:
        """The index of the sentence with these very words, if there is just one."""
        places = self._places.get(plain(text), [])
        return places[0] if len(places) == 1 else None

    def had(self, text: str) -> bool:
        """Whether the earlier version had a sentence with these very words."""
        return plain(text) in self._earlier_counts

    def follow(self, wording: str, index: int | None) -> int | None:
        """The new index of a statement that was checked as `wording`, and last stood at `index`."""
        if index is None:
            return self._returned(plain(wording))
        if index not in self._moves:
            fits = {new: fit for new in self._unmatched_new if (fit := self._fit(index, new))}
            best = nlargest(_CANDIDATES, fits, key=fits.__getitem__)
            self._moves[index] = next((new for new in best if self._origin(new) == index), None)
        return self._moves[index]

    def _likeliest_origin(self, new: int) -> int:
        return max(self._unmatched_old, key=lambda old: self._fit(old, new))

    def _fit(self, old: int, new: int) -> tuple[float, ...]:
        """Empty if the two are unlike. The place counts for more than the words."""
        before, after = self._old, self._new
        words = self._likeness(before.texts[old], after.texts[new])
        if words < _ALIKE:
            return ()
        lead = self._likeness(before.leads[old], after.leads[new])
        above, below = before.above[old] == after.above[new], before.below[old] == after.below[new]
        return words + 0.6 * (above + lead) + 0.2 * below, -abs(old - new)

    def _written_again(self, text: str) -> int | None:
        """Among the new sentences only: one that was there before belongs to another place."""
        texts = self._new.texts
        shares = {
            index: self._likeness(text, texts[index])
            for index in self._unmatched_new
            if len(self._places[texts[index]]) > self._earlier_counts[texts[index]]
        }
        best = max(shares.values(), default=0)
        likest = [index for index, share in shares.items() if share == best >= _ALIKE]
        return likest[0] if len(likest) == 1 else None

    def _likeness(self, one: str, other: str) -> float:
        own, theirs = self._trigrams(one), self._trigrams(other)
        return 2 * len(own & theirs) / (len(own) + len(theirs))


def _places(keys: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    places = defaultdict(list)
    for index, key in enumerate(keys):
        places[key].append(index)
    return dict(places)


def _carried(names: Sequence[int]) -> list[int]:
    """For each position, the last name before it that isn't -1."""
    return list(accumulate(names, lambda last, name: last if name < 0 else name, initial=-1))[:-1]


def _trigrams(text: str) -> set[str]:
    padded = f"  {text.casefold()} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
