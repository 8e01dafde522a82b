"""Copying a source into another story. Each team then has its own, so that no team's edits reach another."""

from collections.abc import Sequence

from sqlalchemy import insert, literal, or_, select, true
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.learning.encoding import enqueue_source
from evidesk.learning.revisions import lock_story
from evidesk.storage.tables import Base, Document, Source, Topic, User
from evidesk.storage.tables.record import Withdrawal
from evidesk_gateway.core.history import record_for_source
from evidesk_gateway.sources.documents.confidential import pass_on
from evidesk_gateway.sources.documents.schemas import Added
from evidesk_gateway.sources.documents.service import described, shown_title

_NOT_COPIED = ("id", "story_id", "created_at", "replaces_id", "is_draft")


def reuse_source(session: Session, story_id: int, user: User, source: Source) -> Added:
    lock_story(session, story_id)
    if source.status != "ready":
        raise ConflictError("Only a source that has been read can be reused.")
    if withdrawal := session.get(Withdrawal, source.id):
        raise ConflictError(f"This source was withdrawn: {withdrawal.reason}")
    if twin := next((each for each in twins_of(session, story_id, source) if each.status != "failed"), None):
        pass_on(session, source, twin, user)
        return as_added(twin, duplicate=True)
    copy = copy_source(session, source, story_id)
    # The other team's names are not this team's to see.
    if copy.adder_id != user.id:
        copy.adder_id = None
    fill_in_documents(session, story_id)
    enqueue_source(session, copy)
    record_for_source(session, copy, user.id, "source", after=described(copy) | {"reused": True})
    return as_added(copy)


def as_added(source: Source, *, duplicate: bool = False, retried: bool = False) -> Added:
    fields = {"id": source.id, "status": source.status, "error": source.error, "title": shown_title(source)}
    return Added.model_validate(fields | {"duplicate": duplicate, "retried": retried})


def twins_of(session: Session, story_id: int, source: Source) -> Sequence[Source]:
    """The story's sources that have the same file or the same address."""
    same = [
        column == getattr(source, column.key)
        for column in (Source.sha256, Source.source_key)
        if getattr(source, column.key)
    ]
    return session.scalars(
        select(Source).where(Source.story_id == story_id, or_(False, *same)).order_by(Source.id)
    ).all()


def free_key(session: Session, story_id: int, source: Source) -> str | None:
    """The source's key, unless the story uses it for another."""
    taken = session.scalar(select(Source.id).filter_by(story_id=story_id, source_key=source.source_key))
    return None if taken else source.source_key


def copy_source(session: Session, source: Source, story_id: int) -> Source:
    """Copies a source with all that was read from it, in SQL, so that nothing is read or encoded again."""
    # Holds off its removal, which would leave half a copy.
    if not session.scalar(
        select(Source.id).filter_by(id=source.id).with_for_update(read=True, key_share=True)
    ):
        raise ConflictError("The source has just been removed.")
    fields = {
        each.key: getattr(source, each.key)
        for each in Source.__table__.columns
        if each.key not in _NOT_COPIED
    }
    copy = Source(**fields | {"story_id": story_id, "source_key": free_key(session, story_id, source)})
    session.add(copy)
    session.flush()
    for table in Base.metadata.sorted_tables:
        if "source_id" in table.primary_key.columns:
            columns = [each for each in table.columns if each.key != "source_id" and each.computed is None]
            rows = select(literal(copy.id), *columns).where(table.c.source_id == source.id)
            session.execute(insert(table).from_select(["source_id", *(each.key for each in columns)], rows))
    return copy


def fill_in_documents(session: Session, story_id: int) -> Sequence[Document]:
    """Gives each of the story's topics a document for each source that it lacks, and returns those."""
    session.flush()
    has = select(Document.id).where(Document.topic_id == Topic.id, Document.source_id == Source.id).exists()
    pairs = (
        select(Topic.id, Source.id)
        .join(Source, true())
        .where(Topic.story_id == story_id, Source.story_id == story_id, ~has)
    )
    rows = insert(Document).from_select(["topic_id", "source_id"], pairs.order_by(Topic.id, Source.id))
    added = session.scalars(rows.returning(Document.id)).all()
    new = select(Document).join(Topic).where(Topic.story_id == story_id, Document.id >= min(added, default=0))
    return session.scalars(new.order_by(Document.id)).all() if added else []
