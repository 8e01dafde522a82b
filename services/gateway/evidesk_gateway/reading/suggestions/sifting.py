"""Sifting: judging the likeliest sentence of all the sources, again and again, as the model learns."""

from sqlalchemy import and_, func, select
from sqlalchemy.orm import Session

from evidesk.learning.predictor_schemas import RankingRequest
from evidesk.storage.tables import Document, Label, Member, Sentence, Source, User
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.suggestions.best import passages
from evidesk_gateway.reading.suggestions.schemas import Found, Neighbour, Sifted, Sifting

_NEIGHBOURS_EACH_SIDE = 4


def sifting(gateway: Context, user: User, member: Member, limit: int) -> Sifting:
    asked = RankingRequest(member_ids=[member.id], sentences=limit, sifting=True)
    best = passages(gateway, member, gateway.predictor.rankings(asked)[member.id])
    in_pile = and_(Document.topic_id == member.topic_id, Document.withdrawn.is_(None))
    with gateway.database.read() as session:
        membership(session, user, member.topic_id)
        items = [Sifted.of(item, around=_around(session, member, item)) for item in best.items]
        sentences = session.scalar(select(func.sum(Source.sentence_count)).join(Document).where(in_pile))
        labels = session.scalars(
            select(Label.evidence)
            .join(Document)
            .where(in_pile, Label.member_id == member.id, Label.evidence.is_not(None))
            .where(Label.wording == member.topic.wording)
            .order_by(Label.decided_revision, Label.revision)
        ).all()
    return Sifting.of(
        best,
        items=items,
        sentences=sentences or 0,
        judged=len(labels),
        found_at=[judged for judged, evidence in enumerate(labels, 1) if evidence],
    )


def _around(session: Session, member: Member, found: Found) -> list[Neighbour]:
    own_label = and_(
        Label.member_id == member.id, Label.document_id == Document.id, Label.index == Sentence.index
    )
    rows = session.execute(
        select(Sentence, Label.evidence, Label.wording != member.topic.wording)
        .join_from(Sentence, Document, Document.source_id == Sentence.source_id)
        .outerjoin(Label, own_label)
        .where(Document.id == found.document_id)
        .where(
            Sentence.index.between(found.index - _NEIGHBOURS_EACH_SIDE, found.index + _NEIGHBOURS_EACH_SIDE)
        )
        .order_by(Sentence.index)
    )
    return [
        Neighbour.of(sentence, evidence=evidence, outdated=evidence is not None and earlier)
        for sentence, evidence, earlier in rows
    ]
