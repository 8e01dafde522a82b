"""What a model learns from before it is shown each sentence."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast, get_args

import numpy as np
from numpy.typing import NDArray

from evidesk.arrays import Floats, Indexes
from evidesk.corpora import GoldTopic
from evidesk.corpora.metrics import average_precision, measure, share_read
from evidesk.corpora.sifting import sift
from evidesk.errors import BadInputError
from evidesk_simulator.evaluation.results import Metrics, Protocol

Training = tuple[int, ...]
Scored = tuple[list[Floats], float]
"""Each document's scores, and the threshold from which a sentence is suggested."""


class Predict(NamedTuple):
    """A contestant, ready for one topic."""

    after_documents: Callable[[Training, Sequence[int]], Scored]
    """Learns from the documents with the first numbers, and scores those with the second."""
    after_sentences: Callable[[Indexes], Scored]
    """Learns from the sentences at these places in the whole topic, and scores every document."""

    @classmethod
    def fixed(cls, scores: list[Floats], threshold: float) -> "Predict":
        return cls(lambda _, shown: ([scores[n] for n in shown], threshold), lambda _: (scores, threshold))


LEARNING_PROTOCOLS: tuple[Protocol, ...] = ("static", "replay", "interactive", "sift")
_TOP_FOR_ASPECTS, _TOP_FOR_REPEATS = 10, 5


def protocol_named(name: str) -> Protocol:
    if name not in get_args(Protocol):
        raise BadInputError(f"There is no protocol {name!r}. Choose from: {', '.join(get_args(Protocol))}.")
    return cast(Protocol, name)


def training_sets(protocol: Protocol, documents: int) -> list[list[Training]]:
    """For each step, each document's training set. Only the interactive protocol has several steps."""
    numbers = tuple(range(documents))
    if protocol not in LEARNING_PROTOCOLS:
        return [[() for _ in numbers]]
    if protocol == "replay":
        return [[numbers[:shown] for shown in numbers]]
    others = [numbers[:shown] + numbers[shown + 1 :] for shown in numbers]
    if protocol == "static":
        return [others]
    return [[training[:size] for training in others] for size in range(1, documents)]


def follow(
    protocol: Protocol, topics: Sequence[GoldTopic], on: Callable[[GoldTopic], Predict]
) -> list[Metrics]:
    """The figures at each step, from the pooled predictions for every document."""
    gold = np.concatenate([gold_labels(topic) for topic in topics])
    if protocol == "sift":
        [topic] = topics
        return [_sifted(gold, on(topic))]
    predicted = [_predictions(training_sets(protocol, len(topic.documents)), on(topic)) for topic in topics]
    steps = []
    for step in zip(*predicted, strict=True):
        documents = [document for topic in step for document in topic]
        scores = np.concatenate([scores for scores, _ in documents])
        suggested = np.concatenate([scores >= threshold for scores, threshold in documents])
        figures = measure(gold, scores, suggested)
        if protocol == "no-labels":
            figures |= _first_suggestions(topics[0], scores) | {"share_suggested": float(suggested.mean())}
        steps.append({name: round(value, 5) for name, value in figures.items()})
    return steps


def gold_labels(topic: GoldTopic) -> NDArray[np.bool_]:
    return np.array([i in d.evidence for d in topic.documents for i in range(len(d.sentences))], bool)


def _first_suggestions(topic: GoldTopic, scores: Floats) -> Metrics:
    places = [(document, index) for document in topic.documents for index in range(len(document.sentences))]
    # Ties are broken at random, since some corpora list their evidence first.
    order = np.lexsort((np.random.default_rng(0).random(len(scores)), -scores))
    best = [places[place] for place in order[:_TOP_FOR_ASPECTS]]
    figures = {"first_is_evidence": float(best[0][1] in best[0][0].evidence)}
    covered = [
        any(own is document and index in aspect for own, index in best)
        for document in topic.documents
        for aspect in document.aspects
    ]
    if covered:
        figures["aspects_covered"] = float(np.mean(covered))
    if any(document.repeats for document in topic.documents):
        figures["repeats_on_top"] = sum(index in own.repeats for own, index in best[:_TOP_FOR_REPEATS])
    return figures


def _sifted(gold: NDArray[np.bool_], predict: Predict) -> Metrics:
    order = sift(gold, lambda judged: np.concatenate(predict.after_sentences(judged)[0]))
    earliness = -np.arange(len(order))
    return {
        "share_read": round(share_read(gold[order], earliness), 5),
        "average_precision": round(average_precision(gold[order], earliness), 5),
    }


def _predictions(steps: list[list[Training]], predict: Predict) -> list[list[tuple[Floats, float]]]:
    """Training sets repeat across documents, and each is fitted once."""
    shown_after: dict[Training, list[int]] = defaultdict(list)
    for step in steps:
        for shown, training in enumerate(step):
            shown_after[training].append(shown)
    found: dict[tuple[int, Training], tuple[Floats, float]] = {}
    for training, documents in shown_after.items():
        scores, threshold = predict.after_documents(training, documents)
        found |= {(shown, training): (each, threshold) for shown, each in zip(documents, scores, strict=True)}
    return [[found[shown, training] for shown, training in enumerate(step)] for step in steps]
