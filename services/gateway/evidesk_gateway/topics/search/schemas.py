from datetime import datetime
from typing import Literal

from pydantic import Field

from evidesk.storage.tables import Stance
from evidesk_gateway.core.schemas import Page, View
from evidesk_gateway.reading.suggestions.schemas import Found
from evidesk_gateway.record.evidence.accepted import Decided

By = Literal["words", "meaning"]

_NOT_INDEXED = (
    "Sources that this search could not look in yet. They are being read or encoded, unless they failed."
)


class Unsearched(View):
    source_id: int
    title: str


class TopicResults(Page[Found]):
    not_indexed: list[Unsearched] = Field(description=_NOT_INDEXED)


class EarlierClaim(View):
    """One of the caller's topics, or an edition that its owner shared with the newsroom."""

    topic_id: int
    claim: str
    is_member: bool = Field(description="If false, only the edition can be opened.")
    rating: str | None
    outdated: bool = Field(description="The rating was given for an earlier wording of the claim.")
    edition: int | None = Field(description="The number of the approved edition that the rating is from.")
    story_id: int | None = None
    story: str | None = Field(
        default=None, description="The title of its story, if the caller is on its team."
    )
    state: Decided | None = Field(default=None, description="What its team's labels make of it, if anything.")
    at: datetime = Field(description="When it was last worked on, or when its edition was approved.")


class SimilarClaim(EarlierClaim):
    score: float
    identical: bool


class SimilarClaims(Page[SimilarClaim]):
    notice: str | None = Field(description="Why some claims were compared by their words alone.")


class Result(View):
    kind: Literal["claim", "story", "draft", "quote", "source"] = Field(
        description="A `quote` is a sentence accepted for its `claim`; `source` is any other sentence. "
        "A `story` is found by its title, and a `draft` by its sentence at `index`."
    )
    text: str
    score: float | None = Field(description="A cosine, in a search by meaning.")
    story_id: int | None = None
    story: str | None = Field(default=None, description="The story's title.")
    topic_id: int | None = Field(
        default=None, description="Null for a `source` in a story: all its claims have it."
    )
    claim: str | None = None
    stance: Stance | None = Field(default=None, description="For a quote, as on its claim's board.")
    disputed: bool = False
    outdated: bool = Field(
        default=False, description="The quote was accepted for an earlier wording of the claim."
    )
    made_for: str | None = Field(default=None, description="That earlier wording.")
    earlier: EarlierClaim | None = Field(default=None, description="For a claim: how it was rated.")
    source_id: int | None = None
    document_id: int | None = Field(default=None, description="One in which the sentence can be opened.")
    index: int | None = None
    title: str | None = None
    columns: list[str] | None = None
    page: int | None = None
    warning: str | None = None
    withdrawn: bool = False


class Results(Page[Result]):
    """Claims, stories, drafts' sentences, quotes, then other sentences, each up to the limit."""

    not_indexed: list[Unsearched] = Field(description=_NOT_INDEXED)
    notice: str | None = Field(description="Why some claims were compared by their words alone.")
