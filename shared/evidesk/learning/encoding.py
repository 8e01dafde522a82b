"""Enqueuing the work that makes a source ready to score.

`EMBED` makes a source's vectors, once for all claims. `SHORTLIST` has the model read the sentences that
are likeliest for one claim, across the whole pile. `ENCODE` has it read the rest of one document.
"""

from collections.abc import Collection, Mapping

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from evidesk.catalog import MODELS
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.storage.database import Database
from evidesk.storage.tables import Document, Job, Source, Topic

QUICK_SENTENCES = 400
# More than this takes minutes, so it doesn't go before the checker's shortlists, which share its queue.
_BOOK_SENTENCES = 5_000
# Keeps each transaction short, since SQLite has one write lock.
_JOBS_A_TRANSACTION = 100
_JOBS = select(Job).where(Job.kind == bindparam("kind"), Job.target.in_(bindparam("targets", expanding=True)))


def encoding_queue(sentence_count: int) -> Queue:
    return Queue.INGEST if sentence_count <= QUICK_SENTENCES else Queue.ENCODE_SLOW


def enqueue_source(session: Session, source: Source, priority: Priority = Priority.NORMAL) -> None:
    """Call when a source has become ready or joined a story, or to try its encoding again."""
    documents = select(Document.id).filter_by(source_id=source.id)
    session.execute(delete(Job).where(Job.kind == Kind.ENCODE, Job.target.in_(documents), Job.failed))
    if priority == Priority.NORMAL and QUICK_SENTENCES < source.sentence_count <= _BOOK_SENTENCES:
        priority = Priority.FIRST
    enqueue(session, Kind.EMBED, source.id, encoding_queue(source.sentence_count), priority)


def enqueue_topic(session: Session, topic: Topic) -> None:
    """Call when a topic is made or moved, or its claim or model has changed. Failed work is tried again."""
    targets_of = {Kind.ENCODE: Document.id, Kind.STANCE: Document.id, Kind.EMBED: Document.source_id}
    for kind, column in targets_of.items():
        targets = select(column).where(Document.topic_id == topic.id)
        session.execute(delete(Job).where(Job.kind == kind, Job.target.in_(targets), Job.failed))
    has_documents = session.scalar(select(Document.id).filter_by(topic_id=topic.id).limit(1))
    if has_documents and MODELS[topic.model].needs_encoding:
        enqueue(session, Kind.SHORTLIST, topic.id, Queue.INGEST)


def ensure_jobs(
    database: Database, kind: Kind, sizes: Mapping[int, int], priority: Priority
) -> dict[int, Job]:
    """Enqueues a job for each target that has none, and hurries one that hasn't begun.

    `sizes` has each target's number of sentences. Gives the jobs that have met with an error.
    """
    if not sizes:
        return {}
    with database.lookup() as session:
        jobs = jobs_of(session, kind, sizes)
    due = []
    for target, size in sizes.items():
        job = jobs.get(target)
        queue = Queue(job.queue) if job else encoding_queue(size)
        wanted = priority if size <= _BOOK_SENTENCES else max(priority, Priority.NORMAL)
        if job is None or (job.priority > wanted and not job.tries and not job.error):
            due.append((target, queue, wanted))
    for first in range(0, len(due), _JOBS_A_TRANSACTION):
        with database.write() as session:
            for target, queue, wanted in due[first : first + _JOBS_A_TRANSACTION]:
                enqueue(session, kind, target, queue, wanted)
    return {target: job for target, job in jobs.items() if job.error}


def jobs_of(session: Session, kind: Kind, targets: Collection[int]) -> dict[int, Job]:
    found = session.scalars(_JOBS, {"kind": kind, "targets": list(targets)})
    return {job.target: job for job in found}
