"""From the teaching articles and the development corpora to the files that ship."""

import logging
from functools import partial
from pathlib import Path
from random import Random

from evidesk.arrays import Arrays
from evidesk.models.scout import Scout
from evidesk.models.scout.networks import NETWORKS, Route
from evidesk.models.scout.parameters import Parameters
from evidesk.settings import Settings
from evidesk_trainer.prior.cases import StepCache
from evidesk_trainer.prior.draft import Draft, drafting
from evidesk_trainer.prior.rebuild import refit_match
from evidesk_trainer.scout.adapter import fit_adapter
from evidesk_trainer.scout.examples import epoch
from evidesk_trainer.scout.samples import article_cases, read_samples, unseen_cases
from evidesk_trainer.scout.topics import fit_broad
from evidesk_trainer.scout.training_data import TrainingData
from evidesk_trainer.scout.weights import fit_in_dispute, fit_judgement, fit_kind, fit_wording

log = logging.getLogger(__name__)

_EPOCHS = 3
# The English adapter then goes on with the held-out articles too. The other takes nearly three times as long.
_FINAL_EPOCHS = 2


def rebuild(data: TrainingData, settings: Settings, out: Path, *, keep_adapters: bool = False) -> None:
    """With `keep_adapters`, the installed ones stay, and so do the weights that are fitted with them."""
    with drafting(out) as draft:
        draft.change(kind=fit_kind(data))
        if not keep_adapters:
            refit_match(data.corpora, settings, draft)
            _refit_roles(data, settings, draft)
            broad = fit_broad(data.corpora.broad, settings)
            draft.change(
                multilingual=Parameters.read(draft.folder).multilingual.model_copy(update={"broad": broad})
            )
        log.info("Reading the held-out documents, and fitting the last weights")
        parameters = draft.change(wording=fit_wording(data.articles))
        samples = list(read_samples(unseen_cases(data), Scout("scout", settings, draft.folder), settings))
        draft.change(**dict(fit_judgement(samples, parameters)))


def _refit_roles(data: TrainingData, settings: Settings, draft: Draft) -> None:
    cache = StepCache(settings, settings.data_dir / "fit-scout")

    def adapter(route: Route, start: Arrays | None = None) -> Arrays:
        last = start is not None
        random = Random(int(last))
        epochs = [
            epoch(route, data, random, with_held_out=last) for _ in range(_FINAL_EPOCHS if last else _EPOCHS)
        ]
        return cache.kept(route, epochs, partial(fit_adapter, route, epochs, settings, start))

    # These weights are fitted while the adapters and the wording have yet to see the held-out articles.
    parameters = draft.change(wording=fit_wording([each for each in data.articles if not each.held_out]))
    in_dispute = {}
    for route in NETWORKS:
        draft.set_adapter(route, adapter(route))
        held_out = [each for each in data.articles if each.held_out and (each.english or route != "english")]
        samples = read_samples(
            article_cases(route, held_out), Scout("scout", settings, draft.folder), settings
        )
        in_dispute[route] = fit_in_dispute(samples, parameters)
    draft.change(in_dispute=in_dispute)
    draft.set_adapter("english", adapter("english", adapter("english")))
