"""Sentences that mean nearly the same: folding, and the most similar accepted one."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evidesk.arrays import Floats
from evidesk.encoder import encoder_for
from evidesk.encoder.language import is_english
from evidesk.jobs.queue import Kind, Priority
from evidesk.learning.coverage import Keys, coverage_of
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.encoding import ensure_jobs
from evidesk.learning.predictor_schemas import Hit, SentenceId
from evidesk.learning.sentences import sentences_at
from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk.text.search_terms import search_terms

_NEAR_DUPLICATE = 0.92
_NEGATION = "no not never t cannot nor neither without"
_UPWARD = "rose rise rises risen rising up grew grown increase increased increases higher more above"
_DOWNWARD = "fell fall falls fallen falling down dropped declined decrease decreased lower fewer less below"
_TURNING_WORDS = [frozenset(words.split()) for words in (_NEGATION, _UPWARD, _DOWNWARD)]


@dataclass(frozen=True)
class Neighbours:
    settings: Settings
    database: Database
    documents: DocumentStore

    def fold(self, hits: Sequence[Hit], limit: int, model: str) -> list[Hit]:
        """Each hit, best first, joins the first one before it that says the same."""
        sources, vectors = self._vectors(
            {hit.document_id for hit in hits}, encoder_for(model, self.settings).fingerprint
        )
        places = {(sources[hit.document_id], hit.index) for hit in hits if hit.document_id in vectors}
        with self.database.read() as session:
            texts = sentences_at(session, places)
        kept: list[Hit] = []
        by_facts: defaultdict[object, list[tuple[Hit, Floats]]] = defaultdict(list)
        for hit in hits:
            if text := texts.get((sources.get(hit.document_id, 0), hit.index)):
                vector, alike = vectors[hit.document_id][hit.index], by_facts[_facts(text)]
                if twin := next((first for first, other in alike if vector @ other >= _NEAR_DUPLICATE), None):
                    twin.duplicates.append(SentenceId(document_id=hit.document_id, index=hit.index))
                    continue
                alike.append((hit, vector))
            kept.append(hit)
        return kept[:limit]

    def most_similar(self, place: SentenceId, candidates: Mapping[int, list[int]], model: str) -> list[Hit]:
        if not candidates:
            return []
        _, vectors = self._vectors(
            {place.document_id, *candidates}, encoder_for(model, self.settings).fingerprint
        )
        if place.document_id not in vectors:
            return []
        own = vectors[place.document_id][place.index]
        hits = [
            Hit(document_id=document_id, index=index, score=float(vectors[document_id][index] @ own))
            for document_id, indexes in candidates.items()
            if document_id in vectors
            for index in indexes
            if (document_id, index) != (place.document_id, place.index)
        ]
        return heapq.nlargest(1, hits, key=lambda hit: hit.score)

    def _vectors(self, document_ids: Collection[int], key: str) -> tuple[dict[int, int], dict[int, Floats]]:
        """Gives each document's source and its vectors. Those that are missing are made for next time."""
        with self.database.lookup() as session:
            found = coverage_of(session, document_ids, Keys(key))
        sizes = {each.source_id: each.size for each in found if each.ready and not each.has_vectors}
        ensure_jobs(self.database, Kind.EMBED, sizes, Priority.LAST)
        sources = {each.document_id: each.source_id for each in found if each.has_vectors}
        vectors = self.documents.vectors(sources.values(), key)
        return sources, {
            id_: vectors[source_id] for id_, source_id in sources.items() if source_id in vectors
        }


def best_hits(scores: Mapping[int, Floats], limit: int) -> list[Hit]:
    """The highest positive scores across documents."""
    if not scores:
        return []
    document_ids, joined = list(scores), np.concatenate(list(scores.values()))
    starts = np.cumsum([0, *map(len, scores.values())])
    best = np.argpartition(-joined, limit)[:limit] if len(joined) > limit else np.arange(len(joined))
    best = best[np.lexsort((best, -joined[best]))]
    return [
        Hit(
            document_id=document_ids[owner],
            index=int(position - starts[owner]),
            score=float(joined[position]),
        )
        for position, owner in zip(best, np.searchsorted(starts, best, "right") - 1, strict=True)
        if joined[position] > 0
    ]


def _facts(sentence: str) -> object:
    """Vectors barely tell "rose 3%" from "fell 12%". Folding those would hide a contradiction."""
    terms = frozenset(search_terms(sentence))
    # In another language, any word may be the one that turns the meaning.
    if not is_english([sentence]):
        return terms
    figures = frozenset(term for term in terms if term[0].isdigit())
    return (figures, *(terms.isdisjoint(words) for words in _TURNING_WORDS))
