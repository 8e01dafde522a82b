"""Where topics are in their review, and whom they wait for."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import and_, exists, select
from sqlalchemy.orm import Session

from evidesk.storage.tables import HistoryEntry, Member, Membership, Topic, User
from evidesk.storage.tables.record import Edition, Review, Verdict, Wording
from evidesk_gateway.core.history import CHANGES_THE_CHECK
from evidesk_gateway.core.wordings import EARLIER_WORDS
from evidesk_gateway.record.reviews.schemas import Standing, VerdictView


def standings(session: Session, members: Sequence[Member]) -> dict[int, Standing]:
    """Gives the standing of each of one checker's topics, in four queries."""
    found = {member.topic_id: Standing() for member in members}
    verdicts = (
        select(Verdict, Topic.wording, EARLIER_WORDS)
        .join_from(Verdict, Topic)
        .outerjoin(Wording, and_(Wording.topic_id == Verdict.topic_id, Wording.number == Verdict.wording))
    )
    for verdict, wording, claim in session.execute(verdicts.where(Topic.id.in_(found))):
        outdated = verdict.wording != wording
        found[verdict.topic_id].verdict = VerdictView.of(
            verdict,
            by=verdict.user.name,
            confirmed_by=verdict.confirmer and verdict.confirmer.name,
            outdated=outdated,
            made_for=claim if outdated else None,
        )
    later = exists().where(
        HistoryEntry.topic_id == Edition.topic_id, HistoryEntry.id > Edition.history_id, CHANGES_THE_CHECK
    )
    editions = select(Edition.topic_id, Edition.number, later).where(Edition.topic_id.in_(found))
    for topic_id, number, changed in session.execute(editions.order_by(Edition.number)):
        found[topic_id].edition, found[topic_id].changed_since_edition = number, changed
    submitted = select(Review, User.name).join(User, User.id == Review.submitter_id)
    reviews = session.execute(submitted.where(Review.topic_id.in_(found))).all()
    editors = editors_of(session, [review.topic_id for review, _ in reviews])
    for review, submitter in reviews:
        standing, awaited = found[review.topic_id], _awaited(review, editors[review.topic_id])
        standing.status, standing.returned = review.status, review.returned
        standing.submitted_by, standing.review_comment = submitter, review.comment
        standing.correction = review.correction
        standing.waiting_for, standing.waits_for_me = list(awaited.values()), members[0].user_id in awaited
    return found


def editors_of(session: Session, topic_ids: Collection[int]) -> defaultdict[int, dict[int, str]]:
    """The ids and names of those who can review each topic."""
    query = (
        select(Topic.id, User.id, User.name)
        .join_from(Topic, Membership, Membership.story_id == Topic.story_id)
        .join(User)
        .where(Topic.id.in_(topic_ids), Membership.active, Membership.role != "viewer", ~User.disabled)
    )
    editors: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for topic_id, user_id, name in session.execute(query.order_by(User.id)):
        editors[topic_id][user_id] = name
    return editors


def back_to_draft(session: Session, topic_id: int) -> None:
    """Neither a submission nor an approval covers another claim or verdict."""
    review = session.get(Review, topic_id)
    if review and review.status != "draft":
        if review.status == "approved":
            review.correction = None
        review.status, review.comment = "draft", None


def _awaited(review: Review, editors: dict[int, str]) -> dict[int, str]:
    """If the one who is asked has left, it falls to the others."""
    if review.status != "review" and not review.returned:
        return {}
    asked = review.submitter_id if review.returned else review.reviewer_id
    if asked in editors:
        return {asked: editors[asked]}
    return {id_: name for id_, name in editors.items() if id_ != review.submitter_id} or editors
