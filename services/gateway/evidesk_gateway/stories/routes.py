from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from evidesk.samples import STORY_DRAFT, STORY_TITLE, story_sources
from evidesk.sources import NewSource
from evidesk.storage.changes import announce
from evidesk.storage.tables import Membership, Story
from evidesk.storage.tables.stories import StoryRole, Writer
from evidesk.stories.writers import tell_writers
from evidesk_gateway.core.access import story_access, story_or_writer_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.sources.documents.adding import add_sources
from evidesk_gateway.stories import claims, earlier, moving, pile, report, service, supplying, team
from evidesk_gateway.stories.checklist import checklist, own_members
from evidesk_gateway.stories.drafts.service import add_draft
from evidesk_gateway.stories.queries import routes as queries
from evidesk_gateway.stories.reviews import routes as reviews
from evidesk_gateway.stories.schemas import Checklist, StoryTitle, StoryView
from evidesk_gateway.topics.assignments import assign
from evidesk_gateway.topics.schemas import AssignmentChange

router = APIRouter(tags=["stories"])


@router.post("/stories", status_code=201)
def create_story(body: StoryTitle, gateway: Gateway, user: SignedIn, idempotency: Idempotent) -> StoryView:
    with gateway.database.write() as session:

        def create() -> StoryView:
            return service.story_view(session, service.create_story(session, user, body.title), "owner")

        return idempotency.once(session, body.model_dump_json(), StoryView, create)


@router.post("/sample-story", status_code=201)
def create_sample_story(gateway: Gateway, user: SignedIn, idempotency: Idempotent) -> StoryView:
    """A small fictional story to try things on. Its draft has errors."""
    draft, *sources = (NewSource(path.name, path.read_bytes()) for path in (STORY_DRAFT, *story_sources()))
    with gateway.database.write() as session:

        def create() -> StoryView:
            story = service.create_story(session, user, STORY_TITLE)
            add_draft(session, story.id, draft)
            add_sources(session, story.id, user, sources)
            return service.story_view(session, story, "owner")

        return idempotency.once(session, "", StoryView, create)


@router.get("/stories")
def list_stories(gateway: Gateway, user: SignedIn, window: Paging) -> Page[StoryView]:
    own = select(Story, Membership.role).join(Membership).filter_by(user_id=user.id, active=True)
    own = own.where(Story.title.is_not(None), Story.id > window.after).order_by(Story.id)
    written = select(Story).join(Writer).where(Writer.user_id == user.id, Story.id > window.after)
    with gateway.database.read() as session:
        stories: list[tuple[Story, StoryRole]] = [
            (story, role) for story, role in session.execute(own.limit(window.limit + 1))
        ]
        stories += [
            (story, "writer") for story in session.scalars(written.order_by(Story.id).limit(window.limit + 1))
        ]
        stories = sorted(stories, key=lambda each: each[0].id)[: window.limit + 1]
        return window.page(service.story_views(session, stories), lambda story: story.id)


@router.get("/stories/{story_id}")
def get_story(story_id: Id, gateway: Gateway, user: SignedIn) -> StoryView:
    with gateway.database.read() as session:
        role, story = story_or_writer_access(session, user, story_id)
        return service.story_view(session, story, role)


@router.patch("/stories/{story_id}", dependencies=[on_story("owner")])
def rename_story(story_id: Id, body: StoryTitle, gateway: Gateway, user: SignedIn) -> StoryView:
    """For owners."""
    with gateway.database.write() as session:
        place, story = story_access(session, user, story_id, "owner", lock=True)
        story.title = body.title
        announce(session, "story", story_id=story_id)
        tell_writers(session, story_id)
        return service.story_view(session, story, place.role)


@router.patch("/stories/{story_id}/assignment", dependencies=[on_story("editor")])
def assign_story(story_id: Id, body: AssignmentChange, gateway: Gateway, user: SignedIn) -> StoryView:
    """Says who is to check and review it, and by when. That gives and takes no rights."""
    with gateway.database.write() as session:
        place, story = story_access(session, user, story_id, "editor", lock=True)
        assign(session, story_id, story, body)
        announce(session, "story", story_id=story_id)
        return service.story_view(session, story, place.role)


@router.delete("/stories/{story_id}", status_code=204)
def delete_story(story_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """For owners. Erases its drafts, its sources and all its topics."""
    with gateway.database.write() as session:
        service.delete_story(session, story_access(session, user, story_id, "owner", lock=True)[1])


@router.get("/stories/{story_id}/checklist")
def get_checklist(
    story_id: Id,
    gateway: Gateway,
    user: SignedIn,
    window: Paging,
    passages: Annotated[int, Query(ge=1, le=20, description="The most that each `best` holds.")] = 5,
) -> Checklist:
    """Each claim's state, and its best passages from the whole pile. Ask again while any is `stale`."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        members = own_members(session, story_id, user.id, window.after, window.limit + 1)
    page = window.page(members, lambda member: member.topic_id)
    draft, items = checklist(gateway, user, story_id, members[: window.limit], passages)
    following = page.next and f"{page.next}&passages={passages}"
    return Checklist(items=items, next=following, draft_id=draft.id if draft else None)


for part in claims, earlier, moving, pile, queries, report, reviews, supplying, team:
    router.include_router(part.router)
