"""The gateway's calls to the predictor."""

import threading
from collections.abc import Sequence
from typing import TypeVar

import httpx
from pydantic import BaseModel

from evidesk.errors import UnavailableError
from evidesk.jobs.turns import asker
from evidesk.learning.predictor_schemas import Hit, Hits, Ranking, RankingRequest, Rankings, Scores
from evidesk.learning.revisions import served_version
from evidesk.logs import REQUEST_ID_HEADER, request_id
from evidesk.settings import Settings
from evidesk.storage.tables import Member
from evidesk_gateway.core.replicas import Replicas

Answer = TypeVar("Answer", bound=BaseModel)

# Fewer than the gateway has threads, so that a predictor that hangs can't hold up labels.
_MOST_CALLS = 24
_PATIENT, _QUICK = httpx.Timeout(10, connect=1), httpx.Timeout(3, connect=1)
_AT_ONCE, _PROBE = httpx.Timeout(0.5), httpx.Timeout(0.25)
_DOWN = "The predictor is down, so there are no new suggestions. Reading and labelling go on."
_BUSY = "The predictor is busy. Suggestions will follow."


class Predictor:
    def __init__(self, settings: Settings) -> None:
        self._http = httpx.Client(
            base_url=settings.predictor_url,
            headers={"Authorization": f"Bearer {settings.predictor_token}"},
            trust_env=False,
        )
        self._replicas = Replicas(settings.predictor_url)
        self._places = threading.Semaphore(_MOST_CALLS)
        self._hung = False
        self._probing = threading.Lock()

    def scores(self, member: Member, document_id: int) -> Scores:
        try:
            return self._scores(member, document_id, _QUICK)
        except UnavailableError as error:
            return Scores(version=served_version(member), stale=True, notice=str(error))

    def rankings(self, members: Sequence[Member], asked: RankingRequest) -> dict[int, Ranking]:
        """The members are of one story."""
        try:
            return self._rankings(members, asked, _PATIENT) if members else {}
        except UnavailableError as error:
            return {member.id: Ranking(stale=True, notice=str(error)) for member in members}

    def scores_now(self, member: Member, document_id: int) -> Scores:
        """Raises rather than keep the answer to a label waiting."""
        return self._scores(member, document_id, _AT_ONCE)

    def ranking_now(self, member: Member, asked: RankingRequest) -> Ranking:
        """Raises rather than keep the answer to a label waiting."""
        return self._rankings([member], asked, _AT_ONCE)[member.id]

    def similar(self, member: Member, document_id: int, index: int) -> list[Hit]:
        path = f"/members/{member.id}/documents/{document_id}/similar/{index}"
        return self.call(Hits, "GET", path, member.topic.story_id).items

    def call(
        self,
        answer: type[Answer],
        method: str,
        path: str,
        story_id: int | None = None,
        timeout: httpx.Timeout = _PATIENT,
        json: object = None,
    ) -> Answer:
        """Calls about one story go to one replica, and so do one checker's other calls."""
        if (self._hung and not self._has_recovered()) or not self._places.acquire(blocking=False):
            raise UnavailableError(_BUSY)
        try:
            response = self._send(story_id or asker(), method, path, timeout, json)
        except httpx.TransportError as error:
            if timeout is not _AT_ONCE:
                self._hung = isinstance(error, httpx.TimeoutException)
            raise UnavailableError(_BUSY if isinstance(error, httpx.ReadTimeout) else _DOWN) from error
        finally:
            self._places.release()
        if response.is_error:
            is_ours = response.headers.get("content-type") == "application/problem+json"
            raise UnavailableError(f"The predictor says: {response.json()['detail']}" if is_ours else _DOWN)
        return answer.model_validate_json(response.content)

    def _scores(self, member: Member, document_id: int, timeout: httpx.Timeout) -> Scores:
        path = f"/members/{member.id}/documents/{document_id}/scores"
        return self.call(Scores, "GET", path, member.topic.story_id, timeout)

    def _rankings(
        self, members: Sequence[Member], asked: RankingRequest, timeout: httpx.Timeout
    ) -> dict[int, Ranking]:
        body = asked.model_dump() | {"member_ids": [member.id for member in members]}
        return self.call(Rankings, "POST", "/rankings", members[0].topic.story_id, timeout, body).by_member

    def _send(self, key: int, method: str, path: str, timeout: httpx.Timeout, json: object) -> httpx.Response:
        headers = {REQUEST_ID_HEADER: request_id.get() or ""}
        request = self._http.build_request(method, path, headers=headers, json=json)
        named = request.url
        # The certificate, if any, is for the name.
        request.extensions = {"timeout": timeout.as_dict(), "sni_hostname": named.host}
        for address in (replicas := self._replicas.for_key(key)):
            request.url = named.copy_with(host=address)
            try:
                return self._http.send(request)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if address == replicas[-1]:
                    raise
        return self._http.send(request)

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
