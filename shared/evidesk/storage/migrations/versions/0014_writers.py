"""Writers, queries, a story's review and editions, and who is to check what by when."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_TIME = sa.DateTime(timezone=True)


def _part_of(column: str, table: str, **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(column, sa.Integer(), key, nullable=False, **options)


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _create(name: str, *parts: Any) -> None:
    op.create_table(name, sa.Column("id", sa.Integer(), primary_key=True), *parts, sqlite_autoincrement=True)


def upgrade() -> None:
    for table in "stories", "topics":
        op.add_column(table, sa.Column("checker_id", sa.Integer()))
        op.add_column(table, sa.Column("reviewer_id", sa.Integer()))
        op.add_column(table, sa.Column("due", sa.Text()))
    op.add_column("drafts", sa.Column("media_type", sa.Text()))
    op.add_column("statements", sa.Column("leaned_on", sa.Text()))
    op.add_column("statements", sa.Column("stood_under", sa.Text()))
    op.create_table(
        "writers",
        _part_of("story_id", "stories", primary_key=True),
        _part_of("user_id", "users", primary_key=True, index=True),
    )
    _create(
        "queries",
        _part_of("story_id", "stories"),
        *_required(sa.Integer(), "number", "start", "end"),
        *_required(sa.Text(), "wording", "text", "state"),
        *_required(_TIME, "created_at"),
        sa.Column("sentence", sa.Integer()),
        sa.Column("replacement", sa.Text()),
        sa.Column("source_id", sa.Integer()),
        sa.Column("source_sentence", sa.Integer()),
        sa.Column("source_titles", sa.JSON(), nullable=False),
        sa.Column("user_id", sa.Integer(), sa.ForeignKey("users.id"), nullable=False),
        sa.Column("sent_at", _TIME),
        sa.Column("closed_by", sa.Text()),
        sa.Column("closed_at", _TIME),
        sa.UniqueConstraint("story_id", "number"),
    )
    _create(
        "replies",
        _part_of("query_id", "queries", index=True),
        *_required(_TIME, "at"),
        *_required(sa.Text(), "by", "text"),
        *_required(sa.Boolean(), "from_file"),
    )
    _create(
        "supplied",
        _part_of("source_id", "sources"),
        _part_of("user_id", "users", index=True),
        *_required(_TIME, "at"),
        *_required(sa.Text(), "title"),
        sa.UniqueConstraint("source_id", "user_id"),
    )
    _create(
        "story_reviews",
        _part_of("story_id", "stories", index=True),
        *_required(sa.Text(), "action"),
        sa.Column("user_id", sa.Integer(), sa.ForeignKey("users.id"), nullable=False),
        *_required(_TIME, "at"),
        sa.Column("comment", sa.Text()),
        *_required(sa.BigInteger(), "revision"),
    )
    _create(
        "story_editions",
        _part_of("story_id", "stories"),
        *_required(sa.Integer(), "number"),
        *_required(_TIME, "approved_at"),
        *_required(sa.Text(), "approved_by", "submitted_by"),
        *_required(sa.Boolean(), "own_work"),
        sa.Column("comment", sa.Text()),
        *_required(sa.JSON(), "open"),
        *_required(sa.LargeBinary(), "html", "md", "json"),
        sa.UniqueConstraint("story_id", "number"),
    )
