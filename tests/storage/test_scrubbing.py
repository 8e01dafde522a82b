import random
import sqlite3
import threading
from contextlib import closing

import pytest

from evidesk.errors import UnavailableError
from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk.storage.erasing import scrub


def connect(folder):
    connection = sqlite3.connect(folder / "evidesk.db", timeout=30, isolation_level=None)
    for pragma in "journal_mode=WAL", "secure_delete=ON", "synchronous=OFF":
        connection.execute(f"PRAGMA {pragma}")
    return connection


def fill(connection):
    """Rows that arrive out of order move between pages. Gives those that stay."""
    chance = random.Random(1)
    rows = {
        id_: ("secret " if id_ % 4 == 0 else "public ") * chance.choice([2, 9, 40, 90, 900])
        for id_ in chance.sample(range(3000), 3000)
    }
    connection.execute("CREATE TABLE texts (id INTEGER PRIMARY KEY, text)")
    connection.execute("CREATE INDEX by_text ON texts (text)")
    connection.executemany("INSERT INTO texts VALUES (?, ?)", rows.items())
    connection.execute("DELETE FROM texts WHERE id % 4 = 0")
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return {id_: text for id_, text in rows.items() if id_ % 4}


def traces(folder):
    return sum(file.read_bytes().count(b"secret") for file in folder.glob("evidesk.db*"))


def test_scrubbing_beside_a_writer_removes_stale_copies_and_harms_no_row(tmp_path):
    with closing(connect(tmp_path)) as connection:
        rows = fill(connection)
    assert traces(tmp_path)
    done = threading.Event()

    def write():
        chance = random.Random(2)
        with closing(connect(tmp_path)) as connection:
            connection.execute("PRAGMA wal_autocheckpoint=10")
            connection.execute("PRAGMA cache_size=100000")
            connection.execute("SELECT count(*) FROM texts NOT INDEXED").fetchall()
            while not done.wait(0.002):
                id_ = chance.randrange(3000)
                rows[id_] = "later " * chance.randrange(60)
                connection.execute("REPLACE INTO texts VALUES (?, ?)", (id_, rows[id_]))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        scrub(Database(Settings(data_dir=tmp_path)))
    finally:
        done.set()
        writer.join()

    assert traces(tmp_path) == 0
    with closing(connect(tmp_path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert dict(connection.execute("SELECT * FROM texts")) == rows


def test_a_page_that_another_connection_has_cached_brings_nothing_back(tmp_path):
    with closing(connect(tmp_path)) as connection:
        connection.execute("PRAGMA cache_size=100000")
        fill(connection)
        connection.execute("SELECT * FROM texts").fetchall()
        scrub(Database(Settings(data_dir=tmp_path)))
        connection.execute("UPDATE texts SET text = upper(text)")

    assert traces(tmp_path) == 0


@pytest.mark.slow
def test_scrubbing_waits_for_a_long_reader(tmp_path):
    with closing(connect(tmp_path)) as writer, closing(connect(tmp_path)) as reader:
        writer.execute("CREATE TABLE texts AS SELECT 'secret'")
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM texts").fetchall()
        writer.execute("DELETE FROM texts")

        with pytest.raises(UnavailableError, match="long read"):
            scrub(Database(Settings(data_dir=tmp_path)))

        assert reader.execute("SELECT * FROM texts").fetchall() == [("secret",)]
