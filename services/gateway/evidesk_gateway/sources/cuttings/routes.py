import asyncio
from collections.abc import Callable
from typing import Annotated, Any
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, Query, Response

from evidesk.errors import BadInputError, NotFoundError
from evidesk_gateway.core.access import document_access, require_sentence
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.sources.cuttings import service
from evidesk_gateway.sources.cuttings.schemas import PlacedPage, Placement

router = APIRouter(tags=["cuttings"])

_PNG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/png": {}}}}
# Waiting requests hold none of the threads that others need, and one checker gets one child at a time.
_CHILDREN = CapacityLimiter(2)
_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


def _place(
    document_id: Id,
    gateway: Gateway,
    user: SignedIn,
    first: Annotated[int, Query(ge=0, description="The index of the passage's first sentence.")] = 0,
    last: Annotated[int | None, Query(ge=0, description="That of its last, if it has several.")] = None,
) -> service.Location:
    last = first if last is None else last
    with gateway.database.read() as session:
        _, document = document_access(session, user, document_id)
        if last < first:
            raise BadInputError("`last` must not be less than `first`.")
        require_sentence(document, last)
        place = service.find_place(session, document.source_id, first, last)
    if place is None:
        raise NotFoundError("Only a PDF or an image has pages to show.")
    return place


Placed = Annotated[service.Location, Depends(_place)]


@router.get("/documents/{document_id}/place")
def get_place(place: Placed) -> Placement:
    """The pages of a PDF or an image that a passage is on."""
    tops = {box[0]: box[2] for box in reversed(place.boxes)}
    return Placement(pages=[PlacedPage(number=page, top=tops.get(page)) for page in place.pages])


@router.get("/documents/{document_id}/page", response_class=Response, responses=_PNG)
async def get_page(
    place: Placed, gateway: Gateway, user: SignedIn, page: Annotated[int | None, Query(ge=1)] = None
) -> Response:
    """The original page with the passage outlined. `page` chooses among its pages, if it has several."""
    return await _drawn(user.id, lambda: service.page_png(gateway.database, place, page or place.pages[0]))


@router.get("/documents/{document_id}/cutting", response_class=Response, responses=_PNG)
async def get_cutting(place: Placed, gateway: Gateway, user: SignedIn) -> Response:
    """The passage as it stands in the original, with a little of the page around it."""
    return await _drawn(user.id, lambda: service.cutting_png(gateway.database, place))


async def _drawn(user_id: int, draw: Callable[[], bytes]) -> Response:
    async with _turns.setdefault(user_id, asyncio.Lock()):
        return Response(await to_thread.run_sync(draw, limiter=_CHILDREN), media_type="image/png")
