"""Each function expects the member to be locked, and gives the revision to answer with."""

from sqlalchemy.orm import Session

from evidesk.errors import ConflictError
from evidesk.revisions import raise_revision, served_version
from evidesk.storage.tables import Label, Member, Reading, ReadingState, Stance

Decision = tuple[bool | None, Stance | None, str | None]
"""Evidence, stance and note."""

NO_LABEL: Decision = (None, None, None)


def write_label(
    session: Session, member: Member, document_id: int, index: int, decision: Decision, seen: int | None
) -> int:
    """`seen` is the label's revision as the caller last saw it: 0 for no label, None to overwrite."""
    label = session.get(Label, (member.id, document_id, index))
    current = (label.evidence, label.stance, label.note) if label else NO_LABEL
    revision = label.revision if label else 0
    # Checked before the conflict, so that a retry of a write that did arrive succeeds.
    if decision == current:
        return revision
    if seen not in (None, revision) and not (seen == 0 and current == NO_LABEL):
        raise ConflictError(f"This label was changed elsewhere: it is at revision {revision}, not {seen}.")

    finished = _reading(session, member, document_id).state == "finished"
    revision = raise_revision(session, member, "finished label" if finished else "label")
    label = label or Label(member_id=member.id, document_id=document_id, index=index)
    label.evidence, label.stance, label.note = decision
    label.revision = revision
    session.add(label)
    return revision


def close(session: Session, member: Member, document_id: int, state: ReadingState) -> int:
    """Finishes a document or sets it aside."""
    reading = _reading(session, member, document_id)
    before, reading.state = reading.state, state
    if state == "finished" != before:
        reading.finished_revision = raise_revision(session, member, "finish")
    elif before == "finished" != state:
        raise_revision(session, member, "other")
    return member.revision


def reopen(session: Session, member: Member, document_id: int, state: ReadingState) -> int:
    """Undoes `state`, if the document is in it."""
    reading = session.get(Reading, (member.id, document_id))
    if reading and reading.state == state:
        return close(session, member, document_id, "reading")
    return member.revision


def _reading(session: Session, member: Member, document_id: int) -> Reading:
    reading = session.get(Reading, (member.id, document_id))
    if reading is None:
        reading = Reading(
            member_id=member.id,
            document_id=document_id,
            state="reading",
            opening_version=served_version(member),
        )
        session.add(reading)
    return reading
