"""What one checker measures. Each has their own, and only adds to it, so nothing is locked."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

from evidesk.corpora.metrics import Confusion


class Timing(StrEnum):
    LABEL = "label"
    SUGGESTIONS = "suggestions"
    RANKING = "queue or sifting"
    OPEN = "open a document"
    FINISH = "finish"
    ADD = "add a document"
    LEARNT = "label to fresh suggestions"
    FRESH_MODEL = "finish to fresh model"
    FRESH_SUGGESTIONS = "finish to fresh suggestions"


@dataclass
class Tally:
    seconds: defaultdict[Timing, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    actions: int = 0
    events: int = 0
    stale: int = 0
    learnt_in_time: int = 0
    assessed: list[Confusion] = field(default_factory=list)

    @contextmanager
    def timed(self, timing: Timing) -> Iterator[None]:
        """Retries are part of the time, and so is a wait that was given up."""
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[timing].append(time.perf_counter() - started)

    def count_error(self, cause: object) -> None:
        self.errors[str(cause)] += 1
