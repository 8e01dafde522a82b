import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_saved, press, sentence
from tests.support.desk_texts import ARTICLE, CLAIM
from tests.support.stack import eventually

pytestmark = pytest.mark.long


def test_labelling_goes_on_under_a_notice_while_the_predictor_hangs(checker, live):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    live.notices["predictor"] = "The predictor is down."
    with live.hanging_predictor():
        eventually(lambda: not all(part["up"] for part in checker.get("/status")["parts"]))
        checker.visit(f"/documents/{document}?at=0")
        page.reload()
        expect(page.locator("#notices")).to_contain_text("The predictor is down")
        expect(sentence(page, 0)).to_be_focused()
        press(page, "j a")
        expect_saved(page)
        assert checker.labels(document) == {1: (True, None, None)}
        click(page, "Dismiss: The predictor")
        expect(page.locator("#notices")).not_to_contain_text("The predictor is down")
    expect(page.locator(".model")).to_contain_text("up to date")


def test_a_new_model_does_not_show_the_old_ones_version_while_it_learns(checker, live):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    checker.api.put(f"/documents/{document}/labels/1", json={"evidence": True})
    page, state = checker.page, checker.page.get_by_role("region", name="Your model")
    checker.visit(f"/topics/{topic}/model")
    expect(state).to_contain_text("scout · version 1 · up to date")
    live.held_kinds |= {"train"}
    page.get_by_role("radio", name=re.compile("^adaptive")).check()
    click(page, "Use this model")
    expect(state).to_contain_text("adaptive · version 0 · learning")


def test_a_page_that_lost_one_of_its_files_says_what_to_do(new_checker):
    checker = new_checker()
    checker.page.route("**/core/store.js", lambda route: route.abort(), times=1)
    checker.visit("/")
    expect(checker.page.get_by_text("reload the page")).to_be_visible()
    checker.page.reload()
    expect(checker.page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(checker.page.get_by_text("reload the page")).to_have_count(0)


def test_a_failed_training_shows_its_cause_and_can_be_tried_again(checker):
    topic, _ = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    state = checker.get(f"/topics/{topic}/model") | {"state": "failed", "error": "The disk is full."}
    page.route(f"**/api/v1/topics/{topic}/model", lambda route: route.fulfill(json=state))
    checker.visit(f"/topics/{topic}/model")
    expect(page.get_by_text("The disk is full.")).to_be_visible()
    with page.expect_response("**/model/retry") as retry:
        click(page, "Train again")
    assert retry.value.ok
