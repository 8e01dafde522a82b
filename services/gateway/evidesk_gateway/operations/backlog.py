"""How far background work lags, read from SQL so that it is the same on every replica."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from evidesk.jobs.queue import Queue, is_postponed
from evidesk.storage.database import OUTAGES, Database
from evidesk.storage.tables import Job, Member, ModelVersion


@dataclass(frozen=True)
class Backlog:
    waiting: dict[str, int]
    oldest_seconds: dict[str, float]
    failed: dict[str, int]
    models_behind: int
    registrations_owed: int


def read_backlog(database: Database) -> Backlog:
    waiting, failed = dict.fromkeys(map(str, Queue), 0), dict.fromkeys(map(str, Queue), 0)
    oldest = dict.fromkeys(map(str, Queue), 0.0)
    with database.read() as session:
        jobs = select(Job.queue, Job.failed, func.count(), func.min(Job.asked_at)).group_by(
            Job.queue, Job.failed
        )
        for queue, has_failed, count, asked_at in session.execute(jobs.where(~is_postponed(time.time()))):
            if has_failed:
                failed[queue] = count
            else:
                waiting[queue], oldest[queue] = count, max(0.0, time.time() - asked_at)
        behind = session.scalar(select(func.count()).where(Member.trained_revision < Member.revision))
        pending = session.scalar(select(func.count()).where(ModelVersion.registration == "owed"))
    return Backlog(waiting, oldest, failed, behind or 0, pending or 0)


class BacklogCollector(Collector):
    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            backlog = read_backlog(self._database)
        except OUTAGES:
            return
        for name, meaning, by_queue in (
            ("evidesk_queue_depth", "Jobs waiting or running.", backlog.waiting),
            (
                "evidesk_queue_lag_seconds",
                "How long the oldest job has been pending.",
                backlog.oldest_seconds,
            ),
            ("evidesk_failed_jobs", "Jobs that have been given up.", backlog.failed),
        ):
            family = GaugeMetricFamily(name, meaning, labels=["queue"])
            for queue, value in by_queue.items():
                family.add_metric([queue], value)
            yield family
        yield GaugeMetricFamily(
            "evidesk_models_behind", "Models behind their revision.", backlog.models_behind
        )
        yield GaugeMetricFamily(
            "evidesk_registrations_owed", "Versions not yet in MLflow.", backlog.registrations_owed
        )

    def describe(self) -> list[GaugeMetricFamily]:
        """Keeps registration from querying a database that may not be migrated yet."""
        return []
