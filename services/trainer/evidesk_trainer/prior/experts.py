"""Fits the English match: logistic models for broad topics and for specific claims."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evidesk.models.scout.context import Signal, Signals
from evidesk.models.scout.match import match_signals
from evidesk.models.scout.parameters import Match
from evidesk_trainer.prior.cases import Case, Page
from evidesk_trainer.prior.logistic import FALLING, FREE, RISING, Rows, fit_logistic

_STYLE_PENALTY = 150
_SENTENCE = {
    **dict.fromkeys(("broad", "likelihood", "style", "style if likely", "length", "full sentence"), RISING),
    "document size": FALLING,
}
_ALONE = {**_SENTENCE, "cosine": RISING}
_BROAD = {
    **_SENTENCE,
    **dict.fromkeys(("broad nearby", "style nearby", "quotes nearby"), RISING),
    **dict.fromkeys(("broad in context", "best broad of passage", "best style of passage"), RISING),
    **dict.fromkeys(("cosine of section", "cosine of opening"), RISING),
}
_SPECIFIC = {
    **dict.fromkeys(("specific", "specific adjacent", "cosine", "length"), RISING),
    **dict.fromkeys(("overlap adjacent", "owned terms", "best for terms", "figures"), RISING),
    **dict.fromkeys(("rank", "position"), FALLING),
    **dict.fromkeys(("best overlap", "cosine of opening"), FREE),
}


@dataclass(frozen=True)
class Described:
    """A case with the signals of its pages, then of its unrelated pages."""

    case: Case
    signals: list[Signals]

    def logits(self, match: Match) -> list[Signal]:
        return [match.logits(self.case.specific, each) for each in self.signals[: len(self.case.pages)]]


def describe(cases: Sequence[Case]) -> tuple[list[Described], Signal]:
    """Also gives the style direction. Each topic's own signals come from one fitted without it."""
    own, style = fit_styles([case for case in cases if not case.specific])
    described = [
        Described(
            case,
            [
                _signals(page, style if case.specific else own[case.id])
                for page in case.pages + case.unrelated
            ],
        )
        for case in cases
    ]
    return described, style


def fit_styles(cases: Sequence[Case]) -> tuple[dict[str, Signal], Signal]:
    """For each case's id the direction fitted on all the others, and the one fitted on all."""
    sums = {case.id: _style_sums(case) for case in cases}
    total = np.sum(list(sums.values()), axis=0)
    return {name: _solve(total - own) for name, own in sums.items()}, _solve(total)


def fit_match(described: Sequence[Described]) -> Match:
    broad = [each for each in described if not each.case.specific]
    specific = [each for each in described if each.case.specific]
    return Match(
        broad=fit_logistic(_rows(broad), _BROAD, 60),
        alone=fit_logistic(_rows(broad), _ALONE, 60),
        specific=fit_logistic(_rows(specific), _SPECIFIC, 10),
    )


def _rows(described: Sequence[Described]) -> list[Rows]:
    return [
        Rows(signals, page.gold, each.case.weight)
        for each in described
        for page, signals in zip(each.case.pages + each.case.unrelated, each.signals, strict=True)
    ]


def _signals(page: Page, style: Signal) -> Signals:
    return match_signals(page.passes, page.passes.vectors @ style)


def _style_sums(case: Case) -> Signal:
    """A ridge regression's sums. Centring each topic leaves what tells its sentences apart."""
    table = np.column_stack([np.concatenate([page.passes.vectors for page in case.pages]), case.gold])
    table -= table.mean(axis=0)
    return case.weight * table[:, :-1].T @ table


def _solve(sums: Signal) -> Signal:
    return np.linalg.solve(sums[:, :-1] + _STYLE_PENALTY * np.eye(len(sums)), sums[:, -1])
