"""A claim's wordings. Labels, conclusions and the verdict hold the number of the one they were made for."""

import re
import unicodedata

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError
from evidesk.storage.tables import Topic
from evidesk.storage.tables.record import Wording

# A figure is one token, so that "1.5" and "1. 5" differ while "12%" and "12 %" don't.
_TOKEN = re.compile(r"\.?\d+(?:[.,]\d+)*|[^\W\d]+|\S")


def same_wording(one: str, other: str) -> bool:
    """True if two claims differ at most in spacing, an opening capital or a final full stop.

    Elsewhere case can carry the meaning: "mW" and "MW", "us" and "US", "may" and "May".
    """
    return _tokens(one) == _tokens(other)


def reword(session: Session, topic: Topic, claim: str) -> None:
    """Gives the topic its next wording. Going back to an earlier one makes its work current again."""
    session.merge(Wording(topic_id=topic.id, number=topic.wording, claim=topic.claim))
    earlier = wordings_of(session, topic.id)
    same = (number for number, text in earlier.items() if same_wording(text, claim))
    topic.wording, topic.model_claim = next(same, max(earlier) + 1), claim


def seen_wording(session: Session, topic: Topic, number: int | None) -> int:
    """Gives the wording that a write was made for, and refuses one that the claim has never had."""
    if number is None or number == topic.wording:
        return topic.wording
    if session.get(Wording, (topic.id, number)) is None:
        raise BadInputError(f"This claim has never had wording {number}. It is at wording {topic.wording}.")
    return number


def wordings_of(session: Session, topic_id: int) -> dict[int, str]:
    return dict(session.execute(select(Wording.number, Wording.claim).filter_by(topic_id=topic_id)).all())


def _tokens(claim: str) -> list[str]:
    tokens = _TOKEN.findall(unicodedata.normalize("NFC", claim))
    if tokens and tokens[0].istitle():
        tokens[0] = tokens[0].lower()
    return tokens[:-1] if tokens[-1:] in (["."], ["。"]) else tokens
