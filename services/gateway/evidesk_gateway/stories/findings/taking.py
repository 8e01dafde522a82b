"""Taking a finding's passages as evidence. Only this, a person's act, makes a claim and labels of it."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from evidesk.catalog import DEFAULT_MODEL
from evidesk.errors import BadInputError, TooLargeError
from evidesk.storage.changes import announce
from evidesk.storage.tables import Document, Label, Member, Sentence, Stance, Topic, User
from evidesk.storage.tables.findings import Dismissal
from evidesk.storage.tables.stories import Statement
from evidesk.text.wording import plain
from evidesk_gateway.core.access import membership
from evidesk_gateway.core.schemas import MAX_CLAIM_CHARACTERS
from evidesk_gateway.reading.labels.service import Decision, write_label
from evidesk_gateway.stories.claims import outdate_work, require_room
from evidesk_gateway.stories.drafts.schemas import InDraft
from evidesk_gateway.stories.drafts.service import claim_on, tie
from evidesk_gateway.stories.findings.schemas import FindingPassage, FindingView, Take, Taken, TakenLabel
from evidesk_gateway.topics.service import change_topic, create_topic

_STANCES: dict[str | None, Stance] = {"agrees": "supports", "differs": "contradicts"}


def take(session: Session, user: User, story_id: int, draft_id: int, found: FindingView, body: Take) -> Taken:
    """Call with the story locked."""
    if not found.passages:
        raise BadInputError("This finding has no passage to take.")
    positions = body.passages or [at for at, each in enumerate(found.passages) if each.deciding]
    if max(positions) >= len(found.passages):
        raise BadInputError(f"This finding's passages end at position {len(found.passages) - 1}.")
    stance = body.stance if "stance" in body.model_fields_set else _STANCES.get(found.finding)
    newest = session.scalar(select(func.max(Topic.id)).where(Topic.story_id == story_id)) or 0
    member = _claim(session, user, story_id, InDraft(draft_id=draft_id, sentence=found.sentence), found)
    uses = select(Document.source_id, Document.id).filter_by(topic_id=member.topic_id)
    documents = dict(session.execute(uses).all())
    labels = []
    for passage in (found.passages[at] for at in dict.fromkeys(positions)):
        label = TakenLabel(document_id=documents[passage.source_id], index=passage.index)
        own = session.get(Label, (member.id, label.document_id, label.index))
        kept = (own.note, own.quote_start, own.quote_end) if own else (None, *_marked_cell(session, passage))
        write_label(session, member, label.document_id, label.index, Decision(True, stance, *kept), None)
        labels.append(label)
    # A difference stays open beside a supported claim, unless someone has seen it and overruled it.
    overruled = (found.finding, stance) == ("differs", "supports")
    set_dismissed(session, story_id, found.id or "", user if overruled else None)
    return Taken(topic_id=member.topic_id, created=member.topic_id > newest, stance=stance, labels=labels)


def set_dismissed(session: Session, story_id: int, finding_id: str, by: User | None) -> None:
    """None restores the finding. Call with the story locked."""
    session.execute(delete(Dismissal).filter_by(story_id=story_id, finding_id=finding_id))
    if by:
        session.add(Dismissal(story_id=story_id, finding_id=finding_id, user_id=by.id))
    announce(session, "findings", story_id=story_id)


def _marked_cell(session: Session, passage: FindingPassage) -> tuple[int, int] | tuple[None, None]:
    """The quote for a row with one cell in question, so that a report shows which it is."""
    spans = {(mark.start, mark.end) for mark in passage.marks}
    if not passage.columns or len(spans) != 1:
        return None, None
    start, end = spans.pop()
    if not (words := passage.text[start:end]).strip() or "\t" in words:
        return None, None
    row = select(Sentence.start).filter_by(source_id=passage.source_id, index=passage.index)
    offset = session.scalars(row).one()
    return offset + start, offset + end


def _claim(session: Session, user: User, story_id: int, place: InDraft, found: FindingView) -> Member:
    """Gives the user's member, locked, in the claim that has the sentence's very words."""
    if topic_id := claim_on(session, story_id, place, found.text):
        # The finding was made where the sentence stands now, so taking it settles a changed context too.
        tie(session, session.get_one(Topic, topic_id), user, place)
        return membership(session, user, topic_id, "editor", lock=True)
    if len(found.text) > MAX_CLAIM_CHARACTERS:
        raise TooLargeError(f"A claim can have {MAX_CLAIM_CHARACTERS:,} characters. Split this sentence.")
    if member := _revised_claim(session, user, story_id, place):
        change_topic(session, member, found.text, member.topic.model)
        outdate_work(session, member, place)
    else:
        require_room(session, story_id)
        member = create_topic(session, user, found.text, DEFAULT_MODEL, story_id)
        # So the model knows what "it" is, and nobody has to reword the sentence.
        member.topic.model_claim = " ".join([*found.context, found.text])[-MAX_CLAIM_CHARACTERS:]
    tie(session, member.topic, user, place)
    session.flush()
    return membership(session, user, member.topic_id, "editor", lock=True)


def _revised_claim(session: Session, user: User, story_id: int, place: InDraft) -> Member | None:
    """The claim that had this sentence's words before a revision. Any editor may bring it up to date."""
    tied = select(Topic, Statement.wording).join(Statement).order_by(Topic.id)
    for topic, wording in session.execute(
        tied.where(Topic.story_id == story_id, Statement.sentence == place.sentence)
    ).all():
        if plain(topic.claim) == plain(wording):
            return membership(session, user, topic.id, "editor")
    return None
