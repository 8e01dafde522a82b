"""A checkpoint, running on the best device that the settings allow."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Protocol

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from evidesk.arrays import Arrays, Floats
from evidesk.encoder import onnx_network
from evidesk.encoder.device import choose_device
from evidesk.encoder.files import Checkpoint
from evidesk.encoder.pooling import Pooled, first_token, in_parts, whole
from evidesk.errors import BadInputError
from evidesk.settings import Settings

_MOST_DEFAULT_THREADS = 8
_CHUNK = 2048
# Far more than a token limit's worth, so it only spares the tokenizer a runaway sentence.
_CHARACTERS_PER_TOKEN = 20


class _Network(Protocol):
    width: int

    def pooled_states(self, sequences: Sequence[Pooled]) -> list[Floats]: ...


class Transformer:
    """Several threads may call it at once."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        settings: Settings,
        max_tokens: int,
        changes: Arrays | None = None,
        layers: int | None = None,
    ) -> None:
        """`changes` are added to the checkpoint's weights of the same names. `layers` keeps only so many."""
        self._tokenizer = checkpoint.tokenizer(max_tokens)
        self._max_characters = max_tokens * _CHARACTERS_PER_TOKEN
        try:
            weights = read_weights(checkpoint)
            for name, change in (changes or {}).items():
                weights[name] = weights[name] + change
            config = checkpoint.config | ({"num_hidden_layers": layers} if layers else {})
            self._network = _network(weights, config, settings)
        except (KeyError, ValueError, TypeError, SafetensorError) as error:
            raise BadInputError(f"The model {checkpoint.name} can't be loaded: {error!r}") from error

    def mean_states(self, texts: Sequence[str]) -> Floats:
        """Each text's mean last hidden state."""
        return self._states(whole(self._tokenizer, self._readable(text)) for text in texts)

    def states_after(self, first: str, texts: Sequence[Sequence[str]]) -> Floats:
        """A row for each part of each text, which is read whole as the second of a pair."""
        first = self._readable(first)
        return self._states(in_parts(self._tokenizer, first, [*map(self._readable, text)]) for text in texts)

    def first_states(self, first: str, texts: Sequence[str]) -> Floats:
        """The first token's state for each pair, which is what a checkpoint's own classifier takes."""
        first = self._readable(first)
        return self._states(first_token(self._tokenizer, first, self._readable(text)) for text in texts)

    def _states(self, sequences: Iterator[Pooled]) -> Floats:
        states = [np.empty((0, self._network.width), np.float32)]
        while chunk := list(islice(sequences, _CHUNK)):
            states += self._network.pooled_states(chunk)
        return np.concatenate(states)

    def _readable(self, text: str) -> str:
        # The tokenizer refuses lone surrogates.
        return text[: self._max_characters].encode(errors="replace").decode()


def low_rank_changes(adapter: Arrays) -> Arrays:
    """What an adapter adds to each weight that it names."""
    names = [name.removesuffix(".up") for name in adapter if name.endswith(".up")]
    return {
        name: adapter[f"{name}.up"].astype(np.float32) @ adapter[f"{name}.down"].astype(np.float32)
        for name in names
    }


def read_weights(checkpoint: Checkpoint) -> Arrays:
    prefix = f"{checkpoint.config['model_type'].replace('xlm-roberta', 'roberta')}."
    return {name.removeprefix(prefix): array for name, array in load_file(checkpoint.weights_file).items()}


def thread_count(settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return settings.threads or min(cores, _MOST_DEFAULT_THREADS)


def _network(weights: Arrays, config: dict[str, Any], settings: Settings) -> _Network:
    device, threads = choose_device(settings).kind, thread_count(settings)
    if device == "cpu" and onnx_network.supports(config):
        return onnx_network.OnnxNetwork(weights, config, threads)
    from evidesk.encoder.torch_network import TorchNetwork

    return TorchNetwork(weights, config, device, threads)
