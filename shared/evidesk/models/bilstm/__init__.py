"""The paper's three BiLSTMs. None of them sees the claim."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from evidesk.arrays import Arrays
from evidesk.models.base import LabelledDocument, Model, Scorer
from evidesk.models.bilstm.learner import Learner
from evidesk.models.bilstm.network import Network
from evidesk.models.bilstm.scorer import BiLstmScorer, UntrainedScorer
from evidesk.models.files import open_base
from evidesk.models.hardware import use_device
from evidesk.models.word_table import WordTable
from evidesk.models.word_vectors import WordVectors
from evidesk.settings import Settings

NETWORK = "network.safetensors"


class Direct(Model):
    def __init__(self, settings: Settings) -> None:
        self._device = use_device(settings)
        self._vectors = WordVectors(settings)

    def fingerprint(self) -> dict[str, str]:
        return {"vectors": self._vectors.fingerprint()}

    def fit(self, claim: str, documents: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        sentences, evidence = _examples(documents)
        if not sentences:
            return {}
        random = np.random.default_rng(seed)
        table = self._vectors.table()
        network = Network.fresh(table.vectors.shape[1], random)
        learner = Learner(network, table, sentences, evidence, self._device)
        learner.run(10, learner.adam(0.01), random)
        return learner.weights()

    def scorer(self, claim: str, weights: Arrays) -> Scorer:
        return BiLstmScorer(self._vectors.table(), weights, self._device) if weights else UntrainedScorer()


class Pretrained(Model):
    def __init__(self, settings: Settings, base: Path | None) -> None:
        self._device = use_device(settings)
        folder, self._manifest = open_base("bilstm-pre", base)
        self._table = WordTable.load(folder)
        self._weights = load_file(folder / NETWORK)

    def fingerprint(self) -> dict[str, str]:
        return {"base": self._manifest.fingerprint, "vectors": self._manifest.params["vectors"]}

    def fit(self, claim: str, documents: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        return {}

    def scorer(self, claim: str, weights: Arrays) -> Scorer:
        return BiLstmScorer(self._table, weights or self._weights, self._device)


class FineTuned(Pretrained):
    def fit(self, claim: str, documents: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        sentences, evidence = _examples(documents)
        if not sentences:
            return {}
        random = np.random.default_rng(seed)
        network = Network.from_arrays(self._weights)
        network.replace_output(random)
        learner = Learner(network, self._table, sentences, evidence, self._device)
        # The paper says 0.001 for the new layer too; this is the rate in its published code.
        learner.run(5, learner.adam(0.01, network.output), random)
        learner.run(5, learner.adam(0.001), random)
        return learner.weights()


def load(name: str, settings: Settings, base: Path | None = None) -> Model:
    if name == "bilstm-direct":
        return Direct(settings)
    return FineTuned(settings, base) if name == "bilstm-fine" else Pretrained(settings, base)


def _examples(documents: Sequence[LabelledDocument]) -> tuple[list[str], list[bool]]:
    finished = [each for each in documents if each.finished]
    sentences = [sentence for each in finished for sentence in each.document.sentences]
    evidence = [
        each.labels.get(index, False) for each in finished for index in range(len(each.document.sentences))
    ]
    return sentences, evidence
