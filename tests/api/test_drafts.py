from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from evidesk.jobs.queue import Kind
from evidesk.storage.tables.stories import DRAFT_TOO_LONG
from evidesk_gateway.stories.drafts.service import draft_and_statements
from evidesk_ingest import assembly
from evidesk_ingest.drafts import job, reading
from tests.support.stories import SPEECH, Story


@pytest.fixture
def story(checker):
    return Story(checker)


def statements(story):
    with story.checker.system.database.read() as session:
        found = draft_and_statements(session, story.id)[1]
    return [(each.sentence, each.change) for _, each in sorted(found.items())]


def upload(story, name, content):
    return story.checker.post(f"{story.path}/draft", files={"file": (name, content)})


def test_a_draft_offers_claims_and_is_no_source(story):
    draft = story.draft()

    offered = {each["text"]: each["cues"] for each in draft["sentences"] if each["cues"]}
    assert offered == {
        "Arrivals fell 12% in 2019.": ["figure", "date"],
        "The harbour opened in 1911.": ["date"],
        "Our zoo has 400 penguins.": ["figure"],
    }
    assert story.read("/documents")["items"] == []


def test_a_file_is_read_by_a_worker_and_a_broken_one_changes_nothing(system, story):
    assert upload(story, "speech.txt", SPEECH.encode("utf-16")).json()["status"] == "processing"
    assert story.checker.get(f"{story.path}/draft").status_code == 404
    system.work(Kind.DRAFT)
    first = story.read("/draft")
    assert first["sentences"][0]["text"] == "Good evening, everyone."

    upload(story, "speech.bin", bytes(range(256)))
    system.work(Kind.DRAFT)

    assert (story.read()["draft"]["status"], story.read("/draft")) == ("failed", first)
    assert story.read()["draft"]["error"]


def test_bad_drafts_are_refused_with_the_cause(system, story, monkeypatch):
    path = f"{story.path}/draft"
    assert "empty" in upload(story, "empty.txt", b"").json()["detail"]
    for body in ('{"text": " "}', '{"txt": "A draft."}', "[", '{"url": "https://speech.invalid/"}'):
        assert story.checker.post(path, content=body).status_code == 422

    for module, limit in (reading, "MAX_DRAFT_SENTENCES"), (assembly, "MAX_SENTENCES"):
        monkeypatch.setattr(module, limit, 4)
        story.post("/draft", text=SPEECH)
        system.work(Kind.DRAFT)
        assert story.read()["draft"]["error"] == DRAFT_TOO_LONG


def test_a_huge_draft_is_refused_at_once_by_the_drafts_limit(system, story):
    text = "Arrivals rose 12% in Málaga. " * 280_000
    answers = [
        story.checker.post(f"{story.path}/draft", json={"text": text}),
        upload(story, "draft.txt", text.encode()),
        upload(story, "draft.md", text.encode("utf-16")),
    ]

    assert {(each.status_code, each.json()["detail"]) for each in answers} == {(413, DRAFT_TOO_LONG)}
    assert (story.read()["draft"], system.jobs(Kind.DRAFT)) == (None, [])
    assert story.post("/draft", text="é" * 1_000_000)["status"] == "processing"


def test_a_revision_keeps_unchanged_statements_and_flags_the_others(story):
    story.draft()
    story.claim("Arrivals fell 12% in 2019.")
    story.claim("The harbour is over a century old", 3)
    story.claim("Our zoo has penguins", 4)
    assert statements(story) == [(1, None), (3, None), (4, None)]

    story.draft("Hello. It is late. Thank you.\n\nThe harbour\nopened in 1911. Arrivals fell 21% in 2019.")
    assert statements(story) == [(4, "changed"), (3, None), (None, "removed")]

    assert story.draft()["number"] == 3
    assert statements(story) == [(1, None), (3, None), (4, None)]


def test_a_changed_statement_is_confirmed_only_against_the_draft_that_was_seen(story):
    first = story.draft()
    path = f"{story.path}/claims/{story.claim('Arrivals fell', 1)}"
    second = story.draft(SPEECH.replace("12%", "13%"))

    def confirm(draft, sentence=1):
        return story.checker.patch(
            path, json={"statement": {"draft_id": draft["id"], "sentence": sentence}}
        ).status_code

    assert (confirm(first), confirm(second, 5), statements(story)) == (409, 404, [(1, "changed")])
    assert (confirm(second), statements(story)) == (200, [(1, None)])


def test_the_last_draft_sent_wins_and_finds_earlier_claims(system, story):
    story.claim("Our zoo has 400 penguins.")
    story.post("/draft", text="A slow one.")

    draft = story.draft()

    assert (draft["number"], len(draft["sentences"]), statements(story)) == (2, 5, [(4, None)])
    assert story.draft() == draft
    assert system.jobs(Kind.DRAFT) == []


def test_a_revised_figure_is_flagged_under_its_own_city(story):
    cities = "Paris\n\nArrivals rose {}%.\n\nRome\n\nArrivals rose 12%."
    story.draft(cities.format(12))
    story.claim("Arrivals rose 12%.")
    story.claim("Arrivals rose 12%.")
    assert statements(story) == [(1, None), (3, None)]

    story.draft(cities.format(21))

    assert statements(story) == [(1, "changed"), (3, None)]


def at_once(people, path, bodies):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda person, body: person.ok("POST", path, json=body), people, bodies))


def test_two_revisions_at_once_are_two_versions(system, checker, story):
    story.draft()
    story.claim("Our zoo has 400 penguins.")
    bodies = [{"text": f"{opening} {SPEECH}"} for opening in ("Hello.", "Hi. Sit down.")]

    answers = at_once([checker, story.invite()], f"{story.path}/draft", bodies)
    system.work(Kind.DRAFT)

    assert sorted(each["number"] for each in answers) == [2, 3]
    draft = story.read("/draft")
    assert (draft["number"], statements(story)) == (3, [(len(draft["sentences"]) - 1, None)])


@pytest.mark.parametrize("overtakes", ["newer", "older"])
def test_versions_may_be_read_in_any_order(system, story, monkeypatch, overtakes):
    story.draft("Fares rose 1%. Fares rose 2%.")
    story.claim("Fares rose 2%.")
    older = story.post("/draft", text="Hi. Fares rose 1%. Fares rose 2%.")["id"]
    newer = story.post("/draft", text="Hi. Sit down. Fares rose 1%. Fares rose 2%.")["id"]
    slow, quick = (older, newer) if overtakes == "newer" else (newer, older)
    extract = reading.extract

    def read(draft_id):
        database = system.database
        job.read_draft(SimpleNamespace(database=database, target=draft_id, publish=database.write))

    def overtaken(source):
        monkeypatch.setattr(reading, "extract", extract)
        read(quick)
        return extract(source)

    monkeypatch.setattr(reading, "extract", overtaken)
    read(slow)

    assert (story.read("/draft")["id"], statements(story)) == (newer, [(3, None)])


def test_two_people_who_pick_one_sentence_make_one_claim(checker, story):
    body = {
        "claim": "Arrivals fell 12% in 2019.",
        "statement": {"draft_id": story.draft()["id"], "sentence": 1},
    }

    first, second = at_once([checker, story.invite()], f"{story.path}/claims", [body, body])

    assert [first["id"]] == [second["id"]] == story.read()["topic_ids"]
    assert story.claim("Arrivals fell", 1) != first["id"]
