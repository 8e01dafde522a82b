"""The progress of a model's download, kept in SQL for pages to show."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from evidesk.learning.predictor_schemas import Download
from evidesk.storage.database import upsert
from evidesk.storage.tables import learning as tables

_REPORT_SECONDS = 1.0
# A row this old was left by a worker that died.
_ABANDONED_SECONDS = 120.0
_CURRENT = (
    select(tables.Download.name, tables.Download.progress)
    .where(tables.Download.seen_at > bindparam("since"))
    .order_by(tables.Download.name)
    .limit(1)
)


@contextmanager
def reporting(
    name: str, transaction: Callable[[], AbstractContextManager[Session]]
) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes the bytes done and in all, and writes them in a `transaction`."""
    reported_at = 0.0

    def report(done: int, total: int) -> None:
        nonlocal reported_at
        if time.time() - reported_at >= _REPORT_SECONDS:
            reported_at = time.time()
            state = {"progress": done / total if total else None, "seen_at": reported_at}
            with transaction() as session:
                row = upsert(session, tables.Download).values(name=name, **state)
                session.execute(row.on_conflict_do_update(index_elements=["name"], set_=state))

    try:
        yield report
    finally:
        if reported_at:
            with transaction() as session:
                session.execute(delete(tables.Download).filter_by(name=name))


def current_download(session: Session) -> Download | None:
    row = session.connection().execute(_CURRENT, {"since": time.time() - _ABANDONED_SECONDS}).first()
    return Download(name=row.name, progress=row.progress) if row else None
