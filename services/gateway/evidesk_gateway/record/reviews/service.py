"""The team's verdict, and the steps from draft to approval. Writers expect the story to be locked."""

from collections.abc import Sequence

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError, ForbiddenError
from evidesk.learning.revisions import lock_members
from evidesk.storage.tables import HistoryEntry, Member, User, utc_now
from evidesk.storage.tables.record import Review, Verdict
from evidesk_gateway.core.history import CHANGES_THE_CHECK, record
from evidesk_gateway.core.wordings import same_wording, seen_wording
from evidesk_gateway.people.accounts.service import find_user
from evidesk_gateway.record.editions.schemas import EditionView
from evidesk_gateway.record.editions.service import editions_of
from evidesk_gateway.record.reviews.schemas import VerdictBody
from evidesk_gateway.record.reviews.standing import back_to_draft, editors_of, standings


def write_verdict(session: Session, member: Member, body: VerdictBody, scale: Sequence[str]) -> None:
    """Stores the verdict, or confirms an outdated one that is given again."""
    rating = next((each for each in scale if each.casefold() == body.rating.casefold()), None)
    if rating is None:
        raise BadInputError(f"“{body.rating}” is not on the scale: {', '.join(scale)}.")
    wording = seen_wording(session, member.topic, body.wording)
    verdict = session.get(Verdict, member.topic_id)
    before = {"rating": verdict.rating, "summary": verdict.summary} if verdict else None
    after = {"rating": rating, "summary": body.summary.strip()}
    revision = verdict.revision if verdict else 0
    in_step = body.revision in (None, revision)
    if verdict and before == after and not (in_step and verdict.wording != wording == member.topic.wording):
        return
    if not in_step:
        raise ConflictError(
            f"{verdict.user.name if verdict else 'Someone'} has changed the verdict meanwhile."
        )
    if verdict and before == after:
        verdict.confirmer_id, verdict.confirmed_at = member.user_id, utc_now()
        verdict.revision, verdict.wording = revision + 1, wording
    else:
        signed = {"user_id": member.user_id, "at": utc_now(), "confirmer_id": None, "confirmed_at": None}
        session.merge(
            Verdict(topic_id=member.topic_id, revision=revision + 1, wording=wording, **after, **signed)
        )
    record(session, member.topic_id, member.user_id, "verdict", before, after)
    back_to_draft(session, member.topic_id)
    session.flush()
    session.expire_all()


def submit(session: Session, member: Member, comment: str | None, reviewer_name: str | None) -> None:
    """Asks for a review. Its submitter may ask again, after more work or with another comment or reviewer."""
    # So that each label comes before this in the history, or after it.
    lock_members(session, Member.topic_id == member.topic_id)
    reviewer = _reviewer(session, member, reviewer_name) if reviewer_name else None
    review = session.get(Review, member.topic_id)
    before = review.status if review else "draft"
    if review and before != "approved":
        comment = comment or review.correction
    asked = {"submitter_id": member.user_id, "reviewer_id": reviewer and reviewer.id, "comment": comment}
    if review and before == "review":
        if review.submitter_id != member.user_id:
            raise ConflictError("Someone else has submitted this already. Approve it or return it.")
        asked_already = all(getattr(review, name) == value for name, value in asked.items())
        if asked_already and not changed_since_submission(session, member.topic_id):
            return
    correction = comment if editions_of(session, member.topic_id) else None
    session.merge(
        Review(topic_id=member.topic_id, status="review", returned=False, correction=correction, **asked)
    )
    after = {
        "status": "review",
        "action": "submit",
        "comment": comment,
        "reviewer": reviewer and reviewer.name,
    }
    record(session, member.topic_id, member.user_id, "review", {"status": before}, after)


def changed_since_submission(session: Session, topic_id: int) -> bool:
    """For a topic in review, whose last step is its submission."""
    entries = HistoryEntry.topic_id == topic_id
    submitted = session.scalar(
        select(func.max(HistoryEntry.id)).where(entries, HistoryEntry.kind == "review")
    )
    later = exists().where(entries, HistoryEntry.id > (submitted or 0), CHANGES_THE_CHECK)
    return bool(session.scalar(select(later)))


def send_back(session: Session, member: Member, comment: str | None) -> None:
    """Returns it to its submitter, who can also take it back this way.

    A correction that changed nothing leaves nothing to take up again, so its edition stands.
    """
    review = session.get(Review, member.topic_id)
    is_back = review and (review.status == "draft" or (review.status == "approved" and review.correction))
    if review and is_back and review.comment == comment:
        return
    review = _in_review(review)
    own, standing = review.submitter_id == member.user_id, standings(session, [member])[member.topic_id]
    stands = _edition_stands(session, member) and (own or not standing.changed_since_edition)
    review.status, review.returned = "approved" if stands else "draft", not (own or stands)
    review.comment = comment
    after = {"status": review.status, "action": "return", "comment": comment, "own_work": own}
    record(session, member.topic_id, member.user_id, "review", {"status": "review"}, after)


def drop(session: Session, member: Member, comment: str | None) -> None:
    """Gives up what came back from review, so that it waits for nobody."""
    review = session.get(Review, member.topic_id)
    if review and review.status == "review":
        raise ConflictError("This topic is in review. Return it first.")
    if review is None or not (review.returned or review.correction):
        return
    before, review.status = review.status, "approved" if _edition_stands(session, member) else "draft"
    review.returned, review.comment, review.correction = False, None, None
    after = {"status": review.status, "action": "drop", "comment": comment}
    record(session, member.topic_id, member.user_id, "review", {"status": before}, after)


def _edition_stands(session: Session, member: Member) -> bool:
    """Whether the claim and the verdict are those of the last edition."""
    editions, verdict = editions_of(session, member.topic_id), session.get(Verdict, member.topic_id)
    if not editions or verdict is None or verdict.wording != member.topic.wording:
        return False
    last = editions[-1]
    same_verdict = (last.rating, last.summary) == (verdict.rating, verdict.summary)
    return same_verdict and same_wording(last.claim, member.topic.claim)


def next_edition(session: Session, member: Member, comment: str | None) -> EditionView | None:
    """Gives the edition that this member's approval would make, or None if the topic is approved already."""
    topic = member.topic
    review, verdict = session.get(Review, topic.id), session.get(Verdict, topic.id)
    if review and review.status == "approved":
        return None
    if verdict and verdict.wording != topic.wording:
        raise ConflictError(
            "The verdict was made for an earlier wording of the claim. Confirm or change it first."
        )
    review = _in_review(review)
    if verdict is None:
        raise ConflictError("There is no verdict to approve yet.")
    others = [
        name for id_, name in editors_of(session, [topic.id])[topic.id].items() if id_ != member.user_id
    ]
    if review.submitter_id == member.user_id and others:
        raise ForbiddenError(f"You submitted this, so it is for {' or '.join(others)} to approve.")
    earlier = editions_of(session, topic.id)
    correction = (comment or review.comment) if earlier else None
    if earlier and not correction:
        raise BadInputError(f"Say in a comment what this corrects in edition {len(earlier)}.")
    return EditionView(
        topic_id=topic.id,
        number=len(earlier) + 1,
        claim=topic.claim,
        rating=verdict.rating,
        summary=verdict.summary,
        approved_at=utc_now(),
        approved_by=member.user.name,
        submitted_by=session.get_one(User, review.submitter_id).name,
        own_work=member.user_id in (review.submitter_id, verdict.user_id),
        correction=correction,
        # Whoever could read what was wrong has to be able to read its correction.
        shared=any(edition.shared for edition in earlier),
    )


def mark_approved(session: Session, member: Member, edition: EditionView, comment: str | None) -> None:
    review = session.get_one(Review, member.topic_id)
    review.status, review.comment, review.correction = "approved", None, None
    after = {
        "status": "approved",
        "action": "approve",
        "comment": edition.correction or comment,
        "edition": edition.number,
        "own_work": edition.own_work,
    }
    record(session, member.topic_id, member.user_id, "review", {"status": "review"}, after)


def _in_review(review: Review | None) -> Review:
    if review is None or review.status != "review":
        raise ConflictError(
            "This topic is not in review. It has to be submitted first, and again after a new verdict."
        )
    return review


def _reviewer(session: Session, member: Member, name: str) -> User:
    user = find_user(session, name)
    if (
        user is None
        or user.id == member.user_id
        or user.id not in editors_of(session, [member.topic_id])[member.topic_id]
    ):
        raise BadInputError(f"“{name}” can't review this. Name another editor or owner on the team.")
    return user
