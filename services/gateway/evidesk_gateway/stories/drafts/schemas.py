from datetime import datetime
from typing import Literal

from pydantic import Field

from evidesk.sources import MAX_ITEMS, SentenceKind
from evidesk.storage.tables import SourceStatus
from evidesk.storage.tables.stories import AnnotationKind, Cue
from evidesk_gateway.core.schemas import LARGEST_ID, Body, Url, View


class DraftSummary(View):
    id: int
    number: int = Field(description="1 for the first version.")
    status: SourceStatus
    error: str | None
    warning: str | None = Field(description="What is missing from the text.")
    filename: str | None
    created_at: datetime


class AnnotationView(View):
    """A footnote, comment or link of the draft."""

    kind: AnnotationKind
    text: str
    url: str | None
    by: str | None = Field(description="A comment's author, as the file names them.")
    source_id: int | None = Field(
        description="The source in the pile that it names. Always null for a writer."
    )
    page: int | None
    seconds: int | None = Field(description="The time in a recording that it gives.")


class MissingSource(View):
    text: str
    url: str | None
    sentences: list[int] = Field(description="The sentences that cite it.")


class Links(Body):
    urls: list[Url] = Field(min_length=1, max_length=MAX_ITEMS)


class Edit(View):
    start: int = Field(description="The new words, in code points of the sentence's text. There may be none.")
    end: int
    was: str


class DraftSentenceView(View):
    index: int
    text: str
    block: int = Field(description="Sentences with the same number form one paragraph.")
    kind: SentenceKind
    speaker: str | None
    warning: str | None = Field(description="Why it may not say what the file says.")
    cues: list[Cue] = Field(description="Why it is offered as a claim. Empty if it isn't.")
    label: str | None = Field(default=None, description="A list item's number or bullet.")
    annotations: list[AnnotationView]
    was: str | None = Field(
        default=None, description="What the version before said, if this one changed it. Empty if it is new."
    )
    edits: list[Edit] = Field(description="The words that differ from `was`.")


class DraftView(DraftSummary):
    sentences: list[DraftSentenceView]


class InDraft(Body):
    draft_id: int = Field(
        ge=0, le=LARGEST_ID, description="If the draft has been revised since, the answer is 409."
    )
    sentence: int = Field(ge=0)


class StatementView(View):
    """Where the draft makes a claim."""

    sentence: int | None = Field(description="Its index in the story's draft.")
    text: str | None = Field(description="What the draft says now.")
    wording: str = Field(description="What the draft said when the claim was tied to it.")
    change: Literal["changed", "removed", "context"] | None = Field(
        description="What a revised draft did to it. `context`: a sentence that it leans on has changed."
    )
    leaned_on: str | None = Field(description="What that sentence said.")
    stood_under: str | None = Field(description="Its heading when it was tied, if it is under another now.")
