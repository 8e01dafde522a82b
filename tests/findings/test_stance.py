import pytest

from evidesk.models import stance
from evidesk.settings import Settings

SETTINGS = Settings(device="cpu", threads=1, stances=True)


def test_another_language_gets_no_stance_and_needs_no_model():
    claim, sentences = "Der Hafen ist im Winter geschlossen.", ["Der Hafen ist das ganze Jahr offen."]
    assert (stance.needs(claim, sentences, SETTINGS), stance.stances(claim, sentences, SETTINGS)) == (
        [],
        [None],
    )


@pytest.mark.slow
def test_a_stance_is_given_only_for_a_sentence_that_decides_and_is_read_whole():
    claim = "The harbour is closed in winter."
    sentences = {
        "The harbour shuts every winter, and opens again in spring.": "supports",
        "The harbour is never closed in winter.": "contradicts",
        "The harbour has a fish market and a lighthouse.": None,
        f"The claim that the harbour is closed in winter, {'as they say, ' * 150}is false.": None,
    }
    assert stance.stances(claim, list(sentences), SETTINGS) == list(sentences.values())
