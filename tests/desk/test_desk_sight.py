"""A key acts on what the checker sees."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_mark, expect_saved, press, script_suggestions, sentence
from tests.support.desk_texts import ARTICLE, ARTICLE_SENTENCES, CLAIM, LETTER, long_text
from tests.support.stack import eventually

UNCOVERED = """(node) => [...node.getClientRects()].every(({x, y, width, height}) =>
    node.contains(document.elementFromPoint(x + width / 2, y + height / 2)))"""


def sift(checker, topic):
    eventually(lambda: not checker.get(f"/topics/{topic}/sift")["stale"])
    checker.visit(f"/topics/{topic}/sift")
    current = checker.page.locator(".around [aria-current]")
    expect(current).to_be_visible()
    return current


def index_of(current):
    return int(current.get_attribute("data-sentence").partition("/")[2])


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (360, 640)])
def test_the_sifted_sentence_and_the_buttons_are_in_view_under_any_notices(new_checker, live, width, height):
    live.notices = {name: f"The {name} is down. {'It will be back. ' * 4}" for name in "abcde"}
    checker = new_checker(viewport={"width": width, "height": height}).sign_in()
    wordy = "wrote down, as keepers had done before him for more than a hundred years, with great care,"
    topic, _ = checker.new_topic(CLAIM, {"text": long_text(10).replace("wrote down", wordy)})
    page, current = checker.page, sift(checker, topic)
    expect(page.locator("#notices")).to_contain_text("5 services are down")
    assert page.locator("#tray").bounding_box()["height"] < height / 4
    for keys in ("r", "n", "k", "j j", "n", "r"):
        press(page, keys)
        assert current.evaluate(UNCOVERED), keys
        expect(page.get_by_role("button", name="Supports")).to_be_in_viewport(ratio=1)


def test_in_sifting_undo_acts_before_the_next_key_and_keeps_to_its_topic(checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    other, _ = checker.new_topic("Rents rose", LETTER)
    page, current = checker.page, sift(checker, topic)
    first, held = index_of(current), []
    page.route("**/api/**", lambda route: held.append(route))
    press(page, "r u s")
    expect(page.locator("#toast")).to_contain_text(f"“{ARTICLE_SENTENCES[first]}” is now: no label")
    page.unroute_all()
    expect_saved(page)
    assert checker.labels(document) == {first: (True, "supports", None)}

    press(page, "u Shift+U")
    expect(page.locator("#toast")).to_contain_text("Redone")
    sift(checker, other)
    press(page, "u")
    expect(page.locator("#toast")).to_contain_text("Nothing to undo")
    expect_saved(page)
    assert checker.labels(document) == {first: (True, "supports", None)}


def test_sifting_shows_labels_whole_follows_another_tab_and_says_when_it_is_offline(checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    labels = {
        0: {"evidence": False, "context": True, "note": "Ask"},
        2: {"evidence": True, "stance": "supports"},
    }
    for index, label in labels.items():
        checker.api.put(f"/documents/{document}/labels/{index}", json=label).raise_for_status()
    page, current = checker.page, sift(checker, topic)
    shown = page.locator(".sifted")
    page.locator(f"[data-sentence='{document}/0']").click()
    expect(shown).to_contain_text("Kept as context")
    expect(shown.locator(".note")).to_have_text("Ask")
    press(page, "j j")
    expect(shown.locator(".facts")).to_contain_text("Supports")

    click(page, "Repeat")
    expect_saved(page)
    checker.api.put(f"/documents/{document}/labels/2", json={"evidence": True, "stance": "contradicts"})
    expect(current).to_have_class("contradicts")
    press(page, "y k k")
    click(page, "Clear")
    expect(page.locator("#toast")).to_contain_text("its note are cleared")
    expect_saved(page)
    assert checker.labels(document) == {2: (False, None, None)}

    checker.context.set_offline(True)
    press(page, "n r r r r r")
    expect(shown).to_contain_text(re.compile("You skipped"))
    click(page, "Go back to them")
    press(page, "r")
    expect(shown).to_contain_text("when the connection is back")


def test_keys_straight_after_an_undo_into_another_document_label_nothing(checker):
    _, [first, second] = checker.new_topic(CLAIM, ARTICLE, LETTER)
    checker.api.put(f"/documents/{second}/labels/0", json={"evidence": True})
    page = checker.page
    page.evaluate("() => { performance.now = () => 0; }")
    checker.read(first)
    press(page, "d")
    expect_mark(page, 0, "accepted")
    page.evaluate("() => [...'ur'].forEach((key) => dispatchEvent(new KeyboardEvent('keydown', {key})))")
    expect(sentence(page, 0)).to_contain_text("Gulls")
    expect_saved(page)
    assert (checker.labels(first), checker.labels(second)) == ({}, {0: (True, None, None)})


def test_a_selection_that_ends_outside_its_sentence_moves_the_cursor_there(checker):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    checker.read(document)
    box = sentence(page, 5).evaluate("node => [...node.getClientRects()].at(-1).toJSON()")
    page.mouse.move(box["right"] - 15, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["right"] + 25, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    press(page, "q")
    click(page, "Supports")
    expect_saved(page)
    assert checker.labels(document) == {5: (True, "supports", None)}
    expect(page.locator(".panel .quoted")).to_have_text("chapel.")


def test_a_dialog_that_is_taller_than_the_window_opens_at_its_top(checker):
    checker.page.set_viewport_size({"width": 360, "height": 640})
    click(checker.page, "What are you checking?", "heading")
    press(checker.page, "?")
    expect(checker.page.get_by_role("heading", name="Keys")).to_be_in_viewport()
    expect(checker.page.get_by_role("button", name="Close")).not_to_be_in_viewport()


def test_nothing_is_labelled_out_of_sight_or_quoted_unpicked(checker):
    _, [document] = checker.new_topic(CLAIM, {"text": long_text(40)})
    page = checker.page
    checker.read(document, at=1)
    click(page, "Quote")
    click(page.get_by_role("dialog"), "Quote")
    expect(page.get_by_role("dialog")).to_contain_text("Pick the words")
    press(page, "Escape")
    page.evaluate("scrollTo(0, 900)")
    press(page, "s")
    expect(sentence(page, 1)).to_be_in_viewport()
    expect(page.locator("#toast")).to_contain_text("nothing was changed")
    press(page, "j c")
    expect_saved(page)
    assert checker.labels(document) == {2: (True, "contradicts", None)}


def test_a_label_is_one_request_and_a_teammates_causes_no_ranking(checker, new_checker, live):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    mate, page, asked = new_checker(), checker.page, []
    checker.api.post(f"/topics/{topic}/members", json={"name": mate.name})
    eventually(lambda: not checker.get(f"/documents/{document}/suggestions")["stale"])
    live.held_kinds |= {"train"}
    # However slow this machine is, the label's answer then has the suggestions.
    scores = checker.get(f"/documents/{document}/suggestions?marked=true")
    page.route(
        re.compile(r"/labels/\d+"),
        lambda route: route.fulfill(json=route.fetch().json() | {"suggestions": scores}),
    )
    checker.read(document)
    # Events come in order, so once this one has been shown, so have all before it.
    comments = f"/documents/{document}/comments"
    mate.api.post(comments, json={"index": 5, "text": "Hm"})
    expect_mark(page, 5, "commented")
    page.on("request", lambda request: asked.append(re.sub(r".*/api/v1|\d+|\?.*", "", request.url)))

    press(page, "r")
    expect_saved(page)
    mate.api.put(f"/documents/{document}/labels/3", json={"evidence": True})
    mate.api.post(comments, json={"index": 4, "text": "Hm"})
    expect_mark(page, 4, "commented")
    assert sorted(path for path in asked if path != "/status") == [
        f"/documents//{name}" for name in ("comments", "labels/", "marks")
    ]


def test_finishing_offline_what_another_device_set_aside_asks(checker):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    script_suggestions(page, 6, {})
    checker.read(document)
    expect(page.locator(".tally")).to_contain_text("0 suggestions left")
    page.route("**/api/**", lambda route: route.abort())
    press(page, "f")
    checker.api.post(f"/documents/{document}/set-aside")
    page.unroute("**/api/**")

    expect(page.locator(".version")).to_contain_text(["Saved: Set aside", "Not saved: Finished"])
    assert checker.get(f"/documents/{document}")["state"] == "set_aside"
    click(page, "Keep the state that is not saved")
    expect_saved(page)
    assert checker.get(f"/documents/{document}")["state"] == "finished"
