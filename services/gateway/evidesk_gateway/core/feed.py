"""Follows the history and the changes in SQL, and hands each event to the streams that may see it.

A process asks once for all its streams, so more open pages cost the database nothing.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from anyio import CapacityLimiter, to_thread
from sqlalchemy import Row, Select, bindparam, case, func, null, or_, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from evidesk.storage.database import OUTAGES, Database
from evidesk.storage.tables import Change, HistoryEntry, Label, Member, Membership, Topic
from evidesk.stories.writers import FOR_WRITER
from evidesk_gateway.core.events import Event
from evidesk_gateway.core.tokens import valid_hashes

_POLL_SECONDS = 0.2
# Under the minute after which proxies close a silent connection.
PING_SECONDS = 15
_PING = "event: ping\ndata: {}\n\n"
_GAP_SECONDS = 60.0
_MOST_WAITING = 1_000
# The only events about a story that reach someone who is not on its team: they tell a page to let go of it.
_LAST_EVENTS = ("access_lost", "story_deleted", "topic_deleted")

Inbox = asyncio.Queue[str | None]
"""Holds what to send. None ends the stream. The page then connects again, and reloads what it shows."""

log = logging.getLogger(__name__)


class _Tail:
    """A table's new rows. On PostgreSQL a lower id can commit later, so skipped ids are asked for again."""

    def __init__(
        self, session: Session, id_: InstrumentedAttribute[int], rows: Select[*tuple[Any, ...]]
    ) -> None:
        self._rows = rows.where(id_ > bindparam("last")).order_by(id_)
        self._with_gaps = rows.where(
            or_(id_ > bindparam("last"), id_.in_(bindparam("gaps", expanding=True)))
        ).order_by(id_)
        self._last = session.scalar(select(func.max(id_))) or 0
        recent = set(session.scalars(select(id_).where(id_ > self._last - _MOST_WAITING)))
        self._gaps: dict[int, float] = {}
        self._note_gaps(min(recent, default=0), recent)

    def read(self, session: Session) -> Sequence[Row[*tuple[Any, ...]]]:
        self._gaps = {id_: until for id_, until in self._gaps.items() if until > time.monotonic()}
        query = self._with_gaps if self._gaps else self._rows
        rows = session.connection().execute(query, {"last": self._last, "gaps": list(self._gaps)}).all()
        seen = {row.id for row in rows}
        for id_ in seen:
            self._gaps.pop(id_, None)
        before, self._last = self._last, max([self._last, *seen])
        self._note_gaps(before, seen)
        return rows

    def _note_gaps(self, after: int, seen: set[int]) -> None:
        skipped = set(range(max(after + 1, self._last - _MOST_WAITING), self._last)) - seen
        self._gaps |= dict.fromkeys(skipped, time.monotonic() + _GAP_SECONDS)


_LABEL_REVISION = (
    select(Label.revision)
    .join(Member)
    .where(Member.topic_id == HistoryEntry.topic_id, Member.user_id == HistoryEntry.user_id)
    .where(Label.document_id == HistoryEntry.document_id)
    .where(Label.index == HistoryEntry.after["index"].as_integer())
    .scalar_subquery()
)
_HISTORY = select(
    HistoryEntry.id,
    HistoryEntry.kind,
    Topic.story_id,
    HistoryEntry.topic_id,
    HistoryEntry.document_id,
    HistoryEntry.user_id.label("by"),
    case((HistoryEntry.kind == "label", _LABEL_REVISION)).label("revision"),
    null().label("only_for"),
).join(Topic)
_CHANGES = select(
    Change.id,
    Change.kind,
    # Whoever loses a topic to another story isn't told which.
    case(
        (Change.kind.in_(_LAST_EVENTS), Change.story_id), else_=func.coalesce(Change.story_id, Topic.story_id)
    ).label("story_id"),
    Change.topic_id,
    Change.document_id,
    case((Change.kind.in_(["label", "model"]), Change.user_id)).label("by"),
    null().label("revision"),
    Change.user_id.label("only_for"),
).outerjoin(Topic, Topic.id == Change.topic_id)
_TEAMS = select(Membership.story_id, Membership.user_id).where(
    Membership.active, Membership.story_id.in_(bindparam("stories", expanding=True))
)


class Feed:
    def __init__(self, database: Database) -> None:
        self._database = database
        # By account, each with the hash of the token or login that opened it.
        self._inboxes: dict[int, dict[Inbox, str]] = {}
        self._tails: list[_Tail] = []
        self._following: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()
        # A thread of its own, so that events go on when requests have taken all the others.
        self._thread = CapacityLimiter(1)

    async def start(self) -> None:
        """Once this returns, every later commit is seen."""
        async with self._starting:
            if self._following is None or self._following.done():
                await to_thread.run_sync(self._skip_to_now, limiter=self._thread)
                self._following = asyncio.create_task(self._follow())

    @contextmanager
    def subscription(self, user_id: int, token_hash: str) -> Iterator[Inbox]:
        inbox: Inbox = asyncio.Queue()
        self._inboxes.setdefault(user_id, {})[inbox] = token_hash
        try:
            yield inbox
        finally:
            del self._inboxes[user_id][inbox]
            if not self._inboxes[user_id]:
                del self._inboxes[user_id]

    def streams_of(self, user_id: int) -> int:
        return len(self._inboxes.get(user_id, ()))

    def end_streams(self) -> None:
        for inboxes in self._inboxes.values():
            for inbox in inboxes:
                inbox.put_nowait(None)

    async def _follow(self) -> None:
        pinged_at = time.monotonic()
        try:
            while self._inboxes:
                to_ping = []
                if time.monotonic() - pinged_at >= PING_SECONDS:
                    to_ping, pinged_at = list(self._inboxes), time.monotonic()
                lines, signed_in = await to_thread.run_sync(self._read, to_ping, limiter=self._thread)
                for user_id, line in lines:
                    for inbox, token_hash in self._inboxes.get(user_id, {}).items():
                        if inbox.qsize() <= _MOST_WAITING:
                            goes_on = token_hash in signed_in and inbox.qsize() < _MOST_WAITING
                            inbox.put_nowait(line if goes_on else None)
                await asyncio.sleep(_POLL_SECONDS)
        except Exception as error:
            # Events may have been lost, so pages have to connect again and reload.
            self.end_streams()
            if not isinstance(error, OUTAGES):
                log.exception("Following changes failed.")

    def _skip_to_now(self) -> None:
        with self._database.read() as session:
            self._tails = [_Tail(session, HistoryEntry.id, _HISTORY), _Tail(session, Change.id, _CHANGES)]

    def _read(self, to_ping: list[int]) -> tuple[list[tuple[int, str]], set[str]]:
        """Gives each new event once for each account that may see it now, and those accounts' valid tokens.

        Teams and tokens are read after the events, so nothing that follows a removal is sent.
        """
        with self._database.read() as session:
            rows = {row[1:]: row for tail in self._tails for row in tail.read(session)}.values()
            if not rows and not to_ping:
                return [], set()
            teams = defaultdict(list)
            stories = list({row.story_id for row in rows})
            for story_id, user_id in session.connection().execute(_TEAMS, {"stories": stories}):
                teams[story_id].append(user_id)
            lines = [line for row in rows for line in _lines(row, teams[row.story_id])]
            lines += [(user_id, _PING) for user_id in to_ping]
            return lines, valid_hashes(session, {user_id for user_id, _ in lines})


def _lines(row: Row[*tuple[Any, ...]], team: list[int]) -> list[tuple[int, str]]:
    """Only its author gets a label's revision, which counts changes to their notes too."""
    shared = Event.of(row, revision=None).line()
    own = Event.of(row).line() if row.revision else shared
    return [(user_id, own if user_id == row.by else shared) for user_id in _recipients(row, team)]


def _recipients(row: Row[*tuple[Any, ...]], team: list[int]) -> list[int]:
    if row.only_for is None:
        return team
    about_the_account = row.story_id is None and row.topic_id is None
    needs_no_team = about_the_account or row.kind in (*_LAST_EVENTS, FOR_WRITER)
    return [row.only_for] if needs_no_team or row.only_for in team else []
