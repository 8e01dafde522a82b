"""An open page follows what happens elsewhere."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_mark, expect_saved, press, sentence
from tests.support.desk_texts import ARTICLE, CLAIM
from tests.support.stack import eventually

pytestmark = pytest.mark.long

COUNT_STREAMS = """window.streams = [];
window.EventSource = class extends EventSource { constructor(url) { super(url); streams.push(this); } };"""
OPEN_STREAMS = "streams.filter((stream) => stream.readyState !== EventSource.CLOSED).length"
EVERYTHING_HELD = """async () => {
    const cache = await caches.open("copies");
    const copies = await Promise.all((await cache.matchAll()).map((copy) => copy.text()));
    return JSON.stringify([copies, Object.values(localStorage), document.title, document.body.textContent]);
}"""


def test_tabs_share_one_stream_and_all_follow_it(checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    checker.context.add_init_script(COUNT_STREAMS)
    pages = [checker.context.new_page() for _ in range(3)]
    checker.page.close()
    for page in pages:
        checker.read(document, page=page)
    eventually(lambda: [page.evaluate(OPEN_STREAMS) for page in pages] == [0, 0, 1])
    pages.pop().goto("about:blank")

    checker.api.put(f"/documents/{document}/labels/1", json={"evidence": True, "stance": "supports"})
    checker.api.post(f"/documents/{document}/set-aside")
    checker.api.patch(f"/topics/{topic}", json={"claim": "Ferry fares fell"})
    for page in pages:
        expect(sentence(page, 1)).to_have_class("supports outdated")
        expect(page.locator(".tally")).to_have_text("Set aside · 1 accepted")
        expect(page.locator(".place")).to_have_text("Ferry fares fell")


@pytest.mark.parametrize(
    ("path", "reason"), [("", "An owner deleted it."), ("/members/{id}", "You were taken off its team.")]
)
def test_a_lost_topic_closes_and_its_words_are_erased(checker, new_checker, path, reason):
    owner = new_checker()
    topic, [document] = owner.new_topic(CLAIM, ARTICLE)
    _, [own] = checker.new_topic("Lamps burn oil", {"text": "They do."})
    owner.api.post(f"/topics/{topic}/members", json={"name": checker.name})
    page, tab = checker.page, checker.context.new_page()
    checker.visit(f"/topics/{topic}/sources", tab)
    expect(tab.get_by_role("heading", name=CLAIM)).to_be_visible()
    checker.read(own)
    checker.read(document, at=1)
    checker.context.route("**/labels/*", lambda route: route.abort())
    press(page, "s e")
    page.get_by_label("Your note").fill("Ferry thoughts")
    assert "Ferry" in page.evaluate(EVERYTHING_HELD)

    owner.api.delete(f"/topics/{topic}{path.format(id=checker.id)}").raise_for_status()

    for each in (page, tab):
        expect(each.get_by_text(reason)).to_be_visible()
    eventually(lambda: "Ferry" not in page.evaluate(EVERYTHING_HELD))
    assert "They do." in page.evaluate(EVERYTHING_HELD)
    expect(page.locator(".saving")).to_contain_text("All saved")


def test_a_browser_that_was_closed_erases_a_deleted_topic_when_it_opens(checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    checker.read(document)
    eventually(lambda: "Gulls" in page.evaluate(EVERYTHING_HELD))
    page.goto("about:blank")
    checker.api.delete(f"/topics/{topic}")

    checker.visit(f"/topics/{topic}")
    expect(page.get_by_text("This topic may have been deleted")).to_be_visible()
    eventually(lambda: "Ferry" not in page.evaluate(EVERYTHING_HELD))


def test_a_reworded_claims_stance_is_confirmed_by_the_same_key(checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    checker.read(document, at=1)
    press(page, "s")
    expect_saved(page)
    checker.api.patch(f"/topics/{topic}", json={"claim": "Ferry fares fell"})
    expect(page.locator(".panel")).to_contain_text("earlier wording")
    expect(page.locator(".place")).to_have_text("Ferry fares fell")

    for key, outdated in [("s", False), ("u", True)]:
        press(page, key)
        expect_saved(page)
        [label] = checker.get(f"/documents/{document}/labels")["items"]
        assert (label["stance"], label["outdated"]) == ("supports", outdated)
    expect_mark(page, 1, "outdated")


def test_a_member_is_told_of_an_admins_token_but_not_of_their_own_link(checker, new_checker):
    admin, page = new_checker(admin=True), checker.page
    admin.api.post(f"/users/{checker.id}/tokens", json={})
    expect(page.locator("#admin-notice p")).to_have_text(
        f"{admin.name} made an API token for your account. See your account"
    )
    click(page, "See your account", "link")
    expect(page.get_by_role("region", name="What admins have done").locator("li")).to_have_count(3)
    click(page.locator("#admin-notice"), "Dismiss")
    expect(page.locator("#admin-notice")).to_be_empty()


def test_a_sign_in_link_sets_a_forgotten_password(new_checker):
    checker = new_checker()
    checker.api.put("/me/password", json={"password": "long since forgotten"})
    page = checker.sign_in().page
    click(page, checker.name, "link")
    page.get_by_label("New password").fill("a new pass phrase")
    click(page, "Save password")
    expect(page.get_by_label("Current password")).to_be_visible()
