"""Passages, with vectors that say nothing, so that only the words decide."""

import numpy as np

from evidesk.findings import judging
from evidesk.findings.pile import Pile
from evidesk.findings.premise import pairs_of
from evidesk.findings.records import Source, SourceSentence
from evidesk.findings.selection import select_one
from evidesk.findings.statements import statements_of

REPORT = [
    "The harbour opened in 1911.",
    "Its ferry carried 84,000 passengers last year.",
    "Gulls nest on the breakwater.",
    "Storms are common in winter.",
    "The lighthouse was repainted by volunteers in spring.",
]


def source(id_, sentences, title=None):
    sentences = [SourceSentence(each) if isinstance(each, str) else each for each in sentences]
    return Source(id_, title, sentences, np.zeros((len(sentences), 2), np.float32))


def selected(text, *sources, before=(), cited=()):
    statement = statements_of([*before, text], {len(before): cited})[-1]
    return select_one(statement, np.zeros(2, np.float32), Pile(sources))


def test_each_fact_of_a_joined_statement_gets_its_passage():
    text = "The ferry carried 84,000 passengers, and volunteers repainted the lighthouse."
    assert [each.index for each in selected(text, source(1, REPORT)).passages] == [1, 4]


def test_a_passage_has_its_speaker_and_neighbours_from_its_own_source_only():
    said = [SourceSentence("We will dredge the channel.", speaker="Ada Moss"), "It is overdue."]
    selection = selected("Moss promised to dredge the channel.", source(1, REPORT), source(2, said))
    first = selection.passages[0]
    assert (first.source_id, first.speaker, first.before, first.after) == (
        2,
        "Ada Moss",
        "",
        "It is overdue.",
    )
    assert pairs_of(selection)[1][1] == "Ada Moss said: We will dredge the channel."


def test_a_statement_that_leans_on_the_last_one_is_found_by_its_words():
    sources = source(1, ["The museum closed in May."]), source(2, ["The quarry closed in May."])
    for place, id_ in (("museum", 1), ("quarry", 2)):
        selection = selected("It closed in May.", *sources, before=[f"The {place} was in trouble."])
        assert selection.passages[0].source_id == id_


def test_the_reader_gets_the_cells_that_matter_of_a_wide_row():
    columns = ("Port", *(f"Berth {letter}" for letter in "BCDEFGHJKL"), "Cranes", "Staff")
    row = SourceSentence("\t".join(["Ansel", *"1234567891", "14", "260"]), columns=columns)
    passage = pairs_of(selected("Ansel has 14 cranes.", source(1, [row])))[0][1]
    assert "Port: Ansel" in passage and "Cranes: 14" in passage and "Berth K" not in passage


def test_cited_sources_come_first_and_the_others_are_kept_beside_them():
    sources = source(1, ["The ferry is blue."]), source(2, REPORT)
    selection = selected("The ferry carried 84,000 passengers.", *sources, cited=[1])
    assert {each.source_id for each in selection.passages} == {1}
    assert selection.uncited.passages[0].text == REPORT[1]
    assert selected("The ferry carried 84,000 passengers.", *sources, cited=[2]).uncited is None


def test_the_key_changes_only_with_what_can_affect_the_finding():
    text, report = "The ferry carried 84,000 passengers last year.", source(1, REPORT)
    key = judging.key(selected(text, report))
    assert judging.key(selected(text, report, source(2, ["Cheese ripens slowly."] * 50))) == key
    assert judging.key(selected(text, source(1, [each.replace("84", "48") for each in REPORT]))) != key


def test_an_empty_pile_and_a_statement_without_words_select_without_error():
    assert selected("The ferry sank.", source(1, [])).passages == ()
    assert selected("***", source(1, REPORT)).signals["length"] == 0


def test_the_reader_is_told_how_a_right_figure_comes_from_the_source():
    sources = source(1, ["The tunnel is 12 km long.", "Tolls rose from $40 million to $52 million."])
    for text, told in {
        "The tunnel is about 7.5 miles long.": "The tunnel is 12 km (about 7.5 miles) long.",
        "The tunnel is 12 km long.": "The tunnel is 12 km long.",
        "The tunnel is 12 miles long.": "The tunnel is 12 km long.",
        "Tolls rose by 30 percent.": "Tolls rose from $40 million to $52 million (a change of 30 percent).",
    }.items():
        assert pairs_of(selected(text, sources))[1][1] == told


def test_only_one_of_the_two_readings_has_the_sentences_that_a_statement_leans_on():
    selection = selected("It opened in 1911.", source(1, REPORT), before=["Ansel has a deep harbour."])
    (_, whole), (_, best) = pairs_of(selection)
    assert best == "Ansel has a deep harbour. The harbour opened in 1911."
    assert "Ansel" not in whole


def test_a_wrong_sum_marks_the_cells_that_it_starts_from():
    columns = ("Area", "Year", "Murders")
    rows = [SourceSentence(row, columns=columns) for row in ("Telland\t2015\t754", "Telland\t2016\t1,054")]
    (reason,) = selected("Murders in Telland went from 754 to 1,054, a rise of 28%.", source(1, rows)).reasons
    assert [(mark.index, mark.column) for mark in reason.marks] == [(0, 2), (1, 2)]
