from typing import Annotated, Literal

from pydantic import Field

from evidesk.findings.records import FindingKind
from evidesk.learning.predictor_schemas import Download
from evidesk.storage.tables import Stance
from evidesk.stories.pile import Gap
from evidesk_gateway.core.schemas import Body, Page, View


class FindingReason(View):
    kind: str
    start: int = Field(description="The draft's words in question, in code points of the sentence's text.")
    end: int
    text: str


class MarkedWords(View):
    start: int = Field(description="In code points of the passage's text.")
    end: int
    column: int | None = Field(description="The cell, in a table's row.")


class NearSentence(View):
    text: str
    speaker: str | None


class FindingPassage(View):
    source_id: int
    title: str
    index: int
    text: str = Field(description="A row's cells are separated by tabs.")
    speaker: str | None
    columns: list[str] | None = Field(description="A row's headers, one for each cell.")
    page: int | None
    warning: str | None = Field(description="Why its words may not be what the source has.")
    before: NearSentence | None
    after: NearSentence | None
    marks: list[MarkedWords] = Field(description="The source's words in question.")
    key_cells: list[int] = Field(description="The cells that name a row, and those in question, if any is.")
    deciding: bool = Field(description="Taking the finding labels this passage, unless others are named.")


class FindingView(View):
    """A model's suggestion. It is never a label, a verdict or a query."""

    sentence: int
    text: str
    warning: str | None = Field(description="Why the sentence may not say what the draft's file says.")
    id: str | None = Field(default=None, description="Changes whenever the sentence or its finding does.")
    finding: FindingKind | None = Field(default=None, description="Null until the sentence is compared.")
    risk: float | None = Field(default=None, description="The chance that the sources don't back it.")
    reasons: list[FindingReason] = Field(default=[])
    passages: list[FindingPassage] = Field(default=[], description="Best first.")
    context: list[str] = Field(default=[], description="The earlier sentences that it was read with.")
    current: bool = Field(
        default=False,
        description="False if it is out of date, or if a source is unread, failed or undecided.",
    )
    dismissed_by: str | None = None
    second_reader: Literal["read", "waiting", "not_sent", "failed"] | None = None
    notice: str | None = Field(default=None, description="Why the second reader has not read it.")


class LeftOutSource(View):
    source_id: int
    title: str
    why: Gap = Field(description="`undecided`: it contains the draft, and nobody has said if it is a copy.")
    cause: str | None


class SecondReader(View):
    destination: str = Field(description="The model, and the server that the text goes to.")
    turned_on_by: str | None = Field(description="Null while it is off.")
    pending: bool
    stalled: bool = Field(description="Its server is down, slow or busy, and is asked again later.")
    notice: str | None
    held_back: int = Field(
        description="Sources that came later, and aren't sent until it is turned on again."
    )


class Findings(Page[FindingView]):
    pending: bool = Field(description="True until the newest draft has been compared with every source.")
    draft_id: int | None
    sources: int = Field(description="How many the draft is compared with.")
    left_out: list[LeftOutSource]
    warnings: list[str] = Field(description="What is missing from the text of the draft or of a source.")
    error: str | None = Field(description="Why the comparison has stopped. It stays pending until a retry.")
    notice: str | None = Field(description="What is in the way, if anything is wrong.")
    download: Download | None = Field(description="The model files that findings are waiting for.")
    second_reader: SecondReader | None = Field(description="Null unless the operator has named one.")


class Take(Body):
    stance: Stance | None = Field(
        default=None, description="Unless given: `supports` for `agrees`, `contradicts` for `differs`."
    )
    passages: Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1, max_length=50)] | None = Field(
        default=None, description="Positions in the finding's `passages`. Unless given, the `deciding` ones."
    )


class TakenLabel(View):
    document_id: int
    index: int


class Taken(View):
    topic_id: int
    created: bool = Field(description="This call made the claim.")
    stance: Stance | None
    labels: list[TakenLabel]


class Consent(Body):
    destination: str = Field(max_length=2_000, description="As it was shown. If it has changed, 409.")
    source_ids: list[int] | None = Field(default=None, description="Those shown. Unless given, all so far.")


class Secrecy(Body):
    confidential: bool
