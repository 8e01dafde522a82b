"""Telling a story's writers that something of theirs has changed. They hear nothing else of the story."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.changes import announce
from evidesk.storage.tables import Query
from evidesk.storage.tables.stories import Writer

FOR_WRITER = "for_writer"


def tell_writers(session: Session, story_id: int) -> None:
    for user_id in session.scalars(select(Writer.user_id).filter_by(story_id=story_id)).all():
        announce(session, FOR_WRITER, story_id=story_id, user_id=user_id)


def announce_query(session: Session, query: Query) -> None:
    """Writers hear only of one that has been sent."""
    announce(session, "query", story_id=query.story_id)
    if query.sent_at:
        tell_writers(session, query.story_id)
