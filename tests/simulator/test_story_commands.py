"""The client's and the command line's calls for stories."""

import pytest
from typer.testing import CliRunner

from evidesk.client import ApiError, ProcessingError
from evidesk_cli.main import app
from tests.support.stories import SPEECH
from tests.support.system import REPORT


@pytest.fixture
def story(stack, token):
    def run(*arguments, answer=None, exit_code=0):
        env = {"EVIDESK_URL": stack.url, "EVIDESK_TOKEN": token}
        result = CliRunner().invoke(app, ["story", *map(str, arguments)], env=env, input=answer)
        assert result.exit_code == exit_code, result.output
        return result.stdout

    return run


def test_a_speech_goes_from_files_to_a_report(story, checker, tmp_path):
    speech, source, report = (tmp_path / name for name in ("speech.txt", "yearbook.txt", "report.html"))
    speech.write_text(SPEECH)
    source.write_text(" ".join(REPORT))
    id_ = int(story("create", "A speech"))
    story("add", id_, source)

    assert len(story("draft", id_, speech, "--pick").splitlines()) == 3
    assert story("draft", id_) == ""
    worked = int(story("claim", id_, "The council worked hard", "--sentence", 2))
    fell = checker.wait_for_checklist(id_)[0]
    checker.label(fell.best[0].document_id, fell.best[0].index, evidence=True, stance="supports")
    rows = [row.split() for row in story("checklist", id_).splitlines()[1:]]
    assert [row[1] for row in rows[:3]] == ["supported", "unread", "no_match"]
    story("report", id_, "--out", report)
    assert f"<mark>{fell.best[0].text}</mark>" in report.read_text()

    checker.add_draft(id_, SPEECH.replace("worked hard", "worked very hard"))
    draft = checker.wait_for_draft(id_)
    assert story("checklist", id_, "--no-wait").count("changed") == 1
    checker.tie_claim(id_, worked, draft_id=draft.id, sentence=2)
    assert not any(item.statement.change for item in checker.checklist(id_))
    speech.write_bytes(bytes(range(256)))
    checker.add_draft_file(id_, speech)
    with pytest.raises(ProcessingError, match="could not be read"):
        checker.wait_for_draft(id_)


def test_findings_are_printed_taken_and_dismissed(story, checker):
    id_ = checker.create_sample_story().id
    found = checker.wait_for_findings(id_)
    [cost] = [each for each in found.items if "$48 billion" in each.text]
    assert cost.finding != "agrees"
    assert cost.text in story("findings", id_, exit_code=1)

    taken = checker.take_finding(id_, cost.id, stance="contradicts")
    assert [(each.topic_id, each.state) for each in checker.checklist(id_)] == [
        (taken.topic_id, "contradicted")
    ]
    for each in found.items:
        checker.dismiss_finding(id_, each.id)
    assert cost.text not in story("findings", id_)


def test_a_source_that_contains_the_draft_is_marked_as_a_copy_or_as_evidence(story, checker, tmp_path):
    id_, transcript = checker.create_story("A speech").id, tmp_path / "transcript.txt"
    transcript.write_text(" ".join([*REPORT, SPEECH]))
    checker.add_draft(id_, SPEECH)
    checker.wait_for_draft(id_)
    story("add", id_, transcript)
    [source] = checker.story_sources(id_)
    assert source.undecided

    for answer in "copy", "evidence":
        story("mark", id_, source.id, answer)
        [marked] = checker.story_sources(id_)
        assert (marked.is_draft, marked.undecided) == (answer == "copy", False)
    story("mark", id_, source.id, "maybe", exit_code=2)


def test_reusing_moving_and_deleting_ask_first(story, checker, admin):
    topic = checker.create_topic("Arrivals fell").id
    checker.wait_for_document(checker.add_text(topic, REPORT[1], title="Yearbook").id)
    id_, colleague = checker.create_story("A speech").id, admin.create_user(f"Colleague {topic}").name
    checker.add_story_member(id_, colleague)

    source = story("reuse", id_).split()[0]
    assert "Yearbook" in story("reuse", id_, source)
    assert f"{colleague} gains the topic" in story("move", id_, topic, answer="n\n", exit_code=1)
    assert checker.story(id_).topic_ids == []
    story("move", id_, topic, "--yes")
    story("rename", id_, "Renamed")
    assert story("list").splitlines()[1].split() == [str(id_), "1", "1", "Renamed"]

    story("delete", id_, answer="y\n")
    with pytest.raises(ApiError, match="no topic"):
        checker.topic(topic)
