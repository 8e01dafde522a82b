"""With no option given, `backup` and `restore` lose nothing and let nobody back in."""

import zipfile

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from evidesk.errors import UnavailableError
from evidesk.registry import downloads
from evidesk.storage.tables import ServedBase, Token, User
from evidesk_cli.main import app
from evidesk_gateway.core.tokens import issue_token
from evidesk_gateway.people.accounts.service import add_user
from tests.support.system import System


def run(command, file, system, *options):
    return CliRunner().invoke(app, [command, str(file), "--data", str(system.settings.data_dir), *options])


def stored(system, column):
    with system.database.read() as session:
        return session.scalars(select(column)).all()


@pytest.fixture
def laptop(tmp_path):
    system = System(tmp_path / "laptop")
    system.owner, system.backup = system.checker(), tmp_path / "backup.zip"
    with system.database.write() as session:
        for kind in ("login", "link"):
            issue_token(session, system.owner.id, kind)
    assert run("backup", system.backup, system).exit_code == 0
    return system


def test_a_restore_deletes_accounts_only_when_asked(laptop, tmp_path):
    target = System(tmp_path / "target")
    name = target.checker().name

    assert "--replace-accounts" in str(run("restore", laptop.backup, target).exception)
    assert stored(target, User.name) == [name]
    assert run("restore", laptop.backup, target, "--replace-accounts").exit_code == 0
    assert stored(target, User.name) == [laptop.owner.name]


def test_a_restore_after_a_first_start_brings_back_no_login_or_link(laptop, tmp_path):
    target = System(tmp_path / "target")
    with target.database.write() as session:
        add_user(session, "admin", admin=True)

    assert run("restore", laptop.backup, target).exit_code == 0

    assert stored(target, Token.kind) == ["api"]
    assert target.client(laptop.owner.token).read("/me")["name"] == laptop.owner.name


def test_a_backup_replaces_only_its_own_earlier_one(laptop, tmp_path):
    (tmp_path / "notes.txt").write_text("The only copy.")
    for file, system in ((laptop.backup, System(tmp_path / "other")), (tmp_path / "notes.txt", laptop)):
        before = file.read_bytes()
        assert "no backup of this installation" in str(run("backup", file, system).exception)
        assert file.read_bytes() == before

    laptop.checker()
    (tmp_path / "backup.zip.partial").touch(mode=0o644)
    assert "Saved 2 accounts" in run("backup", laptop.backup, laptop).stdout
    assert laptop.backup.stat().st_mode & 0o077 == 0


def test_a_backup_without_a_served_model_fails_and_keeps_the_last_one(laptop, tmp_path, monkeypatch):
    def down(settings, source):
        raise UnavailableError("MLflow is down.")

    monkeypatch.setattr(downloads, "base_folder", down)
    with laptop.database.write() as session:
        session.add(ServedBase(name="bert", version="1", source="somewhere"))
    before = laptop.backup.read_bytes()

    assert "bert is left out. MLflow is down." in str(run("backup", laptop.backup, laptop).exception)

    assert laptop.backup.read_bytes() == before and zipfile.is_zipfile(tmp_path / "backup-incomplete.zip")
