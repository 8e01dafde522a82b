"""The costly step: what the networks make of a document, given the claim. It can be done in parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d

from evidesk.arrays import Arrays, Floats
from evidesk.encoder.language import is_english
from evidesk.models.scout.networks import HEADS, ROLES, Networks, Route
from evidesk.models.scout.passages import best_of_passage
from evidesk.models.scout.words import words_of

# These only save time. A network is skipped where the claim's kind leaves it little say...
_LITTLE_SAY, _PASSAGES_UNDER = 0.1, 0.5
# ...or under this cosine with the claim. For roles it depends on how likely the claim is a statement.
_PASSAGES_FROM = 0.2
_STATEMENT, _ROLES_FROM = (_LITTLE_SAY, 0.5), (0.7, 0.15)
# A denial may share nothing with the claim, but it stands near a sentence that does.
_NEAR, _DISCOUNT_NEARBY = 5, 0.3


def route_of(claim: str, sentences: Sequence[str]) -> Route:
    return "english" if is_english([claim]) and is_english(sentences) else "multilingual"


@dataclass(frozen=True)
class Passes:
    """A claim and a document of at least one sentence, with the networks' outputs so far."""

    route: Route
    claim: str
    statement: float
    """The chance that the claim is a specific statement, and not a broad topic."""
    claim_vector: Floats
    sentences: Sequence[str]
    vectors: Floats
    passages: Sequence[range]
    outputs: Arrays = field(default_factory=dict)

    @cached_property
    def cosine(self) -> Floats:
        return self.vectors @ self.claim_vector

    @cached_property
    def words(self) -> list[list[str]]:
        return [words_of(sentence) for sentence in self.sentences]

    def output(self, name: str, *shape: int) -> Floats:
        """A row for each sentence, with NaN where the network has read nothing."""
        return self.outputs.setdefault(name, np.full((len(self.sentences), *shape), np.nan, np.float32))

    def read_match(self, networks: Networks, places: Sequence[int]) -> None:
        """What is read of one sentence doesn't depend on which others are."""
        if self.route == "english":
            heads = networks.heads("sentence", self.claim, [[self.sentences[index]] for index in places])
            for name in ("broad", "specific"):
                self.output(name)[places] = heads[:, HEADS.index(name)]
            if self.statement < _PASSAGES_UNDER:
                self._read_passages(networks, set(places))
        elif self.statement > _LITTLE_SAY:
            sentences = [self.sentences[index] for index in places]
            self.output("relevance")[places] = networks.relevance(self.claim, sentences)

    def read_roles(self, networks: Networks, places: Sequence[int]) -> None:
        closeness = np.maximum(self.cosine, maximum_filter1d(self.cosine, _NEAR) - _DISCOUNT_NEARBY)
        least = np.interp(self.statement, _STATEMENT, _ROLES_FROM)
        if places := [index for index in places if closeness[index] >= least]:
            roles = networks.roles(self.route, self.claim, [self.sentences[index] for index in places])
            self.output("roles", len(ROLES))[places] = roles

    def _read_passages(self, networks: Networks, places: set[int]) -> None:
        output = self.output("in context")
        due = np.isnan(output) & (best_of_passage(self.cosine, self.passages) >= _PASSAGES_FROM)
        if wanted := [each for each in self.passages if due[each.start] and not places.isdisjoint(each)]:
            heads = networks.heads("passage", self.claim, [[self.sentences[i] for i in p] for p in wanted])
            output[[index for each in wanted for index in each]] = heads[:, HEADS.index("broad")]
