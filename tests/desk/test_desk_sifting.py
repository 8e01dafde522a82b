import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_saved, press
from tests.support.stack import eventually

pytestmark = pytest.mark.slow

CLAIM = "Arrivals fell 12% in 2019"
REPORT = {
    "title": "Port report",
    "text": "The harbour opened in 1911. Arrivals were down twelve per cent in 2019. That was a record.\n\n"
    "The museum shop sells postcards.",
}
POST = {"title": "A post", "text": "A viral Facebook post claims that arrivals fell 12% in 2019."}


def test_sifting_by_keyboard_with_a_neighbour_an_undo_and_no_gateway(checker):
    topic, [document] = checker.new_topic(CLAIM, REPORT)
    eventually(lambda: not checker.get(f"/topics/{topic}/sift")["stale"])
    page, current = checker.page, checker.page.locator(".around [aria-current]")
    checker.visit(f"/topics/{topic}")
    expect(page.get_by_role("link", name="Sift them")).to_be_visible()
    press(page, "z")
    expect(current).to_contain_text("twelve per cent")
    expect(page.locator(".around p").first).to_contain_text("The harbour opened")

    press(page, "j a k s")
    expect(page.get_by_role("heading", name="2 found in 2 sentences judged")).to_be_visible()
    assert checker.labels(document) == {1: (True, "supports", None), 2: (True, None, None)}
    press(page, "u")
    expect(current).to_contain_text("twelve per cent")
    expect(page.get_by_role("heading", name="1 found in 1 sentence judged")).to_be_visible()

    checker.context.set_offline(True)
    press(page, "c r r")
    checker.context.set_offline(False)
    expect(page.get_by_text("Other sources may hold more")).to_be_visible()
    expect_saved(page)
    assert [label[:2] for label in checker.labels(document).values()] == [
        (False, None),
        (True, "contradicts"),
        (True, None),
        (False, None),
    ]


def test_an_adaptive_topic_is_offered_scout_which_folds_repeats(checker):
    topic, _ = checker.new_topic(CLAIM, REPORT, POST)
    checker.api.patch(f"/topics/{topic}", json={"model": "adaptive"}).raise_for_status()
    page = checker.page
    best = page.get_by_role("region", name="Best unread sentences")
    checker.visit(f"/topics/{topic}")
    expect(best.get_by_text("A viral Facebook post")).to_be_visible()

    click(page, "Use scout")

    expect(best.locator("details")).to_contain_text("A viral Facebook post")
    expect(best.locator("ol").first).to_contain_text("match")
    expect(best).not_to_contain_text("likely")
    expect(page.get_by_role("button", name="Use scout")).to_have_count(0)


def test_sifting_after_a_rewording_confirms_an_outdated_label_and_keeps_its_note(checker):
    topic, [document] = checker.new_topic(CLAIM, REPORT)
    label = {"evidence": True, "stance": "supports", "note": "Ring the port"}
    checker.api.put(f"/documents/{document}/labels/1", json=label).raise_for_status()
    checker.api.post(f"/documents/{document}/finish").raise_for_status()
    checker.api.patch(f"/topics/{topic}", json={"claim": "Arrivals were down 12% in 2019"}).raise_for_status()
    eventually(lambda: not checker.get(f"/topics/{topic}/sift")["stale"])
    page = checker.page
    checker.visit(f"/topics/{topic}/sift")
    expect(page.locator(".around [aria-current]")).to_contain_text("twelve per cent")

    press(page, "s")

    expect(page.get_by_role("heading", name="1 found in 1 sentence judged")).to_be_visible()
    [stored] = checker.get(f"/documents/{document}/labels")["items"]
    assert (stored["outdated"], stored["note"]) == (False, "Ring the port")
