from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from evidesk.learning.predictor_schemas import Download
from evidesk.storage.tables import Origin, Role, SourceStatus
from evidesk.storage.tables.stories import StoryRole
from evidesk_gateway.core.schemas import LARGEST_ID, Body, Claim, Page, Storable, View
from evidesk_gateway.reading.suggestions.schemas import Best
from evidesk_gateway.record.reviews.schemas import VerdictView
from evidesk_gateway.stories.drafts.schemas import DraftSummary, InDraft, StatementView
from evidesk_gateway.topics.schemas import Assignment, NewTopic
from evidesk_gateway.topics.search.schemas import EarlierClaim

State = Literal["searching", "no_match", "unread", "supported", "contradicted", "partly", "disputed"]


class StoryTitle(Body):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), Storable]


class StoryProgress(View):
    decided: int = Field(description="How many claims have a stance or a verdict, as they are worded.")
    open_queries: int
    answered_queries: int


class StoryView(View):
    """A writer gets no claims, sources, assignment or review, and counts of only the sent queries."""

    id: int
    title: str
    created_at: datetime
    role: StoryRole
    topic_ids: list[int] = Field(description="One for each claim, oldest first.")
    sources: int
    draft: DraftSummary | None = Field(description="The newest version, whether or not it could be read.")
    # These have defaults, so that the answers which release 0.2.0 remembered can still be given.
    progress: StoryProgress | None = None
    assignment: Assignment | None = None
    last_review: Literal["submit", "approve", "return", "drop"] | None = Field(
        default=None, description="The last step in its review. It may have been worked on since."
    )


class EarlierCheck(EarlierClaim):
    sentence: int = Field(description="The draft's sentence that is like it.")


class SuppliedSource(View):
    id: int
    title: str
    at: datetime


class NewClaim(NewTopic):
    statement: InDraft | None = Field(
        default=None,
        description="Unless given, the sentence of the draft with the claim's very words, if any.",
    )


class ClaimChange(Body):
    claim: Claim | None = None
    statement: InDraft | None = Field(
        default=None,
        description="Also confirms a changed statement. Work done for another sentence becomes outdated.",
    )


class ChecklistItem(View):
    topic_id: int
    claim: str
    state: State = Field(
        description="Only checkers' labels make it `supported`, `contradicted`, `partly` or `disputed`."
    )
    verdict: VerdictView | None = Field(description="Unless it is outdated, show it in place of `state`.")
    best: list[Best] = Field(description="The caller's best undecided passages.")
    repeats: list[Best] = Field(description="Sentences that only repeat the claim.")
    evidence: int = Field(
        description="How many sentences the team has accepted for the claim as it is worded."
    )
    outdated: int = Field(description="How many it accepted for an earlier wording, and has yet to confirm.")
    statement: StatementView | None
    failed_sources: int = Field(description="How many sources could not be read, and so were not searched.")
    undecided_sources: int = Field(description="How many are left out until someone says if they are copies.")
    stale: bool = Field(description="Newer passages are on their way.")
    notice: str | None = Field(description="What is in the way of fresh passages, if anything is wrong.")
    download: Download | None = Field(description="The model files that passages or stances are waiting for.")


class Checklist(Page[ChecklistItem]):
    draft_id: int | None = Field(description="The version of the draft that the statements point into.")


class PileSource(View):
    id: int = Field(description="The source's id. Each claim has a document of its own for it.")
    title: str
    status: SourceStatus
    progress: float
    error: str | None
    author: str | None
    publisher: str | None
    date: str | None
    url: str | None
    origin: Origin
    language: str | None
    ocr: bool
    warning: str | None
    sentence_count: int
    confidential: bool
    withdrawn: str | None = Field(description="Why the team no longer relies on it.")
    is_draft: bool = Field(description="It is a copy of the story's draft, and counts for no claim's state.")
    contains_draft: bool = Field(description="It has most of the sentences of a version of the draft.")
    undecided: bool = Field(description="It counts for no claim until someone says whether it `is_draft`.")


class CopyAnswer(Body):
    is_draft: bool


class Reusable(View):
    id: int
    title: str
    publisher: str | None
    date: str | None
    url: str | None
    sentence_count: int
    used_in: str = Field(description="The title of its story, or the claim of its topic.")


class Reuse(Body):
    source_id: int = Field(ge=0, le=LARGEST_ID)


class MoveOptions(Body):
    keep_team: bool = Field(default=False, description="Adds the topic's team to the story. For its owners.")


class AccessChange(View):
    user_id: int
    name: str
    before: Role | None = Field(description="Their role in the topic now. Null if they can't see it.")
    after: Role | None = Field(description="Null if they will no longer see it.")
    joins_story: bool = Field(
        description="They gain all of the story: its draft, its sources and its claims."
    )


class Move(View):
    access: list[AccessChange] = Field(description="Everyone whose access changes.")
    sources: int = Field(description="How many of the topic's sources are new to the story.")
