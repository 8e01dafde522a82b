"""Sifting: judging the likeliest sentence of all the sources, again and again, as the model learns."""

from collections.abc import Sequence

from sqlalchemy import and_, bindparam, func, select
from sqlalchemy.orm import Session

from evidesk.learning.predictor_schemas import Ranking
from evidesk.storage.tables import Document, Label, Member, Sentence, Source, User
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.suggestions.best import passages
from evidesk_gateway.reading.suggestions.schemas import Found, Neighbour, Sifted, Sifting

_NEIGHBOURS_EACH_SIDE = 4

# Built once: these run after every sifted label.
_IN_PILE = and_(Document.topic_id == bindparam("topic"), Document.withdrawn.is_(None))
_SENTENCES = select(func.sum(Source.sentence_count)).join(Document).where(_IN_PILE)
_JUDGED = (
    select(Label.evidence)
    .join(Document)
    .where(_IN_PILE, Label.member_id == bindparam("member"), Label.evidence.is_not(None))
    .where(Label.wording == bindparam("wording"))
    .order_by(Label.decided_revision, Label.revision)
)
_OWN_LABEL = and_(
    Label.member_id == bindparam("member"), Label.document_id == Document.id, Label.index == Sentence.index
)
_AROUND = (
    select(
        Sentence.index,
        Sentence.text,
        Sentence.columns.label("columns"),
        Sentence.block,
        Sentence.warning,
        Label.evidence,
        Label.wording,
    )
    .join_from(Sentence, Document, Document.source_id == Sentence.source_id)
    .outerjoin(Label, _OWN_LABEL)
    .where(Document.id == bindparam("id"), Sentence.index.between(bindparam("first"), bindparam("last")))
    .order_by(Sentence.index)
)


def sifting(gateway: Context, user: User, member: Member, ranking: Ranking) -> Sifting:
    best = passages(gateway, member, ranking)
    own = {"topic": member.topic_id, "member": member.id, "wording": member.topic.wording}
    with gateway.database.read() as session:
        membership(session, user, member.topic_id)
        items = [Sifted.of(item, around=_around(session, member, item)) for item in best.items]
        sentences = session.connection().scalar(_SENTENCES, own)
        labels = session.connection().scalars(_JUDGED, own).all()
    return Sifting.of(
        best,
        items=items,
        sentences=sentences or 0,
        judged=len(labels),
        found_at=[judged for judged, evidence in enumerate(labels, 1) if evidence],
    )


def _around(session: Session, member: Member, found: Found) -> Sequence[Neighbour]:
    near = {"first": found.index - _NEIGHBOURS_EACH_SIDE, "last": found.index + _NEIGHBOURS_EACH_SIDE}
    rows = session.connection().execute(_AROUND, {"member": member.id, "id": found.document_id, **near})
    return [
        Neighbour(**row._mapping, outdated=row.evidence is not None and row.wording != member.topic.wording)
        for row in rows.all()
    ]
