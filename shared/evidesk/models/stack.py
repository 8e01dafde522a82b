"""Many documents as one set of arrays with a row for each sentence, so that a topic is scored at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evidesk.arrays import Floats
from evidesk.models.base import Document

# So many rows, as floats, stay in the processor's cache.
_CHUNK = 512
_PHRASE_CHUNK = 4096


@dataclass(frozen=True, eq=False)
class Stack:
    """It holds nothing of any checker's, so a team can share one."""

    keys: NDArray[np.int64]
    sizes: NDArray[np.int64]
    """These two have a value for each document."""
    prior: Floats
    repeats: NDArray[np.bool_]
    unread: NDArray[np.bool_]
    opens_passage: NDArray[np.bool_]
    vectors: NDArray[np.int8]
    vector_scales: Floats
    phrase_counts: NDArray[np.int32]
    phrases: NDArray[np.int32]
    """Each row's phrases, one row after another."""

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        parts = [cls.part(each, 0, len(each.features["prior"])) for each in documents]
        if len(parts) == 1:
            return parts[0]
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*(_joined(column) for column in columns))

    @classmethod
    def part(cls, document: Document, start: int, stop: int) -> Self:
        """Only these sentences of one document."""
        features, rows = document.features, slice(start, stop)
        phrase_starts = features["phrase_starts"][start : stop + 1]
        prior = np.asarray(features["prior"][rows], np.float32)
        return cls(
            np.array([document.key], np.int64),
            np.array([len(prior)], np.int64),
            prior,
            document.repeats[rows],
            document.unread[rows],
            np.diff(features["passages"][rows], prepend=-1) != 0,
            *quantised(document.vectors[rows]),
            np.diff(phrase_starts),
            features["phrases"][phrase_starts[0] : phrase_starts[-1]],
        )

    def __len__(self) -> int:
        return len(self.prior)

    @property
    def nbytes(self) -> int:
        return sum(getattr(self, field.name).nbytes for field in fields(self))

    @property
    def starts(self) -> NDArray[np.int64]:
        """Each document's first row, and then the number of rows."""
        return np.concatenate([[0], np.cumsum(self.sizes)])

    def split(self, values: Floats) -> list[Floats]:
        """Takes a value for each row, and gives each document's."""
        return np.split(values, self.starts[1:-1]) if len(self.keys) else []

    def products(self, matrix: Floats) -> Iterator[Floats]:
        """The vectors times a matrix, some rows at a time."""
        for start in range(0, len(self), _CHUNK):
            rows = slice(start, start + _CHUNK)
            yield self.vectors[rows].astype(np.float32) @ matrix * self.vector_scales[rows, None]

    def phrase_sums(self, table: Floats) -> Floats:
        """Each row's phrases, as a vector of unit length, times a table of weights that wraps around."""
        ends = np.cumsum(self.phrase_counts)
        starts, sums = ends - self.phrase_counts, np.zeros(len(self), np.float32)
        for first in range(0, len(self), _PHRASE_CHUNK):
            rows = first + np.flatnonzero(self.phrase_counts[first : first + _PHRASE_CHUNK])
            if len(rows):
                phrases = self.phrases[starts[rows[0]] : ends[rows[-1]]]
                # The table's length is a power of two.
                weights = table.take(phrases & (len(table) - 1)).astype(np.float32, copy=False)
                sums[rows] = np.add.reduceat(weights, starts[rows] - starts[rows[0]])
        return np.asarray(sums / np.sqrt(np.maximum(self.phrase_counts, 1), dtype=np.float32))


def quantised(vectors: Floats) -> tuple[NDArray[np.int8], Floats]:
    """A byte for each number, and what to multiply each row by."""
    vectors = np.asarray(vectors, np.float32)
    scales = np.abs(vectors).max(axis=1, initial=1e-9) / 127
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales


def convolved(values: Floats, groups: NDArray[np.integer], kernel: Floats) -> Floats:
    """A convolution that never reaches from one group of rows into the next. `groups` must be rising."""
    reach = len(kernel) // 2
    places = np.arange(len(values)) + reach * groups
    spaced = np.zeros(places[-1] + 1, np.float32)
    spaced[places] = values
    return np.asarray(np.convolve(spaced, kernel)[places + reach], np.float32)


def falling(reach: int, scale: float) -> Floats:
    """A kernel whose weights fall by a factor of e every `scale` rows from its middle."""
    return np.exp(-np.abs(np.arange(-reach, reach + 1)) / scale).astype(np.float32)


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    # A document with no sentences may have vectors of another width.
    return np.concatenate([each for each in arrays if len(each)] or arrays or [np.empty(0, np.int32)])
