"""What the predictor tells the gateway."""

from typing import Literal

from pydantic import BaseModel, Field

from evidesk.catalog import GOOD_MATCH, STRONG_MATCH

Match = Literal["searching", "no_match", "match"]
Strength = Literal["weak", "possible", "strong"]


class Download(BaseModel):
    name: str
    progress: float | None = Field(description="From 0 to 1. Null while the size is unknown.")


class Standing(BaseModel):
    """What every answer with scores says about them."""

    version: int = 0
    stale: bool
    threshold: float = 1.0
    match: Match = "searching"
    untrained: bool = False
    notice: str | None = None
    download: Download | None = None


class Scores(Standing):
    scores: list[float] | None = None
    """None until the document has been scored."""
    repeats: list[int] = []


class SentenceId(BaseModel):
    document_id: int
    index: int


class Hit(SentenceId):
    score: float
    repeats: bool = False
    duplicates: list[SentenceId] = []


class RankingRequest(BaseModel):
    member_ids: list[int] = []
    sentences: int
    without_sources: list[int] = []
    sifting: bool = False
    """Ranks every undecided sentence, with nothing folded, and has all documents read whole."""


class Ranking(Standing):
    expected_evidence: dict[int, float] = {}
    best: list[Hit] = []
    repeats: list[Hit] = []


class Rankings(BaseModel):
    by_member: dict[int, Ranking]


class Hits(BaseModel):
    items: list[Hit]


def threshold_at(level: int, threshold: float) -> float:
    """Each level up halves the odds that a sentence needs in order to be suggested."""
    return threshold / (threshold + (1 - threshold) * 2.0**level)


def strength_of(score: float) -> Strength:
    return "strong" if score >= STRONG_MATCH else "possible" if score >= GOOD_MATCH else "weak"
