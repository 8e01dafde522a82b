"""BERT's training on out-of-domain pairs, by the paper's recipe."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from evidesk.corpora.gold import GoldPair
from evidesk.encoder import checkpoint
from evidesk.encoder.files import CONFIG, TOKENIZER, WEIGHTS
from evidesk.models.batches import Indices
from evidesk.models.bert.network import load_bert
from evidesk.models.bert.pairs import MAX_TOKENS, PairEncoder, as_inputs
from evidesk.models.hardware import has_bfloat16
from evidesk.models.training_loop import TrainingLoop

RATE = 2e-5
# The paper names none of these three: they are the usual values for fine-tuning BERT.
WARM_UP_SHARE = 0.1
WEIGHT_DECAY = 0.01
MAX_GRADIENT_NORM = 1.0


class BertTrainingLoop(TrainingLoop):
    epochs = 3
    batch_size = 16

    def __init__(self, pairs: Sequence[GoldPair], start_from: str, device: torch.device) -> None:
        self._checkpoint = checkpoint(start_from)
        self.network = self._bert = load_bert(self._checkpoint)
        self.network.to(device)
        self._device = device
        encoder = PairEncoder(self._checkpoint)
        self._pairs = [encoder.encode(pair.claim, pair.sentence) for pair in pairs]
        self._labels = torch.tensor([int(pair.evidence) for pair in pairs], device=device)
        self.lengths = np.array([len(pair) for pair in self._pairs])
        parameters = list(self.network.parameters())
        self.optimizer = torch.optim.AdamW(
            [
                {"params": [p for p in parameters if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
                {"params": [p for p in parameters if p.ndim <= 1], "weight_decay": 0.0},
            ],
            eps=1e-6,
            fused=True,
        )
        self.params = {"start_from": start_from, "rate": str(RATE), "max_tokens": str(MAX_TOKENS)}

    def learn(self, batch: Indices, step: int, steps: int) -> None:
        share = (step + 0.5) / steps
        for group in self.optimizer.param_groups:
            group["lr"] = RATE * min(share / WARM_UP_SHARE, (1 - share) / (1 - WARM_UP_SHARE))
        inputs = as_inputs([self._pairs[index] for index in batch], self._device)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=has_bfloat16(self._device)):
            logits = self.network(**inputs).logits
        self.optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits.float(), self._labels[batch]).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM)
        self.optimizer.step()

    def save(self, folder: Path) -> None:
        self._bert.config.to_json_file(folder / CONFIG)
        shutil.copyfile(self._checkpoint.tokenizer_file, folder / TOKENIZER)
        save_file(self._bert.state_dict(), folder / WEIGHTS, {"format": "pt"})
