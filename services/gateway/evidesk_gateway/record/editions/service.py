from sqlalchemy import func, select
from sqlalchemy.orm import Session

from evidesk.errors import NotFoundError
from evidesk.sources import opening_words
from evidesk.storage.tables import Document, HistoryEntry, Member, Sentence, Topic, User
from evidesk.storage.tables.record import Edition, EditionFile
from evidesk_gateway.core.history import record
from evidesk_gateway.record.editions.freezing import Frozen
from evidesk_gateway.record.editions.schemas import EditionView
from evidesk_gateway.record.editions.shared import Withheld
from evidesk_gateway.sources.documents.confidential import protect_editions


def editions_of(session: Session, topic_id: int) -> list[EditionView]:
    editions = select(Edition).filter_by(topic_id=topic_id).order_by(Edition.number)
    return [EditionView.of(edition) for edition in session.scalars(editions)]


def store_edition(session: Session, frozen: Frozen) -> None:
    last = select(func.max(HistoryEntry.id)).filter_by(topic_id=frozen.edition.topic_id)
    edition = Edition(**frozen.edition.model_dump(), history_id=session.scalar(last))
    session.add(edition)
    session.flush()
    session.add_all(
        EditionFile(edition_id=edition.id, format=format, content=content)
        for format, content in frozen.files.items()
    )
    protect_editions(session, session.get_one(Topic, edition.topic_id).story_id)


def is_on_team(session: Session, user: User, topic_id: int) -> bool:
    own = select(Member.id).where(Member.topic_id == topic_id, Member.user_id == user.id, Member.active)
    return session.scalar(own) is not None


def readable_edition(session: Session, user: User, topic_id: int, number: int) -> Edition:
    """Finds an edition of one of the user's topics, or one that is shared with the newsroom."""
    edition = session.scalar(select(Edition).filter_by(topic_id=topic_id, number=number))
    if edition is None or not (edition.shared or is_on_team(session, user, topic_id)):
        raise NotFoundError(f"There is no edition {number} of topic {topic_id}.")
    return edition


def withheld_from(session: Session, edition: Edition) -> Withheld:
    # From the history, so that removing a withdrawn source doesn't bring its quotes back.
    steps = select(HistoryEntry.document_id, HistoryEntry.after).filter_by(
        topic_id=edition.topic_id, kind="withdrawal"
    )
    latest = dict(session.execute(steps.order_by(HistoryEntry.id)).all())
    first_sentences = (
        select(Document.id, Sentence.text)
        .join(Sentence, Sentence.source_id == Document.source_id)
        .where(Document.topic_id == edition.topic_id, Sentence.index == 0)
    )
    return Withheld(
        edition.confidential,
        withdrawn={id_ for id_, after in latest.items() if id_ and after and after["reason"]},
        opening_words={id_: opening_words(text) for id_, text in session.execute(first_sentences)},
    )


def share(session: Session, member: Member, edition: Edition, *, shared: bool) -> None:
    """Also shares later editions, or hides earlier ones, so that none is seen without its corrections."""
    reach = Edition.number >= edition.number if shared else Edition.number <= edition.number
    changing = select(Edition).where(Edition.topic_id == edition.topic_id, reach, Edition.shared != shared)
    for each in session.scalars(changing.order_by(Edition.number)).all():
        each.shared = shared
        before, after = ({"edition": each.number, "shared": state} for state in (not shared, shared))
        record(session, each.topic_id, member.user_id, "edition", before, after)
