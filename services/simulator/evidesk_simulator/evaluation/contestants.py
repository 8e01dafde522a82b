"""Everything that can be evaluated, behind one interface: the product's models and the baselines."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

from evidesk.arrays import Arrays, Indexes
from evidesk.catalog import MODELS
from evidesk.corpora import GoldTopic
from evidesk.corpora.sifting import labels_by_document
from evidesk.encoder import encoder_for
from evidesk.errors import BadInputError
from evidesk.models import load_model
from evidesk.models.base import Document, LabelledDocument
from evidesk.settings import Settings
from evidesk_simulator.evaluation.baselines import AsReview, Bm25, LabelSleuth, Similarity
from evidesk_simulator.evaluation.cache import cached, sentence_vectors
from evidesk_simulator.evaluation.protocols import Predict, Scored, gold_labels


class Contestant(Protocol):
    learns: bool

    def fingerprint(self) -> dict[str, str]: ...

    def on(self, topic: GoldTopic, seed: int) -> Predict: ...


BASELINES: dict[str, Callable[[Settings], Contestant]] = {
    "bm25": Bm25,
    "similarity": Similarity,
    "asreview": AsReview,
    "label-sleuth": LabelSleuth,
}
NAMES = (*MODELS, *BASELINES)


def base_name(name: str) -> str | None:
    """The pre-trained model that this one starts from."""
    if name not in NAMES:
        raise BadInputError(f"There is no model {name!r}. Choose from: {', '.join(NAMES)}.")
    return MODELS[name].base if name in MODELS else None


@lru_cache(maxsize=1)
def load_contestant(name: str, settings: Settings, base: Path | None) -> Contestant:
    return BASELINES[name](settings) if name in BASELINES else ProductModel(name, settings, base)


class ProductModel:
    """Calls a model as the trainer and the predictor do."""

    def __init__(self, name: str, settings: Settings, base: Path | None) -> None:
        self._info = MODELS[name]
        self._settings = settings
        self._model = load_model(name, settings, base)
        self.learns = self._info.learns_from != "nothing"

    def fingerprint(self) -> dict[str, str]:
        return self._model.fingerprint()

    def on(self, topic: GoldTopic, seed: int) -> Predict:
        documents = self._documents(topic)
        if not self.learns:
            return self._scored_once(topic, documents)
        readings = [
            LabelledDocument(document, dict.fromkeys(sorted(gold.evidence), True), finished=True)
            for document, gold in zip(documents, topic.documents, strict=True)
        ]

        labels, sizes = gold_labels(topic), [len(document.sentences) for document in documents]

        def scored(learnt: Sequence[LabelledDocument], shown: Sequence[Document]) -> Scored:
            scorer = self._model.scorer(topic.claim, self._model.fit(topic.claim, learnt, seed))
            return scorer.score(shown), scorer.threshold

        def after_sentences(judged: Indexes) -> Scored:
            own = zip(documents, labels_by_document(labels, judged, sizes), strict=True)
            return scored([LabelledDocument(*each, finished=False) for each in own], documents)

        return Predict(
            lambda training, shown: scored([readings[n] for n in training], [documents[n] for n in shown]),
            after_sentences,
        )

    def _scored_once(self, topic: GoldTopic, documents: Sequence[Document]) -> Predict:
        def score() -> list[Arrays]:
            scorer = self._model.scorer(topic.claim, {})
            return [
                {"scores": each, "threshold": np.array([scorer.threshold])}
                for each in scorer.score(documents)
            ]

        stored = self._cached(topic, "scores", score)
        threshold = float(stored[0]["threshold"][0])
        return Predict.fixed([arrays["scores"] for arrays in stored], threshold)

    def _documents(self, topic: GoldTopic) -> list[Document]:
        texts = [document.sentences for document in topic.documents]
        if not self._info.needs_encoding:
            return [Document(sentences) for sentences in texts]
        vectors = sentence_vectors(self._settings, encoder_for(self._info.name, self._settings), topic)

        def prepare() -> list[Arrays]:
            return [
                self._model.prepare(topic.claim, gold.sentences, own, gold.blocks)
                for gold, own in zip(topic.documents, vectors, strict=True)
            ]

        features = self._cached(topic, "features", prepare)
        return [Document(*parts) for parts in zip(texts, vectors, features, strict=True)]

    def _cached(self, topic: GoldTopic, kind: str, compute: Callable[[], list[Arrays]]) -> list[Arrays]:
        blocks = [document.blocks for document in topic.documents]
        key = (self._info.name, self.fingerprint(), topic.claim, blocks)
        return cached(self._settings, topic, kind, key, compute)
