"""Finding stored sentences, by their place."""

from collections.abc import Sequence

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from evidesk.learning.predictor_schemas import Hit, SentenceId
from evidesk.storage.tables import Document, Sentence
from evidesk_gateway.reading.suggestions.schemas import Found
from evidesk_gateway.sources.documents.service import shown_title


def describe(session: Session, places: Sequence[SentenceId]) -> list[Found]:
    """In the same order, less those whose document has just been removed."""
    if not places:
        return []
    keys = [(place.document_id, place.index) for place in places]
    query = (
        select(Sentence, Document)
        .join(Document, Document.source_id == Sentence.source_id)
        .where(Document.id.in_({place.document_id for place in places}))
        .where(Sentence.index.in_({place.index for place in places}))
        .where(tuple_(Document.id, Sentence.index).in_(keys))
    )
    rows = {
        (document.id, sentence.index): (sentence, document) for sentence, document in session.execute(query)
    }
    return [
        Found.of(
            rows[key][0],
            document_id=place.document_id,
            title=shown_title(rows[key][1].source),
            score=place.score if isinstance(place, Hit) else None,
        )
        for key, place in zip(keys, places, strict=True)
        if key in rows
    ]
