"""The gateway's answers. `python -m scripts.client_records` writes this file from its schemas.

A newer gateway may add fields and states, so states are plain strings.
"""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore")


class AccessChange(Record):
    user_id: int
    name: str
    before: str | None
    """Their role in the topic now. Null if they can't see it. One of `owner`, `editor`, `viewer`."""
    after: str | None
    """Null if they will no longer see it. One of `owner`, `editor`, `viewer`."""
    joins_story: bool
    """They gain all of the story: its draft, its sources and its claims."""


class Account(Record):
    id: int
    name: str
    admin: bool
    disabled: bool
    has_password: bool


class AddedDocument(Record):
    id: int
    title: str | None
    status: str
    """One of `processing`, `ready`, `failed`."""
    error: str | None
    duplicate: bool
    """The topic already had this source, and `id` is that document."""
    retried: bool = False
    """That document had failed, and is being tried again."""
    table: str | None = None
    """How its table was read: as the rows of one source, or as a list of documents. One of `rows`,
    `documents`."""


class Annotation(Record):
    kind: str
    """One of `note`, `comment`, `link`."""
    text: str
    url: str | None
    by: str | None
    """A comment's author, as the file names them."""
    source_id: int | None
    """The source in the pile that it names. Always null for a writer."""
    page: int | None
    seconds: int | None
    """The time in a recording that it gives."""


class Difference(Record):
    start: int
    end: int
    kind: str
    """One of `quote`, `speaker`, `figure`, `table`, `arithmetic`, `date`, `name`, `strength`,
    `negation`."""
    claim: str | None
    """What the claim has there, if anything."""
    text: str
    """One plain line, such as “The source has $500 million”."""


class Found(Record):
    document_id: int
    title: str
    index: int
    text: str
    columns: list[str] | None
    page: int | None
    warning: str | None
    """Why its words may not be what the source has."""
    score: float | None
    """A probability in a ranking, a cosine in a search by meaning."""


class BestPassage(Record):
    document_id: int
    title: str
    index: int
    text: str
    columns: list[str] | None
    page: int | None
    warning: str | None
    """Why its words may not be what the source has."""
    score: float | None
    """A probability in a ranking, a cosine in a search by meaning."""
    suggested: bool
    """It reaches the caller's threshold, and is no repeat."""
    strength: str
    """How likely the sentence is to be evidence. It says nothing about whether the claim is true. One of
    `weak`, `possible`, `strong`."""
    repeats: bool = False
    """It only restates or attributes the claim."""
    stance: str | None = None
    """Suggested only when the model is sure. It is never a label. One of `supports`, `contradicts`."""
    differences: list[Difference] = []
    duplicates: list[Found]
    """Sentences that say nearly the same, folded into this one."""


class Verdict(Record):
    rating: str
    summary: str
    by: str
    """Who wrote it."""
    at: datetime
    confirmed_by: str | None = None
    """Who said that it holds for a later wording."""
    confirmed_at: datetime | None = None
    revision: int
    outdated: bool
    """Made for an earlier wording of the claim, and not confirmed since."""
    made_for: str | None
    """That earlier wording."""


class Statement(Record):
    sentence: int | None
    """Its index in the story's draft."""
    text: str | None
    """What the draft says now."""
    wording: str
    """What the draft said when the claim was tied to it."""
    change: str | None
    """What a revised draft did to it. `context`: a sentence that it leans on has changed. One of
    `changed`, `removed`, `context`."""
    leaned_on: str | None
    """What that sentence said."""
    stood_under: str | None
    """Its heading when it was tied, if it is under another now."""


class Download(Record):
    name: str
    progress: float | None
    """From 0 to 1. Null while the size is unknown."""


class ChecklistItem(Record):
    topic_id: int
    claim: str
    state: str
    """Only checkers' labels make it `supported`, `contradicted`, `partly` or `disputed`. One of
    `searching`, `no_match`, `unread`, `supported`, `contradicted`, `partly`, `disputed`."""
    verdict: Verdict | None
    """Unless it is outdated, show it in place of `state`."""
    best: list[BestPassage]
    """The caller's best undecided passages."""
    repeats: list[BestPassage]
    """Sentences that only repeat the claim."""
    evidence: int
    """How many sentences the team has accepted for the claim as it is worded."""
    outdated: int
    """How many it accepted for an earlier wording, and has yet to confirm."""
    statement: Statement | None
    failed_sources: int
    """How many sources could not be read, and so were not searched."""
    undecided_sources: int
    """How many are left out until someone says if they are copies."""
    stale: bool
    """Newer passages are on their way."""
    notice: str | None
    """What is in the way of fresh passages, if anything is wrong."""
    download: Download | None
    """The model files that passages or stances are waiting for."""


class Comment(Record):
    id: int
    topic_id: int
    document_id: int
    index: int
    user_id: int
    by: str
    at: datetime
    text: str
    resolved: bool


class NewAccount(Record):
    id: int
    name: str
    admin: bool
    disabled: bool
    has_password: bool
    token: str = Field(repr=False)


class Sentence(Record):
    index: int
    start: int
    end: int
    block: int
    """Sentences with the same number form one paragraph."""
    kind: str
    """One of `text`, `heading`, `item`, `row`, `note`."""
    page: int | None
    last_page: int | None
    """Set if it ends on a later page than it starts on."""
    warning: str | None
    """Why it may not say what the original says."""
    speaker: str | None
    sent: str | None
    """When a chat message was sent, as its export spells it."""
    seconds: float | None
    """Where it starts in a recording."""
    text: str
    columns: list[str] | None
    """A table row's headers. Tabs separate its cells."""


class Document(Record):
    id: int
    topic_id: int
    source_id: int
    title: str | None
    status: str
    """One of `processing`, `ready`, `failed`."""
    progress: float
    error: str | None
    author: str | None
    publisher: str | None
    date: str | None
    url: str | None
    archive_url: str | None
    confidential: bool = False
    """Outside the team, nothing identifies it."""
    public_description: str | None = None
    """What stands for it there."""
    origin: str
    """`unknown` for a source that release 0.1.0 stored. One of `fetched`, `uploaded`, `pasted`,
    `unknown`."""
    fetched_from: str | None
    """Where it was downloaded from, even if `url` was edited since."""
    added_by: str | None
    filename: str | None
    media_type: str | None
    sha256: str | None
    """Of the original, which can be downloaded when this is set."""
    retrieved_at: datetime | None
    language: str | None
    """ISO 639-1."""
    ocr: bool
    warning: str | None
    """What is missing from the text of a document that is ready."""
    withdrawn: str | None
    """Why it is no longer relied on."""
    older_reading: bool
    """An older release read it, and `…/read-again` may read it better."""
    replaces_id: int | None
    """The `source_id` of the older reading that this one replaces."""
    sentence_count: int
    state: str
    """How far the caller is with it. One of `reading`, `finished`, `set_aside`."""
    evidence: int
    """How many sentences the caller has accepted."""
    text: str
    sentences: list[Sentence]


class Edit(Record):
    start: int
    """The new words, in code points of the sentence's text. There may be none."""
    end: int
    was: str


class DraftSentence(Record):
    index: int
    text: str
    block: int
    """Sentences with the same number form one paragraph."""
    kind: str
    """One of `text`, `heading`, `item`, `row`, `note`."""
    speaker: str | None
    warning: str | None
    """Why it may not say what the file says."""
    cues: list[str]
    """Why it is offered as a claim. Empty if it isn't."""
    label: str | None = None
    """A list item's number or bullet."""
    annotations: list[Annotation]
    was: str | None = None
    """What the version before said, if this one changed it. Empty if it is new."""
    edits: list[Edit]
    """The words that differ from `was`."""


class DraftSummary(Record):
    id: int
    number: int
    """1 for the first version."""
    status: str
    """One of `processing`, `ready`, `failed`."""
    error: str | None
    warning: str | None
    """What is missing from the text."""
    filename: str | None
    created_at: datetime


class Draft(Record):
    id: int
    number: int
    """1 for the first version."""
    status: str
    """One of `processing`, `ready`, `failed`."""
    error: str | None
    warning: str | None
    """What is missing from the text."""
    filename: str | None
    created_at: datetime
    sentences: list[DraftSentence]


class Edition(Record):
    topic_id: int
    number: int
    claim: str
    rating: str
    summary: str
    approved_at: datetime
    approved_by: str
    submitted_by: str
    own_work: bool
    """The approver also submitted it, or wrote its verdict."""
    correction: str | None
    """What it corrects in the edition before."""
    shared: bool
    """Everyone with an account can read it."""


class HistoryEntry(Record):
    id: int
    at: datetime
    by: str | None
    """The account's name. Null if no person made the change."""
    kind: str
    """Of the claim: `claim`, `claim_details`, `topic_model`, `story`, `statement`. Of sources: `source`,
    `source_details`, `read_again`, `withdrawal`. Of checkers' work: `label`, `reading`, `comment`,
    `conclusion`. Of signing off: `verdict`, `review`, `edition` (sharing). Of the team: `team`."""
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    document_id: int | None
    title: str | None
    """Of the document, unless it has been removed."""
    sentence: str | None
    """That a label or comment is on, unless it has been removed."""


class FindingReason(Record):
    kind: str
    start: int
    """The draft's words in question, in code points of the sentence's text."""
    end: int
    text: str


class NearSentence(Record):
    text: str
    speaker: str | None


class MarkedWords(Record):
    start: int
    """In code points of the passage's text."""
    end: int
    column: int | None
    """The cell, in a table's row."""


class FindingPassage(Record):
    source_id: int
    title: str
    index: int
    text: str
    """A row's cells are separated by tabs."""
    speaker: str | None
    columns: list[str] | None
    """A row's headers, one for each cell."""
    page: int | None
    warning: str | None
    """Why its words may not be what the source has."""
    before: NearSentence | None
    after: NearSentence | None
    marks: list[MarkedWords]
    """The source's words in question."""
    key_cells: list[int]
    """The cells that name a row, and those in question, if any is."""
    deciding: bool
    """Taking the finding labels this passage, unless others are named."""


class Finding(Record):
    sentence: int
    text: str
    warning: str | None
    """Why the sentence may not say what the draft's file says."""
    id: str | None = None
    """Changes whenever the sentence or its finding does."""
    finding: str | None = None
    """Null until the sentence is compared. One of `differs`, `not_found`, `unsure`, `agrees`,
    `nothing_to_check`."""
    risk: float | None = None
    """The chance that the sources don't back it."""
    reasons: list[FindingReason] = []
    passages: list[FindingPassage] = []
    """Best first."""
    context: list[str] = []
    """The earlier sentences that it was read with."""
    current: bool = False
    """False if it is out of date, or if a source is unread, failed or undecided."""
    dismissed_by: str | None = None
    second_reader: str | None = None
    """One of `read`, `waiting`, `not_sent`, `failed`."""
    notice: str | None = None
    """Why the second reader has not read it."""


class LeftOutSource(Record):
    source_id: int
    title: str
    why: str
    """`undecided`: it contains the draft, and nobody has said if it is a copy. One of `unread`,
    `failed`, `undecided`, `copy`."""
    cause: str | None


class SecondReader(Record):
    destination: str
    """The model, and the server that the text goes to."""
    turned_on_by: str | None
    """Null while it is off."""
    pending: bool
    stalled: bool
    """Its server is down, slow or busy, and is asked again later."""
    notice: str | None
    held_back: int
    """Sources that came later, and aren't sent until it is turned on again."""


class Findings(Record):
    items: list[Finding]
    next: str | None = None
    pending: bool
    """True until the newest draft has been compared with every source."""
    draft_id: int | None
    sources: int
    """How many the draft is compared with."""
    left_out: list[LeftOutSource]
    warnings: list[str]
    """What is missing from the text of the draft or of a source."""
    error: str | None
    """Why the comparison has stopped. It stays pending until a retry."""
    notice: str | None
    """What is in the way, if anything is wrong."""
    download: Download | None
    """The model files that findings are waiting for."""
    second_reader: SecondReader | None
    """Null unless the operator has named one."""


class Span(Record):
    start: int
    end: int


class Label(Record):
    index: int
    evidence: bool
    stance: str | None
    """One of `supports`, `contradicts`."""
    quote: Span | None
    repeats: bool
    context: bool
    outdated: bool
    """Made for an earlier wording of the claim. Put it again to confirm it."""
    note: str | None
    revision: int
    wording: int
    """The topic's `wording` that it was made for."""


class MissingSource(Record):
    text: str
    url: str | None
    sentences: list[int]
    """The sentences that cite it."""


class ModelState(Record):
    model: str
    version: int
    revision: int
    trained_revision: int
    state: str
    """One of `ready`, `queued`, `training`, `failed`."""
    error: str | None
    notice: str | None
    """What a queued training is waiting for, if not its turn."""
    fingerprint: dict[str, str]
    """The base, vectors and encoder that the version rests on."""


class Move(Record):
    access: list[AccessChange]
    """Everyone whose access changes."""
    sources: int
    """How many of the topic's sources are new to the story."""


class ReviewState(Record):
    status: str = "draft"
    """One of `draft`, `review`, `approved`."""
    edition: int | None = None
    """The number of the latest edition."""


class StorySource(Record):
    id: int
    """The source's id. Each claim has a document of its own for it."""
    title: str
    status: str
    """One of `processing`, `ready`, `failed`."""
    progress: float
    error: str | None
    author: str | None
    publisher: str | None
    date: str | None
    url: str | None
    origin: str
    """One of `fetched`, `uploaded`, `pasted`, `unknown`."""
    language: str | None
    ocr: bool
    warning: str | None
    sentence_count: int
    confidential: bool
    withdrawn: str | None
    """Why the team no longer relies on it."""
    is_draft: bool
    """It is a copy of the story's draft, and counts for no claim's state."""
    contains_draft: bool
    """It has most of the sentences of a version of the draft."""
    undecided: bool
    """It counts for no claim until someone says whether it `is_draft`."""


class ProposedChange(Record):
    start: int
    end: int
    text: str


class SourcePassage(Record):
    source_id: int
    index: int


class Reply(Record):
    by: str
    at: datetime
    text: str
    from_file: bool
    """It came in a revision, and `by` is only the name that the file gives."""


class Query(Record):
    id: int
    number: int
    """Its number in the story, and in the Word file."""
    state: str
    """One of `open`, `answered`, `fixed`, `dropped`."""
    sentence: int | None
    """Its index in the story's draft. Null if that has nothing like it."""
    wording: str
    """The sentence as it was queried, which `start` and `end` count in."""
    start: int
    end: int
    now: str | None
    """What the draft says now."""
    text: str
    change: ProposedChange | None
    as_proposed: bool
    """The draft now reads as proposed, so it only needs confirming."""
    held_back: bool
    """It quotes a confidential source, and can't be sent or exported."""
    passage: SourcePassage | None
    """Always null for a writer."""
    by: str
    created_at: datetime
    sent_at: datetime | None
    """Null while no writer can see it."""
    closed_by: str | None
    closed_at: datetime | None
    replies: list[Reply]


class QueuedDocument(Record):
    id: int
    topic_id: int
    source_id: int
    title: str | None
    status: str
    """One of `processing`, `ready`, `failed`."""
    progress: float
    error: str | None
    author: str | None
    publisher: str | None
    date: str | None
    url: str | None
    archive_url: str | None
    confidential: bool = False
    """Outside the team, nothing identifies it."""
    public_description: str | None = None
    """What stands for it there."""
    origin: str
    """`unknown` for a source that release 0.1.0 stored. One of `fetched`, `uploaded`, `pasted`,
    `unknown`."""
    fetched_from: str | None
    """Where it was downloaded from, even if `url` was edited since."""
    added_by: str | None
    filename: str | None
    media_type: str | None
    sha256: str | None
    """Of the original, which can be downloaded when this is set."""
    retrieved_at: datetime | None
    language: str | None
    """ISO 639-1."""
    ocr: bool
    warning: str | None
    """What is missing from the text of a document that is ready."""
    withdrawn: str | None
    """Why it is no longer relied on."""
    older_reading: bool
    """An older release read it, and `…/read-again` may read it better."""
    replaces_id: int | None
    """The `source_id` of the older reading that this one replaces."""
    sentence_count: int
    state: str
    """How far the caller is with it. One of `reading`, `finished`, `set_aside`."""
    evidence: int
    """How many sentences the caller has accepted."""
    expected_evidence: float | None
    """Among its undecided sentences. Null until scored."""


class ReadingQueue(Record):
    version: int
    """0 before the model has learnt anything from the caller."""
    stale: bool
    """Newer scores are on their way."""
    match: str
    """`no_match` once all has been searched and nothing bears on the claim. One of `searching`,
    `no_match`, `match`."""
    untrained: bool
    """The model suggests nothing until the caller has finished a document."""
    notice: str | None
    """What is in the way of fresh scores, if anything is wrong."""
    download: Download | None
    """The model files that scores or stances are waiting for."""
    items: list[QueuedDocument]
    next: str | None = None


class ReusableSource(Record):
    id: int
    title: str
    publisher: str | None
    date: str | None
    url: str | None
    sentence_count: int
    used_in: str
    """The title of its story, or the claim of its topic."""


class Part(Record):
    name: str
    up: bool
    notice: str | None


class Backlog(Record):
    waiting: dict[str, int]
    oldest_seconds: dict[str, float]
    failed: dict[str, int]
    models_behind: int
    registrations_owed: int


class Status(Record):
    parts: list[Part]
    mlflow_url: str | None
    """The MLflow UI. Admins only."""
    backlog: Backlog | None
    """Admins only."""


class StoryOutcome(Record):
    status: str = "draft"
    """One of `draft`, `review`, `approved`."""
    edition: int | None = None
    """The number of the latest edition."""
    open: list[str] = []
    """After an approval: what was still open."""


class ReviewStep(Record):
    action: str
    by: str
    at: datetime
    comment: str | None


class StoryReview(Record):
    status: str = "draft"
    """One of `draft`, `review`, `approved`."""
    edition: int | None = None
    """The number of the latest edition."""
    revision: int
    """Stands for the story as it is now. Give it with an approval."""
    changed_since_edition: bool
    open: list[str]
    """What an approval would leave open."""
    can_approve: bool
    """It is in review, and the caller may approve it."""
    steps: list[ReviewStep]


class StoryProgress(Record):
    decided: int
    """How many claims have a stance or a verdict, as they are worded."""
    open_queries: int
    answered_queries: int


class Assignment(Record):
    checker: str | None = None
    reviewer: str | None = None
    due: str | None = None
    """As 2019-03-31."""


class Story(Record):
    id: int
    title: str
    created_at: datetime
    role: str
    """One of `owner`, `editor`, `viewer`."""
    topic_ids: list[int]
    """One for each claim, oldest first."""
    sources: int
    draft: DraftSummary | None
    """The newest version, whether or not it could be read."""
    progress: StoryProgress | None = None
    assignment: Assignment | None = None
    last_review: str | None = None
    """The last step in its review. It may have been worked on since. One of `submit`, `approve`,
    `return`, `drop`."""


class Suggestion(Record):
    index: int
    score: float
    """The probability that the sentence is evidence."""
    suggested: bool
    strength: str
    """How likely the sentence is to be evidence. It says nothing about whether the claim is true. One of
    `weak`, `possible`, `strong`."""
    repeats: bool
    """It only restates or attributes the claim."""
    stance: str | None
    """Suggested only when the model is sure. It is never a label. One of `supports`, `contradicts`."""
    differences: list[Difference]


class Suggestions(Record):
    stances_pending: bool
    """Stances are still being worked out."""
    stances_notice: str | None
    """Why no stances can be worked out, if none can."""
    version: int
    """0 before the model has learnt anything from the caller."""
    stale: bool
    """Newer scores are on their way."""
    match: str
    """`no_match` once all has been searched and nothing bears on the claim. One of `searching`,
    `no_match`, `match`."""
    untrained: bool
    """The model suggests nothing until the caller has finished a document."""
    notice: str | None
    """What is in the way of fresh scores, if anything is wrong."""
    download: Download | None
    """The model files that scores or stances are waiting for."""
    model: str
    scored: bool
    """False while there are no scores at all, and each is given as 0."""
    threshold: float
    sentences: list[Suggestion]


class DocumentSummary(Record):
    id: int
    topic_id: int
    source_id: int
    title: str | None
    status: str
    """One of `processing`, `ready`, `failed`."""
    progress: float
    error: str | None
    author: str | None
    publisher: str | None
    date: str | None
    url: str | None
    archive_url: str | None
    confidential: bool = False
    """Outside the team, nothing identifies it."""
    public_description: str | None = None
    """What stands for it there."""
    origin: str
    """`unknown` for a source that release 0.1.0 stored. One of `fetched`, `uploaded`, `pasted`,
    `unknown`."""
    fetched_from: str | None
    """Where it was downloaded from, even if `url` was edited since."""
    added_by: str | None
    filename: str | None
    media_type: str | None
    sha256: str | None
    """Of the original, which can be downloaded when this is set."""
    retrieved_at: datetime | None
    language: str | None
    """ISO 639-1."""
    ocr: bool
    warning: str | None
    """What is missing from the text of a document that is ready."""
    withdrawn: str | None
    """Why it is no longer relied on."""
    older_reading: bool
    """An older release read it, and `…/read-again` may read it better."""
    replaces_id: int | None
    """The `source_id` of the older reading that this one replaces."""
    sentence_count: int
    state: str
    """How far the caller is with it. One of `reading`, `finished`, `set_aside`."""
    evidence: int
    """How many sentences the caller has accepted."""


class TakenLabel(Record):
    document_id: int
    index: int


class Taken(Record):
    topic_id: int
    created: bool
    """This call made the claim."""
    stance: str | None
    """One of `supports`, `contradicts`."""
    labels: list[TakenLabel]


class StoryName(Record):
    id: int
    title: str


class Progress(Record):
    documents: int = 0
    processing: int = 0
    failed: int = 0
    finished: int = 0
    set_aside: int = 0
    evidence: int = 0


class Topic(Record):
    status: str = "draft"
    """One of `draft`, `review`, `approved`."""
    edition: int | None = None
    """The number of the latest edition."""
    verdict: Verdict | None = None
    changed_since_edition: bool = False
    submitted_by: str | None = None
    returned: bool = False
    """A reviewer has sent it back."""
    review_comment: str | None = None
    """Given when it was submitted or returned."""
    correction: str | None = None
    """The text of a correction that is under way."""
    waiting_for: list[str] = []
    """Who should review it, or take it up again."""
    waits_for_me: bool = False
    id: int
    story_id: int | None = None
    """Null for a topic that stands alone."""
    story: StoryName | None = None
    claim: str
    wording: int = 1
    """Changes when the claim is reworded."""
    speaker: str | None = None
    date: str | None = None
    url: str | None = None
    model: str
    created_at: datetime
    role: str
    """One of `owner`, `editor`, `viewer`."""
    suggestion_level: int
    conclusion: str
    progress: Progress
    assignment: Assignment | None = None


class ModelVersion(Record):
    version: int
    model: str
    revision: int
    documents: int
    positives: int
    negatives: int
    training_seconds: float
    created_at: datetime
    fingerprint: dict[str, str]
    finished_document_id: int | None
    """Set if finishing this document made the version."""
    registration: str
    """One of `none`, `owed`, `done`."""
    mlflow_uri: str | None
    """For `mlflow.pyfunc.load_model`. Admins only."""
    mlflow_url: str | None
    """Its page in the MLflow UI. Admins only."""
