"""What goes into a comparison, and what comes out. It imports no model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from evidesk.arrays import Floats
from evidesk.sources import SentenceKind

FindingKind = Literal["differs", "not_found", "unsure", "agrees", "nothing_to_check"]


@dataclass(frozen=True, slots=True)
class SourceSentence:
    text: str
    """A row's cells are separated by tabs."""
    block: int = 0
    kind: SentenceKind = "text"
    columns: tuple[str, ...] | None = None
    speaker: str | None = None


@dataclass(frozen=True)
class Source:
    id: int
    title: str | None
    sentences: Sequence[SourceSentence]
    vectors: Floats
    """A row for each sentence, from `load_multilingual_encoder`, which read table rows with their headers."""
    language: str | None = None


@dataclass(frozen=True)
class Statement:
    text: str
    context: tuple[str, ...] = ()
    """The draft's earlier sentences that it leans on, in their order."""
    cited: tuple[int, ...] = ()
    """The sources that the writer cites for it."""
    language: str = "en"
    before: tuple[str, ...] = field(default=(), repr=False)
    """The sentences just before it. Only selection reads them, so they are no part of a finding's key."""


@dataclass(frozen=True)
class Passage:
    """A sentence or row of a source, with the text around it."""

    source_id: int
    title: str | None
    index: int
    text: str
    speaker: str | None = None
    columns: tuple[str, ...] | None = None
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Mark:
    """The words in question in a source's sentence. In a row they are the cell of `column`."""

    source_id: int
    index: int
    start: int
    end: int
    column: int | None = None


@dataclass(frozen=True)
class Reason:
    kind: str
    start: int
    end: int
    """The statement's words in question, in code points."""
    text: str
    marks: tuple[Mark, ...] = ()
    exact: bool = False
    """It comes from an exact comparison, and not from a model's reading."""


@dataclass(frozen=True)
class Gloss:
    """Words for the reader, which can't round or do sums. They go after the source's figure."""

    mark: Mark
    text: str


@dataclass(frozen=True)
class Selection:
    """A statement with its passages, best first. It holds all that judging reads."""

    statement: Statement
    passages: tuple[Passage, ...]
    reasons: tuple[Reason, ...] = ()
    """What the exact comparisons found."""
    signals: Mapping[str, float] = field(default_factory=dict)
    quoted: tuple[Passage, ...] = ()
    """Other sentences that the reasons quote, such as the row that a figure was taken from."""
    uncited: "Selection | None" = None
    """If these passages are from the cited sources, and the whole pile has others, those."""
    glosses: tuple[Gloss, ...] = ()


@dataclass(frozen=True)
class Finding:
    finding: FindingKind
    risk: float
    reasons: tuple[Reason, ...] = ()
    passages: tuple[Passage, ...] = ()
