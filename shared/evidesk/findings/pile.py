"""A story's sources, ready to be searched."""

from collections.abc import Sequence

import numpy as np

from evidesk.findings.records import Passage, Source


class Pile:
    """Build it once for many statements."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.places = [(source, index) for source in sources for index in range(len(source.sentences))]
        vectors = [source.vectors for source in sources if source.sentences]
        self.vectors = np.concatenate(vectors or [np.empty((0, 0))], dtype=np.float32)

    def passage(self, place: int) -> Passage:
        source, index = self.places[place]
        own = source.sentences[index]
        before, after = (
            source.sentences[near].text if 0 <= near < len(source.sentences) else ""
            for near in (index - 1, index + 1)
        )
        return Passage(source.id, source.title, index, own.text, own.speaker, own.columns, before, after)
