"""Findings, their dismissals, owners' consent to a second reader, and the checklist's stored passages."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def _part_of(table: str, name: str, *, primary_key: bool = True) -> sa.Column[int]:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), parent, primary_key=primary_key, nullable=False)


def upgrade() -> None:
    op.create_table(
        "findings",
        _part_of("drafts", "draft_id"),
        sa.Column("sentence", sa.Integer(), primary_key=True),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
        sa.Column("second", sa.JSON()),
    )
    op.create_table(
        "dismissals",
        _part_of("stories", "story_id"),
        sa.Column("finding_id", sa.Text(), primary_key=True),
        _part_of("users", "user_id", primary_key=False),
    )
    op.create_table(
        "second_reader_consents",
        _part_of("stories", "story_id"),
        _part_of("users", "user_id", primary_key=False),
        sa.Column("destination", sa.Text(), nullable=False),
        sa.Column("source_ids", sa.JSON(), nullable=False),
    )
    op.create_table(
        "stored_passages",
        _part_of("members", "member_id"),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("passages", sa.JSON(), nullable=False),
    )
