"""The board: all that a check has found, in a fixed number of queries."""

from collections import defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from evidesk.storage.tables import Document, Member, utc_now
from evidesk.storage.tables.record import Comment, Withdrawal
from evidesk_gateway.core.history import revision_of
from evidesk_gateway.core.wordings import wordings_of
from evidesk_gateway.record.evidence.decisions import Team, load_decisions
from evidesk_gateway.record.evidence.passages import load_passages
from evidesk_gateway.record.evidence.schemas import Board, Conclusion, Passage, Scope, SourceView
from evidesk_gateway.record.reviews.schemas import CommentView
from evidesk_gateway.record.reviews.standing import standings
from evidesk_gateway.sources.documents.service import summaries


def build_board(session: Session, member: Member, scope: Scope, *, notes: bool = True) -> Board:
    """The team's board has the work of those who have left too. Its only notes are the member's own."""
    topic = member.topic
    revision = revision_of(session, topic.id)
    everyone = select(Member).filter_by(topic_id=topic.id).options(joinedload(Member.user))
    checkers = session.scalars(everyone.order_by(Member.id)).all() if scope == "team" else [member]
    members = {each.id: each for each in checkers}
    team = Team(members, topic.wording, wordings_of(session, topic.id), member.id if notes else None)
    decisions = load_decisions(session, team)
    documents = session.scalars(select(Document).filter_by(topic_id=topic.id).order_by(Document.id)).all()
    of_sources = select(Document.id, Withdrawal).join(Withdrawal, Withdrawal.source_id == Document.source_id)
    withdrawals = dict(session.execute(of_sources.where(Document.topic_id == topic.id)).all())

    lists: defaultdict[str, list[Passage]] = defaultdict(list)
    for passage in load_passages(session, documents, decisions, team.members.keys()):
        lists["withdrawn" if passage.document_id in withdrawals else _list_of(passage)].append(passage)
    standing = standings(session, [member])[topic.id]
    return Board.of(
        topic,
        topic_id=topic.id,
        revision=revision,
        scope=scope,
        made_at=utc_now(),
        verdict=standing.verdict,
        review=standing,
        conclusions=[
            Conclusion(text=each.conclusion, **team.signature(each.id, each.conclusion_wording))
            for each in checkers
            if each.conclusion
        ],
        **{name: lists[name] for name in ("passages", "context", "repeats", "withdrawn")},
        unlisted_sources=0,
        withdrawn_since=0,
        comments=_open_comments(session, topic.id),
        sources=[
            SourceView.of(
                summary,
                finished_by=decisions[summary.id].readers("finished"),
                finished_earlier_by=decisions[summary.id].earlier_readers(),
                begun_by=decisions[summary.id].readers("reading"),
                set_aside_by=decisions[summary.id].readers("set_aside"),
                withdrawn_by=(withdrawal := withdrawals.get(summary.id)) and withdrawal.user.name,
                withdrawn_at=withdrawal and withdrawal.at,
            )
            for summary in summaries(session, member, documents)
        ],
    )


def _list_of(passage: Passage) -> str:
    if any(vote.evidence for vote in passage.votes):
        return "passages"
    return "repeats" if any(vote.repeats for vote in passage.votes) else "context"


def _open_comments(session: Session, topic_id: int) -> list[CommentView]:
    query = select(Comment).join(Document).where(Document.topic_id == topic_id, ~Comment.resolved)
    comments = session.scalars(query.order_by(Comment.id))
    return [CommentView.of(each, by=each.user.name, topic_id=topic_id) for each in comments]
