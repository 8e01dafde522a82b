"""Topics, and how checkers and sources take part in one."""

from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint, select
from sqlalchemy.engine.default import DefaultExecutionContext
from sqlalchemy.orm import Mapped, column_property, mapped_column, relationship

from evidesk.storage.tables.accounts import User
from evidesk.storage.tables.base import NEVER_REUSE_IDS, Base, Created, Id, part_of
from evidesk.storage.tables.record import Withdrawal
from evidesk.storage.tables.sources import Source
from evidesk.storage.tables.stories import Assigned, Membership, Role, Story


def _the_claim(insert: DefaultExecutionContext) -> Any:
    return (insert.current_parameters or {})["claim"]


class Topic(Assigned, Base):
    __tablename__ = "topics"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    story_id: Mapped[int] = part_of("stories", index=True)
    claim: Mapped[str]
    model: Mapped[str]
    created_at: Mapped[Created]
    # The claim as models read it. A change that is no rewording leaves this as it is.
    model_claim: Mapped[str] = mapped_column(default=_the_claim)
    # Numbers the claim's wordings. Work that was done for another number is outdated.
    wording: Mapped[int] = mapped_column(server_default="1")
    # Who made the claim, when and where.
    speaker: Mapped[str | None]
    date: Mapped[str | None]
    url: Mapped[str | None]
    # Set on a topic from release 0.1.0, which kept no history.
    history_since: Mapped[datetime | None]

    story: Mapped[Story] = relationship()


def _from_team(column: Any, topic_id: Any, user_id: Any) -> Mapped[Any]:
    own = select(column).where(
        Topic.id == topic_id, Membership.story_id == Topic.story_id, Membership.user_id == user_id
    )
    return column_property(own.correlate_except(Topic, Membership).scalar_subquery(), expire_on_flush=False)


class Member(Base):
    """One checker in one topic: the owner of labels and of a model. Everyone on the story's team has one."""

    __tablename__ = "members"
    __table_args__ = (UniqueConstraint("topic_id", "user_id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    topic_id: Mapped[int] = part_of("topics")
    user_id: Mapped[int] = part_of("users", index=True)
    revision: Mapped[int] = mapped_column(default=0)
    trained_revision: Mapped[int] = mapped_column(default=0)
    version: Mapped[int] = mapped_column(default=0)
    suggestion_level: Mapped[int] = mapped_column(default=0)
    conclusion: Mapped[str] = mapped_column(default="")
    conclusion_wording: Mapped[int] = mapped_column(server_default="1")

    # Read only: they are changed on the `Membership`.
    role: Mapped[Role] = _from_team(Membership.role, topic_id, user_id)
    active: Mapped[bool] = _from_team(Membership.active, topic_id, user_id)

    topic: Mapped[Topic] = relationship(lazy="joined", innerjoin=True)
    user: Mapped[User] = relationship()


class Document(Base):
    """One source in one topic."""

    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("topic_id", "source_id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    topic_id: Mapped[int] = part_of("topics")
    source_id: Mapped[int] = part_of("sources", index=True)

    # Read only: why its source was withdrawn, or None.
    withdrawn: Mapped[str | None] = column_property(
        select(Withdrawal.reason)
        .where(Withdrawal.source_id == source_id)
        .correlate_except(Withdrawal)
        .scalar_subquery(),
        expire_on_flush=False,
    )

    source: Mapped[Source] = relationship(lazy="joined", innerjoin=True)
