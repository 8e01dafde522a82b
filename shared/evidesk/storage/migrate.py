"""Brings a database to this release's schema."""

import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from evidesk.errors import BadInputError, ConflictError
from evidesk.storage.database import Database
from evidesk.storage.erasing import ask_for_rewrite, finish_erasing
from evidesk.storage.rebuilding import copy_path, keep_copy, require_safe_rebuilds, schema_change

_SCRIPTS = Path(__file__).with_name("migrations")


def _require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < (3, 35):
        raise BadInputError(
            f"Evidesk needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
            "Use a Python with a newer one, or set EVIDESK_DATABASE_URL to a PostgreSQL database."
        )


def migrate(database: Database, to: str = "head") -> None:
    """Migrates in one transaction, with a copy of an SQLite file kept until that has succeeded.

    Safe to run from several processes at once.
    """
    if database.is_sqlite:
        _require_recent_sqlite()
    with database.read() as session:
        is_current = schema_revision(session.connection()) == known_revisions()[0]
    # Skipped when there is nothing to do, since checking every reference would slow each start.
    if not is_current:
        with schema_change(database) as connection:
            if database.is_sqlite and schema_revision(connection) in known_revisions()[1:]:
                keep_copy(database)
                ask_for_rewrite(database)
            upgrade(connection, to)
    if database.is_sqlite:
        copy_path(database).unlink(missing_ok=True)
        finish_erasing(database)


def upgrade(connection: Connection, to: str = "head") -> None:
    require_safe_rebuilds(connection)
    for revision in (schema_revision(connection), to):
        if revision not in (None, "head", *known_revisions()):
            raise ConflictError(f"The data is in format {revision}, from a newer Evidesk. Upgrade this one.")
    command.upgrade(alembic_config(connection), to)


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
    return config


def schema_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def known_revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(_SCRIPTS).walk_revisions()]


def needs_migration(database: Database) -> bool:
    """False for a newer schema too: an older release keeps running while a newer one rolls out."""
    with database.read() as session:
        return schema_revision(session.connection()) in (None, *known_revisions()[1:])
