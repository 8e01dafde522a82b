"""What a checker sees, with the real transformers and the shipped parameters. All the text is invented."""

from functools import cache

import numpy as np
import pytest
from safetensors.numpy import load, save

from evidesk.encoder import load_encoder
from evidesk.models import load_model
from evidesk.models.base import Document, LabelledDocument
from evidesk.models.scout.parameters import SHIPPED
from evidesk.settings import Settings
from tests.support.tiny_models import tiny_bert

pytestmark = pytest.mark.slow

SETTINGS = Settings(device="cpu")
GAMBLING = "We should ban gambling"
CASINO = (
    "The casino on the harbour opened in 1998.",
    "It has forty tables and a restaurant on the top floor.",
    "Roulette is played with a wheel and a small ball.",
    "Buses leave from the station every twenty minutes.",
    "A university study found that bankruptcies rose by a fifth in counties that legalised gambling.",
    "The effect was largest among the poorest households.",
    "Professor Lind argues that problem gambling destroys families and drives addicts to crime.",
    "The building was designed by a local firm.",
    "Its car park is closed on Sundays.",
    "Economists at the institute concluded that a ban would only push gamblers towards illegal operators.",
    "The mayor cut the ribbon.",
    "Sign up for our newsletter.",
)
BETTING = (
    "Betting shops are a common sight in the old town.",
    "Most open at nine.",
    "Researchers reported that people who gamble online are three times as likely to fall into debt.",
    "The oldest shop has a green door.",
    "Horse races are shown on large screens.",
    "Counties that allowed casinos saw many more people go bankrupt, according to academics.",
    "A health charity warns that gambling addiction is linked to depression and suicide.",
    "Tea is served free of charge.",
)
BAKING = (
    "Heat the oven to 200 degrees.",
    "Mix the flour, salt and water in a large bowl.",
    "Leave the dough to rise for two hours.",
    "Bake until the crust is golden.",
    "The loaf keeps for three days.",
)


@cache
def document(claim, sentences, settings=SETTINGS):
    vectors = load_encoder(settings).encode(sentences).astype(np.float16).astype(np.float32)
    features = load_model("adaptive", settings).prepare(claim, sentences, vectors)
    return Document(sentences, vectors, load(save(features)))


def judge(claim, sentences, *labelled, settings=SETTINGS):
    """Scores and suggested places, after labelled of (sentences, labels, finished)."""
    model = load_model("adaptive", settings)
    weights = model.fit(
        claim, [LabelledDocument(document(claim, text, settings), *rest) for text, *rest in labelled]
    )
    scorer = model.scorer(claim, load(save(weights)))
    [scores] = scorer.score([document(claim, sentences, settings)])
    return scores, set(np.flatnonzero(scores >= scorer.threshold).tolist())


@pytest.mark.parametrize("step", [1, -1])
def test_contradiction_and_paraphrase_outrank_an_unrelated_figure(step):
    evidence = ("Arrivals rose 3% in 2019.", "Arrivals were down twelve per cent.")
    others = ("The hotel adds a 12% service charge.", "In 2019, 12% of teachers left their jobs.", *BAKING)
    page = (others[0], evidence[0], *others[1:], evidence[1])[::step]
    scores, suggested = judge("Arrivals fell 12% in 2019", page)
    assert {page[index] for index in np.argsort(-scores)[:2]} == set(evidence)
    assert {page[index] for index in suggested} == set(evidence)


def test_a_broad_topic_gets_both_sides_with_no_labels():
    scores, suggested = judge(GAMBLING, CASINO)
    assert {6, 9} <= suggested <= {4, 5, 6, 9}
    assert scores[[4, 6, 9]].min() > scores[[0, 1, 2, 3, 7, 8, 10, 11]].max()


@pytest.mark.parametrize("claim", [GAMBLING, "Arrivals fell 12% in 2019", "Nuclear power"])
def test_an_unrelated_page_gets_no_suggestions(claim):
    assert not judge(claim, BAKING)[1]


def test_a_sentence_gains_from_evidence_in_its_own_paragraph():
    vectors, model = document(GAMBLING, CASINO).vectors, load_model("adaptive", SETTINGS)
    joined, apart = (
        model.prepare(GAMBLING, CASINO, vectors, [0, 0, 0, 0, *middle, 4, 4, 5, 6, 6])["prior"][5]
        for middle in ([1, 1, 3], [1, 2, 3])
    )
    assert joined > apart


def test_a_mark_raises_its_continuation_most():
    before, _ = judge(GAMBLING, CASINO)
    after, suggested = judge(GAMBLING, CASINO, (CASINO, {4: True}, False))
    assert 5 in suggested
    assert after[5] > 2 * before[5]
    assert after[11] < 1.5 * before[11] and 11 not in suggested


def test_a_mark_raises_similar_sentences_in_other_documents():
    before, _ = judge(GAMBLING, BETTING)
    after, _ = judge(GAMBLING, BETTING, (CASINO, {4: True}, False))
    assert after[5] > 1.2 * before[5]
    assert np.argmax(after / before) == 5


def test_a_rejection_lowers_similar_sentences():
    before, _ = judge(GAMBLING, BETTING)
    after, _ = judge(GAMBLING, BETTING, (CASINO, {4: False}, False))
    assert np.argmin(after / before) == 5


@pytest.mark.parametrize(
    "labelled",
    [
        [(CASINO, {4: True}, False)],
        [(CASINO, {11: True}, False)],
        [(CASINO, {4: False}, False)],
        [(CASINO, dict.fromkeys(range(12), True), True)],
        [(CASINO, dict.fromkeys(range(12), False), False)],
        [(CASINO, {}, True), (BAKING, {}, True)],
    ],
)
def test_one_label_or_one_class_never_collapses_suggestions(labelled):
    _, suggested = judge(GAMBLING, BETTING, *labelled)
    assert suggested & {2, 5, 6}
    assert not suggested & {1, 3, 7}


def test_it_works_with_another_encoder(tmp_path):
    settings = Settings(encoder=str(tiny_bert(tmp_path)), device="cpu")
    scores, _ = judge(GAMBLING, BETTING, (CASINO, {4: True}, True), settings=settings)
    assert np.argmax(scores) in {2, 5, 6}
    assert load_model("adaptive", settings).fingerprint() != load_model("adaptive", SETTINGS).fingerprint()


def test_the_shipped_parameters_are_small():
    assert 0 < sum(file.stat().st_size for file in SHIPPED.iterdir()) < 10_000_000
