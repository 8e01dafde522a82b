"""The cross-encoders, which read the claim beside a sentence or a passage."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file
from scipy.special import softmax

from evidesk.arrays import Arrays, Floats
from evidesk.encoder import CROSS_ENCODER, MAX_TOKENS, MULTILINGUAL_CROSS_ENCODER, checkpoint
from evidesk.models.scout.figures import normalise
from evidesk.models.scout.passages import SENTENCE_CHARACTERS
from evidesk.settings import Settings

T = TypeVar("T")

Route = Literal["english", "multilingual"]
"""Which networks read a document: the small ones if both it and the claim are in English."""
View = Literal["sentence", "passage"]
"""How much the English matching network reads at once."""
ADAPTERS: tuple[View | Route, ...] = ("sentence", "passage", "english", "multilingual")
"""One for each view, and one for roles on each route."""

NETWORKS: dict[Route, str] = {"english": CROSS_ENCODER, "multilingual": MULTILINGUAL_CROSS_ENCODER}
VIEW_TOKENS: dict[View, int] = {"sentence": 128, "passage": 256}
# `broad` and `specific` judge a sentence for each kind of claim. The others only help the adapter to learn:
# whether it is an argument by ED-ACL-2018's rules, and whether its neighbours are evidence.
HEADS = ("broad", "argument", "specific", "previous", "next")
ROLES = ("none", "repeats", "states", "counters", "explains")
"""What a sentence does to the claim. The last three are evidence."""
# Leaving out the last layers, which serve the ranking of search results, saves a third of the time.
ROLE_LAYERS: dict[Route, int] = {"english": 4, "multilingual": 8}


def adapter_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"


def as_read(route: Route, sentences: Sequence[str]) -> list[str]:
    """Sentences that are read together, as the network is given them."""
    limit = SENTENCE_CHARACTERS if len(sentences) > 1 else None
    return [normalise(each[:limit]) if route == "english" else each for each in sentences]


class AdaptedNetwork:
    def __init__(
        self, route: Route, adapter: Arrays, settings: Settings, tokens: int, layers: int | None = None
    ) -> None:
        from evidesk.encoder.transformer import Transformer, low_rank_changes

        self._route = route
        self._heads, self._bias = (adapter[name].astype(np.float32) for name in ("heads", "heads.bias"))
        changes = low_rank_changes(adapter)
        self._transformer = Transformer(checkpoint(NETWORKS[route]), settings, tokens, changes, layers)

    def logits(self, claim: str, groups: Sequence[Sequence[str]]) -> Floats:
        """A row for each sentence, and a column for each head. A group's sentences are read together."""
        [claim], texts = as_read(self._route, [claim]), [as_read(self._route, each) for each in groups]
        return self._transformer.states_after(claim, texts) @ self._heads + self._bias


class _RelevanceNetwork:
    """The multilingual cross-encoder, as published."""

    def __init__(self, settings: Settings) -> None:
        from evidesk.encoder.transformer import Transformer

        files = checkpoint(MULTILINGUAL_CROSS_ENCODER)
        self._transformer = Transformer(files, settings, MAX_TOKENS)
        with safe_open(files.weights_file, "numpy") as weights:
            self._hidden, self._output = (
                (
                    weights.get_tensor(f"classifier.{name}.weight").T,
                    weights.get_tensor(f"classifier.{name}.bias"),
                )
                for name in ("dense", "out_proj")
            )

    def logits(self, claim: str, sentences: Sequence[str]) -> Floats:
        hidden = np.tanh(self._transformer.first_states(claim, sentences) @ self._hidden[0] + self._hidden[1])
        return np.asarray((hidden @ self._output[0] + self._output[1])[:, 0], np.float32)


class Networks:
    """Each is loaded at its first use, so that English never pays for the large ones."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._loaded: dict[str, Any] = {}
        self._loading = threading.Lock()

    def heads(self, view: View, claim: str, groups: Sequence[Sequence[str]]) -> Floats:
        return self._adapted(view, "english", VIEW_TOKENS[view]).logits(claim, groups)

    def roles(self, route: Route, claim: str, sentences: Sequence[str]) -> Floats:
        """For each sentence, the probability of each of `ROLES`."""
        network = self._adapted(route, route, MAX_TOKENS, ROLE_LAYERS[route])
        return np.asarray(softmax(network.logits(claim, [[each] for each in sentences]), axis=1), np.float32)

    def relevance(self, claim: str, sentences: Sequence[str]) -> Floats:
        return self._once("relevance", lambda: _RelevanceNetwork(self._settings)).logits(claim, sentences)

    def _adapted(self, name: str, route: Route, tokens: int, layers: int | None = None) -> AdaptedNetwork:
        file = adapter_file(self._folder, name)
        return self._once(
            name, lambda: AdaptedNetwork(route, load_file(file), self._settings, tokens, layers)
        )

    def _once(self, name: str, load: Callable[[], T]) -> T:
        with self._loading:
            if name not in self._loaded:
                self._loaded[name] = load()
            return cast(T, self._loaded[name])
