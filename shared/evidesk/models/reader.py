"""Reads a claim beside a passage, with a model for natural language inference. It never cuts either."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
from safetensors.numpy import load_file
from scipy.special import erf

from evidesk.arrays import Floats, Indexes
from evidesk.encoder import checkpoint
from evidesk.encoder.device import choose_device
from evidesk.encoder.files import Checkpoint
from evidesk.settings import Settings

ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

MAX_TOKENS = 512
LAYERS = (7, 9, 12)
# No text of more characters fits, so this only spares the tokenizer.
_MAX_CHARACTERS = 20 * MAX_TOKENS

Pair = tuple[str, str]
"""A claim and a passage."""


@dataclass(frozen=True)
class Inference:
    logits: Floats
    """Entailment, neutral and contradiction."""
    states: Floats
    """[tokens, layers, width], for the pair's first token and then each of the claim's."""
    spans: Indexes
    """Where each of the claim's tokens starts and ends."""


class _Network(Protocol):
    def states(self, ids: Sequence[int]) -> Floats: ...


class Reader:
    def __init__(self, name: str, settings: Settings, *, full_precision: bool = False) -> None:
        from evidesk.encoder.deberta import OnnxDeberta
        from evidesk.encoder.transformer import thread_count

        files = checkpoint(name)
        self._tokenizer = files.tokenizer(MAX_TOKENS)
        self._tokenizer.no_truncation()
        weights = {key.removeprefix("deberta."): each for key, each in load_file(files.weights_file).items()}
        self._pooler, self._classifier = (
            (weights[f"{part}.weight"].astype(np.float32), weights[f"{part}.bias"].astype(np.float32))
            for part in ("pooler.dense", "classifier")
        )
        self._network: _Network
        if full_precision or choose_device(settings).kind == "cuda":
            self._network, self._threads = _TorchDeberta(files, settings), 1
        else:
            self._network, self._threads = OnnxDeberta(weights, files.config, LAYERS), thread_count(settings)

    def read(self, pairs: Sequence[Pair]) -> list[Inference | None]:
        """Gives None for a pair that is too long to read whole."""
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(self._read, pairs))

    def _read(self, pair: Pair) -> Inference | None:
        if sum(map(len, pair)) > _MAX_CHARACTERS:
            return None
        # The tokenizer refuses lone surrogates.
        claim, passage = (text.encode(errors="replace").decode() for text in pair)
        tokens = self._tokenizer.encode(passage, claim)
        own = [place for place, part in enumerate(tokens.sequence_ids) if part == 1]
        if len(tokens) > MAX_TOKENS or not own:
            return None
        states = self._network.states(tokens.ids)[[0, *own]]
        # Not BLAS, whose own threads would compete with ours.
        pooled = np.einsum("ow,w->o", self._pooler[0], states[0, -1]) + self._pooler[1]
        pooled *= (1 + erf(pooled / 2**0.5)) / 2
        logits = self._classifier[0] @ pooled + self._classifier[1]
        return Inference(logits, states, np.array(tokens.offsets, np.intp)[own])


class _TorchDeberta:
    def __init__(self, files: Checkpoint, settings: Settings) -> None:
        import torch
        from transformers import AutoModelForSequenceClassification

        from evidesk.models.hardware import use_device

        self._device = use_device(settings)
        whole = AutoModelForSequenceClassification.from_pretrained(
            files.weights_file.parent, dtype=torch.float32
        )
        self._network = whole.deberta.to(self._device).eval()

    def states(self, ids: Sequence[int]) -> Floats:
        import torch

        with torch.inference_mode():
            output = self._network(torch.tensor([ids], device=self._device), output_hidden_states=True)
            return torch.stack([output.hidden_states[layer][0] for layer in LAYERS], dim=1).cpu().numpy()


@cache
def load_reader(name: str, settings: Settings) -> Reader:
    return Reader(name, settings)
