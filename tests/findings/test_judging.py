"""From readings to findings. The reader is a stand-in, except in the tests marked slow."""

from dataclasses import replace

import numpy as np
import pytest

from evidesk.encoder import load_multilingual_encoder
from evidesk.findings.judging import judge, judge_with, needs
from evidesk.findings.pile import Pile
from evidesk.findings.records import Passage, Reason, Selection, Source, SourceSentence, Statement
from evidesk.findings.selection import select
from evidesk.findings.statements import statements_of
from evidesk.models.reader import Inference
from evidesk.models.reader_heads import Heads
from evidesk.settings import Settings

SETTINGS = Settings(device="cpu", threads=1)
# One state, which is 1 for a token that the passage lacks.
HEADS = Heads(
    {name: np.zeros(3, np.float32) for name in ("wrong", "contradicted", "no_claim")}
    | {"wrong_word": np.array([12, -6], np.float32)},
    {
        "wrong": {"bias": 0, "whole_worst_word": 2},
        "contradicted": {"bias": -1},
        "no_claim": {"bias": -9},
        "wrong_unread": {"bias": -3, "any_differs": 6},
    },
)
FERRY = "The ferry that was built in the spring has carried cattle"
DIFFERENCE = Reason("figure", 0, 3, "The source has 12", exact=True)


def read(pairs):
    def inference(claim, passage):
        words = claim.split()
        ends = np.cumsum([len(word) + 1 for word in words]) - 1
        states = np.array([0, *(word not in passage.split() for word in words)], np.float32)
        spans = np.column_stack([ends - [len(word) for word in words], ends])
        return Inference(np.zeros(3, np.float32), states[:, None, None], spans)

    return [inference(*pair) if len(pair[1]) < 2000 else None for pair in pairs]


def selection(text, passage, source_id=1, **statement):
    signals = {"is_row": 0.0, "has_figure": 0.0, "any_differs": 0.0, "cosine": 0.0}
    return Selection(Statement(text, **statement), (Passage(source_id, "Log", 0, passage),), signals=signals)


def differing(selection):
    return replace(selection, reasons=(DIFFERENCE,), signals=selection.signals | {"any_differs": 1.0})


def finding(selection):
    return judge_with([selection], read, HEADS)[0]


def test_a_flag_marks_the_words_that_the_reader_doubts():
    assert finding(selection(FERRY, FERRY)).finding == "agrees"
    found = finding(selection(FERRY.replace("built", "sold off"), FERRY))
    (reason,) = found.reasons
    assert (found.finding, reason.start, reason.end, reason.exact) == ("not_found", 19, 27, False)
    assert found.risk > 0.9 and "“sold off”" in reason.text


def test_a_flag_with_an_exact_difference_is_differs_whatever_the_reader_misses():
    assert finding(differing(selection(FERRY.replace("built", "sold off"), FERRY))).finding == "differs"


def test_an_exact_difference_is_never_called_agrees():
    found = finding(differing(selection(FERRY, FERRY)))
    assert (found.finding, found.reasons) == ("unsure", (DIFFERENCE,))


@pytest.mark.parametrize(
    "unread",
    [
        selection("Der Hafen ist im Winter geschlossen.", "Der Hafen ist im Winter geschlossen."),
        selection(FERRY, "El puerto de la ciudad cierra en el invierno por las tormentas."),
        selection("Hafen zu", "Hafen zu", language="de"),
        selection(FERRY, f"{FERRY} and " * 50),
    ],
    ids=["German", "Spanish source", "short German", "too long"],
)
def test_what_the_reader_cannot_read_is_unsure_unless_an_exact_comparison_fails(unread):
    found = finding(unread)
    assert (found.finding, found.reasons[0].kind) == ("unsure", "unread")
    assert finding(differing(unread)).finding == "differs"


def test_a_statement_too_long_to_compare_is_unsure_however_calm_the_reader():
    found = finding(selection(" ".join([FERRY] * 40), FERRY))
    assert (found.finding, found.reasons[0].kind) == ("unsure", "unread")


def test_a_draft_in_another_language_needs_no_download():
    assert needs([selection("Hafen zu", "Hafen zu", language="de")], SETTINGS) == []


def test_a_cited_source_that_fails_where_another_backs_the_statement_is_reported():
    cited = selection(FERRY, "The ferry that was there is blue", cited=(1,))
    found = finding(replace(cited, uncited=selection(FERRY, FERRY, 2, cited=(1,))))
    assert found.finding == "not_found"
    assert found.reasons[0].text == "The cited source doesn't back this, but Log does"
    assert [each.source_id for each in found.passages] == [2, 1]


def test_without_sources_nothing_agrees():
    assert finding(Selection(Statement(FERRY), ())).finding == "not_found"
    assert finding(Selection(Statement("* * *"), ())).finding == "nothing_to_check"


@pytest.mark.slow
def test_the_shipped_models_find_errors_in_a_draft_that_they_were_not_fitted_on():
    texts = [
        "The Tarn bridge reopened on Monday after repairs that cost $12 million.",
        '"Drivers have been extremely patient with us," said Olga Brandt, the chief engineer.',
        "The work was delayed for a year by a shortage of steel.",
        "About 30,000 vehicles cross the bridge each day.",
    ]
    expected = {
        "A lack of steel held up the repairs for a year.": "agrees",
        "The repairs to the Tarn bridge cost $21 million.": "differs",
        "“Drivers have been extremely rude to us,” said Olga Brandt.": "differs",
        "Cyclists are planning a protest outside the town hall.": "not_found",
        "Good things, it seems, take time.": "nothing_to_check",
    }
    vectors = load_multilingual_encoder(SETTINGS).encode(texts)
    pile = Pile([Source(1, "Bridge reopens", [SourceSentence(each) for each in texts], vectors)])
    found = judge(select(statements_of(list(expected)), pile, SETTINGS), SETTINGS)
    assert {text: each.finding for text, each in zip(expected, found, strict=True)} == expected
