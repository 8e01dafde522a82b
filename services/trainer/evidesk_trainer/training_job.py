"""The job that stores a version of one checker's model, at their revision."""

import time
from dataclasses import dataclass

import numpy as np
from prometheus_client import Histogram
from sqlalchemy import select, update
from sqlalchemy.orm import Session, undefer

from evidesk.arrays import pack
from evidesk.catalog import MODELS
from evidesk.errors import UnavailableError
from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.learning.coverage import Keys, coverage_of
from evidesk.learning.demand import demand_whole
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import LoadedModel, ModelPool
from evidesk.learning.predictor_schemas import threshold_at
from evidesk.learning.revisions import lock_members
from evidesk.learning.training_set import TrainingSet, take_snapshot
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.tables import Member, ModelVersion, Reading
from evidesk_trainer.pruning import prune, registry_is_behind

TRAINING_SECONDS = Histogram(
    "evidesk_training_seconds",
    "How long a model took to fit.",
    ["model"],
    buckets=(0.01, 0.05, 0.1, 0.5, 1, 5, 15, 60, 300),
)


@dataclass(frozen=True)
class Trainer:
    settings: Settings
    models: ModelPool
    documents: DocumentStore

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            member = session.get(Member, lease.target)
            if member is None:
                return
            snapshot = take_snapshot(session, member)
        loaded = self.models.get(member.topic.model)
        keys = Keys.of_model(self.settings, loaded, member.topic.model_claim)
        with lease.database.lookup() as session:
            coverage = coverage_of(session, snapshot.labels, keys)
        training_set = TrainingSet(snapshot, coverage, loaded, self.documents, keys)
        # Last, so that a new wording of a claim with many read documents holds up no new one.
        outage = demand_whole(lease.database, training_set.waiting, Priority.LAST)
        complete = all(each.document_id in outage.failed for each in training_set.waiting)

        version = None
        learns = MODELS[loaded.name].learns_from != "nothing" and (complete or training_set.documents)
        if learns and not training_set.is_learnt:
            version = _fit(lease, training_set, loaded, complete)
        # Before publishing, so that whoever waits for the version finds the assessment too.
        assessed = self._assess(lease, training_set, loaded)
        if version or complete or assessed:
            with lease.publish() as session:
                _publish(session, member, version, complete, assessed)
        if not complete:
            raise UnavailableError(outage.notice or "Some labels wait for their documents to be encoded.")

    def _assess(
        self, lease: Lease, training_set: TrainingSet, loaded: LoadedModel
    ) -> dict[int, dict[str, object]]:
        """Works out what the model suggested on each newly finished document, before it saw its labels."""
        if not training_set.snapshot.finished:
            return {}
        member, assessed = training_set.snapshot.member, {}
        claim = member.topic.model_claim
        with lease.database.lookup() as session:
            unassessed = select(Reading).filter_by(member_id=member.id).where(Reading.suggested.is_(None))
            readings = session.scalars(unassessed.filter_by(state="finished")).all()
        for reading in readings:
            taught = [each for each in training_set.finished if each.document_id == reading.document_id]
            if not taught:
                continue
            [document] = training_set.load(taught).values()
            with lease.database.lookup() as session:
                key = (member.id, reading.opening_version)
                version = session.get(ModelVersion, key, options=[undefer(ModelVersion.weights)])
            # After a change of model or claim, the only version that is fair and can be run is 0.
            if version and (version.pruned or not loaded.can_run(claim, version)):
                version = None
            scorer = loaded.scorer(claim, version)
            [scores] = scorer.score([document])
            threshold = threshold_at(member.suggestion_level, scorer.threshold)
            assessed[reading.document_id] = {
                "suggested": np.flatnonzero((scores >= threshold) & ~document.repeats).tolist(),
                "assessed_model": loaded.name,
                "opening_version": version.number if version else 0,
            }
        return assessed


def announce_failure(session: Session, member_id: int, cause: str) -> None:
    if member := session.get(Member, member_id):
        announce(session, "model", topic_id=member.topic_id, user_id=member.user_id)


def _fit(lease: Lease, training_set: TrainingSet, loaded: LoadedModel, complete: bool) -> ModelVersion:
    snapshot, documents = training_set.snapshot, training_set.documents
    member = snapshot.member
    started = time.perf_counter()
    fitted = training_set.fit(training_set.stored_start(lease.database))
    seconds = time.perf_counter() - started
    TRAINING_SECONDS.labels(loaded.name).observe(seconds)

    positives = sum(sum(snapshot.labels[id_].values()) for id_ in documents)
    judged = sum(
        each.size if id_ in snapshot.finished else len(snapshot.labels[id_])
        for id_, each in documents.items()
    )
    new = [id_ for id_ in training_set.documents if snapshot.finished.get(id_, 0) > member.trained_revision]
    just_finished = max(new, key=snapshot.finished.__getitem__) if new and complete else None
    return ModelVersion(
        member_id=member.id,
        number=snapshot.next_number,
        model=loaded.name,
        claim=member.topic.model_claim,
        revision=member.revision,
        fingerprint=loaded.fingerprint,
        base_source=loaded.base_source,
        input_hash=fitted.input_hash,
        documents=len(documents),
        positives=positives,
        negatives=judged - positives,
        training_seconds=seconds,
        finished_document_id=just_finished,
        registration="owed" if just_finished else "none",
        weights=pack(fitted.weights),
    )


def _publish(
    session: Session,
    learnt: Member,
    version: ModelVersion | None,
    complete: bool,
    assessed: dict[int, dict[str, object]],
) -> None:
    for member in lock_members(session, Member.id == learnt.id):
        for document_id, values in assessed.items():
            session.execute(
                update(Reading).filter_by(member_id=member.id, document_id=document_id).values(values)
            )
        announce(session, "model", topic_id=member.topic_id, user_id=member.user_id)
        if member.trained_revision <= learnt.revision:
            if complete:
                member.trained_revision = learnt.revision
            if version:
                member.version = version.number
                session.add(version)
        prune(session, member.id)
        if registry_is_behind(session, member.id):
            enqueue(session, Kind.REGISTER, member.topic_id, Queue.REGISTRY, Priority.LAST)
