"""Comments on sentences, which are for the team alone: no export or edition has them."""

from fastapi import APIRouter
from sqlalchemy import select

from evidesk.errors import NotFoundError
from evidesk.storage.tables.record import Comment
from evidesk_gateway.core.access import document_access, require_sentence
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.history import record
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_document
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.record.reviews.schemas import CommentChange, CommentView, NewComment

router = APIRouter(prefix="/documents/{document_id}/comments")


@router.get("")
def list_comments(document_id: Id, gateway: Gateway, user: SignedIn, window: Paging) -> Page[CommentView]:
    query = select(Comment).filter_by(document_id=document_id).where(Comment.id > window.after)
    with gateway.database.read() as session:
        member, _ = document_access(session, user, document_id)
        comments = session.scalars(query.order_by(Comment.id).limit(window.limit + 1))
        views = [CommentView.of(each, by=each.user.name, topic_id=member.topic_id) for each in comments]
        return window.page(views, lambda comment: comment.id)


@router.post("", status_code=201, dependencies=[on_document("editor")])
def add_comment(
    document_id: Id, body: NewComment, gateway: Gateway, user: SignedIn, idempotency: Idempotent
) -> CommentView:
    """A comment is no vote, and teaches no model."""
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor", lock=True)
        require_sentence(document, body.index)

        def create() -> CommentView:
            comment = Comment(document_id=document_id, user_id=user.id, **body.model_dump())
            session.add(comment)
            session.flush()
            record(session, member.topic_id, user.id, "comment", None, _state(comment), document_id)
            return CommentView.of(comment, by=user.name, topic_id=member.topic_id)

        return idempotency.once(session, body.model_dump_json(), CommentView, create)


@router.patch("/{comment_id}", dependencies=[on_document("editor")])
def resolve_comment(
    document_id: Id, comment_id: Id, body: CommentChange, gateway: Gateway, user: SignedIn
) -> CommentView:
    with gateway.database.write() as session:
        member, _ = document_access(session, user, document_id, "editor", lock=True)
        comment = session.get(Comment, comment_id)
        if comment is None or comment.document_id != document_id:
            raise NotFoundError(f"This document has no comment {comment_id}.")
        if comment.resolved != body.resolved:
            before, comment.resolved = _state(comment), body.resolved
            record(session, member.topic_id, user.id, "comment", before, _state(comment), document_id)
        return CommentView.of(comment, by=comment.user.name, topic_id=member.topic_id)


def _state(comment: Comment) -> dict[str, object]:
    return {"index": comment.index, "text": comment.text, "resolved": comment.resolved}
