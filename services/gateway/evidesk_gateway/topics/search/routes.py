from typing import Annotated

from fastapi import APIRouter, Query

from evidesk.text.search_terms import stored_terms
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Storable
from evidesk_gateway.reading.suggestions.schemas import Found
from evidesk_gateway.topics.search import service
from evidesk_gateway.topics.search.claims import similar_claims, visible_claims, with_states
from evidesk_gateway.topics.search.query import is_in, parse_query
from evidesk_gateway.topics.search.schemas import (
    By,
    EarlierClaim,
    Result,
    Results,
    SimilarClaims,
    TopicResults,
)
from evidesk_gateway.topics.search.stories import search_stories

router = APIRouter(tags=["search"])

Limit = Annotated[int, Query(ge=1, le=200)]
Words = Annotated[
    str, Query(min_length=1, max_length=500, description="Quotation marks make a phrase."), Storable
]


@router.get("/topics/{topic_id}/search")
def search(
    topic_id: Id, q: Words, gateway: Gateway, user: SignedIn, by: By = "words", limit: Limit = 50
) -> TopicResults:
    """By words: sentences with all of them, in reading order. By meaning: the nearest first."""
    with gateway.database.read() as session:
        membership(session, user, topic_id)
    findings = service.search_topic(gateway, user, topic_id, q, by, limit)
    found = [Found.of(each) for each in findings.sentences if each.document_id]
    return TopicResults(items=found, not_indexed=findings.not_indexed)


@router.get("/search")
def search_everything(
    q: Words, gateway: Gateway, user: SignedIn, by: By = "words", limit: Limit = 50
) -> Results:
    """Searches what the caller may see. By words, the newest come first. Stories are found by words."""
    findings = service.search_all(gateway, user, q, by, limit)
    with gateway.database.read() as session:
        earlier = visible_claims(session, user)
    scored: list[tuple[EarlierClaim, float | None]]
    if by == "words":
        wanted, notice = parse_query(q), None
        scored = [(each, None) for each in earlier if is_in(stored_terms(each.claim), wanted)]
    else:
        similar, notice = similar_claims(gateway.predictor, q, earlier, service.RELATED)
        scored = [(EarlierClaim.of(each), each.score) for each in similar]
    with gateway.database.read() as session:
        stated = with_states(session, user, [each for each, _ in scored[:limit]])
        stories = search_stories(session, user, parse_query(q), limit)
    claims = [
        Result(
            kind="claim", text=each.claim, score=score, topic_id=each.topic_id, claim=each.claim, earlier=each
        )
        for each, (_, score) in zip(stated, scored, strict=False)
    ]
    return Results(
        items=claims + stories + findings.quotes + findings.sentences,
        not_indexed=findings.not_indexed,
        notice=notice,
    )


@router.get("/similar-claims")
def list_similar_claims(
    claim: Annotated[str, Query(min_length=1, max_length=2_000), Storable],
    gateway: Gateway,
    user: SignedIn,
    limit: Limit = 5,
) -> SimilarClaims:
    """The caller's own topics, and editions shared with the newsroom, whose claims are like this one."""
    with gateway.database.read() as session:
        earlier = visible_claims(session, user)
    similar, notice = similar_claims(gateway.predictor, claim, earlier)
    with gateway.database.read() as session:
        return SimilarClaims(items=with_states(session, user, similar[:limit]), notice=notice)
