"""Keeps child processes running, and leaves none behind."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

_TICK = 0.2
_HEALTHY_AFTER = 30.0
_LONGEST_PAUSE = 15.0
_LARGEST_LOG = 20 * 1024 * 1024


@dataclass
class Child:
    name: str
    command: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)
    log: Path | None = None
    wanted: bool = True
    """While false, it is told to stop, and is not started again."""
    dismissed: bool = False
    process: subprocess.Popen[bytes] | None = None
    start_at: float = 0.0
    quick_deaths: int = 0

    def start(self) -> None:
        with ExitStack() as files:
            out = files.enter_context(self.log.open("ab")) if self.log else None
            # A group of its own, so that whatever it starts can be ended with it.
            self.process = subprocess.Popen(
                self.command,
                env={**os.environ, **self.env},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                process_group=0,
            )
        self.start_at = time.monotonic()

    def signal(self, number: int) -> None:
        if self.process:
            with suppress(OSError):
                os.killpg(self.process.pid, number)

    def rotate_log(self) -> None:
        """Copies and empties it, since the child keeps the file open."""
        with suppress(OSError):
            if self.log and self.log.stat().st_size > _LARGEST_LOG:
                shutil.copyfile(self.log, self.log.with_suffix(".old.log"))
                os.truncate(self.log, 0)


class Supervisor:
    def __init__(self, children: Sequence[Child], grace_seconds: float) -> None:
        self.children = children
        self._grace_seconds = grace_seconds
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
                signal.signal(number, lambda *_: self._stopping.set())
        command = [sys.executable, "-P", "-m", "evidesk_cli.local.reaper"]
        self._reaper = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)
        return self

    def maintain(self) -> bool:
        """Starts what isn't running, and waits a moment. False once asked to stop."""
        for child in self.children:
            if child.process and child.process.poll() is not None:
                self._bury(child, child.process.returncode)
            if child.process and not child.wanted and not child.dismissed:
                child.dismissed = True
                child.process.terminate()
            if child.process is None and child.wanted and time.monotonic() >= child.start_at:
                child.start()
                self._tell_reaper()
            child.rotate_log()
        time.sleep(_TICK)
        return not self._stopping.is_set()

    def __exit__(self, *_: object) -> None:
        for child in self.children:
            child.signal(signal.SIGTERM)
        deadline = time.monotonic() + self._grace_seconds
        for child in self.children:
            if child.process:
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(max(0.0, deadline - time.monotonic()))
                child.signal(signal.SIGKILL)
                child.process.wait()
                child.process = None
        self._tell_reaper()
        self._reaper.communicate()

    def _bury(self, child: Child, status: int) -> None:
        child.signal(signal.SIGKILL)
        if child.dismissed:
            child.process, child.dismissed = None, False
            return self._tell_reaper()
        now = time.monotonic()
        child.quick_deaths = 1 if now - child.start_at > _HEALTHY_AFTER else child.quick_deaths + 1
        child.process, child.start_at = (
            None,
            now + min(_LONGEST_PAUSE, 0.25 * 2 ** min(child.quick_deaths, 8)),
        )
        self._tell_reaper()
        if not self._stopping.is_set():
            where = f" Its log is {child.log}." if child.log else ""
            print(
                f"{child.name} ended with status {status}; starting it again.{where}",
                file=sys.stderr,
                flush=True,
            )

    def _tell_reaper(self) -> None:
        groups = " ".join(str(child.process.pid) for child in self.children if child.process)
        if self._reaper.stdin:
            with suppress(OSError):
                os.write(self._reaper.stdin.fileno(), f"{groups}\n".encode())
