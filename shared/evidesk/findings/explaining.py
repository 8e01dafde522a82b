"""What a finding shows: the words that the reader doubts, and the passages worth a look."""

import re

import numpy as np

from evidesk import comparison
from evidesk.arrays import Floats, Indexes
from evidesk.findings.pile import terms
from evidesk.findings.records import FindingKind, Mark, Passage, Reason, Selection

_MOST_SHOWN = 3
# How far, in log odds, a word may be below the most doubted one and still be marked with it.
_MARGIN = 1.0
_TELLING = ("no", "not", "will")
_LINES = {
    "differs": "The source seems to differ on “{}”",
    "not_found": "No passage was found for “{}”",
    "unsure": "The passages may not back “{}”",
}


def meaning_reason(selection: Selection, finding: FindingKind, spans: Indexes, doubts: Floats) -> Reason:
    """`doubts` has the log odds that each token is wrong. The line names the fact that fails."""
    statement = selection.statement
    start, end = _doubted_words(statement.text, spans, doubts)
    facts = comparison.split_facts(comparison.Statement(statement.text, language=statement.language))
    first, last = next(((a, b) for a, b in facts if a <= start < b and len(facts) > 1), (start, end))
    fact = statement.text[first:last]
    nearest = max(selection.passages, key=lambda each: len(terms(each.text) & terms(fact)))
    passage = nearest if len(facts) > 1 else selection.passages[0]
    marks = (Mark(passage.source_id, passage.index, 0, len(passage.text)),) if finding == "differs" else ()
    return Reason("meaning", start, end, _LINES[finding].format(fact.strip(' .,;"“”')), marks)


def shown_passages(selection: Selection, reasons: tuple[Reason, ...]) -> tuple[Passage, ...]:
    """The best passage, those that add much of the statement, and those that a reason marks."""
    marked = {(mark.source_id, mark.index) for reason in reasons for mark in reason.marks}
    missing = terms(selection.statement.text)
    shown: list[Passage] = []
    for each in (*selection.passages, *selection.quoted):
        added = missing & terms(each.text)
        adds = len(added) > 1 or any(term[0].isdigit() for term in added)
        if not shown or (adds and len(shown) < _MOST_SHOWN) or (each.source_id, each.index) in marked:
            shown.append(each)
            missing -= added
    return tuple(shown)


def _doubted_words(text: str, spans: Indexes, doubts: Floats) -> tuple[int, int]:
    """The run of whole words around the most doubted token."""
    words = [word.span() for word in re.finditer(r"[$£€]?\w+(?:[.,'’-]\w+)*%?", text)] or [(0, len(text))]
    scores = [
        doubts[(spans[:, 0] < end) & (spans[:, 1] > start)].max(initial=-np.inf) for start, end in words
    ]
    # "Than" alone would tell the checker nothing.
    tells = [bool(terms(text[start:end])) or text[start:end].lower() in _TELLING for start, end in words]
    first = last = max(range(len(words)), key=lambda at: (tells[at], scores[at]))
    least = min(scores[first] - _MARGIN, 0)
    while first > 0 and scores[first - 1] > least:
        first -= 1
    while last + 1 < len(words) and scores[last + 1] > least:
        last += 1
    return words[first][0], words[last][1]
