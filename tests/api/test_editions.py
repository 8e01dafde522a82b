"""From a verdict through review to editions."""

import json
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from evidesk_gateway.record.reviews import routes
from tests.releases.record import HERE, LOGIN
from tests.support.system import CLAIM, REPORT, System

FORMATS = ("html", "md", "json", "claimreview")


@pytest.fixture
def topic(checker):
    return checker.topic(speaker="The mayor", date="2020-02", url="https://example.org/speech")


@pytest.fixture
def document(checker, topic):
    document = checker.add(topic, title="Bulletin", url="https://example.org/b")
    checker.label(document, 1, stance="supports", note="Ring Deep Throat")
    verdict(checker, topic)
    return document


def verdict(checker, topic, rating="True"):
    return checker.ok("PUT", f"/topics/{topic}/verdict", json={"rating": rating, "summary": "See the count."})


def step(checker, topic, action, **fields):
    return checker.post(f"/topics/{topic}/reviews", json={"action": action, **fields})


def approve(submitter, approver, topic, **fields):
    assert step(submitter, topic, "submit").is_success
    return step(approver, topic, "approve", **fields).json()


def files(checker, topic, number):
    answers = {
        each: checker.get(f"/topics/{topic}/editions/{number}", params={"format": each}) for each in FORMATS
    }
    assert {answer.status_code for answer in answers.values()} == {200}
    return {format: answer.text for format, answer in answers.items()}


def test_a_rating_comes_from_the_scale_and_a_stale_verdict_conflicts(checker, topic):
    path = f"/topics/{topic}/verdict"

    assert "True, Mostly true, Misleading" in checker.put(path, json={"rating": "Pants"}).json()["detail"]
    assert verdict(checker, topic, "mostly TRUE")["rating"] == "Mostly true"
    assert checker.put(path, json={"rating": "False", "revision": 0}).status_code == 409


def test_a_newsroom_has_its_own_scale(tmp_path):
    checker = System(tmp_path, ratings="Richtig, Falsch").checker()
    topic = checker.topic()

    assert checker.read("/ratings")["items"] == ["Richtig", "Falsch"]
    assert verdict(checker, topic, "Falsch")["rating"] == "Falsch"
    assert checker.put(f"/topics/{topic}/verdict", json={"rating": "True"}).status_code == 422


def test_the_topic_list_says_what_waits_for_whom(checker, topic, document):
    first, second = checker.invite(topic), checker.invite(topic)

    def seen_by(each):
        [view] = each.read("/topics")["items"]
        return view["status"], view["waiting_for"], view["waits_for_me"]

    assert seen_by(first) == ("draft", [], False)
    step(checker, topic, "submit")
    assert seen_by(first) == ("review", [first.name, second.name], True)
    step(checker, topic, "submit", reviewer=second.name)
    assert seen_by(first) == ("review", [second.name], False)
    step(second, topic, "return", comment="Find a second source.")
    assert seen_by(checker) == ("draft", [checker.name], True)
    assert checker.read(f"/topics/{topic}")["review_comment"] == "Find a second source."
    step(checker, topic, "submit", reviewer=second.name)
    checker.ok("DELETE", f"/topics/{topic}/members/{second.id}")
    assert seen_by(first) == ("review", [first.name], True)
    assert step(first, topic, "approve").json() == {"status": "approved", "edition": 1}
    assert seen_by(first) == ("approved", [], False)


def test_only_someone_alone_approves_their_own_work_and_the_record_says_so(checker, topic, document):
    editor = checker.invite(topic)
    step(checker, topic, "submit")
    assert step(checker, topic, "approve").status_code == 403
    checker.ok("PATCH", f"/topics/{topic}/members/{editor.id}", json={"role": "viewer"})

    assert step(checker, topic, "approve").json()["edition"] == 1

    edition = files(checker, topic, 1)
    assert all("Nobody else reviewed it" in edition[format] for format in ("html", "md"))
    assert json.loads(edition["json"])["edition"]["own_work"]
    assert checker.read(f"/topics/{topic}/history")["items"][-1]["after"]["own_work"]


def test_approval_needs_a_submission_and_a_current_verdict(checker, topic):
    def refusal():
        answer = step(checker, topic, "approve")
        assert answer.status_code == 409
        return answer.json()["detail"]

    assert "submitted first" in refusal()
    step(checker, topic, "submit")
    assert "no verdict" in refusal()
    verdict(checker, topic)
    checker.ok("PATCH", f"/topics/{topic}", json={"claim": "Arrivals rose"})
    assert "earlier wording" in refusal()


def test_nothing_that_the_approver_has_not_seen_is_approved(checker, topic, document, monkeypatch):
    editor = checker.invite(topic)
    step(checker, topic, "submit")
    seen = editor.read(f"/topics/{topic}/evidence")["revision"]
    checker.label(document, 4)
    assert step(editor, topic, "approve", revision=seen).status_code == 409

    def freeze_slowly(*arguments, freeze=routes.freeze):
        checker.label(document, 3)
        return freeze(*arguments)

    monkeypatch.setattr(routes, "freeze", freeze_slowly)
    assert step(editor, topic, "approve").status_code == 409
    assert editor.read(f"/topics/{topic}/editions")["items"] == []


def test_approvals_at_once_make_one_edition(checker, topic, document):
    editors = [checker.invite(topic) for _ in range(3)]
    step(checker, topic, "submit")

    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda editor: step(editor, topic, "approve").json(), editors))

    assert answers == [{"status": "approved", "edition": 1}] * 3


def test_an_edition_never_changes_and_a_correction_makes_the_next(checker, topic, document):
    editor = checker.invite(topic)
    editor.ok("POST", f"/documents/{document}/comments", json={"index": 1, "text": "Between us"})
    approve(checker, editor, topic, comment="Between us")
    first = files(checker, topic, 1)
    assert not any(words in file for file in first.values() for words in ("Deep Throat", "Between us"))
    assert [each["quote"] for each in json.loads(first["json"])["passages"]] == [REPORT[1]]

    checker.label(document, 4, stance="contradicts")
    view = checker.read(f"/topics/{topic}")
    assert (view["status"], view["changed_since_edition"]) == ("approved", True)
    assert checker.ok("PATCH", f"/topics/{topic}", json={"claim": "Arrivals rose"})["status"] == "draft"
    checker.ok("DELETE", f"/documents/{document}")
    checker.ok("DELETE", f"/topics/{topic}/members/{editor.id}")
    verdict(checker, topic, "False")
    assert "what this corrects" in approve(checker, checker, topic)["detail"]
    assert step(checker, topic, "approve", comment="We misquoted the mayor.").json()["edition"] == 2

    assert files(checker, topic, 1) == first
    second = files(checker, topic, 2)
    day = checker.read(f"/topics/{topic}/editions")["items"][1]["approved_at"][:10]
    assert all("We misquoted the mayor." in file and day in file for file in second.values())
    assert f"rated the claim “{CLAIM}” as True" in second["html"]
    assert not checker.read(f"/topics/{topic}")["changed_since_edition"]


def test_claim_review_follows_schema_org(checker, topic, document):
    post = checker.add(topic, ["Arrivals fell 12%!"], title="</script> A post", url="https://example.org/p")
    checker.label(post, 0, evidence=False, repeats=True)
    approve(checker, checker, topic)

    text = files(checker, topic, 1)["claimreview"]

    review = json.loads(text)
    assert (review["@context"], review["@type"], review["claimReviewed"]) == (
        "https://schema.org",
        "ClaimReview",
        CLAIM,
    )
    assert review["reviewRating"] == {
        "@type": "Rating",
        "alternateName": "True",
        "ratingExplanation": "See the count.",
        "ratingValue": 4,
        "bestRating": 4,
        "worstRating": 1,
    }
    assert review["itemReviewed"] == {
        "@type": "Claim",
        "author": {"name": "The mayor"},
        "datePublished": "2020-02",
        "firstAppearance": {"@type": "CreativeWork", "url": "https://example.org/speech"},
        "appearance": [{"@type": "CreativeWork", "name": "</script> A post", "url": "https://example.org/p"}],
    }
    assert [each["name"] for each in review["citation"]] == ["Bulletin"]
    assert "<" not in text


def test_an_owner_shares_an_edition_and_with_it_its_corrections(system, checker, topic, document):
    editor, outsider = checker.invite(topic), system.checker()
    approve(checker, editor, topic)
    path = f"/topics/{topic}/editions"

    def listed():
        return [each["number"] for each in outsider.read("/editions")["items"] if each["topic_id"] == topic]

    assert (outsider.get(f"{path}/1").status_code, listed()) == (404, [])
    assert editor.patch(f"{path}/1", json={"shared": True}).status_code == 403
    checker.ok("PATCH", f"{path}/1", json={"shared": True})
    approve(checker, editor, topic, comment="A typo.")

    assert all("A typo." in file for file in files(outsider, topic, 2).values())
    assert listed() == [2]
    assert {outsider.get(f"/topics/{topic}{rest}").status_code for rest in ("", "/history", "/editions")} == {
        404
    }
    checker.ok("PATCH", f"{path}/2", json={"shared": False})
    assert (outsider.get(f"{path}/1").status_code, listed()) == (404, [])


def test_an_edition_in_a_story_names_only_the_sources_that_it_quotes(checker):
    story = checker.ok("POST", "/stories", json={"title": "A speech"})["id"]
    topic = checker.ok("POST", f"/stories/{story}/claims", json={"claim": CLAIM})["id"]
    checker.label(checker.add(topic, title="Bulletin"), 1)
    checker.add(topic, ["Off the record."], title="A whistleblower")
    verdict(checker, topic)
    approve(checker, checker, topic)

    edition = files(checker, topic, 1)

    assert all("Bulletin" in edition[format] for format in ("html", "md", "json"))
    assert not any("whistleblower" in file for file in edition.values())
    assert "not listed: 1." in edition["md"]


def test_what_0_1_0_did_not_record_is_shown_as_unknown(tmp_path):
    with tarfile.open(HERE / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, ["./data/evidesk.db"], filter="data")
    checker = System(tmp_path / "data").client()
    checker.ok("POST", "/login", json=LOGIN)

    history, board = checker.read("/topics/1/history"), checker.read("/topics/1/evidence")
    report = checker.get("/topics/1/export", params={"format": "html"}).text

    assert (history["items"], history["since"] is None) == ([], False)
    assert {(source["origin"], source["added_by"]) for source in board["sources"]} == {("unknown", None)}
    assert {passage["outdated"] for passage in board["passages"]} == {False}
    assert "How, and by whom, is unknown." in report
    assert "changed before then is unknown." in report
    checker.ok("PATCH", "/topics/1", json={"claim": "Something else"})
    assert {passage["outdated"] for passage in checker.read("/topics/1/evidence")["passages"]} == {True}
