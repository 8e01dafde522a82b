"""How a statement hangs together: the facts that it joins, and the sentences that it leans on."""

from collections.abc import Sequence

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
        if not _points_back(text, is_first=not found):
            break
        found.insert(0, at)
        text = before[at]
    return found


def _points_back(text: Parsed, *, is_first: bool) -> bool:
    quoted = {at for quote in text.quotes for at in range(quote.first, quote.last)}
    outside = [at for at in range(len(text.words)) if at not in quoted]
    named = min(
        (name.first for name in text.names if name.first not in quoted and not name.is_doubtful), default=None
    )
    subject = next((at for at in outside if text.words[at].is_content), len(text.words))
    is_attributed = text.attribution is not None and text.attribution.is_pronoun
    if any(
        at <= subject + 1 and (named is None or at < named) and text.starting("pronoun", at) and at < subject
        for at in outside
    ):
        return True
    if is_attributed and (named is None or text.quotes or named > subject + 1):
        return True
    if (
        not outside
        or text.starting("pointer", outside[0])
        or (text.starting("pointer", outside[0] + 1) and outside[0] + 1 < subject)
    ):
        return True
    if not is_first:
        return False
    # "Of them" at the end of a clause, "that winter", "since then".
    dangling = (marker for marker in text.markers("pronoun") if not text.joined(marker.last))
    times = (
        marker
        for marker in text.markers("pointer")
        if text.starting("unit", marker.last)
        or text.starting("month", marker.last)
        or (text.starting("before_year", marker.last) and text.words[marker.last].is_content)
    )
    if any(marker.first not in quoted for marker in (*dangling, *times, *text.markers("link"))):
        return True
    return (
        named is None
        and bool(text.starting("article", outside[0]))
        and not text.starting("indefinite", outside[0])
    )
