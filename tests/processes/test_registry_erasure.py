import sqlite3
from contextlib import closing

import pytest

from evidesk_cli.local.mlflow_database import prepare_database
from tests.support.stack import eventually
from tests.support.system import REPORT

pytestmark = pytest.mark.slow

WORD = "Zwyxlund"


def test_a_deleted_claims_words_are_in_no_log_and_nowhere_in_the_registry(stack):
    def holders():
        files = [*(stack.data / "logs").iterdir(), *(stack.data / "mlflow").rglob("*")]
        return [file.name for file in files if _holds(file)]

    with stack.client(stack.new_user("an eraser")["token"]) as api:
        topic = api.post("/topics", json={"claim": f"Arrivals at {WORD} fell"}).json()["id"]
        [document] = api.post(f"/topics/{topic}/documents", json={"sentences": REPORT}).json()["items"]
        eventually(lambda: api.post(f"/documents/{document['id']}/finish").is_success)
        versions = f"/topics/{topic}/model/versions"
        eventually(lambda: any(each["registration"] == "done" for each in api.get(versions).json()["items"]))
        assert "mlflow.db" in holders()
        _leave_traces(stack.data / "mlflow" / "mlflow.db")

        api.delete(f"/topics/{topic}").raise_for_status()

    eventually(lambda: holders() == [])


def test_a_rewrite_that_0_2_0_put_off_is_made_at_the_next_start(tmp_path):
    database = tmp_path / "mlflow.db"
    prepare_database(tmp_path)
    _leave_traces(database)
    (tmp_path / "mlflow.db.to-erase").touch()

    prepare_database(tmp_path)

    assert not _holds(database)


def _leave_traces(database):
    """A row that moves between pages leaves a copy only now and then, so this makes sure of some."""
    with closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete=OFF")
        connection.execute("CREATE TABLE old AS SELECT ? AS text", [WORD * 20_000])
        connection.execute("DROP TABLE old")


def _holds(file):
    try:
        return WORD.encode() in file.read_bytes()
    except OSError:  # A folder, or a file that has just been deleted.
        return False
