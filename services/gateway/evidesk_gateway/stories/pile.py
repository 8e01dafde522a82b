"""A story's sources, and reusing a source that has been read elsewhere."""

from typing import Annotated

from fastapi import APIRouter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from evidesk.errors import NotFoundError
from evidesk.storage.changes import announce
from evidesk.storage.tables import Document, Membership, Source, Story, Topic, User
from evidesk.storage.tables.record import Withdrawal
from evidesk.stories.copies import copies_of_draft
from evidesk.stories.findings import enqueue_findings
from evidesk_gateway.core.access import membership, source_access, story_access, story_or_writer_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story, on_story_or_writer, on_topic
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.sources.documents.adding import add_sources
from evidesk_gateway.sources.documents.intake import BODY, Intake, intake_after
from evidesk_gateway.sources.documents.removal import remove_source
from evidesk_gateway.sources.documents.schemas import Added
from evidesk_gateway.sources.documents.service import retry, shown_title
from evidesk_gateway.stories.reuse import as_added, reuse_source
from evidesk_gateway.stories.schemas import CopyAnswer, PileSource, Reusable, Reuse
from evidesk_gateway.stories.supplying import supply

router = APIRouter()


@router.post("/stories/{story_id}/documents", status_code=202, openapi_extra=BODY)
def add_story_sources(
    story_id: Id,
    intake: Annotated[Intake, intake_after(on_story_or_writer("editor"))],
    gateway: Gateway,
    user: SignedIn,
    idempotency: Idempotent,
) -> Page[Added]:
    """Adds sources for all the story's claims, present and future. The ids are those of sources.

    A writer learns only that theirs have arrived, with the ids of `/supplied`.
    """
    with gateway.database.write() as session:
        role, _ = story_or_writer_access(session, user, story_id, "editor", lock=True)
        add = supply if role == "writer" else add_sources
        return intake.add_once(session, idempotency, lambda new: add(session, story_id, user, new))


@router.get("/stories/{story_id}/documents")
def list_story_sources(story_id: Id, gateway: Gateway, user: SignedIn, window: Paging) -> Page[PileSource]:
    pile = (
        select(Source, Withdrawal.reason)
        .outerjoin(Withdrawal, Withdrawal.source_id == Source.id)
        .where(Source.story_id == story_id, Source.id > window.after)
    )
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        copies = copies_of_draft(session, story_id)
        items = [
            PileSource.of(
                source,
                title=shown_title(source),
                withdrawn=reason,
                is_draft=source.id in copies.certain,
                contains_draft=source.id in copies.containing,
                undecided=source.id in copies.undecided,
            )
            for source, reason in session.execute(pile.order_by(Source.id).limit(window.limit + 1))
        ]
    return window.page(items, lambda source: source.id)


@router.put(
    "/stories/{story_id}/documents/{source_id}/copy", status_code=204, dependencies=[on_story("editor")]
)
def mark_copy(story_id: Id, source_id: Id, body: CopyAnswer, gateway: Gateway, user: SignedIn) -> None:
    """Says whether a source is the draft's own words, and so no evidence for the story's claims."""
    with gateway.database.write() as session:
        _in_pile(session, user, story_id, source_id).is_draft = body.is_draft
        announce(session, "draft", story_id=story_id)
        enqueue_findings(session, story_id)


@router.post("/stories/{story_id}/documents/{source_id}/retry", status_code=202)
def retry_story_source(story_id: Id, source_id: Id, gateway: Gateway, user: SignedIn) -> Added:
    with gateway.database.write() as session:
        source = _in_pile(session, user, story_id, source_id)
        retry(session, source)
        return as_added(source, retried=True)


@router.delete("/stories/{story_id}/documents/{source_id}", status_code=204)
def remove_story_source(story_id: Id, source_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """Removes the source from every claim, as `DELETE /documents/{id}` does."""
    with gateway.database.write() as session:
        remove_source(session, _in_pile(session, user, story_id, source_id), user)


@router.get("/sources")
def list_reusable_sources(gateway: Gateway, user: SignedIn, window: Paging) -> Page[Reusable]:
    """The sources that have been read, and not withdrawn, in all the caller's topics and stories."""
    claim = select(Topic.claim).where(Topic.story_id == Story.id).limit(1).scalar_subquery()
    own = (
        select(Source, func.coalesce(Story.title, claim))
        .join_from(Source, Story)
        .join(Membership)
        .where(
            Membership.user_id == user.id,
            Membership.active,
            Source.status == "ready",
            Source.id > window.after,
        )
        .where(~select(Withdrawal.source_id).where(Withdrawal.source_id == Source.id).exists())
    )
    with gateway.database.read() as session:
        rows = session.execute(own.order_by(Source.id).limit(window.limit + 1))
        items = [Reusable.of(source, title=shown_title(source), used_in=place) for source, place in rows]
    return window.page(items, lambda source: source.id)


@router.post("/stories/{story_id}/reused-sources", dependencies=[on_story("editor")])
def reuse_in_story(story_id: Id, body: Reuse, gateway: Gateway, user: SignedIn) -> Added:
    """Copies a source that the caller can see, with its text and vectors but no labels. Safe to repeat."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        return reuse_source(session, story_id, user, source_access(session, user, body.source_id))


@router.post("/topics/{topic_id}/reused-sources", dependencies=[on_topic("editor")])
def reuse_in_topic(topic_id: Id, body: Reuse, gateway: Gateway, user: SignedIn) -> Added:
    """The same for a topic. The id in the answer is its document's."""
    with gateway.database.write() as session:
        story_id = membership(session, user, topic_id, "editor").topic.story_id
        added = reuse_source(session, story_id, user, source_access(session, user, body.source_id))
        document_id = session.scalar(select(Document.id).filter_by(topic_id=topic_id, source_id=added.id))
        return added.model_copy(update={"id": document_id})


def _in_pile(session: Session, user: User, story_id: int, source_id: int) -> Source:
    story_access(session, user, story_id, "editor", lock=True)
    source = session.scalar(select(Source).filter_by(id=source_id, story_id=story_id))
    if source is None:
        raise NotFoundError(f"This story has no source {source_id}.")
    return source
