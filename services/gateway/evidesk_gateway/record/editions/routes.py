from fastapi import APIRouter, Response
from sqlalchemy import exists, select
from sqlalchemy.orm import aliased

from evidesk.storage.tables.record import Edition, EditionFile, EditionFormat
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.core.locks import locked_topic
from evidesk_gateway.core.roles import on_topic
from evidesk_gateway.core.schemas import Id, Page, Paging
from evidesk_gateway.record.editions import service
from evidesk_gateway.record.editions.freezing import shared_file
from evidesk_gateway.record.editions.schemas import EditionView, Sharing
from evidesk_gateway.record.evidence.reports import file_stem

router = APIRouter(tags=["editions"])

_FILES: dict[EditionFormat, tuple[str, str]] = {
    "html": ("text/html", "html"),
    "md": ("text/markdown", "md"),
    "json": ("application/json", "json"),
    "claimreview": ("application/ld+json", "jsonld"),
}


@router.get("/editions")
def list_shared_editions(gateway: Gateway, _: SignedIn, window: Paging) -> Page[EditionView]:
    """The latest edition of each topic that is shared with the newsroom."""
    other = aliased(Edition)
    corrected = exists().where(other.topic_id == Edition.topic_id, other.number > Edition.number)
    latest = select(Edition).where(Edition.shared, ~corrected, Edition.topic_id > window.after)
    with gateway.database.read() as session:
        editions = session.scalars(latest.order_by(Edition.topic_id).limit(window.limit + 1))
        return window.page([EditionView.of(each) for each in editions], lambda each: each.topic_id)


@router.get("/topics/{topic_id}/editions")
def list_editions(topic_id: Id, gateway: Gateway, user: SignedIn) -> Page[EditionView]:
    with gateway.database.read() as session:
        membership(session, user, topic_id)
        return Page(items=service.editions_of(session, topic_id))


@router.get(
    "/topics/{topic_id}/editions/{number}",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type, _ in _FILES.values()}}},
)
def get_edition(
    topic_id: Id,
    number: Id,
    gateway: Gateway,
    user: SignedIn,
    format: EditionFormat = "html",
    as_shared: bool = False,
) -> Response:
    """Its team gets the same bytes every time.

    Once it is shared, others get its verdict, the quotes that stand, and their sources.
    `as_shared` gives the team that same file.
    """
    with gateway.database.read() as session:
        edition = service.readable_edition(session, user, topic_id, number)
        is_whole = not as_shared and service.is_on_team(session, user, topic_id)
        stored = session.get_one(EditionFile, (edition.id, format if is_whole else "json")).content
        withheld = None if is_whole else service.withheld_from(session, edition)
    content = shared_file(stored, withheld, format, gateway.settings) if withheld else stored
    media_type, suffix = _FILES[format]
    name = f"{file_stem(edition.claim) or topic_id}-edition-{number}.{suffix}"
    return Response(content, media_type=media_type, headers=content_disposition("attachment", name))


@router.patch("/topics/{topic_id}/editions/{number}", dependencies=[on_topic("owner")])
def share_edition(topic_id: Id, number: Id, body: Sharing, gateway: Gateway, user: SignedIn) -> EditionView:
    """For owners. Shows an edition and its corrections to everyone with an account, or hides it again."""
    with gateway.database.write() as session:
        member = locked_topic(session, user, topic_id, "owner")
        edition = service.readable_edition(session, user, topic_id, number)
        service.share(session, member, edition, shared=body.shared)
        return EditionView.of(edition)
