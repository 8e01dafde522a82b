"""Sets many checkers up, lets them work, and checks their ledgers."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import Self

from evidesk.client import Client
from evidesk.corpora.gold import GoldTopic
from evidesk_simulator.load.checker import Checker
from evidesk_simulator.load.plan import Plan
from evidesk_simulator.load.reader import Reader
from evidesk_simulator.load.report import Audit, Report, summarise
from evidesk_simulator.load.sifter import Sifter
from evidesk_simulator.load.tally import Tally
from evidesk_simulator.staging import (
    Progress,
    StagedTopic,
    patiently,
    quietly,
    stage_topic,
    synthetic_accounts,
    synthetic_names,
)

Stage = Callable[[Client, GoldTopic, str | None, int], StagedTopic]


class Crowd:
    """Each team has a topic of its own, which `stage` puts on the gateway. The gold topics take turns."""

    def __init__(
        self,
        admin: Client,
        topics: Sequence[GoldTopic],
        model: str | None,
        plan: Plan,
        progress: Progress = quietly,
        stage: Stage = stage_topic,
    ) -> None:
        self.plan = plan
        self._admin = admin
        self._progress = progress
        self._stop = threading.Event()
        teams = max(math.ceil(plan.checkers / plan.team_size), min(len(topics), plan.checkers))
        self.topics = [
            stage(admin, topics[team % len(topics)], model, plan.documents_per_checker)
            for team in range(teams)
        ]
        self.checkers: list[Checker] = []
        with ExitStack() as resources:
            enrol = resources.enter_context(synthetic_accounts(admin))
            for number, name in enumerate(synthetic_names(plan.checkers)):
                topic = self.topics[number * teams // plan.checkers]
                kind = Sifter if plan.sifts(number) else Reader
                self.checkers.append(kind(admin.url, enrol(topic, name), name, number, topic, plan))
                resources.callback(self.checkers[-1].close)
                progress("Making accounts", number + 1, plan.checkers)
            self._wait_for_encoding()
            self._resources = resources.pop_all()

    def _wait_for_encoding(self) -> None:
        documents = [document for topic in self.topics for document in topic.documents]
        for done, document in enumerate(documents):
            self._progress("Encoding documents", done, len(documents))
            patiently(self._admin.wait_for_suggestions, document.id)
        self._progress("Encoding documents", len(documents), len(documents))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def work(self, seconds: float | None = None, checkers: int | None = None) -> Report:
        """The plan's whole load, or a step of it: its first `checkers`, for `seconds`."""
        seconds, working = seconds or self.plan.duration, self.checkers[:checkers]
        for checker in working:
            checker.tally = Tally()
        self._stop.clear()
        start = time.monotonic()
        pool = ThreadPoolExecutor(len(working))
        try:
            shifts = [pool.submit(checker.work, start, start + seconds, self._stop) for checker in working]
            while wait(shifts, timeout=1).not_done:
                self._progress("Working", round(min(time.monotonic() - start, seconds)), round(seconds))
            worked = time.monotonic() - start if self._stop.is_set() else seconds
        finally:
            self._stop.set()
            pool.shutdown(wait=False)
        for shift in shifts:
            shift.result()
        self._progress("Working", round(seconds), round(seconds))
        tallies = [checker.tally for checker in working]
        return summarise(self.plan, self.topics, tallies, worked)

    def stop(self) -> None:
        """Ends `work` early, from another thread."""
        self._stop.set()

    def audit(self) -> Audit:
        """Waits for every model to catch up, and then holds the gateway to what it acknowledged."""
        started = time.monotonic()
        behind = 0
        for checker in self.checkers:
            checker.tally = Tally()
        for done, checker in enumerate(self.checkers, 1):
            behind += not checker.catch_up(started + self.plan.patience)
            self._progress("Waiting for models", done, len(self.checkers))
        seconds = time.monotonic() - started
        faults = []
        for done, checker in enumerate(self.checkers, 1):
            # The admin labels nothing, so their revision counts the changes that were no checker's.
            shared = self._admin.model(checker.topic.id).revision
            faults += [f"{checker.name}: {fault}" for fault in checker.ledger.faults(checker.client, shared)]
            self._progress("Checking ledgers", done, len(self.checkers))
        causes = sorted({cause for checker in self.checkers for cause in checker.tally.errors})
        return Audit(sum(len(checker.ledger) for checker in self.checkers), faults, seconds, behind, causes)
