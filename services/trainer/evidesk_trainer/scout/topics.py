"""Fits the match for broad topics in other languages, which has only the vectors to go on."""

from collections.abc import Sequence

import numpy as np

from evidesk.corpora.gold import GoldDocument, GoldTopic
from evidesk.encoder import load_encoder
from evidesk.models.scout.match import match_signals
from evidesk.models.scout.parameters import Linear
from evidesk.models.scout.passages import find_passages
from evidesk.models.scout.passes import Passes
from evidesk.settings import Settings
from evidesk_trainer.prior.cases import Case, Page
from evidesk_trainer.prior.experts import fit_styles
from evidesk_trainer.prior.logistic import RISING, Rows, fit_logistic

_BROAD = (
    "style",
    "style nearby",
    "best style of passage",
    "cosine",
    "cosine of section",
    "length",
    "full sentence",
)


def fit_broad(topics: Sequence[GoldTopic], settings: Settings) -> Linear:
    """A prior for broad topics that works in any language."""
    cases = [
        Case(topic.id, topic.claim, False, 0, [_page(topic.claim, d, settings) for d in topic.documents], [])
        for topic in topics
    ]
    styles, _ = fit_styles(cases)
    rows = [
        Rows(match_signals(page.passes, page.passes.vectors @ styles[case.id]), page.gold, case.weight)
        for case in cases
        for page in case.pages
    ]
    return fit_logistic(rows, dict.fromkeys(_BROAD, RISING), 60)


def _page(claim: str, document: GoldDocument, settings: Settings) -> Page:
    sentences = document.sentences
    vectors = load_encoder(settings).encode([claim, *sentences])
    passes = Passes(
        "multilingual",
        claim,
        0,
        vectors[0],
        sentences,
        vectors[1:],
        find_passages(sentences, document.blocks),
    )
    return Page(passes, np.isin(np.arange(len(sentences)), list(document.evidence)))
