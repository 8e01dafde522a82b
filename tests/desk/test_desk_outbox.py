import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_mark, expect_saved, press, sentence
from tests.support.desk_texts import ARTICLE, CLAIM
from tests.support.relay import Relay
from tests.support.stack import eventually

IS_KEPT = "async (path) => Boolean(await caches.match(path))"
WRITES = re.compile(r"/labels/\d+")


@pytest.fixture
def relay(stack):
    with Relay(stack.port) as running:
        yield running


def test_an_outage_in_mid_document_with_a_reload(new_checker, relay):
    checker = new_checker(url=relay.url, service_workers="allow").sign_in()
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    checker.read(document)
    press(page, "r")
    expect_saved(page)
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    eventually(
        lambda: page.evaluate(IS_KEPT, "/") and page.evaluate(IS_KEPT, f"/documents/{document}/labels")
    )

    relay.cut()
    press(page, "j a s j a x j j c d")
    expect(page.locator(".saving")).to_have_text("Offline · 6 unsaved")
    expect(page.get_by_text("your labels are kept in this browser")).to_be_visible()
    page.reload()
    expect(sentence(page, 0)).to_have_class("rejected")
    expect(sentence(page, 1)).to_have_class("supports unsaved")
    expect(page.locator(".tally")).to_have_text("Set aside · 2 accepted")
    assert checker.labels(document) == {0: (False, None, None)}

    relay.mend()
    expect_saved(page)
    expect(sentence(page, 1)).to_have_class("supports")
    assert checker.labels(document) == {
        0: (False, None, None),
        1: (True, "supports", None),
        4: (True, "contradicts", None),
    }
    assert checker.get(f"/documents/{document}")["state"] == "set_aside"

    checker.visit("/account")
    click(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert not page.evaluate(IS_KEPT, f"/documents/{document}")


def test_a_write_whose_answer_was_lost_is_no_conflict(checker):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    checker.read(document)

    def deliver_and_hang_up(route):
        checker.api.put(f"/documents/{document}/labels/0", json=route.request.post_data_json)
        route.abort()

    page.route(WRITES, deliver_and_hang_up, times=1)
    press(page, "a s")
    expect_saved(page)
    assert checker.labels(document) == {0: (True, "supports", None)}


@pytest.mark.parametrize(("choice", "evidence"), [("Keep this one", False), ("Use the other", True)])
def test_a_conflict_with_another_tab_is_shown(checker, choice, evidence):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    first, second = checker.page, checker.context.new_page()
    checker.read(document)
    checker.read(document, page=second)
    press(first, "a")
    expect_saved(first)

    press(second, "r j s")
    expect(second.locator(".trouble")).to_contain_text(re.compile("Here: Rejected.*There: Accepted"))
    eventually(lambda: checker.labels(document) == {0: (True, None, None), 1: (True, "supports", None)})
    click(second, choice)
    expect_saved(second)
    expect(sentence(second, 0)).to_have_class("accepted" if evidence else "rejected")
    assert checker.labels(document)[0] == (evidence, None, None)


def test_unsaved_labels_wait_for_their_own_account(checker, new_checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    colleague = new_checker()
    checker.api.post(f"/topics/{topic}/members", json={"name": colleague.name})
    page = checker.page
    checker.read(document)
    page.route(WRITES, lambda route: route.abort())
    press(page, "s")
    checker.context.clear_cookies()
    page.unroute(WRITES)
    expect(page.get_by_text("Your login has ended")).to_be_visible()

    page.goto(colleague.sign_in_link())
    expect(page.get_by_role("link", name=colleague.name)).to_be_visible()
    checker.read(document, at=1)
    press(page, "r")
    expect_saved(page)
    assert (colleague.labels(document), checker.labels(document)) == ({1: (False, None, None)}, {})

    checker.sign_in()
    expect_saved(page)
    assert checker.labels(document) == {0: (True, "supports", None)}


def test_a_label_on_a_removed_document_is_reported_and_holds_up_no_other(checker):
    _, [gone, other] = checker.new_topic(CLAIM, ARTICLE, {"sentences": ["One.", "Two."]})
    page = checker.page
    checker.read(gone)
    checker.api.delete(f"/documents/{gone}")
    press(page, "a")
    expect(page.locator(".trouble")).to_contain_text(f"There is no document {gone}")
    checker.read(other, at=1)
    press(page, "a")
    eventually(lambda: checker.labels(other) == {1: (True, None, None)})
    click(page, "Discard")
    expect_saved(page)
    expect_mark(page, 1, "accepted")
