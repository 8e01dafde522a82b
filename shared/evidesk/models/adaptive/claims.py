"""What tells a specific statement of fact from a broad topic."""

import re

import numpy as np

from evidesk.models.adaptive.context import Signals
from evidesk.models.adaptive.terms import words_of

# A proposal or a value judgement is a broad topic, however many names and dates it has.
_OPINION = re.compile(
    r"\b(?:should|shouldn|ought|must be|(?:un)?justified|immoral|(?:un)?acceptable)\b|^this house\b", re.I
)
_PAST = re.compile(r"was|were|had|did|fell|rose|won|lost|made|became|began|took|left|grew|said|\w{3,}ed")


def claim_signals(claim: str) -> Signals:
    words = words_of(claim)
    values = {
        "figure": any(word[0].isdigit() for word in words),
        "names": min(len(re.findall(r"(?<=\s)[A-Z]", claim)), 3),
        "length": np.log(np.clip(len(words), 4, 24) / 4),
        "past": any(_PAST.fullmatch(word) for word in words),
    }
    opinion = bool(_OPINION.search(claim.strip()))
    signals = {name: np.array([0 if opinion else value], float) for name, value in values.items()}
    return signals | {"opinion": np.array([opinion], float)}
