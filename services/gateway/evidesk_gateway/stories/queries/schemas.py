from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from evidesk.files.decoding import clean
from evidesk.storage.tables.queries import QueryState
from evidesk_gateway.core.schemas import LARGEST_ID, Body, Page, View
from evidesk_gateway.record.reviews.schemas import Remark
from evidesk_gateway.stories.drafts.schemas import InDraft

MAX_QUERIES = 2_000


def _within_a_paragraph(text: str) -> str:
    text = clean(text)
    if any(each in text for each in "\n\t\f"):
        raise ValueError("A proposed change can't hold a line break or a tab")
    return text


Question = Annotated[
    str, StringConstraints(max_length=10_000), AfterValidator(lambda text: clean(text).strip())
]
Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]


class Selection(Body):
    """In code points of the sentence's text."""

    start: Number
    end: Number


class ProposedChange(Selection):
    text: Annotated[str, StringConstraints(max_length=2_000), AfterValidator(_within_a_paragraph)]


class SourcePassage(Body):
    source_id: Number
    index: Number


class NewQuery(InDraft):
    text: Question = ""
    change: ProposedChange | None = None
    selection: Selection | None = Field(
        default=None, description="The words that it is about. Unless given, the change's or the sentence's."
    )
    passage: SourcePassage | None = Field(
        default=None, description="What it rests on. The list of changes names this source."
    )
    send: bool = Field(default=False, description="Shows it to the story's writers at once.")


class QueryChange(Body):
    """A field that is left out stays. `text` and `change` can be changed only until it is sent."""

    state: Literal["open", "fixed", "dropped"] | None = None
    draft_id: Number | None = Field(default=None, description="The version seen. If there is a newer, 409.")
    text: Question | None = None
    change: ProposedChange | None = None


class Sending(Body):
    ids: list[Number] = Field(max_length=MAX_QUERIES)


class NewReply(Body):
    text: Remark


class ReplyView(View):
    by: str
    at: datetime
    text: str
    from_file: bool = Field(
        description="It came in a revision, and `by` is only the name that the file gives."
    )


class QueryView(View):
    id: int
    number: int = Field(description="Its number in the story, and in the Word file.")
    state: QueryState
    sentence: int | None = Field(
        description="Its index in the story's draft. Null if that has nothing like it."
    )
    wording: str = Field(description="The sentence as it was queried, which `start` and `end` count in.")
    start: int
    end: int
    now: str | None = Field(description="What the draft says now.")
    text: str
    change: ProposedChange | None
    as_proposed: bool = Field(description="The draft now reads as proposed, so it only needs confirming.")
    held_back: bool = Field(description="It quotes a confidential source, and can't be sent or exported.")
    passage: SourcePassage | None = Field(description="Always null for a writer.")
    by: str
    created_at: datetime
    sent_at: datetime | None = Field(description="Null while no writer can see it.")
    closed_by: str | None
    closed_at: datetime | None
    replies: list[ReplyView]


class Queries(Page[QueryView]):
    draft_id: int | None


class QueryStart(View):
    """What to fill a new query with. It is the checker's to change or to leave."""

    text: str = ""
    change: ProposedChange | None = None
    passage: SourcePassage | None = None
    withheld: bool = Field(
        default=False, description="The finding rests on a confidential source, so is left out."
    )
