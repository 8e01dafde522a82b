"""Adding sources to a story, whose topics each get a document for them.

A table can bring a thousand sources, and SQLite has one write lock, so each step is one statement for all.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import insert, or_, select
from sqlalchemy.orm import Session

from evidesk.files.effort import is_quick
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue_many
from evidesk.learning.revisions import lock_story
from evidesk.sources import NewSource
from evidesk.storage.changes import announce
from evidesk.storage.tables import Document, HistoryEntry, Origin, Original, Source, Topic, User, utc_now
from evidesk_gateway.sources.documents.addresses import canonical, citable
from evidesk_gateway.sources.documents.schemas import Added
from evidesk_gateway.sources.documents.service import can_retry, described, retry, shown_title

# More than this in one call is a batch, which lets the checker's single documents go first.
_FEW = 5


def add_sources(session: Session, story_id: int, user: User, new: Sequence[NewSource]) -> list[Added]:
    """Adds sources to a story's pile. The answer has the sources' ids."""
    keys = [_source_key(each) for each in new]
    lock_story(session, story_id)
    sources = _twins(session, story_id, keys)
    retried = {key for key, twin in sources.items() if twin.status == "failed" and can_retry(twin)}
    for key in retried:
        retry(session, sources[key])
    firsts: dict[str, int] = {}
    for place, key in enumerate(keys):
        if key not in sources:
            firsts[key], sources[key] = place, _source(story_id, user, key, new[place])
    if firsts:
        priority = Priority.FIRST if len(new) <= _FEW else Priority.LAST
        _store(session, user, [(sources[key], new[place]) for key, place in firsts.items()], priority)
    return [
        Added.of(
            sources[key],
            title=shown_title(sources[key]),
            duplicate=firsts.get(key) != place,
            retried=key in retried,
            table=new[place].table,
        )
        for place, key in enumerate(keys)
    ]


def add_documents(session: Session, topic: Topic, user: User, new: Sequence[NewSource]) -> list[Added]:
    """Adds sources to a topic's story. The answer has the ids of this topic's documents."""
    added = add_sources(session, topic.story_id, user, new)
    ids = dict(session.execute(select(Document.source_id, Document.id).filter_by(topic_id=topic.id)).all())
    return [each.model_copy(update={"id": ids[each.id]}) for each in added]


def _twins(session: Session, story_id: int, keys: list[str]) -> dict[str, Source]:
    """The sources with these links or bytes, however they came. One that can be read comes first."""
    alike = (
        select(Source)
        .filter_by(story_id=story_id)
        .where(or_(Source.source_key.in_(keys), Source.sha256.in_(keys)))
    )
    twins = {
        key: source
        for source in session.scalars(alike.order_by(Source.status != "failed", Source.id))
        for key in (source.source_key, None if source.status == "failed" else source.sha256)
    }
    return {key: twins[key] for key in keys if key in twins}


def _source(story_id: int, user: User, key: str, new: NewSource) -> Source:
    url, error = citable(new.citation.url), new.error
    if not error and new.content is None and url is None:
        error = f"“{new.citation.url}” is not an http or https address."
    has_original = not error and new.content is not None
    return Source(
        story_id=story_id,
        source_key=key,
        status="failed" if error else "processing",
        error=error,
        form=new.form,
        filename=new.name,
        origin=_origin(new),
        adder_id=user.id,
        sha256=key if has_original else None,
        retrieved_at=utc_now() if has_original else None,
        **asdict(new.citation) | {"url": url},
    )


def _store(session: Session, user: User, pairs: list[tuple[Source, NewSource]], priority: Priority) -> None:
    sources = [source for source, _ in pairs]
    session.add_all(sources)
    session.flush()
    states = {source.id: described(source) for source in sources}
    uses = (
        select(Topic.id, Source.id)
        .join(Source, Source.story_id == Topic.story_id)
        .where(Source.id.in_(states))
        .order_by(Source.id, Topic.id)
    )
    new_documents = insert(Document).from_select(["topic_id", "source_id"], uses)
    documents = session.execute(new_documents.returning(Document.id, Document.topic_id, Document.source_id))
    entries = [
        {"topic_id": topic, "user_id": user.id, "kind": "source", "document_id": id_, "after": states[source]}
        for id_, topic, source in sorted(map(tuple, documents))
    ]
    originals = [{"source_id": source.id, "content": new.content} for source, new in pairs if source.sha256]
    for table, rows in (HistoryEntry, entries), (Original, originals):
        if rows:
            session.execute(insert(table), rows)
    announce(session, "source", story_id=sources[0].story_id)
    jobs = [(source.id, *_first_job(new)) for source, new in pairs if source.status == "processing"]
    enqueue_many(session, jobs, priority)


def _first_job(new: NewSource) -> tuple[Kind, Queue]:
    if new.content is None:
        return Kind.FETCH, Queue.INGEST
    return Kind.EXTRACT, Queue.INGEST if is_quick(new) else Queue.INGEST_SLOW


def _origin(new: NewSource) -> Origin:
    if new.content is None and not new.error:
        return "fetched"
    return "pasted" if new.name is None and new.form != "file" else "uploaded"


def _source_key(new: NewSource) -> str:
    if new.error:
        identity = repr((new.name, new.citation.url, new.error)).encode()
    else:
        identity = canonical(new.citation.url or "").encode() if new.content is None else new.content
    return hashlib.sha256(identity).hexdigest()
