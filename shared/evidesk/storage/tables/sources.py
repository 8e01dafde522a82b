"""Sources, and what was read from them. Each is read once, however many topics use it."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, ForeignKey, UniqueConstraint, false, select
from sqlalchemy.orm import Mapped, column_property, mapped_column

from evidesk.sources import Box, SentenceKind
from evidesk.storage.tables.accounts import User
from evidesk.storage.tables.base import NEVER_REUSE_IDS, Base, Created, Id, part_of

SourceStatus = Literal["processing", "ready", "failed"]
Origin = Literal["fetched", "uploaded", "pasted", "unknown"]


class Source(Base):
    __tablename__ = "sources"
    __table_args__ = (UniqueConstraint("story_id", "source_key"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    story_id: Mapped[int] = part_of("stories")
    source_key: Mapped[str | None]
    status: Mapped[SourceStatus] = mapped_column(default="processing")
    progress: Mapped[float] = mapped_column(default=0.0)
    error: Mapped[str | None]
    created_at: Mapped[Created]
    origin: Mapped[Origin]
    adder_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))

    title: Mapped[str | None]
    author: Mapped[str | None]
    publisher: Mapped[str | None]
    date: Mapped[str | None]
    url: Mapped[str | None]
    # Where the original was downloaded from. Unlike `url`, no checker can edit it.
    fetched_from: Mapped[str | None]
    archive_url: Mapped[str | None]
    confidential: Mapped[bool] = mapped_column(default=False, server_default=false())
    public_description: Mapped[str | None]

    filename: Mapped[str | None]
    form: Mapped[Literal["file", "text", "sentences"]]
    sha256: Mapped[str | None]
    retrieved_at: Mapped[datetime | None]
    media_type: Mapped[str | None]
    language: Mapped[str | None]
    ocr: Mapped[bool] = mapped_column(default=False)
    warning: Mapped[str | None]
    sentence_count: Mapped[int] = mapped_column(default=0)
    reader_version: Mapped[int | None]
    # The source that this one reads again. No foreign key, since that one may go.
    replaces_id: Mapped[int | None]
    # A checker's answer to whether it is the words of its story's draft. None leaves that to a comparison.
    is_draft: Mapped[bool | None]

    added_by: Mapped[str | None] = column_property(
        select(User.name).where(User.id == adder_id).correlate_except(User).scalar_subquery(),
        expire_on_flush=False,
    )


# Large values have tables of their own, so that listing and updating sources stays cheap.
class Original(Base):
    __tablename__ = "originals"

    source_id: Mapped[int] = part_of("sources", primary_key=True)
    content: Mapped[bytes]
    # What the server called a download. Its ending tells kinds of plain text apart.
    name: Mapped[str | None]
    charset: Mapped[str | None]


class SourceText(Base):
    __tablename__ = "source_texts"

    source_id: Mapped[int] = part_of("sources", primary_key=True)
    text: Mapped[str]


class Header(Base):
    """A table's column headers, stored once for all its rows."""

    __tablename__ = "headers"

    source_id: Mapped[int] = part_of("sources", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    columns: Mapped[list[str]]
    search_terms: Mapped[str] = mapped_column(server_default="")


class Sentence(Base):
    """`evidesk.sources.Sentence` explains the fields."""

    __tablename__ = "sentences"

    source_id: Mapped[int] = part_of("sources", primary_key=True)
    index: Mapped[int] = mapped_column(primary_key=True)
    start: Mapped[int]
    end: Mapped[int]
    block: Mapped[int]
    kind: Mapped[SentenceKind]
    page: Mapped[int | None]
    last_page: Mapped[int | None]
    header: Mapped[int | None] = mapped_column()
    warning: Mapped[str | None]
    speaker: Mapped[str | None]
    sent: Mapped[str | None]
    anchor: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    seconds: Mapped[float | None]
    boxes: Mapped[list[Box] | None] = mapped_column(JSON(none_as_null=True))
    text: Mapped[str]
    search_terms: Mapped[str]

    # For a few sentences at a time. To load a whole source, read its headers once instead.
    columns: Mapped[list[str] | None] = column_property(
        select(Header.columns)
        .where(Header.source_id == source_id, Header.number == header)
        .correlate_except(Header)
        .scalar_subquery()
    )
