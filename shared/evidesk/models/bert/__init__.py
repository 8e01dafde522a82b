"""The paper's BERT: it sees the claim, and learns nothing from a checker."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from evidesk.arrays import Arrays, Floats
from evidesk.encoder.files import find_checkpoint
from evidesk.models.base import Document, LabelledDocument, Model, Scorer
from evidesk.models.bert.batcher import Batcher
from evidesk.models.bert.pairs import PairEncoder
from evidesk.models.files import open_base
from evidesk.models.hardware import use_device
from evidesk.settings import Settings

BATCH_TOKENS = {"cuda": 16_384, "cpu": 768}


@dataclass(frozen=True)
class BertScorer:
    claim: str
    encoder: PairEncoder
    batcher: Batcher
    threshold: float = 0.5

    def score(self, documents: Sequence[Document]) -> list[Floats]:
        sentences = (sentence for document in documents for sentence in document.sentences)
        scores = self.batcher.score([self.encoder.encode(self.claim, sentence) for sentence in sentences])
        edges = accumulate((len(document.sentences) for document in documents), initial=0)
        return [scores[start:end] for start, end in pairwise(edges)]


class Bert(Model):
    """Its scorers, whatever their claims, share one network and one cache."""

    def __init__(self, settings: Settings, base: Path | None) -> None:
        self._device = use_device(settings)
        folder, self._manifest = open_base("bert", base)
        self._checkpoint = find_checkpoint(str(folder))
        self._encoder = PairEncoder(self._checkpoint)
        self._batcher: Batcher | None = None
        self._loading = threading.Lock()

    def fingerprint(self) -> dict[str, str]:
        return {"base": self._manifest.fingerprint}

    def fit(self, claim: str, documents: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        return {}

    def scorer(self, claim: str, weights: Arrays) -> Scorer:
        # The trainer needs only the fingerprint, and is spared the library and the network.
        from evidesk.models.bert.network import Classifier

        with self._loading:
            if self._batcher is None:
                classifier = Classifier(self._checkpoint, self._device)
                self._batcher = Batcher(classifier, BATCH_TOKENS[self._device.type])
        return BertScorer(claim, self._encoder, self._batcher)


def load(name: str, settings: Settings, base: Path | None = None) -> Model:
    return Bert(settings, base)
