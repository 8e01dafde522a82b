"""A backup is a ZIP that any later release, on either database, can restore.

It holds `manifest.json`, `tables/NAME.jsonl` with a row on each line, binary values under
`blobs/`, and the pre-trained models in use under `bases/`. Rows are restored into the schema that
they came from, which is then migrated like any other database.
"""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    DateTime,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    delete,
    func,
    select,
    text,
)

from evidesk.errors import BadInputError, ConflictError
from evidesk.storage.database import Database
from evidesk.storage.full_text import INDEX, is_part_of_index
from evidesk.storage.migrate import schema_revision, upgrade
from evidesk.storage.tables import Installation, Token

FORMAT = 1
_NOT_DATA = ("alembic_version", "changes", "heartbeats", "login_attempts")
_BATCH = 1_000


def write_backup(database: Database, path: Path, bases: Mapping[str, Path]) -> dict[str, int]:
    """One consistent snapshot, while Evidesk runs. Gives the number of rows in each table."""
    draft = path.with_name(f"{path.name}.partial")
    isolation = {} if database.is_sqlite else {"isolation_level": "REPEATABLE READ"}
    try:
        draft.unlink(missing_ok=True)  # One that was left might be readable by others.
        draft.touch(mode=0o600)
        with (
            database.engine.connect().execution_options(**isolation) as connection,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            _require_replaceable(connection, path)
            tables = _tables(connection)
            rows = {table.name: _write_table(connection, table, archive) for table in tables}
            last_ids = {table.name: _last_id(connection, table) for table in tables if _has_ids(table)}
            manifest = {
                "format": FORMAT,
                "schema": schema_revision(connection),
                "rows": rows,
                "last_ids": last_ids,
            }
            archive.writestr("manifest.json", json.dumps(manifest, indent=2))
            for name, folder in bases.items():
                for file in filter(Path.is_file, folder.rglob("*")):
                    archive.write(file, f"bases/{name}/{file.relative_to(folder)}")
        draft.replace(path)
    except OSError as error:
        raise BadInputError(f"Can't write {path}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)
    return rows


def _require_replaceable(connection: Connection, path: Path) -> None:
    """Only this installation's own earlier backup is: any other file may be someone's only copy."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    try:
        with zipfile.ZipFile(path) as archive:
            theirs = json.loads(archive.read("tables/installation.jsonl"))["id"]
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        theirs = None
    if theirs != connection.scalar(select(Installation.id)):
        raise ConflictError(f"{path} exists, and is no backup of this installation. Name another file.")


@contextmanager
def open_backup(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise BadInputError(f"Can't read {path}: {error.strerror}.") from error
    except zipfile.BadZipFile as error:
        raise BadInputError(f"{path} is not an Evidesk backup, or is cut short.") from error
    with archive:
        if "manifest.json" not in archive.namelist():
            raise BadInputError(f"{path} is not an Evidesk backup.")
        try:
            yield archive
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError) as error:
            raise BadInputError(f"{path} is damaged: {error}. Nothing was restored.") from error


def restore_rows(
    connection: Connection, archive: zipfile.ZipFile, *, replace_accounts: bool = False
) -> dict[str, int]:
    """Call inside `schema_change`, so that a failure leaves the database as it was."""
    manifest = json.loads(archive.read("manifest.json"))
    if manifest["format"] > FORMAT:
        raise ConflictError("This backup is from a newer Evidesk. Upgrade this one.")
    _empty(connection, replace_accounts)
    upgrade(connection, manifest["schema"])
    rows: dict[str, int] = manifest["rows"]
    for table in _tables(connection):
        connection.execute(table.delete())  # What the migrations put in it.
        if _read_table(connection, table, archive) != rows[table.name]:
            raise BadInputError(f"The backup's table {table.name} is incomplete. Nothing was restored.")
        if last_id := manifest["last_ids"].get(table.name):
            _set_last_id(connection, table, last_id)
    upgrade(connection)
    # Since the backup was made, a link may have been used, and a login ended because it was stolen.
    connection.execute(delete(Token).where(Token.kind != "api"))
    return rows


def _empty(connection: Connection, replace_accounts: bool) -> None:
    """Drops a schema that holds nobody's work, as after a deployment's first migration."""
    existing = _schema(connection)
    if not existing.tables:
        return
    work = [table for name, table in existing.tables.items() if name in ("topics", "stories")]
    if not work or any(connection.scalar(select(func.count()).select_from(table)) for table in work):
        raise ConflictError("This database is in use. Restore into a new one, or into a new data folder.")
    users = existing.tables["users"].c
    # The first start makes `admin` unasked, and with no password.
    is_someones = (users.name != "admin") | users.password_hash.is_not(None)
    if not replace_accounts and (lost := connection.scalar(select(func.count()).where(is_someones))):
        raise ConflictError(
            f"This database has accounts, which a restore would delete: {lost:,}. "
            "Restore into a new one, or add --replace-accounts."
        )
    existing.drop_all(connection)
    if connection.dialect.name == "sqlite":
        connection.execute(text(f"DROP TABLE IF EXISTS {INDEX}"))


def _tables(connection: Connection) -> list[Table]:
    """As they are in the database, parents first."""
    return [table for table in _schema(connection).sorted_tables if table.name not in _NOT_DATA]


def _schema(connection: Connection) -> MetaData:
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: not is_part_of_index(name))
    return metadata


def _write_table(connection: Connection, table: Table, archive: zipfile.ZipFile) -> int:
    count = 0
    query = select(table).execution_options(yield_per=1 if _has_blobs(table) else _BATCH)
    # A ZIP is written one member at a time, and the blobs come in between the rows.
    with tempfile.TemporaryFile() as lines:
        for count, row in enumerate(connection.execute(query).mappings(), 1):
            stored = dict(row)
            for name, value in row.items():
                if isinstance(value, bytes):
                    stored[name] = f"blobs/{table.name}/{count}.{name}"
                    archive.writestr(stored[name], value)
                elif isinstance(value, datetime):
                    stored[name] = (
                        value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
                    ).isoformat()
            lines.write(json.dumps(stored).encode() + b"\n")
        lines.seek(0)
        with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as member:
            shutil.copyfileobj(lines, member)
    return count


def _read_table(connection: Connection, table: Table, archive: zipfile.ZipFile) -> int:
    for column in table.columns:
        if isinstance(column.type, JSON):
            column.type.none_as_null = True
    count, size = 0, 1 if _has_blobs(table) else _BATCH
    with archive.open(f"tables/{table.name}.jsonl") as lines:
        while batch := [json.loads(line) for line in islice(lines, size)]:
            rows = [
                {name: _value(table.c[name], value, archive) for name, value in row.items()} for row in batch
            ]
            connection.execute(table.insert(), rows)
            count += len(rows)
    return count


def _value(column: Column[Any], stored: Any, archive: zipfile.ZipFile) -> Any:
    if stored is not None and isinstance(column.type, LargeBinary):
        return archive.read(stored)
    if stored is not None and isinstance(column.type, DateTime):
        return datetime.fromisoformat(stored)
    return stored


def _has_blobs(table: Table) -> bool:
    return any(isinstance(column.type, LargeBinary) for column in table.columns)


def _has_ids(table: Table) -> bool:
    return "id" in table.c and isinstance(table.c.id.type, Integer)


def _last_id(connection: Connection, table: Table) -> int:
    """The counter, not the largest id: those of deleted rows are never used again."""
    on_sqlite = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    on_postgres = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id')::regclass)"
    query = on_sqlite if connection.dialect.name == "sqlite" else on_postgres
    return connection.scalar(text(query), {"name": table.name}) or 0


def _set_last_id(connection: Connection, table: Table, last_id: int) -> None:
    on_sqlite = (
        "DELETE FROM sqlite_sequence WHERE name = :name",
        "INSERT INTO sqlite_sequence VALUES (:name, :id)",
    )
    on_postgres = ("SELECT setval(pg_get_serial_sequence(:name, 'id'), :id)",)
    for statement in on_sqlite if connection.dialect.name == "sqlite" else on_postgres:
        connection.execute(text(statement), {"name": table.name, "id": last_id})
