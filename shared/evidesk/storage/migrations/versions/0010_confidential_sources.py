"""Lets a source be confidential, and an edition remember which of its sources are."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column(
        "sources", sa.Column("confidential", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("sources", sa.Column("public_description", sa.Text()))
    op.add_column("editions", sa.Column("confidential", sa.JSON(), nullable=False, server_default="{}"))
