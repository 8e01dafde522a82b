"""Stored documents as models see them. The cache holds arrays, and no text."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.arrays import Arrays, Floats, unpack
from evidesk.learning.coverage import Coverage, Keys
from evidesk.learning.sentences import LazySentences, sentences_of
from evidesk.learning.sized_cache import SizedCache
from evidesk.models.base import Document
from evidesk.storage import tables
from evidesk.storage.database import Database
from evidesk.storage.tables import Encoding, Source, Vectors
from evidesk.storage.tables.learning import PartialEncoding

TEXT_KEY = "text_key"
"""The feature that holds `Document.key`, so that scoring needs no text."""

_SENTENCES_A_BATCH = 5_000
# Vectors of 384 numbers and a quick model's features, with what the allocator wastes on them.
_BYTES_PER_SENTENCE = 2_200


class _Encoded(Document):
    @cached_property
    def key(self) -> int:
        return int(self.features[TEXT_KEY][0])


class DocumentStore:
    """A ready source never changes and no id is reused, so cached arrays can't go stale."""

    def __init__(self, database: Database, cache_bytes: int) -> None:
        self._database = database
        self.capacity = cache_bytes // _BYTES_PER_SENTENCE
        """About how many sentences the cache holds."""
        # By source, since all the claims of a story share them.
        self._vectors: SizedCache[tuple[int, str], Floats] = SizedCache(cache_bytes * 3 // 4)
        self._features: SizedCache[tuple[int, str, int], Arrays] = SizedCache(cache_bytes // 4)

    def load(self, wanted: Sequence[Coverage], keys: Keys, *, keep: bool = True) -> dict[int, Document]:
        """Gives those that can be scored, by id."""
        wanted = [each for each in wanted if each.can_be_scored]
        text = {each: LazySentences(self._database, each.source_id, each.size) for each in wanted}
        if keys.vectors is None or keys.features is None:
            return {each.document_id: Document(text[each]) for each in wanted}
        vectors = self.vectors({each.source_id for each in wanted}, keys.vectors, keep=keep)
        features = self._features_of(wanted, keys.features, keep)
        return {
            each.document_id: _Encoded(text[each], vectors[each.source_id], features[each.document_id])
            for each in wanted
            if each.source_id in vectors and each.document_id in features
        }

    def vectors(self, source_ids: Collection[int], key: str, *, keep: bool = True) -> dict[int, Floats]:
        """Gives the vectors of those sources that have them."""
        found = {id_: cached for id_ in source_ids if (cached := self._vectors.get((id_, key))) is not None}
        if missing := [id_ for id_ in source_ids if id_ not in found]:
            stored = select(Vectors.source_id, Vectors.arrays).filter_by(key=key)
            with self._database.lookup() as session:
                for id_, data in session.execute(stored.where(Vectors.source_id.in_(missing))):
                    found[id_] = vectors_from(data)
                    if keep:
                        self._vectors.put((id_, key), found[id_], found[id_].nbytes)
        return found

    def forget_deleted(self) -> None:
        with self._database.read() as session:
            self._vectors.forget_deleted(session, Source.id, lambda key: key[:1])
            self._features.forget_deleted(session, tables.Document.id, lambda key: key[:1])

    def _features_of(self, wanted: Sequence[Coverage], key: str, keep: bool) -> dict[int, Arrays]:
        slots = {each.document_id: (each.document_id, key, each.unread) for each in wanted}
        found = {id_: cached for id_, slot in slots.items() if (cached := self._features.get(slot))}
        if missing := {each.document_id: each for each in wanted if each.document_id not in found}:
            with self._database.read() as session:
                for id_, arrays in stored_features(session, missing, key).items():
                    if TEXT_KEY not in arrays:  # Release 0.1.0 didn't store it.
                        arrays[TEXT_KEY] = text_key(sentences_of(session, missing[id_].source_id))
                    found[id_] = arrays
                    if keep:
                        self._features.put(slots[id_], arrays, sum(a.nbytes for a in arrays.values()))
        return found


def batches(documents: Sequence[Coverage]) -> Iterator[list[Coverage]]:
    """Splits documents into runs that take little memory."""
    batch: list[Coverage] = []
    size = 0
    for each in documents:
        batch.append(each)
        size += each.size
        if size >= _SENTENCES_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def stored_features(session: Session, document_ids: Collection[int], key: str) -> dict[int, Arrays]:
    """Gives each document's whole features, or else the partial ones, if it has any."""
    found: dict[int, Arrays] = {}
    # The partial row is deleted as the whole one is written, so this order can't miss both.
    for table in PartialEncoding, Encoding:
        stored = select(table.document_id, table.arrays).where(table.document_id.in_(document_ids))
        found |= {id_: unpack(data) for id_, data in session.execute(stored.where(table.key == key)) if data}
    return found


def text_key(sentences: Sequence[str]) -> np.ndarray:
    return np.array([Document(sentences).key], np.int64)


def vectors_from(data: bytes) -> Floats:
    return unpack(data)["vectors"].astype(np.float32)
