"""Trying sources again, changing them, and how they are shown."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import and_, bindparam, case, delete, func, or_, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.files.effort import is_quick
from evidesk.jobs.erasure import enqueue_scrub
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.jobs.turns import asker
from evidesk.learning.current import is_closed
from evidesk.learning.encoding import enqueue_source
from evidesk.learning.revisions import lock_story, relearn_failed
from evidesk.sources import READER_VERSION, NewSource
from evidesk.storage.changes import announce
from evidesk.storage.tables import (
    Document,
    Label,
    Member,
    Original,
    Reading,
    Source,
    User,
    utc_now,
)
from evidesk_gateway.core.history import record_for_source
from evidesk_gateway.sources.documents.schemas import Summary

# Built once: these run whenever a document is opened.
_STATES = select(
    Reading.document_id, case((is_closed(bindparam("wording")), Reading.state), else_="reading")
).where(Reading.member_id == bindparam("member"))
_ACCEPTED = (
    select(Label.document_id, func.count())
    .where(Label.member_id == bindparam("member"), Label.evidence.is_(True))
    .group_by(Label.document_id)
)


def retry(session: Session, source: Source) -> None:
    """A page is fetched afresh. A ready source only has its encoding tried again."""
    if source.status == "ready":
        relearn_failed(session, Document.source_id == source.id)
        enqueue_source(session, source)
    elif source.status == "failed":
        if not can_retry(source):
            raise ConflictError(
                "Nothing of this source could be kept. Replace it with a copy that can be read."
            )
        if _is_link(source):
            before, had_copy = described(source), source.origin == "uploaded"
            source.origin, source.form, source.filename, source.fetched_from = "fetched", "file", None, None
            _begin(session, source, NewSource())
            if had_copy:
                record_for_source(session, source, asker(), "source", before, described(source))
        else:
            content = session.get_one(Original, source.id).content
            _begin(session, source, NewSource(source.filename, content, source.form))


def replace_original(session: Session, source: Source, user: User, new: NewSource) -> None:
    if source.status != "failed":
        raise ConflictError(
            "Only a document that failed can be replaced: labels rest on the text of the others."
        )
    lock_story(session, source.story_id)
    twin = _twin(session, source.story_id, hashlib.sha256(new.content or b"").hexdigest())
    if twin and twin.status != "failed":
        raise ConflictError(f"This is the same file as “{shown_title(twin)}”, which is here already.")
    before = described(source)
    if not _is_link(source):
        source.source_key = None
    source.filename, source.form, source.origin, source.adder_id = new.name, new.form, "uploaded", user.id
    source.fetched_from = None
    _begin(session, source, new)
    record_for_source(session, source, user.id, "source", before, described(source))
    session.refresh(source)


def _twin(session: Session, story_id: int, key: str) -> Source | None:
    """The source with this link or these bytes, however it came. One that can be read comes first."""
    holds_bytes = and_(Source.sha256 == key, Source.status != "failed")
    twins = select(Source).filter_by(story_id=story_id).where(or_(Source.source_key == key, holds_bytes))
    return session.scalars(twins.order_by(Source.status == "failed", Source.id.desc())).first()


def _is_link(source: Source) -> bool:
    """It was added as a URL, even if a saved copy has replaced it or its URL has been corrected since."""
    if source.url is None or source.replaces_id:
        return False
    return source.origin == "fetched" or source.source_key not in (None, source.sha256)


def can_retry(source: Source) -> bool:
    return _is_link(source) or source.sha256 is not None


def change_details(session: Session, source: Source, user: User, details: dict[str, str | None]) -> None:
    changed = {
        name: value or None for name, value in details.items() if getattr(source, name) != (value or None)
    }
    before = {name: getattr(source, name) for name in changed}
    for name, value in changed.items():
        setattr(source, name, value)
    if changed:
        record_for_source(session, source, user.id, "source_details", before, changed)


def _begin(session: Session, source: Source, new: NewSource, priority: Priority = Priority.FIRST) -> None:
    source.status, source.progress, source.error = "processing", 0.0, None
    sha256 = None if new.content is None else hashlib.sha256(new.content).hexdigest()
    if sha256 != source.sha256:
        session.execute(delete(Original).filter_by(source_id=source.id))
        if source.sha256:
            enqueue_scrub(session)
        source.sha256, source.retrieved_at = sha256, utc_now() if sha256 else None
        if new.content is not None:
            session.add(Original(source_id=source.id, content=new.content))
    if new.content is None:
        enqueue(session, Kind.FETCH, source.id, Queue.INGEST, priority)
    else:
        enqueue(
            session, Kind.EXTRACT, source.id, Queue.INGEST if is_quick(new) else Queue.INGEST_SLOW, priority
        )
    announce(session, "source", story_id=source.story_id)


def described(source: Source) -> dict[str, Any]:
    """What the history keeps of a source."""
    return {"title": shown_title(source), "url": source.url, "origin": source.origin, "sha256": source.sha256}


def summaries(session: Session, member: Member, documents: Sequence[Document]) -> list[Summary]:
    own = {"member": member.id, "wording": member.topic.wording}
    states, counts = (dict(session.connection().execute(each, own).all()) for each in (_STATES, _ACCEPTED))
    return [
        Summary.of(
            document.source,
            id=document.id,
            topic_id=document.topic_id,
            source_id=document.source_id,
            withdrawn=document.withdrawn,
            older_reading=_is_older_reading(document.source),
            title=shown_title(document.source),
            state=states.get(document.id, "unread"),
            evidence=counts.get(document.id, 0),
        )
        for document in documents
    ]


def shown_title(source: Source) -> str:
    """A link is known by its URL until it has been read, whatever file stands in for it."""
    if source.status != "ready" and _is_link(source):
        return source.title or source.url or ""
    return source.title or source.filename or source.url or "Untitled"


def _is_older_reading(source: Source) -> bool:
    """Sentences that were given one by one would come out the same."""
    return source.status == "ready" and source.form != "sentences" and source.reader_version != READER_VERSION
