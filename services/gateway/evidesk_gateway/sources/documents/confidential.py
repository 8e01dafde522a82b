"""Confidential sources. Outside the team, a public description stands for all that identifies one."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Source, Topic, User
from evidesk.storage.tables.record import Edition
from evidesk_gateway.core.history import record_for_source

UNDESCRIBED = "A confidential source"


def mark(
    session: Session, source: Source, user: User, *, confidential: bool, description: str | None
) -> None:
    """Marks every reading of the source's file in its story, and in the story's editions. Lock it first."""
    same_file = select(Source).filter_by(story_id=source.story_id, sha256=source.sha256)
    after = {"confidential": confidential, "public_description": description or None}
    was_confidential = source.confidential
    for each in session.scalars(same_file).all() if source.sha256 else [source]:
        before = {name: getattr(each, name) for name, value in after.items() if getattr(each, name) != value}
        if before:
            each.confidential, each.public_description = confidential, description or None
            changed = {name: after[name] for name in before}
            record_for_source(session, each, user.id, "source_details", before, changed)
    protect_editions(session, source.story_id, lifted=source.sha256 if was_confidential else None)


def pass_on(session: Session, source: Source, twin: Source, user: User) -> None:
    """Keeps the mark when a story's own copy takes the place of a source that is reused or moved."""
    if source.confidential and not twin.confidential:
        mark(session, twin, user, confidential=True, description=source.public_description)


def protect_editions(session: Session, story_id: int, lifted: str | None = None) -> None:
    """Notes the story's confidential sources in its editions. They forget only the hash that is `lifted`."""
    marked = select(Source.sha256, Source.public_description).filter_by(story_id=story_id, confidential=True)
    descriptions = {sha256: words or UNDESCRIBED for sha256, words in session.execute(marked) if sha256}
    if descriptions or lifted:
        for edition in session.scalars(select(Edition).join(Topic).where(Topic.story_id == story_id)).all():
            kept = {sha256: words for sha256, words in edition.confidential.items() if sha256 != lifted}
            edition.confidential = kept | descriptions
