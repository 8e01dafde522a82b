"""Who signed what: confirmed verdicts, changes during a review, and corrections that come back."""

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import text

from evidesk.jobs.queue import Kind
from evidesk.storage.migrate import alembic_config


@pytest.fixture
def topic(checker):
    topic = checker.topic("The laser gives 5 mW")
    verdict(checker, topic)
    return topic


@pytest.fixture
def editor(checker, topic):
    return checker.invite(topic)


def verdict(checker, topic, rating="True"):
    return checker.ok("PUT", f"/topics/{topic}/verdict", json={"rating": rating})


def reword(checker, topic):
    return checker.ok("PATCH", f"/topics/{topic}", json={"claim": "The laser gives 5 MW"})


def step(checker, topic, action, **fields):
    return checker.post(f"/topics/{topic}/reviews", json={"action": action, **fields})


def approve(submitter, approver, topic):
    step(submitter, topic, "submit")
    return step(approver, topic, "approve").raise_for_status()


def seen(checker, topic, *fields):
    view = checker.read(f"/topics/{topic}")
    return tuple(view[field] for field in fields)


@pytest.mark.parametrize("author_approves", [False, True])
def test_confirming_a_verdict_does_not_make_one_its_author(checker, editor, topic, author_approves):
    reword(checker, topic)
    confirmed = verdict(editor, topic)
    approve(*((editor, checker) if author_approves else (checker, editor)), topic)

    assert (confirmed["by"], confirmed["confirmed_by"]) == (checker.name, editor.name)
    for format in ("html", "md"):
        report = checker.get(f"/topics/{topic}/editions/1?format={format}").text
        assert f"Written by {checker.name}, confirmed by {editor.name}." in report
        assert ("who also wrote the verdict" in report) is author_approves
    assert checker.read(f"/topics/{topic}/history")["items"][-1]["after"]["own_work"] is author_approves
    changed = verdict(editor, topic, "False")
    assert (changed["by"], changed["confirmed_by"]) == (editor.name, None)


def test_a_change_of_case_ends_an_approval(checker, editor, topic):
    approve(checker, editor, topic)

    view = reword(checker, topic)

    assert (view["status"], view["verdict"]["outdated"]) == ("draft", True)


@pytest.mark.parametrize("swap", ["verdict", "claim"])
def test_a_swapped_verdict_or_claim_has_to_be_submitted_again(checker, editor, topic, swap):
    step(checker, topic, "submit")
    if swap == "claim":
        reword(checker, topic)
    verdict(checker, topic, "True" if swap == "claim" else "False")

    for revision in (None, editor.read(f"/topics/{topic}/evidence")["revision"]):
        assert step(editor, topic, "approve", revision=revision).status_code == 409
    assert approve(checker, editor, topic).json()["edition"] == 1


@pytest.mark.parametrize("looks", [False, True])
def test_later_evidence_is_approved_only_if_submitted_or_seen(checker, editor, topic, looks):
    document = checker.add(topic)
    step(checker, topic, "submit")
    checker.label(document, 1)
    assert "since it was submitted" in step(editor, topic, "approve").json()["detail"]

    if not looks:
        step(checker, topic, "submit")
    revision = editor.read(f"/topics/{topic}/evidence")["revision"] if looks else None

    assert step(editor, topic, "approve", revision=revision).json()["edition"] == 1


def test_a_needless_correction_goes_back_to_its_edition(checker, editor, topic):
    approve(checker, editor, topic)
    step(checker, topic, "submit", comment="A typo.")

    for _ in range(2):
        assert step(editor, topic, "return", comment="No need.").json() == {
            "status": "approved",
            "edition": 1,
        }

    assert seen(checker, topic, "returned", "waits_for_me", "correction") == (False, False, "A typo.")
    verdict(checker, topic, "False")
    assert seen(checker, topic, "status", "correction") == ("draft", None)


def test_a_returned_correction_goes_on_with_its_text(checker, editor, topic):
    approve(checker, editor, topic)
    verdict(checker, topic, "False")
    step(checker, topic, "submit", comment="We misread the unit.")
    step(editor, topic, "return", comment="Say more.")
    assert seen(checker, topic, "returned", "review_comment") == (True, "Say more.")

    approve(checker, editor, topic)

    assert checker.read(f"/topics/{topic}/editions")["items"][1]["correction"] == "We misread the unit."


@pytest.mark.parametrize(("rating", "status"), [("True", "approved"), ("False", "draft")])
def test_a_dropped_correction_is_approved_only_with_its_editions_verdict(
    checker, editor, topic, rating, status
):
    approve(checker, editor, topic)
    checker.add(topic)
    verdict(checker, topic, rating)
    step(checker, topic, "submit", comment="A new source.")
    assert step(checker, topic, "drop").status_code == 409
    step(editor, topic, "return", comment="No need.")

    step(checker, topic, "drop")

    assert seen(checker, topic, "status", "waits_for_me", "correction") == (status, False, None)


def test_the_upgrade_mends_what_0_2_0_stored(checker, editor, topic, system):
    checker.label(checker.add(topic), 1)
    approve(checker, editor, topic)
    reword(checker, topic)
    step(checker, topic, "submit", comment="We misread the unit.")
    confirmed = verdict(editor, topic)
    system.forget_jobs()

    with system.database.write() as session:
        for as_in_0_2_0 in (
            "verdicts SET user_id = confirmer_id, at = confirmed_at, confirmer_id = NULL",
            "reviews SET status = 'review', correction = NULL",
        ):
            session.execute(text(f"UPDATE {as_in_0_2_0} WHERE topic_id = {topic}"))
        scripts = ScriptDirectory.from_config(alembic_config(session.connection())).walk_revisions()
        [migration] = [each.module for each in scripts if each.path.endswith("_confirmations.py")]
        with Operations.context(MigrationContext.configure(session.connection())):
            migration.mend_rows()

    mended, status, correction = seen(checker, topic, "verdict", "status", "correction")
    assert (mended["by"], mended["confirmed_by"]) == (checker.name, editor.name)
    assert mended["at"] < mended["confirmed_at"] == confirmed["confirmed_at"]
    assert (status, correction) == ("draft", "We misread the unit.")
    assert checker.read(f"/topics/{topic}/model")["state"] == "queued"
    assert {job.queue for job in system.jobs(Kind.TRAIN)} == {"train"}
