"""What the benchmarks of the running system share. Import it first: it makes `tests` importable."""

import argparse
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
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
def running_system(*, postgres: bool = True, redis: bool = True, **settings: object) -> Iterator[Rig]:
    """With default settings, but no stances unless asked, and GloVe only if EVIDESK_GLOVE names it."""
    servers = f"{'PostgreSQL' if postgres else 'SQLite'} and {'Redis' if redis else 'the file transport'}"
    say(f"Starting evidesk up on {servers}. {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}.")
    with Rig(
        postgres=postgres, redis=redis, glove=os.environ.get("EVIDESK_GLOVE") or "none", **settings
    ) as rig:
        say(f"Started. Memory: {idle_memory(rig)}")
        try:
            yield rig
        finally:
            errors = rig.logged_errors()
            say(f"Errors in the logs: {errors.total()}")
            for error, count in errors.most_common(10):
                print(f"  {count} × {error}")


class Monitor:
    """Prints each process's memory and CPU at intervals, with what it started, and how far work lags."""

    def __init__(self, rig: Rig, every: float, labels: Callable[[], int]) -> None:
        """`labels` counts those acknowledged so far."""
        self._rig, self._every, self._labels = rig, every, labels
        self._names = [*_services(rig), "generator"]
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        print("Each process: MB (proportional set size) / percent of one core since the line before.")
        print("    s", *(f"{name:>11}" for name in self._names), " behind unregistered ms/label", flush=True)
        started = last = time.monotonic()
        before, first_label = self._sample(), self._labels()
        labelled, total = first_label, dict.fromkeys(self._names, 0.0)
        while True:
            ended = self._done.wait(self._every)
            now, after, backlog = time.monotonic(), self._sample(), read_backlog(self._rig.database)
            used = {name: max(0, cpu - before[name][1]) for name, (_, cpu) in after.items()}
            total = {name: total[name] + used[name] for name in total}
            earlier, labelled = labelled, self._labels()
            if now - last > 2:
                cells = [f"{after[name][0]:7.0f}/{100 * used[name] / (now - last):<3.0f}" for name in used]
                lag = f"{backlog.models_behind:7} {backlog.registrations_owed:12}"
                cost = sum(_per_label(used, labelled - earlier).values())
                print(f"{now - started:5.0f}", *cells, lag, f"{cost:8.1f}", flush=True)
            if ended:
                costs = _per_label(total, labelled - first_label)
                each = ", ".join(f"{name} {cost:.1f}" for name, cost in costs.items() if cost >= 0.05)
                print(f"CPU a label, with all other work shared out: {sum(costs.values()):.1f} ms ({each})")
                return
            before, last = after, now

    def _sample(self) -> dict[str, tuple[float, float]]:
        running = _services(self._rig) | {"generator": psutil.Process()}
        return {name: _usage(each, name != "generator") if each else (0, 0) for name, each in running.items()}


def cpu_seconds(rig: Rig) -> dict[str, float]:
    """What each service has used so far."""
    return {name: _usage(each, True)[1] if each else 0 for name, each in _services(rig).items()}


def idle_memory(rig: Rig) -> str:
    sizes = {name: _usage(each, True)[0] for name, each in _services(rig).items() if each}
    sizes["supervisor"] = _usage(psutil.Process(rig.stack.process.pid), False)[0]
    return f"{sum(sizes.values()):.0f} MB ({', '.join(f'{name} {size:.0f}' for name, size in sizes.items())})"


def _services(rig: Rig) -> dict[str, psutil.Process | None]:
    """A slow queue's worker runs only while it has work."""
    own = {name: rig.stack.child(name) for name in ("gateway", "predictor", *WORKERS, "mlflow")}
    servers = {"postgres": rig.postgres, "redis": rig.redis}
    return own | {name: psutil.Process(each.process.pid) for name, each in servers.items() if each}


def _per_label(seconds: dict[str, float], labels: int) -> dict[str, float]:
    """Each service's milliseconds. The load generator is no service."""
    return {name: 1000 * used / max(1, labels) for name, used in seconds.items() if name != "generator"}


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
