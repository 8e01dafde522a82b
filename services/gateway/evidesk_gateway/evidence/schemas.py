from datetime import datetime
from typing import Literal

from pydantic import Field

from evidesk.storage.tables import Stance
from evidesk_gateway.documents.schemas import Summary
from evidesk_gateway.schemas import View

Scope = Literal["mine", "team"]


class Vote(View):
    checker: str
    evidence: bool = Field(
        description="False if they rejected it, or finished the document without marking it."
    )
    stance: Stance | None
    notes: dict[int, str] = Field(description="By sentence index.")


class Quoted(View):
    index: int
    text: str
    page: int | None


class Passage(View):
    """Neighbouring accepted sentences on which each checker decided alike."""

    document_id: int
    quote: str = Field(description="The document's text from `start` to `end`, unchanged.")
    start: int
    end: int
    sentences: list[Quoted]
    page: int | None
    columns: list[str] | None
    before: str = Field(description="The sentence before, for context.")
    after: str
    stance: Stance | None = Field(description="Null if nobody gave one, or checkers gave both.")
    disputed: bool
    votes: list[Vote]
    link: str | None = Field(description="The source's URL, with a text fragment or page number.")
    citation: str


class Conclusion(View):
    checker: str
    text: str


class SourceView(Summary):
    finished_by: list[str]


class Board(View):
    topic_id: int
    claim: str
    scope: Scope
    made_at: datetime
    conclusions: list[Conclusion]
    passages: list[Passage]
    sources: list[SourceView]
