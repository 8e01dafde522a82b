"""The base of a version: what the finished documents teach."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.special import expit

from evidesk.arrays import Arrays, Floats
from evidesk.models.base import LabelledDocument
from evidesk.models.scout.context import Signal, Signals
from evidesk.models.scout.words import BUCKETS
from evidesk.models.stack import Stack, convolved, falling, quantised

# These bound the time that a fit takes and the size of its weights, however many labels there are.
_MOST_OF_A_CLASS = 500
_MOST_PHRASES = 12_000
_MOST_ACCEPTED, _MOST_REJECTED = 160, 96

_PHRASE_PENALTY = 0.4
_VECTOR_PENALTY = 4.0
_COMMON_PHRASE = 2
# Floor the curvature, so that a surprising label can't blow up the step.
_LEAST_CURVATURE = 0.01
_LARGEST_THRESHOLD_FACTOR = 1.3
_NEARBY = falling(6, 2)


@dataclass(frozen=True)
class _Sample:
    vectors: Floats
    phrases: list[NDArray[np.int32]]
    evidence: NDArray[np.bool_]
    expected: Signal
    stands_for: Signal


def fit_base(finished: Sequence[LabelledDocument], seed: int) -> Arrays:
    finished = [each for each in finished if len(each.document.features["prior"])]
    if not finished:
        return {}
    sample = _sample(finished, np.random.default_rng(seed))
    factor = _threshold_factor(finished) if sample.evidence.any() else 1
    return {
        **_phrase_weights(sample),
        **_vector_weights(sample),
        "accepted": _examples(sample, sample.evidence, _MOST_ACCEPTED),
        "rejected": _examples(sample, ~sample.evidence, _MOST_REJECTED),
        "threshold_factor": np.array([factor], np.float32),
    }


class Base:
    """The weights of `fit_base`, unpacked. That takes a megabyte, so they aren't kept this way."""

    def __init__(self, weights: Arrays) -> None:
        self._phrases = np.zeros(BUCKETS, np.float32)
        self._phrases[weights["phrases"]] = weights["phrase_weights"]
        examples = np.concatenate([weights["accepted"], weights["rejected"]], dtype=np.float32)
        examples /= np.sqrt(np.einsum("ew,ew->e", examples, examples)).clip(min=1)[:, None]
        self._columns = np.vstack([weights["direction"], examples]).T
        self._offset, self._first_rejected = weights["offset"], 1 + len(weights["accepted"])

    def features(self, stack: Stack) -> Signals:
        phrases, split = stack.phrase_sums(self._phrases), self._first_rejected
        meaning, accepted, rejected = np.hstack(
            [
                [each[:, 0], each[:, 1:split].max(axis=1, initial=0), each[:, split:].max(axis=1, initial=0)]
                for each in stack.products(self._columns)
            ]
        )
        documents = np.repeat(np.arange(len(stack.sizes)), stack.sizes)
        nearby, ones = (convolved(each, documents, _NEARBY) for each in (phrases, np.ones_like(phrases)))
        return {
            "phrases": phrases,
            "phrases nearby": nearby / ones,
            "meaning": meaning - self._offset,
            # The power leaves little for a sentence that only shares the topic.
            "like accepted": np.square(np.square(accepted)),
            "like rejected": np.square(np.square(rejected)),
        }


def _sample(finished: Sequence[LabelledDocument], random: np.random.Generator) -> _Sample:
    """Most negatives teach nothing, so they are drawn by how surprising they are, and weighted up."""
    priors = [each.document.features["prior"] for each in finished]
    starts = np.cumsum([0, *map(len, priors)])
    evidence, explicit = np.zeros((2, starts[-1]), bool)
    for start, each in zip(starts, finished, strict=False):
        places = start + np.fromiter(each.labels, int)
        explicit[places], evidence[places] = True, list(each.labels.values())
    expected = expit(np.concatenate(priors).astype(float))
    need = np.where(explicit, 1, expected + 1e-4)
    chances = _chances(need * evidence) + _chances(need * ~evidence)
    drawn = np.flatnonzero(random.random(len(chances)) < chances)
    numbers = np.searchsorted(starts, drawn, "right") - 1
    vectors, phrases = [], []
    for number, row in zip(numbers.tolist(), (drawn - starts[numbers]).tolist(), strict=True):
        document = finished[number].document
        first, last = document.features["phrase_starts"][row : row + 2]
        vectors.append(document.vectors[row])
        phrases.append(document.features["phrases"][first:last])
    return _Sample(
        np.array(vectors, np.float32), phrases, evidence[drawn], expected[drawn], 1 / chances[drawn]
    )


def _chances(need: Signal) -> Signal:
    if np.count_nonzero(need) <= _MOST_OF_A_CLASS:
        return (need > 0).astype(float)
    chances: Signal = np.minimum(1, need * _MOST_OF_A_CLASS / need.sum())
    return chances


def _ridge(kernel: Floats, sample: _Sample, penalty: float) -> Floats:
    """One Newton step of logistic regression from the prior, as a coefficient for each sentence.

    The constant added to the kernel is an intercept. It takes up how much this checker marks overall,
    and is then left out, so that a run of one label can't raise or sink every sentence.
    """
    curvature = np.maximum(sample.expected * (1 - sample.expected), _LEAST_CURVATURE)
    kernel += 1
    # The floor keeps single precision enough where many sentences are the same.
    kernel[np.diag_indices_from(kernel)] += np.maximum(penalty / (curvature * sample.stands_for), 0.01)
    factor = linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    errors = ((sample.evidence - sample.expected) / curvature).astype(np.float32)
    return np.asarray(linalg.cho_solve(factor, errors, check_finite=False))


def _phrase_weights(sample: _Sample) -> Arrays:
    buckets, columns, counts = np.unique(
        np.concatenate(sample.phrases), return_inverse=True, return_counts=True
    )
    rarity = (1 + counts / _COMMON_PHRASE) ** -0.5
    lengths = np.array([len(each) for each in sample.phrases])
    values = np.repeat(np.maximum(lengths, 1) ** -0.5, lengths) * rarity[columns]
    rows = sparse.csr_array(
        (values.astype(np.float32), columns, np.cumsum([0, *lengths])), shape=(len(lengths), len(buckets))
    )
    weights = rarity * (rows.T @ _ridge((rows @ rows.T).toarray(), sample, _PHRASE_PENALTY))
    kept = np.argsort(-np.abs(weights), kind="stable")[:_MOST_PHRASES]
    return {"phrases": buckets[kept].astype(np.int32), "phrase_weights": weights[kept].astype(np.float16)}


def _vector_weights(sample: _Sample) -> Arrays:
    centre = np.average(sample.vectors, axis=0, weights=sample.stands_for * sample.expected)
    centred = sample.vectors - centre.astype(np.float32)
    direction = _ridge(centred @ centred.T, sample, _VECTOR_PENALTY) @ centred
    return {"direction": direction.astype(np.float32), "offset": np.array([direction @ centre], np.float32)}


def _examples(sample: _Sample, among: NDArray[np.bool_], most: int) -> NDArray[np.int8]:
    """The labels that the prior least expected, since it finds the likes of the others unaided."""
    surprise = np.abs(sample.evidence - sample.expected)[among]
    return quantised(sample.vectors[among][np.argsort(-surprise, kind="stable")[:most]])[0]


def _threshold_factor(finished: Sequence[LabelledDocument]) -> float:
    """A checker who finds more than expected is shown more. No one document can decide it."""
    found = np.array([sum(each.labels.values()) for each in finished])
    expected = np.array([expit(each.document.features["prior"]).sum() for each in finished])
    weights = expected / (expected + 3)
    excess = weights @ np.clip(np.log((found + 1) / (expected + 1)), -1.5, 1.5) / (weights.sum() + 3)
    return min(float(np.exp(-excess / 2)), _LARGEST_THRESHOLD_FACTOR)
