from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from evidesk.storage.changes import announce
from evidesk.storage.tables import Membership, Role, Source, Story, Topic, User
from evidesk.storage.tables.record import Withdrawal
from evidesk.storage.tables.stories import Draft
from evidesk_gateway.people.members.service import team_of
from evidesk_gateway.stories.drafts.schemas import DraftSummary
from evidesk_gateway.stories.drafts.service import drop_unread_drafts
from evidesk_gateway.stories.schemas import StoryView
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
    for place in team_of(session, story.id):
        announce(session, "story_deleted", story_id=story.id, user_id=place.user_id)
    drop_unread_drafts(session, story.id)
    discard_story(session, story.id)


def story_views(session: Session, stories: Sequence[tuple[Story, Role]]) -> list[StoryView]:
    ids = [story.id for story, _ in stories]
    topic_ids = defaultdict(list)
    topics = select(Topic.story_id, Topic.id).where(Topic.story_id.in_(ids)).order_by(Topic.id)
    for story_id, topic_id in session.execute(topics):
        topic_ids[story_id].append(topic_id)
    piles = select(Source.story_id, func.count()).where(Source.story_id.in_(ids)).group_by(Source.story_id)
    sources = dict(session.execute(piles.outerjoin(Withdrawal).where(Withdrawal.source_id.is_(None))).all())
    newest = select(func.max(Draft.id)).where(Draft.story_id.in_(ids)).group_by(Draft.story_id)
    drafts = {
        each.story_id: DraftSummary.of(each)
        for each in session.scalars(select(Draft).where(Draft.id.in_(newest)))
    }
    return [
        StoryView.of(
            story,
            role=role,
            topic_ids=topic_ids[story.id],
            sources=sources.get(story.id, 0),
            draft=drafts.get(story.id),
        )
        for story, role in stories
    ]


def story_view(session: Session, story: Story, role: Role) -> StoryView:
    return story_views(session, [(story, role)])[0]
