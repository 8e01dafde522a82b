"""What passes between a story's checkers and its writer."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from evidesk.storage.tables.accounts import User
from evidesk.storage.tables.base import NEVER_REUSE_IDS, Base, Created, Id, part_of

QueryState = Literal["open", "answered", "fixed", "dropped"]
UNSETTLED: tuple[QueryState, ...] = ("open", "answered")
MAX_REPLIES = 200


class Reply(Base):
    __tablename__ = "replies"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    query_id: Mapped[int] = part_of("queries", index=True)
    at: Mapped[Created]
    by: Mapped[str]
    from_file: Mapped[bool] = mapped_column(default=False)
    """It came back as a comment in a revision, so `by` is only the name that the file gives."""
    text: Mapped[str]


class Query(Base):
    """A question to the writer about words of the draft, with the change that it proposes, if any."""

    __tablename__ = "queries"
    __table_args__ = (UniqueConstraint("story_id", "number"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    story_id: Mapped[int] = part_of("stories")
    number: Mapped[int]
    sentence: Mapped[int | None]
    """Its index in the story's draft. None if the draft no longer has anything like it."""
    wording: Mapped[str]
    """The sentence as it was when the query was written. `start` and `end` count its code points."""
    start: Mapped[int]
    end: Mapped[int]
    replacement: Mapped[str | None]
    text: Mapped[str]
    # The passage that it rests on. No foreign key, since the query outlives a source that is removed.
    source_id: Mapped[int | None]
    source_sentence: Mapped[int | None]
    source_titles: Mapped[dict[str, str]] = mapped_column(default=dict)
    """The sources that its text names, by id, with the titles that it gives them."""
    state: Mapped[QueryState] = mapped_column(default="open")
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Created]
    sent_at: Mapped[datetime | None]
    closed_by: Mapped[str | None]
    closed_at: Mapped[datetime | None]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)
    replies: Mapped[list[Reply]] = relationship(lazy="selectin", order_by=Reply.id, passive_deletes=True)


class Supplied(Base):
    """A source that a writer handed in, under the name that they gave it.

    The pile may have had it already, from someone whom the writer must not learn of.
    """

    __tablename__ = "supplied"
    __table_args__ = (UniqueConstraint("source_id", "user_id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    source_id: Mapped[int] = part_of("sources")
    user_id: Mapped[int] = part_of("users", index=True)
    at: Mapped[Created]
    title: Mapped[str]
