"""A claim's wordings. Labels, conclusions and the verdict hold the number of the one they were made for."""

import re
import unicodedata

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError
from evidesk.storage.tables import Topic
from evidesk.storage.tables.record import Wording
from evidesk.storage.tables.stories import Statement
from evidesk.text.wording import plain

# A figure is one token, so that "1.5" and "1. 5" differ while "12%" and "12 %" don't.
_TOKEN = re.compile(r"\.?\d+(?:[.,]\d+)*|[^\W\d]+|\S")

EARLIER_WORDS = case(
    (Wording.claim != Topic.claim, Wording.claim),
    else_="The draft’s earlier sentence: " + func.coalesce(Wording.statement, Wording.claim),
)
"""Describes an earlier wording. If the claim has kept its words, it is the sentence that was another."""


def same_wording(one: str, other: str) -> bool:
    """True if two claims differ at most in spacing, an opening capital or a final full stop.

    Elsewhere case can carry the meaning: "mW" and "MW", "us" and "US", "may" and "May".
    """
    return _tokens(one) == _tokens(other)


def reword(session: Session, topic: Topic, claim: str) -> None:
    """Gives the topic its next wording. Going back to an earlier one makes its work current again."""
    tied = _keep_wording(session, topic)
    topic.wording = _earlier(session, topic, claim, tied) or max(wordings_of(session, topic.id)) + 1
    topic.model_claim = claim


def wording_for_sentence(
    session: Session, topic: Topic, index: int, sentence: str, *, is_said_twice: bool
) -> int:
    """The wording that a topic has once it is tied to a sentence of the draft. Call it before tying.

    Work on a claim is work on the sentence that it stood for, and doesn't carry over to another.
    """
    tied, statement = _keep_wording(session, topic), session.get(Statement, topic.id)
    unused = max(wordings_of(session, topic.id)) + 1
    if statement and plain(statement.wording) == plain(sentence):
        # The same words can say something else in another place.
        return topic.wording if statement.sentence == index else unused
    if statement and is_said_twice:
        # Which of the two an earlier wording stood for isn't known.
        return unused
    stands_for = _stands_for(topic.claim, sentence)
    if stands_for == _stands_for(topic.claim, tied):
        return topic.wording
    return _earlier(session, topic, topic.claim, sentence) or (unused if stands_for else topic.wording)


def _keep_wording(session: Session, topic: Topic) -> str | None:
    """Stores the present wording, and gives the sentence that the topic is tied to."""
    tied = session.scalar(select(Statement.wording).filter_by(topic_id=topic.id))
    statement = _stands_for(topic.claim, tied)
    session.merge(Wording(topic_id=topic.id, number=topic.wording, claim=topic.claim, statement=statement))
    return tied


def _earlier(session: Session, topic: Topic, claim: str, sentence: str | None) -> int | None:
    own = select(Wording).filter_by(topic_id=topic.id, statement=_stands_for(claim, sentence))
    wordings = session.scalars(own.order_by(Wording.number.desc())).all()
    return next((each.number for each in wordings if same_wording(each.claim, claim)), None)


def _stands_for(claim: str, sentence: str | None) -> str | None:
    return None if sentence is None or same_wording(plain(claim), plain(sentence)) else plain(sentence)


def seen_wording(session: Session, topic: Topic, number: int | None) -> int:
    """Gives the wording that a write was made for, and refuses one that the claim has never had."""
    if number is None or number == topic.wording:
        return topic.wording
    if session.get(Wording, (topic.id, number)) is None:
        raise BadInputError(f"This claim has never had wording {number}. It is at wording {topic.wording}.")
    return number


def wordings_of(session: Session, topic_id: int) -> dict[int, str]:
    own = select(Wording.number, EARLIER_WORDS).join(Topic).where(Topic.id == topic_id)
    return dict(session.execute(own).all())


def _tokens(claim: str) -> list[str]:
    tokens = _TOKEN.findall(unicodedata.normalize("NFC", claim))
    if tokens and tokens[0].istitle():
        tokens[0] = tokens[0].lower()
    return tokens[:-1] if tokens[-1:] in (["."], ["。"]) else tokens
