from collections.abc import AsyncIterator

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from evidesk.errors import TooManyRequestsError
from evidesk.storage.database import OUTAGES
from evidesk_gateway.core.callers import Credential, SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.feed import PING_SECONDS
from evidesk_gateway.core.tokens import token_hash

router = APIRouter(tags=["events"])

_MOST_STREAMS = 32


@router.get(
    "/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
async def stream_events(gateway: Gateway, user: SignedIn, credential: Credential) -> StreamingResponse:
    """Server-sent events. `ready` comes first; each `change` after it has a `kind` and ids.

    Nothing is replayed: after each `ready`, read again what you show.
    """
    if gateway.feed.streams_of(user.id) >= _MOST_STREAMS:
        raise TooManyRequestsError(f"An account can have {_MOST_STREAMS} event streams open.", PING_SECONDS)

    async def lines() -> AsyncIterator[str]:
        with gateway.feed.subscription(user.id, token_hash(credential.secret)) as inbox:
            try:
                await gateway.feed.start()
            except OUTAGES:
                return
            yield "retry: 1000\nevent: ready\ndata: {}\n\n"
            while line := await inbox.get():
                yield line

    return StreamingResponse(lines(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
