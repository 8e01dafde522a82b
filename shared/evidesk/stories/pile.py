"""Which of a story's sources its draft is compared with."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from operator import attrgetter
from typing import Literal

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import Job, Source
from evidesk.storage.tables.record import Withdrawal
from evidesk.stories.copies import copies_of_draft

RELEASE = version("evidesk")

Gap = Literal["unread", "failed", "undecided", "copy"]


@dataclass(frozen=True)
class LeftOut:
    source: Source
    why: Gap
    cause: str | None = None


@dataclass(frozen=True)
class PileState:
    """A withdrawn source is in neither list."""

    usable: list[Source]
    left_out: list[LeftOut]
    encoding: list[Job]
    """The jobs of those usable sources that may still lack vectors."""

    @property
    def has_unread(self) -> bool:
        return any(each.why == "unread" for each in self.left_out)

    @property
    def is_whole(self) -> bool:
        """Nothing that might be evidence is left out."""
        return all(each.why == "copy" for each in self.left_out)


def pile_state(session: Session, story_id: int) -> PileState:
    copies = copies_of_draft(session, story_id)
    standing = (
        select(Source, Job)
        .outerjoin(Job, and_(Job.kind == Kind.EMBED, Job.target == Source.id))
        .outerjoin(Withdrawal, Withdrawal.source_id == Source.id)
        .where(Source.story_id == story_id, Withdrawal.source_id.is_(None))
    )
    state = PileState([], [], [])
    for source, job in session.execute(standing.order_by(Source.id)):
        if source.status != "ready":
            why: Gap = "failed" if source.status == "failed" else "unread"
            state.left_out.append(LeftOut(source, why, source.error))
        elif source.id in copies.excluded:
            state.left_out.append(LeftOut(source, "copy" if source.id in copies.certain else "undecided"))
        elif job and job.failed:
            state.left_out.append(LeftOut(source, "failed", job.error))
        else:
            state.usable.append(source)
            state.encoding.extend([job] if job else [])
    return state


def basis_of(sources: Sequence[Source]) -> str:
    """Names what a finding was made from. A new release makes every finding out of date."""
    # The details decide which source a writer's note cites.
    details = ("id", "title", "author", "publisher", "date", "url", "archive_url")
    return digest([RELEASE, *map(attrgetter(*details), sources)])


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:24]
