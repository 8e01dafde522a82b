"""The version of a checker's model that is served.

A quick model is fitted here when the trainer is behind, so a label shows in the very next suggestions.
The trainer then stores the same weights, since it fits the same training_set with the same seed.
"""

import threading
from collections.abc import Hashable
from dataclasses import dataclass, replace

from evidesk.arrays import Arrays, unpack
from evidesk.catalog import MODELS
from evidesk.jobs.queue import Priority
from evidesk.learning.coverage import Keys, coverage_of
from evidesk.learning.demand import demand_whole
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import LoadedModel
from evidesk.learning.revisions import hurry_training, served_version
from evidesk.learning.sized_cache import SizedCache
from evidesk.learning.training_set import TrainingSet, take_snapshot, training_set_of
from evidesk.models.base import Scorer
from evidesk.storage.database import Database
from evidesk.storage.tables import Member, ModelVersion

_LEAST_SCORER_BYTES = 128 * 1024
_LOCKS = 64
_SNAPSHOT_TRIES = 3
_BEHIND = -1


@dataclass(frozen=True)
class Served:
    scorer: Scorer
    size: int
    number: int
    taught: str | None
    """A hash of all that it learnt from. None if that is nothing."""
    revision: int
    """It has learnt every change up to this one."""
    outdated: bool = False
    """The stored version rests on other files than this predictor has, so it wasn't used."""
    notice: str | None = None


class Versions:
    def __init__(self, database: Database, documents: DocumentStore, cache_bytes: int) -> None:
        self._database = database
        self._documents = documents
        self._cache: SizedCache[int, tuple[Hashable, Served]] = SizedCache(cache_bytes)
        # A page asks for several things after a label, and one fit serves them all.
        self._fitting = [threading.Lock() for _ in range(_LOCKS)]

    def served(self, member: Member, loaded: LoadedModel, keys: Keys) -> Served:
        if MODELS[loaded.name].slow:
            return self._stored(member, loaded)
        with self._fitting[member.id % _LOCKS]:
            cached = self._cached(member, loaded)
            if cached and cached.revision >= member.revision:
                return cached
            if member.trained_revision == member.revision:
                stored = self._stored(member, loaded)
                if not stored.outdated:
                    return stored
            training_set = self._training_set(member, keys)
            return (
                self._fitted(training_set, loaded, cached) if training_set else self._stored(member, loaded)
            )

    def forget_deleted(self) -> None:
        with self._database.read() as session:
            self._cache.forget_deleted(session, Member.id, lambda member_id: member_id)

    def _training_set(self, member: Member, keys: Keys) -> TrainingSet | None:
        """Gives None if it is too large to fit in a request. The trainer's version then follows."""
        with self._database.read() as session:
            snapshot = take_snapshot(session, member)
            for _ in range(_SNAPSHOT_TRIES):
                if snapshot is None and (newer := session.get(Member, member.id, populate_existing=True)):
                    snapshot = take_snapshot(session, newer)
            if snapshot is None or _rests_on(snapshot.member) != _rests_on(member):
                return None
            coverage = coverage_of(session, snapshot.labels, keys)
        if sum(each.size for each in coverage) > self._documents.capacity // 2:
            hurry_training(self._database, member)
            return None
        return training_set_of(snapshot, coverage, self._documents, keys)

    def _fitted(self, training_set: TrainingSet, loaded: LoadedModel, cached: Served | None) -> Served:
        member = training_set.snapshot.member
        outage = demand_whole(self._database, training_set.waiting, Priority.LAST)
        complete = all(each.document_id in outage.failed for each in training_set.waiting)
        revision = member.revision if complete else _BEHIND
        if training_set.is_learnt(loaded.fingerprint):
            return replace(self._stored(member, loaded), revision=revision, notice=outage.notice)
        taught, number = training_set.input_hash(loaded.fingerprint), training_set.snapshot.next_number
        if cached and cached.taught == taught:
            return replace(cached, number=number, revision=revision, notice=outage.notice)
        weights = loaded.model.fit(member.topic.model_claim, list(training_set.documents.values()))
        scorer = loaded.model.scorer(member.topic.model_claim, weights)
        # With labels left out it isn't kept as current, so the next request looks at them again.
        served = Served(scorer, _size(weights), number, taught, _BEHIND if training_set.waiting else revision)
        self._keep(member, loaded, served)
        return replace(served, revision=revision, notice=outage.notice)

    def _stored(self, member: Member, loaded: LoadedModel) -> Served:
        claim, cached = member.topic.model_claim, self._cached(member, loaded)
        with self._database.read() as session:
            version = session.get(ModelVersion, (member.id, served_version(member)))
            outdated = (
                version is not None and version.model == loaded.name and not loaded.can_run(claim, version)
            )
            if version and not loaded.can_run(claim, version):
                version = None
            taught = version.input_hash if version else None
            if cached and cached.taught == taught:
                scorer, size = cached.scorer, cached.size
            else:
                weights = unpack(version.weights) if version else {}
                scorer, size = loaded.model.scorer(claim, weights), _size(weights)
        served = Served(
            scorer, size, version.number if version else 0, taught, member.trained_revision, outdated
        )
        if not outdated:
            self._keep(member, loaded, served)
        return served

    def _cached(self, member: Member, loaded: LoadedModel) -> Served | None:
        rests_on, served = self._cache.get(member.id) or (None, None)
        return served if rests_on == (*_rests_on(member), loaded.base_source) else None

    def _keep(self, member: Member, loaded: LoadedModel, served: Served) -> None:
        self._cache.put(member.id, ((*_rests_on(member), loaded.base_source), served), served.size)


def _size(weights: Arrays) -> int:
    """Weights are compact; unpacked they take several times the room."""
    return _LEAST_SCORER_BYTES + 4 * sum(array.nbytes for array in weights.values())


def _rests_on(member: Member) -> tuple[str, int]:
    return member.topic.model, hash(member.topic.model_claim)
