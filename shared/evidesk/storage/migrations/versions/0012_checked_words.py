"""Keeps which of a draft's sentences a wording stood for, and whether a source is a copy of the draft."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("wordings", sa.Column("statement", sa.Text()))
    op.add_column("sources", sa.Column("is_draft", sa.Boolean()))
