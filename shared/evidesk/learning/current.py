"""Which of a checker's decisions hold for the claim as it is worded now."""

from collections import defaultdict

from sqlalchemy import ColumnElement, SQLColumnExpression, bindparam, select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Document, Label, Member, Reading

# Built once: it runs after every label.
_LABELS = (
    select(Label.document_id, Label.index, Label.evidence)
    .join_from(Label, Document)
    .where(Label.member_id == bindparam("id"), Label.wording == bindparam("wording"))
    .where(Label.evidence.is_not(None), Document.withdrawn.is_(None))
)


def current_labels(session: Session, member: Member) -> dict[int, dict[int, bool]]:
    """Gives the labels for the present wording, on sources that stand, by document and index."""
    labels: defaultdict[int, dict[int, bool]] = defaultdict(dict)
    rows = session.connection().execute(_LABELS, {"id": member.id, "wording": member.topic.wording})
    for document_id, index, evidence in sorted(rows):
        labels[document_id][index] = bool(evidence)
    return dict(labels)


def is_closed(wording: int | SQLColumnExpression[int]) -> ColumnElement[bool]:
    """Picks the readings that are off the queue. A finish holds only for the wording that it was made for."""
    return (Reading.state == "set_aside") | ((Reading.state == "finished") & (Reading.wording == wording))
