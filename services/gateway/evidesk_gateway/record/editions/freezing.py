"""Making an edition's files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evidesk.settings import Settings
from evidesk.storage.tables.record import EditionFormat
from evidesk_gateway.core.context import Context
from evidesk_gateway.record.editions.claim_review import claim_review
from evidesk_gateway.record.editions.schemas import EditionView
from evidesk_gateway.record.editions.shared import Withheld, read_stored, shared_board
from evidesk_gateway.record.evidence.reports import as_html, as_markdown, cuttings_for
from evidesk_gateway.record.evidence.schemas import Board
from evidesk_gateway.sources.documents.confidential import UNDESCRIBED

FORMAT = 1

# What only the team's own board needs, or differs with who looks at it.
_NO_NOTES = {"__all__": {"votes": {"__all__": {"notes"}}}}
_LEFT_OUT: dict[str, Any] = {
    **dict.fromkeys(("comments", "review", "scope", "made_at"), True),
    **dict.fromkeys(("passages", "context", "repeats", "withdrawn"), _NO_NOTES),
    "sources": {"__all__": {"state", "evidence", "progress"}},
}


@dataclass(frozen=True)
class Frozen:
    edition: EditionView
    revision: int
    files: dict[EditionFormat, bytes]


def freeze(gateway: Context, board: Board, edition: EditionView, earlier: Sequence[EditionView]) -> Frozen:
    """Takes the team's board without notes. Call it with no transaction open."""
    editions = [*earlier, edition]
    confidential = {each.sha256 or "": UNDESCRIBED for each in board.sources if each.confidential}
    files: dict[EditionFormat, bytes] = {
        "html": as_html(board, cuttings_for(gateway.database, [board]), editions),
        "md": as_markdown(board, editions),
        "json": _data(board, editions),
        "claimreview": _claim_review(shared_board(board, Withheld(confidential)), editions, gateway.settings),
    }
    return Frozen(edition, board.revision, files)


def shared_file(data: bytes, withheld: Withheld, format: EditionFormat, settings: Settings) -> bytes:
    """Makes the file for people outside the team from the edition's stored `data`."""
    whole, (*earlier, this) = read_stored(data)
    board = shared_board(whole, withheld)
    # A correction says what it corrects, but the earlier editions themselves may not be shared.
    editions = [*(each.model_copy(update={"summary": ""}) for each in earlier), this]
    match format:
        case "html":
            return as_html(board, {}, editions)
        case "md":
            return as_markdown(board, editions)
        case "json":
            return _data(board, editions)
        case "claimreview":
            return _claim_review(board, editions, settings)


def only_quoted_sources(board: Board) -> Board:
    """For a claim in a story, whose other sources were gathered for other claims and may be confidential."""
    passages = (*board.passages, *board.context, *board.repeats, *board.withdrawn)
    quoted = {passage.document_id for passage in passages}
    sources = [source for source in board.sources if source.id in quoted]
    return board.model_copy(
        update={"sources": sources, "unlisted_sources": len(board.sources) - len(sources)}
    )


def _data(board: Board, editions: Sequence[EditionView]) -> bytes:
    *before, this = (each.model_dump(mode="json", exclude={"shared"}) for each in editions)
    data = {"format": FORMAT, "edition": this, "earlier_editions": before}
    return _json(data | board_data(board))


def board_data(board: Board) -> dict[str, Any]:
    return board.model_dump(mode="json", exclude=_LEFT_OUT)


def _json(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False, indent=2).encode() + b"\n"


def _claim_review(board: Board, editions: Sequence[EditionView], settings: Settings) -> bytes:
    """It is made to be pasted into a <script> element, which a "</script>" in a claim would end."""
    return _json(claim_review(board, editions, settings.ranked_ratings)).replace(b"<", rb"\u003c")
