"""A limit on what comes in, and protective headers on what goes out."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evidesk.sources import MAX_FILE_BYTES
from evidesk.web.problems import problem

_MEGABYTE = 1024 * 1024
_UPLOAD_PATH = re.compile(
    r"/api/v1/((topics|stories)/[^/]+/(documents|draft)|(documents|sources)/[^/]+/original)"
)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "worker-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guards:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        stated = MAX_FILE_BYTES if _UPLOAD_PATH.fullmatch(scope["path"]) else _MEGABYTE
        limit = stated + stated // 50  # Room for the form around a file of exactly the stated size.
        too_large = f"The request is larger than the limit of {stated // _MEGABYTE} MB."
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault(
                    "Cache-Control", "no-store" if scope["path"].startswith("/api/") else "no-cache"
                )
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        declared = int(Headers(scope=scope).get("content-length", 0))
        app = problem(413, too_large) if declared > limit else self._app
        await app(scope, receive_within_limit, send_with_headers)
