"""Where each claim of a story stands."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from evidesk.storage.tables import Document, Label, Member, Reading, Source, Stance, Topic, User
from evidesk.storage.tables.stories import Draft
from evidesk_gateway.access import story_access
from evidesk_gateway.context import Context
from evidesk_gateway.drafts.copies import copies_of_draft
from evidesk_gateway.drafts.service import draft_and_statements
from evidesk_gateway.stories.schemas import ChecklistItem, State
from evidesk_gateway.suggestions.best import best_passages
from evidesk_gateway.suggestions.schemas import BestSentences

Place = tuple[int, int]
"""A document's id and a sentence's index."""


@dataclass
class Tally:
    """What the team, with those who have left it, decided for one claim."""

    accepted: set[Place] = field(default_factory=set)
    rejected: set[Place] = field(default_factory=set)
    outdated: set[Place] = field(default_factory=set)
    stances: defaultdict[Stance, set[Place]] = field(default_factory=lambda: defaultdict(set))

    def state(self, best: BestSentences) -> State:
        if self.stances:
            (stance, places), *opposed = self.stances.items()
            if opposed or places <= self.rejected:
                return "disputed"
            return "supported" if stance == "supports" else "contradicted"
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
        tallies = _tallies(session, [member.topic_id for member in members], copies)
        draft, statements = draft_and_statements(session, story_id)
        failed = session.scalar(
            select(func.count()).where(Source.story_id == story_id, Source.status == "failed")
        )
    best = best_passages(gateway, members, passages, without=copies) if members else {}
    return draft, [
        ChecklistItem(
            topic_id=topic.id,
            claim=topic.claim,
            state=tallies[topic.id].state(best[topic.id]),
            best=best[topic.id].items,
            repeats=best[topic.id].repeats,
            evidence=len(tallies[topic.id].accepted),
            outdated=len(tallies[topic.id].outdated),
            statement=statements.get(topic.id),
            stale=best[topic.id].stale,
            notice=best[topic.id].notice,
            download=best[topic.id].download,
            failed_sources=failed or 0,
        )
        for topic in (member.topic for member in members)
    ]


def _tallies(session: Session, topic_ids: Sequence[int], copies: Collection[int]) -> defaultdict[int, Tally]:
    labels = (
        select(
            Topic.id,
            Label.document_id,
            Label.index,
            Label.evidence,
            Label.stance,
            Label.wording == Topic.wording,
        )
        .join_from(Label, Document)
        .join(Topic)
        .where(Topic.id.in_(topic_ids), Label.evidence.is_not(None), ~Label.repeats)
        .where(Document.withdrawn.is_(None), Document.source_id.not_in(copies))
    )
    # Finishing a document is a vote against each sentence in it that one left unmarked.
    own = aliased(Label)
    marked = select(own.index).where(
        own.member_id == Reading.member_id,
        own.document_id == Label.document_id,
        own.index == Label.index,
        own.evidence.is_not(None),
    )
    finished = select(Reading.member_id).where(
        Reading.document_id == Label.document_id,
        Reading.state == "finished",
        Reading.wording == Topic.wording,
    )
    passed_over = finished.where(~marked.correlate(Reading, Label).exists()).correlate(Label, Topic).exists()
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for topic_id, document_id, index, evidence, stance, is_current, unmarked in session.execute(
        labels.add_columns(passed_over)
    ):
        tally, place = tallies[topic_id], (document_id, index)
        if is_current:
            (tally.accepted if evidence else tally.rejected).add(place)
            if unmarked:
                tally.rejected.add(place)
            if stance:
                tally.stances[stance].add(place)
        elif evidence:
            tally.outdated.add(place)
    return tallies
