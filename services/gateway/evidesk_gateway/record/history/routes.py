from fastapi import APIRouter
from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from evidesk.storage.tables import Document, HistoryEntry, Sentence, User
from evidesk.text.rows import with_headers
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Paging
from evidesk_gateway.record.history.schemas import Entry, History
from evidesk_gateway.sources.documents.service import shown_title

router = APIRouter(tags=["history"])

SentenceKey = tuple[int | None, int | None]
"""A document's id and a sentence's index."""


@router.get("/topics/{topic_id}/history")
def get_history(topic_id: Id, gateway: Gateway, user: SignedIn, window: Paging) -> History:
    """Oldest first. Entries hold no private notes, and change only when their source is erased."""
    query = (
        select(HistoryEntry, User.name)
        .outerjoin(User)
        .where(HistoryEntry.topic_id == topic_id, HistoryEntry.id > window.after)
        .order_by(HistoryEntry.id)
    )
    with gateway.database.read() as session:
        topic = membership(session, user, topic_id).topic
        rows = session.execute(query.limit(window.limit + 1)).all()
        documents = session.scalars(select(Document).filter_by(topic_id=topic_id))
        titles: dict[int | None, str] = {each.id: shown_title(each.source) for each in documents}
        sentences = _sentences(session, {_place(entry) for entry, _ in rows})
    entries = [
        Entry.of(entry, by=name, title=titles.get(entry.document_id), sentence=sentences.get(_place(entry)))
        for entry, name in rows
    ]
    return History(**dict(window.page(entries, lambda entry: entry.id)), since=topic.history_since)


def _place(entry: HistoryEntry) -> SentenceKey:
    return entry.document_id, (entry.after or {}).get("index")


def _sentences(session: Session, places: set[SentenceKey]) -> dict[SentenceKey, str]:
    query = (
        select(Document.id, Sentence.index, Sentence.text, Sentence.columns)
        .join(Sentence, Sentence.source_id == Document.source_id)
        .where(Document.id.in_({id_ for id_, _ in places}))
        .where(tuple_(Document.id, Sentence.index).in_([place for place in places if None not in place]))
    )
    return {(id_, index): with_headers(text, columns) for id_, index, text, columns in session.execute(query)}
