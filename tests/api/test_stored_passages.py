"""The checklist asks the predictor only for claims whose passages may have changed."""

import pytest
from sqlalchemy import select

from evidesk.jobs.queue import Kind
from evidesk.storage.tables.findings import StoredPassages
from tests.support.stories import Story
from tests.support.system import CLAIM, REPORT

pytestmark = pytest.mark.slow


def test_stored_passages_follow_every_change(system, checker, monkeypatch):
    story = Story(checker)
    source = story.add([*REPORT, "Arrivals fell, says the quaggamoth."])
    topics = [story.claim(CLAIM), story.claim("The harbour opened in 1911")]
    document = story.documents(topics[0])[source]
    asked = []

    def rank(members, request, real=system.predictor.rankings):
        asked.extend(member.topic_id for member in members)
        return real(members, request)

    monkeypatch.setattr(system.predictor, "rankings", rank)

    def settle():
        """Gives the claims that were ranked again. What is then read from storage has to be right."""
        asked.clear()
        for _ in range(2):
            system.work(Kind.ENCODE, Kind.TRAIN)
            story.checklist()
        ranked, asked[:] = set(asked), []
        kept = story.checklist()
        assert not asked
        with system.database.write() as session:
            session.execute(StoredPassages.__table__.delete())
        assert story.checklist() == kept
        return ranked

    assert settle() == set(topics)
    checker.label(document, 1)
    assert settle() == {topics[0]}
    checker.ok("POST", f"/documents/{document}/set-aside")
    assert settle() == {topics[0]}
    checker.ok("PATCH", f"/documents/{document}", json={"title": "Renamed"})
    assert settle() == set(topics)

    story.add(["The harbour dates from 1911."])
    system.work(Kind.EMBED)
    asked.clear()
    assert ([each["stale"] for each in story.checklist().values()], asked) == ([True, True], [])
    assert settle() == set(topics)

    def stored():
        with system.database.read() as session:
            return str(session.scalars(select(StoredPassages.passages)).all())

    assert "The harbour opened in 1911." in stored()
    checker.ok("DELETE", f"{story.path}/documents/{source}")
    assert "The harbour opened in 1911." not in stored()
