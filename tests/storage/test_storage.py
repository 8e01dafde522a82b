import zipfile

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import select, text

from evidesk.errors import BadInputError, ConflictError
from evidesk.settings import Settings, load_settings
from evidesk.storage.backup import open_backup, restore_rows, write_backup
from evidesk.storage.database import Database
from evidesk.storage.full_text import is_part_of_index
from evidesk.storage.migrate import migrate
from evidesk.storage.rebuilding import schema_change
from evidesk.storage.tables import Base
from tests.support.system import System


def restore(system, path, **options):
    with open_backup(path) as archive, schema_change(system.database) as connection:
        restore_rows(connection, archive, **options)


def everything(system):
    tables = [
        table
        for table in Base.metadata.sorted_tables
        if table.name not in ("changes", "heartbeats", "login_attempts")
    ]
    with system.database.read() as session:
        return {table.name: sorted(map(repr, session.execute(select(table)))) for table in tables}


@pytest.fixture
def laptop(tmp_path):
    system = System(tmp_path / "laptop")
    system.owner = owner = system.checker()
    system.topic = owner.topic()
    system.document = owner.add(system.topic, title="Tab\tand 😀")
    owner.label(system.document, 1, stance="supports", note="A note")
    owner.finish(system.document)
    system.work()
    system.deleted = owner.topic()
    owner.ok("DELETE", f"/topics/{system.deleted}")
    system.erase()
    system.backup = tmp_path / "backup.zip"
    write_backup(system.database, system.backup, {})
    return system


def test_migrations_give_the_schema_that_the_code_expects(system):
    with system.database.read() as session:
        options = {"include_name": lambda name, *_: not is_part_of_index(name)}
        context = MigrationContext.configure(session.connection(), opts=options)
        assert compare_metadata(context, Base.metadata) == []


def test_data_from_a_newer_release_is_refused(tmp_path):
    database = Database(Settings(data_dir=tmp_path))
    migrate(database)
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(ConflictError, match="newer Evidesk"):
        migrate(database)


def test_a_backup_moves_to_postgresql_and_back_whole(laptop, postgres, tmp_path):
    newsroom = System(tmp_path / "newsroom", database_url=postgres.create_database())
    restore(newsroom, laptop.backup)
    write_backup(newsroom.database, tmp_path / "second.zip", {})
    home = System(tmp_path / "home")
    restore(home, tmp_path / "second.zip")

    assert everything(laptop) == everything(newsroom) == everything(home)
    path = f"/documents/{laptop.document}/suggestions"
    for system in (newsroom, home):
        owner = system.client(laptop.owner.token)
        assert owner.read(path) == laptop.owner.read(path)
        assert owner.topic() == laptop.deleted + 1


@pytest.mark.slow
def test_a_restore_overwrites_nobodys_work(laptop):
    with pytest.raises(ConflictError, match="in use"):
        restore(laptop, laptop.backup)


@pytest.mark.slow
def test_a_damaged_backup_changes_nothing(laptop, tmp_path):
    target = System(tmp_path / "target")
    target.checker()
    before = everything(target)
    (tmp_path / "cut.zip").write_bytes(laptop.backup.read_bytes()[:-100])
    with zipfile.ZipFile(laptop.backup) as whole, zipfile.ZipFile(tmp_path / "holed.zip", "w") as holed:
        for name in whole.namelist():
            holed.writestr(name, b"" if name == "tables/labels.jsonl" else whole.read(name))

    for name, cause in (
        ("cut.zip", "cut short"),
        ("holed.zip", "labels is incomplete"),
        ("none.zip", "Can't read"),
    ):
        with pytest.raises(BadInputError, match=cause):
            restore(target, tmp_path / name, replace_accounts=True)

    assert everything(target) == before


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("EVIDESK_THREADS", "many")

    with pytest.raises(BadInputError, match="EVIDESK_THREADS"):
        load_settings()


@pytest.mark.slow
def test_a_restore_overwrites_no_story_that_has_no_claim_yet(laptop, tmp_path):
    target = System(tmp_path / "target")
    target.checker().ok("POST", "/stories", json={"title": "A speech"})

    with pytest.raises(ConflictError, match="in use"):
        restore(target, laptop.backup)
