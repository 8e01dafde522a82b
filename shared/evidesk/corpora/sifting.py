"""A simulated checker who always judges the likeliest sentences of a whole topic."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evidesk.arrays import Indexes

_LEAST_BATCH = 5
# Later batches are this share of the sentences judged so far, which bounds the number of fits.
_BATCH_SHARE = 1 / 20


def sift(gold: NDArray[np.bool_], score: Callable[[Indexes], NDArray[Any]], percent: int = 80) -> Indexes:
    """All sentences in the order in which they are judged. `score` learns from those judged so far.

    Once `percent` of the evidence is found, the rest follow in the order of the last scores.
    """
    judged: Indexes = np.empty(0, np.intp)
    while True:
        waiting = np.setdiff1d(np.arange(len(gold)), judged)
        waiting = waiting[np.argsort(-score(judged)[waiting], kind="stable")]
        batch = max(_LEAST_BATCH, int(len(judged) * _BATCH_SHARE))
        order = np.concatenate([judged, waiting])
        judged = order[: len(judged) + batch]
        if 100 * gold[judged].sum() >= percent * gold.sum():
            return order


def labels_by_document(gold: NDArray[np.bool_], judged: Indexes, sizes: list[int]) -> list[dict[int, bool]]:
    starts = np.cumsum([0, *sizes])
    labels: list[dict[int, bool]] = [{} for _ in sizes]
    for place, number in zip(judged, np.searchsorted(starts, judged, "right") - 1, strict=True):
        labels[number][int(place - starts[number])] = bool(gold[place])
    return labels
