"""Runs one job under its lease, and settles what follows: done, again, or failed."""

import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Literal

from prometheus_client import Histogram
from sqlalchemy import exc
from sqlalchemy.orm import Session

from evidesk.errors import EvideskError, UnavailableError
from evidesk.jobs.lease import CLOCK_SKEW, Lease, LeaseLostError, TurnOverError, hand_back, stopping
from evidesk.jobs.queue import ERASURES, Kind, Queue
from evidesk.jobs.turns import Turns, asking
from evidesk.logs import request_id
from evidesk.storage.database import OUTAGES, Database, outage_cause

MAX_TRIES = 3
_LONGEST_WAIT = 15.0
_LONGEST_ERASURE_WAIT = 300.0
_SETTLE_PATIENCE = 120.0
# A job that publishes nothing for this many seconds has hung. A BiLSTM publishes only when it is trained.
_DEADLINES: dict[str, float] = {Queue.INGEST_SLOW: 1900, Queue.ENCODE_SLOW: 1900, Queue.TRAIN_SLOW: 4 * 3600}
_DEADLINE = 300
# How many jobs run side by side: in all, and of one checker.
_DOWNLOADS = 16, 6
# Large files are read in child processes, and an hour of one checker's OCR mustn't hold up another's PDF.
_READINGS = 3, 1

JOB_SECONDS = Histogram(
    "evidesk_job_seconds",
    "How long jobs ran.",
    ["kind", "outcome"],
    buckets=(0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300),
)

log = logging.getLogger(__name__)

Outcome = Literal["done", "paused", "waiting", "retry", "failed"]


@dataclass(frozen=True)
class Handler:
    run: Callable[[Lease], None]
    on_failure: Callable[[Session, int, str], None] = lambda session, target, cause: None
    waits_on_network: bool = False
    """Such jobs run side by side in threads, so that a hanging one holds up nothing."""


@dataclass(frozen=True)
class Runner:
    database: Database
    queue: str
    handlers: Mapping[Kind, Handler]
    lease_seconds: float
    exit: Callable[[int], None] = os._exit
    """A hung thread can't be stopped, so the process ends, and its supervisor starts another."""
    _turns: defaultdict[str, Turns] = field(default_factory=lambda: defaultdict(Turns))
    _threads: list[threading.Thread] = field(default_factory=list)
    _choosing: threading.Lock = field(default_factory=threading.Lock)

    def wake(self, kind: str) -> None:
        """Answers an event by running the job whose turn it is, which may not be the event's own."""
        side_by_side = {each: limits for each in self.handlers if (limits := self._side_by_side(each))}
        # At any event, since a link's own may be behind a thousand of another checker's.
        for each, (most, most_each) in side_by_side.items():
            self._threads[:] = filter(threading.Thread.is_alive, self._threads)
            if sum(thread.name == each for thread in self._threads) < most:
                self._threads.append(
                    threading.Thread(target=self._run_all, args=(each, most_each), name=each, daemon=True)
                )
                self._threads[-1].start()
        if kind not in side_by_side:
            self._run_next(
                [each for each in self.handlers if each not in side_by_side], self._turns["main"], 1
            )

    def run(self, kind: str, target: int) -> None:
        if lease := Lease.take(self.database, kind, target, self.queue, self.lease_seconds):
            self._run(lease)

    def idle_seconds(self) -> float:
        """Since the last job ended. 0 while one runs, and before the first."""
        turns = list(self._turns.values())
        if any(each.is_busy for each in turns):
            return 0.0
        return min((time.monotonic() - each.ended_at for each in turns if each.ended_at), default=0.0)

    def finish(self) -> None:
        """Waits for the jobs that run in threads."""
        for thread in self._threads:
            thread.join()

    def _side_by_side(self, kind: str) -> tuple[int, int] | None:
        if any(handler.waits_on_network for each, handler in self.handlers.items() if each == kind):
            return _DOWNLOADS
        return _READINGS if (kind, self.queue) == (Kind.EXTRACT, Queue.INGEST_SLOW) else None

    def _run_all(self, kind: str, most_each: int) -> None:
        with suppress(*OUTAGES):
            while self._run_next([kind], self._turns[kind], most_each):
                pass

    def _run_next(self, kinds: Sequence[str], turns: Turns, most_each: int) -> bool:
        with ExitStack() as turn:
            with self._choosing:
                lease = None
                while lease is None:  # Another replica may take the chosen job first.
                    with self.database.read() as session:
                        chosen = turns.next_job(
                            session, self.queue, kinds, time.time() + CLOCK_SKEW, most_each
                        )
                    if chosen is None or stopping.is_set():
                        return False
                    lease = Lease.take(self.database, *chosen, self.queue, self.lease_seconds)
                turn.enter_context(turns.charging(lease.job.user_id))
            self._run(lease)
        return True

    def _run(self, lease: Lease) -> None:
        kind = lease.job.kind
        handler, patience = self.handlers[Kind(kind)], _DEADLINES.get(self.queue, _DEADLINE)

        def give_up() -> None:
            log.error("A %s job hung, so this worker ends.", kind)
            with suppress(LeaseLostError, *OUTAGES):
                _settle(
                    lease, handler, _retry_or_fail(lease), f"It made no progress for {patience:g} seconds."
                )
            self.exit(1)

        outer_request = request_id.set(lease.job.request_id)
        with asking(lease.job.user_id), lease.kept_alive(patience, give_up), suppress(LeaseLostError):
            outcome, cause = _attempt(lease, handler)
            _settle_patiently(lease, handler, outcome, cause)
            seconds = time.monotonic() - lease.taken_at
            JOB_SECONDS.labels(kind, outcome).observe(seconds)
            fields = {"job": kind, "target": lease.target, "outcome": outcome, "seconds": round(seconds, 3)}
            log.info("job", extra={"fields": fields})
        request_id.reset(outer_request)


def _attempt(lease: Lease, handler: Handler) -> tuple[Outcome, str]:
    if lease.job.tries > MAX_TRIES and lease.job.kind not in ERASURES:
        return "failed", f"Its worker stopped {MAX_TRIES} times while on it, perhaps for lack of memory."
    try:
        handler.run(lease)
    except LeaseLostError:
        raise
    except TurnOverError:
        return "paused", ""
    except UnavailableError as error:
        return "waiting", str(error)
    except OUTAGES as error:
        log.warning("The job has to wait. %s", outage_cause(error))
        return "waiting", outage_cause(error)
    except EvideskError as error:
        return "failed", str(error)
    except exc.IntegrityError:
        # PostgreSQL's way to say that the target was deleted a moment ago. The next try finds it gone.
        return _retry_or_fail(lease), "It changed while being worked on."
    except Exception as error:
        log.exception("The job raised an unexpected error.")
        return _retry_or_fail(lease), f"{type(error).__name__}: {str(error)[:300]}"
    return "done", ""


def _retry_or_fail(lease: Lease) -> Outcome:
    return "failed" if lease.job.tries >= MAX_TRIES and lease.job.kind not in ERASURES else "retry"


def _settle_patiently(lease: Lease, handler: Handler, outcome: Outcome, cause: str) -> None:
    """Waits for the database, since a lease left to expire would count its outage as a try."""
    deadline = time.monotonic() + _SETTLE_PATIENCE
    while True:
        try:
            return _settle(lease, handler, outcome, cause)
        except OUTAGES:
            if time.monotonic() > deadline:
                raise
            time.sleep(1)


def _settle(lease: Lease, handler: Handler, outcome: Outcome, cause: str) -> None:
    now = time.time()
    with lease.database.write() as session:
        job = lease.locked_job(session)
        if job.due_at is not None:
            if outcome == "done":
                job.asked_at = now
            hand_back(session, job, job.due_at)
        elif outcome == "done":
            session.delete(job)
        elif outcome in ("retry", "failed") and job.kind in ERASURES:
            job.error = cause
            hand_back(session, job, now + min(_LONGEST_ERASURE_WAIT, 1 + (now - job.asked_at) / 4))
        elif outcome == "failed":
            job.failed, job.error, job.lease, job.lease_until = True, cause, None, 0.0
            handler.on_failure(session, job.target, cause)
        elif outcome == "paused":
            lease.refund(session)
            hand_back(session, job, now)
        elif outcome == "waiting":
            # An attempt doesn't count if it failed because another service was down.
            lease.refund(session)
            job.error = cause
            hand_back(session, job, now + min(_LONGEST_WAIT, 0.5 + (now - job.asked_at) / 4))
        else:
            job.error = cause
            hand_back(session, job, now + job.tries)
