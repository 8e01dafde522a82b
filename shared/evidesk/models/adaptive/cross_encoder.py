"""Reads each sentence together with the claim."""

from collections.abc import Sequence

import numpy as np

from evidesk.encoder import CROSS_ENCODER, checkpoint
from evidesk.encoder.transformer import Transformer
from evidesk.models.adaptive.context import Signals
from evidesk.models.adaptive.figures import normalise
from evidesk.models.base import Arrays
from evidesk.settings import Settings

MAX_TOKENS = 128
# `broad` and `specific` judge a sentence for each kind of claim. The others only help the adapter to learn:
# whether it is an argument by ED-ACL-2018's rules, and whether its neighbours are evidence.
HEADS = ("broad", "argument", "specific", "previous", "next")


class CrossEncoder:
    def __init__(self, adapter: Arrays, settings: Settings) -> None:
        adapter = {name: array.astype(np.float32) for name, array in adapter.items()}
        self._heads, self._bias = adapter["heads"], adapter["heads.bias"]
        names = [name.removesuffix(".up") for name in adapter if name.endswith(".up")]
        changes = {name: adapter[f"{name}.up"] @ adapter[f"{name}.down"] for name in names}
        self._transformer = Transformer(checkpoint(CROSS_ENCODER), settings, MAX_TOKENS, changes)

    def heads(self, claim: str, sentences: Sequence[str]) -> Signals:
        states = self._transformer.mean_states([normalise(text) for text in sentences], normalise(claim))
        return dict(zip(HEADS, (states @ self._heads + self._bias).T, strict=True))
