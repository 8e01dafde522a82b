"""An edition as people outside its team get it: the verdict, the quotes that stand, and their sources.

It is made from the stored data at each request, so a source that is marked confidential later is protected.
"""

import json
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any

from evidesk_gateway.record.editions.schemas import EditionView
from evidesk_gateway.record.evidence.decisions import is_kept
from evidesk_gateway.record.evidence.schemas import Board, Cell, Passage, Quoted, SourceView
from evidesk_gateway.sources.documents.addresses import public

_LISTS = ("passages", "context", "repeats")
_LEFT_OUT = "…"


@dataclass(frozen=True)
class Withheld:
    """What outsiders don't get of an edition's sources."""

    confidential: Mapping[str, str]
    """Public descriptions, by SHA-256."""
    withdrawn: Set[int] = frozenset()
    """The documents that have been withdrawn since."""
    opening_words: Mapping[int, str] = field(default_factory=dict)
    """By document. A pasted text with no title is known by these, though nobody chose to send them."""


def read_stored(content: bytes) -> tuple[Board, list[EditionView]]:
    """Reads an edition's data, format 1. What the file leaves out of a board is filled with blanks."""
    data = json.loads(content)
    editions = [EditionView(**each, shared=True) for each in (*data["earlier_editions"], data["edition"])]
    for name in (*_LISTS, "withdrawn"):
        for passage in data[name]:
            passage.setdefault("wording", data["wording"])  # Release 0.2.0 stored none.
            passage["votes"] = [vote | {"notes": {}} for vote in passage["votes"]]
    data["sources"] = [each | {"state": "unread", "evidence": 0, "progress": 1} for each in data["sources"]]
    blanks = {"comments": [], "review": {}, "scope": "team", "made_at": editions[-1].approved_at}
    return Board.model_validate(data | blanks), editions


def shared_board(board: Board, withheld: Withheld) -> Board:
    stood = {name: [each for each in getattr(board, name) if _stands(each)] for name in _LISTS}
    standing = {
        name: [each for each in passages if each.document_id not in withheld.withdrawn]
        for name, passages in stood.items()
    }
    quoted = {passage.document_id for passages in standing.values() for passage in passages}
    sources = {each.id: _source(each, withheld) for each in board.sources if each.id in quoted}
    return Board.of(
        board,
        url=public(board.url),
        conclusions=[],
        withdrawn=[],
        comments=[],
        sources=list(sources.values()),
        unlisted_sources=0,
        withdrawn_since=sum(len(stood[name]) - len(standing[name]) for name in _LISTS),
        **{
            name: [_passage(each, sources[each.document_id]) for each in passages]
            for name, passages in standing.items()
        },
    )


def _stands(passage: Passage) -> bool:
    return any(is_kept(vote) and not vote.outdated for vote in passage.votes)


def _source(source: SourceView, withheld: Withheld) -> SourceView:
    """Names each field that is kept, so that a field added later stays with the team."""
    kept = ["id", "topic_id", "source_id", "status", "progress", "state", "evidence", "ocr", "older_reading"]
    kept += ["finished_by", "finished_earlier_by", "begun_by", "set_aside_by"]
    shown: dict[str, Any]
    if description := withheld.confidential.get(source.sha256 or ""):
        shown = {"title": description, "public_description": description, "confidential": True}
        shown |= {"origin": "unknown", "sentence_count": 0}
    else:
        kept += ["author", "publisher", "date", "origin", "added_by", "retrieved_at", "sha256"]
        kept += ["media_type", "language", "warning", "sentence_count"]
        url = public(source.url)
        shown = {"title": _title(source, withheld), "url": url, "archive_url": public(source.archive_url)}
        # The address may have been edited to keep the first one private.
        is_elsewhere = source.fetched_from not in (None, url)
        shown |= {"fetched_from": "an address that is not shown" if is_elsewhere else source.fetched_from}
        shown |= {"confidential": False}
    fields = dict.fromkeys(SourceView.model_fields) | {name: getattr(source, name) for name in kept}
    return SourceView.model_validate(fields | shown)


def _title(source: SourceView, withheld: Withheld) -> str:
    """A source that has no title is known to its team by its file's name, address or opening words."""
    title = source.title or ""
    # Once a pasted text is removed, nothing tells a given title from its opening words.
    stand_in = source.filename or (source.url or withheld.opening_words.get(source.id, title))
    if title and title != stand_in and not title.lower().startswith(("http://", "https://")):
        return title
    return public(source.url) or "Untitled"


def _passage(passage: Passage, source: SourceView) -> Passage:
    """Only the quoted words. The rest of a sentence may be what a checker chose not to send."""
    named = not source.confidential
    link = passage.link if source.url else None
    lead, trail = (
        passage.lead.rpartition("\t")[2] and _LEFT_OUT,
        passage.trail.partition("\t")[0] and _LEFT_OUT,
    )
    columns, cell = passage.columns, passage.cell
    if cell:
        row = cell.row if named else ""
        lead = f"{row}\t{lead}" if row else lead
        columns = ["", cell.column] if row else [cell.column]
        cell = Cell(index=len(columns) - 1, column=cell.column, row=row)
    place = passage.place if named else None
    details = ", ".join(filter(None, [source.author, source.title, source.publisher, source.date, place]))
    return Passage.of(
        passage,
        sentences=[
            Quoted(
                index=each.index,
                text=each.text[max(0, passage.start - each.start) : passage.end - each.start],
                start=max(each.start, passage.start),
                page=each.page if named else None,
                speaker=each.speaker if named else None,
                link=each.link if source.url else None,
                warning=each.warning,
            )
            for each in passage.sentences
        ],
        page=passage.page if named else None,
        place=place,
        columns=columns,
        cell=cell,
        before=lead,
        lead=lead,
        after=trail,
        trail=trail,
        outdated=False,
        votes=[vote for vote in passage.votes if not vote.outdated],
        link=link,
        citation="\n".join(filter(None, [f"“{passage.quote}”", details, link, passage.warning])),
    )
