"""What every corpus reader gives."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

LabelSet = Literal["aligned", "paper"]


@dataclass(frozen=True)
class GoldDocument:
    title: str
    sentences: tuple[str, ...]
    evidence: frozenset[int]
    blocks: tuple[int, ...] = ()
    """The number of each sentence's paragraph, where the corpus has paragraphs."""


@dataclass(frozen=True)
class GoldTopic:
    """Documents are in the order in which a simulated checker reads them."""

    id: str
    claim: str
    documents: tuple[GoldDocument, ...]
    split: str = "test"
    passages: tuple[str, ...] = ()
    """The evidence as it was marked, before it was cut into sentences, where the corpus gives that."""


@dataclass(frozen=True)
class GoldPair:
    """A sentence judged against a claim, with no document around it."""

    claim: str
    sentence: str
    evidence: bool
    split: str


@dataclass(frozen=True)
class Selection:
    """Which topics a reader should segment, and how it should label them."""

    labels: LabelSet = "aligned"
    split: str | None = None
    ids: Collection[str] = ()

    def includes(self, topic_id: str, split: str) -> bool:
        return self.split in (None, split) and (not self.ids or topic_id in self.ids)
