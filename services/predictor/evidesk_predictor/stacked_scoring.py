"""Scores with a quick model: a few matrices for each topic, with each checker's base logits over them."""

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from evidesk.arrays import Floats
from evidesk.learning.coverage import Coverage, Keys
from evidesk.learning.document_store import DocumentStore, batches
from evidesk.learning.sized_cache import SizedCache
from evidesk.models.base import IncrementalScorer
from evidesk.models.stack import Stack
from evidesk.storage.database import Database
from evidesk.storage.tables import Document
from evidesk_predictor.answers import Scored
from evidesk_predictor.versions import Served

_BYTES_PER_DOCUMENT = 300

Ids = tuple[int, ...]


class _Stacked(NamedTuple):
    made_from: Hashable
    stack: Stack
    ids: list[int]
    repeats: list[NDArray[np.intp]]


class _Slot(NamedTuple):
    """One checker's scores of one stack. A new version's replace the old."""

    made_from: Hashable
    base_hash: str
    base_logits: Floats
    input_hash: str
    documents: dict[int, Scored]


class StackedScoring:
    def __init__(self, database: Database, documents: DocumentStore, cache_bytes: int) -> None:
        self._database = database
        self._documents = documents
        self._stack_bytes = cache_bytes * 7 // 8
        # A team shares these. A topic has several, so that a new source remakes only one.
        self._stacks: SizedCache[Ids, _Stacked] = SizedCache(self._stack_bytes)
        self._slots: SizedCache[tuple[int, Ids], _Slot] = SizedCache(cache_bytes // 8)

    def score(
        self, member_id: int, served: Served, pile: Sequence[Coverage], wanted: Collection[int], keys: Keys
    ) -> dict[int, Scored]:
        """Scores the `wanted` documents of the pile."""
        found: dict[int, Scored] = {}
        room = self._stack_bytes
        for batch in batches(pile):
            ids = tuple(each.document_id for each in batch)
            if not any(id_ in wanted for id_ in ids):
                continue
            made_from = (keys, tuple(each.unread for each in batch))
            # Checkers share the scores of a model that has learnt nothing from them.
            key = (member_id if served.fitted.weights else 0, ids)
            slot = self._slots.get(key)
            if slot is None or (slot.made_from, slot.input_hash) != (made_from, served.fitted.input_hash):
                stacked = self._stacks.get(ids)
                if stacked is None or stacked.made_from != made_from:
                    stacked = self._stacked(batch, keys, made_from)
                    # Or a topic just larger than the cache would push out each stack before its next use.
                    if stacked.stack.nbytes <= room * 0.9:
                        self._stacks.put(ids, stacked, stacked.stack.nbytes)
                room -= stacked.stack.nbytes
                slot = _rescored(served, stacked, slot)
                self._slots.put(key, slot, 2 * slot.base_logits.nbytes + _BYTES_PER_DOCUMENT * len(ids))
            found |= {id_: scored for id_, scored in slot.documents.items() if id_ in wanted}
        return found

    def forget_deleted(self) -> None:
        with self._database.read() as session:
            self._stacks.forget_deleted(session, Document.id, lambda ids: ids)
            self._slots.forget_deleted(session, Document.id, lambda key: key[1])

    def _stacked(self, batch: Sequence[Coverage], keys: Keys, made_from: Hashable) -> _Stacked:
        # The store is for the documents that are learnt from, as an open one will be.
        documents = self._documents.load(batch, keys, keep=len(batch) == 1)
        repeats = [np.flatnonzero(each.repeats & ~each.unread) for each in documents.values()]
        # One that lacks a document, which has just changed, is made again next time.
        is_whole = len(documents) == len(batch)
        return _Stacked(
            made_from if is_whole else object(), Stack.of(documents.values()), list(documents), repeats
        )


def _rescored(served: Served, stacked: _Stacked, earlier: _Slot | None) -> _Slot:
    scorer, stack, base_hash = cast(IncrementalScorer, served.scorer), stacked.stack, served.fitted.base_hash
    if earlier and (earlier.made_from, earlier.base_hash) == (stacked.made_from, base_hash):
        base_logits = earlier.base_logits
    else:
        base_logits = scorer.base_logits(stack)
    scores = stack.split(scorer.rescore(stack, base_logits) * ~stack.unread) if stacked.ids else []
    documents = {
        id_: Scored(own, repeats, scorer.threshold, False)
        for id_, own, repeats in zip(stacked.ids, scores, stacked.repeats, strict=True)
    }
    return _Slot(stacked.made_from, base_hash, base_logits, served.fitted.input_hash, documents)
