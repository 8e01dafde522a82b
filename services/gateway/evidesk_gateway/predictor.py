"""The gateway's calls to the predictor."""

import threading
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel

from evidesk.errors import UnavailableError
from evidesk.logs import REQUEST_ID_HEADER, request_id
from evidesk.predictions import Hit, Hits, Ranking, Scores
from evidesk.settings import Settings

Answer = TypeVar("Answer", bound=BaseModel)

# Fewer than the gateway has threads, so that a predictor that hangs can't hold up labels.
_MOST_CALLS = 24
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

    def scores(self, member_id: int, document_id: int) -> Scores:
        return self._call(Scores, "GET", f"/members/{member_id}/documents/{document_id}/scores")

    def ranking(self, member_id: int, sentences: int) -> Ranking:
        return self._call(Ranking, "GET", f"/members/{member_id}/ranking", params={"sentences": sentences})

    def search(self, member_id: int, query: str, limit: int) -> list[Hit]:
        return self._call(
            Hits, "POST", f"/members/{member_id}/search", json={"query": query, "limit": limit}
        ).items

    def similar(self, member_id: int, document_id: int, index: int) -> list[Hit]:
        return self._call(Hits, "GET", f"/members/{member_id}/documents/{document_id}/similar/{index}").items

    def _call(self, answer: type[Answer], method: str, path: str, **options: Any) -> Answer:
        if not self._places.acquire(blocking=False):
            raise UnavailableError(_BUSY)
        try:
            response = self._http.request(
                method, path, headers={REQUEST_ID_HEADER: request_id.get() or ""}, **options
            )
        except httpx.TransportError as error:
            raise UnavailableError(_BUSY if isinstance(error, httpx.ReadTimeout) else _DOWN) from error
        finally:
            self._places.release()
        if response.is_error:
            is_ours = response.headers.get("content-type") == "application/problem+json"
            raise UnavailableError(f"The predictor says: {response.json()['detail']}" if is_ours else _DOWN)
        return answer.model_validate_json(response.content)
