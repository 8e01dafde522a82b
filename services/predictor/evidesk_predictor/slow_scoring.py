"""Scores with the paper's models, in the background, where they hold up no request."""

import logging
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np

from evidesk.errors import EvideskError, NotFoundError
from evidesk.learning.coverage import Coverage, Keys
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import ModelPool
from evidesk.learning.revisions import served_version
from evidesk.learning.served_bases import served_base_row
from evidesk.learning.sized_cache import SizedCache
from evidesk.storage.changes import announce
from evidesk.storage.database import Database
from evidesk.storage.tables import Document, Member, ModelVersion
from evidesk_predictor.answers import Answer, Scored
from evidesk_predictor.versions import Served, Versions

# How long a request waits before it answers "stale".
_PATIENCE = 0.2

log = logging.getLogger(__name__)


class SlowScoring:
    def __init__(
        self,
        database: Database,
        documents: DocumentStore,
        models: ModelPool,
        versions: Versions,
        cache_bytes: int,
    ) -> None:
        self._database = database
        self._documents = documents
        self._models = models
        self._versions = versions
        # One slot for each document and checker, so that a new version's scores replace the old.
        self._scores: SizedCache[tuple[int, int], tuple[Hashable, Scored]] = SizedCache(cache_bytes)
        # Ranking a topic can't delay an open document.
        self._open_documents = ThreadPoolExecutor(8, "score")
        self._whole_topics = ThreadPoolExecutor(1, "rank")
        self._running: dict[Hashable, Future[str | None]] = {}
        self._lock = threading.Lock()

    def score(self, member: Member, documents: Sequence[Coverage]) -> Answer:
        topic, number = member.topic, served_version(member)
        with self._database.read() as session:
            base = served_base_row(session, topic.model)
        # Checkers share the scores of a model that has learnt nothing from them.
        made_by = (topic.model, base and base.source, hash(topic.model_claim), number)
        slots = _Slots(self._scores, member.id if number else 0, made_by)
        found, notice = slots.found(documents), None

        def fill() -> None:
            served = self._versions.served(member, self._models.get(topic.model), Keys())
            # A document at a time, so that a topic's first results show while the rest are scored.
            for each in documents:
                if not slots.found([each]):
                    self._compute(served, each, slots)
                    self._announce(member, each.document_id)

        if len(found) < len(documents):
            is_open = len(documents) == 1
            task = (made_by, member.id, is_open and documents[0].document_id)
            notice = self._in_background(
                task, self._open_documents if is_open else self._whole_topics, member, fill
            )
            found = slots.found(documents)
        return Answer(self._stored_number(member), member.trained_revision < member.revision, found, notice)

    def forget_deleted(self) -> None:
        with self._database.read() as session:
            self._scores.forget_deleted(session, Document.id, lambda key: key[:1])

    def _compute(self, served: Served, wanted: Coverage, slots: "_Slots") -> None:
        [scores] = served.scorer.score(list(self._documents.load([wanted], Keys()).values()))
        slots.keep(wanted, Scored(scores, np.empty(0, np.intp), served.scorer.threshold, served.outdated))

    def _stored_number(self, member: Member) -> int:
        """Gives 0 while the newest version is of the model that the topic had before."""
        with self._database.read() as session:
            version = session.get(ModelVersion, (member.id, served_version(member)))
        return version.number if version and version.model == member.topic.model else 0

    def _in_background(
        self, task: Hashable, pool: ThreadPoolExecutor, member: Member, work: Callable[[], None]
    ) -> str | None:
        """Gives the cause if the work has failed."""

        def attempt() -> str | None:
            try:
                work()
            except NotFoundError:
                self._announce(member)
            except EvideskError as error:
                return str(error)
            except Exception as error:
                log.exception("Scoring failed.")
                return (
                    f"{member.topic.model} failed with {type(error).__name__}. The predictor's log has more."
                )
            return None

        with self._lock:
            # A failure is kept until it has been told to someone.
            self._running = {k: f for k, f in self._running.items() if not f.done() or f.result()}
            if task not in self._running:
                self._running[task] = pool.submit(attempt)
            future = self._running[task]
        if not wait([future], _PATIENCE).done:
            future.add_done_callback(lambda done: self._announce(member) if done.result() else None)
            return None
        with self._lock:
            self._running.pop(task, None)
        return future.result()

    def _announce(self, member: Member, document_id: int | None = None) -> None:
        with self._database.write() as session:
            announce(
                session,
                "suggestions",
                topic_id=member.topic_id,
                document_id=document_id,
                user_id=member.user_id,
            )


@dataclass(frozen=True)
class _Slots:
    """One version's view of the cached scores."""

    cache: SizedCache[tuple[int, int], tuple[Hashable, Scored]]
    member_id: int
    made_by: Hashable

    def found(self, documents: Sequence[Coverage]) -> dict[int, Scored]:
        return {
            each.document_id: slot[1]
            for each in documents
            if (slot := self.cache.get((each.document_id, self.member_id)))
            and slot[0] == (self.made_by, each.unread)
        }

    def keep(self, document: Coverage, scored: Scored) -> None:
        slot = ((self.made_by, document.unread), scored)
        self.cache.put((document.document_id, self.member_id), slot, scored.scores.nbytes)
