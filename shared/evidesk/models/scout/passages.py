"""A passage is a paragraph, or as much of a long one as the cross-encoder reads at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evidesk.models.scout.context import Signal

MOST_CHARACTERS = 900
# The rest of a runaway sentence would leave no room for its neighbours.
SENTENCE_CHARACTERS = 500
# A list of figures or menu items takes far more tokens than its length suggests.
_LEAST_CHARACTERS = 20


def find_passages(sentences: Sequence[str], blocks: Sequence[int]) -> list[range]:
    """Ready-made sentences come without blocks or with one each, and are taken as one long paragraph."""
    has_paragraphs = len(set(blocks)) < len(blocks)
    starts, size = [], 0
    for index, sentence in enumerate(sentences):
        length = max(min(len(sentence), SENTENCE_CHARACTERS), _LEAST_CHARACTERS)
        size += length
        if not index or size > MOST_CHARACTERS or (has_paragraphs and blocks[index] != blocks[index - 1]):
            starts.append(index)
            size = length
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(sentences)], strict=False)]


def best_of_passage(signal: Signal, passages: Sequence[range]) -> Signal:
    best: NDArray[np.floating] = np.maximum.reduceat(signal, [passage.start for passage in passages])
    return np.repeat(best, [len(passage) for passage in passages])


def passage_numbers(passages: Sequence[range]) -> NDArray[np.int32]:
    return np.repeat(np.arange(len(passages), dtype=np.int32), [len(passage) for passage in passages])
