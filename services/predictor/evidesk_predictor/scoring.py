"""Scores documents with the version of a checker's model that is served."""

import logging
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from evidesk.arrays import Floats
from evidesk.catalog import MODELS
from evidesk.errors import EvideskError, NotFoundError
from evidesk.learning.coverage import Coverage, Keys
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import ModelPool
from evidesk.learning.revisions import served_version
from evidesk.learning.served_bases import served_base_row
from evidesk.learning.sized_cache import SizedCache
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.database import Database
from evidesk.storage.tables import Document, Member, ModelVersion
from evidesk_predictor.versions import Served, Versions

# How long a request waits for a slow model before it answers "stale".
_PATIENCE = 0.2
_OUTDATED = "This version was trained with other model files than the predictor has. It will be retrained."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    scores: Floats
    """0 for a sentence that the model hasn't read."""
    repeats: NDArray[np.intp]
    threshold: float
    outdated: bool


@dataclass
class Answer:
    version: int
    stale: bool
    """Whether the version has yet to learn something. Documents may be missing as well."""
    documents: dict[int, Scored] = field(default_factory=dict)
    notice: str | None = None


class Scoring:
    def __init__(
        self, settings: Settings, database: Database, documents: DocumentStore, cache_bytes: int
    ) -> None:
        self._settings = settings
        self._database = database
        self._documents = documents
        self.models = ModelPool(settings, database)
        self._versions = Versions(database, documents, cache_bytes * 3 // 4)
        # One slot for each document and checker, so that a new version's scores replace the old.
        self._scores: SizedCache[tuple[int, int], tuple[Hashable, Scored]] = SizedCache(cache_bytes // 4)
        # Slow models run here, where they hold up no request. Ranking a topic can't delay an open document.
        self._open_documents = ThreadPoolExecutor(8, "score")
        self._whole_topics = ThreadPoolExecutor(1, "rank")
        self._running: dict[Hashable, Future[str | None]] = {}
        self._lock = threading.Lock()

    def keys(self, member: Member) -> Keys:
        if not MODELS[member.topic.model].needs_encoding:
            return Keys()
        return Keys.of_model(self._settings, self.models.get(member.topic.model), member.topic.model_claim)

    def score(self, member: Member, documents: Sequence[Coverage], keys: Keys) -> Answer:
        """Leaves out the documents that aren't encoded yet, or that a slow model is still scoring."""
        documents = [each for each in documents if each.can_be_scored]
        if MODELS[member.topic.model].slow:
            answer = self._score_slowly(member, documents)
        else:
            served = self._versions.served(member, self.models.get(member.topic.model), keys)
            slots = _Slots(self._scores, member.id if served.taught else 0, (keys, served.taught))
            found = slots.found(documents)
            found |= self._compute(
                served, [each for each in documents if each.document_id not in found], keys, slots
            )
            answer = Answer(served.number, served.revision < member.revision, found, served.notice)
        if any(scored.outdated for scored in answer.documents.values()):
            answer.stale, answer.notice = True, _OUTDATED
        return answer

    def forget_deleted(self) -> None:
        self._versions.forget_deleted()
        with self._database.read() as session:
            self._scores.forget_deleted(session, Document.id, itemgetter(0))

    def _compute(
        self, served: Served, wanted: Sequence[Coverage], keys: Keys, slots: "_Slots"
    ) -> dict[int, Scored]:
        coverage, found = {each.document_id: each for each in wanted}, {}
        for batch in self._documents.scan(wanted, keys):
            all_scores = served.scorer.score(list(batch.values())) if batch else []
            for (id_, document), scores in zip(batch.items(), all_scores, strict=True):
                repeats = document.repeats
                if coverage[id_].unread:
                    scores, repeats = scores * ~document.unread, repeats & ~document.unread
                found[id_] = Scored(scores, np.flatnonzero(repeats), served.scorer.threshold, served.outdated)
                slots.keep(coverage[id_], found[id_])
        return found

    def _score_slowly(self, member: Member, documents: Sequence[Coverage]) -> Answer:
        topic, number = member.topic, served_version(member)
        with self._database.read() as session:
            base = served_base_row(session, topic.model)
        # Checkers share the scores of a model that has learnt nothing from them.
        made_by = (topic.model, base and base.source, hash(topic.model_claim), number)
        slots = _Slots(self._scores, member.id if number else 0, made_by)
        found, notice = slots.found(documents), None

        def fill() -> None:
            served = self._versions.served(member, self.models.get(topic.model), Keys())
            # A document at a time, so that a topic's first results show while the rest are scored.
            for each in documents:
                if not slots.found([each]):
                    self._compute(served, [each], Keys(), slots)
                    self._announce(member, each.document_id)

        if len(found) < len(documents):
            is_open = len(documents) == 1
            task = (made_by, member.id, is_open and documents[0].document_id)
            notice = self._in_background(
                task, self._open_documents if is_open else self._whole_topics, member, fill
            )
            found = slots.found(documents)
        return Answer(self._stored_number(member), member.trained_revision < member.revision, found, notice)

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
