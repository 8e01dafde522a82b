"""Fits the logistic models that stand on the networks, on documents that the role adapters never saw."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from evidesk.models.scout.claims import claim_signals, plain_claim
from evidesk.models.scout.context import Signals
from evidesk.models.scout.match import match_signals
from evidesk.models.scout.parameters import TIMES, Linear, Parameters
from evidesk.models.scout.wording import phrases_of
from evidesk_trainer.prior.examples import reworded
from evidesk_trainer.prior.logistic import FALLING, FREE, RISING, Rows, Signs, fit_logistic
from evidesk_trainer.prior.templates import statistic_pairs
from evidesk_trainer.scout.articles import Article
from evidesk_trainer.scout.samples import Sample
from evidesk_trainer.scout.training_data import TrainingData


def _signs(*, rising: str = "", falling: str = "", free: str = "", times: str = "") -> Signs:
    groups = ((rising, RISING), (falling, FALLING), (free, FREE))
    return {
        TIMES.join(filter(None, (times, name))): sign
        for names, sign in groups
        if names
        for name in names.split(", ")
    }


# The corpora's statements are all long. Each line is a short statement (`s`) or topic (`t`), model-labelled.
_SHORT_CLAIMS = Path(__file__).with_name("short_claims.txt")
_KIND = _signs(
    rising="figure, length, past, present, foreign, speech, open question",
    falling="proposal, subject, judgement",
)
_MULTILINGUAL = _signs(rising="relevance, cosine, overlap, full sentence", falling="relevance rank")
_DISPUTE = _signs(
    rising="strongest repeat, document doubts, strongest quotation * document doubts",
    falling="topic, open question, undoubted speech",
)
_REPEAT = _signs(rising="repeats, copied, disputed, continues a repeat", falling="refutes, far")
_IN_DISPUTE = _signs(
    rising="evidence, counters, length, wording, tests adjacent, on topic",
    falling="repeats adjacent, copied, document size",
)
# Each term vanishes for a broad topic, which goes by the match alone.
_OTHERWISE = {
    "statement": FREE,
    **_signs(
        times="statement",
        rising="english evidence, continues a match, named row, caveat, caveat on the subject",
        falling="off the subject, caveat * match",
    ),
}
_PENALTIES = {"kind": 0.3, "multilingual": 5, "dispute": 10, "repeat": 1, "in dispute": 10, "otherwise": 3}
# Real fact checks repeat their claim less plainly than the articles, and a missed one puts the rumour first.
# So each disputed document is also shown with its repeats muted. A pair is that factor, and a weight.
_DISPUTED = ((1, 5), (0.4, 2))


def fit_kind(data: TrainingData) -> Linear:
    random, corpora = Random(0), data.corpora
    motions = [*(topic.claim for topic in corpora.broad), *sorted({pair.claim for pair in corpora.pairs})]
    topics = [reworded(motion, random) for motion in motions for _ in range(3)]
    statements = [
        *(topic.claim for topic in corpora.specific),
        *(pair.claim for pair in statistic_pairs(len(corpora.specific) // 3, random) if pair.evidence),
        *(claim for each in (*data.articles, *data.unseen) for claim in (each.claim, *each.translations)),
    ]
    short = _SHORT_CLAIMS.read_text(encoding="utf-8").splitlines()
    short_topics, short_statements = ([line[2:] for line in short if line[0] == mark] for mark in "ts")
    groups = (
        (topics, False, 200),
        (short_topics, False, 100),
        (statements, True, 200),
        (short_statements, True, 200),
    )
    rows = [
        Rows(claim_signals(plain_claim(text)), np.array([is_statement]), weight / len(texts))
        for texts, is_statement, weight in groups
        for text in texts
    ]
    return fit_logistic(rows, _KIND, _PENALTIES["kind"])


def fit_judgement(samples: Sequence[Sample], parameters: Parameters) -> Parameters:
    """Each model is fitted on the outputs of those before it."""
    plain = [each for each in samples if each.passes.route == "multilingual" and not each.repeats.any()]
    rows = [Rows(match_signals(each.passes, each.style), each.evidence, each.weight) for each in plain]
    specific = fit_logistic(rows, _MULTILINGUAL, _PENALTIES["multilingual"])
    parameters = parameters.model_copy(
        update={"multilingual": parameters.multilingual.model_copy(update={"specific": specific})}
    )

    described = [(each, parameters.signals(each.passes, each.style)) for each in samples]
    undisputed = [
        Rows(signals, each.evidence, each.weight, signals["match"])
        for each, signals in described
        if not each.repeats.any()
    ]
    otherwise = fit_logistic(undisputed, _OTHERWISE, _PENALTIES["otherwise"])
    return fit_repeats(described, parameters).model_copy(update={"otherwise": otherwise})


def fit_repeats(described: Sequence[tuple[Sample, Signals]], parameters: Parameters) -> Parameters:
    """Fits whether a document disputes the claim, and then which of its sentences only repeat it."""
    rows = [
        Rows(
            signals | {"strongest repeat": factor * signals["strongest repeat"]},
            np.full(len(each.repeats), each.repeats.any()),
            weight * each.weight,
        )
        for each, signals in described
        for factor, weight in (_DISPUTED if each.repeats.any() else [(1, 1)])
    ]
    parameters = parameters.model_copy(
        update={"dispute": fit_logistic(rows, _DISPUTE, _PENALTIES["dispute"])}
    )
    rows = [Rows(parameters.with_dispute(signals), each.repeats, each.weight) for each, signals in described]
    return parameters.model_copy(update={"repeat": fit_logistic(rows, _REPEAT, _PENALTIES["repeat"])})


def fit_in_dispute(samples: Iterable[Sample], parameters: Parameters) -> Linear:
    rows = [
        Rows({name: signal[kept] for name, signal in signals.items()}, each.evidence[kept], each.weight)
        for each in samples
        for signals, kept in [(parameters.signals(each.passes, each.style), ~each.repeats)]
    ]
    return fit_logistic(rows, _IN_DISPUTE, _PENALTIES["in dispute"])


def fit_wording(articles: Sequence[Article]) -> dict[str, float]:
    documents = [article.document for article in articles if article.english]
    vectoriser = TfidfVectorizer(analyzer=phrases_of, use_idf=False)
    table = vectoriser.fit_transform([sentence for each in documents for sentence in each.sentences])
    gold = [index in each.evidence for each in documents for index in range(len(each.sentences))]
    # A phrase seen once says more about that article's subject than about evidence.
    common = np.flatnonzero(table.getnnz(axis=0) > 1)
    [weights] = LogisticRegression(C=5).fit(table[:, common], gold).coef_
    return dict(zip(vectoriser.get_feature_names_out()[common], weights.round(2).tolist(), strict=True))
