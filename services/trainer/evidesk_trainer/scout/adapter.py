"""Fits the adapter that tells a sentence's role."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor, nn

from evidesk.arrays import Arrays
from evidesk.encoder import MAX_TOKENS, checkpoint
from evidesk.encoder.device import choose_device
from evidesk.encoder.pooling import Pooled, in_parts
from evidesk.models.scout.networks import NETWORKS, ROLE_LAYERS, ROLES, Route, as_read
from evidesk.settings import Settings
from evidesk_trainer.prior.low_rank import Adapted, as_arrays, in_batches, train
from evidesk_trainer.scout.examples import Example

_RATE = 1.5e-3
_BATCH_TOKENS = 800
_USUAL_EXAMPLES_A_BATCH = 16
# The articles are few, and the adapter would otherwise grow sure of each.
_SMOOTHING = 0.05


class _Network(Adapted):
    def __init__(self, route: Route) -> None:
        files = checkpoint(NETWORKS[route])
        super().__init__(files, ROLE_LAYERS[route])
        self.heads = nn.Parameter(torch.zeros(files.config["hidden_size"], len(ROLES)))
        self.bias = nn.Parameter(torch.zeros(len(ROLES)))

    def loss(self, batch: list[tuple[Pooled, Example]]) -> Tensor:
        logs = (self.pooled_states([pooled for pooled, _ in batch]) @ self.heads + self.bias).log_softmax(1)
        wrong = torch.tensor([[role not in e.roles for role in ROLES] for _, e in batch], device=logs.device)
        right = logs.masked_fill(wrong, -torch.inf).logsumexp(1)
        return -(right + _SMOOTHING * logs.mean(1)).sum() / _USUAL_EXAMPLES_A_BATCH


def fit_adapter(
    route: Route, epochs: Sequence[list[Example]], settings: Settings, start: Arrays | None = None
) -> Arrays:
    """From a `start`, it goes on at half the rate."""
    torch.manual_seed(0)
    torch.set_num_threads(settings.threads or torch.get_num_threads())
    tokenizer, random = checkpoint(NETWORKS[route]).tokenizer(MAX_TOKENS), Random(0)
    batches = []
    for examples in epochs:
        encoded = [
            (in_parts(tokenizer, as_read(route, [e.claim])[0], as_read(route, [e.sentence])), e)
            for e in examples
        ]
        batches += in_batches(encoded, _BATCH_TOKENS, random)
    network = _Network(route).to(choose_device(settings).kind)
    tensors = network.tensors(network.heads, network.bias)
    for name, array in (start or {}).items():
        tensors[name].data.copy_(torch.tensor(array))
    train(route, network, network.loss, batches, _RATE / 2 if start else _RATE)
    return as_arrays(tensors)
