"""The call to the operator's server. Its own error texts are never kept, since they may echo a source."""

import asyncio
import json
from typing import Any

import httpx

from evidesk.errors import EvideskError
from evidesk.settings import Settings

_MOST_BYTES = 1 << 20
_USUAL_WAIT, _LONGEST_WAIT = 20, 600


class DroppedError(EvideskError):
    """This one answer can't be used, and asking again won't help."""


class RefusedError(EvideskError):
    """The server would refuse every request, so the settings are at fault."""


class BusyError(EvideskError):
    """Worth asking again after `wait` seconds."""

    def __init__(self, message: str, wait: int = _USUAL_WAIT) -> None:
        super().__init__(message)
        self.wait = wait


def complete(settings: Settings, request: dict[str, Any]) -> str:
    """Gives the text of a chat completion."""
    if settings.second_reader_url is None:
        raise RefusedError("No second reader is set up. Set EVIDESK_SECOND_READER_URL.")
    seconds = settings.second_reader_seconds
    try:
        # httpx's own time-outs are for each read, and a server may trickle.
        body = asyncio.run(asyncio.wait_for(_post(settings, settings.second_reader_url, request), seconds))
    except TimeoutError as error:
        raise BusyError(f"The second reader gave no answer in {seconds:g} seconds.") from error
    except httpx.HTTPError as error:
        raise BusyError("The second reader can't be reached.") from error
    try:
        return str(json.loads(body)["choices"][0]["message"]["content"])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise DroppedError("The second reader's answer was no chat completion.") from error


async def _post(settings: Settings, base: str, request: dict[str, Any]) -> bytes:
    key = settings.second_reader_key
    headers = {"Authorization": f"Bearer {key.get_secret_value().strip()}"} if key else {}
    url, sent = f"{base.rstrip('/')}/chat/completions", {"model": settings.second_reader_model, **request}
    async with (
        httpx.AsyncClient(timeout=None) as client,
        client.stream("POST", url, json=sent, headers=headers) as response,
    ):
        _require_success(response)
        body = b""
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > _MOST_BYTES:
                raise DroppedError("The second reader's answer was far too long.")
        return body


def _require_success(response: httpx.Response) -> None:
    status = response.status_code
    if status in (408, 429) or response.is_server_error:
        asked = response.headers.get("retry-after", "")[:9]
        wait = min(max(int(asked), 1), _LONGEST_WAIT) if asked.isdecimal() else _USUAL_WAIT
        raise BusyError(f"The second reader is busy or down (status {status}).", wait)
    # A redirect isn't followed: the owner agreed to this server alone.
    if status in (401, 402, 403, 404, 405) or 300 <= status < 400:
        raise RefusedError(
            f"The second reader's server refuses (status {status}). Check its address, model and key."
        )
    if not response.is_success:
        raise DroppedError(f"The second reader refused this statement (status {status}).")
