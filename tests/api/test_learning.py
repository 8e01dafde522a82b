import httpx
import pytest
from sqlalchemy import select, update

from evidesk.jobs.queue import Kind, Queue
from evidesk.learning import document_store
from evidesk.learning.coverage import topic_coverage
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.sized_cache import SizedCache
from evidesk.models.stack import Stack
from evidesk.storage.tables import Encoding, Member, ModelVersion
from evidesk_predictor.scoring import Scoring
from evidesk_trainer import pruning
from evidesk_trainer.upkeep import retrain_outdated
from tests.support.stack import eventually
from tests.support.system import REPORT

UNRELATED = ["The bakery opens at six.", "Its rye bread is sold out by noon.", "Gulls nest on the roof."]


@pytest.fixture
def topic(checker):
    return checker.topic()


@pytest.fixture
def document(system, checker, topic):
    document = checker.add(topic)
    system.work()
    return document


def suggestions(checker, document):
    return checker.read(f"/documents/{document}/suggestions")


def scores(checker, document):
    return [sentence["score"] for sentence in suggestions(checker, document)["sentences"]]


def model(checker, topic, *fields):
    state = checker.read(f"/topics/{topic}/model")
    return tuple(state[field] for field in fields)


@pytest.mark.slow
def test_a_label_shows_at_once_and_the_stored_version_gives_the_same_scores(system, checker, topic):
    document = checker.add(topic)
    before = suggestions(checker, document)
    assert (before["stale"], before["scored"], len(before["sentences"])) == (True, False, len(REPORT))
    system.work()
    untaught = scores(checker, document)

    checker.label(document, 0, evidence=False)
    checker.label(document, 3)
    served = suggestions(checker, document)
    assert (served["stale"], served["version"]) == (False, 2)
    assert served["sentences"][3]["score"] > untaught[3]
    assert model(checker, topic, "state", "version") == ("queued", 0)

    system.work()
    assert model(checker, topic, "state", "version", "trained_revision") == ("ready", 2, 2)
    with system.another_predictor():
        assert suggestions(checker, document) == served


@pytest.mark.slow
def test_one_label_raises_a_similar_sentence_for_that_checker_alone(system, checker, topic, document):
    other = checker.add(topic, [*UNRELATED, "The museum shop also sells postcards and maps."])
    colleague = checker.invite(topic)
    system.work()
    before = scores(checker, other)

    checker.label(document, 3)
    system.work()

    assert scores(checker, other)[3] > before[3]
    assert scores(colleague, other) == pytest.approx(before, abs=1e-6)
    assert checker.read(f"/documents/{other}/suggestions/3/similar")["items"][0]["text"] == REPORT[3]


@pytest.mark.slow
def test_a_rewording_unlearns_the_labels_and_brings_a_finished_source_back(system, checker, topic, document):
    checker.label(document, 0, evidence=False)
    checker.label(document, 1)
    checker.finish(document)
    system.work()
    before = scores(checker, document)

    checker.ok("PATCH", f"/topics/{topic}", json={"claim": "The harbour is over a century old"})
    assert suggestions(checker, document)["stale"]
    system.work()

    assert scores(checker, document)[0] > before[0]
    assert checker.read(f"/topics/{topic}/model/versions")["items"][0]["positives"] == 0
    queue, best, sift = (checker.read(f"/topics/{topic}/{name}") for name in ("queue", "best", "sift"))
    assert [each["id"] for each in queue["items"]] == [document]
    assert (best["items"][0]["index"], sift["items"][0]["index"], sift["judged"]) == (0, 0, 0)
    assert [each["outdated"] for each in sift["items"][0]["around"]] == [True, True, False, False, False]


@pytest.mark.slow
def test_finishing_teaches_silence_and_setting_aside_does_not(system, checker, topic, document):
    def negatives():
        system.work()
        return checker.read(f"/topics/{topic}/model/versions")["items"][0]["negatives"]

    checker.label(document, 1)
    checker.finish(document)
    assert negatives() == 4
    checker.ok("POST", f"/documents/{document}/set-aside")
    assert negatives() == 0


@pytest.mark.slow
def test_removing_a_document_unlearns_it(system, checker, topic, document):
    other = checker.add(topic, UNRELATED)
    system.work()
    untaught = scores(checker, other)
    checker.label(document, 3)
    system.work()

    checker.ok("DELETE", f"/documents/{document}")
    system.work()

    assert model(checker, topic, "version", "state") == (2, "ready")
    assert scores(checker, other) == pytest.approx(untaught, abs=1e-6)


@pytest.mark.slow
def test_a_note_needs_no_new_version(system, checker, topic, document):
    for note in (None, "Ask the port."):
        checker.label(document, 1, note=note)
        system.work()

    assert model(checker, topic, "version", "trained_revision") == (1, 2)


@pytest.mark.slow
def test_a_document_is_assessed_on_the_version_that_had_not_seen_it(system, checker, topic, document):
    suggested = {each["index"] for each in suggestions(checker, document)["sentences"] if each["suggested"]}
    assert suggested
    for index in range(len(REPORT)):
        checker.label(document, index, evidence=index == 3)
        system.work()
    checker.finish(document)
    system.work()

    [assessed] = checker.read(f"/topics/{topic}/corrections")["items"]

    assert (assessed["version"], assessed["corrections"]) == (0, len(suggested ^ {3}))


@pytest.mark.slow
def test_opposites_in_another_language_are_not_folded(system, checker, topic):
    said = "Die Zahl der Ankünfte im Hafen der Stadt ist im Jahr 2019 laut dem Bericht {}gesunken."
    checker.add(topic, [said.format(""), said.format("nicht "), *UNRELATED * 5])
    system.work()

    best = checker.read(f"/topics/{topic}/best", limit=20)["items"]

    assert [item["duplicates"] for item in best if "Ankünfte" in item["text"]] == [[], []]


@pytest.mark.slow
def test_the_queue_and_best_sentences_fold_copies_but_not_other_figures(system, checker, topic):
    dull = checker.add(topic, UNRELATED)
    first = checker.add(topic, ["Arrivals fell 12% in 2019.", "Arrivals fell 3% in 2019."])
    second = checker.add(topic, ["Gulls nest here.", "In 2019, arrivals fell 12%."])
    system.work()

    assert [item["id"] for item in checker.read(f"/topics/{topic}/queue")["items"]] == [first, second, dull]
    best = checker.read(f"/topics/{topic}/best", limit=2)["items"]
    assert sorted(("12%" in item["text"], len(item["duplicates"])) for item in best) == [
        (False, 0),
        (True, 1),
    ]

    checker.finish(first)
    checker.label(second, 1)
    assert len(checker.read(f"/topics/{topic}/queue")["items"]) == 2
    assert not any("rrivals" in item["text"] for item in checker.read(f"/topics/{topic}/best")["items"])


@pytest.mark.slow
def test_fewer_and_more_move_the_threshold(checker, topic, document):
    thresholds = []
    for level in (-2, 0, 2):
        checker.ok("PATCH", f"/topics/{topic}/me", json={"suggestion_level": level})
        answer = suggestions(checker, document)
        assert all(
            each["suggested"] == (each["score"] >= answer["threshold"]) for each in answer["sentences"]
        )
        thresholds.append(answer["threshold"])

    assert 1 > thresholds[0] > thresholds[1] > thresholds[2] > 0


@pytest.mark.parametrize("query", ["12%", "12 percent", "12 per cent", "TWELVE per-cent"])
def test_search_reads_percentages_alike(checker, topic, query):
    checker.add(topic, ["Down 12%.", "Up twelve per cent.", "Up 112%.", "Up 0.12%.", "12 boats, 5% late."])

    assert [hit["index"] for hit in checker.read(f"/topics/{topic}/search", q=query)["items"]] == [0, 1]


@pytest.mark.slow
def test_search_by_meaning_needs_no_shared_word(checker, topic, document):
    assert checker.read(f"/topics/{topic}/search", q="souvenirs", by="meaning")["items"][0]["index"] == 3


@pytest.mark.slow
def test_an_upgrade_of_the_encoder_is_caught_up_unaided(system, checker, topic, document):
    checker.label(document, 1)
    unopened = checker.add(topic, UNRELATED)
    system.work()
    with system.database.write() as session:
        session.execute(update(Encoding).filter_by(document_id=unopened).values(key="old"))
        session.execute(update(ModelVersion).values(fingerprint={"encoder": "old"}, input_hash="old"))
    assert not suggestions(checker, unopened)["scored"]

    retrain_outdated(system.database, system.models, Queue.TRAIN)
    system.work()

    assert model(checker, topic, "version", "state") == (2, "ready")
    assert not suggestions(checker, unopened)["stale"]


@pytest.mark.slow
def test_old_versions_are_pruned(system, checker, topic, monkeypatch):
    monkeypatch.setattr(pruning, "KEEP_NEWEST", 1)
    monkeypatch.setattr(pruning, "KEEP_FROM_FINISHES", 2)
    for number in range(4):
        document = checker.add(topic, [f"Arrivals fell on day {number}.", "It rained."])
        checker.label(document, 0)
        system.work()
        checker.finish(document)
        system.work()

    assert [each["version"] for each in checker.read(f"/topics/{topic}/model/versions")["items"]] == [8, 6]


@pytest.mark.slow
def test_a_bilstm_learns_from_finished_documents_on_the_slow_queue(system, checker):
    topic = checker.topic(model="bilstm-direct")
    document = checker.add(topic)
    checker.label(document, 1)
    assert model(checker, topic, "state") == ("ready",)
    assert system.jobs(Kind.TRAIN) == []
    eventually(lambda: checker.read(f"/topics/{topic}/best")["untrained"])
    assert suggestions(checker, document)["match"] == "searching"

    checker.finish(document)
    assert [job.queue for job in system.jobs(Kind.TRAIN)] == [Queue.TRAIN_SLOW]
    system.work(Kind.TRAIN)

    eventually(lambda: not suggestions(checker, document)["stale"])
    assert max(scores(checker, document)) == scores(checker, document)[1]
    assert "token table" in model(checker, topic, "fingerprint")[0]["vectors"]


def test_models_that_cannot_be_chosen_say_why(checker):
    assert (
        "adaptive, bilstm-direct"
        in checker.post("/topics", json={"claim": "x", "model": "gpt"}).json()["detail"]
    )
    untrained = checker.post("/topics", json={"claim": "x", "model": "bilstm-fine"})
    assert "evidesk pretrain bilstm-pre" in untrained.json()["detail"]


@pytest.mark.slow
def test_work_goes_on_without_the_predictor(system, checker, topic, document, monkeypatch):
    def refuse(request):
        raise httpx.ConnectError("refused")

    down = httpx.Client(base_url="http://predictor", transport=httpx.MockTransport(refuse))
    monkeypatch.setattr(system.predictor, "_http", down)

    assert "predictor is down" in suggestions(checker, document)["notice"]
    assert [item["id"] for item in checker.read(f"/topics/{topic}/queue")["items"]] == [document]
    checker.label(document, 1)
    assert REPORT[1] in checker.get(f"/topics/{topic}/export").text


@pytest.mark.slow
def test_after_a_timeout_requests_wait_only_for_a_probe(system, checker, document, monkeypatch):
    working, waits = system.predictor._http, []

    def hang(request):
        waits.append(request.extensions["timeout"]["read"])
        raise httpx.ReadTimeout("frozen")

    frozen = httpx.Client(base_url="http://predictor", transport=httpx.MockTransport(hang))
    monkeypatch.setattr(system.predictor, "_http", frozen)
    assert all("busy" in suggestions(checker, document)["notice"] for _ in range(3))
    assert waits[0] <= 3 and max(waits[1:]) <= 0.25

    monkeypatch.setattr(system.predictor, "_http", working)
    assert suggestions(checker, document)["scored"]


@pytest.mark.slow
def test_a_set_aside_document_pins_no_version(system, checker, topic, document, monkeypatch):
    monkeypatch.setattr(pruning, "KEEP_NEWEST", 1)
    other = checker.add(topic, UNRELATED)

    def kept_after_a_label(where, index):
        checker.label(where, index)
        system.work()
        return [each["version"] for each in checker.read(f"/topics/{topic}/model/versions")["items"]]

    kept_after_a_label(document, 1)
    assert kept_after_a_label(other, 0) == [2, 1]
    checker.ok("POST", f"/documents/{other}/set-aside")
    assert kept_after_a_label(document, 2) == [3]


@pytest.mark.slow
def test_after_a_change_of_model_each_assessment_names_what_made_it(system, checker):
    topic = checker.topic(model="adaptive")
    first, second = checker.add(topic, UNRELATED), checker.add(topic)
    checker.label(first, 0)
    checker.finish(first)
    system.work()
    checker.label(second, 3)
    checker.ok("PATCH", f"/topics/{topic}", json={"model": "scout"})
    assert model(checker, topic, "model", "version") == ("scout", 0)
    colleague = checker.invite(topic)
    system.work()
    checker.finish(second)
    system.work()

    untaught = {each["index"] for each in suggestions(colleague, second)["sentences"] if each["suggested"]}
    assessed = checker.read(f"/topics/{topic}/corrections")["items"]
    assert [(each["model"], each["version"]) for each in assessed] == [("adaptive", 0), ("scout", 0)]
    assert assessed[1]["corrections"] == len(untaught ^ {3})


@pytest.mark.slow
def test_a_topic_larger_than_the_cache_ranks_alike_and_keeps_what_fits(system, checker, topic, monkeypatch):
    for day in range(4):
        document = checker.add(topic, [f"Arrivals fell on day {day}.", "It rained."])
    system.work()
    checker.label(document, 0)
    checker.finish(document)
    system.work()
    expected = checker.read(f"/topics/{topic}/best")["items"]
    monkeypatch.setattr(document_store, "_SENTENCES_A_BATCH", 1)
    monkeypatch.setattr(document_store, "_BYTES_PER_SENTENCE", 1 << 30)
    stacked, stack_of = [], Stack.of
    monkeypatch.setattr(Stack, "of", lambda documents: stacked.append(1) or stack_of(documents))
    monkeypatch.setattr(Stack, "nbytes", 100_000)

    with system.another_predictor(predictor_cache_mb=1):
        ranked = checker.read(f"/topics/{topic}/best")["items"]
        assert [each | {"score": pytest.approx(each["score"])} for each in expected] == ranked
        assert len(stacked) == 3
        checker.label(ranked[0]["document_id"], 1, evidence=False)
        checker.read(f"/topics/{topic}/best")
    assert len(stacked) == 4


@pytest.mark.slow
def test_the_predictor_forgets_what_was_deleted(system, checker, topic, document):
    checker.label(document, 0)
    store = DocumentStore(system.database, 1 << 24)
    scoring = Scoring(system.settings, system.database, store, 1 << 24)
    with system.database.read() as session:
        member = session.scalars(select(Member).filter_by(topic_id=topic)).one()
        pile = topic_coverage(session, topic, keys := scoring.keys(member))
    scoring.score(member, pile, [document], keys)
    caches = [store._vectors, store._features, scoring._versions._cache, *vars(scoring._stacked).values()]
    caches = [each._entries for each in caches if isinstance(each, SizedCache)]
    assert [len(each) for each in caches] == [1] * 5

    checker.ok("DELETE", f"/topics/{topic}")
    system.erase()
    store.forget_deleted()
    scoring.forget_deleted()

    assert not any(caches)
