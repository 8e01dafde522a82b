"""Zeroes the unused space in a live SQLite database: `python -m evidesk.storage.scrubbing FILE`.

`secure_delete` zeroes a deleted row, but not the copies that it left behind as it moved between pages, nor
those in the write-ahead log. VACUUM removes them, but holds up every writer until it has rewritten the file.
The copies lie in the gap between a page's cell pointers and its cells, which SQLite never reads (see "B-tree
Pages" in its file format). This finds them with no lock, and zeroes a few at a time.

It needs a process of its own, since closing a file drops all the locks that the process has on it.
"""

import os
import sqlite3
import struct
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By a b-tree page's first byte."""
# Other pages start with a page number, whose first byte could be one of those from here on.
_MOST_PAGES = 1 << 25
_PAGES_A_TURN = 500
_TURN_SECONDS = 0.1
_TRIES = 20


def scrub(path: Path) -> None:
    with (
        path.open("r+b", buffering=0) as file,
        closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as writer,
        closing(sqlite3.connect(path, timeout=_TURN_SECONDS, isolation_level=None)) as log,
    ):
        size, count, auto_vacuum, mode = (
            writer.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_size", "page_count", "auto_vacuum", "journal_mode")
        )
        if count >= _MOST_PAGES or auto_vacuum or mode != "wal":
            raise sqlite3.NotSupportedError("the database is too large, or not laid out as Evidesk made it")
        _patiently(lambda: _empty_log(log))
        fd = file.fileno()
        # The first page holds only the schema.
        stale = [start for start in range(size, os.fstat(fd).st_size, size) if _stale_gap(fd, start, size)]
        while stale:
            _patiently(lambda: _zero_gaps(writer, log, fd, stale[:_PAGES_A_TURN], size))
            del stale[:_PAGES_A_TURN]
            time.sleep(_TURN_SECONDS)
        os.fsync(fd)
        _patiently(lambda: _empty_log(log))


def _stale_gap(fd: int, start: int, size: int) -> range:
    """The places in the file of a page's gap, if anything is left in it."""
    page = os.pread(fd, size, start)
    if len(page) < size or page[0] not in _HEADER_BYTES:
        return range(0)
    cells, content = struct.unpack_from(">HH", page, 3)
    first, end = _HEADER_BYTES[page[0]] + 2 * cells, min(content or 65536, size)
    return range(start + first, start + end) if page.count(0, first, end) < end - first else range(0)


def _zero_gaps(
    writer: sqlite3.Connection, log: sqlite3.Connection, fd: int, starts: list[int], size: int
) -> bool:
    log.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()  # Most of the copying, before the lock.
    writer.execute("BEGIN IMMEDIATE")
    with writer:
        # With the write lock ours and the whole log copied, the file is current and nobody else writes to it.
        deadline = time.monotonic() + _TURN_SECONDS
        while not _copy_log(log):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.005)
        for start in starts:
            if gap := _stale_gap(fd, start, size):
                os.pwrite(fd, bytes(len(gap)), gap.start)
        # A commit makes other connections drop their cached pages, which they would write back unzeroed.
        [version] = writer.execute("PRAGMA user_version").fetchone()
        writer.execute(f"PRAGMA user_version = {version}")
    return True


def _copy_log(log: sqlite3.Connection) -> bool:
    busy, frames, copied = log.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return bool(not busy and frames == copied)


def _empty_log(log: sqlite3.Connection) -> bool:
    _copy_log(log)
    return not log.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _patiently(step: Callable[[], bool]) -> None:
    for _ in range(_TRIES):
        if step():
            return
        time.sleep(2 * _TURN_SECONDS)
    raise sqlite3.OperationalError("a long read, such as a backup, is under way")


if __name__ == "__main__":
    try:
        scrub(Path(sys.argv[1]))
    except (OSError, sqlite3.Error) as error:
        sys.exit(str(error))
