"""A checker who reads one document after another, and corrects the suggestions."""

import time
from collections import deque
from typing import Any

from evidesk.client import WaitTimeoutError
from evidesk.corpora.metrics import confusion
from evidesk_simulator.load.checker import Checker
from evidesk_simulator.load.plan import Plan
from evidesk_simulator.load.tally import Timing
from evidesk_simulator.staging import StagedTopic


class Reader(Checker):
    def __init__(self, url: str, token: str, name: str, number: int, topic: StagedTopic, plan: Plan) -> None:
        super().__init__(url, token, name, number, topic, plan)
        # Teammates start at different documents. Copies come last, as they aren't assessed.
        self._unread = deque(
            sorted(topic.documents, key=lambda document: (document.is_copy, self._random.random()))
        )
        self._to_label: deque[int] | None = None
        """None until the first unread document is open."""
        self._finished: tuple[float, int] | None = None
        """When the last finish was sent, and the revision before it, until a version has learnt it."""
        self._revision = 0
        self._user_id = self.client.me().id

    def _read_on(self) -> None:
        document = self._unread[0]
        if self._to_label is None:
            self._open()
        elif self._to_label:
            index = self._to_label.popleft()
            if index in self._suggested():
                # The page explains the suggestion that the cursor rests on.
                self._get(f"/suggestions/{index}/similar")
            self._label(document.id, index, index in document.gold.evidence, "suggestions")
            self._revision = self.ledger.labels[document.id][index][1]

    def _open(self) -> None:
        """Chooses what there is time to label: the evidence, then wrong suggestions, then any others."""
        document = self._unread[0]
        with self.tally.timed(Timing.OPEN):
            for part in ("/summary", "/compact", "/labels", "/marks", "/comments"):
                self._get(part)
        if not self._becomes_fresh(self._plan.patience):
            raise WaitTimeoutError(f"Document {document.id} has no fresh suggestions.", self._shown["notice"])
        suggested, evidence = self._suggested(), set(document.gold.evidence)
        indexes = list(range(len(document.gold.sentences)))
        if not document.is_copy:
            self.tally.assessed.append(
                confusion([at in evidence for at in indexes], [at in suggested for at in indexes])
            )
        self._random.shuffle(indexes)
        indexes.sort(key=lambda index: (index not in evidence, index not in suggested))
        in_time = self._plan.labels_per_document
        self._to_label = deque(sorted(indexes[:in_time]) + indexes[in_time:])

    def _finish(self) -> bool:
        if self._to_label is None or len(self._unread) < 2:
            return False
        document, self._to_label, self._shown = self._unread.popleft(), None, None
        self._finished = time.perf_counter(), self._revision
        with self.tally.timed(Timing.FRESH_SUGGESTIONS):
            with self.tally.timed(Timing.FINISH):
                self._revision = self.ledger.finish(self.client, document.id)
            with self.tally.timed(Timing.RANKING):
                self.client.request("GET", f"/topics/{self.topic.id}/queue")
            self._open()
        return True

    def _fetch(self) -> Any:
        with self.tally.timed(Timing.SUGGESTIONS):
            return self._get("/suggestions", marked=True)

    def _on_change(self, change: Any) -> None:
        if change["document_id"] not in (None, self._unread[0].id):
            return
        super()._on_change(change)
        if change["kind"] == "label" and change["by"] not in (None, self._user_id):
            self._get("/marks")
        if change["kind"] == "model" and (finished := self._finished):
            sent_at, revision = finished
            if self.client.model(self.topic.id).trained_revision > revision:
                self.tally.seconds[Timing.FRESH_MODEL].append(time.perf_counter() - sent_at)
                self._finished = None

    def _get(self, part: str, **query: object) -> Any:
        return self.client.request("GET", f"/documents/{self._unread[0].id}{part}", query=query)

    def _suggested(self) -> set[int]:
        return {each["index"] for each in self._shown["sentences"] if each["suggested"]}
