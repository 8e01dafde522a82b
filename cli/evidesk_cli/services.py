"""The services, their queues, and the command that starts one."""

import gc
import os
import resource
import sys
from contextlib import suppress
from enum import StrEnum


class Service(StrEnum):
    GATEWAY = "gateway"
    PREDICTOR = "predictor"
    INGEST = "ingest"
    TRAINER = "trainer"


QUEUES = {
    Service.INGEST: ("ingest", "ingest-slow", "encode-slow"),
    Service.TRAINER: ("train", "train-slow", "registry"),
}
# On a shared machine, requests come first, then the work that a checker is waiting for.
_NICENESS = {"train": 9, "ingest-slow": 10, "encode-slow": 15, "train-slow": 15, "registry": 15, "mlflow": 15}
_BATCH_FROM = 10


def lower_priority(name: str) -> None:
    """Lowers this process's priority. Call it before it starts threads, which inherit that."""
    niceness = _NICENESS.get(name, 0)
    # Some sandboxes allow neither.
    with suppress(OSError):
        # Not added to what it has, since a worker can start itself anew.
        os.nice(max(0, niceness - os.nice(0)))
        # Batch work doesn't interrupt a request when it wakes. Unlike idle-time work, it can't starve.
        if niceness >= _BATCH_FROM and sys.platform == "linux":
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def reuse_memory() -> None:
    """Each request and each fit makes thousands of small objects and a few arrays, and soon drops them."""
    # At the default of 700, these are collected while still in use, which brings on full collections.
    gc.set_threshold(20_000)
    # Once glibc has freed a block this large, it keeps smaller ones, where it would map each anew.
    bytearray(8 * 2**20)


def allow_more_open_files() -> None:
    """Each connection is an open file, and a macOS shell allows 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS refuses more than 10,240, even where it reports no hard limit.
    for wanted in (65_536, 10_240):
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            if soft != resource.RLIM_INFINITY and soft < limit:
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return


def serve_command(service: Service, *options: str) -> list[str]:
    return [sys.executable, "-P", "-m", "evidesk_cli", "serve", service, *options]
