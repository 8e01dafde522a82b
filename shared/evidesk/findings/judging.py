"""Judges statements on their passages."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from scipy.special import expit

from evidesk.comparison import LONGEST_STATEMENT
from evidesk.encoder.language import is_english
from evidesk.findings.explaining import meaning_reason, shown_passages
from evidesk.findings.premise import pairs_of
from evidesk.findings.records import Finding, FindingKind, Mark, Reason, Selection
from evidesk.findings.signals import all_signals
from evidesk.models.reader import ENGLISH, Inference, Pair, load_reader
from evidesk.models.reader_heads import SHIPPED, Heads, load_heads, token_states
from evidesk.settings import Settings

# A wrong statement that agrees is the worst outcome, so that takes more than even odds.
AGREES_BELOW, FLAGGED_FROM = 0.1, 0.5
_NO_CLAIM_FROM = 0.6

Read = Callable[[Sequence[Pair]], Sequence[Inference | None]]


def key(selection: Selection) -> str:
    """Selections with one key get the same finding. New parameters change every key."""
    return hashlib.sha256(_parameters_digest() + ascii(selection).encode()).hexdigest()


def needs(selections: Sequence[Selection], settings: Settings) -> list[str]:
    """The hub's models that `judge` would use."""
    return [ENGLISH] if any(map(_pairs, _with_uncited(selections))) else []


def judge(selections: Sequence[Selection], settings: Settings) -> list[Finding]:
    return judge_with(selections, lambda pairs: load_reader(ENGLISH, settings).read(pairs), load_heads())


def judge_with(selections: Sequence[Selection], read: Read, heads: Heads) -> list[Finding]:
    pairs = list(dict.fromkeys(pair for each in _with_uncited(selections) for pair in _pairs(each)))
    inferences = dict(zip(pairs, read(pairs) if pairs else [], strict=True))

    def finding(selection: Selection) -> Finding:
        own = judge_one(selection, [inferences[pair] for pair in _pairs(selection)], heads)
        return _with_other_sources(selection, own, finding(selection.uncited)) if selection.uncited else own

    return [finding(each) for each in selections]


def judge_one(selection: Selection, inferences: Sequence[Inference | None], heads: Heads) -> Finding:
    length = len(selection.statement.text)
    if not any(each.isalnum() for each in selection.statement.text):
        return Finding("nothing_to_check", 0.0)
    if not selection.passages:
        return Finding(
            "not_found", 1.0, (Reason("meaning", 0, length, "There is no source to compare it with"),)
        )
    whole, best = inferences or (None, None)
    if not best or length > LONGEST_STATEMENT:
        return _unread(
            selection, "The text is too long to read" if inferences else "The text is not in English", heads
        )
    whole = whole or best
    signals = all_signals(selection, whole, best, heads)
    wrong, contradicted, no_claim = (
        float(expit(heads.of_signals(name, signals))) for name in ("wrong", "contradicted", "no_claim")
    )
    if any(each.kind not in ("negation", "strength") for each in selection.reasons):
        no_claim = 0.0  # It has a quote, a figure, a date or a name.
    risk = wrong * (1 - no_claim)
    if no_claim >= _NO_CLAIM_FROM:
        return Finding("nothing_to_check", risk)
    if wrong < AGREES_BELOW and not _has_difference(selection):
        return Finding("agrees", risk, (), shown_passages(selection, ()))
    differs = contradicted >= 0.5 or _has_difference(selection)
    kind: FindingKind = "unsure" if risk < FLAGGED_FROM else "differs" if differs else "not_found"
    doubts = heads.of_states("wrong_word", token_states(whole))
    reasons = selection.reasons or (meaning_reason(selection, kind, whole.spans, doubts),)
    return Finding(kind, risk, reasons, shown_passages(selection, reasons))


def _unread(selection: Selection, why: str, heads: Heads) -> Finding:
    """Exact comparisons can flag a statement, but can't clear it."""
    risk = float(expit(heads.of_signals("wrong_unread", selection.signals)))
    note = Reason(
        "unread", 0, len(selection.statement.text), f"{why}, so only figures, quotes and names were compared"
    )
    kind: FindingKind = "differs" if _has_difference(selection) and risk >= FLAGGED_FROM else "unsure"
    return Finding(kind, risk, selection.reasons or (note,), shown_passages(selection, selection.reasons))


def _has_difference(selection: Selection) -> bool:
    """Whether an exact comparison found something else in a source, and didn't merely miss something."""
    return bool(selection.signals.get("any_differs"))


def _with_other_sources(selection: Selection, cited: Finding, other: Finding) -> Finding:
    """What the cited sources say stands, unless they are silent or another source backs the statement."""
    if cited.finding in ("agrees", "nothing_to_check"):
        return cited
    backing = next((each for each in other.passages if each.source_id not in selection.statement.cited), None)
    if other.finding != "agrees" or backing is None:
        return other if cited.finding == "not_found" and other.finding == "differs" else cited
    verb = "may not" if cited.finding == "unsure" else "doesn't"
    mark = Mark(backing.source_id, backing.index, 0, len(backing.text))
    line = f"The cited source {verb} back this, but {backing.title or 'another source'} does"
    reason = Reason("citation", 0, len(selection.statement.text), line, (mark,))
    passages = tuple(dict.fromkeys((backing, *cited.passages, *other.passages)))
    return replace(cited, reasons=(reason, *cited.reasons), passages=passages)


def _pairs(selection: Selection) -> tuple[Pair, ...]:
    """What the reader is to read: nothing in a language that it wasn't measured in."""
    if not selection.passages or selection.statement.language != "en":
        return ()
    pairs = pairs_of(selection)
    return pairs if is_english([selection.statement.text]) and is_english([pairs[1][1]]) else ()


def _with_uncited(selections: Sequence[Selection]) -> list[Selection]:
    return [*selections, *(each.uncited for each in selections if each.uncited)]


@cache
def _parameters_digest() -> bytes:
    return hashlib.sha256(SHIPPED.read_bytes()).digest()
