"""A draft's sentences as statements."""

from collections.abc import Collection, Mapping, Sequence

from evidesk import comparison
from evidesk.findings.records import Statement

_BEFORE = 5


def statements_of(
    sentences: Sequence[str], cited: Mapping[int, Collection[int]] | None = None, language: str | None = None
) -> list[Statement]:
    """A statement for each sentence. `cited` has the ids of the sources that a sentence cites, by index."""
    statements = []
    for index, text in enumerate(sentences):
        own = comparison.Statement(text, tuple(sentences[max(0, index - _BEFORE) : index]), language or "en")
        context = tuple(own.before[at] for at in sorted(comparison.leans_on(own)))
        sources = tuple(sorted((cited or {}).get(index, ())))
        statements.append(Statement(text, context, sources, own.language, own.before))
    return statements
