"""The gateway's answers. A newer gateway may add fields and states, so states are plain strings."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore")


class Account(Record):
    id: int
    name: str
    admin: bool


class NewAccount(Account):
    token: str = Field(repr=False)


class Part(Record):
    name: str
    up: bool
    notice: str | None = None


class Status(Record):
    parts: list[Part]
    mlflow_url: str | None = None
    """Given to admins only."""


class Progress(Record):
    documents: int
    processing: int
    failed: int
    finished: int
    set_aside: int
    evidence: int


class Verdict(Record):
    rating: str
    summary: str
    by: str
    at: datetime
    revision: int
    outdated: bool
    """Made for an earlier wording of the claim, and not confirmed since."""
    confirmed_by: str | None = None
    """Who said that it holds for a later wording. `by` wrote it."""


class ReviewState(Record):
    status: str = "draft"
    """`draft`, `review` or `approved`."""
    edition: int | None = None
    """The number of the latest edition."""


class Topic(ReviewState):
    id: int
    claim: str
    model: str
    role: str
    created_at: datetime
    progress: Progress
    story_id: int | None = None
    speaker: str | None = None
    date: str | None = None
    url: str | None = None
    verdict: Verdict | None = None
    changed_since_edition: bool = False
    waiting_for: list[str] = []


class AddedDocument(Record):
    id: int
    title: str | None
    status: str
    """`processing`, `ready` or `failed`."""
    error: str | None
    duplicate: bool
    """The topic already had this source, and `id` is that document."""


class DocumentSummary(Record):
    id: int
    topic_id: int
    title: str | None
    status: str
    error: str | None
    author: str | None
    publisher: str | None
    date: str | None
    url: str | None
    filename: str | None
    language: str | None
    warning: str | None
    """What is missing from the text."""
    sentence_count: int
    state: str
    """How far the caller is with it: `unread`, `reading`, `finished` or `set_aside`."""
    evidence: int
    """How many sentences the caller has accepted."""
    origin: str = "unknown"
    """`fetched`, `uploaded`, `pasted` or `unknown`."""
    added_by: str | None = None
    archive_url: str | None = None
    confidential: bool = False
    public_description: str | None = None
    """What stands for a confidential source outside the team."""
    withdrawn: str | None = None
    """Why it was withdrawn."""


class Sentence(Record):
    """`start` and `end` slice the document's text."""

    index: int
    start: int
    end: int
    text: str
    kind: str
    page: int | None
    warning: str | None = None
    """Why it may not say what the original says."""
    speaker: str | None = None
    seconds: float | None = None


class Document(DocumentSummary):
    text: str
    sentences: list[Sentence]


class Suggestion(Record):
    index: int
    score: float
    suggested: bool
    repeats: bool = False
    """It only restates or attributes the claim."""
    stance: str | None = None


class Suggestions(Record):
    model: str
    version: int
    stale: bool
    """Newer scores are on their way."""
    scored: bool
    """False while there are no scores at all, and each is given as 0."""
    notice: str | None
    sentences: list[Suggestion]
    stances_pending: bool = False


class Span(Record):
    start: int
    end: int


class Label(Record):
    index: int
    evidence: bool
    stance: str | None
    note: str | None
    revision: int
    quote: Span | None = None
    repeats: bool = False
    context: bool = False
    outdated: bool = False
    """Made for an earlier wording of the claim. Giving it again confirms it."""


class QueuedDocument(DocumentSummary):
    expected_evidence: float | None


class ReadingQueue(Record):
    items: list[QueuedDocument]
    stale: bool
    notice: str | None


class ModelState(Record):
    model: str
    version: int
    revision: int
    trained_revision: int
    state: str
    """`ready`, `queued`, `training` or `failed`."""
    error: str | None
    fingerprint: dict[str, str]
    """The base, vectors and encoder that the version rests on."""


class ModelVersion(Record):
    version: int
    model: str
    revision: int
    documents: int
    positives: int
    negatives: int
    training_seconds: float
    created_at: datetime
    fingerprint: dict[str, str]
    registration: str
    """In MLflow: `done`, `owed`, or `none` for a version that isn't to be registered."""
    mlflow_uri: str | None
    """Given to admins only."""


class HistoryEntry(Record):
    at: datetime
    by: str | None
    kind: str
    document_id: int | None
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Comment(Record):
    id: int
    index: int
    by: str
    at: datetime
    text: str
    resolved: bool


class Edition(Record):
    topic_id: int
    number: int
    claim: str
    rating: str
    summary: str
    approved_at: datetime
    approved_by: str
    submitted_by: str
    own_work: bool
    correction: str | None
    shared: bool
