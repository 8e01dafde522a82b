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
