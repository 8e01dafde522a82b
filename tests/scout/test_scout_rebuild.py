import pytest

from evidesk.corpora.gold import GoldDocument, GoldPair, GoldTopic
from evidesk.encoder import MULTILINGUAL_ENCODER, encoder_for, load_encoder
from evidesk.models import load_model
from evidesk.models.base import Document
from evidesk.models.scout.networks import ROLES
from evidesk.settings import Settings
from evidesk_trainer.prior.material import Material
from evidesk_trainer.scout import rebuild
from evidesk_trainer.scout.articles import UNSEEN, Article, is_held_out, read_articles
from evidesk_trainer.scout.bridge import fit_bridge
from evidesk_trainer.scout.training_data import TrainingData
from tests.support.tiny_models import CLAIM, EVIDENCE, OTHER

pytestmark = pytest.mark.slow

SETTINGS = Settings(device="cpu", threads=1)
CLAIMS = [f"Bridge {number} fell" for number in range(6)]


def article(claim):
    sentences = (f"A post says: {claim}.", "It never fell.", "Share this.")
    return Article(claim, (), True, sentences, ("repeats", "counters", "none"))


def topic(number, claim):
    page = GoldDocument("Page", (OTHER[number], EVIDENCE[number]), frozenset({1}))
    return GoldTopic(str(number), claim, (page,))


DATA = TrainingData(
    [article(claim) for claim in CLAIMS],
    [article(f"Wall {number} fell") for number in range(2)],
    Material(
        [topic(number, CLAIM) for number in range(2)],
        [topic(number, claim) for number, claim in enumerate(CLAIMS)],
        [GoldPair(CLAIM, EVIDENCE[0], True, "train")],
    ),
    ["Water is wet."],
)


@pytest.mark.long
def test_a_rebuild_gives_a_working_model_and_resumes(tmp_path, monkeypatch):
    assert {is_held_out(claim) for claim in CLAIMS} == {True, False}
    monkeypatch.setattr(rebuild, "_EPOCHS", 1)
    monkeypatch.setattr(rebuild, "_FINAL_EPOCHS", 1)
    # It has a test of its own.
    monkeypatch.setattr(rebuild, "refit_match", lambda *_: {})
    settings = SETTINGS.model_copy(update={"data_dir": tmp_path})
    rebuild.rebuild(DATA, settings, tmp_path / "first")
    model, sentences = load_model("scout", settings, tmp_path / "first"), article("The tower fell").sentences
    vectors = encoder_for("scout", settings).encode(sentences)
    page = Document(sentences, vectors, model.prepare("The tower fell", sentences, vectors))
    assert model.scorer("The tower fell", {}).score([page])[0].argmax() != 2

    monkeypatch.setattr(rebuild, "fit_adapter", lambda *_: pytest.fail("An adapter was fitted twice."))
    rebuild.rebuild(DATA, settings, tmp_path / "second")
    assert load_model("scout", settings, tmp_path / "second").fingerprint() == model.fingerprint()


def test_both_parts_of_the_articles_and_the_unseen_ones_have_every_role():
    taught, unseen = read_articles(), read_articles(UNSEEN)
    for part in (
        [each for each in taught if each.held_out],
        [each for each in taught if not each.held_out],
        unseen,
    ):
        assert {role for each in part for role in each.roles} == set(ROLES)
    assert {each.claim for each in taught}.isdisjoint(each.claim for each in unseen)


def test_the_bridge_maps_a_text_to_its_english_vector():
    source, target = (
        load_encoder(SETTINGS, name).encode(DATA.statements) for name in (MULTILINGUAL_ENCODER, None)
    )
    assert (source @ fit_bridge(DATA, SETTINGS)["bridge"] @ target.T).item() > 0.8
