"""Sees to it that what a reader is missing gets encoded, and says what is in the way."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from evidesk.jobs.queue import Kind, Priority
from evidesk.learning.coverage import Coverage
from evidesk.learning.encoding import ensure_jobs, jobs_of
from evidesk.storage.database import Database
from evidesk.storage.tables import Job, Source


@dataclass(frozen=True)
class Outage:
    failed: set[int] = field(default_factory=set)
    """The documents that won't be encoded until someone tries again."""
    notice: str | None = None

    def __or__(self, other: "Outage") -> "Outage":
        return Outage(self.failed | other.failed, self.notice or other.notice)


def demand_whole(database: Database, documents: Sequence[Coverage], priority: Priority) -> Outage:
    waiting = [each for each in documents if each.ready and each.unread]
    sizes = {each.document_id: each.size for each in waiting if each.has_vectors}
    jobs = ensure_jobs(database, Kind.ENCODE, sizes, priority)
    return _outage(database, waiting, jobs | _demand_vectors(database, waiting, priority))


def demand_shortlist(database: Database, topic_id: int, documents: Sequence[Coverage]) -> Outage:
    waiting = [each for each in documents if each.ready and not each.shortlisted]
    if not waiting:
        return Outage()
    jobs = _demand_vectors(database, waiting, Priority.LAST)
    with database.read() as session:
        under_way = jobs_of(session, Kind.ENCODE, [each.document_id for each in waiting])
    outage = _outage(database, waiting, jobs | {id_: job for id_, job in under_way.items() if job.error})
    if all(not each.has_vectors or each.document_id in under_way for each in waiting):
        return outage
    stuck = ensure_jobs(database, Kind.SHORTLIST, {topic_id: 0}, Priority.LAST).get(topic_id)
    return Outage(outage.failed, stuck.error) if stuck else outage


def _demand_vectors(database: Database, documents: Sequence[Coverage], priority: Priority) -> dict[int, Job]:
    """Gives the jobs that have met with an error, by document."""
    without = [each for each in documents if not each.has_vectors]
    jobs = ensure_jobs(database, Kind.EMBED, {each.source_id: each.size for each in without}, priority)
    return {each.document_id: jobs[each.source_id] for each in without if each.source_id in jobs}


def _outage(database: Database, documents: Sequence[Coverage], jobs: dict[int, Job]) -> Outage:
    first = next((each for each in documents if each.document_id in jobs), None)
    if first is None:
        return Outage()
    with database.read() as session:
        source = session.get(Source, first.source_id)
    job = jobs[first.document_id]
    notice = (
        f"“{source and source.title}” {'could not be encoded' if job.failed else 'is waiting'}. {job.error}"
    )
    if len(jobs) > 1:
        notice += f" It is one of {len(jobs)} sources that are held up."
    return Outage({id_ for id_, job in jobs.items() if job.failed}, notice)
