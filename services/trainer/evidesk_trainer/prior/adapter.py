"""Fits a low-rank adapter and linear heads to the cross-encoder."""

from random import Random

import torch
from torch import Tensor, nn

from evidesk.arrays import Arrays
from evidesk.encoder import CROSS_ENCODER, checkpoint
from evidesk.encoder.device import choose_device
from evidesk.encoder.pooling import Pooled, in_parts
from evidesk.models.scout.figures import normalise
from evidesk.models.scout.networks import HEADS, VIEW_TOKENS, View, as_read
from evidesk.settings import Settings
from evidesk_trainer.prior.examples import Example, epoch
from evidesk_trainer.prior.low_rank import Adapted, as_arrays, in_batches, train
from evidesk_trainer.prior.material import Material

_EPOCHS = 2
_RATE = 1e-3
_BATCH_TOKENS = 1200
_USUAL_SENTENCES_A_BATCH = 24
_NEIGHBOUR_WEIGHT = 0.4

_Batch = list[tuple[Pooled, Example]]


class _Network(Adapted):
    def __init__(self) -> None:
        files = checkpoint(CROSS_ENCODER)
        super().__init__(files)
        # Each head is one direction that all corpora train, plus its own corpus's difference.
        self.shared = nn.Parameter(torch.zeros(files.config["hidden_size"], 1))
        self.own = nn.Parameter(torch.zeros(files.config["hidden_size"], len(HEADS)))
        self.bias = nn.Parameter(torch.full((len(HEADS),), -1.0))

    def heads(self) -> Tensor:
        return self.shared + 0.5 * self.own

    def loss(self, batch: _Batch) -> Tensor:
        device = self.bias.device
        means = self.pooled_states([pooled for pooled, _ in batch])
        targets = torch.tensor(
            [[float(t.get(head, -1)) for head in HEADS] for _, e in batch for t in e.targets]
        )
        weights = torch.tensor([_NEIGHBOUR_WEIGHT if h in ("previous", "next") else 1 for h in HEADS])
        losses = nn.functional.binary_cross_entropy_with_logits(
            means @ self.heads() + self.bias, targets.to(device), reduction="none"
        )
        return (losses * (weights * (targets >= 0)).to(device)).sum() / _USUAL_SENTENCES_A_BATCH


def fit_adapter(view: View, material: Material, settings: Settings, seed: int = 0) -> Arrays:
    torch.manual_seed(seed)
    torch.set_num_threads(settings.threads or torch.get_num_threads())
    random = Random(seed)
    epochs = [epoch(view, material, random) for _ in range(_EPOCHS)]
    batches = [batch for examples in epochs for batch in _batches(view, examples, random)]
    network = _Network().to(choose_device(settings).kind)
    train(view, network, network.loss, batches, _RATE)
    return as_arrays(network.tensors(network.heads(), network.bias))


def _batches(view: View, examples: list[Example], random: Random) -> list[_Batch]:
    tokenizer = checkpoint(CROSS_ENCODER).tokenizer(VIEW_TOKENS[view])
    encoded = [
        (in_parts(tokenizer, normalise(e.claim), as_read("english", e.sentences)), e) for e in examples
    ]
    return in_batches(encoded, _BATCH_TOKENS, random)
