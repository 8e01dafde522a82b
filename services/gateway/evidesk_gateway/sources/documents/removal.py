"""Removing a source from its story, with what was copied from it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, exists, insert, or_, select, update
from sqlalchemy.orm import Session

from evidesk.errors import ForbiddenError, NotFoundError
from evidesk.jobs.queue import Kind, Queue, enqueue
from evidesk.learning.revisions import lock_members, lock_story, raise_revision
from evidesk.storage.tables import (
    Document,
    HistoryEntry,
    Job,
    Label,
    Member,
    Membership,
    Reading,
    Source,
    Story,
    Topic,
    User,
)
from evidesk.storage.tables.record import Comment
from evidesk.stories.findings import enqueue_findings, erase_findings
from evidesk_gateway.core.history import State, record_for_source
from evidesk_gateway.core.idempotency import erase_answers_on_source
from evidesk_gateway.sources.documents.quoting import erase_from_queries

ERASED = "(erased)"
# What a history entry keeps of a removed source, besides numbers and flags.
_NO_TEXT = ("origin", "sha256")


def remove_source(session: Session, source: Source, user: User) -> None:
    """Removes it from every topic of its story, with everyone's labels on it. A job erases the rest."""
    story_id = source.story_id
    lock_story(session, story_id)
    still_here = exists().where(Source.id == source.id, Source.story_id == story_id)
    own = select(Membership.role).filter_by(story_id=story_id, user_id=user.id, active=True)
    if (role := session.scalar(own.where(still_here))) is None:
        raise NotFoundError(f"There is no source {source.id}.")
    # So that nobody's work arrives between the check and the deletion.
    team = select(Member.id).join(Topic).where(Topic.story_id == story_id).order_by(Member.id)
    session.execute(team.with_for_update(of=Member, key_share=True))
    documents = session.scalars(select(Document.id).filter_by(source_id=source.id).with_for_update()).all()
    if role != "owner" and _others_worked_on(session, documents, user):
        raise ForbiddenError(
            "Only an owner can remove a source that others have worked on. You can withdraw it instead."
        )

    readers = lock_members(
        session, Member.id.in_(select(Reading.member_id).where(Reading.document_id.in_(documents)))
    )
    _erase_history(session, source, documents)
    kept = {"title": ERASED, "url": None, "origin": source.origin, "sha256": source.sha256}
    record_for_source(session, source, user.id, "source", before=kept)
    erase_answers_on_source(session, source, documents)
    erase_from_queries(session, source, ERASED)
    session.execute(delete(Document).filter_by(source_id=source.id))
    source.story_id = session.scalars(insert(Story).returning(Story.id)).one()
    erase_findings(session, story_id)
    enqueue_findings(session, story_id)
    session.execute(delete(Job).where(Job.kind.in_([Kind.ENCODE, Kind.STANCE]), Job.target.in_(documents)))
    session.execute(
        delete(Job).where(Job.kind.in_([Kind.FETCH, Kind.EXTRACT, Kind.EMBED]), Job.target == source.id)
    )
    for member in readers:
        raise_revision(session, member, "other")
    enqueue(session, Kind.ERASE, source.story_id, Queue.REGISTRY)


def _others_worked_on(session: Session, documents: Sequence[int], user: User) -> bool:
    others = Member.user_id != user.id
    labels = exists().where(Label.member_id == Member.id, others, Label.document_id.in_(documents))
    readings = exists().where(Reading.member_id == Member.id, others, Reading.document_id.in_(documents))
    work = or_(
        labels.where(Label.evidence.is_not(None) | (Label.note != "")),
        readings.where(Reading.state == "finished"),
        exists().where(Comment.document_id.in_(documents), Comment.user_id != user.id),
    )
    return bool(session.scalar(select(work)))


def _erase_history(session: Session, source: Source, documents: Sequence[int]) -> None:
    """Entries go on saying who did what and when, without the source's details or what was said of it."""
    in_story = HistoryEntry.topic_id.in_(select(Topic.id).filter_by(story_id=source.story_id))
    ids: list[int | None] = [*documents]
    if source.replaces_id:
        # The documents that it took the place of, when its file was read again.
        added = select(HistoryEntry.document_id).where(in_story, HistoryEntry.kind == "source")
        is_gone = ~exists().where(Document.id == HistoryEntry.document_id)
        ids += session.scalars(
            added.where(is_gone, HistoryEntry.after["sha256"].as_string() == source.sha256)
        )
    entries = select(HistoryEntry.id, HistoryEntry.before, HistoryEntry.after).where(
        in_story, HistoryEntry.document_id.in_(ids), HistoryEntry.kind.not_in(("label", "reading"))
    )
    erased = [
        {"id": id_, "before": _erased(before), "after": _erased(after)}
        for id_, before, after in session.execute(entries)
    ]
    if erased:
        session.execute(update(HistoryEntry), erased)


def _erased(state: State) -> State:
    def erase(name: str, value: Any) -> Any:
        if name in _NO_TEXT or not isinstance(value, str | list | dict):
            return value
        return None if name.endswith("url") else ERASED

    return state and {name: erase(name, value) for name, value in state.items()}
