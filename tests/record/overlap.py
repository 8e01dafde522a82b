"""Runs one call in the middle of another, on PostgreSQL, so that a race happens every time."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count

from sqlalchemy import Engine, event, text

_WAITING = text("SELECT count(*) FROM pg_stat_activity WHERE datname = :name AND wait_event_type = 'Lock'")
_DEADLOCK = "40P01"


def overlap(system, first, second, at):
    """Holds `first` before its statement number `at`, until `second` has ended or waits for a lock.

    Gives what each returned. Fails on a deadlock, even one that a job would get over by trying again.
    """
    url, sent, started, states = system.database.engine.url, count(), [], []

    def hold(connection, *_):
        if connection.engine.url == url and next(sent) == at:
            started.append(pool.submit(second))
            while wait(started, timeout=0.02).not_done and not is_blocked():
                pass

    def is_blocked():
        with system.database.read() as session:
            return session.scalar(_WAITING, {"name": url.database})

    def note(context):
        states.append(getattr(context.original_exception, "sqlstate", None))

    listeners = {"before_cursor_execute": hold, "handle_error": note}
    for name, listener in listeners.items():
        event.listen(Engine, name, listener)
    try:
        with ThreadPoolExecutor(1) as pool:
            answers = first(), started[0].result() if started else None
    finally:
        for name, listener in listeners.items():
            event.remove(Engine, name, listener)
    assert started, f"The first call ended before its statement {at}."
    assert _DEADLOCK not in states
    return answers
