"""What every corpus reader gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GoldDocument:
    title: str
    sentences: tuple[str, ...]
    evidence: frozenset[int]


@dataclass(frozen=True)
class GoldTopic:
    """Documents are in the order in which a simulated checker reads them."""

    id: str
    claim: str
    documents: tuple[GoldDocument, ...]
    split: str = "test"


@dataclass(frozen=True)
class GoldPair:
    """A sentence judged against a claim, with no document around it."""

    claim: str
    sentence: str
    evidence: bool
    split: str
