"""Learns from scattered labels in unfinished documents, as sifting makes them.

It is one kernel logistic regression on top of the prior. Two sentences are alike if they or their contexts
share phrases or meaning, or if they stand close. The scales were chosen on the 2015 development topics.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.special import expit

from evidesk.arrays import Arrays, Indexes
from evidesk.models.adaptive.context import Signal
from evidesk.models.adaptive.learner import phrase_matrix
from evidesk.models.adaptive.terms import BUCKETS
from evidesk.models.base import Document

# Each pair is for the sentence itself and for its context.
_PHRASES, _MEANING = np.array([8.0, 5.0]), np.array([4.0, 1.0])
_SAME_PASSAGE, _SAME_DOCUMENT = 1.0, 0.3
_NEARNESS = {3: 1.0, 20: 0.6}
"""By the number of sentences over which it falls by a factor of e."""
# Takes up how much this checker marks overall, and is then left out, so that a run of one label moves little.
_INTERCEPT = 3.0

_CONTEXT = np.arange(-4, 5)
_NEWTON_STEPS = 4
_LEAST_CURVATURE = 0.03
# These bound the time that a fit takes and the size of its weights.
_MOST_LABELS = 800
_MOST_PHRASES = 16_000
_BACKGROUND_SENTENCES = 4000


class Judged(NamedTuple):
    """One document's labels, with the logits that its sentences had without them."""

    document: Document
    places: Indexes
    evidence: NDArray[np.bool_]
    logits: Signal


def learn_sifted(judged: Sequence[Judged]) -> Arrays:
    judged = _most_surprising(judged)
    counts, centre, sentences = _background([each.document for each in judged])
    views = [_views(each, centre) for each in judged]
    phrases = [sparse.vstack([own[0][view] for own in views], format="csr") for view in (0, 1)]
    # Only these have weights. Leaving the other columns out makes a fit on a few labels much quicker.
    buckets = np.unique(phrases[1].indices)
    rarity = np.log1p(sentences / np.maximum(counts[buckets], 1).astype(np.float32))
    rarity /= np.float32(np.log1p(sentences))
    phrases = [_narrowed(rows, buckets, rarity) for rows in phrases]
    vectors = [np.concatenate([own[1][view] for own in views]) for view in (0, 1)]
    kernel = linalg.block_diag(*map(_nearness, judged)) + _INTERCEPT
    for view in (0, 1):
        kernel += _PHRASES[view] * (phrases[view] @ phrases[view].T).toarray()
        kernel += _MEANING[view] * vectors[view] @ vectors[view].T
    alphas = _solve(
        kernel,
        np.concatenate([e.logits[e.places] for e in judged]),
        np.concatenate([e.evidence for e in judged]),
    )
    weights = np.column_stack([rows.T @ alphas for rows in phrases]) * rarity[:, None] * _PHRASES
    kept = np.argsort(-np.abs(weights).sum(axis=1), kind="stable")[:_MOST_PHRASES]
    directions = np.column_stack([alphas @ rows for rows in vectors]) * _MEANING
    marks = [(each.document.key, place) for each in judged for place in each.places]
    return {
        "sifted.phrases": buckets[kept].astype(np.int32),
        "sifted.phrase_weights": weights[kept].astype(np.float16),
        "sifted.directions": directions.astype(np.float32),
        "sifted.offsets": (centre @ directions).astype(np.float32),
        "sifted.marks": np.array(marks, np.int64),
        "sifted.alphas": alphas.astype(np.float32),
    }


class Sifted:
    """The weights of `learn_sifted`, unpacked."""

    def __init__(self, weights: Arrays) -> None:
        self._weights = weights
        self._phrase_weights = np.zeros((BUCKETS, 2), np.float32)
        self._phrase_weights[weights["sifted.phrases"]] = weights["sifted.phrase_weights"]

    def change(self, document: Document) -> Signal:
        """What the labels add to each sentence's logit."""
        weights, passages = self._weights, document.features["passages"]
        meaning = (
            np.asarray(document.vectors, np.float32) @ weights["sifted.directions"]
            - weights["sifted.offsets"]
        )
        own, of_context = (phrase_matrix(document) @ self._phrase_weights + meaning).T
        neighbours, shares = _contexts(passages, np.arange(len(passages)))
        change: Signal = own + (shares * of_context[neighbours]).sum(axis=1)
        keys, places = weights["sifted.marks"].T
        if (here := keys == document.key).any():
            alphas = np.bincount(places[here], weights["sifted.alphas"][here], len(passages))
            change += _SAME_DOCUMENT * alphas.sum() + _SAME_PASSAGE * np.bincount(passages, alphas)[passages]
            for reach, scale in _NEARNESS.items():
                falling = scale * np.exp(-np.abs(np.arange(-6 * reach, 6 * reach + 1)) / reach)
                change += np.convolve(alphas, falling)[6 * reach : -6 * reach]
        return change


def _most_surprising(judged: Sequence[Judged]) -> list[Judged]:
    surprises = [np.abs(each.evidence - expit(each.logits[each.places])) for each in judged]
    ranks = np.argsort(np.argsort(-np.concatenate(surprises), kind="stable"))
    kept = np.split(ranks < _MOST_LABELS, np.cumsum([len(own) for own in surprises])[:-1])
    return [
        each._replace(places=each.places[own], evidence=each.evidence[own])
        for each, own in zip(judged, kept, strict=True)
        if own.any()
    ]


def _background(documents: Sequence[Document]) -> tuple[Indexes, Signal, int]:
    """Of the documents' first sentences: how many have each phrase, their mean vector, and their number."""
    most = _BACKGROUND_SENTENCES // len(documents) + 1
    vectors = np.concatenate([document.vectors[:most] for document in documents])
    phrases = [d.features["phrases"][: d.features["phrase_starts"][: most + 1][-1]] for d in documents]
    counts = np.bincount(np.concatenate(phrases), minlength=BUCKETS)
    return counts, vectors.mean(axis=0, dtype=np.float32), len(vectors)


def _narrowed(rows: sparse.csr_array, buckets: Indexes, scales: Signal) -> sparse.csr_array:
    """With a scaled column for each of `buckets`, which are sorted and hold all that the rows have."""
    columns = np.searchsorted(buckets, rows.indices)
    return sparse.csr_array(
        (rows.data * scales[columns], columns, rows.indptr), (rows.shape[0], len(buckets))
    )


def _contexts(passages: NDArray[np.int32], places: Indexes) -> tuple[Indexes, Signal]:
    """For each place, the sentences around it, and their shares. Those of another passage have none."""
    wanted = places[:, None] + _CONTEXT
    neighbours = wanted.clip(0, len(passages) - 1)
    shares = ((neighbours == wanted) & (passages[neighbours] == passages[places, None])) * np.exp(
        -np.abs(_CONTEXT) / 2
    )
    return neighbours, shares / np.linalg.norm(shares, axis=1, keepdims=True)


def _views(judged: Judged, centre: Signal) -> tuple[list[sparse.csr_array], list[Signal]]:
    """The labelled sentences' phrases and vectors: their own, and their contexts'."""
    document, places = judged.document, judged.places
    neighbours, shares = _contexts(document.features["passages"], places)
    starts = np.arange(len(places) + 1) * len(_CONTEXT)
    mixing = sparse.csr_array(
        (shares.ravel(), neighbours.ravel(), starts), (len(places), len(document.sentences))
    )
    phrases = phrase_matrix(document)
    in_context = np.einsum("pn,pnw->pw", shares, document.vectors[neighbours] - centre)
    return [phrases[places], mixing @ phrases], [document.vectors[places] - centre, in_context]


def _nearness(judged: Judged) -> Signal:
    passages = judged.document.features["passages"][judged.places]
    distances = np.abs(judged.places[:, None] - judged.places)
    falling = sum(scale * np.exp(-distances / reach) for reach, scale in _NEARNESS.items())
    return np.asarray(_SAME_DOCUMENT + _SAME_PASSAGE * (passages[:, None] == passages) + falling)


def _solve(kernel: Signal, logits: Signal, evidence: NDArray[np.bool_]) -> Signal:
    """Each label's coefficient, by Newton's method."""
    alphas = np.zeros(len(evidence))
    for _ in range(_NEWTON_STEPS):
        change = kernel @ alphas
        expected = expit(logits + change)
        # Floor the curvature, so that a surprising label can't blow up the step.
        curvature = np.maximum(expected * (1 - expected), _LEAST_CURVATURE)
        factor = linalg.cho_factor(kernel + np.diag(1 / curvature), overwrite_a=True, check_finite=False)
        # No coefficient of the solution is larger than 1.
        alphas = linalg.cho_solve(factor, change + (evidence - expected) / curvature).clip(-1, 1)
    return alphas
