import time
from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, exists, func, insert, literal, select, update
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.jobs.queue import Kind, Queue, enqueue
from evidesk.learning.current import is_closed
from evidesk.learning.encoding import enqueue_topic
from evidesk.learning.revisions import lock_members, lock_story, raise_revision
from evidesk.learning.served_bases import served_base_row
from evidesk.storage.tables import (
    Change,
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
from evidesk.storage.tables.record import Edition
from evidesk.storage.tables.stories import Writer
from evidesk_gateway.core.history import record
from evidesk_gateway.core.idempotency import erase_answers
from evidesk_gateway.core.wordings import reword, same_wording
from evidesk_gateway.people.members.service import add_members
from evidesk_gateway.record.reviews.standing import back_to_draft, standings
from evidesk_gateway.topics.assignments import assignments
from evidesk_gateway.topics.schemas import Progress, StoryName, TopicView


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
    """Removes a topic, which a job then erases. One that stands alone takes its sources with it."""
    story_id = topic.story_id
    lock_story(session, story_id)
    if topic.story.title is None:
        discard_story(session, story_id)
        return
    _close_topics(session, story_id, Topic.id == topic.id)
    # These can't wait, since they tie it to sources that stay.
    session.execute(delete(Document).filter_by(topic_id=topic.id))
    topic.story = Story()
    session.flush()
    enqueue(session, Kind.ERASE, topic.story_id, Queue.REGISTRY)


def discard_story(session: Session, story_id: int) -> None:
    """Takes a locked story's team away, so that nobody can reach it until a job has erased it."""
    _close_topics(session, story_id, Topic.story_id == story_id)
    session.execute(
        delete(Job).where(Job.kind.in_((Kind.FINDINGS, Kind.SECOND_READING)), Job.target == story_id)
    )
    for places in Membership, Writer:
        session.execute(delete(places).filter_by(story_id=story_id))
    of_source = exists().where(Source.id == Job.target, Source.story_id == story_id)
    session.execute(delete(Job).where(Job.kind.in_((Kind.FETCH, Kind.EXTRACT, Kind.EMBED)), of_source))
    enqueue(session, Kind.ERASE, story_id, Queue.REGISTRY)


def _close_topics(session: Session, story_id: int, which: ColumnElement[bool]) -> None:
    """Tells their team, and stops their sharing, their jobs and retries of their calls."""
    topics = select(Topic.id).where(which)
    members = select(Member.id).where(Member.topic_id.in_(topics))
    session.execute(members.order_by(Member.id).with_for_update(key_share=True))
    told = select(
        literal(time.time()), literal("topic_deleted"), Topic.story_id, Topic.id, Membership.user_id
    )
    told = told.join(Membership, Membership.story_id == Topic.story_id).where(which, Membership.active)
    session.execute(insert(Change).from_select(["at", "kind", "story_id", "topic_id", "user_id"], told))
    session.execute(update(Edition).where(Edition.shared, Edition.topic_id.in_(topics)).values(shared=False))
    of_document = exists().where(Document.id == Job.target, Document.topic_id.in_(topics))
    session.execute(delete(Job).where(Job.kind.in_((Kind.ENCODE, Kind.STANCE)), of_document))
    session.execute(delete(Job).where(Job.kind == Kind.TRAIN, Job.target.in_(members)))
    session.execute(delete(Job).where(Job.kind == Kind.SHORTLIST, Job.target.in_(topics)))
    erase_answers(session, story_id, topics)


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
    assigned = assignments(session, [(member.topic.story_id, member.topic) for member in members])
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
            assignment=assignment,
        )
        for member, assignment in zip(members, assigned, strict=True)
    ]


def topic_view(session: Session, member: Member) -> TopicView:
    return topic_views(session, [member])[0]
