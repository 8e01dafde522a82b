from collections.abc import Callable
from typing import Literal

from fastapi import APIRouter, Response

from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.downloads import content_disposition
from evidesk_gateway.core.schemas import Id
from evidesk_gateway.record.evidence.reports import as_html, as_markdown, cuttings_for, file_stem
from evidesk_gateway.record.evidence.schemas import Board, Scope
from evidesk_gateway.record.evidence.service import build_board
from evidesk_gateway.record.evidence.spreadsheets import as_csv, as_jsonl, as_xlsx

router = APIRouter(prefix="/topics/{topic_id}", tags=["evidence"])

Format = Literal["csv", "xlsx", "jsonl", "md", "html"]

_MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/x-ndjson",
    "md": "text/markdown",
    "html": "text/html",
}


@router.get("/evidence")
def get_board(topic_id: Id, gateway: Gateway, user: SignedIn, scope: Scope = "mine") -> Board:
    with gateway.database.read() as session:
        return build_board(session, membership(session, user, topic_id), scope)


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def export(
    topic_id: Id,
    gateway: Gateway,
    user: SignedIn,
    format: Format = "csv",
    scope: Scope = "mine",
    notes: bool = False,
) -> Response:
    """The work as it is now. `notes=true` adds the caller's own notes."""
    with gateway.database.read() as session:
        board = build_board(session, membership(session, user, topic_id), scope, notes=notes)
    writers: dict[Format, Callable[[Board], bytes]] = {
        "csv": as_csv,
        "xlsx": as_xlsx,
        "jsonl": as_jsonl,
        "md": as_markdown,
        "html": lambda board: as_html(board, cuttings_for(gateway.database, [board])),
    }
    headers = content_disposition("attachment", f"evidence-{file_stem(board.claim) or topic_id}.{format}")
    return Response(writers[format](board), media_type=_MEDIA_TYPES[format], headers=headers)
