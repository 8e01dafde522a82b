"""What a change of the claim does to the work on it, and what the history keeps."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from evidesk.jobs.queue import Kind
from evidesk.learning.training_set import take_snapshot
from evidesk.storage.tables import Member
from evidesk_gateway.core.wordings import same_wording
from tests.support.system import CLAIM, REPORT

REWORDED = "Arrivals fell 1.2% in 2019"
VERDICT = {"rating": "True", "summary": "The port's count agrees."}


@pytest.fixture
def topic(checker):
    return checker.topic()


@pytest.fixture
def document(checker, topic):
    document = checker.add(topic)
    checker.label(document, 1, stance="supports", note="Private note")
    checker.ok("PATCH", f"/topics/{topic}/me", json={"conclusion": "It holds."})
    checker.ok("PUT", f"/topics/{topic}/verdict", json=VERDICT)
    return document


def reword(checker, topic, claim=REWORDED):
    return checker.ok("PATCH", f"/topics/{topic}", json={"claim": claim})


def outdated(checker, topic):
    board = checker.read(f"/topics/{topic}/evidence", scope="team")
    return [each["outdated"] for each in (*board["passages"], *board["conclusions"], board["verdict"])]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Arrivals fell 12%", " arrivals  fell\n12 %.", True),
        ("Café prices rose", "Cafe\u0301 prices rose。", True),
        ("It rose 1.5%", "It rose 15%", False),
        ("It rose 1.5%", "It rose 1. 5%", False),
        ("It was -5", "It was 5", False),
        ("It is now here", "It is nowhere", False),
        ("It fell", "It fell?", False),
        ("It gives 5 mW", "It gives 5 MW", False),
        ("MW were lost", "mW were lost", False),
        ("US troops left", "Us troops left", False),
        ("It ends in May", "It ends in may", False),
        ("It rose .5%", "It rose. 5%", False),
    ],
)
def test_what_counts_as_the_same_wording(one, other, same):
    assert same_wording(one, other) is same


def test_the_report_says_that_a_source_was_read_for_an_earlier_wording(checker, topic, document):
    checker.finish(document)
    reword(checker, topic)

    report = checker.get(f"/topics/{topic}/export", params={"format": "md"}).text

    assert "Read for an earlier wording of the claim by" in report and "Read by" not in report


def test_work_is_outdated_by_a_rewording_until_each_part_is_confirmed(checker, topic, document):
    reword(checker, topic)

    assert outdated(checker, topic) == [True, True, True]
    for format in ("html", "md"):
        text = checker.get(f"/topics/{topic}/export", params={"format": format}).text
        assert text.count(f"earlier wording of the claim (“{CLAIM}”)") == 3
    row = json.loads(checker.get(f"/topics/{topic}/export", params={"format": "jsonl"}).text)
    assert (row["outdated"], row["made_for"]) == (True, CLAIM)

    checker.label(document, 1, stance="supports", note="Private note")
    assert outdated(checker, topic) == [False, True, True]
    checker.ok("PATCH", f"/topics/{topic}/me", json={"conclusion": "It holds."})
    assert outdated(checker, topic) == [False, False, True]
    checker.ok("PUT", f"/topics/{topic}/verdict", json=VERDICT)
    assert outdated(checker, topic) == [False, False, False]


def test_a_confirmation_can_be_undone_and_the_history_shows_both(checker, topic, document):
    reword(checker, topic)

    for wording in (2, 1):
        checker.label(document, 1, stance="supports", note="Private note", wording=wording)

    entries = checker.read(f"/topics/{topic}/history")["items"][-2:]
    assert [[each[side].get("outdated") for side in ("before", "after")] for each in entries] == [
        [True, None],
        [None, True],
    ]
    assert outdated(checker, topic)[0]


def test_a_finish_for_an_earlier_wording_is_no_vote_against(checker, topic, document):
    checker.finish(document)
    reword(checker, topic)
    checker.invite(topic).label(document, 4)

    def seen():
        board = checker.read(f"/topics/{topic}/evidence", scope="team")
        return board["passages"][-1]["disputed"], board["revision"]

    disputed, revision = seen()
    for _ in range(2):
        checker.finish(document)

    assert (disputed, seen()) == (False, (True, revision + 1))


def test_retries_notes_and_late_writes_confirm_nothing(checker, topic, document):
    reword(checker, topic)

    checker.label(document, 1, stance="supports", note="Private note", revision=0)
    checker.label(document, 1, stance="supports", note="Another note")
    checker.label(document, 4, stance="contradicts", wording=1)
    checker.ok("PATCH", f"/topics/{topic}/me", json={"conclusion": "It holds.", "seen_conclusion": ""})
    checker.ok("PATCH", f"/topics/{topic}/me", json={"conclusion": "Typed before.", "wording": 1})
    checker.ok("PUT", f"/topics/{topic}/verdict", json=VERDICT | {"revision": 0})

    assert outdated(checker, topic) == [True] * 4


def test_going_back_to_a_wording_makes_its_work_current_and_the_other_outdated(checker, topic, document):
    reword(checker, topic)
    checker.label(document, 4, stance="contradicts")

    reword(checker, topic, CLAIM)
    assert outdated(checker, topic) == [False, True, False, False]
    reword(checker, topic, "Arrivals rose")
    assert outdated(checker, topic) == [True] * 4


def test_a_leavers_outdated_stance_gives_way_to_a_current_one(checker, topic, document):
    leaver = checker.invite(topic)
    leaver.label(document, 1, stance="supports")
    reword(checker, topic)
    checker.label(document, 1, stance="contradicts")

    leaver.ok("DELETE", f"/topics/{topic}/members/{leaver.id}")

    [passage] = checker.read(f"/topics/{topic}/evidence", scope="team")["passages"]
    assert (passage["stance"], passage["outdated"], passage["disputed"]) == ("contradicts", False, False)


@pytest.mark.slow
def test_a_respelling_is_no_rewording_and_encodes_nothing(system, checker, topic, document):
    system.work()
    before = checker.read(f"/documents/{document}/suggestions")

    assert reword(checker, topic, f"{CLAIM.lower()}.")["claim"] == f"{CLAIM.lower()}."

    assert outdated(checker, topic) == [False] * 3
    assert checker.read(f"/documents/{document}/suggestions") == before
    assert not before["stale"]
    assert system.jobs(Kind.ENCODE) + system.jobs(Kind.TRAIN) == []


@pytest.mark.parametrize(
    ("opposite", "stance"), [({"stance": "contradicts"}, "contradicts"), ({"evidence": False}, "supports")]
)
def test_votes_on_different_wordings_never_dispute_each_other(checker, topic, document, opposite, stance):
    reword(checker, topic)
    checker.invite(topic).label(document, 1, **opposite)

    for claim in (REWORDED, "Arrivals rose"):
        reword(checker, topic, claim)
        [passage] = checker.read(f"/topics/{topic}/evidence", scope="team")["passages"]
        assert (passage["disputed"], passage["stance"]) == (False, stance)
        assert "disagree" not in checker.get(f"/topics/{topic}/export?format=md&scope=team").text


def test_a_passage_that_one_checker_has_judged_again_is_confirmed(checker, topic):
    document, colleague = checker.add(topic), checker.invite(topic)
    checker.label(document, 1, stance="supports")
    reword(checker, topic)
    colleague.label(document, 1, stance="supports")

    [passage] = checker.read(f"/topics/{topic}/evidence", scope="team")["passages"]
    report = checker.get(f"/topics/{topic}/export?format=md&scope=team").text

    assert not passage["outdated"] and "not confirmed" not in report
    assert [vote["checker"] for vote in passage["votes"] if vote["outdated"]] == [checker.name]


def test_a_wording_that_the_claim_never_had_is_refused(checker, topic, document):
    reword(checker, topic)
    before = checker.read(f"/topics/{topic}/history")

    for method, path, body in (
        ("PUT", f"/topics/{topic}/verdict", {"rating": "False"}),
        ("PATCH", f"/topics/{topic}/me", {"conclusion": "It fails."}),
        ("PUT", f"/documents/{document}/labels/2", {"evidence": True}),
        ("POST", f"/documents/{document}/finish", {}),
    ):
        answer = checker.request(method, path, json=body | {"wording": 99})
        assert (answer.status_code, "never had wording 99" in answer.text) == (422, True)
    assert checker.read(f"/topics/{topic}/history") == before


def taught(checker, topic):
    with checker.system.database.read() as session:
        member = session.scalars(select(Member).filter_by(topic_id=topic, user_id=checker.id)).one()
        snapshot = take_snapshot(session, member)
    return snapshot.labels, list(snapshot.finished)


def test_only_current_work_teaches_and_counts_as_finished(checker, topic, document):
    def finished():
        return checker.read(f"/documents/{document}")["state"], checker.read(f"/topics/{topic}")["progress"][
            "finished"
        ]

    checker.finish(document)
    reword(checker, topic)
    assert (taught(checker, topic), finished()) == (({}, []), ("reading", 0))
    checker.ok("POST", f"/documents/{document}/finish", json={"wording": 1})
    assert finished() == ("reading", 0)

    checker.label(document, 4)
    checker.finish(document)
    # The finish would teach that the unconfirmed sentence is no evidence.
    assert (taught(checker, topic), finished()) == (({document: {4: True}}, []), ("finished", 1))
    checker.label(document, 1, stance="supports", note="Private note")
    assert taught(checker, topic) == ({document: {1: True, 4: True}}, [document])


def test_a_withdrawn_source_neither_counts_nor_teaches_until_it_is_restored(system, checker, topic, document):
    colleague, other = checker.invite(topic), checker.add(topic, ["Arrivals fell.", "Fares rose."])
    checker.label(other, 0)
    checker.finish(document)

    def after(method, **options):
        system.forget_jobs()
        colleague.ok(method, f"/documents/{document}/withdraw", **options)
        [progress] = [each["progress"] for each in checker.read("/topics")["items"]]
        counts = [progress[name] for name in ("documents", "finished", "evidence")]
        return counts, taught(checker, topic), len(system.jobs(Kind.TRAIN))

    assert after("POST", json={"reason": "Forged"}) == ([1, 0, 1], ({other: {0: True}}, []), 1)
    assert after("DELETE") == ([2, 1, 2], ({document: {1: True}, other: {0: True}}, [document]), 1)


def test_a_storys_count_of_sources_leaves_out_a_withdrawn_one(checker):
    story = f"/stories/{checker.ok('POST', '/stories', json={'title': 'A speech'})['id']}"
    topic = checker.ok("POST", f"{story}/claims", json={"claim": CLAIM})["id"]
    checker.add(topic, ["Fares rose."])
    checker.ok("POST", f"/documents/{checker.add(topic)}/withdraw", json={"reason": "Forged"})

    assert checker.read(story)["sources"] == 1


def test_a_conclusion_from_an_old_view_conflicts(checker, topic, document):
    late = checker.patch(f"/topics/{topic}/me", json={"conclusion": "It fails.", "seen_conclusion": ""})

    assert late.status_code == 409
    assert checker.read(f"/topics/{topic}")["conclusion"] == "It holds."


def test_the_history_has_each_change_once_and_no_note(checker, topic, document):
    colleague = checker.invite(topic)
    checker.label(document, 1, stance="supports", note="Only the note changes")
    assert (
        checker.put(f"/documents/{document}/labels/1", json={"evidence": False, "revision": 0}).status_code
        == 409
    )
    for _ in range(2):
        colleague.ok("PATCH", f"/documents/{document}", json={"title": "Bulletin"})
        checker.ok("PATCH", f"/topics/{topic}", json={"claim": REWORDED, "speaker": "The mayor"})
    early = checker.read(f"/topics/{topic}/history", limit=3)
    checker.ok("DELETE", f"/documents/{document}")

    history = checker.read(f"/topics/{topic}/history")

    entries = history["items"]
    assert " ".join(entry["kind"] for entry in entries) == (
        "claim source label conclusion verdict team source_details claim_details claim source"
    )
    assert [entry["by"] for entry in entries].index(colleague.name) == 6
    assert (entries[-2]["before"]["claim"], entries[-2]["after"]["claim"]) == (CLAIM, REWORDED)
    assert (entries[-1]["before"]["title"], entries[-1]["after"]) == ("(erased)", None)
    assert (early["items"][2]["sentence"], early["items"][2]["after"]["stance"]) == (REPORT[1], "supports")
    assert checker.read(early["next"].removeprefix("/api/v1"))["items"] == entries[3:6]
    assert "note" not in json.dumps(history).lower()
    assert history["since"] is None


@pytest.mark.parametrize("date", ["31.3.2019", "2019-02-30", "20190331", "2019-3"])
def test_a_claims_date_is_iso_8601(checker, date):
    assert "2019-03-31" in checker.post("/topics", json={"claim": CLAIM, "date": date}).json()["detail"]


def test_adding_a_member_again_changes_their_role_only_if_allowed(checker, topic):
    colleague = checker.invite(topic, "viewer")
    path, body = f"/topics/{topic}/members", {"name": colleague.name}

    assert "as viewer" in checker.post(path, json=body | {"change_role": False}).json()["detail"]
    assert checker.ok("POST", path, json=body)["role"] == "editor"


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [answer.status_code for answer in pool.map(lambda call: call(), calls)]


def test_a_claim_change_racing_a_deletion_or_a_model_change_is_sound(checker):
    other_model = "bilstm-direct"
    for _ in range(8):
        path = f"/topics/{checker.topic()}"

        def change(path=path, **body):
            return lambda: checker.patch(path, json=body)

        assert at_once(change(claim=REWORDED), change(model=other_model)) == [200, 200]
        topic = checker.read(path)
        assert (topic["claim"], topic["model"]) == (REWORDED, other_model)
        assert at_once(change(claim=CLAIM), lambda path=path: checker.delete(path)) in (
            [200, 204],
            [404, 204],
        )
