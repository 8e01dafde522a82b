from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from evidesk.storage.changes import announce
from evidesk.storage.tables import Document, Label, Membership, Query, Source, Story, Topic, User
from evidesk.storage.tables.record import StoryReview, Verdict, Withdrawal
from evidesk.storage.tables.stories import Draft, StoryRole
from evidesk_gateway.people.members.service import team_of, writers_of
from evidesk_gateway.stories.drafts.schemas import DraftSummary
from evidesk_gateway.stories.drafts.service import drop_unread_drafts
from evidesk_gateway.stories.schemas import StoryProgress, StoryView
from evidesk_gateway.topics.assignments import assignments
from evidesk_gateway.topics.service import discard_story


def create_story(session: Session, user: User, title: str) -> Story:
    story = Story(title=title)
    session.add(story)
    session.flush()
    session.add(Membership(story_id=story.id, user_id=user.id, role="owner"))
    announce(session, "story", story_id=story.id)
    return story


def delete_story(session: Session, story: Story) -> None:
    """Removes a story, which a job then erases with all that it holds. Call with the story locked."""
    told = [each.user_id for each in team_of(session, story.id)]
    for user_id in told + [each.user_id for each in writers_of(session, story.id)]:
        announce(session, "story_deleted", story_id=story.id, user_id=user_id)
    drop_unread_drafts(session, story.id)
    discard_story(session, story.id)


def story_views(session: Session, stories: Sequence[tuple[Story, StoryRole]]) -> list[StoryView]:
    """A writer gets the title, the draft, and counts of the queries that were sent."""
    everyones = [story.id for story, _ in stories]
    teams = [(story.id, story) for story, role in stories if role != "writer"]
    ids = [id_ for id_, _ in teams]
    topic_ids = defaultdict(list)
    topics = select(Topic.story_id, Topic.id).where(Topic.story_id.in_(ids)).order_by(Topic.id)
    for story_id, topic_id in session.execute(topics):
        topic_ids[story_id].append(topic_id)
    piles = select(Source.story_id, func.count()).where(Source.story_id.in_(ids)).group_by(Source.story_id)
    sources = dict(session.execute(piles.outerjoin(Withdrawal).where(Withdrawal.source_id.is_(None))).all())
    newest = select(func.max(Draft.id)).where(Draft.story_id.in_(everyones)).group_by(Draft.story_id)
    drafts = {
        each.story_id: DraftSummary.of(each)
        for each in session.scalars(select(Draft).where(Draft.id.in_(newest)))
    }
    visible = Query.story_id.in_(ids) | (Query.story_id.in_(everyones) & Query.sent_at.is_not(None))
    counted = (
        select(Query.story_id, Query.state, func.count()).where(visible).group_by(Query.story_id, Query.state)
    )
    queries = Counter({(story_id, state): count for story_id, state, count in session.execute(counted)})
    last_steps = (
        select(func.max(StoryReview.id)).where(StoryReview.story_id.in_(ids)).group_by(StoryReview.story_id)
    )
    steps = dict(
        session.execute(
            select(StoryReview.story_id, StoryReview.action).where(StoryReview.id.in_(last_steps))
        ).all()
    )
    assigned, decided = dict(zip(ids, assignments(session, teams), strict=True)), _decided(session, ids)
    return [
        StoryView.of(
            story,
            role=role,
            topic_ids=topic_ids[story.id],
            sources=sources.get(story.id, 0),
            draft=drafts.get(story.id),
            assignment=assigned.get(story.id),
            last_review=steps.get(story.id),
            progress=StoryProgress(
                decided=decided.get(story.id, 0),
                open_queries=queries[story.id, "open"],
                answered_queries=queries[story.id, "answered"],
            ),
        )
        for story, role in stories
    ]


def story_view(session: Session, story: Story, role: StoryRole) -> StoryView:
    return story_views(session, [(story, role)])[0]


def _decided(session: Session, story_ids: Sequence[int]) -> dict[int, int]:
    has_verdict = exists().where(Verdict.topic_id == Topic.id, Verdict.wording == Topic.wording)
    has_stance = exists().where(
        Document.topic_id == Topic.id,
        Document.withdrawn.is_(None),
        Label.document_id == Document.id,
        Label.wording == Topic.wording,
        Label.stance.is_not(None),
    )
    decided = select(Topic.story_id, func.count()).where(
        Topic.story_id.in_(story_ids), has_verdict | has_stance
    )
    return dict(session.execute(decided.group_by(Topic.story_id)).all())
