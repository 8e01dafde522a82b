"""A real worker and a real Redis."""

import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from evidesk.jobs.queue import Kind, Queue, enqueue
from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk.storage.migrate import migrate
from evidesk.storage.tables import Job
from tests.support.servers import Redis
from tests.support.stack import eventually

pytestmark = pytest.mark.slow

# Each job runs until its input gives it a line.
WORKER = """
import sys
from evidesk.jobs.broker import connect
from evidesk.jobs.runner import Handler, Runner
from evidesk.jobs.worker import run_worker
from evidesk.settings import Settings

settings = Settings(data_dir=sys.argv[1], broker_url=sys.argv[2])
run_worker(settings, Runner(connect(settings), "train", {"train": Handler(lambda _: input())}, 60))
"""


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def database(tmp_path):
    with closing(Database(Settings(data_dir=tmp_path))) as opened:
        migrate(opened)
        yield opened


@pytest.fixture
def worker(tmp_path, database, redis):
    command = [sys.executable, "-c", WORKER, tmp_path, redis.url()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        yield process
        process.kill()


@pytest.mark.long
def test_a_worker_goes_on_after_redis_died_in_mid_job(database, redis, worker):
    def ask(target):
        with database.write() as session:
            enqueue(session, Kind.TRAIN, target, Queue.TRAIN)

    def job(target):
        with database.read() as session:
            return session.get(Job, (Kind.TRAIN, target))

    ask(1)
    eventually(lambda: job(1).lease)
    redis.kill()
    worker.stdin.write(b"\n\n")
    eventually(lambda: job(1) is None)
    # Redis stays down until the sweep has come to this one, well after the first was acknowledged.
    ask(2)
    first_sent = job(2).sent_at
    eventually(lambda: job(2).sent_at > first_sent)
    redis.start()

    eventually(lambda: job(2) is None, 40)
    assert worker.poll() is None


@pytest.mark.long
def test_a_worker_that_has_grown_gives_its_memory_back_when_idle_and_goes_on(tmp_path, database, redis):
    growing = WORKER.replace("input()", "kept.append(b'x' * 2**28)").replace(
        "settings = ",
        "import evidesk.jobs.worker\nevidesk.jobs.worker._IDLE_SECONDS = 2\nkept = []\nsettings = ",
    )
    with subprocess.Popen([sys.executable, "-c", growing, tmp_path, redis.url()]) as worker:
        try:
            for target in (1, 2):
                with database.write() as session:
                    enqueue(session, Kind.TRAIN, target, Queue.TRAIN)
                eventually(lambda: psutil.Process(worker.pid).memory_info().rss > 2**28)
                if target == 1:
                    eventually(lambda: psutil.Process(worker.pid).memory_info().rss < 2**28)
            worker.terminate()
            assert worker.wait(30) == 0
        finally:
            worker.kill()
