"""Asking for work, in the transaction that makes it necessary."""

import time
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from evidesk.logs import request_id
from evidesk.storage.database import upsert
from evidesk.storage.tables import Job


class Kind(StrEnum):
    EXTRACT = "extract"  # a document
    ENCODE = "encode"  # a document
    TRAIN = "train"  # a member
    REGISTER = "register"  # a topic


class Queue(StrEnum):
    INGEST = "ingest"
    INGEST_SLOW = "ingest-slow"
    ENCODE_SLOW = "encode-slow"
    TRAIN = "train"
    TRAIN_SLOW = "train-slow"
    REGISTRY = "registry"


class Priority(IntEnum):
    """The steps that Celery's Redis transport tells apart."""

    FIRST = 0
    NORMAL = 3
    LAST = 6


@dataclass(frozen=True)
class Event:
    kind: str
    target: int
    queue: str
    priority: int
    due_at: float


def ask_for(
    session: Session,
    kind: Kind,
    target: int,
    queue: Queue,
    priority: Priority = Priority.NORMAL,
    delay: float = 0.0,
) -> None:
    """Asking again never postpones a waiting job, and gives a failed one fresh tries."""
    event = Event(kind, target, queue, priority, time.time() + delay)
    waits_already = Job.due_at <= event.due_at
    due_at = session.scalar(
        upsert(session, Job)
        .values(_new_job(event))
        .on_conflict_do_update(
            index_elements=[Job.kind, Job.target],
            set_={
                "queue": queue,
                "priority": case((waits_already & (Job.priority < priority), Job.priority), else_=priority),
                "due_at": case((waits_already, Job.due_at), else_=event.due_at),
                "sent_at": case((waits_already, Job.sent_at), else_=event.due_at),
                "asked_at": case((Job.failed, time.time()), else_=Job.asked_at),
                "request_id": request_id.get(),
                "tries": 0,
                "failed": False,
                "error": None,
            },
        )
        .returning(Job.due_at)
    )
    if not delay or due_at == event.due_at:
        send_after_commit(session, event)


def make_sure_of(session: Session, kind: Kind, target: int, queue: Queue) -> None:
    """Like `ask_for`, but leaves a waiting, running or failed job as it is."""
    event = Event(kind, target, queue, Priority.NORMAL, time.time())
    statement = upsert(session, Job).values(_new_job(event)).on_conflict_do_nothing()
    if session.scalar(statement.returning(Job.target)) is not None:
        send_after_commit(session, event)


def waiting_in(session: Session, queue: Queue) -> int:
    return session.scalar(select(func.count()).where(Job.queue == queue, ~Job.failed)) or 0


def send_after_commit(session: Session, event: Event) -> None:
    events_of(session).append(event)


def events_of(session: Session) -> list[Event]:
    events: list[Event] = session.info.setdefault("events", [])
    return events


def _new_job(event: Event) -> dict[str, object]:
    return {**vars(event), "sent_at": event.due_at, "asked_at": time.time(), "request_id": request_id.get()}
