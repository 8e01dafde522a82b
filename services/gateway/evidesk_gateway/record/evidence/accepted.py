"""The accepted sentences of many topics at once, weighed as each topic's board weighs them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, aliased

from evidesk.storage.tables import Document, Label, Reading, Stance, Topic
from evidesk_gateway.record.evidence.decisions import Consensus, consensus, vote_of

Decided = Literal["supported", "contradicted", "partly", "disputed"]


class Accepted(NamedTuple):
    topic_id: int
    document_id: int
    sentence: int
    agreed: Consensus
    outdated: bool
    stances: set[Stance]
    """Those given for the wording that counts."""
    members: set[int]
    """Those who gave them."""


def decided_state(accepted: Sequence[Accepted]) -> Decided | None:
    """What a claim's current labels make of it. None if they give no stance.

    Both stances are a dispute, unless one person gave both, for sentences that nobody takes the other way.
    """
    if not (decided := [each for each in accepted if each.stances]):
        return None
    stance, *opposed = {stance for each in decided for stance in each.stances}
    if all(each.agreed.disputed for each in decided) or any(len(each.stances) > 1 for each in decided):
        return "disputed"
    if not opposed:
        return "supported" if stance == "supports" else "contradicted"
    one, other = (
        {id_ for each in decided if side in each.stances for id_ in each.members}
        for side in (stance, *opposed)
    )
    return "partly" if one & other else "disputed"


def counted_documents(topic_ids: Collection[int], copies: Collection[int]) -> ColumnElement[bool]:
    """Withdrawn sources and copies of the draft count for no claim's state."""
    return Document.topic_id.in_(topic_ids) & Document.withdrawn.is_(None) & Document.source_id.not_in(copies)


def accepted_sentences(session: Session, documents: ColumnElement[bool]) -> Iterator[Accepted]:
    """Makes two queries. `documents` is a condition on `Document`."""
    finished: defaultdict[int, dict[int, int]] = defaultdict(dict)
    readings = select(Reading.document_id, Reading.member_id, Reading.wording).join(Document)
    for document_id, member_id, wording in session.execute(
        readings.where(documents, Reading.state == "finished")
    ):
        finished[document_id][member_id] = wording

    other = aliased(Label)
    is_accepted = select(other.index).where(
        other.document_id == Label.document_id, other.index == Label.index, other.evidence.is_(True)
    )
    labels = select(Label, Topic.id, Topic.wording).join_from(Label, Document).join(Topic)
    labels = labels.where(documents, Label.evidence.is_not(None), is_accepted.exists())
    by_sentence: defaultdict[tuple[int, int, int, int], dict[int, Label]] = defaultdict(dict)
    for label, topic_id, wording in session.execute(labels):
        by_sentence[topic_id, wording, label.document_id, label.index][label.member_id] = label

    for (topic_id, wording, document_id, index), own in by_sentence.items():
        read_for = finished[document_id]
        votes = [vote_of(own.get(id_), read_for.get(id_), wording) for id_ in own.keys() | read_for.keys()]
        agreed = consensus(votes, wording)
        given = {
            id_: vote.stance for id_, vote in own.items() if vote.stance and vote.wording == agreed.wording
        }
        yield Accepted(
            topic_id, document_id, index, agreed, agreed.wording != wording, set(given.values()), set(given)
        )
