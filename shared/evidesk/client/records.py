"""The gateway's answers. A newer gateway may add fields and states, so states are plain strings."""

from datetime import datetime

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


class Topic(Record):
    id: int
    claim: str
    model: str
    role: str
    created_at: datetime
    progress: Progress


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


class Sentence(Record):
    """`start` and `end` slice the document's text."""

    index: int
    start: int
    end: int
    text: str
    kind: str
    page: int | None


class Document(DocumentSummary):
    text: str
    sentences: list[Sentence]


class Suggestion(Record):
    index: int
    score: float
    suggested: bool


class Suggestions(Record):
    model: str
    version: int
    stale: bool
    """Newer scores are on their way."""
    scored: bool
    """False while there are no scores at all, and each is given as 0."""
    notice: str | None
    sentences: list[Suggestion]


class Label(Record):
    index: int
    evidence: bool
    stance: str | None
    note: str | None
    revision: int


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
