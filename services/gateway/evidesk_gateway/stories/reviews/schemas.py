from datetime import datetime

from pydantic import Field

from evidesk_gateway.core.schemas import View
from evidesk_gateway.record.reviews.schemas import Outcome


class StoryOutcome(Outcome):
    open: list[str] = Field(default=[], description="After an approval: what was still open.")


class ReviewStep(View):
    action: str
    by: str
    at: datetime
    comment: str | None


class StoryStanding(Outcome):
    revision: int = Field(description="Stands for the story as it is now. Give it with an approval.")
    changed_since_edition: bool
    open: list[str] = Field(description="What an approval would leave open.")
    can_approve: bool = Field(description="It is in review, and the caller may approve it.")
    steps: list[ReviewStep]


class StoryEditionView(View):
    number: int
    approved_at: datetime
    approved_by: str
    submitted_by: str
    own_work: bool = Field(description="The approver also submitted it.")
    comment: str | None = Field(description="From the second edition on, what it corrects.")
    open: list[str] = Field(description="What was still open.")
