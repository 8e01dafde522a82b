from collections.abc import Sequence

from sqlalchemy import delete, func, insert, literal, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.jobs.queue import Kind, Queue, enqueue
from evidesk.learning.current import is_closed
from evidesk.learning.encoding import enqueue_topic
from evidesk.learning.revisions import lock_members, lock_story, raise_revision
from evidesk.learning.served_bases import served_base_row
from evidesk.storage.changes import announce
from evidesk.storage.tables import (
    Document,
    Job,
    Label,
    Member,
    Membership,
    Reading,
    Source,
    Story,
    Topic,
    User,
)
from evidesk_gateway.history.service import record
from evidesk_gateway.idempotency import erase_answers
from evidesk_gateway.members.service import add_members, team_of
from evidesk_gateway.reviews.standing import back_to_draft, standings
from evidesk_gateway.topics.schemas import Progress, StoryName, TopicView
from evidesk_gateway.topics.wordings import reword, same_wording


def create_topic(session: Session, user: User, claim: str, model: str, story_id: int | None = None) -> Member:
    """Makes a topic with its story's team and sources, or one that stands alone. Gives the user's member."""
    served_base_row(session, model)
    if story_id is None:
        story_id = session.scalars(insert(Story).returning(Story.id)).one()
        session.add(Membership(story_id=story_id, user_id=user.id, role="owner"))
    lock_story(session, story_id)
    topic = Topic(story_id=story_id, claim=claim, model=model)
    session.add(topic)
    add_members(session, story_id)
    pile = select(literal(topic.id), Source.id).where(Source.story_id == story_id).order_by(Source.id)
    session.execute(insert(Document).from_select(["topic_id", "source_id"], pile))
    record(session, topic.id, user.id, "claim", after={"claim": claim})
    enqueue_topic(session, topic)
    return session.scalars(select(Member).filter_by(topic_id=topic.id, user_id=user.id)).one()


def change_topic(session: Session, member: Member, claim: str, model: str) -> None:
    """Changes the claim or the model, with the story locked. Models learn the current labels afresh."""
    topic = member.topic
    reworded = not same_wording(claim, topic.claim)
    retrains = reworded or model != topic.model
    members = lock_members(session, Member.topic_id == topic.id) if retrains else []
    if model != topic.model:
        served_base_row(session, model)
        record(session, topic.id, member.user_id, "topic_model", {"model": topic.model}, {"model": model})
    if claim != topic.claim:
        after = {"claim": claim, "reworded": reworded}
        record(session, topic.id, member.user_id, "claim", {"claim": topic.claim}, after)
    if reworded:
        reword(session, topic, claim)
        back_to_draft(session, topic.id)
    topic.claim, topic.model = claim, model
    for each in members:
        raise_revision(session, each, "other")
    if retrains:
        enqueue_topic(session, topic)


def change_details(session: Session, member: Member, details: dict[str, str | None]) -> None:
    """Changes the claim's speaker, date or URL."""
    topic = member.topic
    after = {
        name: value or None for name, value in details.items() if getattr(topic, name) != (value or None)
    }
    before = {name: getattr(topic, name) for name in after}
    for name, value in after.items():
        setattr(topic, name, value)
    if after:
        record(session, topic.id, member.user_id, "claim_details", before, after)


def write_conclusion(session: Session, member: Member, text: str, seen: str | None, wording: int) -> None:
    """Stores or confirms a locked member's conclusion. `seen` is the one that the writer started from."""
    if text == member.conclusion:
        confirms = text and member.conclusion_wording != wording == member.topic.wording
        if not confirms or seen not in (None, text):
            return
    elif seen not in (None, member.conclusion):
        raise ConflictError("This conclusion was changed elsewhere.")
    record(
        session, member.topic_id, member.user_id, "conclusion", {"text": member.conclusion}, {"text": text}
    )
    member.conclusion, member.conclusion_wording = text, wording


def delete_topic(session: Session, topic: Topic) -> None:
    """Deletes a topic. One that stands alone takes its sources and its team with it.

    Call `erase_remains` after the commit.
    """
    lock_story(session, topic.story_id)
    for place in team_of(session, topic.story_id):
        announce(session, "topic_deleted", story_id=topic.story_id, topic_id=topic.id, user_id=place.user_id)
    members = [member.id for member in lock_members(session, Member.topic_id == topic.id)]
    documents = session.scalars(delete(Document).filter_by(topic_id=topic.id).returning(Document.id)).all()
    sources: Sequence[int] = []
    if topic.story.title is None:
        sources = session.scalars(
            delete(Source).filter_by(story_id=topic.story_id).returning(Source.id)
        ).all()
        session.execute(delete(Story).filter_by(id=topic.story_id))
    session.execute(delete(Topic).filter_by(id=topic.id))
    jobs = {Kind.TRAIN: members, Kind.ENCODE: documents, Kind.FETCH: sources, Kind.EXTRACT: sources}
    jobs |= {Kind.EMBED: sources, Kind.SHORTLIST: [topic.id], Kind.STANCE: documents}
    for kind, targets in jobs.items():
        session.execute(delete(Job).where(Job.kind == kind, Job.target.in_(targets)))
    erase_answers(session, story_id=topic.story_id, topic_id=topic.id)
    enqueue(session, Kind.REGISTER, topic.id, Queue.REGISTRY)


def topic_views(session: Session, members: Sequence[Member]) -> list[TopicView]:
    """`members` are one checker's memberships."""
    progress = {member.id: Progress() for member in members}
    own = Member.id.in_(progress)
    stands = Document.withdrawn.is_(None)
    documents = (
        select(Member.id, Source.status, func.count())
        .join_from(Member, Document, Document.topic_id == Member.topic_id)
        .join(Source)
        .where(own, stands)
    )
    for member_id, status, count in session.execute(documents.group_by(Member.id, Source.status)):
        progress[member_id].documents += count
        if status != "ready":
            setattr(progress[member_id], status, count)
    readings = (
        select(Member.id, Reading.state, func.count())
        .join_from(Member, Reading)
        .join(Document, Document.id == Reading.document_id)
        .join(Topic, Topic.id == Member.topic_id)
        .where(own, stands, is_closed(Topic.wording))
    )
    for member_id, state, count in session.execute(readings.group_by(Member.id, Reading.state)):
        setattr(progress[member_id], state, count)
    accepted = (
        select(Member.id, func.count())
        .join_from(Member, Label)
        .join(Document, Document.id == Label.document_id)
        .where(own, stands, Label.evidence.is_(True))
    )
    for member_id, count in session.execute(accepted.group_by(Member.id)):
        progress[member_id].evidence = count
    titled = select(Story.id, Story.title).join(Topic).join(Member).where(own, Story.title.is_not(None))
    stories = {row.id: StoryName.of(row) for row in session.execute(titled)}
    standing = standings(session, members)
    return [
        TopicView.of(
            member.topic,
            **dict(standing[member.topic_id]),
            story_id=member.topic.story_id if member.topic.story_id in stories else None,
            story=stories.get(member.topic.story_id),
            role=member.role,
            suggestion_level=member.suggestion_level,
            conclusion=member.conclusion,
            progress=progress[member.id],
        )
        for member in members
    ]


def topic_view(session: Session, member: Member) -> TopicView:
    return topic_views(session, [member])[0]
