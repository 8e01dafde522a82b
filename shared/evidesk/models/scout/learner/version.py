"""A model version: the prior, moved by the finished documents and then by the labels in open ones."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import expit

from evidesk.arrays import Arrays, Floats
from evidesk.models.base import Document, Label
from evidesk.models.scout.learner import online
from evidesk.models.scout.learner.finished import Base
from evidesk.models.scout.parameters import Linear
from evidesk.models.stack import Stack


class Version:
    def __init__(self, weights: Arrays, personal: Linear, threshold: float, trust: float = 1) -> None:
        """`personal` weighs the base's features, and `trust` scales all that the labels add to the prior."""
        self._weights = weights
        self._personal = personal
        self._trust = trust
        self.threshold = threshold * float(weights.get("threshold_factor", [1])[0])

    def score(self, documents: Sequence[Document]) -> list[Floats]:
        stack = Stack.of(documents)
        return stack.split(self.rescore(stack, self.base_logits(stack)))

    def base_logits(self, stack: Stack) -> Floats:
        return self._base_logits(self._base(), stack)

    def rescore(self, stack: Stack, base_logits: Floats) -> Floats:
        logits = base_logits
        if len(stack) and "open.steps" in self._weights:
            logits = logits + self._trust * online.change(self._weights, stack)
        # A repeat shares its words with the evidence, which is no reason to raise it.
        return np.asarray(expit(np.where(stack.repeats, np.minimum(logits, stack.prior), logits)), np.float32)

    def updated(self, labels: Iterable[Label]) -> Arrays:
        base = self._base()
        return online.update(self._weights, labels, lambda stack: self._base_logits(base, stack))

    def _base(self) -> Base | None:
        return Base(self._weights) if "accepted" in self._weights else None

    def _base_logits(self, base: Base | None, stack: Stack) -> Floats:
        if base is None or not len(stack):
            return stack.prior
        # Rejections alone can't tell what is wrong with a sentence from the topic that it is about.
        trust = self._trust if len(self._weights["accepted"]) else self._trust / 2
        return np.asarray(stack.prior + trust * self._personal.logits(base.features(stack)), np.float32)
