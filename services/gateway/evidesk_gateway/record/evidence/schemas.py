from datetime import datetime
from typing import Literal

from pydantic import Field

from evidesk.storage.tables import Stance
from evidesk_gateway.core.schemas import View
from evidesk_gateway.reading.labels.schemas import Span
from evidesk_gateway.record.reviews.schemas import MADE_FOR, OUTDATED, CommentView, Standing, VerdictView
from evidesk_gateway.sources.documents.schemas import Summary

Scope = Literal["mine", "team"]


class Signed(View):
    checker: str
    left: bool = Field(description="They are no longer on the team.")
    wording: int
    outdated: bool = Field(description=OUTDATED)
    made_for: str | None = Field(description=MADE_FOR)


class Vote(Signed):
    evidence: bool = Field(
        description="False if they rejected it, or finished the document without marking it."
    )
    stance: Stance | None
    repeats: bool
    context: bool
    notes: dict[int, str] = Field(description="By sentence index. Empty unless the vote is the caller's.")
    quotes: dict[int, Span] = Field(description="By sentence index, where they quoted only a part.")


class Quoted(View):
    index: int
    text: str = Field(description="The whole sentence, even if only a part is quoted.")
    start: int
    page: int | None
    speaker: str | None
    link: str | None
    warning: str | None


class Cell(View):
    """A quote's place in a table row."""

    index: int
    column: str = Field(description="The column's header.")
    row: str = Field(description="The row's first cell that isn't empty, if that comes before this one.")


class Passage(View):
    """Neighbouring marked sentences on which each checker decided alike."""

    document_id: int
    quote: str = Field(description="The document's text from `start` to `end`, unchanged.")
    start: int
    end: int
    sentences: list[Quoted]
    page: int | None
    place: str | None = Field(description="The pages, or the time in a recording or chat.")
    columns: list[str] | None
    cell: Cell | None
    before: str = Field(description="The sentence before, for context, and then `lead`.")
    after: str = Field(description="`trail`, and then the sentence after.")
    lead: str = Field(description="What the quote leaves out at the start of its first sentence.")
    trail: str = Field(description="What it leaves out at the end of its last.")
    wording: int = Field(description="Only the votes for this wording count towards `stance` and `disputed`.")
    stance: Stance | None = Field(description="Null if nobody gave one, or checkers gave both.")
    disputed: bool
    outdated: bool = Field(description="Nobody has kept it for the claim's present wording.")
    votes: list[Vote]
    warning: str | None = Field(description="Why it may not say what the original says.")
    link: str | None = Field(description="The source's URL, with a text fragment or page number.")
    citation: str


class Conclusion(Signed):
    text: str


class SourceView(Summary):
    finished_by: list[str]
    finished_earlier_by: list[str] = Field(description="Those of them who read it for an earlier wording.")
    begun_by: list[str]
    set_aside_by: list[str]
    withdrawn_by: str | None
    withdrawn_at: datetime | None


class Board(View):
    topic_id: int
    claim: str
    speaker: str | None
    date: str | None
    url: str | None
    wording: int
    history_since: datetime | None = Field(description="Set for a topic from release 0.1.0, which kept none.")
    revision: int = Field(
        description="Counts the changes to the claim, sources, labels, conclusions and verdict."
    )
    scope: Scope
    made_at: datetime
    verdict: VerdictView | None
    review: Standing
    conclusions: list[Conclusion]
    passages: list[Passage] = Field(description="The evidence.")
    context: list[Passage]
    repeats: list[Passage] = Field(description="Places where the claim is repeated.")
    withdrawn: list[Passage] = Field(description="What was marked in sources that have been withdrawn.")
    comments: list[CommentView] = Field(description="Those that are not resolved.")
    sources: list[SourceView]
    unlisted_sources: int = Field(description="How many of its story's sources an edition leaves out.")
    withdrawn_since: int = Field(
        default=0, description="How many quotes a shared edition leaves out, their source being withdrawn."
    )
