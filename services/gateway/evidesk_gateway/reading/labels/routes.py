from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from sqlalchemy import bindparam, select

from evidesk.storage.tables import Label, Member, ReadingState, User
from evidesk.web import as_response
from evidesk_gateway.core.access import document_access, require_ready, require_sentence
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Context, Gateway
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.reading.labels import service
from evidesk_gateway.reading.labels.answers import Include, Labelled, SiftLimit, answer
from evidesk_gateway.reading.labels.schemas import SEEN, FinishBody, LabelBody, LabelView, Mark, Revision

router = APIRouter(prefix="/documents/{document_id}", tags=["labels"])

# Built once: each label makes the teammates who have the document open run it.
_MARKS = (
    select(Label.__table__, User.id.label("user_id"), User.name, Member.active.label("active"))
    .join_from(Label, Member)
    .join(User)
    .where(Label.document_id == bindparam("id"), Label.evidence.is_not(None), User.id != bindparam("user"))
    .order_by(Label.index, Member.id)
)
_OWN = (
    select(Label)
    .where(Label.member_id == bindparam("member"), Label.document_id == bindparam("id"))
    .where(Label.evidence.is_not(None), Label.index > bindparam("after"))
    .order_by(Label.index)
    .limit(bindparam("limit"))
)


@router.put("/labels/{index}", response_model=Labelled)
def put_label(
    document_id: Id,
    index: Id,
    body: LabelBody,
    gateway: Gateway,
    user: SignedIn,
    include: Include = None,
    limit: SiftLimit = 5,
) -> Response:
    """Replaces the caller's label on a sentence. Putting an outdated label again confirms it."""
    start, end = (body.quote.start, body.quote.end) if body.quote else (None, None)
    decision = service.Decision(
        body.evidence, body.stance, body.note or None, start, end, body.repeats, body.context
    )
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor", lock=True)
        require_sentence(document, index)
        if body.quote:
            service.require_quote(session, document, index, body.quote)
        written = service.write_label(
            session, member, document_id, index, decision, body.revision, body.wording
        )
    return as_response(answer(gateway, user, member, document, written, include, limit))


@router.delete("/labels/{index}", response_model=Labelled)
def delete_label(
    document_id: Id,
    index: Id,
    gateway: Gateway,
    user: SignedIn,
    revision: Annotated[int | None, Query(ge=0, description=SEEN)] = None,
    include: Include = None,
    limit: SiftLimit = 5,
) -> Response:
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor", lock=True)
        require_sentence(document, index)
        written = service.write_label(session, member, document_id, index, service.NO_LABEL, revision)
    return as_response(answer(gateway, user, member, document, written, include, limit))


@router.get("/labels", response_model=Page[LabelView])
def list_labels(document_id: Id, gateway: Gateway, user: SignedIn, window: Paging) -> Response:
    with gateway.database.read() as session:
        member, _ = document_access(session, user, document_id)
        asked = {"member": member.id, "id": document_id, "after": window.after, "limit": window.limit + 1}
        views = [LabelView.of_label(label, member.topic.wording) for label in session.scalars(_OWN, asked)]
    return as_response(window.page(views, lambda label: label.index))


@router.get("/marks", response_model=Page[Mark])
def list_marks(document_id: Id, gateway: Gateway, user: SignedIn) -> Response:
    """The labels of everyone else who is or was on the team, without their notes."""
    with gateway.database.read() as session:
        member, _ = document_access(session, user, document_id)
        rows: Sequence[Any] = session.connection().execute(_MARKS, {"id": document_id, "user": user.id}).all()
    marks = [Mark.of_label(row, member.topic.wording, checker=row.name, left=not row.active) for row in rows]
    return as_response(Page[Mark](items=marks))


@router.post("/finish")
def finish(document_id: Id, gateway: Gateway, user: SignedIn, body: FinishBody | None = None) -> Revision:
    """Says that what the caller did not mark is not evidence, for this wording of the claim."""
    return _close(gateway, user, document_id, "finished", body.wording if body else None)


@router.delete("/finish")
def undo_finish(document_id: Id, gateway: Gateway, user: SignedIn) -> Revision:
    return _reopen(gateway, user, document_id, "finished")


@router.post("/set-aside")
def set_aside(document_id: Id, gateway: Gateway, user: SignedIn) -> Revision:
    """Takes the document off the queue. Only its explicit labels teach the model."""
    return _close(gateway, user, document_id, "set_aside")


@router.delete("/set-aside")
def undo_set_aside(document_id: Id, gateway: Gateway, user: SignedIn) -> Revision:
    return _reopen(gateway, user, document_id, "set_aside")


def _close(
    gateway: Context, user: User, document_id: int, state: ReadingState, wording: int | None = None
) -> Revision:
    with gateway.database.write() as session:
        member, document = document_access(session, user, document_id, "editor", lock=True)
        require_ready(document)
        return Revision(revision=service.close(session, member, document_id, state, wording))


def _reopen(gateway: Context, user: User, document_id: int, state: ReadingState) -> Revision:
    with gateway.database.write() as session:
        member, _ = document_access(session, user, document_id, "editor", lock=True)
        return Revision(revision=service.reopen(session, member, document_id, state))
