"""Decides how many requests are worked on at once, so that no caller can crowd out the others."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evidesk.web.problems import problem

_PATIENCE = 30.0
# An open stream waits without a thread, and a probe must answer under any load.
_FREE = ("/api/v1/events", "/healthz", "/readyz")
_BUSY = "The server is busy. Try again."


class Admission:
    """`most_each` requests with one token or login run at a time, and that caller's others wait in line."""

    def __init__(self, app: ASGIApp, most_at_once: int, most_each: int | None) -> None:
        self._app = app
        self._most_at_once = most_at_once
        self._most_each = most_each
        self._under_way = 0
        self._lines: dict[str, asyncio.Semaphore] = {}
        self._in_line: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _FREE:
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        caller = headers.get("authorization") or headers.get("cookie")
        if not caller or not self._most_each:
            return await self._admit(scope, receive, send)
        if self._in_line[caller] >= self._most_each + self._most_at_once:
            return await problem(503, _BUSY)(scope, receive, send)
        async with self._turn_of(caller, self._most_each):
            await self._admit(scope, receive, send)

    @asynccontextmanager
    async def _turn_of(self, caller: str, most: int) -> AsyncIterator[None]:
        self._in_line[caller] += 1
        try:
            async with self._lines.setdefault(caller, asyncio.Semaphore(most)):
                yield
        finally:
            self._in_line[caller] -= 1
            if not self._in_line[caller]:
                del self._in_line[caller], self._lines[caller]

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Time spent waiting for a slow client to send or to read is no load."""
        if self._under_way >= self._most_at_once:
            return await problem(503, _BUSY)(scope, receive, send)
        has_body = False

        async def receive_in_time() -> Message:
            nonlocal has_body
            if has_body:
                return await receive()
            self._under_way -= 1
            try:
                async with asyncio.timeout(_PATIENCE):
                    message = await receive()
            except TimeoutError as error:
                late = f"No more of the request arrived for {_PATIENCE:g} seconds."
                raise HTTPException(408, late, {"Connection": "close"}) from error
            finally:
                self._under_way += 1
            has_body = not message.get("more_body")
            return message

        async def send_unhurried(message: Message) -> None:
            self._under_way -= 1
            try:
                await send(message)
            finally:
                self._under_way += 1

        self._under_way += 1
        try:
            await self._app(scope, receive_in_time, send_unhurried)
        finally:
            self._under_way -= 1
