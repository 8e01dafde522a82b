import re
from datetime import date, datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from evidesk.catalog import DEFAULT_MODEL
from evidesk.storage.tables import Role
from evidesk_gateway.core.schemas import LARGEST_ID, Body, Claim, Line, Prose, Url, View
from evidesk_gateway.reading.labels.schemas import WORDING
from evidesk_gateway.record.reviews.schemas import Standing

SuggestionLevel = Annotated[
    int, Field(ge=-2, le=2, description="Below 0 for fewer suggestions, above 0 for more.")
]


def _day_month_or_year(text: str) -> str:
    try:
        if re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", text) and date.fromisoformat(f"{text}-01-01"[:10]):
            return text
    except ValueError:
        pass
    raise ValueError("Give the date as 2019-03-31, 2019-03 or 2019")


def _day(text: str) -> str:
    if len(text) != len("2019-03-31"):
        raise ValueError("Give the day as 2019-03-31")
    return _day_month_or_year(text)


class AssignmentChange(Body):
    """People are given by name. A field that is left out stays, and null clears it."""

    checker: Line | None = None
    reviewer: Line | None = None
    due: Annotated[str, AfterValidator(_day)] | None = None


class Assignment(View):
    checker: str | None = None
    reviewer: str | None = None
    due: str | None = Field(default=None, description="As 2019-03-31.")


class ClaimDetails(Body):
    """Who made the claim, when and where. In a change, a field that is left out stays, and null clears it."""

    speaker: Line | None = None
    date: Annotated[str, AfterValidator(_day_month_or_year)] | None = None
    url: Url | None = None

    def details(self) -> dict[str, str | None]:
        return self.model_dump(include=set(ClaimDetails.model_fields), exclude_unset=True)


class NewTopic(ClaimDetails):
    claim: Claim
    model: Line | None = Field(
        default=None, description=f"`{DEFAULT_MODEL}` unless given. `GET /models` lists them."
    )


class TopicChange(ClaimDetails):
    claim: Claim | None = None
    model: Line | None = None


class OwnChange(Body):
    suggestion_level: SuggestionLevel | None = None
    conclusion: Prose | None = Field(default=None, description="Giving an outdated one again confirms it.")
    seen_conclusion: Prose | None = Field(
        default=None, description="The conclusion as last seen. If it has changed since, the answer is 409."
    )
    wording: int | None = Field(default=None, ge=1, le=LARGEST_ID, description=WORDING)


class Progress(View):
    """Leaves out withdrawn sources. One that was finished for an earlier wording is not finished."""

    documents: int = 0
    processing: int = 0
    failed: int = 0
    finished: int = 0
    set_aside: int = 0
    evidence: int = 0


class StoryName(View):
    id: int
    title: str


# Fields added since 0.1.0 have defaults, so that the answers which it remembered can still be given.
class TopicView(Standing):
    """A topic, with the caller's own role, setting, conclusion and progress."""

    id: int
    story_id: int | None = Field(default=None, description="Null for a topic that stands alone.")
    story: StoryName | None = None
    claim: str
    wording: int = Field(default=1, description="Changes when the claim is reworded.")
    speaker: str | None = None
    date: str | None = None
    url: str | None = None
    model: str
    created_at: datetime
    role: Role
    suggestion_level: int
    conclusion: str
    progress: Progress
    assignment: Assignment | None = None
