"""Confirming that a revision has fixed a sentence, which brings its claims up to date with it."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Document, Label, Query, Topic, User
from evidesk.storage.tables.queries import UNSETTLED
from evidesk.storage.tables.stories import Statement
from evidesk.stories.copies import copies_of_draft
from evidesk.stories.findings import current_draft
from evidesk.text.wording import plain
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.schemas import MAX_CLAIM_CHARACTERS
from evidesk_gateway.core.wordings import same_wording
from evidesk_gateway.reading.labels.service import Decision, write_label
from evidesk_gateway.record.evidence.accepted import accepted_sentences, counted_documents
from evidesk_gateway.stories.claims import outdate_work
from evidesk_gateway.stories.drafts.schemas import InDraft
from evidesk_gateway.stories.drafts.service import tie
from evidesk_gateway.stories.queries.service import made_as_proposed, queries_of, set_state, text_now
from evidesk_gateway.topics.service import change_topic


def mark_fixed(session: Session, query: Query, user: User) -> None:
    """Evidence carries over only to the very words that were proposed, and once no query on them is left.

    Call with the story locked.
    """
    draft = current_draft(session, query.story_id)
    together = [
        each
        for each in queries_of(session, query.story_id)
        if each.sentence == query.sentence and (query.sentence is not None or each is query)
    ]
    made = made_as_proposed(together, draft)
    changes = [each for each in together if each.id in made and each.state != "dropped"]
    for each in changes if query in changes else [query]:
        set_state(session, each, user, "fixed")
    now = text_now(query, draft)
    if query not in changes or any(each.state in UNSETTLED for each in together):
        return
    if draft and now and query.sentence is not None:
        place = InDraft(draft_id=draft.id, sentence=query.sentence)
        tied = select(Topic, Statement).join(Statement).order_by(Topic.id)
        tied = tied.where(Topic.story_id == query.story_id, Statement.sentence == query.sentence)
        for topic, statement in session.execute(tied).all():
            if _changes_only_as_proposed(topic, statement, query) and len(now) <= MAX_CLAIM_CHARACTERS:
                _bring_up_to_date(session, user, topic, now, place, changes)


def _changes_only_as_proposed(topic: Topic, statement: Statement, query: Query) -> bool:
    """A claim in a checker's own words, or whose context has changed too, needs a person to look at it."""
    return (
        plain(statement.wording) == plain(query.wording)
        and same_wording(plain(topic.claim), plain(statement.wording))
        and statement.leaned_on is None
        and statement.stood_under is None
    )


def _bring_up_to_date(
    session: Session, user: User, topic: Topic, claim: str, place: InDraft, changes: Sequence[Query]
) -> None:
    """The new words were taken from what contradicted the old, or from a change's own passage."""
    copies = copies_of_draft(session, topic.story_id).excluded
    counted = counted_documents([topic.id], copies)
    sources = dict(session.execute(select(Document.id, Document.source_id).where(counted)).all())
    passages = {(each.source_id, each.source_sentence) for each in changes}
    supporting = [
        each
        for each in accepted_sentences(session, counted)
        if not each.outdated and not each.agreed.disputed
        if "contradicts" in each.stances or (sources[each.document_id], each.sentence) in passages
    ]
    member = membership(session, user, topic.id, "editor")
    change_topic(session, member, claim, topic.model)
    outdate_work(session, member, place)
    tie(session, topic, user, place)
    session.flush()
    member = membership(session, user, topic.id, "editor", lock=True)
    for each in supporting:
        own = session.get(Label, (member.id, each.document_id, each.sentence))
        kept = (own.note, own.quote_start, own.quote_end) if own else (None, None, None)
        write_label(session, member, each.document_id, each.sentence, Decision(True, "supports", *kept), None)
