import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_mark, expect_saved, press, sentence
from tests.support.desk_texts import ARTICLE, CLAIM, LETTER, ScriptedSuggestions, long_text
from tests.support.live_system import ENCODING
from tests.support.stack import eventually

BOXES = """() => [...document.querySelectorAll("[data-index]")].flatMap((node) => {
    const range = new Range();
    range.selectNodeContents(node);
    return [...range.getClientRects()].flatMap(({x, y, width}) => [x, y, width]);
})"""


def test_new_suggestions_neither_move_the_text_nor_overrule_a_decision(checker):
    _, [document] = checker.new_topic(CLAIM, {"text": long_text(40)})
    page = checker.page
    script = ScriptedSuggestions(page, 40, {1: 0.9, 2: 0.35})
    checker.read(document)
    expect_mark(page, 1, "strength-3")
    expect_mark(page, 2, "strength-1")
    before = page.evaluate(BOXES)
    press(page, "n r j j a")

    script.give(None, notice="The predictor is down.")
    expect(page.locator(".model")).to_contain_text("The predictor is down.")
    expect_mark(page, 2, "suggested")

    script.give({index: 0.9 for index in range(40) if index not in (2, 3)})
    expect(page.locator(".text .suggested")).to_have_count(37)
    expect(sentence(page, 1)).to_have_class("rejected")
    expect(sentence(page, 3)).to_have_class("accepted")
    assert page.evaluate(BOXES) == pytest.approx(before, abs=0.5)


def test_finishing_asks_first_opens_the_next_and_can_be_undone(checker):
    _, [article, letter] = checker.new_topic(CLAIM, ARTICLE, LETTER)
    page = checker.page
    ScriptedSuggestions(page, 6, {1: 0.9, 4: 0.5})
    checker.read(article)
    expect_mark(page, 1, "suggested")
    press(page, "n a f")
    expect(page.get_by_role("dialog")).to_contain_text("1 suggestion undecided")
    click(page, "Review them")
    expect(sentence(page, 4)).to_be_focused()

    def state(document):
        expect_saved(page)
        return checker.get(f"/documents/{document}")["state"]

    assert state(article) == "reading"
    press(page, "f Enter")
    expect(page.get_by_role("heading", name="A letter")).to_be_visible()
    assert state(article) == "finished"
    press(page, "d")
    expect(page.get_by_text("That was the last one")).to_be_visible()
    assert state(letter) == "set_aside"

    click(page.locator("#toast"), "Undo")
    expect(page.get_by_role("heading", name="A letter")).to_be_visible()
    press(page, "u")
    expect(sentence(page, 4)).to_be_focused()
    expect(page.locator(".tally")).to_have_text("1 suggestion left · 1 accepted")
    press(page, "u")
    assert (state(article), state(letter), checker.labels(article)) == ("reading", "reading", {})


def test_moving_on_and_asking_for_more(checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    ScriptedSuggestions(page, 6, {1: 0.9, 4: 0.5})
    checker.read(document)
    expect_mark(page, 1, "suggested")
    page.get_by_label("Go to the next after deciding").check()
    press(page, "n s c +")
    expect_saved(page)
    assert checker.labels(document) == {1: (True, "supports", None), 4: (True, "contradicts", None)}
    expect(page.get_by_role("slider")).to_have_value("1")
    eventually(lambda: checker.get(f"/topics/{topic}")["suggestion_level"] == 1)


def test_a_table_row_is_shown_under_its_headers(checker):
    topic, _ = checker.new_topic(CLAIM)
    table = b"Fares.\n\n| Year | Fare |\n|---|---|\n| 2018 | 25 |\n| 2019 | 28 |\n"
    added = checker.api.post(f"/topics/{topic}/documents", files={"file": ("fares.md", table)})
    page = checker.page
    checker.read(added.json()["items"][0]["id"], at=2)
    expect(page.locator(".text th")).to_have_text(["Year", "Fare"])
    press(page, "s b")
    expect(page.locator(".passage th, .passage td")).to_have_text(["Year", "Fare", "2019", "28"])


def test_five_thousand_sentences(checker, live):
    live.held_kinds |= ENCODING
    _, [document] = checker.new_topic(CLAIM, {"text": "It rained. We left.\n\n" * 2_500})
    page = checker.page
    ScriptedSuggestions(page, 5_000, {10: 0.9, 2_500: 0.9, 4_990: 0.9})
    checker.read(document, at=4_000)
    expect(sentence(page, 4_000)).to_be_in_viewport()
    expect(page.locator(".map .mark")).to_have_count(3)
    press(page, "n a")
    expect(sentence(page, 4_990)).to_be_in_viewport()
    page.locator(".map [data-sentence='2500']").click()
    expect(sentence(page, 2_500)).to_be_in_viewport()

    # After scrolling away, keys go on from what is on screen.
    page.evaluate("scrollTo(0, 0)")
    press(page, "n")
    expect(sentence(page, 10)).to_be_focused()
    eventually(lambda: checker.labels(document) == {4_990: (True, None, None)})


def test_a_search_hit_in_a_wide_table_is_scrolled_to(checker):
    topic, _ = checker.new_topic(CLAIM)
    rows = [[f"Heading{n}" for n in range(30)], ["---"] * 30, ["nothing"] * 29 + ["zebra"]]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    checker.api.post(f"/topics/{topic}/documents", files={"file": ("wide.md", table.encode())})
    checker.visit(f"/topics/{topic}?q=zebra")
    checker.page.locator(".results .found").click()
    expect(checker.page.get_by_role("cell", name="zebra")).to_be_in_viewport()
