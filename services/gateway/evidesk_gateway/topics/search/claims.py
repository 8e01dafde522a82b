"""Claims that were checked before."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.errors import UnavailableError
from evidesk.learning.search_schemas import Similarities
from evidesk.storage.tables import Membership, Topic, User
from evidesk.storage.tables.record import Edition, Verdict
from evidesk.text.search_terms import search_terms
from evidesk_gateway.core.predictor import Predictor
from evidesk_gateway.topics.search.schemas import EarlierClaim, SimilarClaim

_SIMILAR = 0.6
_BEHIND = "Some claims have been compared by their words alone so far."


def visible_claims(session: Session, user: User) -> list[EarlierClaim]:
    """Newest first. Of another team's topic, only what its latest shared edition says is given."""
    own = (
        select(Topic.id, Topic.claim, Verdict.rating, Verdict.wording != Topic.wording)
        .join(Membership, Membership.story_id == Topic.story_id)
        .outerjoin(Verdict, Verdict.topic_id == Topic.id)
        .where(Membership.user_id == user.id, Membership.active)
    )
    shared = select(Edition.topic_id, Edition.claim, Edition.rating, Edition.number).where(Edition.shared)
    claims = {
        id_: EarlierClaim(
            topic_id=id_, claim=claim, is_member=False, rating=rating, outdated=False, edition=number
        )
        for id_, claim, rating, number in session.execute(shared.order_by(Edition.number))
    } | {
        id_: EarlierClaim(
            topic_id=id_, claim=claim, is_member=True, rating=rating, outdated=bool(outdated), edition=None
        )
        for id_, claim, rating, outdated in session.execute(own)
    }
    return [claims[id_] for id_ in sorted(claims, reverse=True)]


def similar_claims(
    predictor: Predictor, claim: str, earlier: list[EarlierClaim], least: float = _SIMILAR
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
