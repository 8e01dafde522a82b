"""The job that registers a topic's model versions in MLflow, and removes the pruned ones."""

import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session, undefer

from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Queue, enqueue_if_absent, waiting_in
from evidesk.learning.assessments import assessments
from evidesk.registry.connection import mlflow_client
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.tables import Installation, Member, ModelVersion, Topic, utc_now
from evidesk_trainer.topic_registry import TopicRegistry

# A version that has waited this long is passed over if its checker has a newer one.
BEHIND_AFTER = timedelta(seconds=60)
# A registration costs as much CPU as thirty labels, so it is paced while this many checkers are labelling.
_CROWD = 50
_PAUSE_IN_A_CROWD = 3.0


@dataclass(frozen=True)
class Registrar:
    settings: Settings

    def __call__(self, lease: Lease) -> None:
        with lease.database.read() as session:
            installation = session.scalars(select(Installation.id)).one()
            versions = session.scalars(
                select(ModelVersion)
                .join(Member)
                .where(Member.topic_id == lease.target)
                .where(or_(ModelVersion.pruned, ModelVersion.registration == "owed"))
                .order_by(ModelVersion.number)
            ).all()
            deleted = session.get(Topic, lease.target) is None
        if deleted:
            with lease.publish() as session:
                enqueue_if_absent(session, Kind.UNREGISTER, lease.target, Queue.REGISTRY)
            return
        newest = {version.member_id: version for version in versions}
        with mlflow_client(self.settings) as client:
            registry = TopicRegistry(client, installation, lease.target)
            for version in versions:
                if version.pruned:
                    _forget(lease, registry, version)
                elif version is not newest[version.member_id] and _is_overdue(version):
                    _record(lease, version, registration="none")
                else:
                    _register(lease, registry, version)
                    _pause(lease)


def _pause(lease: Lease) -> None:
    with lease.database.read() as session:
        crowded = waiting_in(session, Queue.TRAIN) > _CROWD
    if crowded:
        time.sleep(_PAUSE_IN_A_CROWD)


def _is_overdue(version: ModelVersion) -> bool:
    """One that has a name was registered before a restore, and is not passed over."""
    return version.mlflow_name is None and utc_now() - version.created_at > BEHIND_AFTER


def _register(lease: Lease, registry: TopicRegistry, pending: ModelVersion) -> None:
    with lease.database.read() as session:
        version = session.get(
            ModelVersion, (pending.member_id, pending.number), options=[undefer(ModelVersion.weights)]
        )
        member = session.get(Member, pending.member_id)
        if version is None or member is None or version.pruned:
            return
        checker, metrics = member.user.name, _previous_metrics(session, version)
    name, number = registry.register(version, checker, metrics)
    _record(lease, version, registration="done", mlflow_name=name, mlflow_version=number)


def _previous_metrics(session: Session, version: ModelVersion) -> dict[str, float]:
    for assessment in assessments(session, version.member_id):
        # A document that is finished again may have been assessed on an earlier kind of model.
        if assessment.document_id == version.finished_document_id and assessment.model == version.model:
            return {
                "previous_version": assessment.version,
                "previous_precision": assessment.precision,
                "previous_recall": assessment.recall,
                "previous_f1": assessment.f1,
                "previous_error_rate": 2 - assessment.precision - assessment.recall,
                "previous_corrections": assessment.corrections,
            }
    return {}


def _record(lease: Lease, version: ModelVersion, **values: str) -> None:
    with lease.publish() as session:
        session.execute(update(ModelVersion).filter_by(**_key(version)).values(values))
        if checker := session.scalar(select(Member.user_id).filter_by(id=version.member_id)):
            announce(session, "model", topic_id=lease.target, user_id=checker)


def _forget(lease: Lease, registry: TopicRegistry, version: ModelVersion) -> None:
    registry.remove(version)
    with lease.publish() as session:
        session.execute(delete(ModelVersion).filter_by(**_key(version)))


def _key(version: ModelVersion) -> dict[str, int]:
    return {"member_id": version.member_id, "number": version.number}
