"""One run of `evidesk up`, from locking the data folder to the last child's end."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import delete, select

from evidesk.encoder import download
from evidesk.encoder.device import require_device
from evidesk.errors import ConflictError, UnavailableError
from evidesk.settings import ADDRESSES_FILE, Settings, load_settings
from evidesk.storage.database import Database, make_data_dir
from evidesk.storage.migrate import migrate
from evidesk.storage.tables import Heartbeat, User
from evidesk_cli.local.on_demand import OnDemand
from evidesk_cli.local.stack import HOST, plan_stack, require_free, write_private
from evidesk_cli.local.supervisor import Supervisor
from evidesk_gateway.core.tokens import issue_token, sign_in_link
from evidesk_gateway.operations.health import answers, check_parts
from evidesk_gateway.people.accounts.service import add_user

_GRACE_SECONDS = 5
_STARTS_BEFORE_GIVING_UP = 3


def run_locally(data_dir: Path | None, port: int) -> None:
    with locked(load_settings(data_dir)) as folder:
        addresses_file = folder / ADDRESSES_FILE
        addresses_file.unlink(missing_ok=True)  # Left by a run that was killed.
        settings = load_settings(folder)
        require_free(port)
        require_device(settings)
        database = Database(settings)
        migrate(database)
        download(settings)

        stack = plan_stack(settings, port)
        settings = settings.model_copy(update=stack.addresses)
        if settings.broker_url is None:
            _say("No redis-server or valkey-server was found, so Celery's slower file transport is used.")
        with database.write() as session:
            session.execute(delete(Heartbeat))
        on_demand = OnDemand(database, stack.children)
        _say("Starting Evidesk…")
        try:
            write_private(addresses_file, json.dumps(stack.addresses))
            with Supervisor(stack.children, _GRACE_SECONDS) as supervisor:
                if _came_up(supervisor, on_demand, settings, database, port):
                    _say(_welcome(settings, database))
                    while supervisor.maintain():
                        on_demand.maintain()
        finally:
            addresses_file.unlink(missing_ok=True)
            database.close()


@contextmanager
def locked(settings: Settings) -> Iterator[Path]:
    make_data_dir(settings)
    lock = FileLock(settings.data_dir / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise ConflictError(f"Evidesk is already running on {settings.data_dir}.") from error
    try:
        yield settings.data_dir
    finally:
        lock.release()


def _came_up(
    supervisor: Supervisor, on_demand: OnDemand, settings: Settings, database: Database, port: int
) -> bool:
    """Waits for our own processes only: an operator's Redis or MLflow may be down, and is only mentioned."""
    own = {child.name for child in supervisor.children}
    theirs = {part for part, child in (("broker", "redis"), ("mlflow", "mlflow")) if child not in own}
    while supervisor.maintain():
        on_demand.maintain()
        for child in supervisor.children:
            if child.quick_deaths >= _STARTS_BEFORE_GIVING_UP:
                raise UnavailableError(f"{child.name} won't start. Its log is {child.log}.")
        if answers(f"http://{HOST}:{port}", "/readyz"):
            down = [part for part in check_parts(settings, database) if not part.up]
            if all(part.name in theirs for part in down):
                for part in down:
                    _say(str(part.notice))
                return True
    return False


def _welcome(settings: Settings, database: Database) -> str:
    url, command = str(settings.public_url), _own_command()
    data = (
        ""
        if settings.data_dir == Path("~/.evidesk").expanduser().resolve()
        else f" --data {shlex.quote(str(settings.data_dir))}"
    )
    with database.write() as session:
        admin = session.scalar(select(User).where(User.admin, ~User.disabled).order_by(User.id))
        if admin is None:
            admin = add_user(
                session, _unused_name(set(session.scalars(select(User.folded_name)))), admin=True
            )
            token = issue_token(session, admin.id, "api", "first token")[1]
        else:
            token = f"$({command} user token {shlex.quote(admin.name)}{data})"
        link = sign_in_link(session, admin.id, url)
    return f"""
Evidesk is running. Ctrl-C stops it.

  Sign in as {admin.name} (the link works once):
    {link}

  Desk      {url}
  API       {url}/docs
  MLflow    {settings.mlflow_ui_url or settings.mlflow_url}
  Data      {settings.data_dir}

  In another terminal:
    export EVIDESK_URL={url} EVIDESK_TOKEN={token}
    {command} simulate
    {command} user add NAME{data}
"""


def _unused_name(taken: set[str]) -> str:
    return next(
        name for name in ("admin", *(f"admin {n}" for n in range(2, len(taken) + 2))) if name not in taken
    )


def _own_command() -> str:
    script = Path(sys.executable).with_name("evidesk")
    on_path = shutil.which("evidesk")
    return (
        "evidesk"
        if on_path and script.exists() and script.samefile(on_path)
        else shlex.quote(os.fspath(script))
    )


def _say(text: str) -> None:
    print(text, flush=True)
