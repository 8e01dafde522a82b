"""Enqueuing work, in the transaction that makes it necessary."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from sqlalchemy import ColumnElement, Executable, and_, bindparam, case, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from evidesk.jobs.turns import asker
from evidesk.logs import request_id
from evidesk.storage.database import upsert
from evidesk.storage.tables import Job


class Kind(StrEnum):
    FETCH = "fetch"  # a source
    EXTRACT = "extract"  # a source
    DRAFT = "draft"  # a draft
    ENCODE = "encode"  # a document
    EMBED = "embed"  # a source
    SHORTLIST = "shortlist"  # a topic
    STANCE = "stance"  # a document
    FINDINGS = "findings"  # a story
    SECOND_READING = "second-reading"  # a story
    TRAIN = "train"  # a member
    REGISTER = "register"  # a topic
    ERASE = "erase"  # a story that has no team
    UNREGISTER = "unregister"  # a topic that has been deleted
    SCRUB = "scrub"  # always 0
    SCRUB_MLFLOW = "scrub-mlflow"  # always 0


ERASURES = (Kind.ERASE, Kind.UNREGISTER, Kind.SCRUB, Kind.SCRUB_MLFLOW)
"""These are never given up."""


class Queue(StrEnum):
    INGEST = "ingest"
    INGEST_SLOW = "ingest-slow"
    ENCODE_SLOW = "encode-slow"
    TRAIN = "train"
    TRAIN_SLOW = "train-slow"
    REGISTRY = "registry"


class Priority(IntEnum):
    """Orders one checker's own jobs, and those of checkers who have had as much of a worker's time."""

    FIRST = 0
    SOON = 1
    NORMAL = 3
    LATER = 5
    LAST = 6


@dataclass(frozen=True)
class Event:
    kind: str
    target: int
    queue: str
    priority: int
    due_at: float


def is_postponed(now: float | ColumnElement[float]) -> ColumnElement[bool]:
    """Picks the jobs that wait for a pause in the work that asks for them."""
    return and_(Job.priority == Priority.LAST, Job.error.is_(None), Job.due_at.is_not(None), Job.due_at > now)


def _asking(insert: postgresql.Insert | sqlite.Insert) -> Executable:
    new = insert.excluded
    postponed = is_postponed(new.asked_at)
    waits_already = (Job.due_at <= new.due_at) & ~postponed
    return insert.on_conflict_do_update(
        index_elements=[Job.kind, Job.target],
        set_={
            "queue": new.queue,
            "priority": case(
                (waits_already & (Job.priority < new.priority), Job.priority), else_=new.priority
            ),
            "due_at": case((waits_already, Job.due_at), else_=new.due_at),
            "sent_at": case((waits_already, Job.sent_at), else_=new.due_at),
            "asked_at": case((Job.failed | postponed, new.asked_at), else_=Job.asked_at),
            "user_id": new.user_id,
            "request_id": new.request_id,
            "tries": 0,
            "failed": False,
            "error": None,
        },
    ).returning(insert.table.c.due_at)


# Built once: every label runs these, and building a statement takes longer than running it.
_JOBS = Job.metadata.tables[Job.__tablename__]
_ASK = {"postgresql": _asking(postgresql.insert(_JOBS)), "sqlite": _asking(sqlite.insert(_JOBS))}
_WAITING = select(func.count()).where(Job.queue == bindparam("queue"), ~Job.failed)


def enqueue(
    session: Session,
    kind: Kind,
    target: int,
    queue: Queue,
    priority: Priority = Priority.NORMAL,
    delay: float = 0.0,
) -> None:
    """Enqueuing again gives a failed job fresh tries. It never postpones a job that is due.

    A `delay` at the last priority starts anew each time, so that job runs after a pause.
    """
    event = Event(kind, target, queue, priority, time.time() + delay)
    due_at = session.scalar(_ASK[session.get_bind().dialect.name], _new_job(event))
    if not delay or due_at == event.due_at:
        send_after_commit(session, event)


def enqueue_if_absent(session: Session, kind: Kind, target: int, queue: Queue) -> None:
    """Like `enqueue`, but leaves a waiting, running or failed job as it is."""
    event = Event(kind, target, queue, Priority.NORMAL, time.time())
    statement = upsert(session, Job).values(_new_job(event)).on_conflict_do_nothing()
    if session.scalar(statement.returning(Job.target)) is not None:
        send_after_commit(session, event)


def enqueue_many(session: Session, jobs: Sequence[tuple[int, Kind, Queue]], priority: Priority) -> None:
    """Enqueues in one statement a job for each of several targets, which must be new."""
    events = [Event(kind, target, queue, priority, time.time()) for target, kind, queue in jobs]
    if events:
        session.execute(_JOBS.insert(), [_new_job(event) for event in events])
        events_of(session).extend(events)


def waiting_in(session: Session, queue: Queue) -> int:
    return session.scalar(_WAITING, {"queue": queue}) or 0


def send_after_commit(session: Session, event: Event) -> None:
    events_of(session).append(event)


def events_of(session: Session) -> list[Event]:
    events: list[Event] = session.info.setdefault("events", [])
    return events


def _new_job(event: Event) -> dict[str, object]:
    cause = {"user_id": asker(), "request_id": request_id.get()}
    return {**vars(event), "sent_at": event.due_at, "asked_at": time.time(), **cause}
