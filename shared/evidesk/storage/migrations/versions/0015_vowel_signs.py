"""Spells search terms again where they had lost their vowel signs, as in Hindi and Bengali."""

import json
import re

import sqlalchemy as sa
from alembic import op

from evidesk.text.search_terms import stored_terms

revision = "0015"
down_revision = "0014"

_MAY_DIFFER = re.compile("[\u0700-\u1cff\u200c\u200d\ua800-\uabff]")


def upgrade() -> None:
    connection = op.get_bind()
    for source, language in connection.execute(sa.text("SELECT id, language FROM sources")).all():
        for table, key, column in (
            ("sentences", '"index"', "text"),
            ("headers", "number", "CAST(columns AS TEXT)"),
        ):
            rows = connection.execute(
                sa.text(f"SELECT {key}, {column} FROM {table} WHERE source_id = {source}")
            )
            texts = ((at, "\t".join(json.loads(text)) if table == "headers" else text) for at, text in rows)
            spelt = [
                {"at": at, "terms": stored_terms(text, language)}
                for at, text in texts
                if _MAY_DIFFER.search(text)
            ]
            if spelt:
                which = f"source_id = {source} AND {key} = :at"
                connection.execute(sa.text(f"UPDATE {table} SET search_terms = :terms WHERE {which}"), spelt)
