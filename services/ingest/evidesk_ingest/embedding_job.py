"""The job that makes a source's sentence vectors, once for all the claims that use it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from evidesk.arrays import pack, unpack
from evidesk.catalog import MODELS
from evidesk.encoder import (
    PART_SENTENCES,
    Encoder,
    MultilingualEncoder,
    encoder_for,
    load_multilingual_encoder,
    missing,
)
from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.learning.encoding import encoding_queue
from evidesk.learning.sentences import sentences_of
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.database import upsert
from evidesk.storage.tables import Document, Source, Story, Topic, Vectors
from evidesk.storage.tables.learning import VectorPart
from evidesk.stories.findings import enqueue_findings
from evidesk_ingest.model_files import require_files


@dataclass(frozen=True)
class Embedder:
    settings: Settings

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            source = session.get(Source, lease.target)
            if source is None or source.status != "ready":
                return
            models = session.scalars(select(Topic.model).filter_by(story_id=source.story_id).distinct()).all()
            stored = set(session.scalars(select(Vectors.key).filter_by(source_id=source.id)))
            sentences = sentences_of(session, source.id)
        # Search needs these vectors whatever models the topics have, but no other model waits for them.
        multilingual = load_multilingual_encoder(self.settings)
        others = [model for model in models if encoder_for(model, self.settings) != multilingual]
        for encoder in (*(encoder_for(model, self.settings) for model in others), multilingual):
            if encoder.fingerprint not in stored:
                arrays = self._copied(lease, encoder, sentences) or _embed(lease, source, encoder, sentences)
                if not arrays or not _store(lease, Vectors, key=encoder.fingerprint, arrays=arrays):
                    return
                stored.add(encoder.fingerprint)
                if encoder != multilingual and missing(multilingual.needs(sentences)):
                    with lease.publish() as session:
                        _enqueue_reading(session, source, others, Priority(lease.job.priority))
        with lease.publish() as session:
            session.execute(delete(VectorPart).filter_by(source_id=source.id))
            announce(session, "suggestions", story_id=source.story_id)
            enqueue_findings(session, source.story_id)
            _enqueue_reading(session, source, list(MODELS), Priority(lease.job.priority))

    def _copied(
        self, lease: Lease, encoder: Encoder | MultilingualEncoder, sentences: Sequence[str]
    ) -> bytes | None:
        """Gives another encoder's vectors if they would be the same, as they are for English."""
        with lease.database.read() as session:
            for other in {encoder_for(name, self.settings) for name in MODELS} - {encoder}:
                stored = select(Vectors.arrays).filter_by(source_id=lease.target, key=other.fingerprint)
                arrays = session.scalar(stored)
                if arrays and all(
                    other.needs(part) == encoder.needs(part) for part in _parts(sentences).values()
                ):
                    return arrays
        return None


def announce_failure(session: Session, source_id: int, cause: str) -> None:
    if source := session.get(Source, source_id):
        announce(session, "suggestions", story_id=source.story_id)


def _parts(sentences: Sequence[str]) -> dict[int, Sequence[str]]:
    return {
        first: sentences[first : first + PART_SENTENCES] for first in range(0, len(sentences), PART_SENTENCES)
    }


def _embed(
    lease: Lease, source: Source, encoder: Encoder | MultilingualEncoder, sentences: Sequence[str]
) -> bytes | None:
    """Goes on from the last checkpoint. Gives None if the source is deleted meanwhile."""
    with lease.database.read() as session:
        stored = select(VectorPart.first, VectorPart.arrays).filter_by(source_id=source.id)
        made = dict(session.execute(stored.filter_by(key=encoder.fingerprint)).all())
    parts = _parts(sentences)
    for first, part in parts.items():
        if first not in made:
            require_files(lease, source.story_id, encoder.needs(part))
            made[first] = pack({"vectors": encoder.encode(part).astype(np.float16)})
            if len(made) < len(parts):
                if not _store(lease, VectorPart, key=encoder.fingerprint, first=first, arrays=made[first]):
                    return None
                lease.pause()
    return (
        pack({"vectors": np.concatenate([unpack(made[first])["vectors"] for first in parts])})
        if parts
        else None
    )


def _store(lease: Lease, table: type[Vectors | VectorPart], **values: object) -> bool:
    with lease.publish() as session:
        if session.scalar(select(Source.id).filter_by(id=lease.target)) is None:
            return False
        session.execute(
            upsert(session, table).values(source_id=lease.target, **values).on_conflict_do_nothing()
        )
    return True


def _enqueue_reading(session: Session, source: Source, models: Sequence[str], priority: Priority) -> None:
    """A short source for one claim is read whole at once. Otherwise the likeliest sentences go first."""
    uses = (
        select(Document.id, Topic.id, Topic.model, Story.title)
        .join_from(Document, Topic)
        .join(Story)
        .where(Document.source_id == source.id, Topic.model.in_(models))
        .order_by(Topic.id)
    )
    for document_id, topic_id, model, story_title in session.execute(uses).all():
        if not MODELS[model].needs_encoding:
            continue
        if story_title is None and encoding_queue(source.sentence_count) == Queue.INGEST:
            enqueue(session, Kind.ENCODE, document_id, Queue.INGEST, priority)
        else:
            enqueue(session, Kind.SHORTLIST, topic_id, Queue.INGEST, Priority.LAST)
