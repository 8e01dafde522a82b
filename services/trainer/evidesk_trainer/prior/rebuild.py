"""Fits what rests on the English matching adapters: the match, the personal weights and the thresholds."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from evidesk.corpora.metrics import average_precision, confusion
from evidesk.encoder import load_encoder
from evidesk.models.base import LabelledDocument
from evidesk.models.scout.context import Signal
from evidesk.models.scout.learner.finished import fit_base
from evidesk.models.scout.learner.version import Version
from evidesk.models.scout.parameters import Linear
from evidesk.settings import Settings
from evidesk_trainer.prior.cases import StepCache
from evidesk_trainer.prior.draft import Draft, drafting
from evidesk_trainer.prior.episodes import PERSONAL, episodes, finished_documents
from evidesk_trainer.prior.experts import Described, describe, fit_match
from evidesk_trainer.prior.logistic import fit_logistic
from evidesk_trainer.prior.material import FOLDS, Material

log = logging.getLogger(__name__)

_THRESHOLDS = np.arange(5, 51) / 100
_PARTS = 5

_Outcome = tuple[NDArray[np.bool_], Signal]
"""A topic's gold labels and scores."""


def rebuild(material: Material, settings: Settings, out: Path) -> dict[str, float]:
    """Writes the installed files with only this part of them fitted again."""
    with drafting(out) as draft:
        return refit_match(material, settings, draft)


def refit_match(material: Material, settings: Settings, draft: Draft) -> dict[str, float]:
    """Gives figures for the specific claims, out of fold."""
    cache = StepCache(settings, settings.data_dir / "fit-adaptive")
    described, style = describe(list(cache.cases(material)))
    log.info("Fitting the match and the personal weights")
    match = fit_match(described)
    broad = [
        (each.case, finished_documents(each.case, each.logits(match)))
        for each in described
        if not each.case.specific
    ]
    personal = fit_logistic([rows for topic in broad for rows in episodes(*topic)], PERSONAL, 10)
    replayed = [(case.gold, _replay(documents, personal)) for case, documents in broad]
    unlabelled: dict[bool, list[_Outcome]] = {False: [], True: []}
    for each in described:
        unlabelled[each.case.specific].append((each.case.gold, expit(np.concatenate(each.logits(match)))))
    draft.change(
        english=match,
        personal=personal,
        broad_threshold=_best_threshold(replayed + unlabelled[False]),
        specific_threshold=_best_threshold(unlabelled[True]),
        encoder_digest=load_encoder(settings).fingerprint.rpartition("@")[2],
        style=style.round(6).tolist(),
    )
    log.info("Fitting the matching adapters on everything")
    for view, adapter in cache.adapters(material).items():
        draft.set_adapter(view, adapter)
    return _out_of_fold(described)


def _replay(documents: list[LabelledDocument], personal: Linear) -> Signal:
    """Scores divided by each version's own factor, so that one threshold can be tried on them all."""
    versions = [Version(fit_base(documents[:number], 0), personal, 1) for number in range(len(documents))]
    return np.concatenate(
        [v.score([each.document])[0] / v.threshold for v, each in zip(versions, documents, strict=True)]
    )


def _best_threshold(outcomes: Sequence[_Outcome]) -> float:
    """The middle of those whose F1 is near the best, since the best alone is mostly noise."""
    f1 = np.array([_mean_f1(outcomes, threshold) for threshold in _THRESHOLDS])
    return round(float(np.median(_THRESHOLDS[f1 >= 0.97 * f1.max()])), 3)


def _mean_f1(outcomes: Sequence[_Outcome], threshold: float) -> float:
    return float(np.mean([confusion(gold, scores >= threshold).f1 for gold, scores in outcomes]))


def _out_of_fold(described: Sequence[Described]) -> dict[str, float]:
    """Within one adapter's fold, so that a claim's labels reach its scores by no route at all."""
    precisions = []
    for fold in range(FOLDS):
        own = [each for each in described if each.case.fold == fold]
        claims = [each for each in own if each.case.specific]
        for part in range(min(_PARTS, len(claims))):
            held_out = {each.case.id: each for each in claims[part::_PARTS]}
            match = fit_match([each for each in own if each.case.id not in held_out])
            precisions += [
                average_precision(each.case.gold, np.concatenate(each.logits(match)))
                for each in held_out.values()
            ]
    return {
        "specific_claims": len(precisions),
        "mean_average_precision": round(float(np.mean(precisions)), 4),
        "standard_error": round(float(np.std(precisions) / np.sqrt(len(precisions))), 4),
    }
