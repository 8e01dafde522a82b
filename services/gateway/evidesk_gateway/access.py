"""Who may reach what. To anyone outside a topic, it and its documents don't exist."""

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError, ForbiddenError, NotFoundError
from evidesk.revisions import lock_members
from evidesk.storage.tables import Document, Member, Role, User

_RANK: dict[Role, int] = {"viewer": 0, "editor": 1, "owner": 2}


def membership(
    session: Session, user: User, topic_id: int, role: Role = "viewer", *, lock: bool = False
) -> Member:
    which = and_(Member.topic_id == topic_id, Member.user_id == user.id, Member.active)
    return _member(session, which, role, lock, f"There is no topic {topic_id}.")


def document_access(
    session: Session, user: User, document_id: int, role: Role = "viewer", *, lock: bool = False
) -> tuple[Member, Document]:
    unknown = f"There is no document {document_id}."
    topic_id = select(Document.topic_id).filter_by(id=document_id).scalar_subquery()
    member = _member(
        session,
        and_(Member.topic_id == topic_id, Member.user_id == user.id, Member.active),
        role,
        lock,
        unknown,
    )
    document = session.get(Document, document_id)
    if document is None:
        raise NotFoundError(unknown)
    return member, document


def require_ready(document: Document) -> None:
    if document.status == "failed":
        raise ConflictError(f"This document could not be read. {document.error}")
    if document.status == "processing":
        raise ConflictError("This document is still being processed.")


def require_sentence(document: Document, index: int) -> None:
    require_ready(document)
    if index >= document.sentence_count:
        raise NotFoundError(
            f"There is no sentence {index}: the indexes end at {document.sentence_count - 1}."
        )


def _member(session: Session, which: ColumnElement[bool], role: Role, lock: bool, unknown: str) -> Member:
    found = lock_members(session, which) if lock else session.scalars(select(Member).where(which)).all()
    if not found:
        raise NotFoundError(unknown)
    member = found[0]
    if _RANK[member.role] < _RANK[role]:
        raise ForbiddenError(f"This needs the {role} role, and yours in this topic is {member.role}.")
    return member
