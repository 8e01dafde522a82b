"""What labels in open documents add to the base: an online logistic regression, one step for each label.

Its features are the phrases and the vector of a sentence and of its context, and where it stands.
The scales were chosen on the 2015 development topics.
"""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.special import expit

from evidesk.arrays import Arrays, Floats
from evidesk.models.base import Document, Label
from evidesk.models.stack import Stack, convolved, falling

# Each pair is for the sentence itself and for its context.
_PHRASES, _MEANING = np.array([14.0, 9.0]), np.array([4.0, 1.0])
_SAME_PASSAGE, _SAME_DOCUMENT = 1.0, 0.3
_REACH = 120
_NEARNESS = falling(_REACH, 3) + 0.6 * falling(_REACH, 20)
# Takes up how much this checker marks overall, and is then left out, so that a run of one label moves little.
_INTERCEPT = 3.0
_CONTEXT = falling(4, 2)
TABLE_SIZE = 2**15
# A step reads only the block of sentences that holds its label and a margin, however long the document is.
_BLOCK, _MARGIN = 64, 32
# A phrase that a window has this often counts for little. A window this short gives half of its mean vector.
_COMMON, _FEW_SENTENCES = 50, 60
# Every label moves all of a direction, so its steps halve once the intercept's precision has reached this.
_SETTLING = 10
_BISECTIONS = 20


def untaught(width: int) -> Arrays:
    return {
        "open.phrases": np.zeros((2, TABLE_SIZE), np.float16),
        "open.directions": np.zeros((2, width), np.float32),
        "open.offsets": np.zeros(2, np.float32),
        # The intercept and its precision.
        "open.intercept": np.array([0, 1 / _INTERCEPT], np.float32),
        # Each label's document and sentence, and the size of its step.
        "open.places": np.empty((0, 2), np.int64),
        "open.steps": np.empty(0, np.float32),
    }


def update(weights: Arrays, labels: Iterable[Label], base_logits: Callable[[Stack], Floats]) -> Arrays:
    state: Arrays = {}
    windows: dict[tuple[Document, int], _Window] = {}
    for label in labels:
        document, block = label.document, label.sentence // _BLOCK
        state = state or {
            name: np.array(weights.get(name, empty))
            for name, empty in untaught(document.vectors.shape[1]).items()
        }
        if (document, block) not in windows:
            windows[document, block] = _Window(document, block, base_logits)
        _step(state, windows[document, block], label)
    return weights | state


def change(weights: Arrays, stack: Stack) -> Floats:
    """What the labels add to each row's logit."""
    meaning = np.concatenate(list(stack.products(weights["open.directions"].T))) - weights["open.offsets"]
    tables = weights["open.phrases"]
    # Widening is slow, so it is done to the tables or to what is looked up, whichever is less.
    tables = tables.astype(np.float32) if len(stack.phrases) > TABLE_SIZE else tables
    own, of_context = meaning.T + [stack.phrase_sums(table) for table in tables]
    passages = np.cumsum(stack.opens_passage, dtype=np.int64)
    norms = np.sqrt(convolved(np.ones_like(own), passages, _CONTEXT**2))
    total: Floats = own + convolved(of_context, passages, _CONTEXT) / norms
    (keys, places), starts = weights["open.places"].T, stack.starts
    for number in np.flatnonzero(np.isin(stack.keys, keys)):
        rows, here = slice(starts[number], starts[number + 1]), keys == stack.keys[number]
        steps = np.bincount(places[here], weights["open.steps"][here], stack.sizes[number])
        numbers = passages[rows] - passages[rows.start]
        total[rows] += _SAME_DOCUMENT * steps.sum() + _SAME_PASSAGE * np.bincount(numbers, steps)[numbers]
        total[rows] += np.convolve(steps, _NEARNESS)[_REACH:-_REACH]
    return total


class _Window:
    """The sentences around a block. They also tell which phrases are rare, and which vector is usual."""

    def __init__(self, document: Document, block: int, base_logits: Callable[[Stack], Floats]) -> None:
        self.start = max(0, block * _BLOCK - _MARGIN)
        self.stack = stack = Stack.part(document, self.start, (block + 1) * _BLOCK + _MARGIN)
        self.logits = base_logits(stack)
        self.passages = np.cumsum(stack.opens_passage)
        self.phrase_starts = np.concatenate([[0], np.cumsum(stack.phrase_counts)])
        self.buckets = stack.phrases % TABLE_SIZE
        counts = np.bincount(self.buckets)[self.buckets]
        self.rarity = np.log1p(_COMMON / counts) / np.log1p(_COMMON)
        self.vectors = stack.vectors * stack.vector_scales[:, None]
        self.centre = self.vectors.sum(axis=0) / (len(stack) + _FEW_SENTENCES)


def _step(state: Arrays, window: _Window, label: Label) -> None:
    row, reach = label.sentence - window.start, len(_CONTEXT) // 2
    rows = np.arange(max(0, row - reach), min(len(window.stack), row + reach + 1))
    rows = rows[window.passages[rows] == window.passages[row]]
    context = _CONTEXT[rows - row + reach]
    shares = np.array([rows == row, context / np.linalg.norm(context)])

    counts = window.stack.phrase_counts[rows]
    span = slice(window.phrase_starts[rows[0]], window.phrase_starts[rows[-1] + 1])
    buckets, first, columns = np.unique(window.buckets[span], return_index=True, return_inverse=True)
    values = np.repeat(shares / np.sqrt(np.maximum(counts, 1)), counts, axis=1)
    phrases = np.array([np.bincount(columns, each, len(buckets)) for each in values])
    vectors = shares @ window.vectors[rows]
    sizes = shares.sum(axis=1)

    intercept, precision = state["open.intercept"]
    logit = window.logits[row] + intercept + _nearby(state, label) - sizes @ state["open.offsets"]
    logit += (phrases * state["open.phrases"][:, buckets]).sum() + (vectors * state["open.directions"]).sum()

    # What a step of size 1 adds to the weights, and so to this sentence's own logit.
    to_phrases = phrases * window.rarity[span][first] ** 2 * _PHRASES[:, None]
    centred = vectors - sizes[:, None] * window.centre
    to_directions = centred * _MEANING[:, None] / (1 + precision / _SETTLING)
    gain = (to_phrases * phrases).sum() + (to_directions * centred).sum()
    gain += _SAME_DOCUMENT + _SAME_PASSAGE + _NEARNESS[_REACH] + 1 / precision
    step = _implicit_step(float(logit), float(gain), label.evidence)

    state["open.phrases"][:, buckets] += step * to_phrases
    state["open.directions"] += step * to_directions
    state["open.offsets"] += step * to_directions @ window.centre
    curvature = abs(step) * (1 - abs(step))
    state["open.intercept"] += (step / precision, curvature)
    state["open.places"] = np.vstack([state["open.places"], (label.document.key, label.sentence)])
    state["open.steps"] = np.append(state["open.steps"], np.float32(step))


def _nearby(state: Arrays, label: Label) -> float:
    """What the document's earlier labels add to this sentence's logit, by where they stand."""
    here = state["open.places"][:, 0] == label.document.key
    places, passages = state["open.places"][here, 1], label.document.features["passages"]
    distances = np.abs(places - label.sentence)
    likeness = _SAME_DOCUMENT + _SAME_PASSAGE * (passages[places] == passages[label.sentence])
    likeness += _NEARNESS.take(_REACH + distances, mode="clip") * (distances <= _REACH)
    return float(likeness @ state["open.steps"][here])


def _implicit_step(logit: float, gain: float, evidence: bool) -> float:
    """The step that equals the error left after it. Unlike a gradient step, it can't overshoot."""
    low, high = evidence - 1.0, float(evidence)
    for _ in range(_BISECTIONS):
        step = (low + high) / 2
        low, high = (step, high) if step < evidence - expit(logit + gain * step) else (low, step)
    return step
