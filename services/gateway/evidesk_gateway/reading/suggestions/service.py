"""Finding stored sentences, by their place."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select, tuple_
from sqlalchemy.orm import Session

from evidesk.learning.predictor_schemas import Hit, SentenceId
from evidesk.storage.tables import Document, Sentence
from evidesk_gateway.reading.suggestions.schemas import Found
from evidesk_gateway.sources.documents.service import shown_title

# Built once: it runs after every sifted label. SQLite uses no index for a list of pairs alone.
_AT = (
    select(Sentence, Document)
    .join(Document, Document.source_id == Sentence.source_id)
    .where(Document.id.in_(bindparam("ids", expanding=True)))
    .where(Sentence.index.in_(bindparam("indexes", expanding=True)))
    .where(tuple_(Document.id, Sentence.index).in_(bindparam("places", expanding=True)))
)


def describe(session: Session, places: Sequence[SentenceId]) -> list[Found]:
    """In the same order, less those whose document has just been removed."""
    if not places:
        return []
    keys = [(place.document_id, place.index) for place in places]
    asked = {"ids": list({id_ for id_, _ in keys}), "indexes": list({at for _, at in keys}), "places": keys}
    rows = {
        (document.id, sentence.index): (sentence, document)
        for sentence, document in session.execute(_AT, asked)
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
