"""Where each claim of a story stands."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Member, Source, Topic, User
from evidesk.storage.tables.stories import Draft
from evidesk.stories.copies import copies_of_draft
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.suggestions.schemas import BestSentences
from evidesk_gateway.record.evidence.accepted import (
    Accepted,
    accepted_sentences,
    counted_documents,
    decided_state,
)
from evidesk_gateway.record.reviews.standing import standings
from evidesk_gateway.stories.drafts.service import draft_and_statements
from evidesk_gateway.stories.schemas import ChecklistItem, State
from evidesk_gateway.stories.stored_passages import Passages


@dataclass
class Tally:
    """What the team, with those who have left it, decided for one claim."""

    accepted: list[Accepted] = field(default_factory=list)
    outdated: int = 0

    def state(self, best: BestSentences) -> State:
        if decided := decided_state(self.accepted):
            return decided
        return "unread" if self.accepted or self.outdated or best.match == "match" else best.match


def own_members(session: Session, story_id: int, user_id: int, after: int, limit: int) -> Sequence[Member]:
    own = (
        select(Member)
        .join(Topic)
        .where(Topic.story_id == story_id, Member.user_id == user_id, Topic.id > after)
    )
    return session.scalars(own.order_by(Topic.id).limit(limit)).all()


def checklist(
    gateway: Context, user: User, story_id: int, members: Sequence[Member], passages: int
) -> tuple[Draft | None, list[ChecklistItem]]:
    """`members` are the user's, in topics of the story. Call with no session open."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        not_moved = set(session.scalars(select(Topic.id).filter_by(story_id=story_id)))
        members = [member for member in members if member.topic_id in not_moved]
        copies = copies_of_draft(session, story_id)
        tallies = _tallies(session, [member.topic_id for member in members], copies.excluded)
        standing = standings(session, members)
        draft, statements = draft_and_statements(session, story_id)
        failed = session.scalar(
            select(func.count()).where(Source.story_id == story_id, Source.status == "failed")
        )
        stored = Passages(gateway, session, story_id, members, passages, copies.excluded)
    best = stored.best()
    return draft, [
        ChecklistItem(
            topic_id=topic.id,
            claim=topic.claim,
            state=tallies[topic.id].state(best[topic.id]),
            verdict=standing[topic.id].verdict,
            best=best[topic.id].items,
            repeats=best[topic.id].repeats,
            evidence=len(tallies[topic.id].accepted),
            outdated=tallies[topic.id].outdated,
            statement=statements.get(topic.id),
            stale=best[topic.id].stale,
            notice=best[topic.id].notice,
            download=best[topic.id].download,
            failed_sources=failed or 0,
            undecided_sources=len(copies.undecided),
        )
        for topic in (member.topic for member in members)
    ]


def _tallies(session: Session, topic_ids: Sequence[int], copies: Collection[int]) -> defaultdict[int, Tally]:
    counted = counted_documents(topic_ids, copies)
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for each in accepted_sentences(session, counted):
        if each.outdated:
            tallies[each.topic_id].outdated += 1
        else:
            tallies[each.topic_id].accepted.append(each)
    return tallies
