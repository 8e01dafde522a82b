"""The jobs that erase what was removed.

A request only puts it in a story that has no team, where nobody can reach it. `erase_story` deletes such a
story in short transactions, and `scrub_database` then clears SQLite's files of what is left.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Delete, delete, func, select, update
from sqlalchemy.orm import Session

from evidesk.jobs.lease import Lease
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.jobs.runner import Handler
from evidesk.storage.erasing import batched_deletes, scrub
from evidesk.storage.full_text import drop_deleted_terms
from evidesk.storage.tables import Base, Job, RememberedAnswer, Source, Story, Topic

_TURN_SECONDS = 0.03


def enqueue_scrub(session: Session) -> None:
    """Call in a transaction that deletes text."""
    if session.get_bind().dialect.name == "sqlite":
        enqueue(session, Kind.SCRUB, 0, Queue.REGISTRY, Priority.LAST)


def erase_story(lease: Lease) -> None:
    story_id = lease.target
    topics, sources = (select(each.id).filter_by(story_id=story_id) for each in (Topic, Source))
    with lease.database.read() as session:
        topic_ids, source_ids = session.scalars(topics).all(), session.scalars(sources).all()
    with _turn(lease) as session:
        # Of calls that were under way during the removal.
        about = (RememberedAnswer.story_id == story_id) | RememberedAnswer.topic_id.in_(topics)
        session.execute(update(RememberedAnswer).where(about).values(answer=b""))
    for topic_id in topic_ids:
        with _deleting(lease, Topic, topic_id) as session:
            enqueue(session, Kind.UNREGISTER, topic_id, Queue.REGISTRY)
    for source_id in source_ids:
        with _deleting(lease, Source, source_id):
            pass
    with _deleting(lease, Story, story_id) as session:
        enqueue_scrub(session)


def scrub_database(lease: Lease) -> None:
    if lease.database.is_sqlite:  # A backup can bring the job to PostgreSQL.
        drop_deleted_terms(lambda: _turn(lease))
        scrub(lease.database)


def count_under_way(session: Session, *kinds: Kind) -> int:
    """Leaves out jobs that have met an error, so that nothing waits for them."""
    return session.scalars(select(func.count()).where(Job.kind.in_(kinds), Job.error.is_(None))).one()


HANDLERS = {Kind.ERASE: Handler(erase_story), Kind.SCRUB: Handler(scrub_database)}


@contextmanager
def _deleting(lease: Lease, kind: type[Topic | Source | Story], id_: int) -> Iterator[Session]:
    """Deletes a row's parts in turns, and gives the transaction that deletes the row."""
    table = Base.metadata.tables[kind.__tablename__]
    statements = list(batched_deletes(table, table.c.id == id_))
    while statements:
        with _turn(lease) as session:
            _run_some(session, statements)
        if statements:
            lease.pause()
    with _turn(lease) as session:
        session.execute(delete(table).filter_by(id=id_))
        yield session
    lease.pause()


def _run_some(session: Session, statements: list[Delete]) -> None:
    connection = session.connection()
    deadline = time.monotonic() + _TURN_SECONDS
    deleted = False
    # The time counts only once something is deleted, or a resumed job might never get past what is empty.
    while statements and not (deleted and time.monotonic() > deadline):
        if connection.execute(statements[0]).rowcount:
            deleted = True
        else:
            del statements[0]


@contextmanager
def _turn(lease: Lease) -> Iterator[Session]:
    """A transaction, and then a pause as long: SQLite's waiting writers only poll for its lock."""
    with lease.publish() as session:
        session.connection()
        locked_at = time.monotonic()
        yield session
    if lease.database.is_sqlite:
        time.sleep(time.monotonic() - locked_at)
