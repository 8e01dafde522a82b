"""Taking turns: a worker runs the next job of whichever checker has had least of its time lately."""

import threading
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, func, or_, select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Job

NOBODY = 0
_HALF_LIFE = 30.0


@dataclass
class _Asker:
    user_id: int


# Mutable, because a request finds its account in a thread whose context is a copy.
_asker: ContextVar[_Asker] = ContextVar("asker")


@contextmanager
def asking(user_id: int = NOBODY) -> Iterator[None]:
    """Wraps a request or a job. What is enqueued inside waits in that checker's line."""
    token = _asker.set(_Asker(user_id))
    try:
        yield
    finally:
        _asker.reset(token)


def set_asker(user_id: int) -> None:
    if current := _asker.get(None):
        current.user_id = user_id


def asker() -> int:
    current = _asker.get(None)
    return current.user_id if current else NOBODY


def runnable(now: float) -> ColumnElement[bool]:
    return and_(~Job.failed, Job.lease_until < now, or_(Job.due_at.is_(None), Job.due_at <= now))


class Turns:
    """One worker's account of its time. If each replica is fair, so are all together."""

    def __init__(self) -> None:
        self._used: dict[int, tuple[float, float]] = {}
        self.running: Counter[int] = Counter()
        self.ended_at: float | None = None
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        with self._lock:
            return self.running.total() > 0

    def next_job(
        self, session: Session, queue: str, kinds: Collection[str], now: float, most_each: int = 1
    ) -> tuple[str, int] | None:
        """Gives a kind and a target. Priorities count only among checkers who have had as much time."""
        place = func.row_number().over(partition_by=Job.user_id, order_by=(Job.priority, Job.asked_at))
        lines = (
            select(Job.kind, Job.target, Job.user_id, Job.priority, Job.asked_at, place.label("place"))
            .where(Job.queue == queue, Job.kind.in_(kinds), runnable(now))
            .subquery()
        )
        firsts = session.execute(select(lines).filter_by(place=1)).all()
        with self._lock:
            # Or a checker who has just been served would wait until a newcomer had used as much.
            busy = {job.user_id for job in firsts} | set(+self.running)
            self._used = {user_id: used for user_id, used in self._used.items() if user_id in busy}
        # In whole seconds, so that light users are served by priority, and then as they came.
        chosen = min(
            (job for job in firsts if self.running[job.user_id] < most_each),
            key=lambda job: (int(self._seconds_used(job.user_id)), job.priority, job.asked_at),
            default=None,
        )
        return (chosen.kind, chosen.target) if chosen else None

    @contextmanager
    def charging(self, user_id: int) -> Iterator[None]:
        started = time.monotonic()
        with self._lock:
            self.running[user_id] += 1
        try:
            yield
        finally:
            with self._lock:
                self.running[user_id] -= 1
                now = self.ended_at = time.monotonic()
                self._used[user_id] = (self._seconds_used(user_id) + now - started, now)

    def _seconds_used(self, user_id: int) -> float:
        seconds, at = self._used.get(user_id, (0.0, 0.0))
        return float(seconds * 0.5 ** ((time.monotonic() - at) / _HALF_LIFE))
