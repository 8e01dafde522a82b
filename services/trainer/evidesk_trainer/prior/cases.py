"""Development documents with their transformer passes, by adapters that never saw their topic."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from evidesk.arrays import Arrays, Floats
from evidesk.corpora.gold import GoldDocument, GoldTopic
from evidesk.encoder import load_encoder
from evidesk.models.files import replacing
from evidesk.models.scout.networks import HEADS, VIEW_TOKENS, AdaptedNetwork, View
from evidesk.models.scout.passages import find_passages
from evidesk.models.scout.passes import Passes
from evidesk.settings import Settings
from evidesk_trainer.prior.adapter import fit_adapter
from evidesk_trainer.prior.material import FOLDS, Material

log = logging.getLogger(__name__)

_UNRELATED_SENTENCES = 40
# A topic with more evidence than this counts for no more than one with this much.
_FULL_TOPIC = 60


@dataclass(frozen=True)
class Page:
    passes: Passes
    gold: NDArray[np.bool_]


@dataclass(frozen=True)
class Case:
    id: str
    claim: str
    specific: bool
    fold: int
    pages: list[Page]
    unrelated: list[Page]
    """The corpora hold only documents chosen for their claim. A checker also adds useless ones."""

    @property
    def gold(self) -> NDArray[np.bool_]:
        return np.concatenate([page.gold for page in self.pages])

    @property
    def weight(self) -> float:
        return min(1, _FULL_TOPIC / int(self.gold.sum()))


class _Adapted(NamedTuple):
    network: AdaptedNetwork
    key: bytes


class StepCache:
    """Runs the slow steps, and keeps their results so that an interrupted fit resumes."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder

    def adapters(self, material: Material) -> dict[View, Arrays]:
        return {
            view: self.kept(f"{view}-adapter", material, partial(fit_adapter, view, material, self._settings))
            for view in VIEW_TOKENS
        }

    def cases(self, material: Material) -> Iterator[Case]:
        random = Random(0)
        for fold in range(FOLDS):
            own = material.fold(fold)
            log.info("Fitting the adapters without fold %d of %d", fold + 1, FOLDS)
            networks = {
                view: _Adapted(
                    AdaptedNetwork("english", adapter, self._settings, VIEW_TOKENS[view]),
                    adapter["heads"].tobytes(),
                )
                for view, adapter in self.adapters(material.without(own)).items()
            }
            log.info("Reading fold %d of %d", fold + 1, FOLDS)
            page = partial(self._page, networks)
            for number, topic in enumerate(own.broad + own.specific):
                specific = number >= len(own.broad)
                strangers = _strangers(topic, own.specific, number % 3 == 0 if specific else 2, random)
                pages = [page(topic.claim, specific, document) for document in topic.documents]
                unrelated = [page(topic.claim, specific, document) for document in strangers]
                yield Case(topic.id, topic.claim, specific, fold, pages, unrelated)

    def _page(
        self, networks: dict[View, _Adapted], claim: str, specific: bool, document: GoldDocument
    ) -> Page:
        encoder, sentences = load_encoder(self._settings), document.sentences
        vectors = self.kept(
            "vectors",
            (encoder.fingerprint, claim, sentences),
            lambda: {"vectors": encoder.encode([claim, *sentences])},
        )["vectors"]
        passages = find_passages(sentences, document.blocks)

        def head(view: View, name: str, groups: Sequence[range]) -> Floats:
            (network, key), texts = networks[view], [sentences[each.start : each.stop] for each in groups]
            logits = self.kept("logits", (key, claim, texts), lambda: {"all": network.logits(claim, texts)})
            return logits["all"][:, HEADS.index(name)]

        alone = [range(index, index + 1) for index in range(len(sentences))]
        outputs = {name: head("sentence", name, alone) for name in ("broad", "specific")}
        outputs["in context"] = head("passage", "broad", passages)
        passes = Passes("english", claim, specific, vectors[0], sentences, vectors[1:], passages, outputs)
        return Page(passes, np.isin(np.arange(len(sentences)), list(document.evidence)))

    def kept(self, kind: str, inputs: object, compute: Callable[[], Arrays]) -> Arrays:
        path = self._folder / f"{kind}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:20]}.safetensors"
        if not path.exists():
            arrays = {name: np.ascontiguousarray(array) for name, array in compute().items()}
            with replacing(path) as unfinished:
                save_file(arrays, unfinished)
        return load_file(path)


def _strangers(
    topic: GoldTopic, others: Sequence[GoldTopic], count: int, random: Random
) -> list[GoldDocument]:
    pages = [other.documents[0] for other in others if other.documents[0].title != topic.documents[0].title]
    return [
        GoldDocument(page.title, page.sentences[:_UNRELATED_SENTENCES], frozenset())
        for page in random.sample(pages, min(count, len(pages)))
    ]
