"""Findings as they are stored: with the places of their passages, and not the text."""

from typing import Self

from pydantic import BaseModel
from sqlalchemy import delete, select
from sqlalchemy.orm import Session, undefer

from evidesk.findings.records import Finding, FindingKind, Reason
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.storage.changes import announce
from evidesk.storage.tables import Member, Membership, Source, Topic
from evidesk.storage.tables.findings import StoredFinding, StoredPassages
from evidesk.storage.tables.stories import Draft

SECOND_READER_TRIES = 3


class Place(BaseModel):
    source_id: int
    index: int
    speaker: str | None


class Result(BaseModel):
    finding: FindingKind
    risk: float
    reasons: tuple[Reason, ...]
    passages: list[Place]
    context: tuple[str, ...]
    """The draft's sentences that the statement leans on."""

    @classmethod
    def of(cls, found: Finding, context: tuple[str, ...]) -> Self:
        places = [
            Place(source_id=each.source_id, index=each.index, speaker=each.speaker) for each in found.passages
        ]
        return cls(
            finding=found.finding, risk=found.risk, reasons=found.reasons, passages=places, context=context
        )

    @property
    def source_ids(self) -> set[int]:
        """The sources whose words it may hold."""
        marked = {mark.source_id for reason in self.reasons for mark in reason.marks}
        return marked | {each.source_id for each in self.passages}


class SecondReading(BaseModel):
    destination: str
    result: Result | None = None
    """Takes the place of the local one, and rests on the same sources."""
    notice: str | None = None
    """Why there is no result."""
    tries_left: int = 0


def current_draft(session: Session, story_id: int) -> Draft | None:
    """The newest version that has been read, with its sentences."""
    ready = select(Draft).filter_by(story_id=story_id, status="ready").options(undefer(Draft.sentences))
    return session.scalar(ready.order_by(Draft.id.desc()).limit(1))


def has_team(session: Session, story_id: int) -> bool:
    """A story without one has been deleted, and waits to be erased."""
    return session.scalar(select(Membership.user_id).filter_by(story_id=story_id).limit(1)) is not None


def enqueue_findings(session: Session, story_id: int) -> None:
    """Call when a story's draft or usable sources have changed, before any other job is touched."""
    if session.scalar(select(Draft.id).filter_by(story_id=story_id, status="ready").limit(1)):
        enqueue(session, Kind.FINDINGS, story_id, Queue.ENCODE_SLOW, Priority.SOON)
        announce(session, "findings", story_id=story_id)


def erase_findings(session: Session, story_id: int) -> None:
    """Deletes the findings and passages that may quote a removed source. Call with the story locked."""
    members = select(Member.id).join(Topic).where(Topic.story_id == story_id)
    session.execute(delete(StoredPassages).where(StoredPassages.member_id.in_(members)))
    present = set(session.scalars(select(Source.id).filter_by(story_id=story_id)))
    stored = select(StoredFinding.draft_id, StoredFinding.sentence, StoredFinding.result).join(Draft)
    for draft_id, sentence, result in session.execute(stored.where(Draft.story_id == story_id)).all():
        if not Result.model_validate(result).source_ids <= present:
            session.execute(delete(StoredFinding).filter_by(draft_id=draft_id, sentence=sentence))
