"""The right to run one job, held in SQL and renewed while the worker lives."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, exists, or_, select, update
from sqlalchemy.orm import Session

from evidesk.jobs.queue import Event, send_after_commit
from evidesk.jobs.turns import runnable
from evidesk.storage.database import OUTAGES, Database
from evidesk.storage.tables import Job

CLOCK_SKEW = 0.5
_TURN_SECONDS = 0.5
_NOTHING_TO_SYNCHRONISE = {"synchronize_session": False}


class LeaseLostError(Exception):
    """Another worker has the job now, or its target was deleted."""


class TurnOverError(Exception):
    """The job stops at a checkpoint, and is run again later."""


stopping = threading.Event()
"""Set when the worker has been told to shut down."""


@dataclass
class Lease:
    database: Database
    job: Job
    """As it was when the lease was taken."""
    seconds: float
    taken_at: float = field(default_factory=time.monotonic)
    published_at: float = field(default_factory=time.monotonic)
    refunded: bool = False

    @classmethod
    def take(cls, database: Database, kind: str, target: int, queue: str, seconds: float) -> "Lease | None":
        """Counts the try at once, since a job that kills its worker can't report back."""
        now = time.time()
        with database.write() as session:
            job = session.scalar(
                update(Job)
                .where(Job.kind == kind, Job.target == target, Job.queue == queue, runnable(now + CLOCK_SKEW))
                .values(
                    lease=secrets.token_hex(8), lease_until=now + seconds, due_at=None, tries=Job.tries + 1
                )
                .returning(Job),
                execution_options=_NOTHING_TO_SYNCHRONISE,
            )
        return cls(database, job, seconds) if job else None

    @property
    def target(self) -> int:
        return self.job.target

    @contextmanager
    def publish(self) -> Iterator[Session]:
        """A transaction that commits only if the job is still ours."""
        with self.database.write() as session:
            yield session
            # Last, because requests also lock the job's row after the rows that it concerns.
            session.flush()
            self._renew(session)
        self.published_at = time.monotonic()

    def pause(self) -> None:
        """Ends this turn if other work is waiting, or the worker is stopping. Call it after a checkpoint."""
        if stopping.is_set():
            raise TurnOverError
        if time.monotonic() - self.taken_at < _TURN_SECONDS:
            return
        goes_first = or_(Job.user_id != self.job.user_id, Job.priority < self.job.priority)
        waiting = exists().where(Job.queue == self.job.queue, runnable(time.time()), goes_first)
        with self.database.read() as session:
            if session.scalar(select(waiting)):
                raise TurnOverError

    def refund(self, session: Session) -> None:
        """Takes back this attempt's count, once."""
        if not self.refunded:
            self.refunded = True
            fewer = update(Job).where(self._is_ours(), Job.tries > 0).values(tries=Job.tries - 1)
            session.execute(fewer)

    @contextmanager
    def kept_alive(
        self, patience: float = math.inf, on_hang: Callable[[], None] = lambda: None
    ) -> Iterator[None]:
        """Renews the lease until the job has published nothing for `patience` seconds."""
        done = threading.Event()

        def renew_until_done() -> None:
            renewed_at = time.monotonic()
            with suppress(LeaseLostError):
                while not done.wait(min(self.seconds / 4, 0.5)):
                    if time.monotonic() - self.published_at > patience:
                        return on_hang()
                    # A stopping worker may be killed before the job ends, through no fault of the job.
                    refund_due = stopping.is_set() and not self.refunded
                    if refund_due or time.monotonic() - renewed_at >= self.seconds / 4:
                        with suppress(*OUTAGES), self.database.write() as session:
                            self._renew(session)
                            if refund_due:
                                self.refund(session)
                        renewed_at = time.monotonic()

        threading.Thread(target=renew_until_done, name="lease", daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def locked_job(self, session: Session) -> Job:
        job = session.scalar(select(Job).where(self._is_ours()).with_for_update())
        if job is None:
            raise LeaseLostError
        return job

    def _renew(self, session: Session) -> None:
        renewal = update(Job).where(self._is_ours()).values(lease_until=time.time() + self.seconds)
        if session.scalar(renewal.returning(Job.target), execution_options=_NOTHING_TO_SYNCHRONISE) is None:
            raise LeaseLostError

    def _is_ours(self) -> ColumnElement[bool]:
        return and_(Job.kind == self.job.kind, Job.target == self.target, Job.lease == self.job.lease)


def hand_back(session: Session, job: Job, due_at: float) -> None:
    job.lease, job.lease_until, job.due_at, job.sent_at = None, 0.0, due_at, max(due_at, time.time())
    send_after_commit(session, Event(job.kind, job.target, job.queue, job.priority, due_at))
