"""What the gateway acknowledged to one checker, and whether it still has exactly that."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from evidesk.client import Client, DocumentSummary


@dataclass
class Ledger:
    topic_id: int
    labels: defaultdict[int, dict[int, tuple[bool, int]]] = field(default_factory=lambda: defaultdict(dict))
    """By document and sentence: the label, and the revision that it was given."""
    finished: set[int] = field(default_factory=set)
    documents: dict[int, int] = field(default_factory=dict)
    """The number of sentences in each document that was put on the topic for, or by, this checker."""
    own_titles: set[str] = field(default_factory=set)
    unanswered: int = 0
    """Labels and finishes that may or may not have arrived."""

    def __len__(self) -> int:
        return self._revisions + len(self.own_titles)

    @property
    def _revisions(self) -> int:
        return sum(map(len, self.labels.values())) + len(self.finished)

    def label(self, client: Client, document_id: int, index: int, evidence: bool, **query: object) -> Any:
        """Gives the gateway's answer."""
        path = f"/documents/{document_id}/labels/{index}"
        with self._in_doubt():
            answer = client.request("PUT", path, body={"evidence": evidence}, query=query)
        self.labels[document_id][index] = evidence, answer["revision"]
        return answer

    def finish(self, client: Client, document_id: int) -> int:
        with self._in_doubt():
            revision = client.finish(document_id)
        self.finished.add(document_id)
        return revision

    def add(self, client: Client, title: str, sentences: list[str]) -> int:
        added = client.add_sentences(self.topic_id, sentences, title=title)
        self.documents[added.id] = len(sentences)
        self.own_titles.add(title)
        return added.id

    def faults(self, client: Client, shared_changes: int = 0) -> list[str]:
        """Each starts with `lost` or `doubled`. Call it once added documents have had time to be read.

        `shared_changes` counts what raised the whole team's revisions, such as a new claim or model.
        """
        stored = {document.id: document for document in client.documents(self.topic_id)}
        faults = [*self._document_faults(stored), *self._label_faults(client, stored)]
        # Each of these writes changes something, so each raises the checker's revision by exactly one.
        revision = client.model(self.topic_id).revision
        if not self._revisions <= revision <= self._revisions + self.unanswered + shared_changes:
            fault = "lost" if revision < self._revisions else "doubled"
            faults.append(f"{fault}: the revision is {revision} after {self._revisions} labels and finishes")
        return faults

    def _document_faults(self, stored: dict[int, DocumentSummary]) -> Iterator[str]:
        for document_id, sentences in self.documents.items():
            if document_id not in stored:
                yield f"lost: document {document_id}"
            elif (found := stored[document_id].sentence_count) != sentences:
                fault = "lost" if found < sentences else "doubled"
                yield f"{fault}: document {document_id} has {found} sentences, not {sentences}"
        for document_id in self.finished:
            if document_id not in stored or stored[document_id].state != "finished":
                yield f"lost: the finish of document {document_id}"
        titles = Counter(document.title for document in stored.values())
        yield from (f"doubled: the document “{title}”" for title in self.own_titles if titles[title] > 1)

    def _label_faults(self, client: Client, stored: dict[int, DocumentSummary]) -> Iterator[str]:
        for document_id, written in self.labels.items():
            found = (
                {label.index: label for label in client.labels(document_id)} if document_id in stored else {}
            )
            for index, (evidence, revision) in written.items():
                where = f"the label on sentence {index} of document {document_id}"
                if index not in found or found[index].evidence != evidence:
                    yield f"lost: {where}"
                elif found[index].revision != revision:
                    yield f"doubled: {where} is at revision {found[index].revision}, not {revision}"

    @contextmanager
    def _in_doubt(self) -> Iterator[None]:
        self.unanswered += 1
        yield
        self.unanswered -= 1
