"""Who may reach what. To anyone outside a topic, it and its documents don't exist."""

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError, ForbiddenError, NotFoundError
from evidesk.revisions import locking
from evidesk.storage.tables import Document, Member, Role, User

_RANK: dict[Role, int] = {"viewer": 0, "editor": 1, "owner": 2}

# Built once: nearly every request runs these, and building a statement takes longer than running it.
_OWN = select(Member).where(Member.user_id == bindparam("user_id"), Member.active)
_DOCUMENT = select(Document).where(Document.id == bindparam("id"))
_OF_TOPIC = _OWN.where(Member.topic_id == bindparam("id"))
_OF_DOCUMENT = _OWN.where(Member.topic_id == _DOCUMENT.with_only_columns(Document.topic_id).scalar_subquery())
_LOCKING = {query: locking(query) for query in (_OF_TOPIC, _OF_DOCUMENT)}


def membership(
    session: Session, user: User, topic_id: int, role: Role = "viewer", *, lock: bool = False
) -> Member:
    member = _member(session, _OF_TOPIC, user, topic_id, role, lock)
    if member is None:
        raise NotFoundError(f"There is no topic {topic_id}.")
    return member


def document_access(
    session: Session, user: User, document_id: int, role: Role = "viewer", *, lock: bool = False
) -> tuple[Member, Document]:
    member = _member(session, _OF_DOCUMENT, user, document_id, role, lock)
    if member is None or (document := session.scalar(_DOCUMENT, {"id": document_id})) is None:
        raise NotFoundError(f"There is no document {document_id}.")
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


def _member(
    session: Session, query: Select[Member], user: User, id_: int, role: Role, lock: bool
) -> Member | None:
    member = session.scalar(_LOCKING[query] if lock else query, {"user_id": user.id, "id": id_})
    if member and _RANK[member.role] < _RANK[role]:
        raise ForbiddenError(f"This needs the {role} role, and yours in this topic is {member.role}.")
    return member
