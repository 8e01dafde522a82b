import numpy as np
import pytest

from evidesk import encoder
from evidesk.encoder import MULTILINGUAL_ENCODER, encoder_for, load_encoder, load_multilingual_encoder
from evidesk.encoder.language import is_english
from evidesk.models import reader
from evidesk.models.pretraining import BERT_BASE
from evidesk.models.word_vectors import HUB_REPOSITORY
from evidesk.settings import Settings

SETTINGS = Settings(device="cpu", threads=1)
ENGLISH = [
    "The bridge was closed for repairs.",
    "Unemployment fell last year.",
    "Cats sleep most of the day.",
]


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["12,400", "3.5%"],
        ["Wind power"],
        ["Vaccines cause autism"],
        ["Thousands die in the Los Angeles heat"],
        ["Angela Merkel"],
        ["Ilse Brandt visited Bogotá"],
        ["Jan Kowalski", "Giulia Esposito", "Ngozi Okonkwo"],
        [*ENGLISH * 3, "Español", "中文", "Nous sommes tous ici"],
    ],
)
def test_english_needs_no_large_model(texts):
    assert is_english(texts)


@pytest.mark.parametrize(
    "texts",
    [
        ["Arbeitslosigkeit"],
        ["Las vacunas causan autismo"],
        ["Die Brücke wurde wegen Bauarbeiten gesperrt."],
        ["Le tabac cause le cancer"],
        ["Die WHO warnt vor einer neuen Welle"],
        ["桥"],
        ["أغلق الجسر"],
        [*ENGLISH, "Le pont a été fermé pour travaux pendant tout l'été."],
    ],
)
def test_other_languages_are_noticed(texts):
    assert not is_english(texts)


def test_every_download_has_a_pinned_revision():
    names = {
        SETTINGS.encoder,
        encoder.CROSS_ENCODER,
        MULTILINGUAL_ENCODER,
        encoder.MULTILINGUAL_CROSS_ENCODER,
    }
    assert set(encoder.REVISIONS) == names | {BERT_BASE, HUB_REPOSITORY, reader.ENGLISH}


@pytest.mark.slow
def test_english_keeps_its_vectors_and_adaptive_its_encoder():
    both = load_multilingual_encoder(SETTINGS)
    assert np.array_equal(both.encode(ENGLISH), load_encoder(SETTINGS).encode(ENGLISH))
    assert encoder.missing([*both.needs(ENGLISH), "someone/unknown"]) == ["someone/unknown"]
    assert both.needs(["桥"]) == [MULTILINGUAL_ENCODER]
    assert encoder_for("adaptive", SETTINGS).fingerprint != encoder_for("scout", SETTINGS).fingerprint


@pytest.mark.slow
@pytest.mark.parametrize(
    "translations",
    [
        [
            "El puente se cerró por obras.",
            "El paro bajó el año pasado.",
            "Los gatos duermen casi todo el día.",
        ],
        ["大桥因维修而关闭。", "去年失业率下降了。", "猫一天大部分时间都在睡觉。"],
    ],
)
def test_a_translation_is_near_its_english_sentence(translations):
    both = load_multilingual_encoder(SETTINGS)
    cosines = both.encode(translations) @ both.encode(ENGLISH).T
    assert np.diag(cosines).min() > 0.6
    assert cosines[~np.eye(3, dtype=bool)].max() < 0.3
