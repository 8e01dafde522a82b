"""Adding, rewording and removing the claims of a story."""

from fastapi import APIRouter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from evidesk.catalog import DEFAULT_MODEL
from evidesk.errors import ForbiddenError, NotFoundError, TooLargeError
from evidesk.learning.revisions import lock_members, raise_revision
from evidesk.storage.tables import HistoryEntry, Member, Topic, User
from evidesk.storage.tables.record import Review
from evidesk.stories.findings import current_draft
from evidesk.text.wording import plain
from evidesk_gateway.core.access import membership, story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.history import record
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.core.wordings import wording_for_sentence
from evidesk_gateway.record.reviews.standing import back_to_draft
from evidesk_gateway.stories.drafts.schemas import InDraft
from evidesk_gateway.stories.drafts.service import (
    claim_on,
    draft_and_statements,
    sentence_at,
    tie,
    verbatim_place,
)
from evidesk_gateway.stories.schemas import ClaimChange, NewClaim
from evidesk_gateway.topics.schemas import TopicView
from evidesk_gateway.topics.service import (
    change_details,
    change_topic,
    create_topic,
    delete_topic,
    topic_view,
)

router = APIRouter(prefix="/stories/{story_id}/claims", dependencies=[on_story("editor")])

MAX_CLAIMS = 500
# Changes to the whole story, which appear in every topic's history.
_NO_WORK_ON_THE_CLAIM = ("source", "source_details", "withdrawal", "team", "assignment")


@router.post("", status_code=201)
def add_claim(
    story_id: Id, body: NewClaim, gateway: Gateway, user: SignedIn, idempotency: Idempotent
) -> TopicView:
    """Makes a topic that has the story's team and all its sources.

    If the sentence is this very claim already, that topic is given, and no second one is made.
    """
    with gateway.database.write() as session:
        story_access(session, user, story_id, "editor", lock=True)

        def create() -> TopicView:
            place = body.statement or verbatim_place(session, story_id, body.claim)
            if place and (topic_id := claim_on(session, story_id, place, body.claim)):
                return topic_view(session, membership(session, user, topic_id))
            require_room(session, story_id)
            model = DEFAULT_MODEL if body.model is None else body.model
            member = create_topic(session, user, body.claim, model, story_id)
            change_details(session, member, body.details())
            if place:
                tie(session, member.topic, user, place)
            return topic_view(session, member)

        return idempotency.once(session, body.model_dump_json(), TopicView, create)


@router.patch("/{topic_id}")
def change_claim(
    story_id: Id, topic_id: Id, body: ClaimChange, gateway: Gateway, user: SignedIn
) -> TopicView:
    """Rewords a claim, or ties it to a sentence.

    An editor may reword what only they worked on, or bring up to date what a revision has changed.
    """
    with gateway.database.write() as session:
        member = _claim_of(session, user, story_id, topic_id)
        topic = member.topic
        if body.claim not in (None, topic.claim):
            if not _follows_revision(session, topic, body.statement):
                require_own(session, member, "reword")
            change_topic(session, member, body.claim or topic.claim, topic.model)
        if body.statement:
            outdate_work(session, member, body.statement)
            tie(session, topic, user, body.statement)
        return topic_view(session, member)


@router.delete("/{topic_id}", status_code=204)
def remove_claim(story_id: Id, topic_id: Id, gateway: Gateway, user: SignedIn) -> None:
    """Deletes the topic, and keeps the sources. An editor may remove what only they worked on."""
    with gateway.database.write() as session:
        member = _claim_of(session, user, story_id, topic_id)
        require_own(session, member, "remove")
        delete_topic(session, member.topic)


def require_room(session: Session, story_id: int) -> None:
    if session.scalars(select(func.count()).where(Topic.story_id == story_id)).one() >= MAX_CLAIMS:
        raise TooLargeError(f"A story can have {MAX_CLAIMS} claims at most.")


def outdate_work(session: Session, member: Member, place: InDraft) -> None:
    """Treats a tie to other words as a rewording, so that they aren't shown as checked."""
    topic = member.topic
    sentence = sentence_at(session, topic.story_id, place)
    draft = current_draft(session, topic.story_id)
    alike = [each for each in (draft.sentences if draft else []) if plain(each["text"]) == plain(sentence)]
    wording = wording_for_sentence(session, topic, place.sentence, sentence, is_said_twice=len(alike) > 1)
    if wording == topic.wording:
        return
    members = lock_members(session, Member.topic_id == topic.id)
    topic.wording = wording
    after = {"claim": topic.claim, "reworded": True, "statement": sentence}
    record(session, topic.id, member.user_id, "claim", {"claim": topic.claim}, after)
    back_to_draft(session, topic.id)
    for each in members:
        raise_revision(session, each, "other")


def _follows_revision(session: Session, topic: Topic, place: InDraft | None) -> bool:
    """Whether a revision has flagged the claim, and `place` is where its sentence went, if anywhere."""
    statement = draft_and_statements(session, topic.story_id)[1].get(topic.id)
    if place is None or statement is None or not (statement.change or statement.stood_under):
        return False
    return statement.sentence in (None, place.sentence)


def _claim_of(session: Session, user: User, story_id: int, topic_id: int) -> Member:
    story_access(session, user, story_id, "editor", lock=True)
    member = membership(session, user, topic_id, "editor")
    if member.topic.story_id != story_id:
        raise NotFoundError(f"Topic {topic_id} is not in this story.")
    return member


def require_own(session: Session, member: Member, verb: str) -> None:
    """Lets an editor mend a claim that they have just picked, but not undo a colleague's work."""
    if member.role == "owner":
        return
    by_others = select(HistoryEntry.id).where(
        HistoryEntry.topic_id == member.topic_id,
        HistoryEntry.user_id != member.user_id,
        HistoryEntry.kind.not_in(_NO_WORK_ON_THE_CLAIM),
    )
    if (
        member.topic.history_since
        or session.get(Review, member.topic_id)
        or session.scalar(by_others.limit(1))
    ):
        raise ForbiddenError(
            f"Only an owner can {verb} a claim that others have worked on, or that went to review."
        )
