"""Each function expects the member to be locked, and gives the revision to answer with."""

from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, insert, select, update
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError, ConflictError
from evidesk.learning.revisions import raise_revision, served_version
from evidesk.storage.changes import announce
from evidesk.storage.tables import Base, Document, Label, Member, Reading, ReadingState, Sentence, Stance
from evidesk_gateway.core.history import record
from evidesk_gateway.core.wordings import seen_wording
from evidesk_gateway.reading.labels.schemas import Span
from evidesk_gateway.reading.suggestions.stances import drop_stances


class Decision(NamedTuple):
    """A label's content, named as its columns are."""

    evidence: bool | None = None
    stance: Stance | None = None
    note: str | None = None
    quote_start: int | None = None
    quote_end: int | None = None
    repeats: bool = False
    context: bool = False


NO_LABEL = Decision()

# Core statements, built once: every label runs them, and the ORM would take longer than the database.
_LABELS, _READINGS = (Base.metadata.tables[table.__tablename__] for table in (Label, Reading))
# A document has labels only once it has a reading, so one query finds both.
_READING_AND_LABEL = (
    select(_READINGS.c.state, *_LABELS.c["revision", "wording", *Decision._fields])
    .outerjoin(
        _LABELS,
        and_(
            _LABELS.c.member_id == _READINGS.c.member_id,
            _LABELS.c.document_id == _READINGS.c.document_id,
            _LABELS.c.index == bindparam("sentence"),
        ),
    )
    .where(_READINGS.c.member_id == bindparam("member"), _READINGS.c.document_id == bindparam("document"))
)
_BEGIN_READING = insert(_READINGS)
_ADD_LABEL = insert(_LABELS)
_CHANGE_LABEL = update(_LABELS).filter_by(
    member_id=bindparam("member"), document_id=bindparam("document"), index=bindparam("sentence")
)


def write_label(
    session: Session,
    member: Member,
    document_id: int,
    index: int,
    decision: Decision,
    seen: int | None,
    wording: int | None = None,
) -> int:
    """Stores a label, or confirms an outdated one that is given again.

    `seen` is the label's revision as the caller last saw it: 0 for no label, None to overwrite.
    `wording` is the claim's as they saw it, which a label that waited offline may have outlived.
    """
    connection = session.connection()
    place = {"member": member.id, "document": document_id, "sentence": index}
    found = connection.execute(_READING_AND_LABEL, place).first()
    stored = found if found and found.revision is not None else None
    current = Decision(*stored[3:]) if stored else NO_LABEL
    revision: int = stored.revision if stored else 0
    wording = seen_wording(session, member.topic, wording)
    in_step = seen in (None, revision) or (seen == 0 and current == NO_LABEL)
    made_for: int = stored.wording if stored else wording
    # The same label for another wording is a confirmation, or the undoing of one.
    confirms = decision == current != NO_LABEL and in_step and wording != made_for
    # Checked before the conflict, so that a retry of a write that did arrive succeeds.
    if decision == current and not confirms:
        return revision
    if not in_step:
        raise ConflictError(f"This label was changed elsewhere: it is at revision {revision}, not {seen}.")

    if found is None:
        connection.execute(_BEGIN_READING, _new_reading(member, document_id))
    finished = found is not None and found.state == "finished"
    revision = raise_revision(session, member, "finished label" if finished else "label")
    # A new note or a narrower quote doesn't say that the stance was thought over.
    if not confirms and _judgement(decision) == _judgement(current):
        wording = made_for
    before = _without_note(index, current, outdated=made_for != member.topic.wording)
    after = _without_note(index, decision, outdated=wording != member.topic.wording)
    values = decision._asdict() | {"revision": revision, "wording": wording}
    if decision.evidence != current.evidence:
        values["decided_revision"] = revision
    if stored:
        connection.execute(_CHANGE_LABEL, place | values)
    else:
        connection.execute(
            _ADD_LABEL, {"member_id": member.id, "document_id": document_id, "index": index, **values}
        )
    if before != after:
        record(session, member.topic_id, member.user_id, "label", before, after, document_id)
    else:
        # Notes stay out of the history, but the checker's other windows have to hear of them.
        announce(session, "label", topic_id=member.topic_id, document_id=document_id, user_id=member.user_id)
    return revision


def require_quote(session: Session, document: Document, index: int, quote: Span) -> None:
    """Refuses a quote that is empty, leaves its sentence, or takes in several cells but not the whole row."""
    which = select(Sentence.start, Sentence.end, Sentence.text, Sentence.kind)
    start, end, text, kind = session.execute(which.filter_by(source_id=document.source_id, index=index)).one()
    if not start <= quote.start < quote.end <= end:
        raise BadInputError(f"A quote has to lie within its sentence, which runs from {start} to {end}.")
    words = text[quote.start - start : quote.end - start]
    if not words.strip():
        raise BadInputError("This quote has only white space.")
    if kind == "row" and "\t" in words and words != text:
        raise BadInputError("A quote from a table is the whole row, or lies within one cell.")


def close(
    session: Session, member: Member, document_id: int, state: ReadingState, wording: int | None = None
) -> int:
    """Finishes a document or sets it aside. Finishing it again confirms an outdated finish."""
    wording = seen_wording(session, member.topic, wording)
    reading = session.get(Reading, (member.id, document_id)) or Reading(**_new_reading(member, document_id))
    session.add(reading)
    before, reading.state = reading.state, state
    confirms = state == "finished" and reading.wording != wording == member.topic.wording
    if state == before and not confirms:
        return member.revision
    if state == "finished":
        reading.wording = wording
        reading.finished_revision = raise_revision(session, member, "finish")
    elif before == "finished":
        raise_revision(session, member, "other")
    if state != "reading":
        drop_stances(session, member, document_id)
    states = {"state": before}, {"state": state}
    record(session, member.topic_id, member.user_id, "reading", *states, document_id)
    return member.revision


def reopen(session: Session, member: Member, document_id: int, state: ReadingState) -> int:
    """Undoes `state`, if the document is in it."""
    reading = session.get(Reading, (member.id, document_id))
    if reading and reading.state == state:
        return close(session, member, document_id, "reading")
    return member.revision


def _new_reading(member: Member, document_id: int) -> dict[str, Any]:
    opening = served_version(member)
    return {
        "member_id": member.id,
        "document_id": document_id,
        "state": "reading",
        "opening_version": opening,
    }


def _judgement(decision: Decision) -> Decision:
    return decision._replace(note=None, quote_start=None, quote_end=None)


def _without_note(index: int, decision: Decision, *, outdated: bool) -> dict[str, Any]:
    """What the history keeps of a label."""
    start, end = decision.quote_start, decision.quote_end
    quote = end and {"start": start, "end": end}
    rare: dict[str, Any] = {"quote": quote, "repeats": decision.repeats, "context": decision.context}
    rare["outdated"] = outdated and decision != NO_LABEL
    usual = {"index": index, "evidence": decision.evidence, "stance": decision.stance}
    return usual | {name: value for name, value in rare.items() if value}
