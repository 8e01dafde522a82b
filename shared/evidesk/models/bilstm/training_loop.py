"""The training of `bilstm-pre` on out-of-domain sentences."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from evidesk.corpora.gold import GoldPair
from evidesk.models.batches import Indices
from evidesk.models.bilstm import NETWORK
from evidesk.models.bilstm.learner import BATCH_SIZE, Learner
from evidesk.models.bilstm.network import Network
from evidesk.models.training_loop import TrainingLoop
from evidesk.models.word_table import WordTable
from evidesk.models.word_vectors import WordVectors
from evidesk.settings import Settings

RATE = 0.001


class BiLstmTrainingLoop(TrainingLoop):
    epochs = 5
    batch_size = BATCH_SIZE

    def __init__(self, pairs: Sequence[GoldPair], settings: Settings, device: torch.device) -> None:
        vectors = WordVectors(settings)
        self._table = vectors.table()
        self.network = self._learner = Learner(
            Network.fresh(self._table.vectors.shape[1], _random()),
            self._table,
            [pair.sentence for pair in pairs],
            [pair.evidence for pair in pairs],
            device,
        )
        self.optimizer = self._learner.adam(RATE)
        self.lengths = self._learner.lengths
        self.params = {"vectors": vectors.fingerprint(), "rate": str(RATE)}

    def learn(self, batch: Indices, step: int, steps: int) -> None:
        self._learner.step(batch, self.optimizer, _random())

    def save(self, folder: Path) -> None:
        """With the whole table, so that whatever serves this model needs no GloVe of its own."""
        weights = self._learner.weights()
        vectors = self._table.vectors.copy()
        vectors[weights.pop("words.rows")] = weights.pop("words.vectors")
        WordTable(self._table.tokenizer, vectors).save(folder)
        save_file(weights, folder / NETWORK)


def _random() -> np.random.Generator:
    return np.random.default_rng(torch.initial_seed())
