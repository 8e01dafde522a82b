"""Leave one topic out: a topic's pre-trained model learns from the other topics' training rows."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from evidesk.corpora import GoldPair
from evidesk.models.word_vectors import WordVectors
from evidesk.settings import Settings
from evidesk_simulator.evaluation.cache import cache_folder
from evidesk_simulator.evaluation.results import digest


@dataclass(frozen=True)
class LeftOutBase:
    name: str
    pairs: Sequence[GoldPair]
    start_from: str | None
    settings: Settings

    @cached_property
    def fingerprint(self) -> dict[str, str]:
        """Known before any training, so that finished results are skipped without it."""
        rows = digest([astuple(pair) for pair in self.pairs if pair.split == "train"])
        start = (
            self.start_from or "BERT-base"
            if self.name == "bert"
            else WordVectors(self.settings).fingerprint()
        )
        return {"base": f"{self.name} on the other topics@{rows}", "start": start}

    def train(self, claim: str, seed: int, settings: Settings) -> Path:
        from evidesk.models.pretraining import pretrain  # It imports torch, which the baselines are spared.

        folder = cache_folder(settings) / "bases" / digest(self.fingerprint, claim, seed)
        others = [pair for pair in self.pairs if pair.split == "train" and pair.claim != claim]
        with FileLock(folder.with_suffix(".lock")):
            pretrain(self.name, others, settings, folder, seed=seed, start_from=self.start_from)
        return folder
