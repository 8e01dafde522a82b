"""Which of a checker's decisions hold for the claim as it is worded now."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, SQLColumnExpression, bindparam, select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Document, Label, Member, Reading

Labels = dict[int, dict[int, bool]]
"""Whether a sentence is evidence, by document and index."""

_DECISIONS = (
    select(Label.document_id, Label.index, Label.evidence)
    .join_from(Label, Document)
    .where(Label.member_id == bindparam("id"), Label.wording == bindparam("wording"))
    .where(Label.evidence.is_not(None), Document.withdrawn.is_(None))
    .order_by(Label.decided_revision, Label.document_id, Label.index)
)


class Decision(NamedTuple):
    document_id: int
    sentence: int
    evidence: bool


def current_decisions(session: Session, member: Member) -> list[Decision]:
    """Gives the labels for the present wording, on sources that stand, in the order that they were made."""
    rows = session.connection().execute(_DECISIONS, {"id": member.id, "wording": member.topic.wording})
    return list(map(Decision._make, rows.all()))


def current_labels(session: Session, member: Member) -> Labels:
    return by_document(current_decisions(session, member))


def by_document(decisions: Iterable[Decision]) -> Labels:
    labels: defaultdict[int, dict[int, bool]] = defaultdict(dict)
    for document_id, index, evidence in sorted(decisions):
        labels[document_id][index] = evidence
    return dict(labels)


def is_closed(wording: int | SQLColumnExpression[int]) -> ColumnElement[bool]:
    """Picks the readings that are off the queue. A finish holds only for the wording that it was made for."""
    return (Reading.state == "set_aside") | ((Reading.state == "finished") & (Reading.wording == wording))
