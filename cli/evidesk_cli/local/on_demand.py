"""Runs the slow queues' workers only while they have work, since each takes hundreds of megabytes."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import select

from evidesk.catalog import MODELS
from evidesk.jobs.queue import Queue
from evidesk.jobs.sweep import SWEEP_SECONDS, beat
from evidesk.learning.revisions import training_queue
from evidesk.storage.database import OUTAGES, Database
from evidesk.storage.tables import Job, Topic
from evidesk_cli.local.supervisor import Child

ON_DEMAND = (Queue.INGEST_SLOW, Queue.ENCODE_SLOW, Queue.TRAIN_SLOW)
_IDLE_SECONDS = 180


class OnDemand:
    def __init__(self, database: Database, children: Sequence[Child]) -> None:
        self._database = database
        self._workers = [child for child in children if child.name in ON_DEMAND]
        self._needed_at: dict[str, float] = {}
        self._beaten_at = -math.inf
        # Only that worker can tell whether changed settings have outdated its models.
        slow = [name for name in MODELS if training_queue(name) == Queue.TRAIN_SLOW]
        with database.read() as session:
            if session.scalar(select(Topic.id).where(Topic.model.in_(slow)).limit(1)):
                self._needed_at[Queue.TRAIN_SLOW] = time.monotonic()

    def maintain(self) -> None:
        now = time.monotonic()
        with suppress(*OUTAGES):
            with self._database.read() as session:
                pending = select(Job.queue).where(Job.queue.in_(ON_DEMAND), ~Job.failed).distinct()
                self._needed_at |= dict.fromkeys(session.scalars(pending), now)
            for worker in self._workers:
                worker.wanted = now - self._needed_at.get(worker.name, -math.inf) < _IDLE_SECONDS
            # A worker that will start when it is needed is not down.
            if now - self._beaten_at > SWEEP_SECONDS:
                self._beaten_at = now
                for worker in self._workers:
                    if not worker.wanted:
                        beat(self._database, worker.name)
