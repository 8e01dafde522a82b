import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from evidesk.client import records
from evidesk.client.base import WAIT, Citation, CitationWithUrl, given, polls
from evidesk.client.connection import PREFIX, Connection
from evidesk.client.errors import ClientError, ProcessingError
from evidesk.client.reviews import ReviewCalls
from evidesk.client.stories import StoryCalls
from evidesk.client.writers import WriterCalls

DEFAULT_URL = "http://127.0.0.1:8000"


class _Revision(records.Record):
    revision: int


class Client(ReviewCalls, StoryCalls, WriterCalls):
    """One account's calls to one gateway. Threads may share it.

    `url` and `token` default to EVIDESK_URL and EVIDESK_TOKEN. `timeout` is for one request. While the
    gateway is down or busy, a request is sent again for `retry_for` seconds, and `on_retry` is told why.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        timeout: float = 60.0,
        retry_for: float = 30.0,
        on_retry: Callable[[ClientError], None] | None = None,
    ) -> None:
        token = (os.environ.get("EVIDESK_TOKEN", "") if token is None else token).strip()
        if not token:
            raise ClientError("No token is given. Set EVIDESK_TOKEN: `evidesk user token NAME` prints one.")
        url = url or os.environ.get("EVIDESK_URL") or DEFAULT_URL
        self._connection = Connection(url, token, timeout, retry_for, on_retry)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def url(self) -> str:
        return self._connection.url

    def me(self) -> records.Account:
        return self._one(records.Account, "GET", "/me")

    def create_user(self, name: str, *, admin: bool = False) -> records.NewAccount:
        """For admins. The token is given only this once."""
        return self._one(records.NewAccount, "POST", "/users", name=name, admin=admin)

    def topics(self) -> list[records.Topic]:
        return self._all(records.Topic, self.request("GET", "/topics"))

    def topic(self, topic_id: int) -> records.Topic:
        return self._one(records.Topic, "GET", f"/topics/{topic_id:d}")

    def create_topic(
        self,
        claim: str,
        *,
        model: str | None = None,
        speaker: str | None = None,
        date: str | None = None,
        url: str | None = None,
    ) -> records.Topic:
        """`speaker`, `date` and `url` say who made the claim, when and where."""
        said = {"speaker": speaker, "date": date, "url": url}
        return self._one(records.Topic, "POST", "/topics", claim=claim, model=model, **said)

    def change_topic(
        self,
        topic_id: int,
        *,
        claim: str | None = None,
        model: str | None = None,
        speaker: str | None = None,
        date: str | None = None,
        url: str | None = None,
    ) -> records.Topic:
        """The labels stay, and every checker's model learns them afresh."""
        said = {"speaker": speaker, "date": date, "url": url}
        return self._one(records.Topic, "PATCH", f"/topics/{topic_id:d}", claim=claim, model=model, **said)

    def delete_topic(self, topic_id: int) -> None:
        self.request("DELETE", f"/topics/{topic_id:d}")

    def add_member(
        self, topic_id: int, name: str, *, role: Literal["owner", "editor", "viewer"] = "editor"
    ) -> None:
        self.request("POST", f"/topics/{topic_id:d}/members", body={"name": name, "role": role})

    def add_text(self, topic_id: int, text: str, **cited: Unpack[CitationWithUrl]) -> records.AddedDocument:
        return self._add(topic_id, {"text": text, **cited})

    def add_sentences(
        self, topic_id: int, sentences: Iterable[str], **cited: Unpack[CitationWithUrl]
    ) -> records.AddedDocument:
        """They are kept as they are, and not split again."""
        if isinstance(sentences, str):
            raise TypeError("`sentences` is one string: give a list, or call add_text.")
        return self._add(topic_id, {"sentences": list(sentences), **cited})

    def add_url(self, topic_id: int, url: str, **cited: Unpack[Citation]) -> records.AddedDocument:
        """The server fetches it."""
        return self._add(topic_id, {"url": url, **cited})

    def add_file(
        self,
        topic_id: int,
        path: str | os.PathLike[str],
        *,
        table: Literal["rows", "documents"] | None = None,
        **cited: Unpack[CitationWithUrl],
    ) -> list[records.AddedDocument]:
        """A ZIP, or a table that lists documents, gives one item for each. `table` says which a table is."""
        name = Path(path).name.encode(errors="replace").decode()
        with Path(path).open("rb") as content:
            route = f"{PREFIX}/topics/{topic_id:d}/documents"
            response = self._connection.send(
                "POST", route, given({**cited, "table": table}), file=(name, content)
            )
        return self._all(records.AddedDocument, self._connection.json(response))

    def documents(self, topic_id: int) -> list[records.DocumentSummary]:
        return self._all(records.DocumentSummary, self.request("GET", f"/topics/{topic_id:d}/documents"))

    def document(self, document_id: int) -> records.Document:
        """Its text and sentences are empty until it is ready."""
        return self._one(records.Document, "GET", f"/documents/{document_id:d}")

    def delete_document(self, document_id: int) -> None:
        self.request("DELETE", f"/documents/{document_id:d}")

    def wait_for_document(self, document_id: int, *, timeout: float = WAIT) -> records.Document:
        """Gives it once it is ready."""
        for _ in polls(timeout):
            document = self.document(document_id)
            if document.status == "failed":
                raise ProcessingError(f"“{document.title}” could not be read. {document.error}")
            if document.status == "ready":
                return document
        raise self._gave_up(f"Document {document_id} is not ready", timeout)

    def suggestions(self, document_id: int) -> records.Suggestions:
        """Every sentence's score as it is now, which may be stale."""
        return self._one(records.Suggestions, "GET", f"/documents/{document_id:d}/suggestions")

    def wait_for_suggestions(self, document_id: int, *, timeout: float = WAIT) -> records.Suggestions:
        """Gives them once they are fresh."""
        topic_id = None
        for waited in polls(timeout):
            suggestions = self.suggestions(document_id)
            if not suggestions.stale:
                return suggestions
            # Most waits end sooner, and needn't pay for a second request.
            if waited >= min(1.0, timeout):
                topic_id = topic_id or self.document(document_id).topic_id
                _require_sound(self.model(topic_id))
        raise self._gave_up(f"Document {document_id} has no fresh suggestions", timeout, suggestions.notice)

    def queue(self, topic_id: int) -> records.ReadingQueue:
        """The documents that are neither finished nor set aside, most promising first."""
        first = self.request("GET", f"/topics/{topic_id:d}/queue")
        items = self._all(records.QueuedDocument, first)
        return self._parsed(records.ReadingQueue, first | {"items": items})

    def labels(self, document_id: int) -> list[records.Label]:
        return self._all(records.Label, self.request("GET", f"/documents/{document_id:d}/labels"))

    def label(
        self,
        document_id: int,
        index: int,
        *,
        evidence: bool,
        stance: Literal["supports", "contradicts"] | None = None,
        note: str | None = None,
        revision: int | None = None,
        quote: tuple[int, int] | None = None,
        repeats: bool = False,
        context: bool = False,
    ) -> int:
        """Replaces the label on a sentence, and gives its new revision.

        `revision` is the label's as last seen, or 0 for none. If it has changed since, the status is 409.
        `quote` is the start and end, in the document's text, of a part of the sentence or of one cell.
        """
        path = f"/documents/{document_id:d}/labels/{index:d}"
        fields = {"evidence": bool(evidence), "stance": stance, "note": note, "revision": revision}
        span = quote and {"start": quote[0], "end": quote[1]}
        kept = {"quote": span, "repeats": repeats or None, "context": context or None}
        return self._one(_Revision, "PUT", path, **fields, **kept).revision

    def delete_label(self, document_id: int, index: int, *, revision: int | None = None) -> int:
        path = f"/documents/{document_id:d}/labels/{index:d}"
        answer = self.request("DELETE", path, query=given({"revision": revision}))
        return self._parsed(_Revision, answer).revision

    def finish(self, document_id: int) -> int:
        """Says that what is not marked is not evidence. Gives the revision to wait for."""
        return self._one(_Revision, "POST", f"/documents/{document_id:d}/finish").revision

    def set_aside(self, document_id: int) -> int:
        """Takes it off the queue. Only its explicit labels teach the model."""
        return self._one(_Revision, "POST", f"/documents/{document_id:d}/set-aside").revision

    def reopen(self, document_id: int) -> int:
        """Undoes `finish` or `set_aside`."""
        self.request("DELETE", f"/documents/{document_id:d}/set-aside")
        return self._one(_Revision, "DELETE", f"/documents/{document_id:d}/finish").revision

    def model(self, topic_id: int) -> records.ModelState:
        return self._one(records.ModelState, "GET", f"/topics/{topic_id:d}/model")

    def model_versions(self, topic_id: int) -> list[records.ModelVersion]:
        """Those that are still kept, newest first."""
        return self._all(records.ModelVersion, self.request("GET", f"/topics/{topic_id:d}/model/versions"))

    def wait_for_model(
        self, topic_id: int, *, revision: int | None = None, timeout: float = WAIT
    ) -> records.ModelState:
        """Returns once the model has learnt `revision`: by default, every change so far."""
        for _ in polls(timeout):
            state = self.model(topic_id)
            revision = state.revision if revision is None else revision
            if state.trained_revision >= revision:
                return state
            _require_sound(state)
        raise self._gave_up(f"The model of topic {topic_id} has not caught up", timeout)

    def export(
        self,
        topic_id: int,
        *,
        format: Literal["csv", "xlsx", "jsonl", "md", "html"] = "csv",
        scope: Literal["mine", "team"] = "mine",
        notes: bool = False,
    ) -> bytes:
        """The evidence, as a file's content. `notes` adds your own notes."""
        path = f"{PREFIX}/topics/{topic_id:d}/export"
        query = {"format": format, "scope": scope, "notes": notes}
        return self._connection.send("GET", path, query=query).content

    def _add(self, topic_id: int, fields: Mapping[str, Any]) -> records.AddedDocument:
        answer = self.request("POST", f"/topics/{topic_id:d}/documents", body=given(fields))
        return self._all(records.AddedDocument, answer)[0]


def _require_sound(state: records.ModelState) -> None:
    if state.state == "failed":
        raise ProcessingError(f"{state.model} could not be trained. {state.error}")
