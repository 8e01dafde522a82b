"""Withdrawing a source, which takes its quotes out of the evidence and says why."""

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.learning.revisions import lock_members, lock_story, raise_revision
from evidesk.storage.tables import Document, Member, Reading, User
from evidesk.storage.tables.record import Withdrawal
from evidesk.stories.findings import enqueue_findings
from evidesk_gateway.core.access import document_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.history import record_for_source
from evidesk_gateway.core.roles import on_document
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.record.reviews.schemas import Reason
from evidesk_gateway.sources.documents.schemas import Summary
from evidesk_gateway.sources.documents.service import shown_title, summaries

router = APIRouter(prefix="/documents/{document_id}/withdraw", dependencies=[on_document("editor")])


@router.post("")
def withdraw(document_id: Id, body: Reason, gateway: Gateway, user: SignedIn) -> Summary:
    """Withdraws the source from every claim of its story. Its labels stay, and teach no model."""
    with gateway.database.write() as session:
        return _set_reason(session, user, document_id, body.reason)


@router.delete("")
def undo_withdrawal(document_id: Id, gateway: Gateway, user: SignedIn) -> Summary:
    with gateway.database.write() as session:
        return _set_reason(session, user, document_id, None)


def _set_reason(session: Session, user: User, document_id: int, reason: str | None) -> Summary:
    lock_story(session, document_access(session, user, document_id)[0].topic.story_id)
    member, document = document_access(session, user, document_id, "editor")
    uses = select(Document.topic_id).filter_by(source_id=document.source_id)
    lock_members(session, Member.topic_id.in_(uses))
    session.refresh(document)
    source, before = document.source, document.withdrawn
    if reason != before:
        if earlier := session.get(Withdrawal, source.id):
            session.delete(earlier)
            session.flush()
        if reason:
            session.add(Withdrawal(source_id=source.id, reason=reason, user_id=user.id))
        states = [{"title": shown_title(source), "reason": each} for each in (before, reason)]
        record_for_source(session, source, user.id, "withdrawal", *states)
        session.flush()
        session.refresh(document)
    if bool(reason) != bool(before):
        enqueue_findings(session, source.story_id)
        readers = select(Reading.member_id).join(Document).where(Document.source_id == source.id)
        for reader in lock_members(session, Member.id.in_(readers)):
            raise_revision(session, reader, "other")
    return summaries(session, member, [document])[0]
