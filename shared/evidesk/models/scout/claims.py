"""What a claim's own wording tells: a statement or a broad topic, a question, a report of speech."""

import re

import numpy as np

from evidesk.encoder.language import is_english
from evidesk.models.scout import cues
from evidesk.models.scout.context import Signals
from evidesk.models.scout.words import words_of

_LEAD_IN = re.compile(
    r"^\W*(?:(?:fact[- ]?check|claim|check|verify|question|true or false|rumou?r)\s*[:\N{EN DASH}\N{EM DASH}]"
    r"|is it true that\b)\s*",
    re.IGNORECASE,
)
# Fact checkers begin with "Says" where the speaker is not in doubt.
_BARE_SAYS = re.compile(r"^(?:[^:]{0,30}:)?\W*says\b", re.IGNORECASE)
_QUESTION_MARKS = "?？؟"


def plain_claim(claim: str) -> str:
    """Without the lead-in and the question mark that only ask for it to be checked."""
    claim = _LEAD_IN.sub("", claim).strip() or claim
    return claim if _is_open_question(claim) else claim.strip(f"{_QUESTION_MARKS}¿ ") or claim


def claim_signals(claim: str) -> Signals:
    """Each has one value. `claim` is a plain one."""
    words = words_of(claim)
    speech = bool(cues.SPEECH.search(_BARE_SAYS.sub("", claim), 2))
    # That somebody made a proposal is a statement.
    proposal = bool(cues.PROPOSAL.search(cues.QUOTATION.sub("", claim).strip())) and not cues.SPEECH.search(
        claim
    )
    # A proposal or a bare subject is a broad topic, however many words and dates it has.
    detail = not proposal and len(words) > 2
    values = {
        "proposal": proposal,
        "subject": len(words) <= 2,
        "figure": detail and any(word[0].isdigit() for word in words),
        "length": detail * np.log(np.clip(len(words), 3, 12) / 3),
        "past": not proposal and bool(cues.PAST.search(claim)),
        "present": not proposal and bool(cues.PRESENT.search(claim)),
        "judgement": bool(cues.JUDGEMENT.search(claim)),
        "foreign": detail and not is_english([claim]),
        "speech": speech,
        "open question": _is_open_question(claim),
    }
    return {name: np.array([value], float) for name, value in values.items()}


def _is_open_question(claim: str) -> bool:
    """It asks who or when, and so asserts nothing that a sentence could repeat."""
    return claim.endswith(tuple(_QUESTION_MARKS)) and bool(cues.QUESTION_WORD.search(claim))
