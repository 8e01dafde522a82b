"""What teammates do reaches the screen, and nothing that is left over undoes it."""

from playwright.sync_api import expect

from tests.support.browser import click, press
from tests.support.desk_texts import ARTICLE, CLAIM
from tests.support.stack import eventually
from tests.support.stories import SPEECH
from tests.support.system import REPORT


def new_story(checker, mate):
    story = f"/stories/{checker.api.post('/stories', json={'title': 'The speech'}).json()['id']}"
    checker.api.post(f"{story}/members", json={"name": mate.name}).raise_for_status()
    return story


def test_a_half_typed_verdict_is_only_offered_once_a_teammate_has_saved_theirs(checker, new_checker):
    topic, _ = checker.new_topic(CLAIM)
    mate, page = new_checker(), checker.page
    checker.api.post(f"/topics/{topic}/members", json={"name": mate.name})
    checker.visit(f"/topics/{topic}/evidence")
    click(page, "Give a verdict")
    page.get_by_label("Summary").fill("Half a")
    page.reload()
    mate.api.put(f"/topics/{topic}/verdict", json={"rating": "True", "summary": "Theirs."}).raise_for_status()

    click(page, "Change the verdict")
    expect(page.get_by_label("Summary")).to_have_value("Theirs.")
    expect(page.locator(".leftover")).to_contain_text("Half a")
    click(page, "Use mine instead")
    expect(page.get_by_label("Summary")).to_have_value("Half a")


def test_a_half_typed_correction_does_not_replace_the_one_that_is_submitted_next(checker, new_checker):
    topic, _ = checker.new_topic(CLAIM)
    mate, page, path = new_checker(), checker.page, f"/topics/{topic}"
    checker.api.post(f"{path}/members", json={"name": mate.name})
    mate.api.put(f"{path}/verdict", json={"rating": "False"})

    def review(who, action, **fields):
        who.api.post(f"{path}/reviews", json={"action": action, **fields}).raise_for_status()

    review(mate, "submit")
    review(checker, "approve")
    review(mate, "submit", comment="A typo.")
    checker.visit(f"{path}/evidence")
    click(page, "Approve")
    field = page.get_by_label("What was wrong in edition 1?")
    field.fill("Half a")
    review(mate, "return")
    review(mate, "submit", comment="The year was wrong.")
    page.reload()

    click(page, "Approve")
    expect(field).to_have_value("The year was wrong.")
    expect(page.locator(".leftover")).to_contain_text("Half a")


def test_a_revision_that_cuts_an_earlier_sentence_leaves_the_cursor_and_the_dialog(checker, new_checker):
    mate, page = new_checker(), checker.page
    story = new_story(checker, mate)
    checker.api.post(f"{story}/draft", json={"text": SPEECH})
    checker.visit(story)
    page.locator(".line", has_text="We worked hard").click()
    press(page, "w")
    page.get_by_label("Claims, one a line").fill("The council worked hard.")

    mate.api.post(f"{story}/draft", json={"text": SPEECH.replace("Good evening, everyone. ", "")})
    expect(page.locator(".lines")).not_to_contain_text("Good evening")
    expect(page.locator(".line[aria-current]")).to_contain_text("We worked hard")
    press(page, "Enter")

    expect(page.locator(".line[aria-current]")).to_contain_text("The council worked hard")
    [claim] = checker.get(f"{story}/checklist")["items"]
    assert (claim["statement"]["sentence"], claim["statement"]["text"]) == (1, "We worked hard.")


def test_joining_rejoining_and_a_dispute_show_without_a_reload(checker, new_checker):
    owner, page = new_checker(), checker.page
    story = new_story(owner, checker)
    owner.api.post(f"{story}/documents", json={"sentences": REPORT})
    topic = owner.api.post(f"{story}/claims", json={"claim": "Arrivals fell 12%"}).json()["id"]
    click(page, "The speech", "link")
    expect(page.locator(".line")).to_be_focused()
    owner.api.delete(f"{story}/members/{checker.id}").raise_for_status()
    expect(page.get_by_text("You were taken off its team")).to_be_visible()
    owner.api.post(f"{story}/members", json={"name": checker.name})

    passage = page.locator(".passages > li", has_text=REPORT[1])
    click(passage, "Supports")
    [document] = owner.get(f"/topics/{topic}/documents")["items"]
    owner.api.put(f"/documents/{document['id']}/labels/1", json={"evidence": True, "stance": "contradicts"})
    expect(passage).to_contain_text(f"{owner.name}: contradicts")


def test_a_disabled_reviewer_shows_without_a_reload(checker, new_checker):
    topic, _ = checker.new_topic(CLAIM)
    mate, admin, page = new_checker(), new_checker(admin=True), checker.page
    checker.api.post(f"/topics/{topic}/members", json={"name": mate.name})
    checker.api.put(f"/topics/{topic}/verdict", json={"rating": "False"})
    checker.api.post(f"/topics/{topic}/reviews", json={"action": "submit", "reviewer": mate.name})
    checker.visit(f"/topics/{topic}/evidence")
    expect(page.locator(".verdict")).to_contain_text(f"Waits for {mate.name}")
    admin.api.patch(f"/users/{mate.id}", json={"disabled": True}).raise_for_status()
    expect(page.locator(".verdict")).to_contain_text("Waits for you")


def test_search_results_follow_a_withdrawal_and_wait_for_a_busy_predictor(checker, live):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    eventually(lambda: not checker.get(f"/topics/{topic}/queue")["stale"])
    page, results = checker.page, checker.page.locator(".results")
    checker.visit(f"/topics/{topic}?q=choir")
    expect(results.locator(".found")).to_have_count(1)
    with live.hanging_predictor():
        page.get_by_label("Meaning").check()
        expect(results).to_have_text(
            "This search can’t be answered just now. The results will appear here when it can."
        )
    expect(results.locator(".found")).to_have_count(6)

    checker.visit("/search?q=choir")
    expect(results.locator(".found")).to_have_count(1)
    checker.api.post(f"/documents/{document}/withdraw", json={"reason": "Retracted."}).raise_for_status()
    expect(results).to_contain_text("Withdrawn")
