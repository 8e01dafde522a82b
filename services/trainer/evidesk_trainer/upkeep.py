"""Notices when what models rest on has changed, and has them retrained or erased."""

from sqlalchemy import and_, exists, select

from evidesk.catalog import MODELS
from evidesk.jobs.queue import Kind, Queue, enqueue_if_absent
from evidesk.learning.model_pool import ModelPool
from evidesk.learning.revisions import lock_members, raise_revision, training_queue
from evidesk.storage.database import Database
from evidesk.storage.tables import Job, Member, ModelVersion, ServedBase, Topic


def retrain_outdated(database: Database, models: ModelPool, queue: Queue) -> None:
    """For versions made with other vectors, another encoder or another base than are in use."""
    is_current = and_(ModelVersion.member_id == Member.id, ModelVersion.number == Member.version)
    names = [name for name in MODELS if training_queue(name) == queue]
    with database.read() as session:
        current = session.execute(
            select(Member.id, ModelVersion.model, ModelVersion.fingerprint)
            .join(ModelVersion, is_current)
            .join(Topic, and_(Topic.id == Member.topic_id, Topic.model == ModelVersion.model))
            .where(Topic.model.in_(names), Member.revision == Member.trained_revision)
        ).all()
    in_use = {name: models.get(name).fingerprint for name in {row.model for row in current}}
    for member_id, name, fingerprint in current:
        if fingerprint != in_use[name]:
            with database.write() as session:
                for member in lock_members(session, Member.id == member_id):
                    raise_revision(session, member, "other")


def resume_erasures(database: Database) -> None:
    """Up to release 0.2.0 a topic's registration job erased it from MLflow, and could fail for good."""
    left = select(Job.target).where(Job.kind == Kind.REGISTER, ~exists().where(Topic.id == Job.target))
    with database.write() as session:
        for topic_id in session.scalars(left).all():
            enqueue_if_absent(session, Kind.UNREGISTER, topic_id, Queue.REGISTRY)


def serve_base(database: Database, name: str, version: str, source: str) -> None:
    """Mirrors an alias. The predictor follows at its next request."""
    with database.read() as session:
        served = session.get(ServedBase, name)
    if served and served.source == source:
        return
    with database.write() as session:
        topics = select(Topic.id).where(
            Topic.model.in_([info.name for info in MODELS.values() if info.base == name])
        )
        for member in lock_members(session, Member.topic_id.in_(topics)):
            raise_revision(session, member, "other")
        session.merge(ServedBase(name=name, version=version, source=source))
