"""The client against a scripted server, for the answers that a healthy gateway doesn't give."""

import json
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import NoneType
from typing import get_args, get_origin

import pytest

from evidesk.client import (
    ApiError,
    Client,
    ClientError,
    ProcessingError,
    UnreachableError,
    WaitTimeoutError,
    connection,
    records,
)
from evidesk_simulator.staging import patiently

HANG_UP = (None, None)
BUSY = (503, {"detail": "The server is busy."})


def answer(record, **fields):
    """Fills the fields that a test doesn't care about, so that a new one needs no change here."""

    def blank(kind):
        if NoneType in get_args(kind):
            return None
        return "2020-01-01T00:00:00Z" if kind is datetime else (get_origin(kind) or kind)()

    return {name: blank(field.annotation) for name, field in record.model_fields.items()} | fields


ACCOUNT = answer(records.Account, id=1, name="A")
STALE = answer(records.Suggestions, model="m", stale=True)
BEHIND = answer(records.ModelState, model="m", revision=2, trained_revision=1)
DOCUMENT = answer(records.Document, id=1, topic_id=1, status="ready")


class Scripted(BaseHTTPRequestHandler):
    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        status, body, *headers = self.server.script.pop(0)
        if status is None:
            return
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as scripted:
        scripted.requests, scripted.url = [], f"http://127.0.0.1:{scripted.server_port}"
        threading.Thread(target=scripted.serve_forever, args=(0.01,)).start()
        yield scripted
        scripted.shutdown()


@pytest.fixture
def client(server):
    with Client(server.url, "evd_x") as made:
        yield made


def test_every_try_of_an_upload_has_the_same_key_and_the_whole_file(server, tmp_path):
    added = {"id": 7, "title": "a", "status": "processing", "error": None, "duplicate": False}
    server.script = [HANG_UP, BUSY, (202, {"items": [added]}), (202, {"items": [added]})]
    (tmp_path / "a.txt").write_text("It rained.")
    retries = []
    with Client(server.url, "evd_x", on_retry=retries.append) as client:
        assert [document.id for document in client.add_file(1, tmp_path / "a.txt")] == [7]
        client.add_file(1, tmp_path / "a.txt")
    *tries, next_call = [request.headers["Idempotency-Key"] for request in server.requests]
    assert len(tries) == 3 and len(set(tries)) == 1 and next_call not in tries
    assert all(b"It rained." in request.body for request in server.requests)
    assert [type(error) for error in retries] == [UnreachableError, ApiError]


def test_retry_after_is_obeyed(server, client, monkeypatch):
    server.script = [(*BUSY, ("Retry-After", "7")), (200, ACCOUNT)]
    slept = []
    monkeypatch.setattr(connection.time, "sleep", slept.append)
    client.me()
    assert 7 <= slept[0] < 8


@pytest.mark.parametrize("wait", ["900", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_retry_after_past_the_patience_fails_at_once(server, client, wait):
    server.script = [(429, {"detail": "Slow down."}, ("Retry-After", wait), ("X-Request-ID", "r1"))]
    with pytest.raises(ApiError) as caught:
        client.me()
    assert (caught.value.status, caught.value.detail, caught.value.request_id) == (429, "Slow down.", "r1")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {"detail": "Something went wrong."}), "Something went wrong"),
        ((404, b"<html>No</html>"), "answered 404 Not Found"),
        ((200, b"<html>Welcome</html>"), "does not answer as an Evidesk gateway"),
        ((200, {"other": "service"}), "does not answer as an Evidesk gateway"),
        ((308, b"", ("Location", "/moved")), "redirects to /moved"),
    ],
)
def test_other_failures_are_named_and_not_retried(server, client, answer, cause):
    server.script = [answer]
    with pytest.raises(ClientError, match=cause):
        client.me()
    assert len(server.requests) == 1


def test_a_delete_that_arrived_before_the_connection_broke_succeeds(server, client):
    gone = (404, {"detail": "There is no topic 1."})
    server.script = [HANG_UP, gone, gone]
    client.delete_topic(1)
    with pytest.raises(ApiError, match="no topic 1"):
        client.delete_topic(1)


def test_pages_are_followed_under_a_prefix_and_new_fields_and_values_are_tolerated(server):
    label = answer(records.Label, stance="a later stance", later=1)
    server.script = [
        (200, {"items": [label | {"index": 0}], "next": "/api/v1/documents/1/labels?after=0"}),
        (200, {"items": [label | {"index": 1}], "next": None, "total": 2}),
    ]
    with Client(f"{server.url}/desk/api/v1/", "evd_x") as client:
        assert [label.index for label in client.labels(1)] == [0, 1]
    assert server.requests[1].path == "/desk/api/v1/documents/1/labels?after=0"


def test_a_failed_model_ends_both_waits_with_its_cause(server, client):
    failed = (200, BEHIND | {"state": "failed", "error": "Out of memory."})
    server.script = [failed, (200, STALE), (200, DOCUMENT), failed]
    with pytest.raises(ProcessingError, match="Out of memory"):
        client.wait_for_model(1)
    with pytest.raises(ProcessingError, match="Out of memory"):
        client.wait_for_suggestions(1, timeout=0)


def test_the_simulator_waits_for_slow_work_but_not_for_a_service_that_is_down(server, client):
    def status(name):
        return (
            200,
            answer(records.Status, parts=[answer(records.Part, name=name, notice=f"The {name} is down.")]),
        )

    queued = (200, BEHIND | {"state": "queued"})
    server.script = [queued, status("mlflow"), queued, status("trainer")]
    with pytest.raises(WaitTimeoutError, match="The trainer is down"):
        patiently(lambda topic_id, timeout: client.wait_for_model(topic_id, timeout=0), 1)
    assert server.script == []


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        ("127.0.0.1:8000", "evd_x", "must look like"),
        ("http://127.0.0.1:port", "evd_x", "must look like"),
        ("http://127.0.0.1", " ", "EVIDESK_TOKEN"),
        ("http://127.0.0.1", "“evd_x”", "characters"),
    ],
)
def test_a_bad_address_or_token_is_refused_before_any_request(url, token, cause):
    with pytest.raises(ClientError, match=cause):
        Client(url, token)
