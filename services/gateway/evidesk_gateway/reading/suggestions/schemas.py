from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from evidesk.comparison import Kind
from evidesk.learning.predictor_schemas import Download, Match, Strength
from evidesk.storage.tables import Stance
from evidesk_gateway.core.schemas import Page, View
from evidesk_gateway.sources.documents.schemas import Summary

_REPEATS = "It only restates or attributes the claim."
_STANCE = "Suggested only when the model is sure. It is never a label."
_STRENGTH = "How likely the sentence is to be evidence. It says nothing about whether the claim is true."


class Difference(TypedDict):
    """Where a close match differs from the claim. Offsets count code points in the sentence's text."""

    start: int
    end: int
    kind: Kind
    claim: Annotated[str | None, Field(description="What the claim has there, if anything.")]
    text: Annotated[str, Field(description="One plain line, such as “The source has $500 million”.")]


# Not a model, since making thousands of those for each answer is slow.
class Suggestion(TypedDict):
    index: int
    score: Annotated[float, Field(description="The probability that the sentence is evidence.")]
    suggested: bool
    strength: Annotated[Strength, Field(description=_STRENGTH)]
    repeats: Annotated[bool, Field(description=_REPEATS)]
    stance: Annotated[Stance | None, Field(description=_STANCE)]
    differences: list[Difference]


class Standing(View):
    """What every answer with scores says about them."""

    version: int = Field(description="0 before the model has learnt anything from the caller.")
    stale: bool = Field(description="Newer scores are on their way.")
    match: Match = Field(description="`no_match` once all has been searched and nothing bears on the claim.")
    untrained: bool = Field(
        description="The model suggests nothing until the caller has finished a document."
    )
    notice: str | None = Field(description="What is in the way of fresh scores, if anything is wrong.")
    download: Download | None = Field(description="The model files that scores or stances are waiting for.")


class Stances(View):
    stances_pending: bool = Field(description="Stances are still being worked out.")
    stances_notice: str | None = Field(description="Why no stances can be worked out, if none can.")


class Suggestions(Standing, Stances):
    model: str
    scored: bool = Field(description="False while there are no scores at all, and each is given as 0.")
    threshold: float
    sentences: list[Suggestion]


class Found(View):
    document_id: int
    title: str
    index: int
    text: str
    columns: list[str] | None
    page: int | None
    warning: str | None = Field(description="Why its words may not be what the source has.")
    score: float | None = Field(description="A probability in a ranking, a cosine in a search by meaning.")


class Best(Found):
    suggested: bool = Field(description="It reaches the caller's threshold, and is no repeat.")
    strength: Strength = Field(description=_STRENGTH)
    repeats: bool = Field(default=False, description=_REPEATS)
    stance: Stance | None = Field(default=None, description=_STANCE)
    differences: list[Difference] = Field(default=[])
    duplicates: list[Found] = Field(description="Sentences that say nearly the same, folded into this one.")


class BestSentences(Page[Best], Standing, Stances):
    repeats: list[Best] = Field(default=[], description="Sentences that only repeat the claim, kept apart.")


class Queued(Summary):
    expected_evidence: float | None = Field(description="Among its undecided sentences. Null until scored.")


class ReadingQueue(Page[Queued], Standing):
    pass


class Neighbour(View):
    index: int
    text: str
    columns: list[str] | None
    block: int
    warning: str | None
    evidence: bool | None = Field(description="The caller's label, if there is one.")
    outdated: bool = Field(description="That label was made for an earlier wording of the claim.")


class Sifted(Best):
    around: list[Neighbour] = Field(description="The sentence itself and those near it, in reading order.")


class Sifting(Page[Sifted], Standing, Stances):
    sentences: int = Field(description="In all the topic's sources.")
    judged: int = Field(description="How many of those the caller has labelled for this wording.")
    found_at: list[int] = Field(description="For each piece of evidence, how many had been judged with it.")
