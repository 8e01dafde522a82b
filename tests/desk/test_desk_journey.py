import csv
import re

from playwright.sync_api import expect

from tests.support.browser import click, expect_mark, expect_saved, press, sentence
from tests.support.desk_texts import ARTICLE, ARTICLE_SENTENCES, CLAIM, LETTER
from tests.support.stack import eventually


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def first_word(page, index):
    """Playwright would aim at the sentence's sign in the margin, which a neighbour's may cover."""
    box = sentence(page, index).evaluate("node => node.getClientRects()[0].toJSON()")
    return box["x"] + 5, box["y"] + box["height"] / 2


def exported_rows(page, start):
    with page.expect_download() as download:
        start()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_from_a_claim_to_an_export_with_the_mouse(new_checker):
    checker = new_checker(permissions=["clipboard-read", "clipboard-write"]).sign_in()
    page = checker.page
    page.get_by_label("Claim").fill(CLAIM)
    click(page, "Start a topic")
    with page.expect_file_chooser() as chooser:
        click(page, "Choose files")
    chooser.value.set_files(
        {"name": "news.txt", "mimeType": "text/plain", "buffer": ARTICLE["text"].encode()}
    )
    page.get_by_role("link", name="news.txt").click()

    # The emoji before it must not shift the mark.
    expect_mark(page, 1, "suggested")
    expect(page.locator("[data-index]")).to_have_text(ARTICLE_SENTENCES)
    for index, verdict in [(1, "Supports"), (2, "Supports"), (4, "Contradicts")]:
        page.mouse.click(*first_word(page, index))
        click(page, verdict)
        expect_mark(page, index, verdict.lower())
    for index in (0, 3, 5):
        page.mouse.move(*first_word(page, index))
        expect(sentence(page, index)).to_have_attribute("data-pointed", "")
        page.get_by_title("Reject").click()
        expect_mark(page, index, "rejected")
    expect(page.locator(".model")).to_contain_text(re.compile(r"scout · version [1-9]\d* · up to date"))
    click(page, "Finish")

    passage = " ".join(ARTICLE_SENTENCES[1:3])
    supports = page.get_by_role("region", name="Supports")
    expect(supports.locator("blockquote")).to_have_text(passage)
    expect(page.get_by_role("region", name="Contradicts").locator("blockquote")).to_have_text(
        ARTICLE_SENTENCES[4]
    )
    click(supports, "Edit source")
    page.get_by_label("Publisher").fill("The Courier")
    page.get_by_label("URL", exact=True).fill("https://example.org/fares")
    click(page, "Save")
    expect(supports).to_contain_text("The Courier")
    click(supports, "Copy citation")
    expect(page.get_by_text("Citation copied")).to_be_visible()
    quote, source, link = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert (quote, source) == (f"“{passage}”", "news.txt, The Courier")
    assert link == "https://example.org/fares"

    page.get_by_label("Your conclusion").and_(page.locator("textarea")).fill("Mostly true.")
    with page.expect_download() as download:
        click(page, "Report", "link")
    assert "Mostly true." in download.value.path().read_text("utf-8")

    click(supports, "news.txt", "link")
    expect(sentence(page, 1)).to_be_focused()
    press(page, "t")
    expect(page.locator(".chart a")).to_have_count(1)
    page.get_by_role("link", name="Model").click()
    expect(page.locator("tbody tr").first).to_contain_text("scout")


def test_from_a_claim_to_an_export_by_keyboard_alone(checker):
    page = checker.page
    expect(page.get_by_label("Claim")).to_be_focused()
    page.keyboard.insert_text(CLAIM)
    press(page, "Enter")
    tab_to(page, page.get_by_label("Paste links"))
    page.keyboard.insert_text(ARTICLE["text"])
    press(page, "Control+Enter")
    expect(page.get_by_text("6 sentences")).to_be_visible()
    press(page, "Tab o")
    expect_mark(page, 1, "suggested")

    press(page, "n s e")
    page.keyboard.type("=as printed")
    press(page, "Enter")
    expect(sentence(page, 1)).to_be_focused()
    press(page, "k r j j a u j r j c j r k k k r ?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Next suggestion")
    press(page, "a Escape f")
    expect(page.get_by_role("region", name="Contradicts")).to_contain_text(ARTICLE_SENTENCES[4])
    tab_to(page, page.get_by_label("With my notes"))
    press(page, "Space")
    tab_to(page, page.get_by_role("link", name="CSV"))

    rows = exported_rows(page, lambda: press(page, "Enter"))
    assert [(row["quote"], row["stance"], row["note"]) for row in rows] == [
        (ARTICLE_SENTENCES[1], "supports", "'=as printed"),
        (ARTICLE_SENTENCES[4], "contradicts", ""),
    ]


def test_a_first_visit_offers_the_sample(checker):
    page = checker.page
    click(page, "Open the sample topic")
    best = page.get_by_role("region", name="Best unread sentences").get_by_role("link").first
    expect(page.get_by_role("region", name="Reading queue").get_by_role("link").first).to_contain_text(
        "fictional"
    )
    best.click()
    expect(page.locator(".text [aria-current]")).to_be_focused()


def test_search_by_words_and_by_meaning(checker):
    topic, _ = checker.new_topic(CLAIM, ARTICLE, LETTER)
    page = checker.page
    checker.visit(f"/topics/{topic}")
    expect(page.get_by_role("heading", name="Reading queue")).to_be_visible()
    press(page, "/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.insert_text("12 percent")
    results = page.locator(".results .found")
    expect(results).to_have_text([ARTICLE_SENTENCES[1], "Rents went up twelve per cent last spring."])

    eventually(lambda: not checker.get(f"/topics/{topic}/queue")["stale"])
    page.get_by_role("searchbox").fill("church music")
    expect(page.get_by_text("No sentence has all of these words")).to_be_visible()
    page.get_by_label("Meaning").check()
    expect(results.first).to_have_text(ARTICLE_SENTENCES[5])
    results.first.click()
    expect(sentence(page, 5)).to_be_focused()
    page.go_back()
    expect(results.first).to_have_text(ARTICLE_SENTENCES[5])


def test_markup_in_what_people_write_stays_text(checker):
    markup = "<img src=x><b>bold</b>"
    topic, [document] = checker.new_topic(markup, {"title": markup, "sentences": [markup]})
    page = checker.page
    checker.read(document)
    press(page, "e")
    page.keyboard.insert_text(markup)
    press(page, "Enter")
    expect(page.locator(".note")).to_have_text(markup)
    expect_saved(page)
    for path, times in [(f"/documents/{document}", 3), (f"/topics/{topic}/evidence", 4), ("/", 1)]:
        checker.visit(path)
        expect(page.locator("main").get_by_text(markup)).to_have_count(times)
        expect(page.locator("main img, main b")).to_have_count(0)


def test_the_report_does_not_run_a_heading_into_a_quote(new_checker):
    checker = new_checker()
    topic, [document] = checker.new_topic(CLAIM, {"text": "Dearer tickets\n\nFares rose. Few complained."})
    checker.api.put(f"/documents/{document}/labels/1", json={"evidence": True})
    checker.page.set_content(checker.api.get(f"/topics/{topic}/export?format=html").text)
    expect(checker.page.locator("blockquote")).to_have_text("Fares rose. Few complained.")
