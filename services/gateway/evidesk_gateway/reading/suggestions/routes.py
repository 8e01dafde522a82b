from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlalchemy import bindparam, select

from evidesk.learning.predictor_schemas import RankingRequest, Scores
from evidesk.learning.revisions import served_version
from evidesk.storage.tables import Document
from evidesk.web import as_response
from evidesk_gateway.core.access import document_access, membership, require_ready, require_sentence
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.reading.suggestions.best import best_passages
from evidesk_gateway.reading.suggestions.document import suggestions_of
from evidesk_gateway.reading.suggestions.schemas import (
    BestSentences,
    Found,
    Queued,
    ReadingQueue,
    Sifting,
    Suggestions,
)
from evidesk_gateway.reading.suggestions.service import describe
from evidesk_gateway.reading.suggestions.sifting import sifting
from evidesk_gateway.sources.documents.service import summaries

router = APIRouter(tags=["suggestions"])

Limit = Annotated[int, Query(ge=1, le=200)]

# Built once: it runs after every finish.
_READY = (
    select(Document)
    .where(Document.topic_id == bindparam("topic"))
    .where(Document.source.has(status="ready"), Document.withdrawn.is_(None))
    .order_by(Document.id)
)


@router.get("/documents/{document_id}/suggestions", response_model=Suggestions)
def get_suggestions(
    document_id: Id,
    gateway: Gateway,
    user: SignedIn,
    marked: Annotated[bool, Query(description="List only the suggested sentences and the repeats.")] = False,
) -> Response:
    """Every sentence, scored by the caller's own model. Ask again while `stale`."""
    with gateway.database.lookup() as session:
        member, document = document_access(session, user, document_id)
    answer = Scores(version=served_version(member), stale=True)
    if document.source.status != "processing":
        require_ready(document)
        answer = gateway.predictor.scores(member, document_id)
    return as_response(suggestions_of(gateway, member, document, answer, marked=marked))


@router.get("/documents/{document_id}/suggestions/{index}/similar", response_model=Page[Found])
def get_similar(document_id: Id, index: Id, gateway: Gateway, user: SignedIn) -> Response:
    """The caller's accepted sentence that is most like this one, if there is any."""
    with gateway.database.lookup() as session:
        member, document = document_access(session, user, document_id)
    require_sentence(document, index)
    found = []
    if hits := gateway.predictor.similar(member, document_id, index):
        with gateway.database.read() as session:
            document_access(session, user, document_id)
            found = describe(session, hits)
    return as_response(Page[Found](items=found))


@router.get("/topics/{topic_id}/queue", response_model=ReadingQueue)
def get_queue(topic_id: Id, gateway: Gateway, user: SignedIn) -> Response:
    """The documents that the caller has neither finished nor set aside, by their undecided scores' sum."""
    with gateway.database.read() as session:
        member = membership(session, user, topic_id)
        ready = session.scalars(_READY, {"topic": topic_id}).all()
        unread = [
            summary for summary in summaries(session, member, ready) if summary.state in ("unread", "reading")
        ]
    ranking = gateway.predictor.rankings([member], RankingRequest(sentences=0))[member.id]
    items = [
        Queued.of(summary, expected_evidence=ranking.expected_evidence.get(summary.id)) for summary in unread
    ]
    items.sort(key=lambda item: item.expected_evidence or 0.0, reverse=True)
    return as_response(ReadingQueue.of(ranking, items=items, next=None))


@router.get("/topics/{topic_id}/best")
def get_best(topic_id: Id, gateway: Gateway, user: SignedIn, limit: Limit = 20) -> BestSentences:
    """The likeliest undecided sentences across the queue, with near-duplicates folded."""
    with gateway.database.lookup() as session:
        member = membership(session, user, topic_id)
    return best_passages(gateway, [member], limit)[topic_id]


@router.get("/topics/{topic_id}/sift")
def get_sifting(
    topic_id: Id, gateway: Gateway, user: SignedIn, limit: Annotated[int, Query(ge=1, le=50)] = 5
) -> Sifting:
    """The sentences to judge next, likeliest first, and how much has been found. Ask again after a label."""
    with gateway.database.lookup() as session:
        member = membership(session, user, topic_id)
    asked = RankingRequest(sentences=limit, sifting=True)
    return sifting(gateway, user, member, gateway.predictor.rankings([member], asked)[member.id])
