"""The job that reads a draft, and carries the story's claims and queries over to it."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session, undefer

from evidesk.jobs.lease import Lease
from evidesk.learning.revisions import lock_story
from evidesk.sources import NewSource
from evidesk.storage.changes import announce
from evidesk.storage.tables import Query, Topic
from evidesk.storage.tables.stories import Draft, DraftSentence, Statement
from evidesk.stories.findings import enqueue_findings
from evidesk.stories.writers import tell_writers
from evidesk_ingest.drafts.carrying_over import Move, add_answers
from evidesk_ingest.drafts.reading import read


def read_draft(lease: Lease) -> None:
    with lease.database.read() as session:
        draft = session.get(Draft, lease.target, options=[undefer(Draft.content)])
        if draft is None or draft.status != "processing":
            return
        before = _current_sentences(session, draft.story_id)
        claims = select(Topic, Statement).outerjoin(Statement).where(Topic.story_id == draft.story_id)
        statements = [statement for _, statement in session.execute(claims) if statement]
        queries = _queries(session, draft.story_id)
    new = read(
        NewSource(draft.filename, draft.content, "file" if draft.filename else "text"), queries, before
    )
    move = Move(before, new.sentences, new.language)
    # The answers are kept, so the slow matching is done before the story is locked.
    for wording, index in [(each.wording, each.sentence) for each in statements] + [
        (each.wording, each.sentence) for each in queries
    ]:
        move.revision.follow(wording, index)

    sentences = move.with_origins(new.sentences)

    with lease.publish() as session:
        lock_story(session, draft.story_id)
        queries = _queries(session, draft.story_id)
        # Versions that were sent together may be read in any order. The one sent last is the story's draft.
        newer = select(Draft.id).filter_by(story_id=draft.story_id, status="ready").where(Draft.id > draft.id)
        if not session.scalar(newer.limit(1)):
            if (current := _current_sentences(session, draft.story_id)) != before:
                move = Move(current, new.sentences, new.language)
                sentences = move.with_origins(new.sentences)
            rows = session.execute(claims).all()
            move.carry([statement for _, statement in rows if statement], queries)
            for topic, statement in rows:
                if not statement and (index := move.revision.find(topic.claim)) is not None:
                    session.add(
                        Statement(topic_id=topic.id, sentence=index, wording=new.sentences[index]["text"])
                    )
        add_answers(session, queries, new.answers)
        ready = {"status": "ready", "sentences": sentences, "warning": new.warning}
        session.execute(update(Draft).filter_by(id=draft.id).values(media_type=new.media_type, **ready))
        enqueue_findings(session, draft.story_id)
        announce(session, "draft", story_id=draft.story_id)
        tell_writers(session, draft.story_id)


def mark_draft_failed(session: Session, draft_id: int, cause: str) -> None:
    failed = update(Draft).filter_by(id=draft_id, status="processing")
    failed = failed.values(status="failed", error=cause, content=None)
    if story_id := session.scalar(failed.returning(Draft.story_id)):
        announce(session, "draft", story_id=story_id)
        tell_writers(session, story_id)


def _current_sentences(session: Session, story_id: int) -> list[DraftSentence]:
    ready = select(Draft.sentences).filter_by(story_id=story_id, status="ready")
    return session.scalar(ready.order_by(Draft.id.desc()).limit(1)) or []


def _queries(session: Session, story_id: int) -> Sequence[Query]:
    return session.scalars(select(Query).filter_by(story_id=story_id).order_by(Query.number)).all()
