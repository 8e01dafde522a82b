"""Writing a topic's history. Call these in the transaction that makes the change."""

from typing import Any

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from evidesk.storage.changes import announce
from evidesk.storage.tables import Document, HistoryEntry, Source, Topic

State = dict[str, Any] | None

CHANGES_THE_CHECK = HistoryEntry.kind.in_(
    [
        "claim",
        "claim_details",
        "source",
        "source_details",
        "read_again",
        "withdrawal",
        "label",
        "reading",
        "conclusion",
        "verdict",
    ]
)
"""Picks the entries that change what an editor would sign."""

# Built once: every label runs it.
_ADD = insert(HistoryEntry.metadata.tables[HistoryEntry.__tablename__])


def record(
    session: Session,
    topic_id: int,
    user_id: int | None,
    kind: str,
    before: State = None,
    after: State = None,
    document_id: int | None = None,
) -> None:
    """Adds an entry, which also reaches the team's open pages as an event."""
    entry = {"topic_id": topic_id, "user_id": user_id, "kind": kind, "document_id": document_id}
    session.execute(_ADD, entry | {"before": before, "after": after})


def record_for_story(
    session: Session, story_id: int, user_id: int | None, kind: str, before: State = None, after: State = None
) -> None:
    """Adds an entry to each of the story's topics."""
    for topic_id in session.scalars(select(Topic.id).filter_by(story_id=story_id)).all():
        record(session, topic_id, user_id, kind, before, after)
    announce(session, kind, story_id=story_id)


def record_for_source(
    session: Session, source: Source, user_id: int, kind: str, before: State = None, after: State = None
) -> None:
    """Adds an entry to each topic that has the source."""
    uses = select(Document.topic_id, Document.id).filter_by(source_id=source.id)
    for topic_id, document_id in session.execute(uses).all():
        record(session, topic_id, user_id, kind, before, after, document_id)
    announce(session, kind, story_id=source.story_id)


def revision_of(session: Session, topic_id: int) -> int:
    """Counts the changes to a check. The last id wouldn't do: on PostgreSQL a lower one can commit later."""
    changes = select(func.count()).where(HistoryEntry.topic_id == topic_id, CHANGES_THE_CHECK)
    return session.scalars(changes).one()
