import pytest

from evidesk.models.scout.claims import claim_signals, plain_claim
from evidesk.models.scout.parameters import SHIPPED, Parameters


@pytest.mark.parametrize(
    ("claim", "statement"),
    [
        ("We should ban gambling", False),
        ("Should we ban gambling?", False),
        ("Nuclear power", False),
        ("The United Kingdom should have stayed in the European Union after the vote of 2016", False),
        ("Glücksspiel sollte verboten werden", False),
        ("我们应该禁止赌博", False),
        ("Arrivals fell 12% in 2019", True),
        ("Did arrivals fall 12% in 2019?", True),
        ("The water in the harbour is unacceptable", True),
        ("The mayor said that cars should be banned", True),
        ("吸烟导致肺癌", True),
    ],
)
def test_the_kind_of_claim_needs_no_setting(claim, statement):
    assert Parameters.read(SHIPPED).statement(claim) == pytest.approx(float(statement), abs=0.2)


@pytest.mark.parametrize(
    ("claim", "plain"),
    [
        ("Fact check: did it fall?", "did it fall"),
        ("¿Cayó en 2019?", "Cayó en 2019"),
        ("When did it fall?", "When did it fall?"),
        ("Obama: it fell", "Obama: it fell"),
        ("Claim:", "Claim:"),
        ("?", "?"),
    ],
)
def test_only_the_request_to_check_a_claim_is_dropped(claim, plain):
    assert plain_claim(claim) == plain


@pytest.mark.parametrize("lead", ["Says", '" Says', "Please verify this: Says"])
def test_says_with_no_speaker_is_no_report_of_speech(lead):
    assert not claim_signals(f"{lead} the dam burst")["speech"][0]
    assert claim_signals(f"{lead} Moreno said that the dam burst")["speech"][0]
