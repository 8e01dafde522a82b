"""The predictor's internal API. The gateway has already checked who may ask."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Header, Response
from sqlalchemy import bindparam, select
from sqlalchemy.orm import defer

from evidesk.catalog import DEFAULT_MODEL
from evidesk.encoder.device import require_device
from evidesk.errors import EvideskError, NotFoundError, NotSignedInError
from evidesk.jobs.broker import connect
from evidesk.jobs.turns import set_asker
from evidesk.jobs.worker import repeat, warm_up
from evidesk.learning.current import current_labels
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.predictor_schemas import Hits, Ranking, RankingRequest, Rankings, Scores, SentenceId
from evidesk.learning.revisions import served_version
from evidesk.settings import Settings
from evidesk.storage.tables import Member
from evidesk.web import as_response, service_app
from evidesk_predictor.neighbours import Neighbours
from evidesk_predictor.ranking import Ranker
from evidesk_predictor.scoring import Scoring
from evidesk_predictor.search import MeaningSearch, search_router

_FORGET_SECONDS = 60
# Built once: every request runs it. The gateway has checked the role.
_MEMBER = select(Member).where(Member.id == bindparam("id")).options(defer(Member.role), defer(Member.active))


def create_app(settings: Settings) -> FastAPI:
    database = connect(settings)
    cache_bytes = settings.predictor_cache_mb * 1024 * 1024
    documents = DocumentStore(database, cache_bytes * 5 // 24)
    scoring = Scoring(settings, database, documents, cache_bytes * 11 // 24)
    neighbours = Neighbours(settings, database, documents)
    ranker = Ranker(database, scoring, neighbours)
    warm_up(lambda: scoring.models.get(DEFAULT_MODEL))

    @asynccontextmanager
    async def chores(_: FastAPI) -> AsyncIterator[None]:
        repeat(documents.forget_deleted, _FORGET_SECONDS)
        repeat(scoring.forget_deleted, _FORGET_SECONDS)
        yield

    async def from_gateway(authorization: Annotated[str, Header()] = "") -> None:
        expected = f"Bearer {settings.predictor_token}".encode()
        if settings.predictor_token and not hmac.compare_digest(authorization.encode(), expected):
            raise NotSignedInError("The predictor needs EVIDESK_PREDICTOR_TOKEN.")

    def load_member(member_id: int) -> Member:
        with database.lookup() as session:
            member = session.scalar(_MEMBER, {"id": member_id})
        if member is None:
            raise NotFoundError("The topic has been deleted.")
        set_asker(member.user_id)
        return member

    router = APIRouter(dependencies=[Depends(from_gateway)])

    @router.get("/members/{member_id}/documents/{document_id}/scores")
    def scores(member_id: int, document_id: int) -> Response:
        member = load_member(member_id)
        try:
            answer = ranker.scores(member, document_id)
        except EvideskError as error:
            answer = Scores(version=served_version(member), stale=True, notice=str(error))
        return as_response(answer)

    @router.post("/rankings")
    def rankings(asked: RankingRequest) -> Response:
        by_member = {}
        for member_id in asked.member_ids:
            try:
                by_member[member_id] = ranker.ranking(load_member(member_id), asked)
            except EvideskError as error:
                by_member[member_id] = Ranking(stale=True, notice=str(error))
        return as_response(Rankings(by_member=by_member))

    @router.get("/members/{member_id}/documents/{document_id}/similar/{index}")
    def similar(member_id: int, document_id: int, index: int) -> Hits:
        member = load_member(member_id)
        with database.lookup() as session:
            labels = current_labels(session, member)
        accepted = {id_: [at for at in own if own[at]] for id_, own in labels.items() if any(own.values())}
        place = SentenceId(document_id=document_id, index=index)
        return Hits(items=neighbours.most_similar(place, accepted, member.topic.model))

    app = service_app(
        settings,
        database,
        require=lambda: require_device(settings),
        title="Evidesk predictor",
        openapi_url=None,
        lifespan=chores,
    )
    router.include_router(search_router(MeaningSearch(settings, database, cache_bytes // 3)))
    app.include_router(router)
    return app
