"""The gateway's calls to the predictor."""

import threading
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel

from evidesk.errors import UnavailableError
from evidesk.learning.predictor_schemas import Hit, Hits, Ranking, RankingRequest, Rankings, Scores
from evidesk.learning.revisions import served_version
from evidesk.logs import REQUEST_ID_HEADER, request_id
from evidesk.settings import Settings
from evidesk.storage.tables import Member

Answer = TypeVar("Answer", bound=BaseModel)

# Fewer than the gateway has threads, so that a predictor that hangs can't hold up labels.
_MOST_CALLS = 24
_QUICK, _PROBE = httpx.Timeout(3, connect=1), httpx.Timeout(0.25)
_DOWN = "The predictor is down, so there are no new suggestions. Reading and labelling go on."
_BUSY = "The predictor is busy. Suggestions will follow."


class Predictor:
    def __init__(self, settings: Settings) -> None:
        self._http = httpx.Client(
            base_url=settings.predictor_url,
            headers={"Authorization": f"Bearer {settings.predictor_token}"},
            timeout=httpx.Timeout(10, connect=1),
            trust_env=False,
        )
        self._places = threading.Semaphore(_MOST_CALLS)
        self._hung = False
        self._probing = threading.Lock()

    def scores(self, member: Member, document_id: int) -> Scores:
        try:
            path = f"/members/{member.id}/documents/{document_id}/scores"
            return self.call(Scores, "GET", path, extensions={"timeout": _QUICK.as_dict()})
        except UnavailableError as error:
            return Scores(version=served_version(member), stale=True, notice=str(error))

    def rankings(self, asked: RankingRequest) -> dict[int, Ranking]:
        try:
            return self.call(Rankings, "POST", "/rankings", json=asked.model_dump()).by_member
        except UnavailableError as error:
            return {member_id: Ranking(stale=True, notice=str(error)) for member_id in asked.member_ids}

    def similar(self, member_id: int, document_id: int, index: int) -> list[Hit]:
        return self.call(Hits, "GET", f"/members/{member_id}/documents/{document_id}/similar/{index}").items

    def call(self, answer: type[Answer], method: str, path: str, **options: Any) -> Answer:
        if (self._hung and not self._has_recovered()) or not self._places.acquire(blocking=False):
            raise UnavailableError(_BUSY)
        try:
            response = self._http.request(
                method, path, headers={REQUEST_ID_HEADER: request_id.get() or ""}, **options
            )
        except httpx.TransportError as error:
            self._hung = isinstance(error, httpx.TimeoutException)
            raise UnavailableError(_BUSY if isinstance(error, httpx.ReadTimeout) else _DOWN) from error
        finally:
            self._places.release()
        if response.is_error:
            is_ours = response.headers.get("content-type") == "application/problem+json"
            raise UnavailableError(f"The predictor says: {response.json()['detail']}" if is_ours else _DOWN)
        return answer.model_validate_json(response.content)

    def _has_recovered(self) -> bool:
        """After a timeout, one request at a time risks a short wait, and the others don't wait at all."""
        if not self._probing.acquire(blocking=False):
            return False
        try:
            self._http.get("/healthz", extensions={"timeout": _PROBE.as_dict()})
            self._hung = False
        except httpx.TransportError as error:
            self._hung = isinstance(error, httpx.TimeoutException)
        finally:
            self._probing.release()
        return not self._hung
