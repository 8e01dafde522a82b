"""Requests that are sent again, safely, while the gateway is down or busy."""

import json
import random
import ssl
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import IO, Any

import httpx

from evidesk.client.errors import ApiError, ClientError, UnreachableError

PREFIX = "/api/v1"
_WORTH_RETRYING = (429, 502, 503, 504)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Shorter than the gateway keeps an idle connection.
_KEEP_ALIVE_SECONDS = 60


class Connection:
    def __init__(
        self,
        url: str,
        token: str,
        timeout: float,
        retry_for: float,
        on_retry: Callable[[ClientError], None] | None,
    ) -> None:
        address = _address(url)
        if not (token.isascii() and token.isprintable()):
            raise ClientError("The token has characters that no token has.")
        self.url = str(address)
        self._retry_for = retry_for
        self._on_retry = on_retry
        self._http = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            limits=httpx.Limits(keepalive_expiry=_KEEP_ALIVE_SECONDS),
            verify=_ssl_context(),
            trust_env=address.host not in _LOOPBACK,  # A proxy can't reach this machine's loopback.
        )

    def close(self) -> None:
        self._http.close()

    def send(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        query: Mapping[str, Any] | None = None,
        file: tuple[str, IO[bytes]] | None = None,
    ) -> httpx.Response:
        """Every try of a POST has the same Idempotency-Key. The other methods are safe to repeat."""
        headers = {"Idempotency-Key": str(uuid.uuid4())} if method == "POST" else {}
        options: dict[str, Any] = {"params": query} if query else {}
        if file:
            options |= {"data": body, "files": {"file": file}}
        elif body is not None:
            options["content"] = json.dumps(body)
            headers["Content-Type"] = "application/json"

        deadline = time.monotonic() + self._retry_for
        backoff, retried = pauses(0.1, 2, 3), False
        while True:
            pause = next(backoff) * random.uniform(1, 1.5)
            failure: ClientError
            try:
                response = self._http.request(method, path, headers=headers, **options)
            except httpx.RequestError as error:
                cause = str(error).rstrip(".") or type(error).__name__
                failure = UnreachableError(f"{self.url} did not answer: {cause}.")
            else:
                # What an earlier try deleted is no longer there.
                if response.is_success or (retried and method == "DELETE" and response.status_code == 404):
                    return response
                failure = self._refusal(response)
                if response.status_code not in _WORTH_RETRYING:
                    raise failure
                pause += _retry_after(response)
            if time.monotonic() + pause > deadline:
                raise failure
            if self._on_retry:
                self._on_retry(failure)
            time.sleep(pause)
            retried = True

    def changes(self) -> Iterator[Any]:
        """Follows the event stream, and gives each change. It ends when the stream does."""
        with suppress(httpx.TransportError), self._http.stream("GET", f"{PREFIX}/events") as stream:
            for line in stream.iter_lines():
                if line.startswith("data: ") and (change := json.loads(line.removeprefix("data: "))):
                    yield change

    def json(self, response: httpx.Response) -> Any:
        try:
            return response.json() if response.content else None
        except ValueError as error:
            raise self.not_understood() from error

    def not_understood(self) -> ClientError:
        return ClientError(f"{self.url} does not answer as an Evidesk gateway does.")

    def _refusal(self, response: httpx.Response) -> ApiError:
        detail = f"{self.url} answered {response.status_code} {response.reason_phrase}."
        if response.has_redirect_location:
            detail = f"{self.url} redirects to {response.headers['Location']}. Use the gateway's own address."
        with suppress(ValueError, KeyError, TypeError):
            detail = str(response.json()["detail"])
        return ApiError(detail, response.status_code, response.headers.get("X-Request-ID"))


def pauses(first: float, factor: float, longest: float) -> Iterator[float]:
    while True:
        yield first
        first = min(first * factor, longest)


def _address(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        address = httpx.URL(url.strip().rstrip("/").removesuffix(PREFIX))
        if address.scheme in ("http", "https") and address.host and not address.userinfo:
            return address.copy_with(query=None, fragment=None)
    raise ClientError("The gateway's address must look like http://HOST:PORT or https://HOST.")


def _retry_after(response: httpx.Response) -> float:
    """In seconds. The header gives those, or a date."""
    value = response.headers.get("Retry-After", "")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return 0.0


@cache
def _ssl_context() -> ssl.SSLContext:
    """Making one takes tens of milliseconds and a megabyte, which hundreds of clients would each pay."""
    return httpx.create_ssl_context()
