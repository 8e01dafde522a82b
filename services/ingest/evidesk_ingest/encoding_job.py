"""The job that has a topic's model read one document with the claim, and stores the features."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from evidesk.arrays import Arrays, pack
from evidesk.catalog import DEFAULT_MODEL
from evidesk.encoder import encoder_for
from evidesk.jobs.lease import Lease, TurnOverError
from evidesk.jobs.queue import Priority
from evidesk.learning.coverage import Coverage, Keys, coverage_of
from evidesk.learning.demand import demand_whole
from evidesk.learning.document_store import TEXT_KEY, stored_features, text_key, vectors_from
from evidesk.learning.model_pool import LoadedModel, ModelPool
from evidesk.learning.sentences import blocks_of, sentences_of
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.database import upsert
from evidesk.storage.tables import Document, Encoding, Topic, Vectors
from evidesk.storage.tables.learning import PartialEncoding
from evidesk_ingest.model_files import require_files

# About a second's work. Each checkpoint rewrites the whole document's features, so a book has few.
PART_SENTENCES = 100
_MOST_PARTS = 50


@dataclass(frozen=True)
class Encoder:
    settings: Settings
    models: ModelPool

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            topic = session.scalar(select(Topic).join(Document).where(Document.id == lease.target))
        if topic is None:
            return
        loaded = self.models.get(topic.model)
        keys = Keys.of_model(self.settings, loaded, topic.model_claim)
        with lease.database.read() as session:
            found = coverage_of(session, [lease.target], keys)
        for document in found:
            if not document.has_vectors:
                demand_whole(lease.database, found, Priority(lease.job.priority))
            elif document.unread:
                reader = PartReader(lease, topic, loaded, keys, document)
                size = max(PART_SENTENCES, document.size // _MOST_PARTS)
                while reader.read(range(document.size), size):
                    lease.pause()

    def warm_up(self) -> None:
        """Loads the networks, so that the first document doesn't wait for them."""
        sentences = ["This is the first sentence."]
        vectors = encoder_for(DEFAULT_MODEL, self.settings).encode(sentences)
        self.models.get(DEFAULT_MODEL).model.prepare(sentences[0], sentences, vectors)


def announce_failure(session: Session, document_id: int, cause: str) -> None:
    if document := session.get(Document, document_id):
        announce(session, "suggestions", topic_id=document.topic_id, document_id=document_id)


class PartReader:
    """Reads a document a part at a time. Each part is stored, so it is a checkpoint and can be scored."""

    def __init__(
        self, lease: Lease, topic: Topic, loaded: LoadedModel, keys: Keys, document: Coverage
    ) -> None:
        self._lease, self._topic, self._model = lease, topic, loaded.model
        self._id, self._key = document.document_id, keys.features or ""
        self.has_read = False
        with lease.database.read() as session:
            self._sentences = sentences_of(session, document.source_id)
            self._blocks = blocks_of(session, document.source_id)
            own = select(Vectors.arrays).filter_by(source_id=document.source_id, key=keys.vectors)
            stored = session.scalar(own)
        if stored is None:  # It has just been deleted.
            raise TurnOverError
        self._vectors = vectors_from(stored)
        require_files(lease, topic.story_id, self._model.needs(topic.model_claim, self._sentences))

    def read(self, wanted: Collection[int], most: int) -> int:
        """Reads up to `most` of the wanted sentences that are unread. Gives how many are left."""
        # From SQL each time, since the shortlist's job and the document's own add to the same features.
        with self._lease.database.read() as session:
            earlier = stored_features(session, [self._id], self._key).get(self._id, {})
        earlier.pop(TEXT_KEY, None)
        unread = self._unread(earlier) if earlier else np.ones(len(self._sentences), bool)
        if not (part := [index for index in wanted if unread[index]][:most]):
            return 0
        features = self._model.prepare_part(
            self._topic.model_claim, self._sentences, self._vectors, self._blocks, part, earlier
        )
        unread = self._unread(features)
        self._store(pack({**features, TEXT_KEY: text_key(self._sentences)}), int(unread.sum()))
        self.has_read = True
        return int(unread[list(wanted)].sum())

    def _unread(self, features: Arrays) -> np.ndarray:
        return np.asarray(features.get("unread", np.zeros(len(self._sentences))), bool)

    def _store(self, arrays: bytes, unread: int) -> None:
        topic = self._topic
        with self._lease.publish() as session:
            now = select(Topic.model, Topic.model_claim).join(Document).where(Document.id == self._id)
            if session.execute(now).first() != (topic.model, topic.model_claim):
                # It was deleted or reworded. The job's next turn finds out which.
                raise TurnOverError
            values = {"key": self._key, "arrays": arrays}
            if unread:
                row = upsert(session, PartialEncoding).values(
                    document_id=self._id, unread=unread, shortlisted=False, **values
                )
                same = PartialEncoding.key == self._key
                row = row.on_conflict_do_update(
                    index_elements=[PartialEncoding.document_id],
                    set_=values | {"unread": unread, "shortlisted": same & PartialEncoding.shortlisted},
                    where=~same | (PartialEncoding.unread > unread),
                )
            else:
                session.execute(delete(PartialEncoding).filter_by(document_id=self._id))
                row = upsert(session, Encoding).values(document_id=self._id, kind="features", **values)
                row = row.on_conflict_do_update(
                    index_elements=[Encoding.document_id, Encoding.kind], set_=values
                )
            session.execute(row)
            announce(session, "suggestions", topic_id=topic.id, document_id=self._id)
