"""Suggested stances: those that are stored, and enqueuing the rest."""

import heapq
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import Executable, bindparam, delete, exc, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.learning.downloads import current_download
from evidesk.learning.encoding import jobs_of
from evidesk.learning.predictor_schemas import Download
from evidesk.storage.changes import announce
from evidesk.storage.database import OUTAGES
from evidesk.storage.tables import Job, Member, Stance, Topic
from evidesk.storage.tables.learning import SuggestedStance
from evidesk_gateway.core.context import Context

DocumentAndIndex = tuple[int, int]
"""A document's id and a sentence's index."""

# Any other model can't tell a repeat of the claim, which would be said to support it.
_MODELS_WITH_STANCES = ("scout",)
# A stance costs far more than a score, so a book's hundreds of suggestions don't all get one.
_MOST_ASKED = 30


def _asking(insert: postgresql.Insert | sqlite.Insert) -> Executable:
    return insert.on_conflict_do_update(
        index_elements=[SuggestedStance.document_id, SuggestedStance.index],
        set_={name: insert.excluded[name] for name in ("wording", "state", "score")},
        where=SuggestedStance.wording != insert.excluded.wording,
    )


# Built once: these run after a label.
_ASK = {
    "postgresql": _asking(postgresql.insert(SuggestedStance)),
    "sqlite": _asking(sqlite.insert(SuggestedStance)),
}
_STORED = select(SuggestedStance.document_id, SuggestedStance.index, SuggestedStance.state).where(
    SuggestedStance.document_id.in_(bindparam("ids", expanding=True)),
    SuggestedStance.wording == bindparam("wording"),
)


@dataclass
class Judged:
    stances: dict[DocumentAndIndex, Stance] = field(default_factory=dict)
    stances_pending: bool = False
    stances_notice: str | None = None
    download: Download | None = None


def suggested_stances(gateway: Context, topic: Topic, scores: Mapping[DocumentAndIndex, float]) -> Judged:
    """`scores` are those of the sentences being suggested, with no repeats among them."""
    if not scores or not gateway.settings.stances or topic.model not in _MODELS_WITH_STANCES:
        return Judged()
    with gateway.database.lookup() as session:
        asked = {"ids": list({id_ for id_, _ in scores}), "wording": topic.wording}
        rows = session.connection().execute(_STORED, asked)
        states = {(id_, index): state for id_, index, state in rows if (id_, index) in scores}
    likeliest = heapq.nlargest(_MOST_ASKED, scores, key=scores.__getitem__)
    jobs, download = {}, None
    if waiting := [place for place in likeliest if states.get(place, "pending") == "pending"]:
        with gateway.database.lookup() as session:
            jobs = jobs_of(session, Kind.STANCE, {id_ for id_, _ in waiting})
            download = current_download(session)
    if new := {place: scores[place] for place in waiting if place not in states or place[0] not in jobs}:
        _enqueue(gateway, topic, new)
    cause = next((job.error for job in jobs.values() if job.error), None)
    return Judged(
        {place: state for place, state in states.items() if state == "supports" or state == "contradicts"},
        stances_pending=bool(waiting) and cause is None,
        stances_notice=cause and f"No stances can be suggested for now. {cause}",
        download=download,
    )


def drop_stances(session: Session, member: Member, document_id: int) -> None:
    """Drops the work that a checker asked for on a document that they have closed.

    A teammate who still waits for those stances is told, and their next request enqueues it again.
    """
    asked = delete(Job).filter_by(kind=Kind.STANCE, target=document_id, user_id=member.user_id, failed=False)
    if session.scalar(asked.returning(Job.target)):
        announce(session, "suggestions", topic_id=member.topic_id, document_id=document_id)


def _enqueue(gateway: Context, topic: Topic, scores: Mapping[DocumentAndIndex, float]) -> None:
    rows = [
        {"document_id": id_, "index": index, "wording": topic.wording, "state": "pending", "score": score}
        for (id_, index), score in sorted(scores.items())
    ]
    # Suggestions mustn't fail over this. The document may have just been deleted, or the disk be full.
    with suppress(exc.IntegrityError, *OUTAGES), gateway.database.write() as session:
        session.connection().execute(_ASK[session.get_bind().dialect.name], rows)
        for document_id in sorted({id_ for id_, _ in scores}):
            enqueue(session, Kind.STANCE, document_id, Queue.ENCODE_SLOW, Priority.LATER)
