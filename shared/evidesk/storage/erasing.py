"""Deleting rows a few at a time, and removing what is left of them from SQLite's files."""

import logging
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import ColumnElement, Delete, LargeBinary, Table, select, tuple_

from evidesk.errors import UnavailableError
from evidesk.storage.database import OUTAGES, Database
from evidesk.storage.full_text import drop_deleted_terms

_ROWS_A_BATCH = 200
_WAIT_SECONDS = 3

log = logging.getLogger(__name__)


def batched_deletes(table: Table, which: ColumnElement[bool]) -> Iterator[Delete]:
    """Gives statements that delete the parts of these rows. Repeat each until it deletes nothing."""
    for child in reversed(table.metadata.sorted_tables):
        for key in child.foreign_keys:
            if key.column.table is table and key.ondelete == "CASCADE":
                its = key.parent.in_(select(key.column).where(which).correlate(None))
                yield from batched_deletes(child, its)
                is_large = any(isinstance(column.type, LargeBinary) for column in child.columns)
                batch = select(*child.primary_key).where(its).limit(1 if is_large else _ROWS_A_BATCH)
                yield child.delete().where(tuple_(*child.primary_key).in_(batch.correlate(None)))


def scrub(database: Database) -> None:
    """Holds up writers only for moments."""
    command = [sys.executable, "-P", "-m", "evidesk.storage.scrubbing", str(_file(database))]
    if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        raise UnavailableError(f"The database's files can't be scrubbed yet: {done.stderr.strip()[-300:]}.")


def rewrite(path: Path) -> None:
    """Holds up the file's writers until it ends."""
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute("VACUUM")
            busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        raise UnavailableError(f"{path.name} can't be rewritten yet: {error}.") from error
    if busy:
        raise UnavailableError(f"{path.name} can't be rewritten yet: it is busy.")


def ask_for_rewrite(database: Database) -> None:
    """For an upgrade: earlier releases left deleted text in places that `scrub` doesn't reach."""
    _marker(_file(database)).touch()


def finish_erasing(database: Database) -> None:
    """Call before serving. Rewrites the database if that has been asked for."""
    if _marker(_file(database)).exists():
        try:
            drop_deleted_terms(database.write)
        except OUTAGES as error:
            log.warning("Traces of deleted rows may stay until the next start: %s", error)
        else:
            finish_erasing_in(_file(database))


def finish_erasing_in(path: Path) -> None:
    if path.exists() and _marker(path).exists():
        try:
            rewrite(path)
            _marker(path).unlink(missing_ok=True)
        except UnavailableError as error:
            log.warning("Traces of deleted rows may stay until the next start. %s", error)


def _file(database: Database) -> Path:
    return Path(str(database.engine.url.database))


def _marker(path: Path) -> Path:
    return Path(f"{path}.to-erase")
