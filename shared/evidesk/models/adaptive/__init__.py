"""The default model: similarity to the claim, moved by similarity to the checker's evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evidesk.encoder import load_encoder
from evidesk.models.base import Arrays, Document, Floats, Model, Reading, Scorer
from evidesk.settings import Settings


@dataclass(frozen=True)
class _Scorer:
    weights: Arrays
    threshold: float = 0.2

    def score(self, documents: Sequence[Document]) -> list[Floats]:
        return [self._score(document) for document in documents]

    def _score(self, document: Document) -> Floats:
        logits = 6 * document.features["cosine"].astype(np.float32) - 4.5
        if self.weights:
            logits += 3 * np.maximum((document.vectors @ self.weights["evidence"].T).max(axis=1) - 0.4, 0)
        return (1 / (1 + np.exp(-logits))).astype(np.float32)


class Adaptive(Model):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def fingerprint(self) -> dict[str, str]:
        return {"base": "adaptive@0", "encoder": load_encoder(self._settings).fingerprint}

    def prepare(self, claim: str, sentences: Sequence[str], vectors: Floats) -> Arrays:
        return {"cosine": vectors @ load_encoder(self._settings).encode([claim])[0]}

    def fit(self, claim: str, readings: Sequence[Reading], seed: int = 0) -> Arrays:
        marked = [r.document.vectors[i] for r in readings for i, evidence in r.labels.items() if evidence]
        return {"evidence": np.array(marked, np.float16)} if marked else {}

    def scorer(self, claim: str, weights: Arrays) -> Scorer:
        return _Scorer(weights)


def load(name: str, settings: Settings, base: Path | None) -> Model:
    return Adaptive(settings)
