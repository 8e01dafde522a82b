"""What one label costs: one request, no stored version, and no work that nobody waits for."""

import random
import socket
import time
from types import SimpleNamespace

import httpx
import pytest
from sqlalchemy import Engine, event, select

from evidesk.catalog import DEFAULT_MODEL
from evidesk.jobs.broker import Sender
from evidesk.jobs.queue import Event, Kind, Priority, Queue
from evidesk.learning.coverage import Keys, topic_coverage
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.revisions import PAUSE_SECONDS
from evidesk.learning.training_set import TrainingSet, take_snapshot
from evidesk.settings import Settings
from evidesk.storage.tables import Member
from evidesk_gateway.core.predictor import Predictor
from tests.support.stack import eventually
from tests.support.system import CLAIM, REPORT


@pytest.fixture
def topic(checker):
    return checker.topic()


def label(checker, document, index, include, method="PUT", **query):
    body = {"json": {"evidence": True}} if method == "PUT" else {}
    return checker.ok(
        method, f"/documents/{document}/labels/{index}", params={"include": include, **query}, **body
    )


def training_set_of(system, topic):
    """Also gives a function that scores a document with any weights."""
    store, loaded = DocumentStore(system.database, 0), system.models.get(DEFAULT_MODEL)
    keys = Keys.of_model(system.settings, loaded, CLAIM)
    with system.database.read() as session:
        snapshot = take_snapshot(session, session.scalars(select(Member).filter_by(topic_id=topic)).one())
        pile = topic_coverage(session, topic, keys)
    taught = [each for each in pile if each.document_id in snapshot.labels]

    def score(weights, document):
        return loaded.model.scorer(CLAIM, weights).score([store.load(pile, keys)[document]])[0].tolist()

    return TrainingSet(snapshot, taught, loaded, store, keys), score


def from_scratch(system, topic, document):
    training_set, score = training_set_of(system, topic)
    snapshot = training_set.snapshot
    number = snapshot.member.version if training_set.is_learnt else snapshot.next_number
    return number, score(training_set.fit(None).weights, document)


def stored(system, topic, document):
    training_set, score = training_set_of(system, topic)
    start = training_set.stored_start(system.database)
    return training_set.snapshot.member.version, score(start.weights if start else {}, document)


@pytest.mark.slow
def test_the_answer_to_a_label_is_what_the_next_request_would_give(system, checker, topic):
    document = checker.add(topic)
    system.work()

    for method in ("PUT", "DELETE"):
        carried = label(checker, document, 3, "suggestions", method)["suggestions"]
        whole = checker.read(f"/documents/{document}/suggestions")
        marked = [each for each in whole["sentences"] if each["suggested"] or each["repeats"]]
        assert 0 < len(marked) < len(whole["sentences"]) and not carried["stale"]
        assert carried == whole | {"sentences": marked}
        assert carried == checker.read(f"/documents/{document}/suggestions", marked=True)

    sifted = label(checker, document, 1, "sift", limit=2)["sift"]
    assert sifted == checker.read(f"/topics/{topic}/sift", limit=2)
    assert (len(sifted["items"]), sifted["judged"]) == (2, 1)


@pytest.mark.slow
def test_after_any_changes_the_served_scores_are_those_of_a_fit_from_scratch(system, checker, topic):
    """Also those of the stored version, whose number they must have been served under."""
    documents = [checker.add(topic, [*REPORT, f"Arrivals fell on day {day}."]) for day in range(3)]
    system.work()
    chance = random.Random(0)

    for _ in range(40):
        path, index = f"/documents/{chance.choice(documents)}", chance.randrange(6)
        method, route, body = chance.choices(
            [
                ("PUT", f"labels/{index}", {"evidence": chance.random() < 0.5}),
                ("PUT", f"labels/{index}", {"evidence": True, "note": str(chance.random())}),
                ("DELETE", f"labels/{index}", None),
                ("POST", "finish", None),
                ("DELETE", "finish", None),
            ],
            [8, 3, 2, 1, 2],
        )[0]
        include = chance.choice([{}, {"include": "suggestions"}, {"include": "sift"}])
        checker.ok(method, f"{path}/{route}", json=body, params=include)
        if chance.random() < 0.3:
            continue
        answer = checker.read(f"/documents/{documents[0]}/suggestions")
        served = answer["version"], [each["score"] for each in answer["sentences"]]
        assert not answer["stale"] and served == from_scratch(system, topic, documents[0])
        if chance.random() < 0.25:
            system.work(Kind.TRAIN)
            assert served == stored(system, topic, documents[0])


@pytest.mark.slow
def test_a_label_in_an_open_document_is_one_step_and_few_statements(system, checker, topic, monkeypatch):
    finished, document = checker.add(topic), checker.add(topic, REPORT[::-1])
    checker.label(finished, 1)
    checker.finish(finished)
    system.work()
    label(checker, document, 0, "suggestions")
    model, steps, statements = system.models.get(DEFAULT_MODEL).model, [], []
    update = model.update
    monkeypatch.setattr(model, "fit", None)
    monkeypatch.setattr(model, "update", lambda *args: steps.append(len(args[2])) or update(*args))

    def count(connection, cursor, statement, *_):
        statements.append(statement.split()[0])

    event.listen(Engine, "before_cursor_execute", count)
    try:
        assert not label(checker, document, 1, "suggestions")["suggestions"]["stale"]
    finally:
        event.remove(Engine, "before_cursor_execute", count)
    assert steps == [1] and len(statements) <= 13, statements


@pytest.mark.parametrize("include", ["suggestions", "sift"])
@pytest.mark.parametrize("error", [httpx.ConnectError, httpx.ReadTimeout, ValueError])
def test_a_label_is_acknowledged_whatever_the_predictor_does(
    system, checker, topic, monkeypatch, include, error
):
    document, waits = checker.add(topic), []

    def fail(request):
        waits.append(request.extensions["timeout"]["read"])
        raise error("no answer")

    failing = httpx.Client(base_url="http://predictor", transport=httpx.MockTransport(fail))
    monkeypatch.setattr(system.predictor, "_http", failing)

    assert label(checker, document, 1, include) == {"revision": 1, "suggestions": None, "sift": None}
    assert [each["index"] for each in checker.read(f"/documents/{document}/labels")["items"]] == [1]
    assert waits == [0.5]


@pytest.mark.parametrize("waiter", ["model", "model/versions", "finish"])
def test_a_version_is_stored_after_a_pause_unless_someone_waits_for_it(system, checker, topic, waiter):
    document = checker.add(topic)

    def due_at():
        return system.jobs(Kind.TRAIN)[0].due_at

    checker.label(document, 0)
    first = due_at()
    checker.label(document, 1)
    assert time.time() + PAUSE_SECONDS / 2 < first < due_at()

    checker.finish(document) if waiter == "finish" else checker.read(f"/topics/{topic}/{waiter}")
    checker.label(document, 2)
    assert due_at() <= time.time()


def test_a_read_is_one_snapshot_and_a_lookup_on_the_same_connection_is_none(system, checker, topic):
    document, revision = checker.add(topic), select(Member.revision).filter_by(topic_id=topic)

    for index, (opening, seen) in enumerate([("lookup", 1), ("read", 0), ("lookup", 1)]):
        with getattr(system.database, opening)() as session:
            before = session.scalar(revision)
            checker.label(document, index)
            assert session.scalar(revision) - before == seen


def test_a_run_of_labels_sends_the_trainer_one_event():
    sent = []
    sender = Sender(SimpleNamespace(send_task=lambda name, args, queue: sent.append(args[1])))
    now = time.time()
    due = [(1, 0.5), (1, 0.6), (2, 0.5), (2, 0), (1, 0.7), (3, 0.8)]
    events = [Event(Kind.TRAIN, target, Queue.TRAIN, Priority.LAST, now + delay) for target, delay in due]

    sender.take_events(SimpleNamespace(info={"events": events}))

    eventually(lambda: 3 in sent)
    assert sent == [2, 1, 3]


def test_a_story_goes_to_one_predictor_and_moves_only_if_that_one_is_down(monkeypatch):
    addresses, down, answered = ["192.0.2.1", "192.0.2.2", "192.0.2.3"], set(), []

    def reply(request):
        assert request.headers["Host"] == "predictor:8001"
        if request.url.host in down:
            raise httpx.ConnectError("refused")
        answered.append(request.url.host)
        return httpx.Response(200, json={"stale": False})

    def replicas_of_stories():
        answered.clear()
        for story in range(1, 31):
            member = SimpleNamespace(
                id=time.time_ns(), version=0, topic=SimpleNamespace(story_id=story, model="scout")
            )
            predictor.scores(member, 1)
        return list(answered)

    found = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (each, 0)) for each in addresses]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    predictor = Predictor(Settings(predictor_url="http://predictor:8001"))
    predictor._http = httpx.Client(base_url="http://predictor:8001", transport=httpx.MockTransport(reply))

    before = replicas_of_stories()
    assert set(before) == set(addresses) and replicas_of_stories() == before
    down.add(addresses[0])
    after = replicas_of_stories()
    assert {old for old, new in zip(before, after, strict=True) if old != new} == down
    down.update(addresses)
    assert replicas_of_stories() == []
