from itertools import count

import numpy as np
import pytest

from evidesk.corpora.gold import GoldDocument, GoldPair, GoldTopic
from evidesk.encoder import load_encoder
from evidesk.models import load_model
from evidesk.models.base import Document
from evidesk.models.scout.networks import NETWORKS
from evidesk.settings import Settings
from evidesk_trainer.prior import adapter, cases, examples
from evidesk_trainer.prior.material import FOLDS, Material, clean
from evidesk_trainer.prior.rebuild import rebuild
from tests.support.tiny_models import CLAIM, EVIDENCE, OTHER, tiny_bert

pytestmark = pytest.mark.slow

SHARED = "The committee found that the scheme had saved the city a great deal of money over ten years."


def topic(number, claim, documents):
    starts = count(number * 2)
    pages = [
        GoldDocument(f"Page {number}", (OTHER[i], EVIDENCE[i], OTHER[i + 1], OTHER[i + 2]), frozenset({1}))
        for _, i in zip(range(documents), starts, strict=False)
    ]
    return GoldTopic(str(number), claim, tuple(pages), "dev")


MATERIAL = Material(
    [topic(number, f"{CLAIM} in zone {number}", 2) for number in range(4)],
    [topic(number, f"Trees cut the heat by {number}% in 2020", 1) for number in range(4, 16)],
    [GoldPair(CLAIM, EVIDENCE[0], True, "train"), GoldPair(CLAIM, OTHER[0], False, "train")],
)


def test_nothing_of_a_test_set_is_fitted_on():
    page = GoldDocument("Page", (OTHER[0], SHARED, EVIDENCE[0]), frozenset({1, 2}))
    copy = GoldDocument("A test article", (SHARED,), frozenset({0}))
    pairs = [
        GoldPair("We should abolish the monarchy", EVIDENCE[1], True, "train"),
        GoldPair(CLAIM, f"In May, {SHARED.upper()} [REF]", True, "train"),
        GoldPair(CLAIM, EVIDENCE[2], True, "train"),
    ]
    cleaned = clean(Material([GoldTopic("1", CLAIM, (page, copy))], [], pairs), [SHARED])
    assert cleaned.broad[0].documents == (GoldDocument("Page", (OTHER[0], EVIDENCE[0]), frozenset({1})),)
    assert cleaned.pairs == pairs[2:]


def test_each_topic_is_in_one_fold_and_out_of_its_adapter():
    def ids(material):
        return [int(each.id) for each in material.broad + material.specific]

    folds = [MATERIAL.fold(number) for number in range(FOLDS)]
    assert sorted(number for fold in folds for number in ids(fold)) == ids(MATERIAL)
    for fold in folds:
        assert sorted(ids(fold) + ids(MATERIAL.without(fold))) == ids(MATERIAL)


def test_a_rebuild_gives_a_working_model_and_resumes(tmp_path, monkeypatch):
    tiny = str(tiny_bert(tmp_path))
    monkeypatch.setattr(adapter, "CROSS_ENCODER", tiny)
    monkeypatch.setitem(NETWORKS, "english", tiny)
    monkeypatch.setattr(examples, "_STATISTIC_CLAIMS", 2)
    settings = Settings(data_dir=tmp_path / "data", encoder=tiny, device="cpu", threads=1)

    figures = rebuild(MATERIAL, settings, tmp_path / "first")
    assert figures["specific_claims"] == len(MATERIAL.specific)
    model = load_model("adaptive", settings, tmp_path / "first")
    sentences = [OTHER[40], EVIDENCE[35], OTHER[41], OTHER[42]]
    vectors = load_encoder(settings).encode(sentences)
    page = Document(sentences, vectors, model.prepare(CLAIM, sentences, vectors))
    assert np.argmax(model.scorer(CLAIM, {}).score([page])[0]) == 1

    monkeypatch.setattr(cases, "fit_adapter", lambda *_: pytest.fail("An adapter was fitted twice."))
    assert rebuild(MATERIAL, settings, tmp_path / "second") == figures
    assert load_model("adaptive", settings, tmp_path / "second").fingerprint() == model.fingerprint()
