"""What a revision flags, the approval of a whole story, and the desk's view of it."""

import json

import pytest

from tests.support.findings import Engine, compare
from tests.support.stories import Story
from tests.support.system import CLAIM, REPORT

LEANING = "She earned £90,000 in 2019."


def retie(story, topic, sentence, by=None, **more):
    body = {"statement": {"draft_id": story.read("/draft")["id"], "sentence": sentence}, **more}
    return (by or story.checker).patch(f"{story.path}/claims/{topic}", json=body)


def supported(story, claim, sentence=None):
    source, topic = story.add(REPORT), story.claim(claim, sentence)
    story.checker.label(story.documents(topic)[source], 1, stance="supports", note="my own note")
    return topic


@pytest.mark.slow
def test_a_statement_is_flagged_while_what_it_leans_on_differs(checker):
    story = Story(checker)
    story.draft(f"Ana Ruiz ran the port. {LEANING} Fares rose 4% in 2019.")
    topics = supported(story, LEANING), story.claim("Fares rose 4% in 2019.")

    def changes_after(name):
        story.draft(f"{name} ran the port. {LEANING} Fares rose 4% in 2019.")
        return [story.checklist()[topic]["statement"]["change"] for topic in topics]

    assert changes_after("Eva Lund") == ["context", None]
    assert "## Supported" not in checker.get(f"{story.path}/report?format=md").text
    assert changes_after("Ana Ruiz") == [None, None]
    changes_after("Eva Lund")
    assert retie(story, topics[0], 1, story.invite()).is_success
    assert story.checklist()[topics[0]]["statement"]["change"] is None


@pytest.mark.slow
def test_taking_a_finding_settles_a_changed_context(checker, monkeypatch):
    Engine(monkeypatch)
    story, leaning = Story(checker), "It has a harbour, opened in 1911."
    story.draft(f"Alderby is old. {leaning}")
    topic = supported(story, leaning)
    story.draft(f"Birchby is old. {leaning}")
    assert story.checklist()[topic]["statement"]["change"] == "context"

    story.post(f"/findings/{compare(story)['items'][1]['id']}/take")

    assert story.checklist()[topic]["statement"]["change"] is None


def test_a_revision_shows_a_changed_figure_whole(checker):
    story = Story(checker)
    story.draft("Murder climbed 18.4 percent, to 1,054 cases.")
    [sentence] = story.draft("Murder climbed 14.8 percent, to 1,504 cases.")["sentences"]
    assert [each["was"] for each in sentence["edits"]] == ["18.4", "1,054"]


@pytest.mark.slow
def test_only_a_move_under_another_heading_is_noted(checker):
    story = Story(checker)

    def heading_after(markdown):
        story.draft_file(markdown.encode(), "draft.md")
        return [
            (each["statement"]["stood_under"], each["statement"]["change"])
            for each in story.checklist().values()
        ]

    heading_after(f"# Paris\n\n{CLAIM}.\n\n# Rome\n\nIt rained.")
    story.claim(f"{CLAIM}.")

    assert heading_after(f"# In Paris\n\n{CLAIM}.\n\n# Rome\n\nIt rained.") == [(None, None)]
    assert heading_after(f"# In Paris\n\nIt rained.\n\n# Rome\n\n{CLAIM}.") == [("In Paris", None)]
    assert heading_after(f"# Rome\n\nIt rained.\n\n# In Paris\n\n{CLAIM}.") == [(None, None)]


def test_any_editor_brings_a_changed_claim_up_to_date(checker):
    story = Story(checker)
    story.draft(f"{CLAIM}. It rained.")
    topic, editor, new = supported(story, f"{CLAIM}."), story.invite(), "Arrivals fell 21% in 2019."
    assert retie(story, topic, 0, editor, claim=new).status_code == 403

    story.draft(f"{new} It rained.")

    assert retie(story, topic, 1, editor, claim=new).status_code == 403
    assert retie(story, topic, 0, editor, claim=new).json()["claim"] == new


@pytest.mark.slow
def test_work_does_not_come_back_by_way_of_a_twin_and_names_its_sentence(checker):
    story = Story(checker)
    story.draft("Paris\n\nIt rose 12%.\n\nRome\n\nIt rose 12%.")
    topic = supported(story, "Arrivals rose 12%", 1)

    for sentence in 2, 3:
        assert retie(story, topic, sentence).is_success

    assert story.checklist()[topic]["evidence"] == 0
    [passage] = checker.read(f"/topics/{topic}/evidence")["passages"]
    assert passage["votes"][0]["made_for"] == "The draft’s earlier sentence: It rose 12%."


@pytest.mark.slow
def test_approval_freezes_the_story_and_names_what_is_open(checker):
    story = Story(checker)
    draft = story.draft(f"{CLAIM}.[1] The zoo has penguins. Fares rose 4%.\n\n[1] The mayor's diary")
    supported(story, f"{CLAIM}.")
    story.claim("Fares rose 4%.")
    editor, path = story.invite(), f"{story.path}/reviews"
    assert editor.post(path, json={"action": "approve"}).status_code == 409
    assert story.post("/reviews", action="submit", reviewer=editor.name)["status"] == "review"
    assert checker.post(path, json={"action": "approve"}).status_code == 403
    query = story.post("/queries", draft_id=draft["id"], sentence=1, text="Counted by whom?")
    assert editor.post(path, json={"action": "approve"}).status_code == 409

    seen = editor.read(path)
    outcome = editor.ok("POST", path, json={"action": "approve", "revision": seen["revision"]})

    assert (outcome["status"], outcome["edition"], outcome["open"]) == ("approved", 1, seen["open"])
    assert outcome["open"][0].endswith("(statement 2)")
    assert outcome["open"][1:] == [
        "Open (query 1)",
        "Sentences that nobody checked: 1",
        "Sources that the draft cites and the team doesn’t have: 1",
    ]
    assert editor.ok("POST", path, json={"action": "approve"}) == outcome

    def files():
        return [
            checker.get(f"{story.path}/editions/1", params={"format": each}).text
            for each in ("html", "md", "json")
        ]

    frozen = files()
    for text in frozen:
        assert all(
            words in text for words in (REPORT[1], checker.name, editor.name, "Counted by whom?", "penguins")
        )
        assert "my own note" not in text
    assert json.loads(frozen[2])["unchecked"] == ["The zoo has penguins."]

    checker.ok("PATCH", f"{story.path}/queries/{query['id']}", json={"state": "dropped"})
    assert story.read("/reviews")["changed_since_edition"]
    story.post("/reviews", action="submit")
    assert editor.post(path, json={"action": "approve"}).status_code == 422
    assert editor.ok("POST", path, json={"action": "approve", "comment": "Dropped."})["edition"] == 2
    assert files() == frozen


@pytest.mark.parametrize("kind", ["stories", "topics"])
def test_work_is_assigned_only_to_those_who_can_do_it(checker, kind):
    story = Story(checker)
    topic, editor, writer = supported(story, CLAIM), story.invite(), story.invite("writer")
    path = story.path if kind == "stories" else f"/topics/{topic}"
    assigned = {"checker": editor.name, "reviewer": checker.name, "due": "2031-02-28"}

    for bad in {"checker": writer.name}, {"reviewer": "nobody"}, {"due": "2031-02-30"}, {"due": "2031"}:
        assert checker.patch(f"{path}/assignment", json=bad).status_code == 422
    editor.ok("PATCH", f"{path}/assignment", json=assigned)
    assert checker.read(f"/{kind}")["items"][0]["assignment"] == assigned
    checker.ok("DELETE", f"{story.path}/members/{editor.id}")
    assert checker.ok("PATCH", f"{path}/assignment", json={"due": None})["assignment"] == assigned | {
        "checker": None,
        "due": None,
    }
    assert story.read()["progress"]["decided"] == 1


def test_an_earlier_check_stands_beside_a_sentence_and_search_finds_drafts(checker):
    earlier, story = Story(checker, "Last spring"), Story(checker, "Penguins in spring")
    topic = supported(earlier, CLAIM)
    story.draft(f"The zoo has 400 penguins. In 2019, {CLAIM[:-8].lower()}.")
    story.claim(CLAIM)

    [check] = story.read("/earlier-checks")["items"]
    found = checker.read("/search", q="penguins")["items"]

    assert (check["sentence"], check["topic_id"], check["state"], check["story"]) == (
        1,
        topic,
        "supported",
        "Last spring",
    )
    assert [(each["kind"], each["story_id"], each["index"]) for each in found] == [
        ("story", story.id, None),
        ("draft", story.id, 0),
    ]
    assert story.invite().read(f"{story.path}/earlier-checks")["items"] == []
