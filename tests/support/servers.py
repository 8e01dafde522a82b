"""Private PostgreSQL, Redis and MLflow servers, each on a free loopback port and in a folder of its own.

with Postgres() as postgres:
    url = postgres.create_database()
    postgres.kill()
    postgres.start()
"""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg
import redis
from psycopg import sql

from evidesk_cli.local.stack import HOST, free_ports, mlflow_server
from evidesk_gateway.operations.health import answers
from tests.support.needs import program
from tests.support.stack import eventually


def kill_tree(pid):
    """SIGKILL for a process and all that it started, as when its machine or container dies."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        parent.suspend()  # So that it starts no child that the list would miss.
        family = [parent, *parent.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        while any(map(_alive, family)):
            time.sleep(0.02)


def _alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class _Server:
    def __init__(self):
        self.port = free_ports(1)[0]
        self.process = None

    def __enter__(self):
        # Not under pytest's tmp_path, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix=f"evidesk-{type(self).__name__.lower()}-"))
        self.log = self.folder / "server.log"
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        """Returns once it answers."""
        with self.log.open("ab") as log:
            self.process = self._launch(stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.folder)
        eventually(lambda: self.process.poll() is not None or self._answers(), 240)
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        if self.process:
            kill_tree(self.process.pid)
            self.process.wait()
            self.process = None

    def _prepare(self):
        pass


class Postgres(_Server):
    """With its default durability, so what it acknowledged outlives `kill()`."""

    def url(self, database="postgres"):
        return f"postgresql://evidesk@{HOST}:{self.port}/{database}"

    def create_database(self, name=None):
        """Gives the URL of a new, empty database."""
        name = name or f"db_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return self.url(name)

    def __exit__(self, *_):
        if self.process:
            # An immediate shutdown, which unlike SIGKILL frees its shared memory.
            self.process.send_signal(signal.SIGQUIT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(10)
        super().__exit__()

    def _prepare(self):
        self._owner = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            accounts = {account.pw_name: account for account in pwd.getpwall()}
            account = accounts.get("postgres") or accounts["nobody"]
            self._owner = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
            os.chown(self.folder, account.pw_uid, account.pw_gid)
        options = ["--username=evidesk", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        made = subprocess.run(
            [program("initdb"), *options, "data"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            **self._owner,
        )
        assert made.returncode == 0, made.stderr

    def _launch(self, **options):
        command = [program("postgres"), "-D", "data", "-h", HOST, "-p", str(self.port), "-k", ""]
        return subprocess.Popen(command, **options, **self._owner)

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url(), connect_timeout=5):
            return True
        return False


class PgBouncer(_Server):
    """In transaction mode, handing each transaction the next of two server connections."""

    def __init__(self, postgres):
        super().__init__()
        self._postgres = postgres

    def url(self, direct):
        return direct.replace(f":{self._postgres.port}/", f":{self.port}/")

    def _launch(self, **options):
        self.folder.chmod(0o755)
        (self.folder / "users.txt").write_text('"evidesk" ""')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={HOST} port={self._postgres.port}\n[pgbouncer]\n"
            f"listen_addr = {HOST}\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = trust\n"
            "auth_file = users.txt\npool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        )
        return subprocess.Popen([program("pgbouncer"), "pgbouncer.ini"], **options, **self._postgres._owner)

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url(self._postgres.url())):
            return True
        return False


class Redis(_Server):
    """It saves nothing, so `kill()` loses its data."""

    options = ()

    def url(self):
        return f"redis://{HOST}:{self.port}/0"

    def _launch(self, **options):
        command = [program("redis-server", "valkey-server"), "--bind", HOST, "--port", str(self.port)]
        return subprocess.Popen([*command, "--save", "", *self.options], **options)

    def _answers(self):
        with suppress(redis.RedisError), redis.Redis.from_url(self.url()) as client:
            return client.ping()
        return False


class Mlflow(_Server):
    """The lean server that `evidesk up` runs."""

    SECRET = "only-for-tests"

    def url(self):
        return f"http://{HOST}:{self.port}/{self.SECRET}"

    def _launch(self, **options):
        server = mlflow_server(self.folder / "mlflow", self.port)
        return subprocess.Popen(
            server.command, env=os.environ | {"EVIDESK_MLFLOW_SECRET": self.SECRET}, **options
        )

    def _answers(self):
        return answers(self.url(), "/health")
