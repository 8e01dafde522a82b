"""The job that has a topic's model read the likeliest sentences of the whole pile, before any others."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from evidesk.arrays import Floats
from evidesk.catalog import MODELS
from evidesk.encoder import encoder_for
from evidesk.errors import UnavailableError
from evidesk.jobs.lease import Lease, LeaseLostError, TurnOverError
from evidesk.jobs.queue import Kind, Priority, Queue
from evidesk.learning.coverage import Coverage, Keys, coverage_of, topic_coverage
from evidesk.learning.demand import demand_whole
from evidesk.learning.document_store import DocumentStore, batches
from evidesk.learning.encoding import jobs_of
from evidesk.learning.model_pool import LoadedModel, ModelPool
from evidesk.learning.shortlist import shortlist
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.database import OUTAGES, upsert
from evidesk.storage.tables import Story, Topic
from evidesk.storage.tables.learning import PartialEncoding
from evidesk_ingest.encoding_job import PART_SENTENCES, PartReader
from evidesk_ingest.model_files import move_to_slow_queue, require_files

# Only these are read on the quick queue. They give a claim its first passages.
FIRST_SENTENCES = 48
_ROWS_A_TRANSACTION = 500

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shortlister:
    settings: Settings
    models: ModelPool

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            topic = session.get(Topic, lease.target)
            title = session.scalar(select(Story.title).join(Topic).where(Topic.id == lease.target))
        if topic is None or not MODELS[topic.model].needs_encoding:
            return
        loaded = self.models.get(topic.model)
        keys = Keys.of_model(self.settings, loaded, topic.model_claim)
        with lease.database.read() as session:
            pile = [each for each in topic_coverage(session, topic.id, keys) if each.ready]
            encodings = jobs_of(session, Kind.ENCODE, [each.document_id for each in pile])
        demand_whole(lease.database, [each for each in pile if not each.has_vectors], Priority.LAST)
        stuck = {id_ for id_, job in encodings.items() if job.error}
        pile = [each for each in pile if each.has_vectors and each.document_id not in stuck]

        # A source that is new to the pile can only push the others' sentences off the list.
        waiting = {each.document_id: each for each in pile if not each.shortlisted}
        if waiting:
            places = [place for place in self._shortlist(lease, topic, keys, pile) if place[0] in waiting]
            is_first_turn = lease.job.queue == Queue.INGEST and len(places) > FIRST_SENTENCES
            read = _read(
                lease, topic, loaded, keys, waiting, places[:FIRST_SENTENCES] if is_first_turn else places
            )
            if is_first_turn:
                move_to_slow_queue(lease, Priority.SOON)
            _mark_shortlisted(lease, topic, keys, read)
        # A story's claims are many, so the rest of their documents is read only on demand.
        if title is None:
            demand_whole(lease.database, pile, Priority.LAST)

    def _shortlist(
        self, lease: Lease, topic: Topic, keys: Keys, pile: Sequence[Coverage]
    ) -> list[tuple[int, int]]:
        encoder = encoder_for(topic.model, self.settings)
        require_files(lease, topic.story_id, encoder.needs([topic.model_claim]))
        [claim] = encoder.encode([topic.model_claim])
        store = DocumentStore(lease.database, 0)
        similarities: dict[int, Floats] = {}
        for batch in batches(pile):
            vectors = store.vectors([each.source_id for each in batch], keys.vectors or "")
            similarities |= {
                each.document_id: vectors[each.source_id] @ claim
                for each in batch
                if each.source_id in vectors
            }
        return shortlist(similarities)


def announce_failure(session: Session, topic_id: int, cause: str) -> None:
    announce(session, "suggestions", topic_id=topic_id)


def _read(
    lease: Lease,
    topic: Topic,
    loaded: LoadedModel,
    keys: Keys,
    documents: Mapping[int, Coverage],
    places: Sequence[tuple[int, int]],
) -> list[Coverage]:
    """Gives the documents that met with no error. The others are left to their own jobs, which report it."""
    wanted = defaultdict(list)
    for document_id, index in places:
        wanted[document_id].append(index)
    read = dict(documents)
    for document_id, indexes in wanted.items():
        try:
            reader = PartReader(lease, topic, loaded, keys, documents[document_id])
            while reader.read(sorted(indexes), PART_SENTENCES):
                lease.pause()
            # Only after new work, or a turn could end before it got past what earlier ones had read.
            if reader.has_read:
                lease.pause()
        except (TurnOverError, LeaseLostError, *OUTAGES):
            raise
        except Exception as error:
            if not isinstance(error, UnavailableError):
                log.exception("A document could not be shortlisted.")
            demand_whole(lease.database, [read.pop(document_id)], Priority.LAST)
    return list(read.values())


def _mark_shortlisted(lease: Lease, topic: Topic, keys: Keys, documents: Sequence[Coverage]) -> None:
    for first in range(0, len(documents), _ROWS_A_TRANSACTION):
        ids = [each.document_id for each in documents[first : first + _ROWS_A_TRANSACTION]]
        with lease.publish() as session:
            if (
                session.scalar(select(Topic.model_claim).filter_by(id=topic.id, model=topic.model))
                != topic.model_claim
            ):
                raise TurnOverError
            begun = (PartialEncoding.document_id.in_(ids), PartialEncoding.key == keys.features)
            session.execute(update(PartialEncoding).where(*begun).values(shortlisted=True))
            rows = [
                {"document_id": each.document_id, "unread": each.size}
                for each in coverage_of(session, ids, keys)
                if not each.shortlisted
            ]
            if rows:
                nothing_read = {"key": keys.features, "shortlisted": True, "arrays": b""}
                insert = upsert(session, PartialEncoding).values([row | nothing_read for row in rows])
                session.execute(
                    insert.on_conflict_do_update(
                        index_elements=[PartialEncoding.document_id],
                        set_=nothing_read | {"unread": insert.excluded.unread},
                    )
                )
            announce(session, "suggestions", topic_id=topic.id)
