"""Topics that repeat an encoded one, written straight into SQL, since encoding them all would take hours."""

from collections.abc import Iterable

from harness import Rig
from sqlalchemy import insert, literal, select, text
from sqlalchemy.orm import Session

from evidesk.storage.tables import Base, Document, Encoding, Sentence, Source, SourceText, Topic, Vectors
from evidesk.storage.tables.learning import SuggestedStance
from evidesk_simulator.staging import StagedDocument, StagedTopic


def copied_topic(rig: Rig, encoded: StagedTopic, documents: Iterable[StagedDocument]) -> StagedTopic:
    """The predictor loads and scores each copy as a document of its own."""
    topic = rig.admin.create_topic(encoded.claim, model=encoded.model)
    copies = []
    with rig.database.write() as session:
        for document in documents:
            source = Source(
                story_id=session.get_one(Topic, topic.id).story_id,
                origin="pasted",
                status="ready",
                form="sentences",
                title=document.gold.title,
                sentence_count=len(document.gold.sentences),
            )
            copy = Document(topic_id=topic.id, source=source)
            session.add(copy)
            session.flush()
            original = session.get_one(Document, document.id)
            for table in SourceText, Sentence, Vectors:
                _copy_rows(session, table, "source_id", original.source_id, source.id)
            for table in Encoding, SuggestedStance:
                _copy_rows(session, table, "document_id", original.id, copy.id)
            copies.append(StagedDocument(copy.id, document.gold, document.is_copy))
    return StagedTopic(topic.id, topic.claim, topic.model, copies)


def analyse(rig: Rig) -> None:
    with rig.database.write() as session:
        session.execute(text("ANALYZE"))


def _copy_rows(session: Session, table: type[Base], key: str, old: int, new: int) -> None:
    columns = [column for column in table.__table__.columns if column.name != key]
    rows = select(literal(new), *columns).where(table.__table__.c[key] == old)
    session.execute(insert(table).from_select([key, *(column.name for column in columns)], rows))
