"""What models make of a draft's sentences. None of it is a person's decision, and no report reads it."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from evidesk.storage.tables.base import Base, part_of


class StoredFinding(Base):
    __tablename__ = "findings"

    draft_id: Mapped[int] = part_of("drafts", primary_key=True)
    sentence: Mapped[int] = mapped_column(primary_key=True)
    basis: Mapped[str]
    """Names the sources that were searched. The finding is out of date once the story has others."""
    key: Mapped[str]
    """Names the statement and its passages. While they stay the same, it isn't judged again."""
    result: Mapped[dict[str, Any]]
    """An `evidesk.stories.findings.Result`."""
    second: Mapped[dict[str, Any] | None]
    """An `evidesk.stories.findings.SecondReading`."""


class Dismissal(Base):
    """A checker has put a finding aside. It holds for as long as the sentence gets that very finding."""

    __tablename__ = "dismissals"

    story_id: Mapped[int] = part_of("stories", primary_key=True)
    finding_id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = part_of("users")


class SecondReaderConsent(Base):
    """An owner has agreed that the draft and these sources go to this model."""

    __tablename__ = "second_reader_consents"

    story_id: Mapped[int] = part_of("stories", primary_key=True)
    user_id: Mapped[int] = part_of("users")
    destination: Mapped[str]
    source_ids: Mapped[list[int]]


class StoredPassages(Base):
    """A checker's best passages for a claim, so that a checklist needs no model."""

    __tablename__ = "stored_passages"

    member_id: Mapped[int] = part_of("members", primary_key=True)
    key: Mapped[str]
    """Names all that they depend on."""
    passages: Mapped[dict[str, Any]]
