"""What a topic's checkers made of each document."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Label, Member, Reading, ReadingState, Stance
from evidesk_gateway.reading.labels.schemas import Span, quote_of
from evidesk_gateway.record.evidence.schemas import Vote

IS_KEPT = Label.evidence.is_(True) | Label.repeats | Label.context


@dataclass(frozen=True)
class Team:
    members: Mapping[int, Member]
    wording: int
    wordings: Mapping[int, str]
    notes_of: int | None
    """The member whose own notes are shown."""

    def signature(self, member_id: int, wording: int) -> dict[str, Any]:
        """The fields of `Signed`."""
        member, outdated = self.members[member_id], wording != self.wording
        made_for = self.wordings.get(wording) if outdated else None
        return {
            "checker": member.user.name,
            "left": not member.active,
            "wording": wording,
            "outdated": outdated,
            "made_for": made_for,
        }


@dataclass
class Decisions:
    """For one document: the labels by sentence and member, and each member's state."""

    team: Team
    labels: defaultdict[int, dict[int, Label]] = field(default_factory=lambda: defaultdict(dict))
    states: dict[int, ReadingState] = field(default_factory=dict)
    finished_for: dict[int, int] = field(default_factory=dict)
    """The wording that each member who has finished it read it for."""

    def kept(self) -> list[int]:
        """The sentences that someone has kept as evidence, as context or as a repeat."""
        return sorted(index for index, labels in self.labels.items() if any(map(is_kept, labels.values())))

    def readers(self, state: ReadingState) -> list[str]:
        return [self.team.members[id_].user.name for id_, each in self.states.items() if each == state]

    def earlier_readers(self) -> list[str]:
        earlier = (id_ for id_, wording in self.finished_for.items() if wording != self.team.wording)
        return [self.team.members[id_].user.name for id_ in earlier]

    def judgements(self, index: int) -> dict[int, tuple[object, ...]]:
        """What has to be alike for two sentences to join."""
        return {
            member_id: (label.evidence, label.stance, label.repeats, label.context, label.wording)
            for member_id, label in self.labels[index].items()
            if is_kept(label) or self.finished_for.get(member_id) not in (label.wording, self.team.wording)
        }

    def votes(self, run: Sequence[int]) -> list[Vote]:
        """Finishing a document is a vote against what one didn't mark in it."""
        votes = [self._vote(id_, run) for id_ in self.finished_for.keys() | self.labels[run[0]].keys()]
        return sorted(votes, key=lambda vote: vote.checker)

    def _vote(self, member_id: int, run: Sequence[int]) -> Vote:
        labels = [label for index in run if (label := self.labels[index].get(member_id))]
        first = vote_of(
            self.labels[run[0]].get(member_id), self.finished_for.get(member_id), self.team.wording
        )
        shows_notes = member_id == self.team.notes_of
        quotes: dict[int, Span] = {each.index: quote for each in labels if (quote := quote_of(each))}
        return Vote(
            **self.team.signature(member_id, first.wording),
            evidence=bool(first.evidence),
            stance=first.stance,
            repeats=bool(first.repeats),
            context=bool(first.context),
            notes={each.index: each.note for each in labels if each.note and shows_notes},
            quotes=quotes,
        )


def is_kept(label: Label | Vote) -> bool:
    return bool(label.evidence or label.repeats or label.context)


def vote_of(label: Label | None, finished_for: int | None, current: int) -> Label:
    """A finish is a vote against what one hasn't kept, and renews a rejection of an earlier wording."""
    if label and (is_kept(label) or finished_for != current):
        return label
    return Label(wording=finished_for)


class Consensus(NamedTuple):
    wording: int
    stance: Stance | None
    disputed: bool


def consensus(votes: Sequence[Label] | Sequence[Vote], current: int) -> Consensus:
    """Weighs the votes on a passage that someone has kept.

    Votes on different wordings answer different questions, so only one wording counts: the current one
    if anyone has kept the passage for it, and else the newest for which someone has.
    """
    accepted = {vote.wording for vote in votes if vote.evidence}
    kept = accepted or {vote.wording for vote in votes if is_kept(vote)}
    wording = current if current in kept else max(kept, default=current)
    counted = [vote for vote in votes if vote.wording == wording]
    stances = {vote.stance for vote in counted if vote.stance}
    disputed = bool(accepted) and (len(stances) > 1 or not all(vote.evidence for vote in counted))
    return Consensus(wording, stances.pop() if len(stances) == 1 else None, disputed)


def load_decisions(session: Session, team: Team) -> defaultdict[int, Decisions]:
    """Gives them by document."""
    decisions: defaultdict[int, Decisions] = defaultdict(lambda: Decisions(team))
    labels = select(Label).where(Label.member_id.in_(team.members), Label.evidence.is_not(None))
    for label in session.scalars(labels):
        decisions[label.document_id].labels[label.index][label.member_id] = label
    readings = select(Reading.document_id, Reading.member_id, Reading.state, Reading.wording)
    readings = readings.where(Reading.member_id.in_(team.members)).order_by(Reading.member_id)
    for document_id, member_id, state, wording in session.execute(readings):
        decisions[document_id].states[member_id] = state
        if state == "finished":
            decisions[document_id].finished_for[member_id] = wording
    return decisions
