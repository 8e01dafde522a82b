"""Batches of sentences of like length, so that little work goes into padding."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

# Sorting everything would give each epoch the same batches, so only this many are sorted together.
BATCHES_PER_POOL = 16


def shuffled_batches(lengths: Indices, size: int, random: np.random.Generator) -> list[Indices]:
    """One epoch: every example once."""
    order = random.permutation(len(lengths))
    batches: list[Indices] = []
    for start in range(0, len(order), size * BATCHES_PER_POOL):
        pool = order[start : start + size * BATCHES_PER_POOL]
        batches += [pool[batch] for batch in sorted_batches(lengths[pool], size)]
    return [batches[index] for index in random.permutation(len(batches))]


def sorted_batches(lengths: Indices, size: int) -> list[Indices]:
    order = np.argsort(lengths, kind="stable")
    return [order[start : start + size] for start in range(0, len(order), size)]


def lengths_of(rows: Sequence[Sequence[int] | Indices]) -> Indices:
    return np.array([len(row) for row in rows], np.int64)


def padded(rows: Sequence[Sequence[int] | Indices]) -> Indices:
    """The rows as one matrix, with zeros after the shorter ones."""
    matrix = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for target, row in zip(matrix, rows, strict=True):
        target[: len(row)] = row
    return matrix
