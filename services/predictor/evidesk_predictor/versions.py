"""The version of a checker's model that is served.

A quick model learns here, so a label shows in the very next suggestions. Usually that is one step from
the version that was served last. The trainer later stores the same weights, from the same `TrainingSet`.
"""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import and_, bindparam, select

from evidesk.arrays import unpack
from evidesk.catalog import MODELS
from evidesk.jobs.queue import Priority
from evidesk.learning.coverage import Coverage, Keys, coverage_of
from evidesk.learning.current import Decision, Labels
from evidesk.learning.demand import demand_whole
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import LoadedModel
from evidesk.learning.revisions import hurry_training, served_version
from evidesk.learning.sized_cache import SizedCache
from evidesk.learning.training_set import Fitted, TrainingSet, hash_after, number_at, take_snapshot
from evidesk.models import base
from evidesk.storage.database import Database
from evidesk.storage.tables import Label, Member, ModelVersion, Reading

_LOCKS = 64
_BEHIND = -1
_BYTES_PER_LABEL = 60
# A slow model's scorer is a network, which takes several times the room of its packed weights.
_NETWORK_FACTOR = 4
_UNTAUGHT = Fitted("", {})

# Built once: every label runs it.
_NEW_LABELS = (
    select(
        Label.document_id,
        Label.index.label("sentence"),
        Label.evidence,
        Label.wording,
        (Label.decided_revision == Label.revision).label("is_decision"),
        Reading.state,
        ModelVersion.revision.label("stored_revision"),
        ModelVersion.input_hash.label("stored_hash"),
    )
    .join(Reading, and_(Reading.member_id == Label.member_id, Reading.document_id == Label.document_id))
    .outerjoin(
        ModelVersion,
        and_(ModelVersion.member_id == Label.member_id, ModelVersion.number == bindparam("version")),
    )
    .where(Label.member_id == bindparam("id"), Label.revision.between(bindparam("first"), bindparam("last")))
    .order_by(Label.revision)
)


@dataclass(frozen=True)
class Served:
    scorer: base.Scorer
    fitted: Fitted
    number: int
    revision: int
    """It has learnt every change up to this one."""
    labels: Labels | None = None
    """The checker's labels at that revision, if they were read."""
    outdated: bool = False
    """The stored version rests on other files than this predictor has, so it wasn't used."""
    notice: str | None = None


class Versions:
    def __init__(self, database: Database, documents: DocumentStore, cache_bytes: int) -> None:
        self._database = database
        self._documents = documents
        self._cache: SizedCache[int, tuple[Hashable, Served]] = SizedCache(cache_bytes)
        # A page may ask for several things after a label, and one fit serves them all.
        self._fitting = [threading.Lock() for _ in range(_LOCKS)]

    def served(
        self, member: Member, loaded: LoadedModel, keys: Keys, known: Sequence[Coverage] = ()
    ) -> Served:
        """`known` has the documents in which a new label is likely to be."""
        if MODELS[loaded.name].slow:
            return self._stored(member, loaded)
        with self._fitting[member.id % _LOCKS]:
            cached = self._cached(member, loaded)
            if cached and cached.revision >= member.revision:
                return cached
            stepped = cached and self._stepped(cached, member, loaded, keys, known)
            return stepped or self._fitted(cached, member, loaded, keys) or self._stored(member, loaded)

    def forget_deleted(self) -> None:
        with self._database.read() as session:
            self._cache.forget_deleted(session, Member.id, lambda member_id: [member_id])

    def _stepped(
        self, cached: Served, member: Member, loaded: LoadedModel, keys: Keys, known: Sequence[Coverage]
    ) -> Served | None:
        """Gives None unless the only changes are new labels, stances and notes in open documents."""
        if cached.labels is None or cached.revision == _BEHIND or cached.fitted.is_provisional:
            return None
        since = {"id": member.id, "version": member.version, "first": cached.revision + 1}
        with self._database.lookup() as session:
            rows = session.connection().execute(_NEW_LABELS, since | {"last": member.revision}).all()
        # Each revision is one change, so any other kind of change leaves a gap.
        if len(rows) != member.revision - cached.revision:
            return None
        changed = {row.document_id for row in rows}
        whole = [
            each for each in known if each.document_id in changed and not (each.unread or each.withdrawn)
        ]
        documents = self._documents.load(whole, keys)
        labels, input_hash, steps = dict(cached.labels), cached.fitted.input_hash, []
        for row in rows:
            id_, index, evidence = decision = Decision(row.document_id, row.sentence, row.evidence)
            is_current = evidence is not None and row.wording == member.topic.wording
            is_new = index not in labels.get(id_, ())
            if not is_current or row.state == "finished" or id_ not in documents or is_new != row.is_decision:
                return None
            if is_new:
                labels[id_] = labels.get(id_, {}) | {index: evidence}
                input_hash = hash_after(input_hash, decision)
                steps.append(base.Label(documents[id_], index, evidence))

        assert isinstance(loaded.model, base.IncrementalModel)
        weights = loaded.model.update(member.topic.model_claim, cached.fitted.weights, steps)
        is_stored = input_hash == rows[0].stored_hash
        number = member.version if is_stored else number_at(member, rows[0].stored_revision or 0)
        scorer = loaded.model.scorer(member.topic.model_claim, weights)
        return self._keep(
            member, loaded, Served(scorer, Fitted(input_hash, weights), number, member.revision, labels)
        )

    def _fitted(
        self, cached: Served | None, asking: Member, loaded: LoadedModel, keys: Keys
    ) -> Served | None:
        """Gives None if the base is too large to fit in a request. The trainer's version then follows."""
        with self._database.read() as session:
            member = session.get(Member, asking.id)
            if member is None or _rests_on(member, loaded) != _rests_on(asking, loaded):
                return None
            snapshot = take_snapshot(session, member)
            coverage = coverage_of(session, snapshot.labels, keys)
        training_set = TrainingSet(snapshot, coverage, loaded, self._documents, keys)
        start = cached.fitted if cached and training_set.has_base(cached.fitted.input_hash) else None
        if start is None or (training_set.is_learnt and start.input_hash != _stored_hash(training_set)):
            start = training_set.stored_start(self._database) or start
        if start is None and sum(each.size for each in training_set.finished) > self._documents.capacity // 2:
            hurry_training(self._database, member)
            return None
        is_stored = training_set.is_learnt and start and start.input_hash == _stored_hash(training_set)
        fitted = start if start and is_stored else training_set.fit(start)

        outage = demand_whole(self._database, training_set.waiting, Priority.LAST)
        complete = all(each.document_id in outage.failed for each in training_set.waiting)
        served = Served(
            loaded.model.scorer(member.topic.model_claim, fitted.weights),
            fitted,
            member.version if training_set.is_learnt else snapshot.next_number,
            member.revision if complete else _BEHIND,
            snapshot.labels,
            notice=outage.notice,
        )
        # While documents are still being read it isn't kept as current, so the next request looks again.
        may_change = training_set.waiting or (fitted.is_provisional and not is_stored)
        self._keep(member, loaded, replace(served, revision=_BEHIND) if may_change else served)
        return served

    def _stored(self, member: Member, loaded: LoadedModel) -> Served:
        claim, cached = member.topic.model_claim, self._cached(member, loaded)
        with self._database.read() as session:
            version = session.get(ModelVersion, (member.id, served_version(member)))
            outdated = (
                version is not None and version.model == loaded.name and not loaded.can_run(claim, version)
            )
            if version and not loaded.can_run(claim, version):
                version = None
            if cached and cached.fitted.input_hash == (version.input_hash if version else ""):
                scorer, fitted = cached.scorer, cached.fitted
            else:
                fitted = Fitted(version.input_hash, unpack(version.weights)) if version else _UNTAUGHT
                scorer = loaded.model.scorer(claim, fitted.weights)
        served = Served(
            scorer, fitted, version.number if version else 0, member.trained_revision, None, outdated
        )
        return served if outdated else self._keep(member, loaded, served)

    def _cached(self, member: Member, loaded: LoadedModel) -> Served | None:
        rests_on, served = self._cache.get(member.id) or (None, None)
        return served if rests_on == _rests_on(member, loaded) else None

    def _keep(self, member: Member, loaded: LoadedModel, served: Served) -> Served:
        size = sum(array.nbytes for array in served.fitted.weights.values())
        size *= _NETWORK_FACTOR if MODELS[loaded.name].slow else 1
        size += _BYTES_PER_LABEL * sum(map(len, (served.labels or {}).values()))
        self._cache.put(member.id, (_rests_on(member, loaded), served), size)
        return served


def _stored_hash(training_set: TrainingSet) -> str | None:
    current = training_set.snapshot.current
    return current.input_hash if current else None


def _rests_on(member: Member, loaded: LoadedModel) -> Hashable:
    return member.topic.model, hash(member.topic.model_claim), loaded.base_source
