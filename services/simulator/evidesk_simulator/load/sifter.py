"""A checker who sifts: they judge the likeliest sentence of the whole topic, again and again."""

from typing import Any

from evidesk_simulator.load.checker import Checker
from evidesk_simulator.load.tally import Timing

# As many as the page asks for.
_AHEAD = 8


class Sifter(Checker):
    def _read_on(self) -> None:
        offered = (
            [(item["document_id"], item["index"]) for item in self._shown["items"]] if self._shown else []
        )
        for document_id, index in offered:
            if index not in self.ledger.labels.get(document_id, ()):
                evidence = any(
                    index in each.gold.evidence for each in self.topic.documents if each.id == document_id
                )
                return self._label(document_id, index, evidence, "sift", limit=_AHEAD)
        self._refresh()
        return None

    def _fetch(self) -> Any:
        with self.tally.timed(Timing.RANKING):
            return self.client.request("GET", f"/topics/{self.topic.id}/sift", query={"limit": _AHEAD})
