import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_mark, expect_saved, press, sentence, write_note
from tests.support.desk_texts import ARTICLE, CLAIM
from tests.support.relay import Relay
from tests.support.stack import eventually

IS_KEPT = "async (path) => Boolean(await caches.match(path))"
WRITES = re.compile(r"/labels/\d+")


class HangingRelay(Relay):
    """Can also take connections and never answer, as a frozen gateway does."""

    _hangs = False

    def hang(self):
        self.cut()
        self._hangs = True

    def mend(self):
        self._hangs = False
        self.cut()
        super().mend()

    def _connect(self, client):
        return self._open.append(client) if self._hangs else super()._connect(client)


@pytest.fixture
def relay(live):
    with HangingRelay(live.port) as running:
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
    assert not page.evaluate(IS_KEPT, f"/documents/{document}/compact")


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


@pytest.mark.long
def test_a_reload_while_the_gateway_hangs_leads_to_the_kept_documents(new_checker, relay):
    checker = new_checker(url=relay.url, service_workers="allow").sign_in()
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    checker.read(document)
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    eventually(
        lambda: page.evaluate(IS_KEPT, "/") and page.evaluate(IS_KEPT, f"/documents/{document}/labels")
    )
    checker.visit("/")

    relay.hang()
    page.reload()
    click(page, ARTICLE["title"], "link")
    expect(sentence(page, 0)).to_be_focused()
    press(page, "s")
    expect(page.locator(".saving")).to_have_text("Offline · 1 unsaved")

    relay.mend()
    expect_saved(page)
    assert checker.labels(document) == {0: (True, "supports", None)}


@pytest.mark.parametrize(("choice", "evidence"), [("not saved", False), ("saved", True)])
def test_a_clash_reads_the_same_in_every_window_and_loses_no_note(checker, choice, evidence):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    first, second = checker.page, checker.context.new_page()
    checker.read(document)
    checker.read(document, page=second)
    checker.context.route("**/labels**", lambda route: route.abort())
    checker.context.route(WRITES, lambda route: route.abort())
    press(first, "r")
    # The other window sees it at once, and so builds on it.
    expect_mark(second, 0, "rejected")
    write_note(second, "A later thought.")
    press(second, "j s")
    checker.api.put(f"/documents/{document}/labels/0", json={"evidence": True, "note": "From the phone."})
    checker.context.unroute_all()

    for page in (first, second):
        expect(page.locator(".version")).to_contain_text(
            [
                "Saved: Accepted, with the note “From the phone.”",
                "Not saved: Rejected, with the note “A later",
            ]
        )
    eventually(lambda: 1 in checker.labels(document))
    click(first, f"Keep the label that is {choice}")
    for page in (first, second):
        expect_saved(page)
        expect(sentence(page, 0)).to_have_class("accepted noted" if evidence else "rejected noted")
    kept, _, note = checker.labels(document)[0]
    assert (kept, sorted(note.split("\n\n"))) == (evidence, ["A later thought.", "From the phone."])


def test_what_release_0_1_0_left_in_the_outbox_is_delivered(checker):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    checker.api.put(f"/documents/{document}/labels/2", json={"evidence": False})
    accepted, rejected = ({"evidence": each, "stance": None, "note": None} for each in (True, False))
    changes = [
        {"index": 1, "before": None, "after": accepted},
        {"index": 1, "before": accepted, "after": accepted | {"stance": "supports", "note": "Kept."}},
        {"index": 2, "before": rejected, "after": None},
        # Two of its windows could label one sentence unaware of each other.
        {"index": 4, "before": None, "after": accepted},
        {"index": 4, "before": None, "after": rejected},
        {"index": 4, "before": accepted, "after": accepted | {"note": "Later."}},
        {"before": "reading", "after": "finished"},
    ]
    page = checker.page
    for order, change in enumerate(changes):
        key = f"evidesk:{checker.id}:{checker.name}:outbox:1-2-3-{order}"
        entry = {"documentId": document, "text": "A sentence.", **change, "order": order, "key": key}
        page.evaluate("(entry) => localStorage.setItem(entry.key, JSON.stringify(entry))", entry)
    page.reload()

    expect(page.locator(".version")).to_contain_text(["Saved: Accepted", "Not saved: Rejected"])
    click(page, "Keep the label that is saved")
    expect_saved(page)
    assert checker.labels(document) == {1: (True, "supports", "Kept."), 4: (True, None, "Later.")}
    assert checker.get(f"/documents/{document}")["state"] == "finished"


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
    page.route(WRITES, lambda route: route.abort())
    press(page, "a")
    checker.api.delete(f"/documents/{gone}")
    expect(page.get_by_role("heading", name="This source was removed")).to_be_visible()
    page.unroute(WRITES)
    expect(page.locator(".conflict")).to_contain_text("Its source has been removed")
    checker.read(other, at=1)
    press(page, "a")
    eventually(lambda: checker.labels(other) == {1: (True, None, None)})
    click(page, "Discard")
    expect_saved(page)
    expect_mark(page, 1, "accepted")
    press(page, "u u")
    expect(page.locator("#toast")).to_contain_text("can’t be undone, since its source has been removed")
