"""Migrations that rebuild a table, on the data that release 0.1.0 wrote."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from evidesk.errors import ConflictError
from evidesk.settings import Settings
from evidesk.storage import migrate as schema
from evidesk.storage.backup import open_backup, restore_rows
from evidesk.storage.database import Database
from evidesk.storage.rebuilding import copy_path, schema_change
from evidesk.storage.tables import Sentence

REBUILD = """
import os
from alembic import op

revision, down_revision = "0002", "0001"

def upgrade():
    with op.batch_alter_table("documents", recreate="always") as table:
        table.alter_column("form", nullable=True)
    {then}
"""
KEPT = ("documents", "labels", "sentences", "readings", "originals")


@pytest.fixture
def database(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "releases" / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, ["./data/evidesk.db", "./backup.zip"], filter="data")
    return Database(Settings(data_dir=tmp_path / "data"))


@pytest.fixture
def second_migration(tmp_path, monkeypatch):
    """Puts one that rebuilds `documents` in place of all after the first."""
    folder = shutil.copytree(schema._SCRIPTS, tmp_path / "scripts", ignore=shutil.ignore_patterns("0*"))
    shutil.copy(schema._SCRIPTS / "versions" / "0001_first_schema.py", folder / "versions")
    monkeypatch.setattr(schema, "_SCRIPTS", folder)
    return lambda then="": (folder / "versions" / "0002.py").write_text(REBUILD.format(then=then))


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def work(path):
    rows = {table: query(path, f"SELECT * FROM {table}") for table in KEPT}
    assert all(rows.values())
    return rows


def test_a_rebuild_keeps_rows_and_never_reuses_an_id(database, second_migration):
    path = database.engine.url.database
    query(path, "UPDATE sqlite_sequence SET seq = 50 WHERE name = 'documents'")
    before = work(path)
    second_migration()

    schema.migrate(database)

    assert work(path) == before
    assert query(path, "SELECT version_num FROM alembic_version") == [("0002",)]
    added = "INSERT INTO documents (topic_id, status, progress, created_at, ocr, sentence_count)"
    assert query(path, f"{added} VALUES (1, 'failed', 0, '', 0, 0) RETURNING id") == [(51,)]
    assert not copy_path(database).exists()
    with database.write() as session:
        assert session.connection().exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


def test_a_restore_through_a_rebuild_keeps_rows(database, second_migration, tmp_path):
    second_migration()
    target = Database(Settings(data_dir=tmp_path / "target"))

    with open_backup(tmp_path / "backup.zip") as archive, schema_change(target) as connection:
        restore_rows(connection, archive)

    assert work(target.engine.url.database) == work(database.engine.url.database)


def test_a_migration_that_breaks_a_reference_changes_nothing(database, second_migration):
    before = work(database.engine.url.database)
    second_migration("op.execute('DELETE FROM members')")

    with pytest.raises(ConflictError, match="missing row of members"):
        schema.migrate(database)

    assert work(database.engine.url.database) == work(copy_path(database)) == before
    assert schema.needs_migration(database)


def test_a_migration_killed_half_way_is_done_by_the_next_start(database, second_migration, tmp_path):
    before = work(database.engine.url.database)
    # With a tiny page cache, the half-done work reaches the disk before the kill.
    second_migration(
        "op.execute('PRAGMA cache_size=1'); op.execute('DELETE FROM labels'); os.kill(os.getpid(), 9)"
    )
    program = (
        "import pathlib, sys; from evidesk.storage import migrate as m;"
        "from evidesk.settings import Settings;"
        "m._SCRIPTS = pathlib.Path(sys.argv[1]); m.migrate(m.Database(Settings(data_dir=sys.argv[2])))"
    )

    killed = subprocess.run([sys.executable, "-B", "-c", program, schema._SCRIPTS, tmp_path / "data"])

    assert killed.returncode == -signal.SIGKILL
    assert work(database.engine.url.database) == work(copy_path(database)) == before
    second_migration()
    schema.migrate(database)
    assert work(database.engine.url.database) == before
    assert not schema.needs_migration(database)
    assert not copy_path(database).exists()


def test_no_migration_runs_with_foreign_keys_on(database):
    with database.write() as session, pytest.raises(RuntimeError, match="schema_change"):
        schema.upgrade(session.connection())


def test_headers_that_0_1_0_stored_with_each_row_are_kept(database):
    path = database.engine.url.database
    for index, columns in enumerate(['["Year", "\\u00fc"]', '["Port"]', '["Year", "\\u00fc"]']):
        query(path, f"""UPDATE sentences SET columns = '{columns}' WHERE "index" = {index}""")

    schema.migrate(database)

    with database.read() as session:
        sentences = session.scalars(select(Sentence).filter_by(source_id=2).order_by(Sentence.index))
        assert [each.columns for each in sentences] == [["Year", "ü"], ["Port"], ["Year", "ü"], None, None]
    assert query(path, "SELECT count(*) FROM headers WHERE source_id = 2") == [(2,)]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_stored_hindi_is_indexed_with_its_vowel_signs(release, tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "releases" / f"{release}.tar.xz") as archive:
        archive.extractall(tmp_path, ["./data/evidesk.db"], filter="data")
    path = tmp_path / "data" / "evidesk.db"
    query(path, """UPDATE sentences SET text = 'राम', search_terms = ' र म ' WHERE "index" = 0""")

    schema.migrate(Database(Settings(data_dir=tmp_path / "data")))

    [(planted,)] = query(path, "SELECT count(*) FROM sentences WHERE text = 'राम'")
    counted = "SELECT count(*) FROM sentence_index WHERE terms MATCH '{}'".format
    assert planted
    assert (query(path, counted("राम")), query(path, counted("र"))) == ([(planted,)], [(0,)])
