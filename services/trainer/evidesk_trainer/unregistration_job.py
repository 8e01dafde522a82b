"""The jobs that erase deleted topics from MLflow."""

import time
from dataclasses import dataclass

from sqlalchemy import delete, select

from evidesk.errors import UnavailableError
from evidesk.jobs.erasure import count_under_way
from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.jobs.runner import Handler
from evidesk.registry.connection import mlflow_client
from evidesk.settings import MLFLOW_DATABASE, Settings
from evidesk.storage.erasing import rewrite
from evidesk.storage.tables import Installation, Job
from evidesk_trainer.topic_registry import TopicRegistry


@dataclass(frozen=True)
class Unregistrar:
    settings: Settings

    def handlers(self) -> dict[Kind, Handler]:
        return {Kind.UNREGISTER: Handler(self.unregister), Kind.SCRUB_MLFLOW: Handler(self.scrub)}

    def unregister(self, lease: Lease) -> None:
        with lease.publish() as session:
            installation = session.scalars(select(Installation.id)).one()
            registration = session.get(Job, (Kind.REGISTER, lease.target), with_for_update=True)
            if registration and registration.lease_until > time.time():
                raise UnavailableError("One of its model versions is still being registered.")
            session.execute(delete(Job).filter_by(kind=Kind.REGISTER, target=lease.target))
        with mlflow_client(self.settings) as client:
            TopicRegistry(client, installation, lease.target).remove_all()
        if (self.settings.data_dir / MLFLOW_DATABASE).exists():
            with lease.publish() as session:
                enqueue(session, Kind.SCRUB_MLFLOW, 0, Queue.REGISTRY, Priority.LAST)

    def scrub(self, lease: Lease) -> None:
        """Rewrites the local MLflow's database, once for all the topics of a story."""
        with lease.database.read() as session:
            if count_under_way(session, Kind.ERASE, Kind.UNREGISTER):
                raise UnavailableError("It waits until the other deletions are done.")
        if (path := self.settings.data_dir / MLFLOW_DATABASE).exists():
            rewrite(path)
