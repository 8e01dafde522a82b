from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, NotFoundError
from evidesk.sources import Citation, NewSource
from evidesk.storage.tables.stories import Draft
from evidesk.stories.citing import cited_sources
from evidesk.stories.findings import current_draft
from evidesk_gateway.core.access import story_access, story_or_writer_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.core.idempotency import Idempotent
from evidesk_gateway.core.roles import on_story_or_writer
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.sources.documents.uploads import read_files, read_sources, request_digest
from evidesk_gateway.stories.drafts import service
from evidesk_gateway.stories.drafts.cited import router as cited_router
from evidesk_gateway.stories.drafts.schemas import DraftSummary, DraftView

router = APIRouter(prefix="/stories/{story_id}/draft", tags=["stories"])
router.include_router(cited_router)

_TEXT = {"type": "object", "required": ["text"], "properties": {"text": {"type": "string"}}}
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {"file": {"type": "string", "format": "binary"}},
}
_BODY = {
    "application/json": {"schema": _TEXT},
    "multipart/form-data": {"schema": _FORM},
}


async def _new_draft(
    request: Request, user: SignedIn, _: Annotated[None, on_story_or_writer("editor")]
) -> NewSource:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        first, *others = await read_files(request)
        if others:
            raise BadInputError("Send one file.")
        if not first.content:
            raise BadInputError("The file is empty.")
        return first
    [new] = await read_sources(request, user.id)
    if new.form != "text" or new.citation != Citation():
        raise BadInputError("Give a draft as `text` alone, or as a file.")
    return new


@router.post("", status_code=202, openapi_extra={"requestBody": {"required": True, "content": _BODY}})
def add_draft(
    story_id: Id,
    new: Annotated[NewSource, Depends(_new_draft)],
    gateway: Gateway,
    user: SignedIn,
    idempotency: Idempotent,
) -> DraftSummary:
    """Gives the story its draft, or a revised one. The earlier one stands until this has been read."""
    service.require_short(new)
    asked = request_digest([new])
    with gateway.database.write() as session:
        story_or_writer_access(session, user, story_id, "editor", lock=True)
        return idempotency.once(
            session, asked, DraftSummary, lambda: DraftSummary.of(service.add_draft(session, story_id, new))
        )


@router.get("")
def get_draft(story_id: Id, gateway: Gateway, user: SignedIn) -> DraftView:
    """The newest version that has been read. The story's `draft` tells of one that is unread or failed."""
    with gateway.database.read() as session:
        role, _ = story_or_writer_access(session, user, story_id)
        draft = _read_draft(session, story_id)
        cited = None if role == "writer" else cited_sources(session, story_id, draft.sentences)
        return service.draft_view(draft, cited)


@router.get(
    "/original", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}}
)
def get_draft_original(story_id: Id, gateway: Gateway, user: SignedIn) -> Response:
    """The file or the text as it was handed in."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        draft = _read_draft(session, story_id)
        if draft.content is None:
            raise NotFoundError("This draft was added by a release that kept no file. Add it again.")
        headers = content_disposition("attachment", draft.filename or "draft.txt")
        return Response(draft.content, media_type="application/octet-stream", headers=headers)


def _read_draft(session: Session, story_id: int) -> Draft:
    if (draft := current_draft(session, story_id)) is None:
        raise NotFoundError("No draft of this story has been read yet.")
    return draft
