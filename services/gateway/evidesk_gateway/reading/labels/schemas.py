from typing import Any, Self

from pydantic import Field, model_validator

from evidesk.storage.tables import Label, Stance
from evidesk_gateway.core.schemas import LARGEST_ID, Body, Prose, View

SEEN = "The label's revision as last seen, 0 for no label. If it has changed since, the answer is 409."
WORDING = "The topic's `wording` that the checker had before them. The present one unless given."


class Span(Body):
    """Code points of the document's text, counted as a sentence's `start` and `end` are."""

    start: int = Field(ge=0, le=LARGEST_ID)
    end: int = Field(ge=0, le=LARGEST_ID)


def quote_of(label: Label) -> Span | None:
    start, end = label.quote_start, label.quote_end
    return None if start is None or end is None else Span(start=start, end=end)


class LabelBody(Body):
    evidence: bool
    stance: Stance | None = None
    note: Prose | None = None
    quote: Span | None = Field(default=None, description="A part of the sentence, or of one cell of a row.")
    repeats: bool = Field(default=False, description="Keeps it as a place where the claim is repeated.")
    context: bool = Field(default=False, description="Keeps it as context, which is not evidence.")
    wording: int | None = Field(default=None, ge=1, le=LARGEST_ID, description=WORDING)
    revision: int | None = Field(default=None, ge=0, description=SEEN)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.stance and not self.evidence:
            raise ValueError("Only evidence has a stance")
        if self.context and (self.evidence or self.repeats):
            raise ValueError("Context is neither evidence nor a repeat of the claim")
        if self.quote and not (self.evidence or self.repeats or self.context):
            raise ValueError("Only evidence, context or a repeat of the claim has a quote")
        return self


class FinishBody(Body):
    wording: int | None = Field(default=None, ge=1, le=LARGEST_ID, description=WORDING)


class Decided(View):
    index: int
    evidence: bool
    stance: Stance | None
    quote: Span | None
    repeats: bool
    context: bool
    outdated: bool = Field(
        description="Made for an earlier wording of the claim. Put it again to confirm it."
    )

    @classmethod
    def of_label(cls, label: Label, wording: int, **more: Any) -> Self:
        return cls.of(label, quote=quote_of(label), outdated=label.wording != wording, **more)


class LabelView(Decided):
    note: str | None
    revision: int
    wording: int = Field(description="The topic's `wording` that it was made for.")


class Mark(Decided):
    """A teammate's label, without its note."""

    user_id: int
    checker: str
    left: bool = Field(description="They are no longer on the team.")


class Revision(View):
    revision: int = Field(description="The model has learnt this once its `trained_revision` reaches it.")
