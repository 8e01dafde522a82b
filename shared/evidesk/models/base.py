"""The interface that the trainer, the predictor and the evaluation share."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from evidesk.arrays import Arrays, Floats

if TYPE_CHECKING:
    from evidesk.models.stack import Stack

OPEN = "open."
"""The prefix of the weights that labels in open documents add."""


@dataclass(frozen=True, eq=False)
class Document:
    """`vectors` and `features` are filled in only for a model that needs encoding."""

    sentences: Sequence[str]
    vectors: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))
    features: Arrays = field(default_factory=dict)

    @cached_property
    def key(self) -> int:
        """Lets a model version recognise a document that it learnt from, wherever it is loaded."""
        digest = hashlib.blake2b("\n".join(self.sentences).encode(), digest_size=8).digest()
        return int.from_bytes(digest, signed=True)

    @property
    def repeats(self) -> NDArray[np.bool_]:
        """Which sentences only restate or attribute the claim. None does, for a model that can't tell."""
        return self._flags("repeats")

    @property
    def unread(self) -> NDArray[np.bool_]:
        """Which sentences `prepare_part` has yet to read."""
        return self._flags("unread")

    def _flags(self, name: str) -> NDArray[np.bool_]:
        return np.asarray(self.features.get(name, np.zeros(len(self.sentences))), bool)


@dataclass(frozen=True)
class LabelledDocument:
    """One checker's labels on one document. Finished, its unlabelled sentences are not evidence."""

    document: Document
    labels: Mapping[int, bool]
    finished: bool


class Label(NamedTuple):
    document: Document
    sentence: int
    evidence: bool


class Scorer(Protocol):
    """A model version, ready to use. Several threads may call it at once."""

    @property
    def threshold(self) -> float:
        """The score from which a sentence is suggested."""

    def score(self, documents: Sequence[Document]) -> list[Floats]:
        """Each sentence's probability of being evidence. No document affects another's scores."""


class Model(ABC):
    @abstractmethod
    def fingerprint(self) -> dict[str, str]:
        """What versions rest on (`base`, `vectors`, `encoder`), each as `readable name@hash`."""

    def prepare(
        self, claim: str, sentences: Sequence[str], vectors: Floats, blocks: Sequence[int] = ()
    ) -> Arrays:
        """A document's `features`: the costly work that no label affects, done once and cached.

        `blocks` numbers each sentence's paragraph, where that is known.
        """
        return {}

    def prepare_part(
        self,
        claim: str,
        sentences: Sequence[str],
        vectors: Floats,
        blocks: Sequence[int],
        part: Iterable[int],
        earlier: Arrays,
    ) -> Arrays:
        """Features for which only the sentences in `part`, and those of an `earlier` answer, have been read.

        A model that can't read a part reads the whole.
        """
        return earlier or self.prepare(claim, sentences, vectors, blocks)

    def needs(self, claim: str, sentences: Sequence[str]) -> list[str]:
        """The hub's models that `prepare` may have to download for this document."""
        return []

    @abstractmethod
    def fit(self, claim: str, documents: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        """A version's weights. Empty when there is nothing to learn."""

    @abstractmethod
    def scorer(self, claim: str, weights: Arrays) -> Scorer:
        """Empty weights give the model as it is before any label."""


class IncrementalScorer(Scorer, Protocol):
    """Scores in two steps, of which a label in an open document changes only the cheap one."""

    def base_logits(self, stack: "Stack") -> Floats:
        """A logit for each row, from the finished documents alone."""

    def rescore(self, stack: "Stack", base_logits: Floats) -> Floats:
        """A score for each row: the same that `score` gives."""


class IncrementalModel(Model):
    """Fits a base on the finished documents, and adds labels in open ones to it one at a time."""

    @abstractmethod
    def update(self, claim: str, weights: Arrays, labels: Iterable[Label]) -> Arrays:
        """New weights that have learnt these labels too, in this order, at a fixed cost for each.

        Several calls give what one would. To take a label back, start again from `base_weights`.
        """

    @abstractmethod
    def scorer(self, claim: str, weights: Arrays) -> IncrementalScorer: ...


def base_weights(weights: Arrays) -> Arrays:
    """A version's weights without what `update` added."""
    return {name: array for name, array in weights.items() if not name.startswith(OPEN)}
