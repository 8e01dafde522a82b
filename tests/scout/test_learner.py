"""The learner on made-up arrays, as the trainer and the predictor see it."""

import numpy as np
import pytest
from scipy.special import logit

from evidesk.arrays import pack, unpack
from evidesk.corpora.metrics import average_precision
from evidesk.models import load_model
from evidesk.models.base import Document, Label, LabelledDocument, base_weights
from evidesk.models.scout.learner.migration import migrated
from evidesk.models.scout.learner.version import Version
from evidesk.models.scout.words import hashed_phrases
from evidesk.models.stack import Stack
from evidesk.settings import Settings

CLAIM = "We should plant trees"
EVIDENCE = range(0, 100, 10)


@pytest.fixture(scope="module")
def model():
    return load_model("scout", Settings())


def document(seed, cue=None):
    """The prior knows nothing of it. Its evidence has a word, or a direction, in common."""
    random = np.random.default_rng(seed)
    words = [[str(word) for word in row] for row in random.integers(0, 3000, (100, 8))]
    vectors = random.normal(size=(100, 384)).astype(np.float32)
    for index in EVIDENCE:
        words[index] += ["root", "damage"] * (cue == "word")
        vectors[index, 0] += 10 * (cue == "direction")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    features = {
        "prior": np.full(100, -3, np.float32),
        "passages": np.arange(100) // 4,
        **hashed_phrases(words),
    }
    return Document([" ".join(row) for row in words], vectors, features)


def finished(count, cue=None, evidence=EVIDENCE):
    return [
        LabelledDocument(document(seed, cue), dict.fromkeys(evidence, True), True) for seed in range(count)
    ]


@pytest.mark.parametrize("cue", ["word", "direction"])
def test_it_learns_what_the_prior_does_not_know(model, cue):
    [scores] = model.scorer(CLAIM, model.fit(CLAIM, finished(3, cue))).score([document(99, cue)])
    assert average_precision(np.isin(range(100), EVIDENCE), scores) > 0.8


def scores(model, weights, *documents):
    return model.scorer(CLAIM, weights).score(documents)


@pytest.mark.parametrize("cue", ["word", "direction"])
def test_labels_in_open_documents_teach_it_too(model, cue):
    labels = [Label(document(seed, cue), i, i in EVIDENCE) for seed in range(3) for i in range(0, 100, 5)]
    [found] = scores(model, model.update(CLAIM, {}, labels), document(99, cue))
    assert average_precision(np.isin(range(100), EVIDENCE), found) > 0.6


def test_only_finishing_makes_unlabelled_sentences_negative(model):
    assert len(model.fit(CLAIM, [LabelledDocument(document(0), {0: True}, True)])["rejected"]) > 50
    assert not base_weights(model.fit(CLAIM, [LabelledDocument(document(0), {0: True}, False)]))


def test_a_label_moves_its_paragraph_and_its_neighbours_in_its_own_document_only(model):
    marked = document(0)
    twin = Document([*marked.sentences[:-1], "another ending"], marked.vectors, marked.features)
    weights = model.update(CLAIM, {}, [Label(marked, 10, True), Label(marked, 90, False)])
    own, other = scores(model, weights, marked, twin)
    gain = own / other
    assert gain[11] > gain[12] > gain[30] > 1 > gain[91]


def test_updates_one_at_a_time_through_storage_equal_one_update(model):
    base, documents = model.fit(CLAIM, finished(2)), [document(7), document(8)]
    labels = [Label(documents[i % 2], i * 7 % 100, i % 3 == 0) for i in range(30)]
    weights = base
    for label in labels:
        before = pack(weights)
        earlier, weights = weights, unpack(pack(model.update(CLAIM, weights, [label])))
        assert pack(earlier) == before
    assert pack(weights) == pack(model.update(CLAIM, base, labels))
    assert pack(base_weights(weights)) == pack(base)


def test_a_stack_gives_each_document_the_scores_that_it_has_alone(model):
    empty = Document([], features=model.prepare(CLAIM, [], np.empty((0, 384), np.float32)))
    documents = [empty, *map(document, range(60)), empty]
    base = model.fit(CLAIM, finished(2))
    weights = model.update(CLAIM, base, [Label(documents[1], 99, True), Label(documents[50], 0, False)])
    stack, scorer = Stack.of(iter(documents)), model.scorer(CLAIM, weights)
    together = stack.split(scorer.rescore(stack, model.scorer(CLAIM, base).base_logits(stack)))
    for each, own in zip(documents, together, strict=True):
        np.testing.assert_allclose(own, scorer.score([each])[0], atol=1e-5)
    assert scorer.score([]) == []


def test_sentences_without_words_can_be_labelled(model):
    features = {"prior": np.zeros(2, np.float32), "passages": np.arange(2), **hashed_phrases([[], []])}
    blank = Document(["*", "*"], np.zeros((2, 384), np.float32), features)
    weights = model.fit(CLAIM, [LabelledDocument(blank, {0: True}, finished) for finished in (True, False)])
    assert scores(model, weights, blank)[0][0] > 0.5


def test_weights_stay_small_and_repeatable_with_many_labels(model):
    labelled = finished(200)
    stored = pack(model.fit(CLAIM, labelled, seed=1))
    assert len(stored) < 200_000
    assert stored == pack(model.fit(CLAIM, labelled, seed=1))


def test_the_threshold_follows_how_much_the_checker_marks(model):
    def threshold(evidence):
        return model.scorer(CLAIM, model.fit(CLAIM, finished(5, evidence=evidence))).threshold

    assert threshold(range(30)) < model.scorer(CLAIM, {}).threshold == threshold([]) < threshold([0])


def test_the_sifted_labels_of_release_0_2_0_keep_their_effect(model):
    here = document(0)
    first = here.features["phrases"][: here.features["phrase_starts"][1]]
    old = {
        "sifted.phrases": first,
        "sifted.phrase_weights": np.tile(np.float16([0.25, 0]), (len(first), 1)),
        "sifted.directions": np.column_stack([here.vectors[20], np.zeros(384)]).astype(np.float32),
        "sifted.offsets": np.float32([0.5, 0]),
        "sifted.marks": np.array([[here.key, 99]]),
        "sifted.alphas": np.float32([0.5]),
    }
    distances = np.arange(99, -1, -1)
    nearness = 0.3 + (distances < 4) + np.exp(-distances / 3) + 0.6 * np.exp(-distances / 20)
    expected = here.vectors @ here.vectors[20] - 0.5 + 0.5 * nearness
    expected[0] += 0.25 * len(first) ** 0.5

    [found] = Version(migrated(old), None, 0.1).score([here])

    # Hashed phrases now share fewer buckets, so a few other sentences move a little.
    assert logit(found) + 3 == pytest.approx(expected, abs=0.15)


def test_the_marks_of_an_earlier_adaptive_still_raise_their_neighbours(model):
    here, base = document(0), model.fit(CLAIM, finished(2))
    old = base | {"marks": np.array([[here.key, 50, 1], [here.key, 10, 0]])}
    [before], [after] = (scores(model, weights, here) for weights in (base, migrated(old)))
    assert np.argmax(logit(after) - logit(before)) == 50
    assert after[51] > 2 * before[51]
