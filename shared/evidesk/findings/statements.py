"""A draft's sentences as statements."""

from collections.abc import Collection, Mapping, Sequence

from evidesk.findings.records import Statement


def statements_of(
    sentences: Sequence[str], cited: Mapping[int, Collection[int]] | None = None
) -> list[Statement]:
    """A statement for each sentence. `cited` has the ids of the sources that a sentence cites, by index."""
    return [
        Statement(
            text, tuple(sentences[max(0, index - 1) : index]), tuple(sorted((cited or {}).get(index, ())))
        )
        for index, text in enumerate(sentences)
    ]
