"""The corpus readers, the written stories and the measures."""

import json

import pytest

from evidesk.corpora.drafts import GoldStatement, read_draft
from evidesk.corpora.statements import read_statements, thinned
from evidesk.errors import BadInputError
from evidesk.findings.records import Finding, Passage
from evidesk_ingest.extract import extract
from evidesk_simulator.evaluation.findings import Outcome, summary
from evidesk_trainer.findings.stories import read_stories


def corpus(tmp_path, *records):
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    return read_statements(path)


def test_summedits_puts_the_error_in_the_edited_sentence(tmp_path):
    summaries = {"original_summary": "It rained. We left early.", "summary": "It rained. We left late."}
    name, (draft,) = corpus(tmp_path, {"doc": "Rain fell. All went home.", "label": 0, **summaries})
    assert (name, draft.wrong, len(draft.sources[0])) == ("SummEdits", True, 2)
    assert [(each.truth, each.spans) for each in draft.statements] == [("agrees", ()), ("wrong", ((8, 12),))]


def test_ragtruth_gives_each_span_to_its_sentence_and_can_be_thinned(tmp_path):
    error = {"start": 19, "end": 23, "label_type": "Evident Conflict"}
    response = {"response": "It rained. We left late. So did they.", "labels": [error]}
    _, drafts = corpus(tmp_path, {"source_id": 1, "source": "Rain fell.", "responses": [response]})
    assert drafts[0].statements[1] == GoldStatement("We left late.", "differs", "", ((8, 12),))
    assert sorted(each.truth for each in thinned(drafts, 1)[0].statements) == ["agrees", "differs", "unknown"]


def test_an_unknown_corpus_and_a_broken_record_are_named(tmp_path):
    with pytest.raises(BadInputError, match="none of SummEdits"):
        corpus(tmp_path, {"text": "It rained."})
    with pytest.raises(BadInputError, match="line 2 lacks a field"):
        corpus(tmp_path, {"claim": "A.", "evidence": "B.", "label": "support"}, {"claim": "A."})


def test_a_draft_reads_its_sources_and_names_one_that_is_missing(tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources/log.txt").write_text("Rain fell all day. All went home.")
    lines = [
        {"sentence": "It snowed.", "right": False, "source": "other.txt"},
        {"sentence": "Alas.", "right": None},
    ]
    (tmp_path / "truth.json").write_text(json.dumps(lines))
    with pytest.raises(BadInputError, match=r"other\.txt"):
        read_draft(tmp_path, extract)
    (tmp_path / "other.txt").write_text("It was cold.")
    draft = read_draft(tmp_path, extract, [tmp_path])
    assert [len(each) for each in draft.sources] == [2, 1]
    assert [each.truth for each in draft.statements] == ["wrong", "nothing_to_check"]


def test_a_spoilt_sentence_of_a_story_marks_its_wrong_words():
    statements = {each.text: each for draft in read_stories() for each in draft.statements}
    wrong = statements["Voters go to the polls on November 17."]
    assert (wrong.truth, wrong.text[slice(*wrong.spans[0])]) == ("differs", "17")
    assert not any(set("{|}") & set(text) for text in statements)


def test_the_summary_counts_unsure_as_neither_flagged_nor_agreed():
    passages = (Passage(1, None, 0, "Rain fell (2019)."),)
    outcomes = [
        Outcome("", GoldStatement("", truth, "figure", (), (key,)), Finding(finding, risk, (), passages))
        for truth, finding, risk, key in [
            ("wrong", "differs", 0.9, "(2019"),
            ("wrong", "unsure", 0.3, "Rain.*2019"),
            ("wrong", "agrees", 0.1, "Snow"),
            ("agrees", "agrees", 0.2, "Snow"),
        ]
    ]
    assert {
        "AUC of risk: 0.667",
        "Errors flagged: 1 of 3 (33%)",
        "Errors called agrees: 1 of 3 (33%)",
        "Right statements flagged: 0 of 1 (0%)",
        "Deciding passage first: 2 of 4 (50%)",
        "  figure: 1 of 3",
    } <= set(summary(outcomes))
