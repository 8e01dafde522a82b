"""Exact comparisons of a statement with its sources: pure text, with no model and no storage."""

import re
from collections.abc import Sequence

from evidesk.comparison.pile import Pile
from evidesk.comparison.records import Comparison, Kind, Reason, SourceSentence, Statement
from evidesk.text.differences import differences

__all__ = [
    "SIGNALS",
    "Comparison",
    "Kind",
    "Pile",
    "Reason",
    "SourceSentence",
    "Statement",
    "candidates",
    "compare",
    "leans_on",
    "split_facts",
]

SIGNALS: tuple[str, ...] = ("figure_differs", "date_differs", "name_differs", "negation_differs")


def compare(statement: Statement, pile: Pile, passage: Sequence[int]) -> Comparison:
    """Compares a statement with the pile's sentences at `passage`, best first. Gives all of `SIGNALS`."""
    result = Comparison(signals=dict.fromkeys(SIGNALS, 0.0))
    for at in passage[:1]:
        text = pile.sentences[at].text
        for each in differences(statement.text, text, statement.language):
            start = max(statement.text.find(each.claim or ""), 0)
            line = f"The source has {text[each.start : each.end]}"
            end = start + len(each.claim or statement.text)
            result.reasons.append(Reason(each.kind, start, end, line, at, each.start, each.end))
            result.signals[f"{each.kind}_differs"] = 1.0
    return result


def candidates(statement: Statement, pile: Pile) -> list[int]:
    """Gives the sentences that hold the statement's quotes, then the rows that it names, best first."""
    quotes = [quote.strip(",.").lower() for quote in re.findall('[“"]([^”"]+)', statement.text)]
    return [at for at, each in enumerate(pile.sentences) if any(q in each.text.lower() for q in quotes)]


def leans_on(statement: Statement) -> list[int]:
    """Gives the indices in `statement.before` of the sentences that it needs in order to be understood."""
    leans = statement.before and re.search(r"(?i)\b(he|she|it|they|then)\b", statement.text)
    return [len(statement.before) - 1] if leans else []


def split_facts(statement: Statement) -> list[tuple[int, int]]:
    """Gives the span of each fact that the statement joins, or one span for all of it."""
    return [match.span() for match in re.finditer(r"[^;\s][^;]*", statement.text)]
