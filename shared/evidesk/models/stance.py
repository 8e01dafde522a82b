"""Suggests whether a sentence supports or contradicts a claim, with the reader that findings use."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.special import log_expit

from evidesk.encoder.language import is_english
from evidesk.models.reader import ENGLISH, Inference, load_reader
from evidesk.models.reader_heads import load_heads, pair_states
from evidesk.settings import Settings

# The log odds that a stance needs, chosen so that few sentences that decide nothing get one.
_SUPPORTS_FROM, _CONTRADICTS_FROM = 0.5, 1.0
# The rest of the opinion is the checkpoint's own classifier's.
_SHARE_OF_HEADS = 0.5

Stance = Literal["supports", "contradicts"]


def needs(claim: str, sentences: Sequence[str], settings: Settings) -> list[str]:
    """The hub's models that `stances` would use: none in a language that the reader wasn't measured in."""
    return (
        [ENGLISH] if settings.stances and sentences and is_english([claim]) and is_english(sentences) else []
    )


def stances(claim: str, sentences: Sequence[str], settings: Settings) -> list[Stance | None]:
    """Gives each sentence's stance, or None unless the model is sure. The sentences are from one text."""
    if not needs(claim, sentences, settings):
        return [None] * len(sentences)
    return [decide(each) for each in load_reader(ENGLISH, settings).read([(claim, s) for s in sentences])]


def decide(inference: Inference | None) -> Stance | None:
    if inference is None:
        return None
    wrong, against = (
        load_heads().of_states(name, pair_states(inference)) for name in ("wrong", "contradicted")
    )
    fitted = np.array([log_expit(-wrong), *(log_expit(wrong) + log_expit([-against, against]))])
    supports, neither, contradicts = _SHARE_OF_HEADS * fitted + (1 - _SHARE_OF_HEADS) * inference.logits
    if contradicts - np.logaddexp(supports, neither) > _CONTRADICTS_FROM:
        return "contradicts"
    return "supports" if supports - np.logaddexp(contradicts, neither) > _SUPPORTS_FROM else None
