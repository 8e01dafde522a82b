"""Suggests whether a sentence supports or contradicts a claim, by natural language inference.

Such models call most real evidence neutral, so entailment is weighed against contradiction alone.
"""

from collections.abc import Sequence
from typing import Literal

from evidesk.encoder.language import is_english
from evidesk.models.reader import ENGLISH, MULTILINGUAL, Inference, load_reader
from evidesk.settings import Settings

# How far apart the log odds of entailment and contradiction must be. The multilingual model errs more.
_SURE = {ENGLISH: 3.0, MULTILINGUAL: 4.0}

Stance = Literal["supports", "contradicts"]


def needs(claim: str, sentences: Sequence[str], settings: Settings) -> list[str]:
    """The hub's models that `stances` would use."""
    return [_model_for(claim, sentences)] if settings.stances and sentences else []


def stances(claim: str, sentences: Sequence[str], settings: Settings) -> list[Stance | None]:
    """Gives each sentence's stance, or None unless the model is sure. The sentences are from one text."""
    if not settings.stances or not sentences:
        return [None] * len(sentences)
    name = _model_for(claim, sentences)
    return [decide(name, each) for each in load_reader(name, settings).read([(claim, s) for s in sentences])]


def decide(name: str, inference: Inference | None) -> Stance | None:
    if inference is None:
        return None
    entailment, _, contradiction = inference.logits
    if abs(entailment - contradiction) < _SURE[name]:
        return None
    return "supports" if entailment > contradiction else "contradicts"


def _model_for(claim: str, sentences: Sequence[str]) -> str:
    return ENGLISH if is_english([claim]) and is_english(sentences) else MULTILINGUAL
