import pytest
from sqlalchemy import select

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import Base, Vectors
from tests.support.stories import Story
from tests.support.system import REPORT

OTHER = ["The lighthouse was painted white.", "Its keeper retired in spring."]


def source_of(checker, document):
    return checker.read(f"/documents/{document}")["source_id"]


def move(story, topic, **body):
    return story.checker.post(f"{story.path}/claims/{topic}/move", json=body)


def test_every_table_that_hangs_on_a_source_is_copied_with_it():
    hanging = {
        table
        for table in Base.metadata.sorted_tables
        for key in table.foreign_keys
        if key.column.table.name == "sources"
    }

    left_behind = {table.name for table in hanging if "source_id" not in table.primary_key.columns}
    # Who handed a source in is for its first team alone to know.
    assert left_behind == {"documents", "supplied"}


def test_a_reused_source_is_a_copy_that_needs_no_reading(system, checker):
    theirs = checker.topic()
    checker.post(
        f"/topics/{theirs}/documents", files={"file": ("arrivals.txt", b"Arrivals fell. It rained.")}
    )
    system.work(Kind.EXTRACT)
    [original] = checker.read(f"/topics/{theirs}/documents")["items"]
    checker.label(original["id"], 0)
    with system.database.write() as session:
        session.add(Vectors(source_id=original["source_id"], key="an encoder", arrays=b"its vectors"))
    viewer = checker.invite(theirs, "viewer")
    story = Story(viewer)
    topic = story.claim("Arrivals fell")
    [offered] = viewer.read("/sources")["items"]

    added = story.post("/reused-sources", source_id=offered["id"])

    copy = story.documents(topic)[added["id"]]
    assert (added["status"], added["duplicate"], system.jobs(Kind.EXTRACT)) == ("ready", False, [])
    with system.database.read() as session:
        assert session.scalar(select(Vectors.arrays).filter_by(source_id=added["id"])) == b"its vectors"
    assert story.post("/reused-sources", source_id=offered["id"]) == added | {"duplicate": True}
    expected = viewer.read(f"/documents/{original['id']}")["sentences"]
    checker.ok("PATCH", f"/documents/{original['id']}", json={"title": "Their new title"})
    checker.ok("DELETE", f"/topics/{theirs}")
    now = viewer.read(f"/documents/{copy}")
    assert (now["title"], now["sentences"], now["added_by"]) == ("arrivals.txt", expected, None)
    assert viewer.get(f"/documents/{copy}/original").content == b"Arrivals fell. It rained."
    assert viewer.read(f"/topics/{topic}/evidence", scope="team")["passages"] == []


def test_a_topic_reuses_a_source_unless_it_is_unread_or_withdrawn(checker):
    first, second = checker.topic(), checker.topic()
    good, withdrawn = checker.add(first), checker.add(first, OTHER)
    checker.ok("POST", f"/documents/{withdrawn}/withdraw", json={"reason": "Forged."})
    [unread] = checker.ok("POST", f"/topics/{first}/documents", json={"text": "Not read yet."})["items"]

    answers = [
        checker.post(f"/topics/{second}/reused-sources", json={"source_id": source_of(checker, each)})
        for each in (good, withdrawn, unread["id"])
    ]

    assert [answer.status_code for answer in answers] == [200, 409, 409]
    assert checker.read(f"/documents/{answers[0].json()['id']}")["topic_id"] == second
    assert len(checker.read("/sources")["items"]) == 2


@pytest.mark.parametrize("from_story", [False, True])
def test_a_moved_topic_keeps_its_ids_labels_and_history(checker, from_story):
    home = Story(checker, "Another story")
    topic = home.claim("Arrivals fell") if from_story else checker.topic()
    shared, own = checker.add(topic), checker.add(topic, OTHER)
    colleague = checker.invite(topic)
    checker.label(shared, 1, stance="supports", note="Mine")
    colleague.label(own, 0)
    history = checker.read(f"/topics/{topic}/history")["items"]
    story = Story(checker)
    twin, theirs = story.add(REPORT), story.add(["Only the story has this."])
    sibling, newcomer = story.claim("The harbour is old"), story.invite("viewer")
    preview = story.read(f"/claims/{topic}/move")
    assert newcomer.get(f"/topics/{topic}").status_code == 404

    assert move(story, topic).json() == preview

    changes = {each["name"]: (each["before"], each["after"]) for each in preview["access"]}
    assert (changes, preview["sources"]) == (
        {colleague.name: ("editor", None), newcomer.name: (None, "viewer")},
        1,
    )
    assert colleague.get(f"/topics/{topic}").status_code == colleague.get(story.path).status_code == 404
    documents = story.documents(topic)
    assert documents.keys() == story.documents(sibling).keys() == {twin, theirs, source_of(checker, own)}
    assert documents[twin] == shared
    assert checker.read(f"/documents/{shared}/labels")["items"][0]["note"] == "Mine"
    quotes = [each["quote"] for each in newcomer.read(f"/topics/{topic}/evidence", scope="team")["passages"]]
    assert quotes == [REPORT[1], OTHER[0]]
    later = newcomer.read(f"/topics/{topic}/history")["items"]
    assert {each["id"] for each in history} < {each["id"] for each in later}
    assert "Another story" not in str(later)
    assert home.read()["sources"] == (2 if from_story else 0)


def test_only_the_storys_owner_brings_the_topics_team_along(checker):
    story = Story(checker)
    editor = story.invite()
    topic = editor.topic()
    colleague = editor.invite(topic, "viewer")
    path = f"{story.path}/claims/{topic}/move"
    assert editor.post(path, json={"keep_team": True}).status_code == 403
    editor.ok("POST", f"/topics/{topic}/members", json={"name": checker.name})
    assert move(story, topic).status_code == 403
    checker.ok("PATCH", f"{story.path}/members/{editor.id}", json={"role": "owner"})

    access = editor.ok("POST", path, json={"keep_team": True})["access"]

    assert [each["name"] for each in access if each["joins_story"]] == [colleague.name]
    assert colleague.read(story.path)["role"] == colleague.read(f"/topics/{topic}")["role"] == "viewer"
    assert editor.post(path, json={}).status_code == 409


def test_a_move_waits_for_reading_and_for_agreement_on_a_withdrawal(system, checker):
    story, topic = Story(checker), checker.topic()
    story.add(REPORT)
    [added] = checker.ok("POST", f"/topics/{topic}/documents", json={"sentences": REPORT})["items"]
    assert "still being read" in move(story, topic).json()["detail"]
    system.work(Kind.EXTRACT)
    checker.ok("POST", f"/documents/{added['id']}/withdraw", json={"reason": "Forged."})

    assert "withdrawn" in move(story, topic).json()["detail"]
    assert story.read()["topic_ids"] == []
