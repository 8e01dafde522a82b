import json
from typing import Literal

from fastapi import APIRouter, Response
from sqlalchemy import select

from evidesk.errors import ConflictError, NotFoundError
from evidesk.learning.revisions import lock_members
from evidesk.storage.tables import Member, Topic, User
from evidesk.storage.tables.record import StoryEdition
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Context, Gateway
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.record.evidence.reports import file_stem
from evidesk_gateway.record.reviews.schemas import ReviewBody
from evidesk_gateway.stories.report import gather
from evidesk_gateway.stories.reviews import service
from evidesk_gateway.stories.reviews.schemas import ReviewStep, StoryEditionView, StoryOutcome, StoryStanding
from evidesk_gateway.topics.assignments import assign
from evidesk_gateway.topics.schemas import AssignmentChange

router = APIRouter(prefix="/stories/{story_id}", tags=["reviews"])

_MEDIA_TYPES = {"html": "text/html", "md": "text/markdown", "json": "application/json"}
_FORMAT = 1


@router.get("/reviews")
def get_story_review(story_id: Id, gateway: Gateway, user: SignedIn) -> StoryStanding:
    """Where the story's review stands, and what is still open."""
    with gateway.database.read() as session:
        role = story_access(session, user, story_id)[0].role
        steps, revision = service.steps_of(session, story_id), service.revision_of(session, story_id)
        others = service.other_editors(session, story_id, user)
    approvals, status = [step for step in steps if step.action == "approve"], service.status_of(steps)
    return StoryStanding(
        status=status,
        edition=len(approvals) or None,
        revision=revision,
        changed_since_edition=bool(approvals) and approvals[-1].revision != revision,
        open=gather(gateway, user, story_id).still_open(),
        can_approve=status == "review" and role != "viewer" and not (steps[-1].user_id == user.id and others),
        steps=[ReviewStep.of(step, by=step.user.name) for step in steps],
    )


@router.post("/reviews", dependencies=[on_story("editor")])
def review_story(
    story_id: Id, body: ReviewBody, gateway: Gateway, user: SignedIn, idempotency: Idempotent
) -> StoryOutcome:
    """As for a topic. Approval freezes one edition of the whole story, and names what is still open."""
    comment = (body.comment or "").strip() or None
    # Before the transaction, since drawing a report takes too long to hold a lock for.
    frozen = _freeze(gateway, user, story_id, comment, body.revision) if body.action == "approve" else None
    with gateway.database.write() as session:
        _, story = story_access(session, user, story_id, "editor", lock=True)
        # So that each label comes before this step, or after it.
        lock_members(session, Member.topic_id.in_(select(Topic.id).filter_by(story_id=story_id)))

        def act() -> StoryOutcome:
            if body.action != "approve":
                if body.action == "submit" and body.reviewer:
                    assign(session, story_id, story, AssignmentChange(reviewer=body.reviewer))
                service.add_step(session, story_id, user, body.action, comment)
            elif due := service.next_edition(session, story_id, user, comment, body.revision):
                if frozen is None or (frozen[0].number, frozen[1]) != (
                    due.number,
                    service.revision_of(session, story_id),
                ):
                    raise ConflictError("The story has just changed. Look at it again before you approve it.")
                session.add(frozen[0])
                service.add_step(session, story_id, user, "approve", due.comment)
            editions, status = (
                service.editions_of(session, story_id),
                service.status_of(service.steps_of(session, story_id)),
            )
            left_open = editions[-1].open if status == "approved" else []
            return StoryOutcome(status=status, edition=len(editions) or None, open=left_open)

        return idempotency.once(session, body.model_dump_json(), StoryOutcome, act)


@router.get("/editions")
def list_story_editions(story_id: Id, gateway: Gateway, user: SignedIn) -> Page[StoryEditionView]:
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        return Page(items=service.editions_of(session, story_id))


@router.get(
    "/editions/{number}",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def get_story_edition(
    story_id: Id, number: Id, gateway: Gateway, user: SignedIn, format: Literal["html", "md", "json"] = "html"
) -> Response:
    """For the team, who get the same bytes every time. It names confidential sources."""
    with gateway.database.read() as session:
        _, story = story_access(session, user, story_id)
        content = session.scalar(
            select(getattr(StoryEdition, format)).filter_by(story_id=story_id, number=number)
        )
    if content is None:
        raise NotFoundError(f"There is no edition {number} of story {story_id}.")
    name = f"story-{file_stem(story.title or '') or story_id}-edition-{number}.{format}"
    return Response(content, media_type=_MEDIA_TYPES[format], headers=content_disposition("attachment", name))


def _freeze(
    gateway: Context, user: User, story_id: int, comment: str | None, seen: int | None
) -> tuple[StoryEdition, int] | None:
    """Gives the edition, and the revision that it is of. A refusal is left to the transaction that writes."""
    with gateway.database.read() as session:
        story_access(session, user, story_id, "editor")
        revision, earlier = service.revision_of(session, story_id), service.editions_of(session, story_id)
        try:
            edition = service.next_edition(session, story_id, user, comment, seen)
        except ConflictError:
            return None
    if edition is None:
        return None
    report = gather(gateway, user, story_id)
    edition.open = report.still_open()
    *before, this = (each.model_dump(mode="json") for each in [*earlier, edition])
    data = {"format": _FORMAT, "edition": this, "earlier_editions": before} | report.data()
    stored = StoryEdition(
        story_id=story_id,
        **edition.model_dump(),
        html=report.render(gateway, "html", [*earlier, edition]),
        md=report.render(gateway, "md", [*earlier, edition]),
        json=json.dumps(data, ensure_ascii=False, indent=2).encode() + b"\n",
    )
    return stored, revision
