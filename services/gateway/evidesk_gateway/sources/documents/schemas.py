from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from evidesk.sources import MAX_SENTENCES, SentenceKind
from evidesk.storage.tables import Origin, ReadingState, SourceStatus, Stance
from evidesk_gateway.core.schemas import Body, Line, Url, View


class Details(Body):
    """In a change, a field that is left out stays, and null clears it."""

    title: Line | None = None
    author: Line | None = None
    publisher: Line | None = None
    date: Line | None = None
    url: Url | None = None
    archive_url: Url | None = None


class SourceChange(Details):
    confidential: bool = False
    public_description: Line | None = None


class NewDocument(Details):
    """Give `text`, `sentences` or `url`. Beside either of the first two, `url` is only cited, not fetched."""

    text: str | None = None
    sentences: Annotated[list[str], Field(min_length=1, max_length=MAX_SENTENCES)] | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.text is not None and self.sentences is not None:
            raise ValueError("Give `text` or `sentences`, not both")
        if self.text is None and self.sentences is None:
            if self.url is None:
                raise ValueError("Give `text`, `sentences` or `url`")
        elif not any(part.strip() for part in self.sentences or [self.text or ""]):
            raise ValueError("The text is empty")
        return self


class Added(View):
    id: int
    title: str | None
    status: SourceStatus
    error: str | None
    duplicate: bool = Field(description="The topic already had this source, and `id` is that document.")
    retried: bool = Field(default=False, description="That document had failed, and is being tried again.")
    table: Literal["rows", "documents"] | None = Field(
        default=None,
        description="How its table was read: as the rows of one source, or as a list of documents.",
    )


class Summary(View):
    id: int
    topic_id: int
    source_id: int
    title: str | None
    status: SourceStatus
    progress: float
    error: str | None
    author: str | None
    publisher: str | None
    date: str | None
    url: str | None
    archive_url: str | None
    confidential: bool = Field(default=False, description="Outside the team, nothing identifies it.")
    public_description: str | None = Field(default=None, description="What stands for it there.")
    origin: Origin = Field(description="`unknown` for a source that release 0.1.0 stored.")
    fetched_from: str | None = Field(
        description="Where it was downloaded from, even if `url` was edited since."
    )
    added_by: str | None
    filename: str | None
    media_type: str | None
    sha256: str | None = Field(description="Of the original, which can be downloaded when this is set.")
    retrieved_at: datetime | None
    language: str | None = Field(description="ISO 639-1.")
    ocr: bool
    warning: str | None = Field(description="What is missing from the text of a document that is ready.")
    withdrawn: str | None = Field(description="Why it is no longer relied on.")
    older_reading: bool = Field(
        description="An older release read it, and `…/read-again` may read it better."
    )
    replaces_id: int | None = Field(
        description="The `source_id` of the older reading that this one replaces."
    )
    sentence_count: int
    state: ReadingState | Literal["unread"] = Field(description="How far the caller is with it.")
    evidence: int = Field(description="How many sentences the caller has accepted.")


class LeftBehind(View):
    """A label on a sentence that the new reading doesn't have."""

    document_id: int
    index: int
    text: str
    checker: str
    evidence: bool
    stance: Stance | None


# Not models, since making thousands of those for each answer is slow.
class _Sentence(TypedDict):
    index: int
    start: int
    end: int
    block: Annotated[int, Field(description="Sentences with the same number form one paragraph.")]
    kind: SentenceKind
    page: int | None
    last_page: Annotated[int | None, Field(description="Set if it ends on a later page than it starts on.")]
    warning: Annotated[str | None, Field(description="Why it may not say what the original says.")]
    speaker: str | None
    sent: Annotated[str | None, Field(description="When a chat message was sent, as its export spells it.")]
    seconds: Annotated[float | None, Field(description="Where it starts in a recording.")]


class SentenceView(_Sentence):
    """`start` and `end` count Unicode code points of the document's text."""

    text: str
    columns: Annotated[list[str] | None, Field(description="A table row's headers. Tabs separate its cells.")]


class CompactSentence(_Sentence):
    header: Annotated[int | None, Field(description="The place of a table row's headers in `headers`.")]


class DocumentView(Summary):
    text: str
    sentences: list[SentenceView]


class CompactDocument(Summary):
    """Gives each table's headers and each sentence's text only once."""

    text: str
    headers: list[list[str]]
    sentences: list[CompactSentence]
