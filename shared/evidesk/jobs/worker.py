"""A Celery worker for one queue."""

import ctypes
import logging
import math
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
from celery import signals
from celery.worker import state

from evidesk.errors import EvideskError
from evidesk.files.isolation import stop_children
from evidesk.jobs.broker import TASK_NAME, celery_app
from evidesk.jobs.lease import stopping
from evidesk.jobs.runner import Runner
from evidesk.jobs.sweep import SWEEP_SECONDS, beat, sweep
from evidesk.settings import Settings
from evidesk.storage.database import OUTAGES

# A worker that has waited this long for an event has none queued.
_DRY_SECONDS = 0.05
_IDLE_SECONDS = 200.0
_GROWTH_BYTES = 150 * 2**20

log = logging.getLogger(__name__)


def run_worker(settings: Settings, runner: Runner) -> None:
    """Blocks until SIGTERM, which lets the current job end or reach a checkpoint first.

    A worker whose jobs have made it grow starts itself anew once it is idle. Nothing less gives back the
    memory of models that were loaded on the way, and of ONNX Runtime's and the allocator's pools.
    """
    app = celery_app(settings)
    # Only the Sender gives up quickly on a broker that is down. A worker waits for it.
    app.conf.broker_transport_options = {
        name: value for name, value in app.conf.broker_transport_options.items() if name != "max_retries"
    }
    idle_since, ran_dry, has_grown = 0.0, False, False

    def run_job(kind: str, target: int) -> None:
        nonlocal idle_since, ran_dry
        ran_dry |= time.monotonic() - idle_since > _DRY_SECONDS
        idle_since = math.inf
        try:
            runner.wake(kind)
        except OUTAGES:
            log.warning("The database did not answer; the sweep will send the job again.")
        finally:
            idle_since = time.monotonic()

    def beat_and_sweep() -> None:
        nonlocal ran_dry
        beat(runner.database, runner.queue)
        # While the broker still holds events, more would only pile up, and outlive their jobs.
        if ran_dry or time.monotonic() - idle_since > _DRY_SECONDS:
            ran_dry = False
            sweep(runner.database, runner.queue)

    def stop_if_idle_and_grown() -> None:
        nonlocal has_grown
        if runner.idle_seconds() > _IDLE_SECONDS and _memory() > memory_at_start + _GROWTH_BYTES:
            has_grown, state.should_stop = True, 0

    memory_at_start = _memory()
    app.task(name=TASK_NAME, shared=False)(run_job)
    signals.setup_logging.connect(_keep_our_logging)
    signals.worker_shutting_down.connect(_stop_soon)
    repeat(beat_and_sweep, SWEEP_SECONDS)
    repeat(stop_if_idle_and_grown, _IDLE_SECONDS / 10)
    # The solo pool never forks, which CUDA, OpenMP and macOS all need. Replicas give concurrency.
    worker = app.Worker(
        pool_cls="solo",
        concurrency=1,
        queues=[runner.queue],
        hostname=f"{runner.queue}-{os.getpid()}@{socket.gethostname()}",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    )
    try:
        worker.start()
    finally:
        told_to_stop = stopping.is_set()
        stopping.set()
        runner.finish()
    if has_grown and not told_to_stop:
        log.info("This worker is idle, and starts anew to give back its memory.")
        stop_children()
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def repeat(chore: Callable[[], None], seconds: float) -> None:
    """Runs `chore` now and from then on, in the background, whatever it raises."""

    def forever() -> None:
        while True:
            try:
                chore()
            except (EvideskError, *OUTAGES) as error:
                log.warning("A periodic chore has to wait: %s", str(error).partition("\n")[0])
            except Exception:
                log.exception("A periodic chore failed.")
            time.sleep(seconds)

    threading.Thread(target=forever, daemon=True).start()


def _memory() -> int:
    """With that of the parsers' processes."""
    total, this = 0, psutil.Process()
    for process in (this, *this.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def _stop_soon(**_: object) -> None:
    stopping.set()


def _keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone once this signal has a receiver."""


def warm_up(load: Callable[[], object]) -> None:
    """A model that can't load must not stop the worker: the jobs that need it will report why."""
    try:
        load()
    except EvideskError as error:
        log.warning("Starting without the default model: %s", error)
    # Loading a network frees about as much as it keeps. glibc holds on to that, and only it has this call.
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
