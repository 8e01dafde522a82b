from datetime import datetime

from pydantic import Field

from evidesk_gateway.core.schemas import Body, View


class EditionView(View):
    topic_id: int
    number: int
    claim: str
    rating: str
    summary: str
    approved_at: datetime
    approved_by: str
    submitted_by: str
    own_work: bool = Field(description="The approver also submitted it, or wrote its verdict.")
    correction: str | None = Field(description="What it corrects in the edition before.")
    shared: bool = Field(description="Everyone with an account can read it.")


class Sharing(Body):
    shared: bool
