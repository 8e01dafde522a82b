"""Connections and transactions, alike on SQLite and PostgreSQL."""

import select
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Connection, Engine, ExceptionContext, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from evidesk.errors import BadInputError
from evidesk.settings import Settings
from evidesk.storage.tables import Base

OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""The database is down, busy or deadlocked: nothing is wrong with the work itself."""

_DISK_FULL, _READ_ONLY = "53100", "25006"
DISK_IS_FULL = "The server's disk is full, so nothing can be saved until space is freed."


def outage_cause(error: BaseException) -> str:
    """Says which kind of outage an error is, in words for a checker."""
    cause = getattr(error, "orig", None)
    state = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
    if state in (_DISK_FULL, "SQLITE_FULL"):
        return DISK_IS_FULL
    if state == _READ_ONLY or state.startswith("SQLITE_READONLY"):
        return "The database is read-only for now, so nothing can be saved. Try again."
    if state.startswith("SQLITE_IOERR"):
        return "The database could not use the server's disk, which may be full."
    return "The database is down or busy. Try again."


class Database:
    def __init__(self, settings: Settings) -> None:
        url = database_url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgres_engine(url)
        self._writer = self.engine.execution_options(writes=True)
        if self.is_sqlite:
            self._looker: Engine = self.engine.execution_options(one_statement=True)
            self._reader = self.engine
        else:
            # Most reads are lookups, so theirs is the level that needs no setting and resetting.
            self._looker = _postgres_engine(url, isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True)
            self._reader = self._looker.execution_options(isolation_level="REPEATABLE READ")
        # SQLite's own waiting is a sleep and retry, which starves some threads.
        self._turn: AbstractContextManager[Any] = threading.RLock() if self.is_sqlite else nullcontext()
        self.on_commit: Callable[[Session], None] = lambda session: None

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One snapshot, so that a check of access holds for all that is read after it."""
        # It ends in a commit, since a rollback makes psycopg forget the statements that it had prepared.
        with Session(self._reader, expire_on_commit=False) as session, session.begin():
            yield session

    def lookup(self) -> Session:
        """For one statement, which is its own snapshot. It takes one round trip, not three."""
        return Session(self._looker)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One short transaction. On SQLite it holds the only write lock from its first statement."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session
        self.on_commit(session)

    def close(self) -> None:
        self.engine.dispose()
        self._looker.dispose()


def upsert(session: Session, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes `on_conflict_do_update` and `on_conflict_do_nothing`."""
    dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
    statement: postgresql.Insert | sqlite.Insert = dialect.insert(table)
    return statement


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        make_data_dir(settings)
        return URL.create("sqlite", database=str(settings.data_dir / "evidesk.db"))
    try:
        url = make_url(settings.database_url)
    except (exc.ArgumentError, ValueError) as error:
        raise BadInputError("EVIDESK_DATABASE_URL is not a URL like postgresql://USER@HOST/NAME.") from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise BadInputError(f"EVIDESK_DATABASE_URL names {url.drivername}: use postgresql or sqlite.")
    return url


def make_data_dir(settings: Settings) -> None:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"Can't use {settings.data_dir} as the data folder: {error.strerror}.") from error


def _postgres_engine(url: URL, **options: Any) -> Engine:
    engine = create_engine(
        url,
        pool_size=6,
        max_overflow=0,
        pool_timeout=10,
        pool_use_lifo=True,
        hide_parameters=True,
        connect_args={"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 30_000},
        **options,
    )

    @event.listens_for(engine, "connect", insert=True)
    def prepare_nothing_behind_a_pooler(connection: Any, _record: Any) -> None:
        """PgBouncer makes up its own process id. Its next transaction may be on another server connection."""
        [real] = connection.execute("SELECT pg_backend_pid()").fetchone()
        if real != connection.info.backend_pid:
            connection.prepare_threshold = None
        connection.rollback()

    @event.listens_for(engine, "handle_error")
    def read_only_is_an_outage(context: ExceptionContext) -> None:
        """After a failover the old primary may stay up, read-only. New connections find the new one."""
        if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
            context.is_disconnect = True
            raise exc.OperationalError(context.statement, None, context.original_exception)

    @event.listens_for(engine, "checkout")
    def replace_if_closed(connection: Any, *_: Any) -> None:
        """An idle connection has something to read only once it has ended. That saves a ping."""
        socket = select.poll()
        socket.register(connection.fileno(), select.POLLIN)
        if socket.poll(0):
            raise exc.InvalidatePoolError

    return engine


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, max_overflow=-1, hide_parameters=True, connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.isolation_level = None  # The driver's own BEGIN can't be IMMEDIATE.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options = connection.get_execution_options()
        if not options.get("one_statement"):
            connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")

    return engine
