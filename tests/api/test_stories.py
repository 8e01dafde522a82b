import re

import pytest

from evidesk.jobs.queue import Kind
from tests.api.test_erasing import WORD, traces
from tests.support.stories import SPEECH, Story
from tests.support.system import CLAIM, REPORT, System

OTHER = ["The lighthouse was painted white.", "Its keeper retired in spring."]


@pytest.fixture
def story(checker):
    return Story(checker)


def test_a_source_is_read_once_and_reaches_earlier_and_later_claims(system, story):
    before = story.claim(CLAIM)
    [added] = story.post("/documents", sentences=REPORT)["items"]
    assert [job.target for job in system.jobs(Kind.EXTRACT)] == [added["id"]]
    system.work(Kind.EXTRACT)
    after = story.claim("The harbour is old")

    assert system.jobs(Kind.EXTRACT) == []
    documents = [story.documents(topic)[added["id"]] for topic in (before, after)]
    assert len(set(documents)) == 2
    assert [story.checker.read(f"/documents/{each}")["sentence_count"] for each in documents] == [5, 5]
    assert story.post("/documents", sentences=REPORT)["items"][0]["duplicate"]
    assert story.read()["topic_ids"] == [before, after]


def test_a_story_with_no_claim_retries_and_removes_a_source(system, checker, story):
    [added] = checker.ok("POST", f"{story.path}/documents", files={"file": ("a.bin", bytes(range(256)))})[
        "items"
    ]
    system.work(Kind.EXTRACT)
    assert story.read("/documents")["items"][0]["status"] == "failed"

    assert story.post(f"/documents/{added['id']}/retry")["status"] == "processing"
    checker.ok("DELETE", f"{story.path}/documents/{added['id']}")

    assert story.read("/documents")["items"] == system.jobs(Kind.EXTRACT) == []


def test_a_topic_that_stands_alone_is_no_story(checker, story):
    checker.topic()

    assert [each["id"] for each in checker.read("/stories")["items"]] == [story.id]
    assert checker.get(f"/stories/{story.id + 1}").status_code == 404


@pytest.mark.slow
def test_the_model_finds_passages_or_no_match_but_never_a_stance(system, story):
    story.add(REPORT)
    sourced, unsourced = story.claim(CLAIM), story.claim("Our zoo has 400 penguins.")
    assert {item["state"] for item in story.checklist().values()} == {"searching"}

    system.work()
    items = story.checklist()

    assert (items[sourced]["state"], items[unsourced]["state"]) == ("unread", "no_match")
    assert items[sourced]["best"][0]["text"] in (REPORT[1], REPORT[4])


@pytest.mark.slow
def test_a_copy_of_the_draft_is_no_evidence_for_it(system, story):
    sentences = [sentence["text"] for sentence in story.draft()["sentences"]]
    copy, other = story.add(["A title.", *sentences]), story.add(OTHER)
    topic = story.claim("Our zoo has 400 penguins.")
    system.work()
    document = story.documents(topic)[copy]

    assert document not in [passage["document_id"] for passage in story.checklist()[topic]["best"]]
    story.checker.label(document, 5, stance="supports")
    assert story.checklist()[topic]["state"] == "no_match"
    assert {each["id"]: each["is_draft"] for each in story.read("/documents")["items"]} == {
        copy: True,
        other: False,
    }
    report = story.checker.get(f"{story.path}/report").text
    assert "<mark>" not in report
    assert "is a copy of the draft" in report


def copies(story):
    return {each["id"]: (each["is_draft"], each["undecided"]) for each in story.read("/documents")["items"]}


def test_a_copy_stays_a_copy_when_the_draft_is_revised(story):
    copy = story.add([sentence["text"] for sentence in story.draft()["sentences"]])

    story.draft(SPEECH.replace("12%", "21%").replace("400", "40"))

    assert copies(story) == {copy: (True, False)}


@pytest.mark.slow
def test_a_source_that_contains_the_draft_is_no_evidence_until_a_checker_says_so(system, checker, story):
    spoken = [f"MAYOR: {sentence['text']}" for sentence in story.draft()["sentences"]]
    transcript, topic = story.add([*REPORT, *spoken, *OTHER]), story.claim("Our zoo has 400 penguins.")
    system.work()

    def seen():
        item = story.checklist()[topic]
        return copies(story)[transcript], item["undecided_sources"], bool(item["best"] or item["repeats"])

    def answer(is_draft):
        checker.ok("PUT", f"{story.path}/documents/{transcript}/copy", json={"is_draft": is_draft})
        return seen()

    assert seen() == ((False, True), 1, False)
    assert "contains the draft" in checker.get(f"{story.path}/report").text
    assert answer(False) == ((False, False), 0, True)
    assert answer(True) == ((True, False), 0, False)
    elsewhere = Story(checker)
    reused = elsewhere.post("/reused-sources", source_id=transcript)["id"]
    assert copies(elsewhere) == {reused: (False, False)}


@pytest.mark.slow
def test_a_verdict_outranks_the_labels_until_its_words_change(checker, story):
    story.draft()
    source, topic = story.add(REPORT), story.claim(CLAIM, 1)
    checker.label(story.documents(topic)[source], 1, stance="supports")
    checker.ok("PUT", f"/topics/{topic}/verdict", json={"rating": "False"})

    def report(format="md"):
        text = checker.get(f"{story.path}/report", params={"format": format}).text
        return re.sub("[\u2066-\u2069]|</?bdi>", "", text)

    assert story.checklist()[topic]["verdict"]["rating"] == "False"
    assert "- Verdict: False: 1" in report()
    for text in report(), report("html"):
        assert "1: False" in text
        assert "Supported" not in text and "1: supported" not in text
    story.draft(SPEECH.replace("12%", "21%"))
    assert "1: changed" in report()


@pytest.mark.slow
@pytest.mark.parametrize("claim", ["The harbour is over a century old", "The harbour opened in 1911."])
def test_nothing_is_supported_until_someone_has_checked_the_drafts_words(checker, story, claim):
    story.draft()
    source, topic = story.add(REPORT), story.claim(claim, 3)
    document = story.documents(topic)[source]
    checker.label(document, 0, stance="supports")
    checker.ok("PUT", f"/topics/{topic}/verdict", json={"rating": "True"})

    def tie(sentence, claim=claim):
        statement = {"draft_id": story.read("/draft")["id"], "sentence": sentence}
        checker.ok("PATCH", f"{story.path}/claims/{topic}", json={"claim": claim, "statement": statement})
        item = story.checklist()[topic]
        return item["state"], item["verdict"]["outdated"]

    assert tie(3) == ("supported", False)
    assert tie(4) == ("unread", True)
    assert tie(3) == ("supported", False)
    story.draft(SPEECH.replace("1911", "2011"))
    assert tie(3) == tie(3, "It is new") == tie(3) == ("unread", True)
    checker.label(document, 0, stance="contradicts")
    assert tie(3) == ("contradicted", True)


@pytest.mark.slow
def test_a_first_tie_or_a_tie_to_a_twin_sentence_is_checked_again(checker, story):
    story.draft("Paris\n\nArrivals rose 12%.\n\nRome\n\nArrivals rose 12%.")
    source, topics = story.add(REPORT), [story.claim("Arrivals rose 12%."), story.claim("The harbour is old")]
    statement = {"draft_id": story.read("/draft")["id"], "sentence": 3}

    for topic in topics:
        checker.label(story.documents(topic)[source], 0, stance="supports")
        checker.ok("PATCH", f"{story.path}/claims/{topic}", json={"statement": statement})

    assert [(item["state"], item["outdated"]) for item in story.checklist().values()] == [("unread", 1)] * 2


@pytest.mark.slow
def test_the_teams_labels_make_the_state(checker, story):
    story.add(REPORT)
    topic = story.claim(CLAIM)
    [document] = story.documents(topic).values()
    editor = story.invite()

    def state():
        return story.checklist()[topic]["state"]

    checker.label(document, 1)
    assert state() == "unread"
    checker.label(document, 1, stance="supports")
    assert state() == "supported"
    checker.finish(document)
    assert state() == "supported"
    editor.finish(document)
    assert state() == "disputed"
    for each in checker, editor:
        each.ok("DELETE", f"/documents/{document}/finish")
    editor.label(document, 1, evidence=False)
    assert state() == "disputed"
    editor.label(document, 1, stance="supports")
    editor.label(document, 4, stance="contradicts")
    assert state() == "partly"
    editor.ok("DELETE", f"/documents/{document}/labels/1")
    assert state() == "disputed"
    for each in checker, editor:
        each.ok("DELETE", f"/documents/{document}/labels/1")
    checker.ok("DELETE", f"{story.path}/members/{editor.id}")
    assert state() == "contradicted"
    checker.ok("POST", f"/documents/{document}/withdraw", json={"reason": "Retracted."})
    assert story.checklist()[topic]["evidence"] == 0
    checker.ok("DELETE", f"/documents/{document}/withdraw")
    checker.ok("PATCH", f"{story.path}/claims/{topic}", json={"claim": "Arrivals rose in 2019"})
    assert (state(), story.checklist()[topic]["outdated"]) == ("unread", 1)


@pytest.mark.slow
def test_the_checklist_comes_in_pages(story):
    topics = [story.claim(f"Claim {number}") for number in range(3)]

    first = story.read("/checklist", limit=2, passages=1)
    second = story.checker.read(first["next"].removeprefix("/api/v1"))

    assert [item["topic_id"] for item in first["items"] + second["items"]] == topics
    assert second["next"] is None


def test_an_editor_mends_a_claim_only_until_someone_else_works_on_it(checker, story):
    editor = story.invite()
    own, shared = (editor.ok("POST", f"{story.path}/claims", json={"claim": "Tpyo"})["id"] for _ in range(2))
    source = story.add(REPORT)
    checker.label(story.documents(shared)[source], 1)

    def attempts(topic):
        path = f"{story.path}/claims/{topic}"
        return editor.patch(path, json={"claim": "Typo"}).status_code, editor.delete(path).status_code

    assert attempts(own) == (200, 204)
    assert attempts(shared) == attempts(story.claim(CLAIM)) == (403, 403)
    assert story.read()["sources"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("format", ["html", "md"])
def test_the_report_puts_unsourced_statements_first(system, checker, story, format):
    story.draft(SPEECH + " It cost <b>$5</b> *million*.")
    source = story.add(REPORT, title="Yearbook")
    fell, opened, penguins = (
        story.claim(claim, at)
        for claim, at in [(CLAIM, 1), ("It opened in 1911", 3), ("Our zoo has 400 penguins.", 4)]
    )
    checker.label(story.documents(fell)[source], 1, stance="supports", note="A private note")
    checker.label(story.documents(opened)[source], 0, stance="supports")
    story.draft(SPEECH.replace("1911", "1912") + " It cost <b>$5</b> *million*.")
    system.work()

    report = checker.get(f"{story.path}/report", params={"format": format}).text

    order = [
        "3. Our zoo has 400",
        "2. It opened in 1911",
        "The harbour opened in 1912.",
        f"1. {CLAIM}",
        REPORT[1],
        "Good evening",
        "2: changed",
        "Yearbook",
    ]
    position = 0
    for text in order:
        position = report.index(text, position)
    assert story.checklist()[penguins]["state"] == "no_match"
    assert "not checked" in report
    assert "private note" not in report
    assert "<b>$5" not in report


def test_a_renamed_and_deleted_story_leaves_no_word_behind(tmp_path):
    system = System(tmp_path)
    checker = system.checker()
    checker.headers["Idempotency-Key"] = "story"
    story = Story(checker, WORD)
    checker.headers["Idempotency-Key"] = "claim"
    topic = story.claim(f"The {WORD} lives.")
    del checker.headers["Idempotency-Key"]
    story.draft(f"The {WORD} lives. It is {WORD} season.")
    story.add([f"A {WORD} was seen."], title=WORD)
    story.post("/draft", text=f"An unread {WORD}.")
    story.post("/documents", text=f"Another unread {WORD}.")
    assert checker.ok("PATCH", story.path, json={"title": f" A {WORD} "})["title"] == f"A {WORD}"

    checker.ok("DELETE", story.path)
    system.erase()

    assert traces(tmp_path) == 0
    assert checker.get(story.path).status_code == checker.get(f"/topics/{topic}").status_code == 404
    assert [job for kind in Kind if kind != Kind.UNREGISTER for job in system.jobs(kind)] == []


@pytest.mark.slow
def test_no_match_says_that_a_source_could_not_be_read(system, checker, story):
    story.claim(CLAIM)
    checker.ok("POST", f"{story.path}/documents", files={"file": ("a.bin", bytes(range(256)))})
    system.work()

    [item] = story.read("/checklist")["items"]

    assert (item["state"], item["failed_sources"]) == ("no_match", 1)
    for form in ("html", "md"):
        assert "1 of the sources could not be read" in checker.get(f"{story.path}/report?format={form}").text
