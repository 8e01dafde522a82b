import pytest

from evidesk.errors import BadInputError
from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk.storage.migrate import migrate


def test_an_old_sqlite_is_named_before_anything_is_changed(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(BadInputError, match=r"needs SQLite 3\.35"):
        migrate(Database(Settings(data_dir=tmp_path)))
    assert not (tmp_path / "evidesk.db").exists()
