"""Tells a verdict's author from who confirmed it, keeps a correction's text, and unlearns outdated labels."""

import time
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_TIME = sa.DateTime(timezone=True)
_HISTORY = sa.table(
    "history",
    *map(sa.column, ("id", "topic_id", "user_id", "kind")),
    sa.column("at", _TIME),
    sa.column("before", sa.JSON()),
    sa.column("after", sa.JSON()),
)


def upgrade() -> None:
    with op.batch_alter_table("verdicts") as verdicts:
        verdicts.add_column(sa.Column("confirmer_id", sa.Integer()))
        verdicts.add_column(sa.Column("confirmed_at", _TIME))
        verdicts.create_foreign_key("fk_verdicts_confirmer_id", "users", ["confirmer_id"], ["id"])
    op.add_column("reviews", sa.Column("correction", sa.Text()))
    mend_rows()


def mend_rows() -> None:
    _restore_authors()
    _restore_corrections()
    _take_swapped_verdicts_out_of_review()
    _retrain()


def _entries(kind: str) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.select(_HISTORY).filter_by(kind=kind).order_by(_HISTORY.c.id))


def _restore_authors() -> None:
    """A confirmation used to overwrite the author, whom the history still has."""
    last, written = {}, {}
    for entry in _entries("verdict"):
        last[entry.topic_id] = entry
        if entry.before != entry.after:
            written[entry.topic_id] = entry
    restore = sa.text(
        "UPDATE verdicts SET confirmer_id = user_id, confirmed_at = at, user_id = :author, at = :at"
        " WHERE topic_id = :topic"
    ).bindparams(sa.bindparam("at", type_=_TIME))
    for topic_id, entry in written.items():
        if entry is not last[topic_id]:
            op.execute(restore.bindparams(author=entry.user_id, at=entry.at, topic=topic_id))


def _restore_corrections() -> None:
    submitted = {
        entry.topic_id: entry.after["comment"] if entry.after["action"] == "submit" else None
        for entry in _entries("review")
        if entry.after["action"] != "return"
    }
    restore = sa.text(
        "UPDATE reviews SET correction = :text"
        " WHERE topic_id = :topic AND topic_id IN (SELECT topic_id FROM editions)"
    )
    for topic_id, text in submitted.items():
        if text:
            op.execute(restore.bindparams(text=text, topic=topic_id))


def _take_swapped_verdicts_out_of_review() -> None:
    last = "SELECT max(id) FROM history WHERE history.topic_id = reviews.topic_id AND kind ="
    op.execute(
        "UPDATE reviews SET status = 'draft', comment = NULL"
        f" WHERE status = 'review' AND ({last} 'verdict') > ({last} 'review')"
    )


def _retrain() -> None:
    """Models may have learnt from labels for an earlier wording, or on a withdrawn source."""
    taught = """
        SELECT readings.member_id FROM readings
        JOIN documents ON documents.id = readings.document_id
        WHERE documents.topic_id IN (SELECT topic_id FROM wordings)
        OR documents.source_id IN (SELECT source_id FROM withdrawals)
    """
    op.execute(f"UPDATE members SET revision = revision + 1 WHERE id IN ({taught})")
    enqueue = f"""
        INSERT INTO jobs
            (kind, target, queue, priority, asked_at, due_at, sent_at, lease_until, tries, failed)
        SELECT 'train', members.id,
            CASE WHEN model IN ('scout', 'adaptive') THEN 'train' ELSE 'train-slow' END,
            6, :now, :now, 0, 0, 0, false
        FROM members JOIN topics ON topics.id = members.topic_id
        WHERE members.id IN ({taught}) AND members.id NOT IN (SELECT target FROM jobs WHERE kind = 'train')
    """
    op.execute(sa.text(enqueue).bindparams(now=time.time()))
