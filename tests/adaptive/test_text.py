import pytest

from evidesk.models.adaptive.figures import normalise
from evidesk.models.adaptive.parameters import PARAMETERS_FILE, SHIPPED, Parameters
from evidesk.models.adaptive.terms import terms_of, words_of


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


@pytest.mark.parametrize(
    ("claim", "specific"),
    [
        ("We should ban gambling", False),
        ("Nuclear power", False),
        ("The United Kingdom should have stayed in the European Union after the vote of 2016", False),
        ("Arrivals fell 12% in 2019", True),
        ("The bridge in Oslo was closed for repairs after inspectors found cracks in two pillars", True),
    ],
)
def test_the_kind_of_claim_needs_no_setting(claim, specific):
    prior = Parameters.model_validate_json((SHIPPED / PARAMETERS_FILE).read_bytes()).prior
    assert prior.specific_share(claim) == pytest.approx(float(specific), abs=0.2)
