"""The gateway's answers about stories."""

from datetime import datetime

from evidesk.client.records import Record, Verdict


class DraftSummary(Record):
    id: int
    number: int
    status: str
    """`processing`, `ready` or `failed`."""
    error: str | None
    warning: str | None
    """What is missing from the text."""


class DraftSentence(Record):
    index: int
    text: str
    speaker: str | None
    cues: list[str]
    """Why it is offered as a claim: `figure`, `date`, `name`, `quotation` or `comparison`."""


class Draft(DraftSummary):
    sentences: list[DraftSentence]


class Story(Record):
    id: int
    title: str
    role: str
    created_at: datetime
    topic_ids: list[int]
    sources: int
    draft: DraftSummary | None
    """The newest version, whether or not it could be read."""


class StorySource(Record):
    id: int
    """The source's id, which is not a document's."""
    title: str
    status: str
    error: str | None
    url: str | None
    sentence_count: int
    is_draft: bool
    """It is a copy of the story's draft, and counts for no claim's state."""
    undecided: bool
    """It contains the draft, and counts for no claim until `mark_copy` is called."""


class ReusableSource(Record):
    id: int
    title: str
    url: str | None
    used_in: str
    """The title of its story, or the claim of its topic."""


class Statement(Record):
    sentence: int | None
    text: str | None
    """What the draft says now."""
    wording: str
    """What it said when the claim was tied to it."""
    change: str | None
    """`changed` or `removed`, if a revised draft did that."""


class BestPassage(Record):
    document_id: int
    index: int
    title: str
    text: str
    score: float | None


class ChecklistItem(Record):
    topic_id: int
    claim: str
    state: str
    """`searching`, `no_match`, `unread`, `supported`, `contradicted` or `disputed`."""
    verdict: Verdict | None
    best: list[BestPassage]
    undecided_sources: int
    """How many sources contain the draft, and are left out until `mark_copy` is called."""
    evidence: int
    statement: Statement | None
    stale: bool
    notice: str | None


class AccessChange(Record):
    name: str
    before: str | None
    after: str | None
    """Their role in the topic. None for no access."""
    joins_story: bool


class Move(Record):
    access: list[AccessChange]
    sources: int
    """How many of the topic's sources are new to the story."""
