"""The linear models on top of the English reader. `evidesk fit-findings` makes their file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from evidesk.arrays import Arrays, Floats
from evidesk.models.reader import Inference

SHIPPED = Path(__file__).with_name("reader_heads.safetensors")


@dataclass(frozen=True)
class Heads:
    on_states: Arrays
    """By name: a weight for each of the reader's states, and then a bias."""
    on_signals: dict[str, dict[str, float]]
    """By name: a weight for each named signal, and for `bias`."""

    def of_states(self, name: str, states: Floats) -> Floats:
        """Log odds, for a row of states or for each of several."""
        weights = self.on_states[name]
        return np.asarray(np.einsum("...w,w->...", states, weights[:-1]) + weights[-1], np.float32)

    def of_signals(self, name: str, signals: Mapping[str, float]) -> float:
        weights = self.on_signals[name]
        return weights["bias"] + sum(weight * signals.get(signal, 0.0) for signal, weight in weights.items())

    def save(self, path: Path) -> None:
        save_file(self.on_states, path, {"on_signals": json.dumps(self.on_signals)})


@cache
def load_heads(path: Path = SHIPPED) -> Heads:
    with safe_open(path, "numpy") as file:
        names = file.keys()
        return Heads(
            {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["on_signals"])
        )


def pair_states(inference: Inference) -> Floats:
    """One row for the pair: its first token's states, and the mean of the claim's."""
    return np.concatenate([inference.states[0].ravel(), inference.states[1:].mean(axis=0).ravel()])


def token_states(inference: Inference) -> Floats:
    """A row for each of the claim's tokens."""
    return inference.states[1:].reshape(len(inference.spans), -1)


def published_odds(inference: Inference) -> tuple[float, float]:
    """The log odds that the checkpoint's own classifier gives to entailment, and to contradiction."""
    entailment, neutral, contradiction = inference.logits
    return (
        float(entailment - np.logaddexp(neutral, contradiction)),
        float(contradiction - np.logaddexp(neutral, entailment)),
    )
