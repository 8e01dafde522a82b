"""Stories, their teams and their drafts."""

from typing import Literal, NotRequired, TypedDict

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column, relationship

from evidesk.sources import SentenceKind
from evidesk.storage.tables.accounts import User
from evidesk.storage.tables.base import NEVER_REUSE_IDS, Base, Created, Id, part_of
from evidesk.storage.tables.sources import SourceStatus

Role = Literal["owner", "editor", "viewer"]
StoryRole = Role | Literal["writer"]
AnnotationKind = Literal["note", "comment", "link"]
Cue = Literal["figure", "date", "name", "quotation", "comparison"]

MAX_DRAFT_SENTENCES = 5_000
MAX_DRAFT_CHARACTERS = 1_000_000
DRAFT_TOO_LONG = (
    f"A draft can have {MAX_DRAFT_SENTENCES:,} sentences and {MAX_DRAFT_CHARACTERS:,} characters at most. "
    "Make a story of each part."
)


class Assigned:
    """Who is to check and review a story or a topic, and by when."""

    # Accounts' ids. They count only while the account is on the team.
    checker_id: Mapped[int | None]
    reviewer_id: Mapped[int | None]
    due: Mapped[str | None]
    """As 2019-03-31."""


class Story(Assigned, Base):
    """A team, a pile of sources and topics. A topic that stands alone has a story with no title."""

    __tablename__ = "stories"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    title: Mapped[str | None]
    created_at: Mapped[Created]


class Membership(Base):
    """The access list: who may reach a story, its sources and its topics."""

    __tablename__ = "memberships"

    story_id: Mapped[int] = part_of("stories", primary_key=True)
    user_id: Mapped[int] = part_of("users", primary_key=True, index=True)
    role: Mapped[Role]
    # Someone taken off a team keeps their row, since their labels stay.
    active: Mapped[bool] = mapped_column(default=True)

    user: Mapped[User] = relationship()


class Writer(Base):
    """Someone who may see a story's draft and the queries sent to them.

    A writer has no active `Membership`, so whatever doesn't ask for writers by name refuses them.
    """

    __tablename__ = "writers"

    story_id: Mapped[int] = part_of("stories", primary_key=True)
    user_id: Mapped[int] = part_of("users", primary_key=True, index=True)

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Annotation(TypedDict):
    """A footnote, comment or link of the draft."""

    kind: AnnotationKind
    text: str
    url: str | None
    by: str | None


class DraftSentence(TypedDict):
    text: str
    """A table's row has its headers written in."""
    block: int
    kind: SentenceKind
    speaker: str | None
    warning: str | None
    cues: list[Cue]
    """Why it is offered as a claim. Empty if it isn't."""
    label: NotRequired[str]
    """A list item's number or bullet, which is no part of what it states."""
    annotations: NotRequired[list[Annotation]]
    was: NotRequired[str]
    """What the version before said, if this one changed it. Empty if the sentence is new."""


class Draft(Base):
    """One version of the text that a story checks. The newest that is ready is the story's draft."""

    __tablename__ = "drafts"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    story_id: Mapped[int] = part_of("stories", index=True)
    number: Mapped[int]
    status: Mapped[SourceStatus] = mapped_column(default="processing")
    error: Mapped[str | None]
    warning: Mapped[str | None]
    created_at: Mapped[Created]
    filename: Mapped[str | None]
    sha256: Mapped[str]
    content: Mapped[bytes | None] = mapped_column(deferred=True)
    """The file or the pasted text. Release 0.2.0 kept none."""
    media_type: Mapped[str | None]
    sentences: Mapped[list[DraftSentence]] = mapped_column(JSON, default=list, deferred=True)


class Statement(Base):
    """Ties a topic to the sentence of its story's draft that makes the claim."""

    __tablename__ = "statements"

    topic_id: Mapped[int] = part_of("topics", primary_key=True)
    sentence: Mapped[int | None]
    """Its index in the story's draft. None if the draft no longer has anything like it."""
    wording: Mapped[str]
    """The sentence as it was when a checker last tied the claim to it."""
    leaned_on: Mapped[str | None]
    """What the sentences that its "it" or "she" leans on said then, if they say something else now."""
    stood_under: Mapped[str | None]
    """The heading that it had then, if it has been moved under another."""
