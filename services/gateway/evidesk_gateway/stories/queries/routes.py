from typing import Annotated

from fastapi import APIRouter
from fastapi import Query as Parameter

from evidesk.errors import ConflictError
from evidesk.jobs.erasure import enqueue_scrub
from evidesk.stories.findings import current_draft
from evidesk_gateway.core.access import story_access, story_or_writer_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story, on_story_or_writer
from evidesk_gateway.core.schemas import LARGEST_ID, Id
from evidesk_gateway.stories.findings.view import StoryFindings
from evidesk_gateway.stories.queries import service
from evidesk_gateway.stories.queries.fixing import mark_fixed
from evidesk_gateway.stories.queries.schemas import (
    NewQuery,
    NewReply,
    Queries,
    QueryChange,
    QueryStart,
    QueryView,
    Selection,
    Sending,
)
from evidesk_gateway.stories.queries.starting import start_from

router = APIRouter(prefix="/stories/{story_id}/queries", tags=["queries"])


@router.get("")
def list_queries(story_id: Id, gateway: Gateway, user: SignedIn) -> Queries:
    """A writer gets only those that have been sent."""
    with gateway.database.read() as session:
        role, _ = story_or_writer_access(session, user, story_id)
        return service.views(session, story_id, for_writer=role == "writer")


@router.get("/start")
def get_query_start(
    story_id: Id,
    gateway: Gateway,
    user: SignedIn,
    sentence: Annotated[int, Parameter(ge=0, le=LARGEST_ID)] = 0,
) -> QueryStart:
    """The reason and the source's quote from a sentence's finding, to fill in a new query. Stores nothing."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        stored = StoryFindings(session, story_id, gateway.settings)
        found = stored.items(range(len(stored.sentences))[sentence : sentence + 1])
        return start_from(session, story_id, found[0]) if found else QueryStart()


@router.post("", status_code=201, dependencies=[on_story("editor")])
def add_query(
    story_id: Id, body: NewQuery, gateway: Gateway, user: SignedIn, idempotency: Idempotent
) -> QueryView:
    """No writer sees it until it is sent, or until a checker gives them the Word file."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        return idempotency.once(
            session,
            body.model_dump_json(),
            QueryView,
            lambda: service.view(session, service.add_query(session, story_id, user, body)),
        )


@router.post("/send", dependencies=[on_story("editor")])
def send_queries(story_id: Id, body: Sending, gateway: Gateway, user: SignedIn) -> Queries:
    """Shows these to the story's writers, with their replies. Safe to repeat."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        service.send(session, story_id, user, body.ids)
        return service.views(session, story_id)


@router.patch("/{query_id}", dependencies=[on_story("editor")])
def change_query(
    story_id: Id, query_id: Id, body: QueryChange, gateway: Gateway, user: SignedIn
) -> QueryView:
    """If it reads `as_proposed`, `fixed` also rewords the sentence's claims, and confirms their evidence."""
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)
        query, draft = service.find_query(session, story_id, query_id), current_draft(session, story_id)
        if body.draft_id not in (None, draft and draft.id):
            raise ConflictError("The draft has been revised since you saw it. Look at it again.")
        if body.model_fields_set & {"text", "change"}:
            if query.sent_at:
                raise ConflictError("This query has been sent. Reply to it, or drop it and write another.")
            change = body.change if "change" in body.model_fields_set else service.change_of(query)
            same_words = Selection(start=query.start, end=query.end) if query.end > query.start else None
            service.word(session, query, query.text if body.text is None else body.text, change or same_words)
            service.note_change(session, query, user, "reworded")
            enqueue_scrub(session)
        if body.state == "fixed":
            mark_fixed(session, query, user)
        elif body.state:
            service.set_state(session, query, user, body.state)
        return service.view(session, query)


@router.post("/{query_id}/replies", status_code=201, dependencies=[on_story_or_writer("editor")])
def reply_to_query(
    story_id: Id, query_id: Id, body: NewReply, gateway: Gateway, user: SignedIn, idempotency: Idempotent
) -> QueryView:
    """A writer's reply makes it `answered`, and a checker's makes it `open` again."""
    with gateway.database.write() as session:
        is_writer = story_or_writer_access(session, user, story_id, "editor", lock=True)[0] == "writer"
        query = service.find_query(session, story_id, query_id, for_writer=is_writer)

        def reply() -> QueryView:
            service.add_reply(session, query, user, body.text, is_writer=is_writer)
            return service.view(session, query, for_writer=is_writer)

        # With the role, so that someone who has become a writer isn't given the answer that a checker got.
        return idempotency.once(session, f"{is_writer} {body.model_dump_json()}", QueryView, reply)
