"""What the comparisons take and give. Offsets count code points."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["quote", "speaker", "figure", "table", "arithmetic", "date", "name", "strength", "negation"]


@dataclass(frozen=True)
class Statement:
    text: str
    before: tuple[str, ...] = ()
    """The draft's sentences just before it, oldest first. Five are enough."""
    language: str = "en"


@dataclass(frozen=True)
class SourceSentence:
    text: str
    source: int = 0
    """Sentences that follow each other in a pile, with the same number here, are neighbours."""
    title: str = ""
    speaker: str | None = None
    columns: tuple[str, ...] | None = None
    """A row's column headers. Its cells are separated by tabs in the text."""
    language: str = "en"


@dataclass(frozen=True)
class Reason:
    """One difference. `start` and `end` slice the statement."""

    kind: Kind
    start: int
    end: int
    text: str
    """One plain line for the checker."""
    sentence: int | None = None
    """The index in the pile of the sentence that differs. None if the words are in no source."""
    source_start: int = 0
    source_end: int = 0
    cell: int | None = None
    """The column, if that sentence is a row."""

    @property
    def is_difference(self) -> bool:
        """False if it only says that the words were not found."""
        return self.sentence is not None or self.kind == "arithmetic"


@dataclass(frozen=True)
class Gloss:
    """Says a source's figure as the statement does, which may have rounded, converted or worked it out."""

    sentence: int
    start: int
    end: int
    cell: int | None
    text: str


@dataclass
class Comparison:
    reasons: list[Reason] = field(default_factory=list)
    signals: dict[str, float] = field(default_factory=dict)
    """Agreement and difference, by name, each from 0 to 1."""
    glosses: list[Gloss] = field(default_factory=list)
