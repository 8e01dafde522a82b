"""The default model: it tells what tests a claim from what repeats it, in many languages.

`adaptive` is the same model without roles, and with the English networks only.
`docs/scout.md` has the method.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from evidesk.arrays import Arrays, Floats
from evidesk.encoder import encoder_for, load_encoder
from evidesk.models.base import IncrementalModel, Label, LabelledDocument
from evidesk.models.scout.claims import plain_claim
from evidesk.models.scout.context import Signal
from evidesk.models.scout.learner.finished import fit_base
from evidesk.models.scout.learner.version import Version
from evidesk.models.scout.networks import NETWORKS, Networks, Route
from evidesk.models.scout.parameters import SHIPPED, Parameters, digest
from evidesk.models.scout.passages import find_passages, passage_numbers
from evidesk.models.scout.passes import Passes, route_of
from evidesk.models.scout.words import hashed_phrases
from evidesk.settings import Settings

# Raise this when a change to the code makes stored features or versions wrong.
_FORMAT = 2
# A repeat is folded out of sight, so a doubtful one is only marked down.
_FOLDED_FROM = 0.8
# Unread sentences come last, in the order of their cosines.
_UNREAD_LOGIT = -12
# Among a part-read document's features, the prefix of the networks' outputs.
_OUTPUT = "read."


class Scout(IncrementalModel):
    def __init__(self, name: str, settings: Settings, folder: Path) -> None:
        self._name = name
        self._has_roles = name == "scout"
        self._settings = settings
        self.parameters = Parameters.read(folder)
        self._digest = digest(folder)
        self.networks = _networks(settings, folder, self._digest)
        # Every label asks for it.
        self._statement = lru_cache(4096)(lambda claim: self.parameters.statement(plain_claim(claim)))

    def fingerprint(self) -> dict[str, str]:
        encoder = encoder_for(self._name, self._settings).fingerprint
        return {"base": f"{self._name}-{_FORMAT}@{self._digest}", "encoder": encoder}

    def needs(self, claim: str, sentences: Sequence[str]) -> list[str]:
        claim = plain_claim(claim)
        return [
            *encoder_for(self._name, self._settings).needs([claim]),
            NETWORKS[self._route(claim, sentences)],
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
        if earlier and "unread" not in earlier:
            return earlier
        if not sentences:
            return {"prior": np.empty(0, np.float32), "passages": passage_numbers([]), **hashed_phrases([])}
        unread = np.array(earlier.get("unread", np.ones(len(sentences))), bool)
        new = [index for index in sorted(set(part)) if unread[index]]
        unread[new] = False
        passes = self.passes(claim, sentences, vectors, blocks)
        passes.outputs.update(
            (name.removeprefix(_OUTPUT), np.array(array))
            for name, array in earlier.items()
            if name.startswith(_OUTPUT)
        )
        passes.read_match(self.networks, new)
        if self._has_roles:
            passes.read_roles(self.networks, new)
        signals = self.parameters.signals(passes, self.style(vectors))
        prior, repeat = self.parameters.judge(passes.route, signals, roles=self._has_roles)
        features: Arrays = {
            "prior": np.where(unread, passes.cosine + _UNREAD_LOGIT, prior).astype(np.float32),
            "repeats": (repeat >= _FOLDED_FROM) & ~unread,
            "passages": passage_numbers(passes.passages),
            **hashed_phrases(passes.words),
        }
        if unread.any():
            features |= {"unread": unread} | {_OUTPUT + name: array for name, array in passes.outputs.items()}
        return features

    def fit(self, claim: str, documents: Sequence[LabelledDocument], seed: int = 0) -> Arrays:
        base = fit_base([each for each in documents if each.finished], seed)
        begun = [each for each in documents if not each.finished]
        return self.update(
            claim, base, [Label(each.document, *label) for each in begun for label in each.labels.items()]
        )

    def update(self, claim: str, weights: Arrays, labels: Iterable[Label]) -> Arrays:
        return self.scorer(claim, weights).updated(labels)

    def scorer(self, claim: str, weights: Arrays) -> Version:
        fitted, statement = self.parameters, self._statement(claim)
        threshold = statement * fitted.specific_threshold + (1 - statement) * fitted.broad_threshold
        # The learner was tuned on broad topics, whose prior is the weaker one.
        return Version(weights, fitted.personal, threshold, trust=1 - statement / 2)

    def passes(self, claim: str, sentences: Sequence[str], vectors: Floats, blocks: Sequence[int]) -> Passes:
        """With nothing read yet."""
        statement, claim = self._statement(claim), plain_claim(claim)
        [claim_vector] = encoder_for(self._name, self._settings).encode([claim])
        route, passages = self._route(claim, sentences), find_passages(sentences, blocks)
        return Passes(route, claim, statement, claim_vector, sentences, vectors, passages)

    def style(self, vectors: Floats) -> Signal:
        """How much each sentence sounds like evidence."""
        # The direction means nothing among another encoder's vectors. Zero is the average style.
        known = load_encoder(self._settings).fingerprint.endswith(self.parameters.encoder_digest)
        return vectors @ np.array(self.parameters.style) if known else np.zeros(len(vectors))

    def _route(self, claim: str, sentences: Sequence[str]) -> Route:
        return route_of(claim, sentences) if self._has_roles else "english"


@cache
def _networks(settings: Settings, folder: Path, _digest: str) -> Networks:
    """Both names share them, for as long as the folder's files stay the same."""
    return Networks(settings, folder)


@cache
def load(name: str, settings: Settings, base: Path | None) -> Scout:
    return Scout(name, settings, base or SHIPPED)
