"""BM25, plain similarity, and the default recipes of two other tools that learn from a reader."""

import re
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfVectorizer
from sklearn.svm import LinearSVC

from evidesk.arrays import Floats
from evidesk.corpora import GoldTopic
from evidesk.encoder import MULTILINGUAL_ENCODER, load_encoder
from evidesk.encoder.language import is_english
from evidesk.errors import BadInputError
from evidesk.models.word_vectors import WordVectors
from evidesk.settings import Settings
from evidesk_simulator.evaluation.cache import sentence_vectors
from evidesk_simulator.evaluation.protocols import Predict, Scored, gold_labels

THRESHOLD = 0.5

_Rows = NDArray[np.intp]
_Labels = NDArray[np.bool_]


class Similarity:
    """The cosine between the claim's vector and the sentence's, by an encoder that knows their languages."""

    learns = False

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def fingerprint(self) -> dict[str, str]:
        return {"encoder": load_encoder(self._settings).fingerprint, "other languages": MULTILINGUAL_ENCODER}

    def on(self, topic: GoldTopic, seed: int) -> Predict:
        english = is_english([topic.claim]) and is_english(_sentences(topic))
        encoder = load_encoder(self._settings, None if english else MULTILINGUAL_ENCODER)
        claim = encoder.encode([topic.claim])[0]
        vectors = sentence_vectors(self._settings, encoder, topic)
        return Predict.fixed([each @ claim for each in vectors], THRESHOLD)


class Bm25:
    """Okapi BM25 with the usual constants, over the topic's sentences, as a share of the best score."""

    learns = False
    _SATURATION, _LENGTH_WEIGHT = 1.2, 0.75

    def __init__(self, settings: Settings) -> None:
        pass

    def fingerprint(self) -> dict[str, str]:
        return {}

    def on(self, topic: GoldTopic, seed: int) -> Predict:
        claim, *sentences = (re.findall(r"\w+", text.lower()) for text in (topic.claim, *_sentences(topic)))
        wanted = sorted(set(claim))
        counts = np.array([[words.count(word) for word in wanted] for words in sentences], float)
        holding = np.count_nonzero(counts, axis=0)
        lengths = np.array([[len(words)] for words in sentences])
        damping = 1 - self._LENGTH_WEIGHT + self._LENGTH_WEIGHT * lengths / max(lengths.mean(), 1)
        rarity = np.log1p((len(sentences) - holding + 0.5) / (holding + 0.5))
        scores = counts / (counts + self._SATURATION * damping) @ rarity
        shares = (scores / max(scores.max(), 1e-9)).astype(np.float32)
        return Predict.fixed(np.split(shares, _starts(topic)[1:-1]), THRESHOLD)


class AsReview:
    learns = True

    def __init__(self, settings: Settings) -> None:
        pass

    def fingerprint(self) -> dict[str, str]:
        return {}

    def on(self, topic: GoldTopic, seed: int) -> Predict:
        @cache
        def tf_idf() -> Any:
            return _vectorised(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95), topic)

        def score(training: _Rows, evidence: _Labels, shown: _Rows) -> Floats:
            weights = np.where(evidence, 1, evidence.sum() / (9.8 * (~evidence).sum()))
            machine, features = LinearSVC(C=0.11, random_state=seed), tf_idf()
            return _sigmoids(machine, features[training], evidence, features[shown], weights / weights.mean())

        return _by_rows(topic, score, seed)


class LabelSleuth:
    learns = True
    _MOST_WORDS = 10_000

    def __init__(self, settings: Settings) -> None:
        self._vectors = WordVectors(settings)

    def fingerprint(self) -> dict[str, str]:
        return {"vectors": self._vectors.fingerprint()}

    def on(self, topic: GoldTopic, seed: int) -> Predict:
        @cache
        def both_features() -> tuple[Any, Floats]:
            return _vectorised(CountVectorizer(), topic), self._mean_vectors(_sentences(topic))

        def score(training: _Rows, evidence: _Labels, shown: _Rows) -> Floats:
            counts, means = both_features()
            frequencies = np.asarray(counts[training].sum(axis=0)).ravel()
            commonest = counts[:, np.argsort(-frequencies, kind="stable")[: self._MOST_WORDS]]
            by_words, by_vectors = (
                _sigmoids(LinearSVC(random_state=seed), features[training], evidence, features[shown])
                for features in (commonest, means)
            )
            return (by_words + by_vectors) / np.float32(2)

        return _by_rows(topic, score, seed)

    def _mean_vectors(self, sentences: Sequence[str]) -> Floats:
        table = self._vectors.table()
        words = (re.findall(r"\w+", sentence.lower()) for sentence in sentences)
        rows = table.rows(
            [" ".join(word for word in each if word not in ENGLISH_STOP_WORDS) for each in words]
        )
        # Row 0 stands for an unknown word.
        known = (table.vectors[each[each > 0]].astype(np.float32) for each in rows)
        return np.array([vectors.sum(axis=0) / max(1, len(vectors)) for vectors in known])


def _by_rows(topic: GoldTopic, score: Callable[[_Rows, _Labels, _Rows], Floats], seed: int) -> Predict:
    """Neither recipe can be fitted until it has seen both classes, and suggests nothing till then."""
    starts, gold = _starts(topic), gold_labels(topic)
    random = np.random.default_rng(seed)
    given = np.concatenate([random.permutation(np.flatnonzero(gold == each))[:1] for each in (True, False)])

    def rows(documents: Sequence[int]) -> _Rows:
        return np.array([row for number in documents for row in range(*starts[number : number + 2])], np.intp)

    def scored(learnt: _Rows, shown: Sequence[int]) -> Scored:
        scores = np.zeros(starts[-1], np.float32)
        if 0 < gold[learnt].sum() < len(learnt):
            scores[rows(shown)] = score(learnt, gold[learnt], rows(shown))
        return [scores[starts[number] : starts[number + 1]].copy() for number in shown], THRESHOLD

    # To start sifting, a recipe is given one sentence of each class, as ASReview's simulations do.
    return Predict(
        lambda training, shown: scored(rows(training), shown),
        lambda judged: scored(np.union1d(given, judged), range(len(topic.documents))),
    )


def _starts(topic: GoldTopic) -> list[int]:
    return [0, *accumulate(len(document.sentences) for document in topic.documents)]


def _sigmoids(machine: Any, training: Any, evidence: _Labels, shown: Any, weights: Any = None) -> Floats:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(training, evidence, sample_weight=weights)
    return np.asarray(expit(machine.decision_function(shown)), np.float32)


def _vectorised(vectoriser: Any, topic: GoldTopic) -> Any:
    try:
        return vectoriser.fit_transform(_sentences(topic))
    except ValueError as error:
        raise BadInputError(
            f"The topic {topic.claim!r} has too few words for a word-count baseline."
        ) from error


def _sentences(topic: GoldTopic) -> list[str]:
    return [sentence for document in topic.documents for sentence in document.sentences]
