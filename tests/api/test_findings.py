import pytest
from sqlalchemy import select

from evidesk.errors import BadInputError, UnavailableError
from evidesk.jobs.queue import Kind
from evidesk.storage.tables import StoredFinding
from evidesk.storage.tables.stories import Draft
from evidesk.stories import pile
from evidesk_ingest import embedding_job
from tests.support.findings import Engine, compare, kinds
from tests.support.stories import Story

DRAFT = (
    "Good evening. Ferry arrivals fell 12% last year. The harbour opened in 1911. "
    "It berths some 40 trawlers. Our zoo has 400 penguins."
)
YEARBOOK = ["Trade was slow.", "Ferry arrivals dropped 7654321%.", "The harbour was opened in 1911."]
FLEET = ["There are berths for 40 trawlers."]
FIRST = ["nothing_to_check", "differs", "agrees", "not_found", "not_found"]


@pytest.fixture(autouse=True)
def engine(monkeypatch):
    return Engine(monkeypatch)


@pytest.fixture
def story(checker):
    story = Story(checker)
    story.yearbook = story.add(YEARBOOK, title="Yearbook")
    story.draft(DRAFT)
    return story


def stored(story):
    with story.checker.system.database.read() as session:
        own = select(StoredFinding.result).join(Draft).filter_by(story_id=story.id)
        return session.scalars(own).all()


def judged(engine):
    texts = [each.text for each in engine.judged]
    engine.judged.clear()
    return texts


def take(story, item, checker=None, **body):
    return (checker or story.checker).post(f"{story.path}/findings/{item['id']}/take", json=body)


def test_every_sentence_gets_a_finding_unasked(story):
    waiting = story.read("/findings")
    assert (waiting["pending"], kinds(waiting)) == (True, [None] * 5)

    found = compare(story)

    assert (found["pending"], found["next"], kinds(found)) == (False, None, FIRST)
    item = found["items"][1]
    [reason], [passage] = item["reasons"], item["passages"]
    assert (item["sentence"], item["risk"], item["current"]) == (1, 0.95, True)
    assert (item["text"][reason["start"] : reason["end"]], reason["text"]) == ("12", "The source has 7654321")
    assert (passage["source_id"], passage["title"], passage["index"]) == (story.yearbook, "Yearbook", 1)
    assert [passage["before"]["text"], passage["text"], passage["after"]["text"]] == YEARBOOK
    assert [passage["text"][each["start"] : each["end"]] for each in passage["marks"]] == ["7654321"]
    assert story.read()["topic_ids"] == []
    assert "7654321" not in story.checker.get(f"{story.path}/report").text


def test_findings_come_in_pages(story):
    whole = compare(story)["items"]
    first = story.read("/findings", limit=3)
    rest = story.checker.read(first["next"].removeprefix("/api/v1"))
    assert (first["items"] + rest["items"], rest["next"]) == (whole, None)


def test_a_row_has_its_headers_and_its_marked_cell(system, checker):
    story = Story(checker)
    table = "Port,Boats\nLittle Harbour,31\nGreat Sound,58\n"
    checker.ok("POST", f"{story.path}/documents", files={"file": ("boats.csv", table)})
    system.work(Kind.EXTRACT)
    story.draft("Little Harbour has 58 boats.")

    [row] = compare(story)["items"][0]["passages"]

    assert (row["text"], row["columns"]) == ("Little Harbour\t31", ["Port", "Boats"])
    assert [each["column"] for each in row["marks"]] == [1]


def test_a_writers_citation_reaches_the_engine(system, story, engine):
    text = "The harbour opened in 1911.[^1] Good night.\n\n[^1]: Yearbook, p. 3\n"
    story.checker.ok("POST", f"{story.path}/draft", files={"file": ("draft.md", text)})
    system.work(Kind.DRAFT)
    compare(story)
    assert [each.cited for each in engine.judged] == [(story.yearbook,), ()]


def test_only_what_a_change_affects_is_judged_again(story, engine):
    compare(story)
    assert len(judged(engine)) == 5

    story.add(FLEET)
    behind = story.read("/findings")
    assert (behind["pending"], kinds(behind)) == (True, FIRST)
    assert not any(each["current"] for each in behind["items"])
    assert kinds(compare(story))[3] == "agrees"
    assert judged(engine) == ["It berths some 40 trawlers."]

    story.post("/draft", text="Hello. " + DRAFT.replace("1911", "1912"))
    unread = story.read("/findings")
    assert (unread["pending"], any(each["current"] for each in unread["items"])) == (True, False)
    story.checker.system.work(Kind.DRAFT)
    assert kinds(story.read("/findings")) == [None] * 6
    assert kinds(compare(story))[2:5] == ["differs", "differs", "agrees"]
    assert judged(engine) == ["Hello.", "The harbour opened in 1912.", "It berths some 40 trawlers."]
    assert len(stored(story)) == 6


def test_a_withdrawn_source_and_a_copy_of_the_draft_are_no_evidence(story):
    story.post("/documents", text=DRAFT + " Thank you.")
    story.checker.system.work(Kind.EXTRACT)
    found = compare(story)
    [copy] = found["left_out"]
    assert (kinds(found), copy["why"], found["items"][1]["current"]) == (FIRST, "copy", True)

    withdrawal = f"/documents/{story.documents(story.claim('Anything'))[story.yearbook]}/withdraw"
    story.checker.ok("POST", withdrawal, json={"reason": "Forged"})
    assert kinds(story.read("/findings"))[1:3] == [None, None]
    assert kinds(compare(story))[1:3] == ["not_found", "not_found"]
    story.checker.ok("DELETE", withdrawal)
    assert kinds(compare(story)) == FIRST

    story.checker.ok("PUT", f"{story.path}/documents/{copy['source_id']}/copy", json={"is_draft": False})
    assert kinds(compare(story))[3] == "agrees"


@pytest.mark.parametrize("during_the_job", [False, True])
def test_a_removed_source_is_erased_from_findings(story, engine, during_the_job):
    def remove():
        engine.before_judging = lambda: None
        story.checker.ok("DELETE", f"{story.path}/documents/{story.yearbook}")

    if during_the_job:
        engine.before_judging = remove
        story.checker.system.work(Kind.EMBED, Kind.FINDINGS)
    else:
        compare(story)
        assert "7654321" in str(stored(story))
        remove()

    assert "7654321" not in str(stored(story))
    assert set(kinds(compare(story))) == {"nothing_to_check", "not_found"}


def test_a_deleted_story_takes_its_findings(system, story):
    compare(story)
    story.add(FLEET)
    system.work(Kind.EMBED)
    story.checker.ok("DELETE", story.path)
    system.work(Kind.FINDINGS, Kind.ERASE)
    assert (stored(story), system.jobs(Kind.FINDINGS)) == ([], [])


def test_nothing_is_current_while_a_source_is_unread_or_failed(system, story):
    story.checker.ok("POST", f"{story.path}/documents", files={"file": ("broken.pdf", b"%PDF-1.4 nothing")})

    def standing():
        found = compare(story)
        assert (kinds(found), any(each["current"] for each in found["items"])) == (FIRST, False)
        return found["pending"], [(each["title"], each["why"]) for each in found["left_out"]]

    assert standing() == (True, [("broken.pdf", "unread")])
    system.work(Kind.EXTRACT)
    assert standing() == (False, [("broken.pdf", "failed")])


def test_a_source_that_cannot_be_encoded_is_named_and_can_be_tried_again(story, monkeypatch):
    compare(story)
    story.add(FLEET)
    with monkeypatch.context() as broken:
        broken.setattr(embedding_job, "require_files", lambda *_: throw(BadInputError("No room.")))
        found = compare(story)
    assert [(each["why"], each["cause"]) for each in found["left_out"]] == [("failed", "No room.")]
    assert (found["pending"], found["items"][3]["current"]) == (False, False)

    story.post("/findings/retry")
    assert kinds(compare(story))[3] == "agrees"


def throw(error):
    raise error


@pytest.mark.parametrize(("error", "field"), [(UnavailableError, "notice"), (BadInputError, "error")])
def test_a_missing_model_or_a_failure_shows_its_cause(story, engine, error, field):
    engine.before_judging = lambda: throw(error("The model is missing."))
    stuck = compare(story)
    assert (stuck["pending"], stuck[field]) == (True, "The model is missing.")

    engine.before_judging = lambda: None
    story.post("/findings/retry")
    mended = compare(story)
    assert (mended["pending"], mended[field], kinds(mended)) == (False, None, FIRST)


def test_reading_brings_a_story_from_an_earlier_release_up_to_date(system, story, monkeypatch):
    system.forget_jobs()
    assert story.read("/findings")["pending"]
    system.work(Kind.FINDINGS)
    assert kinds(compare(story)) == FIRST

    monkeypatch.setattr(pile, "RELEASE", "the next")
    assert story.read("/findings")["pending"]
    assert not compare(story)["pending"]


@pytest.mark.slow
def test_taking_makes_one_claim_and_its_labels(story):
    story.add(FLEET)
    _, differs, agrees, leaning, missing = compare(story)["items"]

    taken = [take(story, each).json() for each in (differs, differs, agrees, leaning)]

    assert (taken[0]["created"], taken[1]) == (True, taken[0] | {"created": False})
    claims = [(each["claim"], each["state"], each["evidence"]) for each in story.checklist().values()]
    assert claims == [
        (differs["text"], "contradicted", 1),
        (agrees["text"], "supported", 1),
        (leaning["text"], "supported", 1),
    ]
    assert "no passage" in take(story, missing).json()["detail"]
    assert take(story, agrees, passages=[1]).status_code == 422


def test_taking_again_changes_the_stance_and_keeps_the_note(story):
    item = compare(story)["items"][1]
    [label] = take(story, item, stance=None).json()["labels"]
    path = f"/documents/{label['document_id']}/labels"
    assert [each["stance"] for each in story.checker.read(path)["items"]] == [None]
    story.checker.label(label["document_id"], 1, note="Ask the port")

    take(story, item, stance="supports")

    assert story.read("/findings")["items"][1]["dismissed_by"] == story.checker.name
    assert [(each["stance"], each["note"]) for each in story.checker.read(path)["items"]] == [
        ("supports", "Ask the port")
    ]


@pytest.mark.slow
def test_a_revised_sentence_keeps_its_claim_and_refuses_the_old_finding(story):
    old = compare(story)["items"][1]
    topic = take(story, old).json()["topic_id"]
    story.draft(DRAFT.replace("12%", "7654321%"))
    new = compare(story)["items"][1]

    assert take(story, old).status_code == 409
    assert take(story, new, story.invite()).json()["topic_id"] == topic
    [item] = story.checklist().values()
    assert (item["claim"], item["state"], item["statement"]["change"]) == (new["text"], "supported", None)


def test_a_dismissal_lasts_until_the_finding_changes(story):
    def dismissed():
        return [each["dismissed_by"] for each in compare(story)["items"] if each["dismissed_by"]]

    path = f"{story.path}/findings/{compare(story)['items'][3]['id']}/dismissal"
    for method, expected in [("PUT", [story.checker.name]), ("DELETE", []), ("PUT", [story.checker.name])]:
        for _ in range(2):
            story.checker.ok(method, path)
        assert dismissed() == expected

    story.draft("Hello. " + DRAFT)
    assert dismissed() == [story.checker.name]
    story.add(["There are berths for 4 trawlers."])
    assert dismissed() == []
    assert story.checker.put(path).status_code == 409


def test_the_sample_story_has_a_draft_and_sources(system, checker):
    story = checker.ok("POST", "/sample-story")
    system.work(Kind.DRAFT, Kind.EXTRACT, Kind.EMBED, Kind.FINDINGS)
    found = checker.read(f"/stories/{story['id']}/findings")
    assert (found["pending"], found["sources"], found["left_out"]) == (False, 3, [])
    assert "differs" in kinds(found)
