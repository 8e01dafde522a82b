"""The steps from a story's submission to its edition. Writers of steps expect the story to be locked."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError, ForbiddenError
from evidesk.storage.changes import announce
from evidesk.storage.tables import HistoryEntry, Membership, Query, Source, Story, Topic, User, utc_now
from evidesk.storage.tables.queries import Reply
from evidesk.storage.tables.record import Status, StoryEdition, StoryReview, Withdrawal
from evidesk.storage.tables.stories import Draft, Statement
from evidesk_gateway.core.history import CHANGES_THE_CHECK
from evidesk_gateway.stories.reviews.schemas import StoryEditionView


def steps_of(session: Session, story_id: int) -> Sequence[StoryReview]:
    return session.scalars(select(StoryReview).filter_by(story_id=story_id).order_by(StoryReview.id)).all()


def editions_of(session: Session, story_id: int) -> list[StoryEditionView]:
    editions = select(StoryEdition).filter_by(story_id=story_id).order_by(StoryEdition.number)
    return [StoryEditionView.of(each) for each in session.scalars(editions)]


def status_of(steps: Sequence[StoryReview]) -> Status:
    last = steps[-1].action if steps else None
    return "review" if last == "submit" else "approved" if last == "approve" else "draft"


def revision_of(session: Session, story_id: int) -> int:
    """A fingerprint of all that an editor would sign, short enough for JavaScript's numbers."""
    topics = select(Topic.id).filter_by(story_id=story_id)
    replies = select(func.count()).where(Reply.query_id == Query.id).scalar_subquery()
    cited = Source.title, Source.author, Source.publisher, Source.date, Source.url
    parts: list[Select[*tuple[Any, ...]]] = [
        select(Story.title).filter_by(id=story_id),
        select(Draft.id, Draft.status).filter_by(story_id=story_id),
        topics,
        select(func.count()).where(HistoryEntry.topic_id.in_(topics), CHANGES_THE_CHECK),
        select(*Statement.__table__.columns).where(Statement.topic_id.in_(topics)),
        select(Query.id, Query.state, Query.text, Query.replacement, replies).where(
            Query.story_id == story_id
        ),
        select(Source.id, Source.status, Source.is_draft, *cited, Withdrawal.reason)
        .outerjoin(Withdrawal)
        .where(Source.story_id == story_id),
    ]
    state = [sorted(repr(tuple(row)) for row in session.execute(part)) for part in parts]
    return int.from_bytes(hashlib.sha256(repr(state).encode()).digest()[:6])


def add_step(session: Session, story_id: int, user: User, action: Any, comment: str | None) -> None:
    """Taking the step that was just taken, on the same story, does nothing."""
    steps, revision = steps_of(session, story_id), revision_of(session, story_id)
    last, status = steps[-1] if steps else None, status_of(steps)
    if last and (last.action, last.user_id, last.comment, last.revision) == (
        action,
        user.id,
        comment,
        revision,
    ):
        return
    if action == "submit" and last and status == "review" and last.user_id != user.id:
        raise ConflictError("Someone else has submitted this already. Approve it or return it.")
    if action == "return" and status != "review":
        raise ConflictError("This story is not in review.")
    if action == "drop" and status == "review":
        raise ConflictError("This story is in review. Return it first.")
    if action != "drop" or (last and last.action == "return"):
        session.add(
            StoryReview(story_id=story_id, user_id=user.id, action=action, comment=comment, revision=revision)
        )
        announce(session, "story_review", story_id=story_id)


def other_editors(session: Session, story_id: int, user: User) -> Sequence[str]:
    editors = select(User.name).join(Membership).filter_by(story_id=story_id, active=True)
    editors = editors.where(Membership.role != "viewer", User.id != user.id, ~User.disabled)
    return session.scalars(editors.order_by(User.id)).all()


def next_edition(
    session: Session, story_id: int, user: User, comment: str | None, seen: int | None
) -> StoryEditionView | None:
    """The edition that this approval would make, less what is open. None if it is approved already."""
    steps, revision = steps_of(session, story_id), revision_of(session, story_id)
    if status_of(steps) == "approved" and steps[-1].revision == revision:
        return None
    if status_of(steps) != "review":
        raise ConflictError("This story is not in review. It has to be submitted first.")
    submission = steps[-1]
    if submission.user_id == user.id and (others := other_editors(session, story_id, user)):
        raise ForbiddenError(f"You submitted this, so it is for {' or '.join(others)} to approve.")
    if revision != (submission.revision if seen is None else seen):
        since = "it was submitted" if seen is None else "you saw it"
        raise ConflictError(
            f"The story has changed since {since}. Look at it again, and give its `revision`."
        )
    if session.scalar(select(Draft.id).filter_by(story_id=story_id, status="processing").limit(1)):
        raise ConflictError("A new version of the draft is being read. Wait for it, and look at it first.")
    earlier = editions_of(session, story_id)
    if earlier and not (comment := comment or submission.comment):
        raise BadInputError(f"Say in a comment what this corrects in edition {len(earlier)}.")
    return StoryEditionView(
        number=len(earlier) + 1,
        approved_at=utc_now(),
        approved_by=user.name,
        submitted_by=submission.user.name,
        own_work=submission.user_id == user.id,
        comment=comment,
        open=[],
    )
