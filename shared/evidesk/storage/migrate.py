"""Brings a database to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

from evidesk.errors import ConflictError
from evidesk.storage.database import Database

_SCRIPTS = Path(__file__).with_name("migrations")
_POSTGRES_LOCK = 0x45564944


def migrate(database: Database, to: str = "head") -> None:
    """Safe to run from several processes at once."""
    with database.write() as session:
        if not database.is_sqlite:
            session.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _POSTGRES_LOCK})
        upgrade(session.connection(), to)


def upgrade(connection: Connection, to: str = "head") -> None:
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
