"""What the benchmarks of the running system share. Import it first: it makes `tests` importable."""

import argparse
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from evidesk.corpora import SAMPLE, GoldTopic, read_topics
from evidesk_gateway.operations.backlog import read_backlog

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.rig import WORKERS, Rig

_STARTED = time.monotonic()


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="?", default=SAMPLE, help="default: the fictional sample")
    parser.add_argument("--topic", nargs="+", default=[], metavar="ID", help="default: the corpus's first")
    return parser


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sqlite", action="store_true", help="default: PostgreSQL")
    parser.add_argument("--no-redis", action="store_true", help="use the file transport")


def gold_topics(options: argparse.Namespace) -> list[GoldTopic]:
    topics = read_topics(options.corpus, ids=options.topic)
    return topics if options.topic else topics[:1]


def say(text: str) -> None:
    print(f"[{time.monotonic() - _STARTED:4.0f} s] {text}", flush=True)


@contextmanager
def running_system(*, postgres: bool = True, redis: bool = True) -> Iterator[Rig]:
    """With default settings, except that GloVe is used only if EVIDESK_GLOVE names it."""
    servers = f"{'PostgreSQL' if postgres else 'SQLite'} and {'Redis' if redis else 'the file transport'}"
    say(f"Starting evidesk up on {servers}. {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}.")
    with Rig(postgres=postgres, redis=redis, glove=os.environ.get("EVIDESK_GLOVE") or "none") as rig:
        say("Started.")
        try:
            yield rig
        finally:
            errors = rig.logged_errors()
            say(f"Errors in the logs: {errors.total()}")
            for error, count in errors.most_common(10):
                print(f"  {count} × {error}")


class Monitor:
    """Prints each process's memory and CPU at intervals, with what it started, and how far work lags."""

    def __init__(self, rig: Rig, every: float) -> None:
        self._rig, self._every = rig, every
        servers = {"postgres": rig.postgres, "redis": rig.redis}
        self._others = {name: psutil.Process(each.process.pid) for name, each in servers.items() if each}
        self._others["generator"] = psutil.Process()
        self._names = ["gateway", "predictor", *WORKERS, "mlflow", *self._others]
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        print("Each process: MB (proportional set size) / percent of one core since the line before.")
        print("    s", *(f"{name:>11}" for name in self._names), " behind unregistered", flush=True)
        started = last = time.monotonic()
        before = self._sample()
        while True:
            ended = self._done.wait(self._every)
            now, after, backlog = time.monotonic(), self._sample(), read_backlog(self._rig.database)
            if now - last > 2:
                cells = [
                    f"{megabytes:7.0f}/{100 * max(0, cpu - before[name][1]) / (now - last):<3.0f}"
                    for name, (megabytes, cpu) in after.items()
                ]
                lag = f"{backlog.models_behind:7} {backlog.registrations_owed:12}"
                print(f"{now - started:5.0f}", *cells, lag, flush=True)
            if ended:
                return
            before, last = after, now

    def _sample(self) -> dict[str, tuple[float, float]]:
        """A slow queue's worker runs only while it has work."""
        running = {name: self._others.get(name) or self._rig.stack.child(name) for name in self._names}
        return {name: _usage(each, name != "generator") if each else (0, 0) for name, each in running.items()}


def _usage(parent: psutil.Process, with_children: bool) -> tuple[float, float]:
    """Megabytes, and seconds of CPU so far."""
    memory = cpu = 0.0
    with suppress(psutil.NoSuchProcess):
        for process in [parent, *(parent.children(recursive=True) if with_children else [])]:
            with suppress(psutil.NoSuchProcess):
                sizes = process.memory_full_info()
                memory += getattr(sizes, "pss", sizes.uss) / 2**20
                cpu += sum(process.cpu_times()[:4])  # Its own, and that of children that have ended.
    return memory, cpu
