"""Where one sentence differs from a claim that stands alone."""

from evidesk.comparison import Pile, Reason, SourceSentence, Statement, compare
from evidesk.comparison.case import Case
from evidesk.comparison.lexicon import keys_of, lexicon

_CLOSE = 0.4
_LONGEST = 2_000


def differences(claim: str, sentence: SourceSentence) -> list[Reason]:
    """Gives them in the sentence's order, none overlapping. A sentence about something else has none."""
    if max(len(claim), len(sentence.text)) > _LONGEST:
        return []
    keys = set(keys_of(claim))
    # A claim is too short for a language detector, and is mostly in its source's language or in English.
    language = max((sentence.language, "en"), key=lambda each: len(keys & lexicon(each).function_words))
    statement, pile = Statement(claim, language=language), Pile([sentence])
    if not sentence.columns and Case(statement, pile, [0]).closeness(0) < _CLOSE:
        return []
    kept: list[Reason] = []
    for reason in compare(statement, pile, [0]).reasons:
        overlaps = (
            reason.source_start < each.source_end and each.source_start < reason.source_end for each in kept
        )
        if reason.sentence is not None and not any(overlaps):
            kept.append(reason)
    return sorted(kept, key=lambda reason: reason.source_start)
