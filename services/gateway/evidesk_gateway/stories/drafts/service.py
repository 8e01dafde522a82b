import hashlib
import re
from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from evidesk.errors import ConflictError, NotFoundError, TooLargeError
from evidesk.files.decoding import decode
from evidesk.files.effort import is_quick
from evidesk.files.filetypes import FileType, file_type
from evidesk.jobs.erasure import enqueue_scrub
from evidesk.jobs.queue import Kind, Priority, Queue, enqueue
from evidesk.sources import NewSource
from evidesk.storage.changes import announce
from evidesk.storage.tables import Job, Topic, User
from evidesk.storage.tables.stories import DRAFT_TOO_LONG, MAX_DRAFT_CHARACTERS, Draft, Statement
from evidesk.stories.citing import Cited
from evidesk.stories.findings import current_draft
from evidesk.stories.writers import tell_writers
from evidesk.text.alignment import changed_words
from evidesk.text.wording import plain
from evidesk_gateway.core.history import record
from evidesk_gateway.stories.drafts.schemas import DraftSentenceView, DraftView, Edit, InDraft, StatementView

# Enough for more than the most characters in any encoding.
_COUNTED_BYTES = 4 * MAX_DRAFT_CHARACTERS + 8


def require_short(new: NewSource) -> None:
    """Refuses plain text that is too long. Other files have to be read before their length is known."""
    content = new.content or b""
    if len(content) <= MAX_DRAFT_CHARACTERS:
        return
    if new.form == "text":
        text = content[:_COUNTED_BYTES].decode(errors="ignore")
    elif file_type(content, new.name) in (FileType.TEXT, FileType.MARKDOWN):
        text = re.sub(r"\bdata:\S+", "", decode(content[:_COUNTED_BYTES]))  # Markdown can embed pictures.
    else:
        return
    if len(re.sub(r"\s{2,}", " ", text.strip())) > MAX_DRAFT_CHARACTERS:
        raise TooLargeError(DRAFT_TOO_LONG)


def add_draft(session: Session, story_id: int, new: NewSource) -> Draft:
    """Has the ingest service read a new version. Call with the story locked."""
    session.execute(delete(Draft).filter_by(story_id=story_id, status="failed"))
    last = session.scalar(select(Draft).filter_by(story_id=story_id).order_by(Draft.id.desc()).limit(1))
    sha256 = hashlib.sha256(new.content or b"").hexdigest()
    announce(session, "draft", story_id=story_id)
    tell_writers(session, story_id)
    # One that release 0.2.0 read has no type, no file and no annotations, and is read again.
    if last and last.sha256 == sha256 and (last.media_type or last.status != "ready"):
        return last
    number = last.number + 1 if last else 1
    draft = Draft(story_id=story_id, number=number, filename=new.name, sha256=sha256, content=new.content)
    session.add(draft)
    session.flush()
    enqueue(
        session, Kind.DRAFT, draft.id, Queue.INGEST if is_quick(new) else Queue.INGEST_SLOW, Priority.FIRST
    )
    return draft


def drop_unread_drafts(session: Session, story_id: int) -> None:
    unread = delete(Draft).where(Draft.story_id == story_id, Draft.status != "ready")
    dropped = session.scalars(unread.returning(Draft.id)).all()
    session.execute(delete(Job).where(Job.kind == Kind.DRAFT, Job.target.in_(dropped)))
    if dropped:
        enqueue_scrub(session)


def draft_view(draft: Draft, cited: Sequence[Sequence[Cited]] | None = None) -> DraftView:
    """Without `cited`, no annotation is tied to a source."""
    sentences = []
    for index, sentence in enumerate(draft.sentences):
        own = sentence.get("annotations", [])
        ties = cited[index] if cited else [Cited(None, None, None)] * len(own)
        annotations = [{**each, **tie._asdict()} for each, tie in zip(own, ties, strict=True)]
        was = sentence.get("was", "")
        edits = [
            Edit(start=start, end=end, was=was[slice(*then)])
            for then, (start, end) in (changed_words(was, sentence["text"]) if was else ())
        ]
        more = {"index": index, "annotations": annotations, "edits": edits}
        sentences.append(DraftSentenceView.model_validate({**sentence, **more}))
    return DraftView.of(draft, sentences=sentences)


def sentence_at(session: Session, story_id: int, place: InDraft) -> str:
    draft = current_draft(session, story_id)
    if draft is None or draft.id != place.draft_id:
        raise ConflictError("That is not the story's draft now: it may have been revised. Look at it again.")
    if place.sentence >= len(draft.sentences):
        raise NotFoundError(
            f"There is no sentence {place.sentence}: the indexes end at {len(draft.sentences) - 1}."
        )
    return draft.sentences[place.sentence]["text"]


def tie(session: Session, topic: Topic, user: User, place: InDraft) -> None:
    """Says that this sentence, as it is worded now, makes the topic's claim. Call with the story locked."""
    statement = session.get(Statement, topic.id) or Statement(topic_id=topic.id)
    before, wording = statement.wording, sentence_at(session, topic.story_id, place)
    was_flagged = statement.leaned_on is not None or statement.stood_under is not None
    statement.sentence, statement.wording = place.sentence, wording
    statement.leaned_on = statement.stood_under = None
    session.add(statement)
    if before == wording and not was_flagged:
        announce(session, "statement", topic_id=topic.id)
    else:
        record(
            session, topic.id, user.id, "statement", {"text": before} if before else None, {"text": wording}
        )


def claim_on(session: Session, story_id: int, place: InDraft, claim: str) -> int | None:
    """The id of the topic that already makes this claim of this sentence."""
    wording = plain(sentence_at(session, story_id, place))
    tied = select(Topic.id, Topic.claim, Statement.wording).join(Statement).order_by(Topic.id)
    rows = session.execute(tied.where(Topic.story_id == story_id, Statement.sentence == place.sentence))
    return next(
        (id_ for id_, own, said in rows if (plain(own), plain(said)) == (plain(claim), wording)), None
    )


def verbatim_place(session: Session, story_id: int, claim: str) -> InDraft | None:
    """A sentence that has the claim's very words. Of several, the first that isn't that claim yet."""
    if (draft := current_draft(session, story_id)) is None:
        return None
    words = plain(claim)
    own = [index for index, sentence in enumerate(draft.sentences) if plain(sentence["text"]) == words]
    tied = select(Statement.sentence, Topic.claim).join(Topic).where(Topic.story_id == story_id)
    taken = {index for index, other in session.execute(tied) if plain(other) == words}
    return InDraft(draft_id=draft.id, sentence=min(own, key=taken.__contains__)) if own else None


def draft_and_statements(session: Session, story_id: int) -> tuple[Draft | None, dict[int, StatementView]]:
    """The story's draft, and where it makes each claim, by topic id."""
    own = (
        select(Statement)
        .join(Topic)
        .where(Topic.story_id == story_id)
        .execution_options(populate_existing=True)
    )
    draft = current_draft(session, story_id)
    statements = session.scalars(own).all()
    # On PostgreSQL, a revision can commit between two reads, and the indexes would then be into the new one.
    if current_draft(session, story_id) is not draft:
        return draft_and_statements(session, story_id)
    return draft, {each.topic_id: _statement_view(each, draft) for each in statements}


def _statement_view(statement: Statement, draft: Draft | None) -> StatementView:
    if draft is None or statement.sentence is None:
        return StatementView.of(statement, text=None, change="removed")
    text = draft.sentences[statement.sentence]["text"]
    if plain(text) != plain(statement.wording):
        return StatementView.of(statement, text=text, change="changed")
    return StatementView.of(statement, text=text, change=None if statement.leaned_on is None else "context")
