import json
import threading

import pytest

from evidesk.jobs.queue import Kind
from evidesk.jobs.runner import Runner
from tests.support.chat_server import answer, chat_server, completion
from tests.support.findings import Engine, compare, kinds
from tests.support.stories import Story

DRAFT = "The harbour opened in 1911. The mayor praised the harbour workers. Wages rose 5% at the cannery."
LOCAL = ["agrees", "unsure", "differs"]


@pytest.fixture
def server(system, monkeypatch):
    Engine(monkeypatch)
    with chat_server() as running:
        monkeypatch.setitem(system.settings.__dict__, "second_reader_url", running.url)
        monkeypatch.setitem(system.settings.__dict__, "second_reader_model", "large")
        yield running


@pytest.fixture
def story(checker, server):
    story = Story(checker)
    story.add(["A harbour was opened in 1911.", "It rained.", "The mayor scolded the workers."])
    story.memo = story.add(
        ["Wages at the cannery rose 3%, says the informant."], title="The informant's memo"
    )
    story.draft(DRAFT)
    return story


def turn_on(story, checker=None):
    destination = story.read("/findings")["second_reader"]["destination"]
    return (checker or story.checker).put(f"{story.path}/second-reader", json={"destination": destination})


def read_twice(story):
    compare(story)
    story.checker.system.work(Kind.SECOND_READING)
    return story.read("/findings")


def states(found):
    return [each["second_reader"] for each in found["items"]]


def mark_confidential(story):
    story.checker.ok("PUT", f"{story.path}/documents/{story.memo}/confidential", json={"confidential": True})


def catches_the_praise(asked):
    if "praised" in asked["statement"]:
        return answer("differs", (3, "scolded"), words="praised")
    return answer("agrees", (1, asked["passages"][0]["text"]))


def test_nothing_is_sent_until_an_owner_who_knows_where_turns_it_on(story, server):
    server.reply = catches_the_praise
    off = read_twice(story)["second_reader"]
    assert (off["destination"], off["turned_on_by"]) == (f"large at {server.url.removesuffix('/v1')}", None)
    assert turn_on(story, story.invite()).status_code == 403
    assert story.checker.put(f"{story.path}/second-reader", json={"destination": "here"}).status_code == 409
    assert (kinds(read_twice(story)), server.requests) == (LOCAL, [])

    turn_on(story)
    found = read_twice(story)

    assert (kinds(found), states(found)) == (["agrees", "differs", "differs"], ["read"] * 3)
    assert found["items"][1]["reasons"][0]["text"] == "The second reader points to “scolded”"
    assert "It rained." in json.dumps(server.requests[1])
    story.draft(f"Hello. {DRAFT}")
    assert (kinds(read_twice(story))[2], len(server.requests)) == ("differs", 3)
    story.checker.ok("DELETE", f"{story.path}/second-reader")
    assert kinds(read_twice(story))[1:] == LOCAL


def test_consent_lapses_when_the_operator_names_another_model(system, story, server):
    turn_on(story)
    system.settings.__dict__["second_reader_model"] = "another"
    assert (read_twice(story)["second_reader"]["turned_on_by"], server.requests) == (None, [])


def test_a_confidential_source_and_a_later_one_are_not_sent(story, server):
    mark_confidential(story)
    lifting = story.invite().put(
        f"{story.path}/documents/{story.memo}/confidential", json={"confidential": False}
    )
    assert lifting.status_code == 403
    turn_on(story)
    story.add(["The harbour opened at night, says a latecomer."])

    found = read_twice(story)

    assert (states(found), found["second_reader"]["held_back"]) == (["not_sent", "read", "not_sent"], 1)
    assert not any(word in json.dumps(server.requests) for word in ("informant", "latecomer", "cannery"))
    turn_on(story)
    assert states(read_twice(story)) == ["read", "read", "not_sent"]
    assert "informant" not in json.dumps(server.requests)


@pytest.mark.parametrize("change", ["confidential", "off", "deleted"])
def test_a_change_counts_from_the_very_next_request(system, story, server, change):
    story.draft("The harbour opened in 1912. Wages rose 3% at the cannery.")
    turn_on(story)
    compare(story)

    def change_and_answer(asked):
        if change == "confidential":
            mark_confidential(story)
        else:
            story.checker.ok("DELETE", story.path + ("/second-reader" if change == "off" else ""))
        return answer("unsure")

    server.reply = change_and_answer
    system.work(Kind.SECOND_READING)

    assert len(server.requests) == 1
    assert "informant" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    ("reply", "notice", "requests"),
    [(completion("Sure!"), "not in the form", 3), ((429, {}, b""), "429", 9), ((401, {}, b"no"), "401", 1)],
    ids=["nonsense", "busy", "refusing"],
)
def test_trouble_leaves_the_local_findings_with_a_notice(system, story, server, reply, notice, requests):
    server.reply = lambda asked: reply
    turn_on(story)
    found = read_twice(story)
    assert (kinds(found), found["pending"]) == (LOCAL, False)
    assert notice in found["second_reader"]["notice"]
    for _ in range(12):
        system.work(Kind.SECOND_READING)
    assert (len(server.requests), story.read("/findings")["second_reader"]["pending"]) == (requests, False)

    server.reply = catches_the_praise
    story.post("/findings/retry")
    found = read_twice(story)
    assert (states(found), found["second_reader"]["notice"]) == (["read"] * 3, None)


def test_a_slow_server_holds_up_no_other_work(system, story, server):
    asked, released = threading.Event(), threading.Event()
    server.reply = lambda question: asked.set() or (released.wait(60) and answer("unsure"))
    turn_on(story)
    compare(story)
    other = Story(story.checker)
    other.post("/draft", text=DRAFT)
    worker = Runner(system.database, "ingest", system.handlers, 60)

    worker.wake(Kind.SECOND_READING)
    assert asked.wait(60)
    worker.wake(Kind.DRAFT)

    assert (other.read()["draft"]["status"], len(server.requests)) == ("ready", 1)
    released.set()
    worker.finish()
