"""How a statement hangs together: the facts that it joins, and the sentences that it leans on."""

from collections.abc import Sequence
from itertools import takewhile

from evidesk.comparison.parsed import Parsed
from evidesk.comparison.words import Span

_FEWEST_WORDS = 3
_FURTHEST_BACK = 4


def facts_in(text: Parsed) -> list[Span]:
    """Splits at a semicolon or a word such as "and", where each side has enough to check."""
    whole = (*text.quotes, *text.figures, *text.dates)
    inside = {at for span in whole for at in range(span.first + 1, span.last)}
    items = (*text.names, *text.figures, *text.dates)
    ends, starts = {item.last for item in items}, {item.first for item in items}
    weights = [0]
    for word in text.words:
        weights.append(weights[-1] + (word.is_content or word.key[:1].isdecimal()))
    facts, first = [], 0
    for at in range(1, len(text.words)):
        joiner = text.starting("joiner", at)
        has_comma = "," in text.gap(at)
        is_list = joiner and at in ends and joiner.last in starts and not has_comma
        # Without a comma, "and" mostly joins two words.
        fewest = _FEWEST_WORDS + bool(text.starting("and", at) and not has_comma)
        is_enough = min(weights[at] - weights[first], weights[-1] - weights[at + 1]) >= fewest
        if (joiner or ";" in text.gap(at)) and at not in inside and not is_list and is_enough:
            facts.append(Span(first, at))
            first = joiner.last if joiner else at
    return [*facts, Span(first, len(text.words))] if text.words else []


def antecedents(text: Parsed, before: Sequence[Parsed]) -> list[int]:
    """Goes back from a sentence that points at something until one that stands on its own."""
    found: list[int] = []
    for at in range(len(before) - 1, max(len(before) - _FURTHEST_BACK, 0) - 1, -1):
        if not _lacks_subject(text) and (found or not _refers_back(text)):
            break
        found.insert(0, at)
        text = before[at]
    return found


def _unquoted(text: Parsed) -> list[int]:
    quoted = {at for quote in text.quotes for at in range(quote.first, quote.last)}
    return [at for at in range(len(text.words)) if at not in quoted]


def _lacks_subject(text: Parsed) -> bool:
    """Tells whether "it", "she" or "that" comes before anything that it could stand for."""
    outside = _unquoted(text)
    lead = list(takewhile(lambda at: not text.words[at].is_content, outside))
    if not outside or any(text.starting("pronoun", at) or text.starting("pointer", at) for at in lead):
        return True
    opens_with_name = any(name.first in outside[:2] and not name.is_doubtful for name in text.names)
    return text.attribution is not None and text.attribution.is_pronoun and not opens_with_name


def _refers_back(text: Parsed) -> bool:
    """Finds "of them", "that winter", "since then", "Weeks later", and a bare "The group has"."""
    outside = _unquoted(text)
    dangling = [marker for marker in text.markers("pronoun") if not text.joined(marker.last)]
    openers = [marker for marker in text.markers("opener") if marker.first in outside[:3]]
    times = [
        marker
        for marker in text.markers("pointer")
        if any(text.starting(kind, marker.last) for kind in ("unit", "month", "before_year"))
        and text.words[marker.last].is_content
    ]
    if not set(outside).isdisjoint(
        marker.first for marker in (*dangling, *openers, *times, *text.markers("link"))
    ):
        return True
    is_definite = text.starting("article", outside[0]) and not text.starting("indefinite", outside[0])
    return bool(is_definite) and not text.names and len(text.stems) <= 5
