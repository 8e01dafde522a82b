"""Moving a topic into a story. Its id, documents, labels, models and history stay as they are."""

from fastapi import APIRouter
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.learning.encoding import enqueue_topic
from evidesk.learning.revisions import lock_members, lock_story
from evidesk.storage.changes import announce
from evidesk.storage.tables import (
    Document,
    Member,
    Membership,
    Sentence,
    Source,
    SourceText,
    Story,
    Topic,
    User,
)
from evidesk.storage.tables.record import Withdrawal
from evidesk.storage.tables.stories import Statement
from evidesk.stories.findings import enqueue_findings
from evidesk_gateway.core.access import membership, story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.history import record
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.people.members.service import add_members, set_role, team_of
from evidesk_gateway.sources.documents.confidential import pass_on, protect_editions
from evidesk_gateway.sources.documents.service import described, shown_title
from evidesk_gateway.stories.claims import require_room
from evidesk_gateway.stories.drafts.service import tie, verbatim_place
from evidesk_gateway.stories.reuse import copy_source, fill_in_documents, free_key, twins_of
from evidesk_gateway.stories.schemas import AccessChange, Move, MoveOptions

router = APIRouter(prefix="/stories/{story_id}/claims/{topic_id}/move", dependencies=[on_story("editor")])

_DETAILS = ("title", "author", "publisher", "date", "url", "archive_url")

Twins = dict[Document, Source | None]
"""Each of the topic's documents, and the story's source that has the very same sentences, if any."""


@router.get("")
def preview_move(
    story_id: Id, topic_id: Id, gateway: Gateway, user: SignedIn, keep_team: bool = False
) -> Move:
    """Says who would gain and lose access if the topic moved into the story. It changes nothing."""
    with gateway.database.read() as session:
        return _plan(session, user, story_id, topic_id, keep_team)[2]


@router.post("")
def move_topic(
    story_id: Id, topic_id: Id, body: MoveOptions, gateway: Gateway, user: SignedIn, idempotency: Idempotent
) -> Move:
    """For the topic's owners. The story's team gains the topic, with its sources, labels and history."""
    with gateway.database.write() as session:

        def move() -> Move:
            home = session.scalar(select(Topic.story_id).filter_by(id=topic_id)) or story_id
            for each in sorted({home, story_id}):
                lock_story(session, each)
            topic, twins, plan = _plan(session, user, story_id, topic_id, body.keep_team)
            if topic.story_id != home:
                raise ConflictError("Someone else has just moved this topic.")
            _move(session, user, story_id, topic, twins, plan)
            return plan

        return idempotency.once(session, body.model_dump_json(), Move, move)


def _plan(
    session: Session, user: User, story_id: int, topic_id: int, keep_team: bool
) -> tuple[Topic, Twins, Move]:
    story_access(session, user, story_id, "owner" if keep_team else "editor")
    topic = membership(session, user, topic_id, "owner").topic
    if topic.story_id == story_id:
        raise ConflictError("The topic is in this story already.")
    require_room(session, story_id)
    old, new = (
        {place.user: place.role for place in team_of(session, each)} for each in (topic.story_id, story_id)
    )
    after = old | new if keep_team else new
    access = [
        AccessChange(
            user_id=each.id,
            name=each.name,
            before=old.get(each),
            after=after.get(each),
            joins_story=each in after and each not in new,
        )
        for each in old | new
        if old.get(each) != new.get(each)
    ]
    twins: Twins = {}
    for document in session.scalars(
        select(Document).filter_by(topic_id=topic_id).order_by(Document.id)
    ).all():
        twin = _twin(session, story_id, document)
        twins[document] = None if twin in twins.values() else twin
    return topic, twins, Move(access=access, sources=list(twins.values()).count(None))


def _twin(session: Session, story_id: int, document: Document) -> Source | None:
    source = document.source
    twins = twins_of(session, story_id, source)
    for each in (source, *twins):
        if each.status == "processing":
            raise ConflictError(f"“{shown_title(each)}” is still being read. Try again when it is ready.")
    for twin in twins:
        if source.status == "failed":
            return twin
        if twin.status == "ready" and _reading(session, twin) == _reading(session, source):
            if bool(document.withdrawn) != bool(session.get(Withdrawal, twin.id)):
                raise ConflictError(
                    f"The topic and the story both have “{shown_title(source)}”, and only one of them has "
                    "withdrawn it. Withdraw it in both or in neither first."
                )
            return twin
    return None


def _reading(session: Session, source: Source) -> object:
    """What labels and quotes rest on. One file can be read differently by two releases."""
    spans = select(Sentence.start, Sentence.end).filter_by(source_id=source.id).order_by(Sentence.index)
    return session.scalar(select(SourceText.text).filter_by(source_id=source.id)), session.execute(
        spans
    ).all()


def _move(session: Session, user: User, story_id: int, topic: Topic, twins: Twins, plan: Move) -> None:
    home = topic.story
    for change in plan.access:
        if change.joins_story:
            set_role(session, story_id, user, session.get_one(User, change.user_id), change.after)
    # Those who are left behind count as having left the story, so that their labels stay on the record.
    for member in lock_members(session, Member.topic_id == topic.id):
        if session.get(Membership, (story_id, member.user_id)) is None:
            session.add(Membership(story_id=story_id, user_id=member.user_id, role=member.role, active=False))
    _move_sources(session, user, story_id, topic, twins)
    session.execute(delete(Statement).filter_by(topic_id=topic.id))
    topic.story = session.get_one(Story, story_id)
    add_members(session, story_id)
    _share_sources(session, user, story_id)
    protect_editions(session, story_id)
    if home.title is None:
        session.execute(delete(Story).filter_by(id=home.id))

    # No title: the history goes wherever the topic does, and the next team may not know this story.
    record(session, topic.id, user.id, "story", after={"moved": True})
    for change in plan.access:
        if change.before != change.after:
            states = [role and {"name": change.name, "role": role} for role in (change.before, change.after)]
            record(session, topic.id, user.id, "team", states[0], states[1])
        if change.after is None:
            announce(session, "access_lost", topic_id=topic.id, user_id=change.user_id)
    if place := verbatim_place(session, story_id, topic.claim):
        tie(session, topic, user, place)
    enqueue_findings(session, story_id)
    for other in session.scalars(select(Topic).filter_by(story_id=story_id).order_by(Topic.id)).all():
        enqueue_topic(session, other)
    for each in home.id, story_id:
        announce(session, "story", story_id=each)


def _move_sources(session: Session, user: User, story_id: int, topic: Topic, twins: Twins) -> None:
    for document, twin in twins.items():
        source = document.source
        if twin:
            differing = [name for name in _DETAILS if getattr(source, name) != getattr(twin, name)]
            if differing:
                states = [{name: getattr(each, name) for name in differing} for each in (source, twin)]
                record(session, topic.id, user.id, "source_details", states[0], states[1], document.id)
            pass_on(session, source, twin, user)
            document.source = twin
        elif topic.story.title is None:
            source.source_key, source.story_id = free_key(session, story_id, source), story_id
        else:
            document.source = copy_source(session, source, story_id)


def _share_sources(session: Session, user: User, story_id: int) -> None:
    """Gives the moved topic the story's sources, and the story's topics those of the moved one."""
    for document in fill_in_documents(session, story_id):
        record(
            session,
            document.topic_id,
            user.id,
            "source",
            after=described(document.source),
            document_id=document.id,
        )
