from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from evidesk.storage.tables.record import Status
from evidesk_gateway.core.schemas import LARGEST_ID, Body, Line, Prose, Storable, View
from evidesk_gateway.reading.labels.schemas import WORDING

Remark = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000), Storable]

OUTDATED = "Made for an earlier wording of the claim, and not confirmed since."
MADE_FOR = "That earlier wording."


class VerdictBody(Body):
    rating: Line = Field(description="One of `GET /ratings`.")
    summary: Prose = ""
    wording: int | None = Field(default=None, ge=1, le=LARGEST_ID, description=WORDING)
    revision: int | None = Field(
        default=None,
        ge=0,
        description="As last seen, 0 for none. If it has changed since, the answer is 409.",
    )


class VerdictView(View):
    rating: str
    summary: str
    by: str = Field(description="Who wrote it.")
    at: datetime
    confirmed_by: str | None = Field(default=None, description="Who said that it holds for a later wording.")
    confirmed_at: datetime | None = None
    revision: int
    outdated: bool = Field(description=OUTDATED)
    made_for: str | None = Field(description=MADE_FOR)


class ReviewBody(Body):
    action: Literal["submit", "approve", "return", "drop"]
    comment: Prose | None = Field(
        default=None,
        description="A correction's note is the approval's comment, or else the submission's.",
    )
    reviewer: Line | None = Field(default=None, description="For `submit`: the name of who should review it.")
    revision: int | None = Field(
        default=None,
        ge=0,
        description="For `approve`: the board's as last seen, or else as submitted. If it has changed, 409.",
    )


class Outcome(View):
    status: Status = "draft"
    edition: int | None = Field(default=None, description="The number of the latest edition.")


class Standing(Outcome):
    """Where a topic is in its review."""

    verdict: VerdictView | None = None
    changed_since_edition: bool = False
    submitted_by: str | None = None
    returned: bool = Field(default=False, description="A reviewer has sent it back.")
    review_comment: str | None = Field(default=None, description="Given when it was submitted or returned.")
    correction: str | None = Field(default=None, description="The text of a correction that is under way.")
    waiting_for: list[str] = Field(default=[], description="Who should review it, or take it up again.")
    waits_for_me: bool = False


class NewComment(Body):
    index: int = Field(ge=0, le=LARGEST_ID)
    text: Remark


class CommentChange(Body):
    resolved: bool


class CommentView(View):
    id: int
    topic_id: int
    document_id: int
    index: int
    user_id: int
    by: str
    at: datetime
    text: str
    resolved: bool


class Reason(Body):
    reason: Remark
