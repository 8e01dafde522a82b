"""What is removed vanishes at once, and its words are then in none of the database's files."""

import sqlite3
import subprocess
import tarfile
from contextlib import closing

import pytest
from sqlalchemy import select, update

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import RememberedAnswer, Source, Topic
from evidesk.storage.tables.record import Edition
from evidesk_cli import diagnosis
from tests.releases.record import HERE, LOGIN
from tests.support.stories import Story
from tests.support.system import REPORT, System

WORD = "quaggamoth"


def traces(folder, word=WORD):
    # In another process, since closing a file drops this one's locks on it.
    files = subprocess.check_output(["cat", *folder.glob("evidesk.db*")])
    return files.lower().count(word.encode())


def check_fully(checker, word):
    """Leaves the word in every kind of row that a topic has."""

    def create(path, **body):
        return checker.ok(
            "POST", path, json=body, headers={"Idempotency-Key": f"{len(word)} {path} {len(body)}"}
        )

    topic = create("/topics", claim=f"The {word} is extinct", speaker=word)["id"]
    path = f"/topics/{topic}"
    create(f"{path}/documents", text=f"A {word} was seen.", title=word)
    document = checker.add(
        topic, [f"Sighting {n} of the {word}. " * (1 + n % 9) for n in range(200)], title=word
    )
    checker.label(document, 1, note=word)
    create(f"/documents/{document}/comments", index=1, text=word)
    checker.ok("POST", f"/documents/{document}/withdraw", json={"reason": word})
    checker.ok("PATCH", path, json={"claim": f"The {word} lives"})
    checker.ok("PATCH", f"{path}/me", json={"conclusion": word})
    checker.ok("PUT", f"{path}/verdict", json={"rating": "True", "summary": word})
    for action in ("submit", "approve"):
        checker.ok("POST", f"{path}/reviews", json={"action": action, "comment": word})
    return path


def test_deleting_a_topic_erases_its_words_and_no_others(tmp_path):
    checker = System(tmp_path).checker()
    doomed, kept = check_fully(checker, WORD), check_fully(checker, "dodo")
    assert traces(tmp_path)

    checker.ok("DELETE", doomed)
    checker.system.erase()

    assert traces(tmp_path) == 0
    assert "dodo" in checker.get(f"{kept}/editions/1").text


def test_an_upgrade_erases_what_earlier_releases_left(tmp_path):
    with tarfile.open(HERE / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, ["./data/evidesk.db"], filter="data")
    with closing(sqlite3.connect(tmp_path / "data" / "evidesk.db", isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete=OFF")
        connection.execute("CREATE TABLE old AS SELECT ? AS text", [WORD * 200_000])
        connection.execute("DROP TABLE old")

    System(tmp_path / "data")

    assert traces(tmp_path / "data") == 0


@pytest.mark.parametrize("through", ["story", "topic"])
def test_removing_a_source_erases_its_words_and_no_others(tmp_path, through):
    system = System(tmp_path)
    checker = system.checker()
    story = Story(checker)
    topic, other = story.claim("It is extinct"), story.claim("It lives")
    kept = {"json": {"text": "A dodo was seen."}, "headers": {"Idempotency-Key": "kept"}}
    answer = checker.ok("POST", f"{story.path}/documents", **kept)
    place = story.path if through == "story" else f"/topics/{topic}"
    sentences = [f"Sighting {n} of the {WORD}. " * (1 + n % 9) for n in range(500)]
    adding = {"json": {"sentences": sentences, "title": WORD}, "headers": {"Idempotency-Key": "add"}}
    checker.ok("POST", f"{place}/documents", **adding)
    system.work(Kind.EXTRACT)
    source, document = max(story.documents(topic).items())
    path = f"/documents/{document}"
    checker.label(document, 1, note=WORD)
    checker.ok("POST", f"{path}/comments", json={"index": 1, "text": WORD}, headers={"Idempotency-Key": "c"})
    checker.ok("PATCH", path, json={"author": WORD, "url": f"https://example.org/{WORD}"})
    checker.ok("POST", f"{path}/withdraw", json={"reason": WORD})
    entries = len(checker.read(f"/topics/{topic}/history")["items"])

    checker.ok("DELETE", f"{story.path}/documents/{source}" if through == "story" else path)

    assert [each["id"] for each in story.read("/documents")["items"]] == list(story.documents(other)) != []
    assert source not in story.documents(other)
    assert len(checker.read(f"/topics/{topic}/history")["items"]) == entries + 1
    for each in f"/topics/{topic}/history", f"/topics/{other}/history", "/sources":
        assert WORD not in checker.get(each).text
    assert checker.post(f"{place}/documents", **adding).status_code == 409
    assert checker.ok("POST", f"{story.path}/documents", **kept) == answer
    system.erase()
    assert traces(tmp_path) == 0
    assert traces(tmp_path, "dodo")


def test_a_failed_source_that_is_replaced_is_erased(tmp_path):
    system = System(tmp_path)
    checker = system.checker()
    broken = {"file": ("report.pdf", b"%PDF-1.4 " + WORD.encode())}
    [added] = checker.ok("POST", f"/topics/{checker.topic()}/documents", files=broken)["items"]
    system.work(Kind.EXTRACT)
    assert traces(tmp_path)

    checker.ok("PUT", f"/documents/{added['id']}/original", files={"file": ("report.txt", b"A dodo.")})
    system.erase()

    assert traces(tmp_path) == 0


WORK = {
    "label": lambda checker, document: checker.label(document, 1, evidence=False),
    "comment": lambda checker, document: checker.ok(
        "POST", f"/documents/{document}/comments", json={"index": 1, "text": "See this"}
    ),
    "reading": lambda checker, document: checker.finish(document),
}


@pytest.mark.parametrize("work", WORK)
def test_only_an_owner_removes_a_source_that_others_worked_on(checker, work):
    story = Story(checker)
    editor, colleague = story.invite(), story.invite()
    first, second = story.claim("It is extinct"), story.claim("It lives")
    own, shared = story.add(REPORT), story.add(REPORT[:3])
    WORK[work](editor, story.documents(first)[own])
    WORK[work](colleague, story.documents(second)[shared])

    assert editor.delete(f"/documents/{story.documents(first)[shared]}").status_code == 403
    assert editor.delete(f"{story.path}/documents/{shared}").status_code == 403
    assert editor.delete(f"{story.path}/documents/{own}").status_code == 204
    assert checker.delete(f"{story.path}/documents/{shared}").status_code == 204


@pytest.mark.parametrize("whole_story", [False, True])
def test_a_claim_vanishes_before_it_is_erased(system, checker, whole_story):
    story, outsider = Story(checker), system.checker()
    topic, kept = story.claim(f"The {WORD} lives"), story.claim("The harbour is old")
    source = story.add(REPORT)
    document, path = story.documents(topic)[source], f"/topics/{topic}"
    checker.label(document, 1)
    checker.ok("PUT", f"{path}/verdict", json={"rating": "True", "summary": WORD})
    for action in ("submit", "approve"):
        checker.ok("POST", f"{path}/reviews", json={"action": action})
    with system.database.write() as session:
        session.execute(update(Edition).filter_by(topic_id=topic).values(shared=True))
    assert WORD in outsider.get("/editions").text

    checker.ok("DELETE", story.path if whole_story else f"{story.path}/claims/{topic}")

    for reader in checker, outsider:
        for gone in path, f"{path}/editions/1", f"{path}/history", f"/documents/{document}":
            assert reader.get(gone).status_code == 404
        for listing in "/topics", "/editions", "/sources", "/search?q=arrivals", "/search?q=lives":
            assert WORD not in str(reader.ok("GET", listing))
    assert "Still to be erased" in next(diagnosis._erasures(system.database)).text
    system.erase()
    with system.database.read() as session:
        assert session.get(Topic, topic) is None
        assert (session.get(Topic, kept) is None) == (session.get(Source, source) is None) == whole_story
    assert topic in [job.target for job in system.jobs(Kind.UNREGISTER)]


def test_a_retry_brings_no_deleted_topic_back(system, checker):
    doomed = check_fully(checker, WORD)
    retry = {"json": {"claim": f"The {WORD} is extinct", "speaker": WORD}}

    checker.ok("DELETE", doomed)

    assert checker.post("/topics", headers={"Idempotency-Key": "10 /topics 2"}, **retry).status_code == 409
    with system.database.read() as session:
        assert (
            session.scalars(select(RememberedAnswer.answer).filter_by(user_id=checker.id)).all() == [b""] * 3
        )


@pytest.mark.parametrize("answer", ['{"id": 1, "claim": "%s"}', '{"items": [{"id": 1, "title": "%s"}]}'])
def test_what_0_1_0_remembered_is_erased_too(tmp_path, answer):
    with tarfile.open(HERE / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, ["./data/evidesk.db"], filter="data")
    with closing(sqlite3.connect(tmp_path / "data" / "evidesk.db")) as connection, connection:
        row = "INSERT INTO remembered_answers VALUES (1, 'a key', '', ?, '2020-01-01 00:00:00')"
        connection.execute(row, [(answer % WORD).encode()])
    checker = System(tmp_path / "data").client()
    checker.ok("POST", "/login", json=LOGIN)
    assert traces(tmp_path / "data")

    checker.ok("DELETE", "/topics/1")
    checker.system.erase()

    assert traces(tmp_path / "data") == 0
