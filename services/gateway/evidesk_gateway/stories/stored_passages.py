"""Each claim's best passages, kept until something that they depend on changes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from evidesk.jobs.queue import Kind
from evidesk.learning.revisions import lock_story
from evidesk.storage.database import OUTAGES, upsert
from evidesk.storage.tables import Document, Encoding, Job, Member, Reading, ServedBase, Source, Topic
from evidesk.storage.tables.findings import StoredPassages
from evidesk.storage.tables.learning import SuggestedStance
from evidesk.storage.tables.record import Withdrawal
from evidesk.stories.pile import RELEASE, digest
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.suggestions.best import best_passages
from evidesk_gateway.reading.suggestions.schemas import BestSentences

# Few enough for the predictor to answer well within its time-out.
_CLAIMS_A_CALL = 20


class Passages:
    """Make it in the transaction that checked the caller's access, and call `best` after that has ended."""

    def __init__(
        self,
        gateway: Context,
        session: Session,
        story_id: int,
        members: Sequence[Member],
        limit: int,
        without: Collection[int],
    ) -> None:
        self._gateway, self._story_id, self._limit, self._without = gateway, story_id, limit, without
        self._pile = _pile(session, story_id)
        self._keys, self._progress = _keys(gateway, session, members, self._pile, without)
        topic_of = {member.id: member.topic_id for member in members}
        under_way = select(Job.target).filter_by(kind=Kind.SHORTLIST, error=None)
        searching = set(session.scalars(under_way.where(Job.target.in_(topic_of.values()))))
        self._found: dict[int, BestSentences] = {}
        for row in session.scalars(select(StoredPassages).where(StoredPassages.member_id.in_(topic_of))):
            kept, topic_id = row.passages, topic_of[row.member_id]
            behind = kept["progress"] != self._progress[row.member_id]
            # While new sources are searched for a claim, its earlier passages are still the best known.
            usable = not behind or (topic_id in searching and set(kept["sources"]) <= self._pile.keys())
            if usable and row.key == self._keys[row.member_id] and kept["limit"] >= limit:
                best = self._found[topic_id] = BestSentences.model_validate(kept["best"])
                best.items, best.repeats = best.items[:limit], best.repeats[:limit]
                if behind:
                    best.stale, best.match = True, "match" if best.match == "match" else "searching"
        self._missing = [member for member in members if member.topic_id not in self._found]

    def best(self) -> dict[int, BestSentences]:
        """Gives them by topic id. The predictor is asked only for those that aren't stored."""
        for first in range(0, len(self._missing), _CLAIMS_A_CALL):
            members = self._missing[first : first + _CLAIMS_A_CALL]
            self._found |= best_passages(self._gateway, members, self._limit, without=self._without)
            if settled := [each for each in members if _is_settled(self._found[each.topic_id])]:
                # Reading mustn't fail because the disk is full.
                with suppress(*OUTAGES), self._gateway.database.write() as session:
                    self._store(session, settled)
        return self._found

    def _store(self, session: Session, members: Sequence[Member]) -> None:
        """Writes nothing of a source or a claim that has left the story meanwhile."""
        lock_story(session, self._story_id)
        if _pile(session, self._story_id) != self._pile:
            return
        here = set(session.scalars(select(Topic.id).filter_by(story_id=self._story_id)))
        shared = {"limit": self._limit, "sources": list(self._pile)}
        rows = [
            {
                "member_id": member.id,
                "key": self._keys[member.id],
                "passages": shared
                | {
                    "progress": self._progress[member.id],
                    "best": self._found[member.topic_id].model_dump(mode="json"),
                },
            }
            for member in members
            if member.topic_id in here
        ]
        if rows:
            insert = upsert(session, StoredPassages).values(rows)
            new = {"key": insert.excluded.key, "passages": insert.excluded.passages}
            session.execute(insert.on_conflict_do_update(index_elements=["member_id"], set_=new))


def _is_settled(best: BestSentences) -> bool:
    return not (best.stale or best.notice or best.download)


def _pile(session: Session, story_id: int) -> dict[int, tuple[str, str | None]]:
    """The status and title of each source that isn't withdrawn."""
    standing = select(Source.id, Source.status, Source.title).filter_by(story_id=story_id)
    standing = standing.outerjoin(Withdrawal).where(Withdrawal.source_id.is_(None)).order_by(Source.id)
    return {id_: (status, title) for id_, status, title in session.execute(standing)}


def _keys(
    gateway: Context, session: Session, members: Sequence[Member], pile: object, without: Collection[int]
) -> tuple[dict[int, str], dict[int, str]]:
    """Names, by member, what makes stored passages wrong, and what only leaves them behind."""

    def grouped(query: Select[*tuple[Any, ...]]) -> defaultdict[int, list[Any]]:
        groups = defaultdict(list)
        for owner, value in session.execute(query):
            groups[owner].append(value)
        return groups

    counts = select(Document.topic_id, func.count()).group_by(Document.topic_id)
    counts = counts.where(Document.topic_id.in_([member.topic_id for member in members]))
    read_whole = grouped(counts.join(Encoding))
    judged = counts.join(SuggestedStance).join(Topic).where(SuggestedStance.wording == Topic.wording)
    stances = grouped(judged.where(SuggestedStance.state != "pending"))
    # Setting a source aside raises no revision.
    aside = select(Reading.member_id, Reading.document_id).filter_by(state="set_aside")
    aside = aside.where(Reading.member_id.in_([member.id for member in members])).order_by(
        Reading.document_id
    )
    set_aside = grouped(aside)
    bases = sorted(session.scalars(select(ServedBase.source)))
    shared = digest([RELEASE, gateway.settings.encoder, gateway.settings.stances, bases, sorted(without)])
    sources = digest([pile])
    keys, progress = {}, {}
    for member in members:
        topic = member.topic
        claim = topic.story_id, topic.claim, topic.model_claim, topic.wording, topic.model
        own = member.revision, member.version, member.suggestion_level, set_aside[member.id]
        keys[member.id] = digest([shared, claim, own])
        progress[member.id] = digest([sources, read_whole[topic.id], stances[topic.id]])
    return keys, progress
