"""A long training run that can be stopped, and resumed with the same result."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from evidesk.models.batches import Indices, shuffled_batches
from evidesk.models.files import replacing

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""

CHECKPOINT_SECONDS = 180.0


class TrainingLoop(ABC):
    """What one model's pre-training consists of."""

    network: torch.nn.Module
    optimizer: torch.optim.Optimizer
    lengths: Indices
    epochs: int
    batch_size: int
    params: dict[str, str]
    """The recipe, for the record and to tell whether a checkpoint belongs to this run."""

    @abstractmethod
    def learn(self, batch: Indices, step: int, steps: int) -> None:
        """One optimizer step, whose random numbers all follow from torch's seed."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...


def follow(loop: TrainingLoop, checkpoint: Path, seed: int, progress: Progress) -> None:
    random = np.random.default_rng(seed)
    batches = [
        batch for _ in range(loop.epochs) for batch in shuffled_batches(loop.lengths, loop.batch_size, random)
    ]
    # A seed for each step spares the checkpoint the generators' states.
    seeds = random.integers(2**63, size=len(batches))
    done = _restore(loop, checkpoint) if checkpoint.exists() else 0
    progress(done, len(batches))
    loop.network.train()
    saved_at = time.monotonic()
    for step in range(done, len(batches)):
        torch.manual_seed(int(seeds[step]))
        loop.learn(batches[step], step, len(batches))
        if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            _store(loop, step + 1, checkpoint)
            saved_at = time.monotonic()
        progress(step + 1, len(batches))


def _store(loop: TrainingLoop, done: int, checkpoint: Path) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in loop.network.state_dict().items()}
    for number, state in loop.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{name}": tensor for name, tensor in state.items()}
    with replacing(checkpoint) as partial:
        save_file(tensors | {"done": torch.tensor(done)}, partial)


def _restore(loop: TrainingLoop, checkpoint: Path) -> int:
    tensors = load_file(checkpoint)
    network: dict[str, torch.Tensor] = {}
    optimizer: dict[int, dict[str, Any]] = {}
    for key, tensor in tensors.items():
        match key.split("/"):
            case ["network", name]:
                network[name] = tensor
            case ["optimizer", number, name]:
                optimizer.setdefault(int(number), {})[name] = tensor.clone()
    loop.network.load_state_dict(network)
    loop.optimizer.load_state_dict(loop.optimizer.state_dict() | {"state": optimizer})
    return int(tensors["done"])
