"""None of these texts is among the articles that the model was fitted on."""

import numpy as np
import pytest

from evidesk.catalog import GOOD_MATCH, PILE_MATCH, STRONG_MATCH
from evidesk.encoder import CROSS_ENCODER, MULTILINGUAL_CROSS_ENCODER
from evidesk.models import load_model
from evidesk.models.base import Document, LabelledDocument
from evidesk.models.scout.tables import named_rows
from tests.support.scoring import SETTINGS, prepared

pytestmark = pytest.mark.slow

CLAIM = "The Hollin dam burst and flooded three villages in May"
FACT_CHECK = [
    "A viral post claims that the Hollin dam burst and flooded three villages in May.",
    '"The Hollin dam has burst and three villages are under water," the caption reads.',
    "The valley is popular with walkers.",
    "The water authority said that the dam is intact and that no village was flooded.",
    "The pictures were taken in another country in 2011.",
    "Sign up for our newsletter.",
]
GERMAN = [
    "Im Netz wird behauptet, der Hollin-Damm sei im Mai gebrochen und habe drei Dörfer überflutet.",
    "Das Tal ist bei Wanderern beliebt.",
    "Laut der Wasserbehörde ist der Damm unversehrt, und kein Dorf wurde überflutet.",
    "Abonnieren Sie unseren Newsletter.",
]
REPORT = [
    "Annual report of the water authority",
    "The Hollin dam burst on 12 May, and three villages were flooded.",
    "Water bills rose by 4%.",
    "The board met six times.",
]
ARRIVALS = [
    "A viral post claims that arrivals fell 12% in 2019.",
    "The harbour opened in 1911.",
    "Official figures show that arrivals rose 3% that year.",
    "The museum shop sells postcards.",
]
WELLS = [
    "A leaflet claims that the water from the town's wells is unsafe.",
    "Tests by the county laboratory found nothing harmful in any of the wells.",
    "The market is held on Fridays.",
]
DISTRICTS = ("Alder", "Brook End", "Cray", "Dunwich", "Eastmoor", "Fen", "Garth", "Holloway", "Inch", "Jura")
UNRELATED = [
    "Whisk the eggs with the sugar.",
    "There is no evidence that resting the dough helps.",
    "Serve warm.",
]


def suggestions(claim, sentences):
    document, scorer = prepared(claim, sentences), load_model("scout", SETTINGS).scorer(claim, {})
    return scorer.score([document])[0], np.flatnonzero(document.repeats).tolist(), scorer.threshold


def test_a_denial_comes_first_and_repeats_are_set_apart():
    scores, repeats, threshold = suggestions(CLAIM, FACT_CHECK)
    assert (scores.argmax(), repeats) == (3, [0, 1])
    assert scores[3] >= GOOD_MATCH
    assert scores[4] > scores[[0, 1, 2, 5]].max()
    assert scores[[0, 1, 2, 5]].max() < threshold


@pytest.mark.parametrize(
    ("sentences", "claim", "reworded"),
    [
        (FACT_CHECK, CLAIM, f"{CLAIM}?"),
        (FACT_CHECK, CLAIM, "Fact check: did the Hollin dam burst and flood three villages in May?"),
        (FACT_CHECK, CLAIM, f"Please verify whether t{CLAIM[1:]}"),
        (FACT_CHECK, CLAIM, "The Hollin dam collapsed and inundated three villages in May"),
        (ARRIVALS, "Arrivals fell 12% in 2019", "Arrivals fell 12% in 2019?"),
        (ARRIVALS, "Arrivals fell 12% in 2019", "Fact check: did arrivals fall 12% in 2019?"),
        (
            WELLS,
            "The water from the town's wells is unsafe",
            "The water from the town's wells is unacceptable",
        ),
        (GERMAN, "Der Hollin-Damm ist im Mai gebrochen", "Ist der Hollin-Damm im Mai gebrochen?"),
    ],
)
def test_a_question_a_prefix_or_a_synonym_leaves_the_ranking_alike(sentences, claim, reworded):
    (before, repeats, threshold), (after, *_) = (suggestions(each, sentences) for each in (claim, reworded))
    assert after.argmax() == before.argmax() not in repeats
    assert after.max() == pytest.approx(before.max(), abs=0.2)
    assert repeats and after[repeats].max() < threshold


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        (
            "Moreno told Channel 5 that he was frustrated by the failure of the housing bill",
            "Luis Moreno has told Channel 5 that the failure of the housing bill left him frustrated.",
        ),
        (
            'Moreno said "we have let young families down"',
            '"We have let young families down," Moreno said on Tuesday.',
        ),
    ],
)
@pytest.mark.parametrize("last", ["His term ends next year.", "A spokesman declined to comment."])
def test_where_the_claim_is_that_someone_said_it_their_saying_it_is_evidence(claim, sentence, last):
    sentences = ["The interview was recorded at the palace.", sentence, last]
    scores, repeats, _ = suggestions(claim, sentences)
    assert (scores.argmax(), repeats) == (1, [])
    assert scores[1] >= STRONG_MATCH


def test_a_post_that_puts_words_in_someones_mouth_is_still_a_repeat():
    sentences = [
        'A viral post claims that Moreno said "we have let young families down".',
        "The quotation is fake: the transcript shows that he never said it.",
        "His term ends next year.",
    ]
    scores, _, threshold = suggestions('Moreno said "we have let young families down"', sentences)
    assert scores[1] >= threshold > scores[0]


def test_a_sources_own_caveat_ranks_well():
    sentences = [
        "Fishing licences by district",
        *(f"District: {name}; Annual: {len(name) * 911:,}; Daily: {len(name) * 87}" for name in DISTRICTS),
        "These statistics give the number of fishing licences issued.",
        "They do not represent the number of anglers.",
        "Printed on recycled paper.",
        "The office is closed on public holidays.",
    ]
    scores, _, _ = suggestions("Some 60,000 people went fishing last year", sentences)
    assert len(sentences) - 3 in np.argsort(-scores)[:3]


def test_a_source_that_states_the_fact_is_no_repeat():
    scores, repeats, _ = suggestions(CLAIM, REPORT)
    assert (scores.argmax(), repeats) == (1, [])
    assert scores[1] >= max(STRONG_MATCH, PILE_MATCH)


def test_the_answer_to_a_question_is_no_repeat_of_it():
    sentences = ["Some scholars claim that the Hollin dam burst in May 1911.", *UNRELATED]
    scores, repeats, _ = suggestions("When did the Hollin dam burst?", sentences)
    assert scores[0] >= GOOD_MATCH and repeats == []


def test_a_close_match_with_another_figure_is_suggested_even_beside_a_repeat():
    sentences = [
        "Arrivals fell 3% in 2019.",
        "A viral post claims that arrivals fell 12% in 2019.",
        *UNRELATED,
    ]
    scores, repeats, threshold = suggestions("Arrivals fell 12% in 2019", sentences)
    assert (np.flatnonzero(scores >= threshold).tolist(), repeats) == ([0], [1])


@pytest.mark.parametrize("claim", [CLAIM, "Der Hollin-Damm ist im Mai gebrochen"])
def test_an_unrelated_source_has_no_good_match(claim):
    scores, repeats, threshold = suggestions(claim, UNRELATED)
    assert scores.max() < threshold
    assert repeats == []


@pytest.mark.parametrize(
    "claim", [CLAIM, "Der Hollin-Damm ist im Mai gebrochen und hat drei Dörfer überflutet"]
)
def test_a_german_refutation_is_found_in_either_language(claim):
    scores, repeats, threshold = suggestions(claim, GERMAN)
    assert (np.flatnonzero(scores >= threshold).tolist(), repeats) == ([2], [0])


def test_only_other_languages_need_the_large_reader():
    model = load_model("scout", SETTINGS)
    assert model.needs(CLAIM, REPORT) == [SETTINGS.encoder, CROSS_ENCODER]
    assert MULTILINGUAL_CROSS_ENCODER in model.needs(CLAIM, GERMAN)


@pytest.mark.parametrize("name", ["scout", "adaptive"])
@pytest.mark.parametrize("claim", [CLAIM, "We should remove old dams"])
def test_reading_in_parts_ends_as_reading_at_once(name, claim):
    sentences, model = FACT_CHECK + REPORT, load_model(name, SETTINGS)
    whole = prepared(claim, sentences, name)
    begun = model.prepare_part(claim, sentences, whole.vectors, (), [7, 3], {})
    assert np.flatnonzero(~Document(sentences, whole.vectors, begun).unread).tolist() == [3, 7]
    assert set(np.argsort(-begun["prior"])[:2]) == {3, 7}
    ended = model.prepare_part(claim, sentences, whole.vectors, (), range(len(sentences)), begun)
    assert ended.keys() == whole.features.keys()
    for key, array in ended.items():
        np.testing.assert_allclose(array, whole.features[key], atol=1e-4)


def test_an_acceptance_never_raises_a_repeat():
    model, document = load_model("scout", SETTINGS), prepared(CLAIM, FACT_CHECK)
    weights = model.fit(CLAIM, [LabelledDocument(document, {2: True}, finished=False)])
    before, after = (model.scorer(CLAIM, each).score([document])[0] for each in ({}, weights))
    assert after[3] > before[3]
    assert (after[:2] <= before[:2]).all()


def test_the_row_that_a_claim_names_is_suggested_even_if_its_figure_differs():
    rows = [f"Year: {year}; Ships: {year % 97}; Tonnes: {year * 7:,}" for year in range(1990, 2020)]

    scores, _, threshold = suggestions("The harbour handled a million tonnes in 2004", rows)

    assert scores.argmax() == 14
    assert scores[14] >= max(GOOD_MATCH, threshold)


@pytest.mark.parametrize(
    ("claim", "rows", "named"),
    [
        ("Texas had 9 in May", ["Utah\t9", "Texas\t4", "Texas had none."], [1]),
        ("Texas had 9 in May", ["State: Texas; Month: April", "State: Texas; Month: May"], [1]),
        ("It came 1st with 1 vote", ["Rank: 1; Name: Ann", "Rank: 2; Name: Bo"], []),
        ("It fell in 2019", [f"Year: 2019; Port: {name}" for name in "ABCDEF"], []),
        ("It fell in 2019", ["Year: 201; Ships: 2019", "2019: it fell"], []),
    ],
)
def test_a_claim_names_a_row_by_its_whole_first_cell(claim, rows, named):
    assert np.flatnonzero(named_rows(claim, rows)).tolist() == named
