"""Event streams and slow clients, on a second replica of the gateway with a real port."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import takewhile

import httpx
import pytest

from evidesk.storage.changes import announce
from evidesk_gateway.app import create_app
from tests.support.live import listening

pytestmark = pytest.mark.slow


@pytest.fixture
def replica(system):
    app = create_app(system.settings.model_copy(update={"max_requests": 12}))
    with listening(app) as app.port:
        yield app
    app.state.context.database.close()


def client_of(replica, checker):
    headers = {"Authorization": f"Bearer {checker.token}"}
    return httpx.Client(
        base_url=f"http://127.0.0.1:{replica.port}/api/v1", headers=headers, timeout=60, trust_env=False
    )


@contextmanager
def events(replica, checker):
    with client_of(replica, checker) as client, client.stream("GET", "/events") as stream:
        data = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        assert next(data) == {}
        yield filter(None, data)


def test_a_change_reaches_its_team_on_another_replica_and_nobody_else(system, checker, replica):
    topic = checker.topic()
    document = checker.add(topic)
    teammate, stranger = checker.invite(topic), system.checker()

    with events(replica, teammate) as heard, events(replica, stranger) as overheard:
        with events(replica, checker) as own:
            revision = checker.label(document, 1, note="Private")
            label = next(heard)
            assert (next(own)["revision"], label["revision"]) == (revision, None)
        checker.ok("DELETE", f"/topics/{topic}")
        deletion = next(heard)
        own_topic = stranger.topic()

        assert next(overheard)["topic_id"] == own_topic
    assert [label[name] for name in ("kind", "topic_id", "document_id", "by")] == [
        "label",
        topic,
        document,
        checker.id,
    ]
    assert (deletion["kind"], deletion["topic_id"]) == ("topic_deleted", topic)


def test_an_event_that_commits_after_a_later_one_is_not_lost(system, checker, replica):
    if system.database.is_sqlite:
        pytest.skip("SQLite has one writer at a time")
    with events(replica, checker) as heard:
        with system.database.write() as slow:
            announce(slow, "first", user_id=checker.id)
            with system.database.write() as quick:
                announce(quick, "second", user_id=checker.id)
            assert next(heard)["kind"] == "second"

        assert next(heard)["kind"] == "first"


def test_a_stream_ends_with_its_token(checker, replica, monkeypatch):
    monkeypatch.setattr("evidesk_gateway.core.feed.PING_SECONDS", 0.05)
    [token] = checker.read(f"/users/{checker.id}/tokens")["items"]

    with events(replica, checker) as heard:
        checker.ok("DELETE", f"/users/{checker.id}/tokens/{token['id']}")

        assert list(heard) == []


@pytest.mark.parametrize("how", ["disable", "revoke", "sign out", "new password"])
def test_no_event_follows_the_end_of_a_token_or_login(system, checker, replica, how):
    topic = checker.topic()
    document = checker.add(topic)
    teammate, admin = checker.invite(topic), system.checker(admin=True)
    account = f"/users/{teammate.id}"
    browser, listener = system.client(), client_of(replica, teammate)
    if how in ("sign out", "new password"):
        code = admin.ok("POST", f"{account}/sign-in-link")["url"].rpartition("/")[2]
        [login] = browser.post("/login", json={"code": code}).cookies.values()
        listener.headers = {"Cookie": f"evidesk_login_{listener.base_url.port}={login}"}

    with listener, listener.stream("GET", "/events") as stream:
        lines = stream.iter_lines()
        assert "event: ready" in lines
        if how == "revoke":
            [token] = teammate.read(f"{account}/tokens")["items"]
            teammate.ok("DELETE", f"{account}/tokens/{token['id']}")
        elif how == "sign out":
            browser.ok("POST", "/logout")
        else:
            admin.ok(
                "PATCH", account, json={"disabled": True} if how == "disable" else {"password": "x" * 10}
            )
        checker.label(document, 1)

        assert [line for line in lines if line.startswith("event:")] == []


@pytest.mark.parametrize("how", ["remove", "move"])
def test_whoever_loses_a_topic_is_told_so_and_then_nothing(system, checker, replica, how):
    story, other = (checker.ok("POST", "/stories", json={"title": title})["id"] for title in "AB")
    topic = checker.ok("POST", f"/stories/{story}/claims", json={"claim": "A claim"})["id"]
    teammate = checker.invite(topic)

    with events(replica, teammate) as heard:
        if how == "remove":
            checker.ok("DELETE", f"/topics/{topic}/members/{teammate.id}")
        else:
            checker.ok("POST", f"/stories/{other}/claims/{topic}/move", json={})
        checker.ok("PATCH", f"/topics/{topic}", json={"claim": "Another claim"})
        with system.database.write() as session:
            announce(session, "model", topic_id=topic, user_id=teammate.id)  # As a late training job does.
            announce(session, "end", user_id=teammate.id)
        told = list(takewhile(lambda event: event["kind"] != "end", heard))

    assert {event["kind"] for event in told} - {"story"} == {"access_lost"}
    assert other not in {event["story_id"] for event in told}


def test_open_streams_and_missing_bodies_are_no_load(checker, replica, monkeypatch):
    monkeypatch.setattr("evidesk.web.admission._PATIENCE", 5)
    head = b"POST /api/v1/login HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n"
    with ExitStack() as opened, client_of(replica, checker) as client:
        for _ in range(15):
            opened.enter_context(events(replica, checker))
            silent = opened.enter_context(socket.create_connection(("127.0.0.1", replica.port), 60))
            silent.sendall(head)

        assert client.get("/me").status_code == 200
        assert silent.recv(12) == b"HTTP/1.1 408"


def test_one_callers_slow_requests_leave_room_for_others(system, checker, replica):
    entered, release = threading.Semaphore(0), threading.Event()
    replica.get("/api/v1/slow")(lambda: (entered.release(), release.wait(60))[1])

    with (
        client_of(replica, checker) as greedy,
        client_of(replica, system.checker()) as other,
        ThreadPoolExecutor(20) as pool,
    ):
        slow = [pool.submit(greedy.get, "/slow") for _ in range(20)]
        assert all(entered.acquire(timeout=60) for _ in range(8))
        answer = other.get("/me")
        release.set()

    assert answer.status_code == 200
    assert {each.result().status_code for each in slow} == {200}
