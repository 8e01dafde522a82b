"""Writers of queries expect the story to be locked."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError, NotFoundError, TooLargeError
from evidesk.storage.tables import Query, Source, Topic, User, utc_now
from evidesk.storage.tables.queries import MAX_REPLIES, UNSETTLED, QueryState, Reply
from evidesk.storage.tables.stories import Draft, Statement
from evidesk.stories.findings import current_draft
from evidesk.stories.queries import reads_as_proposed
from evidesk.stories.writers import announce_query
from evidesk_gateway.core.history import record
from evidesk_gateway.sources.documents.quoting import lines_on, note_titles
from evidesk_gateway.stories.drafts.service import sentence_at
from evidesk_gateway.stories.queries.schemas import (
    MAX_QUERIES,
    NewQuery,
    ProposedChange,
    Queries,
    QueryView,
    ReplyView,
    Selection,
    SourcePassage,
)


def queries_of(session: Session, story_id: int, *, for_writer: bool = False) -> Sequence[Query]:
    own = select(Query).filter_by(story_id=story_id).order_by(Query.number)
    return session.scalars(own.where(Query.sent_at.is_not(None)) if for_writer else own).all()


def find_query(session: Session, story_id: int, query_id: int, *, for_writer: bool = False) -> Query:
    query = session.scalar(select(Query).filter_by(id=query_id, story_id=story_id))
    if query is None or (for_writer and query.sent_at is None):
        raise NotFoundError(f"This story has no query {query_id}.")
    return query


def add_query(session: Session, story_id: int, user: User, new: NewQuery) -> Query:
    number = (session.scalar(select(func.max(Query.number)).filter_by(story_id=story_id)) or 0) + 1
    if number > MAX_QUERIES:
        raise TooLargeError(f"A story can have {MAX_QUERIES:,} queries at most.")
    query = Query(story_id=story_id, number=number, sentence=new.sentence, user_id=user.id, replies=[])
    query.wording, query.source_titles, query.state = sentence_at(session, story_id, new), {}, "open"
    word(session, query, new.text, new.change or new.selection)
    if new.passage:
        size = select(Source.sentence_count).filter_by(id=new.passage.source_id, story_id=story_id)
        if new.passage.index >= (session.scalar(size) or 0):
            raise NotFoundError("This story's sources have no such passage.")
        query.source_id, query.source_sentence = new.passage.source_id, new.passage.index
    if new.send:
        require_discreet(session, story_id, [query])
        query.sent_at = utc_now()
    session.add(query)
    session.flush()
    note_change(session, query, user, "asked")
    return query


def word(session: Session, query: Query, text: str, about: Selection | None) -> None:
    """Gives a query its text, the words that it is about, and its change if `about` is one."""
    start, end = (about.start, about.end) if about else (0, len(query.wording))
    replacement = about.text if isinstance(about, ProposedChange) else None
    if not start <= end <= len(query.wording):
        raise BadInputError(f"The words have to lie within the sentence, which ends at {len(query.wording)}.")
    if replacement == query.wording[start:end]:
        raise BadInputError("The proposed change leaves the sentence as it is.")
    if replacement is None and not (text and query.wording[start:end].strip()):
        raise BadInputError("A query needs a text and words to be about, or else a proposed change.")
    query.text, query.start, query.end, query.replacement = text, start, end, replacement
    note_titles(session, query)


def send(session: Session, story_id: int, user: User, ids: Sequence[int]) -> None:
    queries = [find_query(session, story_id, id_) for id_ in ids]
    require_discreet(session, story_id, queries)
    for query in queries:
        if query.sent_at is None and query.state in UNSETTLED:
            query.sent_at = utc_now()
            note_change(session, query, user, "sent")


def require_discreet(session: Session, story_id: int, queries: Sequence[Query]) -> None:
    """A source may have become confidential since a finding put its name and words into a query."""
    if found := _naming_confidential(session, story_id, queries):
        raise ConflictError(
            f"Query {found[0].number} quotes a confidential source. Edit it or drop it first."
        )


def _naming_confidential(session: Session, story_id: int, queries: Sequence[Query]) -> list[Query]:
    secret = session.scalars(select(Source).filter_by(story_id=story_id, confidential=True)).all()
    return [
        query
        for query in queries
        if query.sent_at is None and query.state in UNSETTLED
        if any(lines_on(query, source) for source in secret)
    ]


def set_state(session: Session, query: Query, user: User, state: QueryState) -> None:
    if state != query.state:
        query.state = state
        query.closed_by, query.closed_at = (None, None) if state in UNSETTLED else (user.name, utc_now())
        note_change(session, query, user, "reopened" if state == "open" else state)


def add_reply(session: Session, query: Query, user: User, text: str, *, is_writer: bool) -> None:
    """Whoever replies passes the query to the other side."""
    if len(query.replies) >= MAX_REPLIES:
        raise ConflictError(f"A query can have {MAX_REPLIES} replies at most. Write a new one.")
    query.replies.append(Reply(by=user.name, text=text))
    if query.state in UNSETTLED:
        query.state = "answered" if is_writer else "open"
    session.flush()
    note_change(session, query, user, "replied")


def note_change(session: Session, query: Query, user: User, action: str) -> None:
    """Adds to the history of the sentence's claims, and tells open pages."""
    tied = select(Topic.id).join(Statement).where(Topic.story_id == query.story_id)
    if query.sentence is not None:
        for topic_id in session.scalars(tied.where(Statement.sentence == query.sentence)).all():
            record(session, topic_id, user.id, "query", after={"number": query.number, "action": action})
    announce_query(session, query)


def text_now(query: Query, draft: Draft | None) -> str | None:
    return None if draft is None or query.sentence is None else draft.sentences[query.sentence]["text"]


def made_as_proposed(queries: Sequence[Query], draft: Draft | None) -> set[int]:
    """The ids of those whose change the draft has made."""
    by_sentence = defaultdict(list)
    for query in queries:
        by_sentence[query.sentence].append(query)
    return {
        query.id
        for query in queries
        if reads_as_proposed(query, by_sentence[query.sentence], text_now(query, draft))
    }


def views(session: Session, story_id: int, *, for_writer: bool = False) -> Queries:
    draft, queries = current_draft(session, story_id), queries_of(session, story_id, for_writer=for_writer)
    made = made_as_proposed(queries, draft)
    present = set() if for_writer else set(session.scalars(select(Source.id).filter_by(story_id=story_id)))
    held_back = _naming_confidential(session, story_id, queries)
    items = [
        QueryView.of(
            query,
            now=text_now(query, draft),
            change=change_of(query),
            as_proposed=query.id in made,
            held_back=query in held_back,
            passage=SourcePassage(source_id=query.source_id, index=query.source_sentence or 0)
            if query.source_id and query.source_id in present
            else None,
            by=query.user.name,
            replies=[ReplyView.of(reply) for reply in query.replies],
        )
        for query in queries
    ]
    return Queries(items=items, draft_id=draft.id if draft else None)


def view(session: Session, query: Query, *, for_writer: bool = False) -> QueryView:
    return next(
        each for each in views(session, query.story_id, for_writer=for_writer).items if each.id == query.id
    )


def change_of(query: Query) -> ProposedChange | None:
    if query.replacement is None:
        return None
    return ProposedChange(start=query.start, end=query.end, text=query.replacement)
