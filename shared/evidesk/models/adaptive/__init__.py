"""An English model: a prior for any claim, and a quick learner of one checker's departures from it.

`docs/adaptive.md` describes the method. Its scores must never change, since stored versions rest on them.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file

from evidesk.arrays import Arrays, Floats
from evidesk.encoder import CROSS_ENCODER, load_encoder
from evidesk.models.adaptive.context import Signal
from evidesk.models.adaptive.parameters import ADAPTER_FILES, PARAMETERS_FILE, SHIPPED, Parameters, View
from evidesk.models.adaptive.parts import PartRead, is_whole
from evidesk.models.adaptive.passages import find_passages, passage_numbers
from evidesk.models.adaptive.prior import Passes, prior_signals
from evidesk.models.adaptive.terms import hashed_phrases, words_of
from evidesk.models.base import IncrementalModel, Label, LabelledDocument
from evidesk.models.files import digest_of
from evidesk.settings import Settings

if TYPE_CHECKING:
    from evidesk.models.adaptive.cross_encoder import CrossEncoder
    from evidesk.models.scout.learner.version import Version

# Raise this when a change to the code makes stored features or versions wrong.
_FORMAT = 2


class Adaptive(IncrementalModel):
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self.parameters = Parameters.model_validate_json((folder / PARAMETERS_FILE).read_bytes())
        self._digest = digest_of(*(folder / name for name in (*ADAPTER_FILES.values(), PARAMETERS_FILE)))
        self._readers: dict[View, CrossEncoder] = {}
        self._loading = threading.Lock()

    def fingerprint(self) -> dict[str, str]:
        encoder = load_encoder(self._settings).fingerprint
        return {"base": f"adaptive-{_FORMAT}@{self._digest}", "encoder": encoder}

    def prepare(
        self, claim: str, sentences: Sequence[str], vectors: Floats, blocks: Sequence[int] = ()
    ) -> Arrays:
        words = [words_of(sentence) for sentence in sentences]
        prior = (
            self._prior(self._passes(claim, sentences, vectors, blocks), words) if sentences else np.empty(0)
        )
        passages = passage_numbers(find_passages(sentences, blocks) if sentences else [])
        return {"prior": np.array(prior, np.float32), "passages": passages, **hashed_phrases(words)}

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
            return earlier or self.prepare(claim, sentences, vectors, blocks)
        passages = find_passages(sentences, blocks)
        progress = PartRead(claim, sentences, part, earlier)
        progress.read_sentences(self.reader("sentence"))
        progress.read_passages(self.reader("passage"), passages)
        [claim_vector] = load_encoder(self._settings).encode([claim])
        words = [words_of(sentence) for sentence in sentences]
        prior = self._prior(
            Passes(claim, claim_vector, sentences, vectors, passages, progress.heads()), words
        )
        return (
            progress.features(prior, vectors @ claim_vector)
            | hashed_phrases(words)
            | {"passages": passage_numbers(passages)}
        )

    def needs(self, claim: str, sentences: Sequence[str]) -> list[str]:
        return [self._settings.encoder, CROSS_ENCODER]

    def fit(self, claim: str, readings: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        from evidesk.models.scout.learner.finished import fit_base

        labels = (Label(r.document, *label) for r in readings if not r.finished for label in r.labels.items())
        return self.update(claim, fit_base([r for r in readings if r.finished], seed), labels)

    def update(self, claim: str, weights: Arrays, labels: Iterable[Label]) -> Arrays:
        return self.scorer(claim, weights).updated(labels)

    def scorer(self, claim: str, weights: Arrays) -> "Version":
        from evidesk.models.scout.learner.version import Version

        fitted = self.parameters
        share = fitted.prior.specific_share(claim)
        threshold = share * fitted.specific_threshold + (1 - share) * fitted.broad_threshold
        # The personal weights were fitted on broad topics, whose prior is the weaker one.
        return Version(weights, fitted.personal, threshold, trust=1 - share / 2)

    def _passes(self, claim: str, sentences: Sequence[str], vectors: Floats, blocks: Sequence[int]) -> Passes:
        passages = find_passages(sentences, blocks)
        heads = {view: self.reader(view).heads(claim, sentences, passages) for view in ADAPTER_FILES}
        [claim_vector] = load_encoder(self._settings).encode([claim])
        return Passes(claim, claim_vector, sentences, vectors, passages, heads)

    def style(self, vectors: Floats) -> Signal:
        """How much each sentence sounds like evidence."""
        # The direction means nothing among another encoder's vectors. Zero is the average style.
        known = load_encoder(self._settings).fingerprint.endswith(self.parameters.encoder_digest)
        return vectors @ np.array(self.parameters.style) if known else np.zeros(len(vectors))

    def _prior(self, passes: Passes, words: list[list[str]]) -> Floats:
        signals = prior_signals(passes, words, self.style(passes.vectors))
        return self.parameters.prior.logits(passes.claim, signals).astype(np.float32)

    def reader(self, view: View) -> "CrossEncoder":
        """Loads the view's network at first use, so that only the process that prepares documents pays."""
        from evidesk.models.adaptive.cross_encoder import CrossEncoder

        with self._loading:
            if view not in self._readers:
                adapter = load_file(self._folder / ADAPTER_FILES[view])
                self._readers[view] = CrossEncoder(view, adapter, self._settings)
            return self._readers[view]


@cache
def load(name: str, settings: Settings, base: Path | None) -> Adaptive:
    return Adaptive(settings, base or SHIPPED)
