"""The evidence as a table, with one row for each sentence that each checker accepted."""

from collections.abc import Iterator
from typing import NamedTuple

from evidesk_gateway.record.evidence.passages import cell_at
from evidesk_gateway.record.evidence.schemas import Board, Passage, Quoted, SourceView, Vote


class Row(NamedTuple):
    passage: int
    quote: str
    stance: str | None
    note: str | None
    checker: str
    disputed: bool
    title: str | None
    author: str | None
    publisher: str | None
    date: str | None
    page: int | None
    url: str | None
    retrieved: str | None
    sha256: str | None
    warning: str | None
    table_headers: str | None
    claim: str
    document_id: int
    sentence_index: int
    # Added after 0.1.0, and so at the end.
    outdated: bool
    made_for: str | None
    sentence: str | None
    row_header: str | None
    speaker: str | None
    origin: str
    added_by: str | None
    fetched_from: str | None
    archive_url: str | None


def rows(board: Board) -> Iterator[Row]:
    sources = {source.id: source for source in board.sources}
    for number, passage in enumerate(board.passages, 1):
        for vote in (vote for vote in passage.votes if vote.evidence):
            for sentence in passage.sentences:
                yield _row(board, number, passage, vote, sentence, sources[passage.document_id])


def _row(
    board: Board, number: int, passage: Passage, vote: Vote, sentence: Quoted, source: SourceView
) -> Row:
    quote, headers, row_header = sentence.text, passage.columns, None
    if part := vote.quotes.get(sentence.index):
        quote = sentence.text[part.start - sentence.start : part.end - sentence.start]
        if quote != sentence.text and (passage.columns or passage.cell):
            cell = cell_at(sentence.text, passage.columns, part.start - sentence.start)
            headers, row_header = [cell.column], cell.row
    return Row(
        passage=number,
        quote=quote,
        stance=vote.stance,
        note=vote.notes.get(sentence.index),
        checker=vote.checker,
        disputed=passage.disputed and vote.wording == passage.wording,
        title=source.title,
        author=source.author,
        publisher=source.publisher,
        date=source.date,
        page=sentence.page,
        url=sentence.link,
        retrieved=source.retrieved_at.isoformat(timespec="seconds") if source.retrieved_at else None,
        sha256=source.sha256,
        warning=sentence.warning,
        table_headers="\t".join(headers) if headers else None,
        claim=board.claim,
        document_id=source.id,
        sentence_index=sentence.index,
        outdated=vote.outdated,
        made_for=vote.made_for,
        sentence=None if quote == sentence.text else sentence.text,
        row_header=row_header or None,
        speaker=sentence.speaker,
        origin=source.origin,
        added_by=source.added_by,
        fetched_from=source.fetched_from,
        archive_url=source.archive_url,
    )
