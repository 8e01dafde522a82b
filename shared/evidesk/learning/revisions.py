"""A checker's revision counts the changes that their model has to catch up with."""

import time
from contextlib import suppress
from typing import Any, Literal, TypeVar

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from evidesk.catalog import MODELS
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue, is_postponed
from evidesk.storage.database import OUTAGES, Database
from evidesk.storage.tables import Document, Job, Member, Reading, Story

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])
Change = Literal["label", "finished label", "finish", "other"]

# The predictor serves a quick model's labels at once, so storing them can wait for a pause.
PAUSE_SECONDS = 20.0
_BURST_SECONDS = 0.3


def lock_story(session: Session, story_id: int) -> None:
    """Makes changes to a story's team, sources and claims take turns. Take this lock before any other."""
    session.execute(select(Story.id).filter_by(id=story_id).with_for_update(key_share=True))


def lock_members(session: Session, which: ColumnElement[bool]) -> list[Member]:
    return list(session.scalars(locking(select(Member).where(which))))


def locking(members: Query) -> Query:
    """Writers take these locks first and in one order, which rules out deadlocks between them."""
    query = members.order_by(Member.id).with_for_update(of=Member, key_share=True)
    return query.execution_options(populate_existing=True)


def raise_revision(session: Session, member: Member, change: Change) -> int:
    """Call with the member locked, in the transaction that makes the change."""
    info = MODELS[member.topic.model]
    caught_up = member.trained_revision == member.revision
    member.revision += 1
    if info.learns_from == "nothing" or (change == "label" and info.learns_from != "labels" and caught_up):
        member.trained_revision = member.revision
        # Even a model that learns nothing is assessed on each finished document.
        if change == "label":
            return member.revision

    queue = training_queue(info.name)
    if change in ("label", "finished label"):
        pause = _BURST_SECONDS if info.slow else PAUSE_SECONDS
        enqueue(session, Kind.TRAIN, member.id, queue, Priority.LAST, pause)
    else:
        enqueue(
            session, Kind.TRAIN, member.id, queue, Priority.FIRST if change == "finish" else Priority.NORMAL
        )
    return member.revision


def hurry_training(database: Database, member: Member) -> None:
    """Has a postponed version stored now, because someone is waiting for it."""
    if member.trained_revision == member.revision:
        return
    postponed = (
        select(Job.queue).filter_by(kind=Kind.TRAIN, target=member.id).where(is_postponed(time.time()))
    )
    # The answer mustn't fail over this: the job runs after the pause anyway.
    with suppress(*OUTAGES):
        with database.lookup() as session:
            queue = session.scalar(postponed)
        if queue:
            with database.write() as session:
                enqueue(session, Kind.TRAIN, member.id, Queue(queue))


def relearn_failed(session: Session, documents: ColumnElement[bool], also: int = 0) -> None:
    """Call before failed encodings are tried again, since their readers' models were fitted without them."""
    failed = select(Job.target).where(Job.failed)
    left_out = select(Document.id).where(
        documents,
        Document.id.in_(failed.filter_by(kind=Kind.ENCODE))
        | Document.source_id.in_(failed.filter_by(kind=Kind.EMBED)),
    )
    readers = select(Reading.member_id).where(Reading.document_id.in_(left_out))
    for member in lock_members(session, Member.id.in_(readers) | (Member.id == also)):
        raise_revision(session, member, "other")


def served_version(member: Member) -> int:
    """0 stands for the model as it is before any label."""
    return 0 if MODELS[member.topic.model].learns_from == "nothing" else member.version


def training_queue(model: str) -> Queue:
    return Queue.TRAIN_SLOW if MODELS[model].slow else Queue.TRAIN
