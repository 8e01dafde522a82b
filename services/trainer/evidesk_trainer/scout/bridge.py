"""Fits the linear map from the multilingual encoder's vectors to the English encoder's."""

from random import Random

import numpy as np

from evidesk.arrays import Arrays
from evidesk.encoder import MULTILINGUAL_ENCODER, load_encoder
from evidesk.settings import Settings
from evidesk_trainer.scout.training_data import TrainingData

_SENTENCES_A_CORPUS = 1500
_PENALTY = 1.0


def fit_bridge(data: TrainingData, settings: Settings) -> Arrays:
    """English text is enough, since the multilingual encoder gives a translation nearly the same vector."""
    texts = bridge_texts(data)
    source, target = (load_encoder(settings, name).encode(texts) for name in (MULTILINGUAL_ENCODER, None))
    # Shrinking towards the best rotation, not towards zero, keeps the subjects that these texts lack.
    left, _, right = np.linalg.svd(source.T @ target)
    bridge = np.linalg.solve(
        source.T @ source + _PENALTY * np.eye(source.shape[1]), source.T @ target + _PENALTY * left @ right
    )
    return {"bridge": np.ascontiguousarray(bridge, np.float16)}


def bridge_texts(data: TrainingData) -> list[str]:
    corpora, random = data.corpora, Random(0)
    texts = [*data.statements, *(topic.claim for topic in corpora.specific)]
    texts += [sentence for article in data.articles if article.english for sentence in article.sentences]
    texts += [pair.sentence for pair in corpora.pairs[::4]]
    for topics in (corpora.broad, corpora.specific):
        sentences = sorted({s for t in topics for d in t.documents for s in d.sentences if len(s) > 30})
        texts += random.sample(sentences, min(_SENTENCES_A_CORPUS, len(sentences)))
    return texts
