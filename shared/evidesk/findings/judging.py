"""Judges statements on their passages."""

import hashlib
from collections.abc import Sequence

from scipy.special import softmax

from evidesk.findings.records import Finding, FindingKind, Reason, Selection
from evidesk.models import stance
from evidesk.settings import Settings
from evidesk.text.rows import with_headers


def key(selection: Selection) -> str:
    """Selections with one key get the same finding. A release that judges otherwise changes every key."""
    return hashlib.sha256(ascii(selection).encode()).hexdigest()


def needs(selections: Sequence[Selection], settings: Settings) -> list[str]:
    """The hub's models that `judge` would use."""
    return [stance.ENGLISH] if any(each.passages for each in selections) else []


def judge(selections: Sequence[Selection], settings: Settings) -> list[Finding]:
    return [_judge(each, settings) for each in selections]


def _judge(selection: Selection, settings: Settings) -> Finding:
    text = selection.statement.text
    if not selection.passages:
        return Finding("not_found", 1.0, (Reason("meaning", 0, len(text), "No source says this"),))
    premise = " ".join(with_headers(each.text, each.columns) for each in selection.passages)
    logits = stance.inference_model(stance.ENGLISH, settings).logits([(text, premise)])
    entailment, _, contradiction = softmax(logits[0])
    finding: FindingKind = "agrees" if entailment > 0.5 else "differs" if contradiction > 0.5 else "unsure"
    return Finding(finding, float(1 - entailment), (), selection.passages)
