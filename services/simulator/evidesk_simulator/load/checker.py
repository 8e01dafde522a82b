"""One synthetic checker under load, who sends what the page would. `reader.py` and `sifter.py` say what."""

import math
import random
import threading
import time
from abc import ABC, abstractmethod
from typing import Any

from evidesk.client import Client, ClientError
from evidesk.client.base import polls
from evidesk.client.connection import Connection
from evidesk_simulator.load.ledger import Ledger
from evidesk_simulator.load.plan import Plan
from evidesk_simulator.load.tally import Tally, Timing
from evidesk_simulator.staging import StagedTopic

_PROMPT_SECONDS = 1.0
_RECONNECT_SECONDS = 1.0
# The gateway pings an event stream more often than this.
_SILENCE_SECONDS = 40.0


class Checker(ABC):
    def __init__(self, url: str, token: str, name: str, number: int, topic: StagedTopic, plan: Plan) -> None:
        self.name, self.topic = name, topic
        self.tally = Tally()
        self.client = Client(
            url, token, retry_for=plan.patience, on_retry=lambda error: self.tally.count_error(error)
        )
        sizes = {document.id: len(document.gold.sentences) for document in topic.documents}
        self.ledger = Ledger(topic.id, documents=sizes)
        self._plan = plan
        self._random = random.Random(f"{plan.seed} {number}")
        self._added: list[int] = []
        self._shown: Any = None
        """The last answer with scores."""
        self._events = Connection(url, token, _SILENCE_SECONDS, 0, None)
        self._following = threading.Thread(target=self._follow_events, name="events", daemon=True)
        self._closed = threading.Event()

    def work(self, start: float, end: float, stop: threading.Event) -> None:
        """Acts on a timetable, so that a slow gateway gets no rest. Times are `time.monotonic`'s."""
        plan = self._plan
        act_at = start + plan.reading_time * self._random.random()
        finish_at = start + plan.finish_every * self._random.random()
        add_at = start + plan.add_every * self._random.random() if plan.add_every else math.inf
        while act_at < end and not stop.wait(act_at - time.monotonic()):
            if self._following.ident is None:
                self._following.start()
            self.tally.actions += 1
            try:
                if act_at >= finish_at and self._finish():
                    finish_at += plan.finish_every
                elif plan.add_every and act_at >= add_at:
                    add_at += plan.add_every
                    self._add()
                else:
                    self._read_on()
            except ClientError as error:
                self.tally.count_error(error)
            act_at += plan.reading_time * self._random.uniform(0.5, 1.5)
            # After a long wait a person makes up for one action, not for all of them.
            act_at = max(act_at, time.monotonic() - plan.reading_time)

    def catch_up(self, deadline: float) -> bool:
        """Whether their model, and the documents that they added, are up to date by then."""
        try:
            self.client.wait_for_model(self.topic.id, timeout=deadline - time.monotonic())
            for document_id in self._added:
                self.client.wait_for_document(document_id, timeout=deadline - time.monotonic())
        except ClientError as error:
            self.tally.count_error(error)
            return False
        return True

    def close(self) -> None:
        """The event stream ends at its next event, or when the account is disabled."""
        self._closed.set()
        self.client.close()

    @abstractmethod
    def _read_on(self) -> None: ...

    @abstractmethod
    def _fetch(self) -> Any:
        """Asks again for the scores that the page shows."""

    def _finish(self) -> bool:
        """Gives False if there is nothing to finish."""
        return False

    def _on_change(self, change: Any) -> None:
        shown = self._shown
        if change["kind"] in ("suggestions", "model") and shown and not _is_settled(shown):
            self._refresh()

    def _label(self, document_id: int, index: int, evidence: bool, include: str, **query: object) -> None:
        """One request, unless its answer lacks the scores that have learnt the label."""
        is_mistake = self._random.random() < self._plan.mistakes
        sent_at = time.monotonic()
        with self.tally.timed(Timing.LEARNT):
            with self.tally.timed(Timing.LABEL):
                answer = self.ledger.label(
                    self.client, document_id, index, evidence != is_mistake, include=include, **query
                )
            # No longer than the shortest pause before the next action.
            fresh = self._show(answer[include]) or self._becomes_fresh(self._plan.reading_time / 2)
        self.tally.stale += not fresh
        self.tally.learnt_in_time += fresh and time.monotonic() - sent_at <= _PROMPT_SECONDS

    def _becomes_fresh(self, patience: float) -> bool:
        return any(self._refresh() for _ in polls(patience))

    def _refresh(self) -> bool:
        return self._show(self._fetch())

    def _show(self, answer: Any) -> bool:
        """Gives whether the scores are fresh."""
        if answer is None:
            return False
        self._shown = answer
        if answer["notice"]:
            self.tally.count_error(answer["notice"])
        return not answer["stale"]

    def _add(self) -> None:
        title = f"Note {self.tally.actions}-{len(self._added)} of {self.name}"
        with self.tally.timed(Timing.ADD):
            self._added.append(self.ledger.add(self.client, title, [f"{title}.", "It says nothing more."]))

    def _follow_events(self) -> None:
        try:
            while not self._closed.is_set():
                for change in self._events.changes():
                    if self._closed.is_set():
                        return
                    self.tally.events += 1
                    try:
                        self._on_change(change)
                    except ClientError as error:
                        self.tally.count_error(error)
                    except RuntimeError:
                        # The client was closed during the request.
                        if not self._closed.is_set():
                            raise
                self._closed.wait(_RECONNECT_SECONDS)
        finally:
            self._events.close()


def _is_settled(answer: Any) -> bool:
    return not (answer["stale"] or answer["notice"] or answer["stances_pending"])
