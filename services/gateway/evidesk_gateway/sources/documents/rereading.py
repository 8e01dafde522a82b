"""Reading a stored original again. A source's text never changes, so this makes a new source."""

from sqlalchemy import insert, literal, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.files.effort import is_quick
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.learning.revisions import lock_story
from evidesk.sources import NewSource
from evidesk.storage.changes import announce
from evidesk.storage.tables import Document, Label, Member, Original, Sentence, Source, User
from evidesk_gateway.core.access import require_ready
from evidesk_gateway.sources.documents.schemas import LeftBehind
from evidesk_gateway.sources.documents.service import retry

_KEPT = (
    "story_id origin adder_id title author publisher date url fetched_from archive_url filename form sha256 "
    "retrieved_at confidential public_description"
)


def read_again(session: Session, document: Document) -> Document:
    """Gives the topic's new document. Asking again gives the same one."""
    require_ready(document)
    old = document.source
    lock_story(session, old.story_id)
    new = session.scalars(select(Source).filter_by(story_id=old.story_id, replaces_id=old.id)).first()
    if new is None:
        if document.withdrawn:
            raise ConflictError("This source is withdrawn. Restore it first.")
        new = _begin(session, old)
    elif new.status == "failed":
        retry(session, new)
    return session.scalars(select(Document).filter_by(topic_id=document.topic_id, source_id=new.id)).one()


def _begin(session: Session, old: Source) -> Source:
    new = Source(replaces_id=old.id, **{name: getattr(old, name) for name in _KEPT.split()})
    session.add(new)
    session.flush()
    original = session.get_one(Original, old.id)
    session.add(
        Original(source_id=new.id, content=original.content, name=original.name, charset=original.charset)
    )
    topics = select(Document.topic_id, literal(new.id)).filter_by(source_id=old.id).order_by(Document.id)
    session.execute(insert(Document).from_select(["topic_id", "source_id"], topics))
    quick = is_quick(NewSource(old.filename, original.content, old.form))
    enqueue(session, Kind.EXTRACT, new.id, Queue.INGEST if quick else Queue.INGEST_SLOW, Priority.FIRST)
    announce(session, "source", story_id=old.story_id)
    return new


def left_behind(session: Session, document: Document) -> list[LeftBehind]:
    """The team's labels that stayed on the reading which this document replaces."""
    if document.source.status != "ready":
        return []
    rows = session.execute(
        select(
            Label.document_id,
            Label.index,
            Label.evidence,
            Label.stance,
            Sentence.text,
            User.name.label("checker"),
        )
        .join_from(Label, Document)
        .join(Sentence, (Sentence.source_id == Document.source_id) & (Sentence.index == Label.index))
        .join(Member, Member.id == Label.member_id)
        .join(User, User.id == Member.user_id)
        .where(Document.topic_id == document.topic_id, Document.source_id == document.source.replaces_id)
        .where(Label.evidence.is_not(None))
        .order_by(Label.index, User.name)
    )
    return [LeftBehind.of(row) for row in rows]
