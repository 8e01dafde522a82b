import pytest

from evidesk.models.scout.figures import normalise
from evidesk.models.scout.words import shared_pieces, terms_of, words_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Twelve per cent", "12%"),
        ("12\N{NO-BREAK SPACE}percent", "12%"),
        ("12 %", "12%"),
        ("one per cent", "1%"),
        ("twenty-one people", "21 people"),
        ("two hundred and five thousand", "205000"),
        ("1,200,000", "1200000"),
        ("£3m and 4bn", "£3 million and 4 billion"),
        ("Sept. 3rd", "september 3"),
    ],
)
def test_a_figure_has_one_spelling(text, expected):
    assert normalise(text) == expected


@pytest.mark.parametrize("text", ["no one came", "a 5m wall", "often", "5 percentage points", "in 1990, 200"])
def test_other_words_are_left_alone(text):
    assert normalise(text) == text


def test_forms_of_a_word_match():
    assert terms_of(words_of("The prices increased 1.5%")) == terms_of(
        words_of("price increase: 1.5 percent")
    )


def test_words_in_other_scripts():
    assert words_of("大桥于2019年通车") == ["大桥", "桥于", "2019", "年通", "通车"]
    assert words_of("كَتَبَ ٢٠١٩") == ["كتب", "2019"]
    assert len(words_of("सरकार किताबें देगी")) == 3


def test_pieces_match_other_forms_of_a_word():
    sentences = [words_of(text) for text in ("Die Arbeitslosenquote sank.", "Es regnet.")]
    inflected, other = shared_pieces(words_of("Arbeitslosigkeit"), sentences)
    assert (inflected > 0.4, other) == (True, 0)
