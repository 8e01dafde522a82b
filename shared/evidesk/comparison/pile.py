"""All the sentences of a story's sources, indexed by their words."""

from collections.abc import Sequence

from evidesk.comparison.records import SourceSentence


class Pile:
    """Make one for a set of sources and keep it, since it remembers what it has parsed."""

    def __init__(self, sentences: Sequence[SourceSentence]) -> None:
        self.sentences = sentences
