"""Every fitted number outside the networks, and how they make a score. `evidesk fit-scout` rebuilds them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel
from scipy.special import expit, log_expit

from evidesk.models.files import digest_of
from evidesk.models.scout.networks import ADAPTERS, adapter_file
from evidesk.models.scout.claims import claim_signals
from evidesk.models.scout.context import Signal, Signals
from evidesk.models.scout.match import match_signals
from evidesk.models.scout.passes import Passes
from evidesk.models.scout.signals import role_signals, text_signals

SHIPPED = Path(__file__).with_name("shipped")
PARAMETERS_FILE = "parameters.json"
TIMES = " * "

# The logit of one in ten.
_CONVINCING = -2.2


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
        return np.asarray(self.bias + sum(weight * term(name, signals) for name, weight in self.weights.items()))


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
    evidence: Linear
    """What to add to the match, for a sentence that is no repeat."""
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
        match = (self.english if passes.route == "english" else self.multilingual).logits(passes.statement, signals)
        return signals | text_signals(passes, match) | role_signals(passes, self.wording)

    def with_dispute(self, signals: Signals, *, roles: bool = True) -> Signals:
        disputed = expit(self.dispute.logits(signals)) * roles
        return signals | {"disputed": disputed, "undisputed": 1 - disputed, "roles": np.full(len(disputed), float(roles))}

    def judge(self, signals: Signals, *, roles: bool = True) -> tuple[Signal, Signal]:
        """Gives each sentence's logit of being evidence, and the chance that it only repeats the claim."""
        signals = self.with_dispute(signals, roles=roles)
        repeat = self.repeat.logits(signals) if roles else np.full(len(signals["match"]), -np.inf)
        log_chance = log_expit(-repeat) + log_expit(signals["match"] + self.evidence.logits(signals))
        return log_chance - np.log(1e-9 - np.expm1(log_chance)), expit(repeat)
