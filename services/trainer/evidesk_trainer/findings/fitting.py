"""Fits the heads on the reader's states, and then the models that weigh all the signals.

The second stage learns from heads that never saw the example's document, as they will be in use.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from evidesk.arrays import Arrays, Floats
from evidesk.comparison import AGREEMENTS, SIGNALS
from evidesk.corpora.drafts import WRONG
from evidesk.findings.judging import judge_one
from evidesk.findings.records import Finding
from evidesk.findings.signals import all_signals
from evidesk.models.reader_heads import Heads, pair_states, published_odds, token_states
from evidesk_trainer.findings.examples import STORIES, Example

FOLDS = 4
# The stories are few, but only they look like drafts. Their share of the weight in each stage:
_STORIES_SHARE_OF_HEADS, _STORIES_SHARE_OF_SIGNALS = 0.2, 0.6
# The risk is calibrated for drafts in which this share of the statements is wrong.
_WRONG_SHARE = 0.4
_C_STATES, _C_WORDS, _C_SIGNALS = 0.001, 0.002, 1.0
_RIGHT_WORDS_KEPT = 6

# A rare signal could get the wrong sign by chance: a difference must never lower the risk.
_SIGNS = {name: -1 if name in AGREEMENTS else 1 for name in SIGNALS}

_Label = Callable[[Example], bool | None]
_LABELS: dict[str, _Label] = {
    "wrong": lambda each: None if each.gold.truth == "nothing_to_check" else each.gold.truth in WRONG,
    "contradicted": lambda each: {"differs": True, "not_found": False}.get(each.gold.truth),
    # The corpora have no label for it, and their chatty sentences count as right.
    "no_claim": lambda each: None if each.corpus == "RAGTruth" else each.gold.truth == "nothing_to_check",
}


def fold_of(example: Example) -> int:
    return zlib.crc32(example.group.encode()) % FOLDS


def fit(examples: Sequence[Example]) -> tuple[Heads, list[Heads]]:
    """The heads to ship, and for each fold, heads that were fitted without it."""
    parts = [[each for each in examples if fold_of(each) != fold] for fold in range(FOLDS)]
    return fit_signals(examples, fit_states(examples), [fit_states(part) for part in parts])


def fit_states(examples: Sequence[Example]) -> Arrays:
    weights = _weights(examples, _STORIES_SHARE_OF_HEADS)
    heads = {"wrong_word": _fit_words(examples)}
    for name, label in _LABELS.items():
        kept = [at for at, each in enumerate(examples) if label(each) is not None]
        rows = [pair_states(examples[at].best if name == "no_claim" else examples[at].whole) for at in kept]
        labels = np.array([label(examples[at]) for at in kept])
        heads[name] = _standardised_fit(
            np.array(rows), labels, weights[kept], _C_STATES * (5 if name == "no_claim" else 1)
        )
    return heads


def fit_signals(
    examples: Sequence[Example], states: Arrays, without: Sequence[Arrays]
) -> tuple[Heads, list[Heads]]:
    signals = [
        all_signals(each.selection, each.whole, each.best, Heads(without[fold_of(each)], {}))
        for each in examples
    ]
    exact = [dict(each.selection.signals) for each in examples]

    def models(left_out: int | None) -> dict[str, dict[str, float]]:
        kept = [at for at, each in enumerate(examples) if fold_of(each) != left_out]
        own = [examples[at] for at in kept]
        fitted = {name: _fit_named(own, [signals[at] for at in kept], name) for name in _LABELS}
        return fitted | {"wrong_unread": _fit_named(own, [exact[at] for at in kept], "wrong")}

    return Heads(states, models(None)), [Heads(each, models(fold)) for fold, each in enumerate(without)]


def _fit_named(
    examples: Sequence[Example], signals: Sequence[dict[str, float]], name: str
) -> dict[str, float]:
    """Each corpus has an intercept of its own, so its share of errors teaches nothing. The stories' ships."""
    kept = [at for at, each in enumerate(examples) if _LABELS[name](each) is not None]
    own, names = [examples[at] for at in kept], sorted(signals[0])
    labels, weights = np.array([*map(_LABELS[name], own)]), _weights(own, _STORIES_SHARE_OF_SIGNALS)
    corpora = sorted({each.corpus for each in own} - {STORIES}) if name != "no_claim" else []
    rows = [[*(signals[at][n] for n in names), *(examples[at].corpus == c for c in corpora)] for at in kept]
    signs = [_SIGNS.get(each, 0) if name == "wrong" else 0 for each in [*names, *corpora]]
    *fitted, bias = _signed_fit(np.array(rows), labels, weights, signs)
    if name == "wrong":
        share = labels[[each.corpus == STORIES for each in own]].mean()
        bias += np.log(_WRONG_SHARE / (1 - _WRONG_SHARE) * (1 - share) / share)
    return {n: round(float(w), 4) for n, w in zip(["bias", *names], [bias, *fitted], strict=False)}


def _signed_fit(rows: Floats, labels: NDArray[np.bool_], weights: Floats, signs: Sequence[int]) -> Floats:
    """Logistic regression in which a weight keeps its sign, if it is given one. The bias comes last."""

    def loss(fitted: Floats) -> tuple[float, Floats]:
        odds = rows @ fitted[:-1] + fitted[-1]
        errors = weights * (expit(odds) - labels)
        total = weights @ (np.logaddexp(0, odds) - labels * odds)
        total += fitted[:-1] @ fitted[:-1] / (2 * _C_SIGNALS)
        return float(total), np.append(errors @ rows + fitted[:-1] / _C_SIGNALS, errors.sum())

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in [*signs, 0]]
    return np.asarray(minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x)


def _fit_words(examples: Sequence[Example]) -> Floats:
    """Learns from the marked words, and a few others of each statement."""
    random, rows, labels = np.random.default_rng(0), [], []
    for each in examples:
        if each.gold.truth == "agrees" or each.gold.spans:
            spans = each.whole.spans
            wrong = np.zeros(len(spans), bool)
            for start, end in each.gold.spans:
                wrong |= (spans[:, 0] < end) & (spans[:, 1] > start)
            kept = [
                at
                for side in (wrong, ~wrong)
                for at in random.permutation(np.flatnonzero(side))[:_RIGHT_WORDS_KEPT]
            ]
            rows.append(token_states(each.whole)[kept])
            labels.append(wrong[kept])
    return _standardised_fit(np.concatenate(rows), np.concatenate(labels), None, _C_WORDS)


def _standardised_fit(rows: Floats, labels: NDArray[np.bool_], weights: Floats | None, c: float) -> Floats:
    """Gives weights for the rows as they came, and then the bias."""
    mean, deviation = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    model = LogisticRegression(C=c, tol=1e-3).fit((rows - mean) / deviation, labels, weights)
    scaled = model.coef_[0] / deviation
    return np.append(scaled, model.intercept_[0] - scaled @ mean).astype(np.float32)


def _weights(examples: Sequence[Example], stories_share: float) -> Floats:
    counts = Counter(each.corpus == STORIES for each in examples)
    shares = {True: stories_share, False: 1 - stories_share}
    return np.array(
        [shares[own] * len(examples) / counts[own] for own in (e.corpus == STORIES for e in examples)],
        np.float32,
    )


def findings_out_of_fold(examples: Sequence[Example], without: Sequence[Heads]) -> list[Finding]:
    return [judge_one(each.selection, (each.whole, each.best), without[fold_of(each)]) for each in examples]


def out_of_fold(examples: Sequence[Example], without: Sequence[Heads]) -> Iterator[str]:
    """A line for each corpus, beside what the reader gives untuned."""
    judged = list(zip(examples, findings_out_of_fold(examples, without), strict=True))
    for corpus in dict.fromkeys(each.corpus for each in examples):
        own = [(e, found) for e, found in judged if e.corpus == corpus and e.gold.truth != "nothing_to_check"]
        wrong = np.array([each.gold.truth in WRONG for each, _ in own])
        risks, kinds = [found.risk for _, found in own], np.array([found.finding for _, found in own])
        untuned = [-published_odds(each.whole)[0] for each, _ in own]
        yield f"{corpus}: AUC {roc_auc_score(wrong, risks):.3f}, untuned {roc_auc_score(wrong, untuned):.3f}"
        for label, side in (("wrong", kinds[wrong]), ("right", kinds[~wrong])):
            flagged, agreed = np.isin(side, ["differs", "not_found"]).mean(), (side == "agrees").mean()
            yield f"  of {len(side)} {label}: {flagged:.0%} flagged, {agreed:.0%} called agrees"
