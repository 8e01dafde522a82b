"""Moves checkers' work from a source to its new reading, wherever a sentence is the same in both."""

from collections import defaultdict

from sqlalchemy import Row, delete, select
from sqlalchemy.orm import Session

from evidesk.jobs.erasure import enqueue_scrub
from evidesk.learning.revisions import lock_members, raise_revision, served_version
from evidesk.storage.tables import Document, HistoryEntry, Label, Member, Reading, Sentence, Source
from evidesk.storage.tables.record import Comment, Withdrawal

StoredSentence = Row[int, int, str]
"""A sentence's index, start and text."""


def carry_over(session: Session, old: Source, new: Source, user_id: int) -> None:
    """What can't be moved stays on the old source, which is withdrawn. Call with the story locked."""
    twins = _twins(_sentences(session, old), _sentences(session, new))
    is_same_text = len(twins) == old.sentence_count == new.sentence_count
    successors = dict(
        session.execute(select(Document.topic_id, Document.id).filter_by(source_id=new.id)).all()
    )
    documents = session.execute(select(Document.topic_id, Document.id).filter_by(source_id=old.id)).all()
    members = lock_members(session, Member.topic_id.in_(successors))
    was_used, left_in_all = False, 0
    for topic_id, old_id in documents:
        new_id, moved, left = successors[topic_id], 0, 0
        for member in (each for each in members if each.topic_id == topic_id):
            if reading := session.get(Reading, (member.id, old_id)):
                counts = _move_labels(session, member, reading, new_id, twins, is_same_text)
                was_used, moved, left = True, moved + counts[0], left + counts[1]
        for comment in session.scalars(select(Comment).filter_by(document_id=old_id)).all():
            was_used = True
            if comment.index in twins:
                comment.document_id, comment.index = new_id, twins[comment.index][0]
        left_in_all += left
        after = {"title": new.title, "carried_over": moved, "not_carried_over": left}
        session.add(
            HistoryEntry(
                topic_id=topic_id, user_id=user_id, kind="read_again", document_id=new_id, after=after
            )
        )

    key, old.source_key = old.source_key, None
    session.flush()
    new.source_key = key
    # It may have been withdrawn while it was being read again.
    if withdrawal := session.get(Withdrawal, old.id):
        session.add(
            Withdrawal(
                source_id=new.id, user_id=withdrawal.user_id, reason=withdrawal.reason, at=withdrawal.at
            )
        )
    if not was_used:
        session.execute(delete(Source).filter_by(id=old.id))
        enqueue_scrub(session)
    elif withdrawal is None:
        outcome = (
            "Labels that remain here are on sentences that read differently now."
            if left_in_all
            else "All labels were carried over."
        )
        session.add(
            Withdrawal(source_id=old.id, user_id=user_id, reason=f"The file was read again. {outcome}")
        )


def _move_labels(
    session: Session,
    member: Member,
    reading: Reading,
    new_id: int,
    twins: dict[int, tuple[int, int]],
    is_same_text: bool,
) -> tuple[int, int]:
    """Gives the numbers of labels moved and left."""
    revision = raise_revision(session, member, "other")
    # Finishing says that the rest is no evidence, which nobody has said of text that is new.
    state = "reading" if reading.state == "finished" and not is_same_text else reading.state
    session.add(
        Reading(
            member_id=member.id,
            document_id=new_id,
            state=state,
            wording=reading.wording,
            opening_version=served_version(member),
            suggested=reading.suggested if state == "finished" else None,
            finished_revision=reading.finished_revision if state == "finished" else None,
        )
    )
    reading.state = "set_aside"
    own = select(Label).filter_by(member_id=member.id, document_id=reading.document_id)
    labels = session.scalars(own.where(Label.evidence.is_not(None))).all()
    movable = [label for label in labels if label.index in twins]
    for label in movable:
        index, shift = twins[label.index]
        label.document_id, label.index, label.revision = new_id, index, revision
        if label.quote_start is not None and label.quote_end is not None:
            label.quote_start, label.quote_end = label.quote_start + shift, label.quote_end + shift
    return len(movable), len(labels) - len(movable)


def _sentences(session: Session, source: Source) -> dict[str, list[StoredSentence]]:
    by_text = defaultdict(list)
    places = select(Sentence.index, Sentence.start, Sentence.text).filter_by(source_id=source.id)
    for place in session.execute(places.order_by(Sentence.index)):
        by_text[place.text].append(place)
    return by_text


def _twins(
    old: dict[str, list[StoredSentence]], new: dict[str, list[StoredSentence]]
) -> dict[int, tuple[int, int]]:
    """For each old index, the new one and how far the offsets move.

    A sentence that now occurs more or less often is left out, since which is which would be a guess.
    """
    return {
        before[0]: (after[0], after[1] - before[1])
        for text, places in old.items()
        if len(new.get(text, ())) == len(places)
        for before, after in zip(places, new[text], strict=True)
    }
