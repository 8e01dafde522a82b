"""Who may reach what. To anyone outside a team, its story, topics and sources don't exist.

A writer is outside the team too. Only `story_or_writer_access` lets one in, so a new route refuses them.
"""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError, ForbiddenError, NotFoundError
from evidesk.learning.revisions import lock_story, locking
from evidesk.storage.tables import Document, Member, Membership, Role, Source, Story, User
from evidesk.storage.tables.stories import StoryRole, Writer

_RANK: dict[Role, int] = {"viewer": 0, "editor": 1, "owner": 2}

# Built once: nearly every request runs these, and building a statement takes longer than running it.
_OWN = select(Member).where(Member.user_id == bindparam("user_id"), Member.active)
_OF_TOPIC = _OWN.where(Member.topic_id == bindparam("id"))
_OF_DOCUMENT = (
    _OWN.add_columns(Document)
    .join(Document, Document.topic_id == Member.topic_id)
    .where(Document.id == bindparam("id"))
)
_OF_TOPIC_LOCKED, _OF_DOCUMENT_LOCKED = locking(_OF_TOPIC), locking(_OF_DOCUMENT)


def membership(
    session: Session, user: User, topic_id: int, role: Role = "viewer", *, lock: bool = False
) -> Member:
    member = session.scalar(_OF_TOPIC_LOCKED if lock else _OF_TOPIC, {"user_id": user.id, "id": topic_id})
    if member is None:
        raise NotFoundError(f"There is no topic {topic_id}.")
    require_role(member.role, role)
    return member


def is_still_member(session: Session, member: Member) -> bool:
    """For a later transaction of the same request. The topic may have moved to another team since."""
    return session.scalar(_OF_TOPIC, {"user_id": member.user_id, "id": member.topic_id}) is not None


def document_access(
    session: Session, user: User, document_id: int, role: Role = "viewer", *, lock: bool = False
) -> tuple[Member, Document]:
    query = _OF_DOCUMENT_LOCKED if lock else _OF_DOCUMENT
    found = session.execute(query, {"user_id": user.id, "id": document_id}).first()
    if found is None:
        raise NotFoundError(f"There is no document {document_id}.")
    member, document = found
    require_role(member.role, role)
    return member, document


def story_access(
    session: Session, user: User, story_id: int, role: Role = "viewer", *, lock: bool = False
) -> tuple[Membership, Story]:
    """The story of a topic that stands alone has no title, and isn't found here."""
    if lock:
        lock_story(session, story_id)
    own = select(Membership, Story).filter_by(story_id=story_id, user_id=user.id, active=True).join(Story)
    found = session.execute(own.where(Story.title.is_not(None))).first()
    if found is None:
        if session.get(Writer, (story_id, user.id)):
            raise ForbiddenError("As this story's writer, you can see its draft and the queries sent to you.")
        raise NotFoundError(f"There is no story {story_id}.")
    place, story = found
    require_role(place.role, role, "story")
    return place, story


def story_or_writer_access(
    session: Session, user: User, story_id: int, role: Role = "viewer", *, lock: bool = False
) -> tuple[StoryRole, Story]:
    """Also lets the story's writers in. The caller has to leave out what isn't theirs to see."""
    if lock:
        lock_story(session, story_id)
    if story := session.scalar(select(Story).join(Writer).filter_by(story_id=story_id, user_id=user.id)):
        return "writer", story
    place, story = story_access(session, user, story_id, role)
    return place.role, story


def source_access(session: Session, user: User, source_id: int, role: Role = "viewer") -> Source:
    own = select(Source, Membership.role).join(Membership, Membership.story_id == Source.story_id)
    own = own.where(Source.id == source_id, Membership.user_id == user.id, Membership.active)
    found = session.execute(own).first()
    if found is None:
        raise NotFoundError(f"There is no source {source_id}.")
    source, held = found
    require_role(held, role, "story")
    return source


def require_ready(document: Document) -> None:
    if document.source.status == "failed":
        raise ConflictError(f"This document could not be read. {document.source.error}")
    if document.source.status == "processing":
        raise ConflictError("This document is still being processed.")


def require_sentence(document: Document, index: int) -> None:
    require_ready(document)
    if index >= document.source.sentence_count:
        raise NotFoundError(
            f"There is no sentence {index}: the indexes end at {document.source.sentence_count - 1}."
        )


def require_role(held: Role, needed: Role, place: str = "topic") -> None:
    if _RANK[held] < _RANK[needed]:
        raise ForbiddenError(f"This needs the {needed} role, and yours in this {place} is {held}.")
