"""Claims that were checked before."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from evidesk.errors import UnavailableError
from evidesk.learning.search_schemas import Similarities
from evidesk.storage.tables import HistoryEntry, Membership, Story, Topic, User
from evidesk.storage.tables.record import Edition, Verdict
from evidesk.stories.copies import copies_of_draft
from evidesk.text.search_terms import search_terms
from evidesk_gateway.core.predictor import Predictor
from evidesk_gateway.record.evidence.accepted import (
    Accepted,
    accepted_sentences,
    counted_documents,
    decided_state,
)
from evidesk_gateway.topics.search.schemas import EarlierClaim, SimilarClaim

Claim = TypeVar("Claim", bound=EarlierClaim)

SIMILAR = 0.6
_BEHIND = "Some claims have been compared by their words alone so far."


def visible_claims(session: Session, user: User) -> list[EarlierClaim]:
    """Newest first. Of another team's topic, only what its latest shared edition says is given."""
    own = (
        select(
            Topic.id.label("topic_id"),
            Topic.claim,
            Topic.created_at.label("at"),
            Verdict.rating,
            func.coalesce(Verdict.wording != Topic.wording, False).label("outdated"),
            case((Story.title.is_not(None), Story.id)).label("story_id"),
            Story.title.label("story"),
        )
        .join_from(Topic, Story)
        .join(Membership)
        .outerjoin(Verdict, Verdict.topic_id == Topic.id)
        .where(Membership.user_id == user.id, Membership.active)
    )
    shared = select(
        Edition.topic_id,
        Edition.claim,
        Edition.rating,
        Edition.number.label("edition"),
        Edition.approved_at.label("at"),
    ).where(Edition.shared)
    claims = {
        row.topic_id: EarlierClaim(**row._asdict(), is_member=False, outdated=False)
        for row in session.execute(shared.order_by(Edition.number))
    } | {
        row.topic_id: EarlierClaim(**row._asdict(), is_member=True, edition=None)
        for row in session.execute(own)
    }
    return [claims[id_] for id_ in sorted(claims, reverse=True)]


def with_states(session: Session, user: User, claims: Sequence[Claim]) -> list[Claim]:
    """Adds the state and the date of the user's own. It is slow, so give only those that are shown."""
    own = select(Topic.id, Topic.story_id).join(Membership, Membership.story_id == Topic.story_id)
    own = own.where(Membership.user_id == user.id, Membership.active)
    stories = dict(session.execute(own.where(Topic.id.in_({each.topic_id for each in claims}))).all())
    copies = {
        id_ for story_id in set(stories.values()) for id_ in copies_of_draft(session, story_id).excluded
    }
    counted = counted_documents(list(stories), copies)
    accepted: defaultdict[int, list[Accepted]] = defaultdict(list)
    for each in accepted_sentences(session, counted):
        if not each.outdated:
            accepted[each.topic_id].append(each)
    worked_on = select(HistoryEntry.topic_id, func.max(HistoryEntry.at)).group_by(HistoryEntry.topic_id)
    worked_on = worked_on.where(
        HistoryEntry.topic_id.in_(stories), HistoryEntry.kind.in_(("claim", "label", "verdict"))
    )
    dates = dict(session.execute(worked_on).all())
    return [
        each.model_copy(
            update={"state": decided_state(accepted[each.topic_id]), "at": dates.get(each.topic_id, each.at)}
        )
        for each in claims
    ]


def similar_claims(
    predictor: Predictor, claim: str, earlier: list[EarlierClaim], least: float = SIMILAR
) -> tuple[list[SimilarClaim], str | None]:
    """Gives the likest first, and a notice. Shared words count too, so this works with the predictor down."""
    cosines: list[float | None] = [None] * len(earlier)
    try:
        if earlier:
            asked = {"query": claim, "texts": [each.claim for each in earlier]}
            cosines = predictor.call(Similarities, "POST", "/search/texts", json=asked).scores
        notice = _BEHIND if None in cosines else None
    except UnavailableError as error:
        notice = f"{_BEHIND} {error}"
    terms, similar = set(search_terms(claim)), []
    for each, cosine in zip(earlier, cosines, strict=True):
        others = set(search_terms(each.claim))
        score = max(cosine or 0.0, len(terms & others) / (len(terms | others) or 1))
        if score >= least:
            similar.append(SimilarClaim.of(each, score=score, identical=_plain(each.claim) == _plain(claim)))
    return sorted(similar, key=lambda each: (not each.identical, -each.score)), notice


def _plain(claim: str) -> str:
    return " ".join(claim.casefold().split()).rstrip(".")
