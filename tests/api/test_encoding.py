"""Vectors, shortlists and checkpoints: what is read, when, and what a fault holds up."""

import pytest

from evidesk import encoder
from evidesk.errors import BadInputError, UnavailableError
from evidesk.jobs.lease import Lease, TurnOverError
from evidesk.jobs.queue import Kind, Priority, Queue
from evidesk.learning import shortlist
from evidesk_ingest import embedding_job, encoding_job, model_files, shortlist_job
from tests.support.system import CLAIM, REPORT

pytestmark = pytest.mark.slow

BAKERY = ["The bakery opens at six.", "Its rye bread is sold out by noon.", "The oven is fired with wood."]
BIRDS = ["Gulls nest on the roof.", "The swifts come back in May.", "A heron stands in the river."]


@pytest.fixture
def topic(checker):
    return checker.topic(model="scout")


@pytest.fixture
def parts(system, monkeypatch):
    """Each part that the model is given to read, as its sentences."""
    model, read = system.models.get("scout").model, []
    prepare_part = model.prepare_part

    def spy(claim, sentences, vectors, blocks, part, earlier):
        if any("poison" in sentence for sentence in sentences):
            raise BadInputError("It can't be read.")
        read.append([sentences[index] for index in part])
        return prepare_part(claim, sentences, vectors, blocks, part, earlier)

    monkeypatch.setattr(model, "prepare_part", spy)
    return read


@pytest.fixture
def embedded(system, monkeypatch):
    texts, english = [], encoder.load_encoder(system.settings)
    encode = english.encode
    monkeypatch.setattr(english, "encode", lambda sentences: texts.extend(sentences) or encode(sentences))
    return texts


@pytest.fixture
def short_turns(monkeypatch):
    def pause(lease):
        raise TurnOverError

    monkeypatch.setattr(Lease, "pause", pause)
    monkeypatch.setattr(encoding_job, "PART_SENTENCES", 2)
    monkeypatch.setattr(embedding_job, "PART_SENTENCES", 2)


def suggestions(checker, document):
    return checker.read(f"/documents/{document}/suggestions")


def scores(checker, document):
    return [sentence["score"] for sentence in suggestions(checker, document)["sentences"]]


def pile(system, checker, *sources):
    story = checker.ok("POST", "/stories", json={"title": "The harbour"})["id"]
    for sentences in sources:
        checker.ok("POST", f"/stories/{story}/documents", json={"sentences": sentences})
    system.work()
    return story


def claim(checker, story, text=CLAIM, model="scout"):
    return checker.ok("POST", f"/stories/{story}/claims", json={"claim": text, "model": model})["id"]


def test_vectors_are_made_once_before_any_claim_and_for_all(system, checker, embedded):
    story = pile(system, checker, REPORT)
    assert embedded.count(REPORT[0]) == 1

    topics = [claim(checker, story), claim(checker, story, "The harbour is old", "adaptive")]
    system.work()

    assert embedded.count(REPORT[0]) == 1
    assert all(checker.read(f"/topics/{topic}/best")["items"] for topic in topics)


def test_a_claim_reads_the_best_candidates_first_and_the_rest_on_demand(system, checker, parts, monkeypatch):
    monkeypatch.setattr(shortlist, "SHORTLIST_SENTENCES", len(REPORT))
    monkeypatch.setattr(shortlist_job, "FIRST_SENTENCES", 2)
    topic = claim(checker, pile(system, checker, BAKERY, REPORT, BIRDS))

    system.work_once(Kind.SHORTLIST)
    first = checker.read(f"/topics/{topic}/best")
    assert parts == [[REPORT[1], REPORT[4]]]
    assert first["stale"] and {item["text"] for item in first["items"]} == set(parts[0])
    assert [job.queue for job in system.jobs(Kind.SHORTLIST)] == [Queue.ENCODE_SLOW]

    system.work()
    best = checker.read(f"/topics/{topic}/best")
    assert (best["stale"], best["match"]) == (False, "match")
    assert sorted(sentence for part in parts for sentence in part) == sorted(REPORT)
    assert system.jobs(Kind.ENCODE) == system.jobs(Kind.SHORTLIST) == []

    bakery = checker.read(f"/topics/{topic}/documents")["items"][0]["id"]
    assert not suggestions(checker, bakery)["scored"]
    system.work()
    assert parts[-1] == BAKERY and suggestions(checker, bakery)["match"] == "no_match"


def test_no_match_is_said_only_once_the_whole_pile_is_searched(system, checker):
    story = pile(system, checker, BAKERY, BIRDS)
    topic = claim(checker, story)

    def match():
        return checker.read(f"/topics/{topic}/best")["match"]

    assert match() == "searching"
    system.work()
    assert match() == "no_match"
    checker.ok("POST", f"/stories/{story}/documents", json={"sentences": REPORT})
    assert match() == "searching"
    system.work()
    assert match() == "match"
    report = checker.read(f"/topics/{topic}/documents")["items"][-1]["id"]
    checker.ok("POST", f"/documents/{report}/withdraw", json={"reason": "It was retracted."})
    assert match() == "no_match"


def test_a_source_that_is_set_aside_is_still_searched(system, checker):
    topic = claim(checker, pile(system, checker, REPORT))
    [document] = checker.read(f"/topics/{topic}/documents")["items"]
    checker.ok("POST", f"/documents/{document['id']}/set-aside")

    assert checker.read(f"/topics/{topic}/best")["match"] == "searching"
    system.work()
    assert checker.read(f"/topics/{topic}/best")["match"] == "match"


def test_a_source_that_leaves_the_pile_makes_room_on_the_shortlist(system, checker, monkeypatch):
    monkeypatch.setattr(shortlist, "SHORTLIST_SENTENCES", 1)
    topic = claim(checker, pile(system, checker, [f"{CLAIM}."], REPORT[1:2]))
    system.work()
    [first] = checker.read(f"/topics/{topic}/best")["items"]

    checker.ok("DELETE", f"/documents/{first['document_id']}")

    assert checker.read(f"/topics/{topic}/best")["match"] == "searching"
    system.work()
    assert [item["text"] for item in checker.read(f"/topics/{topic}/best")["items"]] == [REPORT[1]]


def test_work_in_short_turns_repeats_nothing(system, checker, topic, parts, embedded, short_turns):
    in_turns = checker.add(topic)
    system.work()

    assert parts == [REPORT[:2], REPORT[2:4], REPORT[4:]]
    assert [text for text in embedded if text in REPORT] == REPORT
    assert not suggestions(checker, in_turns)["stale"]


def test_an_encoding_stops_when_its_document_is_deleted(system, checker, topic, parts, monkeypatch):
    monkeypatch.setattr(encoding_job, "PART_SENTENCES", 2)
    document = checker.add(topic)
    monkeypatch.setattr(Lease, "pause", lambda lease: checker.delete(f"/documents/{document}"))

    system.work()

    assert len(parts) == 2 and system.jobs(Kind.ENCODE) == []


def test_a_label_in_an_unencoded_document_holds_up_no_other(system, checker, topic):
    encoded = checker.add(topic)
    system.work()
    before = scores(checker, encoded)
    unencoded = checker.add(topic, BAKERY)
    checker.label(unencoded, 0)
    checker.label(encoded, 3)

    assert scores(checker, encoded)[3] > before[3]
    system.work_once(Kind.TRAIN)
    assert checker.read(f"/topics/{topic}/model/versions")["items"][0]["positives"] == 1
    assert "wait for their documents" in checker.read(f"/topics/{topic}/model")["notice"]

    system.work()
    newest = checker.read(f"/topics/{topic}/model/versions")["items"][0]
    served = suggestions(checker, encoded)
    assert (newest["positives"], served["stale"], served["version"]) == (2, False, newest["version"])


def test_one_failed_document_stops_neither_the_others_nor_learning(system, checker, topic, parts):
    failing, sound = checker.add(topic, ["Arrivals fell 12% for fear of poison."]), checker.add(topic)
    checker.label(failing, 0)
    checker.label(sound, 1)
    checker.ok("PATCH", f"/topics/{topic}", json={"claim": "Fewer people arrived in 2019"})

    system.work()

    best = checker.read(f"/topics/{topic}/best")
    assert best["items"] and not best["stale"] and "could not be encoded. It can't be read." in best["notice"]
    assert not suggestions(checker, sound)["stale"]
    assert checker.read(f"/topics/{topic}/model")["state"] == "ready"


@pytest.mark.parametrize("route", ["/documents/{document}/retry", "/topics/{topic}/model/retry"])
def test_trying_an_encoding_again_has_a_teammates_labels_on_it_learnt(system, checker, topic, parts, route):
    teammate, document = checker.invite(topic), checker.add(topic, ["Arrivals fell for fear of poison."])
    teammate.label(document, 0)
    system.work()
    system.work()
    assert teammate.read(f"/topics/{topic}/model")["state"] == "ready"

    checker.ok("POST", route.format(document=document, topic=topic))

    assert teammate.read(f"/topics/{topic}/model")["state"] != "ready"


def test_adaptive_waits_for_no_multilingual_model(system, checker, monkeypatch):
    def offline(*_):
        raise UnavailableError("It can't be downloaded.")

    for module in (embedding_job, model_files):
        monkeypatch.setattr(module, "missing", lambda names: {encoder.MULTILINGUAL_ENCODER} & set(names))
    monkeypatch.setattr(model_files, "fetch", offline)
    document = checker.add(checker.topic(model="adaptive"), ["Die Zahl der Ankünfte ist gesunken."])

    system.work()

    assert suggestions(checker, document)["scored"]
    assert [job.error for job in system.jobs(Kind.EMBED)] == ["It can't be downloaded."]


def test_a_rewording_puts_no_read_document_before_a_new_one(system, checker, topic, monkeypatch):
    monkeypatch.setattr(shortlist, "SHORTLIST_SENTENCES", 1)
    read = [checker.add(topic, sentences) for sentences in (REPORT, BAKERY, BIRDS)]
    for document in read:
        checker.finish(document)
    system.work()

    checker.ok("PATCH", f"/topics/{topic}", json={"claim": "Fewer people arrived in 2019"})
    assert system.jobs(Kind.ENCODE) == []
    system.work(Kind.SHORTLIST, Kind.TRAIN)
    checker.read(f"/topics/{topic}/queue")
    new = checker.add(topic, ["The ferry was late."])
    system.work(Kind.EMBED)

    priorities = {job.target: job.priority for job in system.jobs(Kind.ENCODE)}
    assert priorities.pop(new) < Priority.LAST and priorities == dict.fromkeys(read, Priority.LAST)


def test_a_long_source_that_someone_waits_for_goes_before_the_shortlists(system, checker, topic, monkeypatch):
    monkeypatch.setattr("evidesk.learning.encoding.QUICK_SENTENCES", 1)
    monkeypatch.setattr("evidesk.learning.encoding._BOOK_SENTENCES", len(REPORT))
    transcript, book = checker.add(topic), checker.add(topic, [*REPORT, *BIRDS])
    assert [job.priority < Priority.SOON for job in system.jobs(Kind.EMBED)] == [True, False]

    system.work(Kind.EMBED)
    for document in (transcript, book):
        suggestions(checker, document)

    assert [job.priority < Priority.SOON for job in system.jobs(Kind.ENCODE)] == [True, False]


def test_a_download_leaves_the_quick_queue_shows_progress_and_names_what_is_missing(
    system, checker, topic, monkeypatch
):
    lacking, shown = ["large-model"], []

    def offline(name, progress):
        raise UnavailableError(f"{name} can't be downloaded.")

    def online(name, progress):
        progress(1, 4)
        shown.append(suggestions(checker, document)["download"])
        lacking.clear()

    monkeypatch.setattr(model_files, "missing", lambda names: list(lacking))
    monkeypatch.setattr(model_files, "fetch", offline)
    document = checker.add(topic)
    system.work()
    assert [job.queue for job in system.jobs(Kind.EMBED)] == [Queue.ENCODE_SLOW]
    assert "large-model can't be downloaded" in suggestions(checker, document)["notice"]

    monkeypatch.setattr(model_files, "fetch", online)
    system.work()

    after = suggestions(checker, document)
    assert shown == [{"name": "large-model", "progress": 0.25}]
    assert (after["scored"], after["notice"], after["download"]) == (True, None, None)
