import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from anyio import to_thread
from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from evidesk.errors import TooManyRequestsError
from evidesk.storage.database import OUTAGES
from evidesk_gateway.core.callers import Credential, SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.tokens import holder_of, token_hash

router = APIRouter(tags=["events"])

# Under the minute after which proxies close a silent connection.
_PING_SECONDS = 15
_MOST_STREAMS = 32


@router.get(
    "/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
async def stream_events(gateway: Gateway, user: SignedIn, credential: Credential) -> StreamingResponse:
    """Server-sent events. `ready` comes first; each `change` after it has a `kind` and ids.

    Nothing is replayed: after each `ready`, read again what you show.
    """
    if gateway.feed.streams_of(user.id) >= _MOST_STREAMS:
        raise TooManyRequestsError(f"An account can have {_MOST_STREAMS} event streams open.", _PING_SECONDS)

    def still_signed_in() -> bool:
        with suppress(*OUTAGES), gateway.database.lookup() as session:
            return holder_of(session, credential.kind, credential.secret) is not None
        return False

    async def lines() -> AsyncIterator[str]:
        with gateway.feed.subscription(user.id, token_hash(credential.secret)) as inbox:
            try:
                await gateway.feed.start()
            except OUTAGES:
                return
            yield "retry: 1000\nevent: ready\ndata: {}\n\n"
            ping_at = time.monotonic() + _PING_SECONDS
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(max(0.01, ping_at - time.monotonic())):
                        event = await inbox.get()
                    if event is None:
                        return
                    yield event.line
                if time.monotonic() >= ping_at:
                    if not await to_thread.run_sync(still_signed_in):
                        return
                    yield "event: ping\ndata: {}\n\n"
                    ping_at = time.monotonic() + _PING_SECONDS

    return StreamingResponse(lines(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
