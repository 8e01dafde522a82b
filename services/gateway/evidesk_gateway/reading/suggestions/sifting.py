"""Sifting: judging the likeliest sentence of all the sources, again and again, as the model learns."""

from collections.abc import Sequence
from functools import cache

from sqlalchemy import Executable, Integer, and_, bindparam, func, select, union_all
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


@cache
def _around_each(count: int) -> Executable:
    """The neighbours of so many sentences, in one statement."""
    items = union_all(
        *(
            select(*(bindparam(f"item{n}_{name}", type_=Integer).label(name) for name in ("id", "middle")))
            for n in range(count)
        )
    ).subquery()
    near = Sentence.index.between(
        items.c.middle - _NEIGHBOURS_EACH_SIDE, items.c.middle + _NEIGHBOURS_EACH_SIDE
    )
    return (
        select(
            items.c.id,
            items.c.middle,
            Sentence.index,
            Sentence.text,
            Sentence.columns.label("columns"),
            Sentence.block,
            Sentence.warning,
            Label.evidence,
            Label.wording,
        )
        .join_from(items, Document, Document.id == items.c.id)
        .join(Sentence, and_(Sentence.source_id == Document.source_id, near))
        .outerjoin(Label, _OWN_LABEL)
        .order_by(Sentence.index)
    )


def sifting(gateway: Context, user: User, member: Member, ranking: Ranking) -> Sifting:
    best = passages(gateway, member, ranking)
    own = {"topic": member.topic_id, "member": member.id, "wording": member.topic.wording}
    with gateway.database.read() as session:
        membership(session, user, member.topic_id)
        around = _around(session, member, best.items)
        sentences = session.connection().scalar(_SENTENCES, own)
        labels = session.connection().scalars(_JUDGED, own).all()
    return Sifting.of(
        best,
        items=[Sifted.of(item, around=around[item.document_id, item.index]) for item in best.items],
        sentences=sentences or 0,
        judged=len(labels),
        found_at=[judged for judged, evidence in enumerate(labels, 1) if evidence],
    )


def _around(
    session: Session, member: Member, items: Sequence[Found]
) -> dict[tuple[int, int], list[Neighbour]]:
    around: dict[tuple[int, int], list[Neighbour]] = {(each.document_id, each.index): [] for each in items}
    if not around:
        return around
    asked = {"member": member.id}
    for n, (id_, middle) in enumerate(around):
        asked |= {f"item{n}_id": id_, f"item{n}_middle": middle}
    for row in session.connection().execute(_around_each(len(around)), asked).all():
        outdated = row.evidence is not None and row.wording != member.topic.wording
        around[row.id, row.middle].append(Neighbour(**row._mapping, outdated=outdated))
    return around
