"""Approval, revision and deletion at the same moment. SQLite has one writer, so these run on PostgreSQL."""

import os

import pytest
from sqlalchemy import select

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import Topic
from tests.record.overlap import overlap
from tests.support.statements import statements
from tests.support.stories import Story
from tests.support.system import REPORT

pytestmark = pytest.mark.parametrize("_system", ["postgresql"], indirect=True)

# At how many of its statements the first call is held. RACE_POINTS=1000 tries them all.
POINTS = int(os.environ.get("RACE_POINTS", 4))
CLAIM, REWORDED = "Arrivals fell 12% in 2019.", "Arrivals fell 21% in 2019."
DRAFT = f"Good evening. {CLAIM} The harbour opened in 1911."
MOVED, CHANGED = f"Welcome, all. {DRAFT}", f"{REWORDED} The harbour opened in 1911."


class Check:
    """A claim that the owner has submitted. Each method is one thing that someone can do to it."""

    def __init__(self, system):
        self.system, self.owner = system, system.checker()
        self.story = Story(self.owner)
        self.editor = self.story.invite()
        self.draft_id = self.story.draft(DRAFT)["id"]
        source = self.story.add(REPORT)
        self.topic = self.story.claim(CLAIM)
        self.path, self.document = f"/topics/{self.topic}", self.story.documents(self.topic)[source]
        self.owner.label(self.document, 1, stance="supports")
        self.owner.ok("PUT", f"{self.path}/verdict", json={"rating": "True"})
        self.owner.ok("POST", f"{self.path}/reviews", json={"action": "submit"})

    def approve(self):
        return self.editor.post(f"{self.path}/reviews", json={"action": "approve"})

    def take_back(self):
        return self.owner.post(f"{self.path}/reviews", json={"action": "return"})

    def change_verdict(self):
        return self.owner.put(f"{self.path}/verdict", json={"rating": "False"})

    def reword(self):
        return self.owner.patch(self.path, json={"claim": REWORDED})

    def label(self):
        return self.editor.put(f"/documents/{self.document}/labels/4", json={"evidence": True})

    def withdraw(self):
        return self.owner.post(f"/documents/{self.document}/withdraw", json={"reason": "Forged"})

    def revise(self):
        return self.owner.post(f"{self.story.path}/draft", json={"text": MOVED})

    def revise_otherwise(self):
        return self.editor.post(f"{self.story.path}/draft", json={"text": CHANGED})

    def read_revision(self):
        self.system.work(Kind.DRAFT)

    def pick(self):
        statement = {"draft_id": self.draft_id, "sentence": 2}
        body = {"claim": "The harbour opened in 1911.", "statement": statement}
        return self.editor.post(f"{self.story.path}/claims", json=body)

    def checklist(self):
        return self.editor.get(f"{self.story.path}/checklist")

    def report(self):
        return self.editor.get(f"{self.story.path}/report?format=md")

    def delete_claim(self):
        return self.owner.delete(self.path)

    def delete_story(self):
        return self.owner.delete(self.story.path)


def races(system, first, second):
    """Gives a check for each point at which `second` broke into `first`, and the answers that succeeded."""

    def prepare():
        system.forget_jobs()
        check = Check(system)
        if "read_revision" in (first, second):
            assert check.revise().is_success
        return check

    alone = prepare()
    with statements(system) as sent:
        getattr(alone, first)()
    for at in sorted({len(sent) * point // (POINTS + 1) for point in range(1, POINTS + 1)}):
        print(f"Held before statement {at}: {sent[at]}")
        check = prepare()
        answers = overlap(system, getattr(check, first), getattr(check, second), at)
        named = [(name, each) for name, each in zip((first, second), answers, strict=True) if each]
        assert [(name, each.text) for name, each in named if each.is_server_error] == []
        system.work(Kind.DRAFT)
        assert system.jobs(Kind.DRAFT) == []
        yield check, [(name, each) for name, each in named if each.is_success]


def both_ways(*pairs):
    """All pairs but the first are left to the long run."""
    return pytest.mark.parametrize(
        ("first", "second"),
        [
            pytest.param(*order, marks=[pytest.mark.long] if number else [])
            for number, pair in enumerate(pairs)
            for order in sorted({pair, pair[::-1]})
        ],
    )


@both_ways(
    *(
        ("approve", other)
        for other in ("approve", "take_back", "change_verdict", "reword", "label", "withdraw")
    )
)
def test_an_approval_freezes_what_was_submitted_once_or_is_refused(system, first, second):
    for check, succeeded in races(system, first, second):
        done = {name for name, _ in succeeded}
        topic, editions = check.owner.read(check.path), check.owner.read(f"{check.path}/editions")["items"]
        history = check.owner.read(f"{check.path}/history")["items"]
        approvals = [each for each in history if (each["after"] or {}).get("action") == "approve"]

        assert done
        assert len(editions) == len(approvals) == ("approve" in done)
        assert not {"approve", "take_back"} <= done
        if editions:
            frozen = check.owner.read(f"{check.path}/editions/1", format="json")
            board = check.owner.read(f"{check.path}/evidence", scope="team")
            assert (frozen["claim"], frozen["verdict"]["rating"]) == (CLAIM, "True")
            assert topic["changed_since_edition"] == (substance(frozen) != substance(board))
        assert (topic["status"] == "approved") == (bool(editions) and not done & {"change_verdict", "reword"})


def substance(board):
    return board["claim"], board["verdict"]["rating"], [each["quote"] for each in board["passages"]]


@both_ways(("revise", "revise_otherwise"), ("read_revision", "revise_otherwise"))
def test_two_revisions_are_two_versions_or_a_conflict(system, first, second):
    for check, succeeded in races(system, first, second):
        texts = {"revise": MOVED, "revise_otherwise": CHANGED}
        versions = [(2, MOVED)] * ("read_revision" in (first, second))
        versions += [(answer.json()["number"], texts[name]) for name, answer in succeeded]
        draft, [item] = check.story.read("/draft"), check.story.checklist().values()

        assert sorted(number for number, _ in versions) in ([2], [2, 3])
        assert (draft["number"], " ".join(each["text"] for each in draft["sentences"])) == max(versions)
        expected = (2, None) if max(versions)[1] == MOVED else (0, "changed")
        assert (item["statement"]["sentence"], item["statement"]["change"]) == expected


@both_ways(("pick", "pick"), ("pick", "read_revision"))
def test_a_sentence_that_is_picked_becomes_one_claim_on_that_sentence(system, first, second):
    for check, succeeded in races(system, first, second):
        _, *picked = check.story.checklist().values()

        assert [item["statement"]["text"] for item in picked] == [item["claim"] for item in picked]
        assert len(picked) == bool(succeeded)
        assert picked or "read_revision" in (first, second)


@both_ways(
    *(("delete_story", other) for other in ("approve", "revise_otherwise", "read_revision", "pick")),
    *(("delete_story", other) for other in ("delete_claim", "checklist")),
    *(("delete_claim", other) for other in ("approve", "label", "withdraw", "read_revision", "report")),
)
def test_a_deletion_succeeds_and_nothing_brings_back_what_it_deleted(system, first, second):
    for check, _ in races(system, first, second):
        gone = [check.path, f"{check.path}/editions/1", f"/documents/{check.document}"]
        if "delete_story" in (first, second):
            gone += [check.story.path, f"{check.story.path}/draft"]
        else:
            assert check.story.checklist() == {}

        for person in check.owner, check.editor:
            assert {person.get(path).status_code for path in gone} == {404}
            assert person.read("/topics")["items"] == []

        system.erase()
        with system.database.read() as session:
            assert session.get(Topic, check.topic) is None
            assert session.scalars(select(Topic).filter_by(story_id=check.story.id)).all() == []
        assert system.jobs(Kind.ERASE) == []
