"""The main flow in the stock Firefox, which Playwright drives by WebDriver BiDi."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS, click, expect_mark, expect_saved, press, write_note
from tests.support.desk_texts import ARTICLE, ARTICLE_SENTENCES, CLAIM
from tests.support.needs import program


@pytest.fixture(scope="module")
def browser():
    firefox = program("firefox-esr", "firefox")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)


def test_from_a_claim_through_the_reader_and_sifting_to_the_board(checker):
    page = checker.page
    page.get_by_label("Claim").fill(CLAIM)
    click(page, "Start a topic")
    page.get_by_label("Paste links").fill(ARTICLE["text"])
    press(page, "Control+Enter")
    expect(page.get_by_text("6 sentences")).to_be_visible()
    click(page, "Read next")
    expect_mark(page, 1, "suggested")

    press(page, "j r u s")
    write_note(page, "Ask the operator.")
    press(page, "z")
    current = page.locator(".around [aria-current]")
    rejected = ARTICLE_SENTENCES.index(current.text_content())
    press(page, "r b")

    expect(page.get_by_role("region", name="Supports").locator("blockquote")).to_have_text(
        ARTICLE_SENTENCES[1]
    )
    expect_saved(page)
    [topic] = checker.get("/topics")["items"]
    [document] = checker.get(f"/topics/{topic['id']}/documents")["items"]
    assert checker.labels(document["id"]) == {
        1: (True, "supports", "Ask the operator."),
        rejected: (False, None, None),
    }
