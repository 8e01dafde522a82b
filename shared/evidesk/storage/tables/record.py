"""The record of a check."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from evidesk.storage.tables.accounts import User
from evidesk.storage.tables.base import NEVER_REUSE_IDS, Base, Created, Id, part_of

Status = Literal["draft", "review", "approved"]
EditionFormat = Literal["html", "md", "json", "claimreview"]


class HistoryEntry(Base):
    """Who changed what. Rows go only with their topic, and change only when their source is erased."""

    __tablename__ = "history"
    __table_args__ = (Index(None, "topic_id", "id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    topic_id: Mapped[int] = part_of("topics")
    at: Mapped[Created]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[str]
    # No foreign key, since the entry outlives the document.
    document_id: Mapped[int | None]
    before: Mapped[dict[str, Any] | None]
    after: Mapped[dict[str, Any] | None]


class Wording(Base):
    """A wording that a topic's claim has had before."""

    __tablename__ = "wordings"

    topic_id: Mapped[int] = part_of("topics", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    claim: Mapped[str]
    # The draft's sentence that the claim stood for, unless it had the claim's own words.
    statement: Mapped[str | None]


class Withdrawal(Base):
    """Why a source is no longer relied on. It keeps its text and its labels."""

    __tablename__ = "withdrawals"

    source_id: Mapped[int] = part_of("sources", primary_key=True)
    reason: Mapped[str]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    at: Mapped[Created]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Comment(Base):
    """A remark to the team on a sentence. It is no vote, and teaches no model."""

    __tablename__ = "comments"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    document_id: Mapped[int] = part_of("documents", index=True)
    index: Mapped[int]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    at: Mapped[Created]
    text: Mapped[str]
    resolved: Mapped[bool] = mapped_column(default=False)

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Verdict(Base):
    __tablename__ = "verdicts"

    topic_id: Mapped[int] = part_of("topics", primary_key=True)
    rating: Mapped[str]
    summary: Mapped[str]
    wording: Mapped[int]
    revision: Mapped[int]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    at: Mapped[Created]
    # Who said that it still holds for `wording`, if it was written for another.
    confirmer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    confirmed_at: Mapped[datetime | None]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True, foreign_keys=user_id)
    confirmer: Mapped[User | None] = relationship(lazy="joined", foreign_keys=confirmer_id)


class Review(Base):
    """The last step in a topic's review. A topic that has none is a draft."""

    __tablename__ = "reviews"

    topic_id: Mapped[int] = part_of("topics", primary_key=True)
    status: Mapped[Status]
    submitter_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    returned: Mapped[bool]
    comment: Mapped[str | None]
    # What the submitter said was wrong in the last edition. It outlasts a return.
    correction: Mapped[str | None]


class Edition(Base):
    """An approved check. Only `shared` and `confidential` ever change."""

    __tablename__ = "editions"
    __table_args__ = (UniqueConstraint("topic_id", "number"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    topic_id: Mapped[int] = part_of("topics")
    number: Mapped[int]
    claim: Mapped[str]
    rating: Mapped[str]
    summary: Mapped[str]
    approved_at: Mapped[Created]
    approved_by: Mapped[str]
    submitted_by: Mapped[str]
    own_work: Mapped[bool]
    correction: Mapped[str | None]
    # The last entry in the history that it takes in.
    history_id: Mapped[int]
    shared: Mapped[bool] = mapped_column(default=False, index=True)
    # The public descriptions of confidential sources, by SHA-256. Kept here, since a source may be removed.
    confidential: Mapped[dict[str, str]] = mapped_column(default=dict, server_default="{}")


class EditionFile(Base):
    """Stored as bytes, so that not even a later release's templates can alter an edition."""

    __tablename__ = "edition_files"

    edition_id: Mapped[int] = part_of("editions", primary_key=True)
    format: Mapped[EditionFormat] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class StoryReview(Base):
    """A step in the review of a whole story. The last one says where it stands."""

    __tablename__ = "story_reviews"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    story_id: Mapped[int] = part_of("stories", index=True)
    action: Mapped[Literal["submit", "approve", "return", "drop"]]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    at: Mapped[Created]
    comment: Mapped[str | None]
    # A fingerprint of the story as it was then.
    revision: Mapped[int] = mapped_column(BigInteger)

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class StoryEdition(Base):
    """An approved story. It never changes."""

    __tablename__ = "story_editions"
    __table_args__ = (UniqueConstraint("story_id", "number"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    story_id: Mapped[int] = part_of("stories")
    number: Mapped[int]
    approved_at: Mapped[Created]
    approved_by: Mapped[str]
    submitted_by: Mapped[str]
    own_work: Mapped[bool]
    comment: Mapped[str | None]
    open: Mapped[list[str]]
    html: Mapped[bytes] = mapped_column(deferred=True)
    md: Mapped[bytes] = mapped_column(deferred=True)
    json: Mapped[bytes] = mapped_column(deferred=True)
