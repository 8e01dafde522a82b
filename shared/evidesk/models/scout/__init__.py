"""The default model: it tells what tests a claim from what repeats it, in many languages.

`docs/scout.md` describes the method.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import logit

from evidesk.arrays import Arrays, Floats
from evidesk.encoder import load_multilingual_encoder
from evidesk.models.adaptive.parts import PartRead, is_whole
from evidesk.models.adaptive.passages import passage_numbers
from evidesk.models.adaptive.terms import hashed_phrases
from evidesk.models.base import IncrementalModel, Label, LabelledDocument, Model
from evidesk.models.files import digest_of
from evidesk.models.scout.learner.finished import fit_base
from evidesk.models.scout.learner.version import Version
from evidesk.models.scout.parameters import ADAPTER_FILES, PARAMETERS_FILE, SHIPPED, Parameters
from evidesk.models.scout.prior import all_signals
from evidesk.models.scout.readers import NETWORKS
from evidesk.models.scout.reading import Networks, route_of
from evidesk.settings import Settings

# Raise this when a change to the code makes stored features or versions wrong.
_FORMAT = 2


class Scout(IncrementalModel):
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._parameters = Parameters.model_validate_json((folder / PARAMETERS_FILE).read_bytes())
        self._digest = digest_of(*(folder / name for name in (*ADAPTER_FILES.values(), PARAMETERS_FILE)))
        adapters = {route: load_file(folder / name) for route, name in ADAPTER_FILES.items()}
        self._networks = Networks(settings, adapters)
        self._english = self._networks.adaptive.parameters

    def fingerprint(self) -> dict[str, str]:
        encoder = load_multilingual_encoder(self._settings).fingerprint
        return {"base": f"scout-{_FORMAT}@{self._digest}", "encoder": encoder}

    def needs(self, claim: str, sentences: Sequence[str]) -> list[str]:
        return [
            *load_multilingual_encoder(self._settings).needs([claim]),
            NETWORKS[route_of(claim, sentences)],
        ]

    def prepare(
        self, claim: str, sentences: Sequence[str], vectors: Floats, blocks: Sequence[int] = ()
    ) -> Arrays:
        return self.prepare_part(claim, sentences, vectors, blocks, range(len(sentences)), {})

    def prepare_part(
        self,
        claim: str,
        sentences: Sequence[str],
        vectors: Floats,
        blocks: Sequence[int],
        part: Iterable[int],
        earlier: Arrays,
    ) -> Arrays:
        if not sentences or is_whole(earlier):
            return earlier or {
                "prior": np.empty(0, np.float32),
                "passages": passage_numbers([]),
                **hashed_phrases([]),
            }
        route, progress = route_of(claim, sentences), PartRead(claim, sentences, part, earlier)
        reading = self._networks.read(route, progress, vectors, blocks)
        signals = all_signals(
            reading, self._networks.adaptive, self._parameters.multilingual, self._parameters.wording
        )
        prior, repeats = self._parameters.judges[route].weigh(signals)
        # A claim has one threshold, though it may count as more specific against text in another language.
        prior += logit(self._threshold(self._networks.share(claim))) - logit(self._threshold(reading.share))
        return {
            **progress.features(prior, reading.cosine),
            **hashed_phrases(reading.words),
            "repeats": repeats & ~progress.unread,
            "passages": passage_numbers(reading.passages),
        }

    def fit(self, claim: str, readings: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        labels = (Label(r.document, *label) for r in readings if not r.finished for label in r.labels.items())
        return self.update(claim, fit_base([r for r in readings if r.finished], seed), labels)

    def update(self, claim: str, weights: Arrays, labels: Iterable[Label]) -> Arrays:
        return self.scorer(claim, weights).updated(labels)

    def scorer(self, claim: str, weights: Arrays) -> Version:
        threshold = self._threshold(self._networks.share(claim))
        return Version(weights, self._english.personal, threshold, self._trust(claim))

    def _threshold(self, share: float) -> float:
        return share * self._english.specific_threshold + (1 - share) * self._english.broad_threshold

    def _trust(self, claim: str) -> float:
        """The learners were tuned on broad topics, whose prior is the weaker one."""
        return 1 - self._networks.share(claim) / 2


@cache
def load(name: str, settings: Settings, base: Path | None) -> Model:
    return Scout(settings, base or SHIPPED)
