"""A transformer on torch: for CUDA, and for architectures other than BERT on the CPU."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding
from transformers import AutoConfig, AutoModel

from evidesk.models.base import Arrays, Floats

_BATCH_TOKENS = {"cuda": 16_384, "cpu": 512}


class TorchNetwork:
    def __init__(self, weights: Arrays, config: dict[str, Any], device: str, threads: int) -> None:
        torch.set_num_threads(threads)
        model = AutoModel.from_config(AutoConfig.for_model(**config))
        loaded = model.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, False)
        if missing := [name for name in loaded.missing_keys if not name.startswith("pooler.")]:
            raise KeyError(missing[0])
        self._model = model.to(device, torch.float16 if device == "cuda" else torch.float32).eval()
        self.width: int = model.config.hidden_size
        self._device = device
        self._padding: int = config.get("pad_token_id") or 0
        self._lock = threading.Lock()

    def mean_states(self, sequences: Sequence[Encoding]) -> Floats:
        means = np.empty((len(sequences), self.width), np.float32)
        waiting = sorted(range(len(sequences)), key=lambda index: -len(sequences[index]))
        while waiting:
            size = max(1, _BATCH_TOKENS[self._device] // len(sequences[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            with self._lock, torch.inference_mode():
                means[batch] = self._batch([sequences[index] for index in batch])
        return means

    def _batch(self, sequences: list[Encoding]) -> Floats:
        mask = self._padded([sequence.attention_mask for sequence in sequences], 0)
        states = self._model(
            input_ids=self._padded([sequence.ids for sequence in sequences], self._padding),
            token_type_ids=self._padded([sequence.type_ids for sequence in sequences], 0),
            attention_mask=mask,
        ).last_hidden_state.float()
        means: Floats = ((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)).cpu().numpy()
        return means

    def _padded(self, rows: list[list[int]], value: int) -> torch.Tensor:
        return torch.tensor([row + [value] * (len(rows[0]) - len(row)) for row in rows], device=self._device)
