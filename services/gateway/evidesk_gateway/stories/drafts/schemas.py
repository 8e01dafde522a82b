from datetime import datetime
from typing import Literal

from pydantic import Field

from evidesk.sources import SentenceKind
from evidesk.storage.tables import SourceStatus
from evidesk.storage.tables.stories import Cue
from evidesk_gateway.core.schemas import LARGEST_ID, Body, View


class DraftSummary(View):
    id: int
    number: int = Field(description="1 for the first version.")
    status: SourceStatus
    error: str | None
    warning: str | None = Field(description="What is missing from the text.")
    filename: str | None
    created_at: datetime


class DraftSentenceView(View):
    index: int
    text: str
    block: int = Field(description="Sentences with the same number form one paragraph.")
    kind: SentenceKind
    speaker: str | None
    warning: str | None = Field(description="Why it may not say what the file says.")
    cues: list[Cue] = Field(description="Why it is offered as a claim. Empty if it isn't.")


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
    change: Literal["changed", "removed"] | None = Field(description="What a revised draft did to it.")
