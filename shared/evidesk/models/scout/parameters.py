"""Every fitted number outside the networks, and how they make a score. `evidesk fit-scout` rebuilds them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel
from scipy.special import expit, logit

from evidesk.models.files import digest_of
from evidesk.models.scout.claims import claim_signals
from evidesk.models.scout.context import Signal, Signals
from evidesk.models.scout.match import match_signals
from evidesk.models.scout.networks import ADAPTERS, Route, adapter_file
from evidesk.models.scout.passes import Passes
from evidesk.models.scout.signals import role_signals, text_signals

SHIPPED = Path(__file__).with_name("shipped")
PARAMETERS_FILE = "parameters.json"
TIMES = " * "

# The logit of one in ten.
_CONVINCING = -2.2
# In a dispute, this keeps a close match that is no repeat suggested: it may hold the true figure.
_LEAST_OF_A_MATCH = 0.3
# Keeps a logit finite.
_TINY = 1e-15


def digest(folder: Path) -> str:
    return digest_of(folder / PARAMETERS_FILE, *(adapter_file(folder, name) for name in ADAPTERS))


def term(name: str, signals: Mapping[str, Signal]) -> Signal:
    """A signal, or the product of several whose names are joined by `TIMES`."""
    first, _, others = name.partition(TIMES)
    return signals[first] * term(others, signals) if others else signals[first]


class Linear(BaseModel, frozen=True):
    """A logistic model over named signals and their products."""

    bias: float
    weights: dict[str, float]

    def logits(self, signals: Mapping[str, Signal]) -> Signal:
        return np.asarray(
            self.bias + sum(weight * term(name, signals) for name, weight in self.weights.items())
        )


class Match(BaseModel, frozen=True):
    """How well a sentence matches a broad topic, and a specific statement."""

    broad: Linear
    specific: Linear
    alone: Linear | None = None
    """For broad topics too, but blind to the neighbouring sentences."""

    def logits(self, statement: float, signals: Mapping[str, Signal]) -> Signal:
        broad = self.broad.logits(signals)
        if self.alone:
            # Dull neighbours don't hide a sentence that convinces on its own.
            alone = self.alone.logits(signals)
            broad = np.maximum(broad, alone - np.maximum(_CONVINCING - alone, 0))
        return statement * self.specific.logits(signals) + (1 - statement) * broad


class Parameters(BaseModel, frozen=True):
    kind: Linear
    """Whether a claim is a specific statement."""
    english: Match
    multilingual: Match
    dispute: Linear
    """Whether the text around a sentence discusses the claim as a claim, as a fact check does."""
    repeat: Linear
    """Whether a sentence only repeats the claim."""
    in_dispute: dict[Route, Linear]
    """Whether a sentence that is no repeat is evidence, where the claim is disputed."""
    otherwise: Linear
    """What to add to the match, where it is not."""
    personal: Linear
    """What to add for a checker's finished documents."""
    broad_threshold: float
    specific_threshold: float
    encoder_digest: str
    style: list[float]
    """The direction, among that encoder's vectors, in which evidence lies whatever its topic."""
    wording: dict[str, float]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / PARAMETERS_FILE).read_bytes())

    def statement(self, claim: str) -> float:
        return float(expit(self.kind.logits(claim_signals(claim)))[0])

    def signals(self, passes: Passes, style: Signal) -> Signals:
        signals = match_signals(passes, style)
        match = (self.english if passes.route == "english" else self.multilingual).logits(
            passes.statement, signals
        )
        return signals | text_signals(passes, match) | role_signals(passes, self.wording)

    def with_dispute(self, signals: Signals) -> Signals:
        return signals | {"disputed": expit(self.dispute.logits(signals))}

    def judge(self, route: Route, signals: Signals, *, roles: bool) -> tuple[Signal, Signal]:
        """Gives each sentence's logit of being evidence, and the chance that it only repeats the claim."""
        match, nothing = signals["match"], np.zeros(len(signals["match"]))
        if not roles:
            return match + self.otherwise.logits(signals | {"english evidence": nothing}), nothing
        signals = self.with_dispute(signals)
        disputed, repeat = signals["disputed"], expit(self.repeat.logits(signals))
        plain = expit(match + self.otherwise.logits(signals))
        evidence = disputed * expit(self.in_dispute[route].logits(signals)) + (1 - disputed) * plain
        evidence = np.maximum(evidence, _LEAST_OF_A_MATCH * plain)
        return logit(((1 - repeat) * evidence).clip(_TINY, 1 - _TINY)), repeat
