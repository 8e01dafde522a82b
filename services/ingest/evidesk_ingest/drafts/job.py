"""The job that splits a draft into sentences, and carries the story's claims over to it."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session, undefer

from evidesk.errors import TooLargeError
from evidesk.jobs.lease import Lease
from evidesk.learning.revisions import lock_story
from evidesk.sources import Extracted, NewSource
from evidesk.storage.changes import announce
from evidesk.storage.tables import Topic
from evidesk.storage.tables.stories import (
    DRAFT_TOO_LONG,
    MAX_DRAFT_CHARACTERS,
    MAX_DRAFT_SENTENCES,
    Draft,
    DraftSentence,
    Statement,
)
from evidesk.stories.findings import enqueue_findings
from evidesk.text.rows import with_headers
from evidesk_ingest.assembly import TOO_MANY_CHARACTERS, TOO_MANY_SENTENCES
from evidesk_ingest.drafts.cues import cues_in
from evidesk_ingest.drafts.revisions import Revision
from evidesk_ingest.extract import extract


def read_draft(lease: Lease) -> None:
    with lease.database.read() as session:
        draft = session.get(Draft, lease.target, options=[undefer(Draft.content)])
        if draft is None or draft.status != "processing":
            return
        before = _current_sentences(session, draft.story_id)
        claims = select(Topic, Statement).outerjoin(Statement).where(Topic.story_id == draft.story_id)
        statements = [statement for _, statement in session.execute(claims) if statement]
    extracted = _extract(draft)
    sentences = _sentences(extracted)
    texts = [each["text"] for each in sentences]
    revision = Revision(before, texts)
    # The answers are kept, so the slow matching is done before the story is locked.
    for statement in statements:
        revision.follow(statement.wording, statement.sentence)

    with lease.publish() as session:
        lock_story(session, draft.story_id)
        # Versions that were sent together may be read in any order. The one sent last is the story's draft.
        newer = select(Draft.id).filter_by(story_id=draft.story_id, status="ready").where(Draft.id > draft.id)
        if not session.scalar(newer.limit(1)):
            if (current := _current_sentences(session, draft.story_id)) != before:
                revision = Revision(current, texts)
            for topic, statement in session.execute(claims).all():
                if statement:
                    statement.sentence = revision.follow(statement.wording, statement.sentence)
                elif (index := revision.find(topic.claim)) is not None:
                    session.add(Statement(topic_id=topic.id, sentence=index, wording=texts[index]))
        ready = {"status": "ready", "content": None, "sentences": sentences, "warning": extracted.warning}
        session.execute(update(Draft).filter_by(id=draft.id).values(ready))
        enqueue_findings(session, draft.story_id)
        announce(session, "draft", story_id=draft.story_id)


def mark_draft_failed(session: Session, draft_id: int, cause: str) -> None:
    failed = update(Draft).filter_by(id=draft_id, status="processing")
    failed = failed.values(status="failed", error=cause, content=None)
    if story_id := session.scalar(failed.returning(Draft.story_id)):
        announce(session, "draft", story_id=story_id)


def _current_sentences(session: Session, story_id: int) -> list[str]:
    ready = select(Draft.sentences).filter_by(story_id=story_id, status="ready")
    return [each["text"] for each in session.scalar(ready.order_by(Draft.id.desc()).limit(1)) or []]


def _extract(draft: Draft) -> Extracted:
    try:
        return extract(NewSource(draft.filename, draft.content, "file" if draft.filename else "text"))
    except TooLargeError as error:
        # A source's limits are higher, and a draft cut down to them would be refused again.
        if str(error) in (TOO_MANY_SENTENCES, TOO_MANY_CHARACTERS):
            raise TooLargeError(DRAFT_TOO_LONG) from error
        raise


def _sentences(extracted: Extracted) -> list[DraftSentence]:
    if len(extracted.sentences) > MAX_DRAFT_SENTENCES:
        raise TooLargeError(DRAFT_TOO_LONG)
    sentences: list[DraftSentence] = []
    # Counted as it grows, since each row of a table repeats the headers.
    characters = 0
    for sentence in extracted.sentences:
        text = " ".join(with_headers(extracted.text[sentence.start : sentence.end], sentence.columns).split())
        characters += len(text)
        if characters > MAX_DRAFT_CHARACTERS:
            raise TooLargeError(DRAFT_TOO_LONG)
        sentences.append(
            DraftSentence(
                text=text,
                block=sentence.block,
                kind=sentence.kind,
                speaker=sentence.speaker,
                warning=sentence.warning,
                cues=cues_in(text, extracted.language, is_heading=sentence.kind == "heading"),
            )
        )
    return sentences
