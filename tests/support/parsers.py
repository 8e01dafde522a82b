"""Parsers that misbehave, for the child process to run."""

import os
import re
import signal
import time
from pathlib import Path


def echo(content, progress, suffix=""):
    print("stray output", flush=True)
    progress(0.5)
    return {
        "text": content.decode() + suffix,
        "pid": os.getpid(),
        "settings": os.environ.get("EVIDESK_SECRET") or os.environ.get("MLFLOW_TRACKING_PASSWORD"),
    }


def hang(content, progress):
    """Stuck in C code that holds the interpreter's lock."""
    if content:
        Path(content.decode()).write_text(str(os.getpid()))
    re.fullmatch("(a*)*b", "a" * 100)


def crash(content, progress):
    os.kill(os.getpid(), signal.SIGKILL)


def fail(content, progress):
    raise KeyError("an inner detail")


def swell(content, progress):
    kept = b"x" * 300_000_000
    time.sleep(60)
    return len(kept)
