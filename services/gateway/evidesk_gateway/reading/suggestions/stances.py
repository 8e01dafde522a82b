"""Suggested stances: those that are stored, and enqueuing the rest."""

import heapq
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import exc, select

from evidesk.jobs.queue import Kind, Queue, enqueue
from evidesk.learning.downloads import current_download
from evidesk.learning.encoding import jobs_of
from evidesk.learning.predictor_schemas import Download
from evidesk.storage.database import OUTAGES, upsert
from evidesk.storage.tables import Stance, Topic
from evidesk.storage.tables.learning import SuggestedStance
from evidesk_gateway.core.context import Context

DocumentAndIndex = tuple[int, int]
"""A document's id and a sentence's index."""

# Any other model can't tell a repeat of the claim, which would be said to support it.
_MODELS_WITH_STANCES = ("scout",)
# A stance costs far more than a score, so a book's hundreds of suggestions don't all get one.
_MOST_ASKED = 30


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
    with gateway.database.read() as session:
        rows = session.execute(
            select(SuggestedStance.document_id, SuggestedStance.index, SuggestedStance.state).where(
                SuggestedStance.document_id.in_({id_ for id_, _ in scores}),
                SuggestedStance.wording == topic.wording,
            )
        )
        states = {(id_, index): state for id_, index, state in rows if (id_, index) in scores}
        likeliest = heapq.nlargest(_MOST_ASKED, scores, key=scores.__getitem__)
        waiting = [place for place in likeliest if states.get(place, "pending") == "pending"]
        jobs = jobs_of(session, Kind.STANCE, {id_ for id_, _ in waiting}) if waiting else {}
        download = current_download(session) if waiting else None
    if new := {place: scores[place] for place in waiting if place not in states or place[0] not in jobs}:
        _enqueue(gateway, topic, new)
    cause = next((job.error for job in jobs.values() if job.error), None)
    return Judged(
        {place: state for place, state in states.items() if state == "supports" or state == "contradicts"},
        stances_pending=bool(waiting) and cause is None,
        stances_notice=cause and f"No stances can be suggested for now. {cause}",
        download=download,
    )


def _enqueue(gateway: Context, topic: Topic, scores: Mapping[DocumentAndIndex, float]) -> None:
    rows = [
        {"document_id": id_, "index": index, "wording": topic.wording, "state": "pending", "score": score}
        for (id_, index), score in sorted(scores.items())
    ]
    # Suggestions mustn't fail over this. The document may have just been deleted, or the disk be full.
    with suppress(exc.IntegrityError, *OUTAGES), gateway.database.write() as session:
        insert = upsert(session, SuggestedStance).values(rows)
        session.execute(
            insert.on_conflict_do_update(
                index_elements=[SuggestedStance.document_id, SuggestedStance.index],
                set_={name: insert.excluded[name] for name in ("wording", "state", "score")},
                where=SuggestedStance.wording != topic.wording,
            )
        )
        for document_id in sorted({id_ for id_, _ in scores}):
            enqueue(session, Kind.STANCE, document_id, Queue.ENCODE_SLOW)
