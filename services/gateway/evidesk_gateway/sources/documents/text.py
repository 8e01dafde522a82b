"""A document with its text and sentences."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Document, Header, Member, Sentence, SourceText
from evidesk_gateway.sources.documents.schemas import CompactDocument, CompactSentence, DocumentView
from evidesk_gateway.sources.documents.service import summaries


def compact_view(session: Session, member: Member, document: Document) -> CompactDocument:
    [summary] = summaries(session, member, [document])
    if summary.status != "ready":
        return CompactDocument.of(summary, text="", headers=[], sentences=[])
    own = {"source_id": document.source_id}
    columns = [getattr(Sentence, name) for name in CompactSentence.__annotations__]
    rows = session.execute(select(*columns).filter_by(**own).order_by(Sentence.index))
    return CompactDocument.of(
        summary,
        sentences=[row._asdict() for row in rows],
        text=session.scalar(select(SourceText.text).filter_by(**own)) or "",
        headers=session.scalars(select(Header.columns).filter_by(**own).order_by(Header.number)).all(),
    )


def spelled_out(compact: CompactDocument) -> DocumentView:
    sentences: list[Any] = [
        {
            **sentence,
            "text": compact.text[sentence["start"] : sentence["end"]],
            "columns": None if sentence["header"] is None else compact.headers[sentence["header"]],
        }
        for sentence in compact.sentences
    ]
    return DocumentView.of(compact, sentences=sentences)
