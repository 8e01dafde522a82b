from datetime import datetime
from typing import Any

from pydantic import Field

from evidesk_gateway.core.schemas import Page, View


class Entry(View):
    id: int
    at: datetime
    by: str | None = Field(description="The account's name. Null if no person made the change.")
    kind: str = Field(
        description="Of the claim: `claim`, `claim_details`, `topic_model`, `story`, `statement`. "
        "Of sources: `source`, `source_details`, `read_again`, `withdrawal`. "
        "Of checkers' work: `label`, `reading`, `comment`, `conclusion`. "
        "Of signing off: `verdict`, `review`, `edition` (sharing). Of the team: `team`."
    )
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    document_id: int | None
    title: str | None = Field(description="Of the document, unless it has been removed.")
    sentence: str | None = Field(description="That a label or comment is on, unless it has been removed.")


class History(Page[Entry]):
    since: datetime | None = Field(
        description="Set for a topic from release 0.1.0. Who changed what before this time is unknown."
    )
