"""What the reader shows of a sentence, and the ways to keep one."""

from playwright.sync_api import expect

from tests.support.browser import (
    click,
    expect_mark,
    expect_saved,
    press,
    script_suggestions,
    sentence,
)
from tests.support.desk_texts import ARTICLE, ARTICLE_SENTENCES, CLAIM
from tests.support.documents import lines, pdf

HIGHLIGHTED = "(name) => [...CSS.highlights.get(name)].map(String)"
SELECT = """(node, words) => {
    const start = node.textContent.indexOf(words);
    getSelection().setBaseAndExtent(node.firstChild, start, node.firstChild, start + words.length);
}"""


def upload(checker, name, content, **details):
    topic, _ = checker.new_topic(CLAIM)
    added = checker.api.post(f"/topics/{topic}/documents", files={"file": (name, content)}, data=details)
    return added.raise_for_status().json()["items"][0]["id"]


def quotes(checker, document):
    expect_saved(checker.page)
    text, labels = (checker.get(f"/documents/{document}{path}") for path in ("", "/labels"))
    return [each["quote"] and text["text"][slice(*each["quote"].values())] for each in labels["items"]]


def test_a_part_is_quoted_by_keys_by_clicks_and_by_selecting(checker):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    checker.read(document)
    expect(page.locator("[data-index]")).to_have_text(ARTICLE_SENTENCES)

    press(page, "q ArrowRight ArrowRight ArrowRight Shift+ArrowRight Shift+ArrowRight Enter")
    expect_mark(page, 0, "in-part")
    sentence(page, 1).click()
    sentence(page, 1).evaluate(SELECT, "ose 12")
    click(page, "Quote")
    press(page, "s j i q")
    for word in ("five", "first"):
        click(page, word, "option")
    click(page.get_by_role("dialog"), "Quote")
    expect_mark(page, 2, "context in-part")
    parts = ["𝒽erons 🎉 watched", "rose 12%", "first in five"]
    assert quotes(checker, document) == parts == page.evaluate(HIGHLIGHTED, "quoted")

    press(page, "r k q")
    click(page, "Whole sentence")
    press(page, "j j y")
    expect_mark(page, 3, "repeat")
    assert quotes(checker, document) == [parts[0], None, None, None]
    labels = checker.get(f"/documents/{document}/labels")["items"]
    assert [(each["stance"], each["context"], each["repeats"]) for each in labels[1:]] == [
        ("supports", False, False),
        (None, False, False),
        (None, False, True),
    ]


def test_one_cell_is_quoted(checker):
    document = upload(checker, "fares.md", b"| Year | Note | Fare |\n|---|---|---|\n| 2019 | | 28 euros |\n")
    page = checker.page
    checker.read(document)
    press(page, "q Shift+ArrowRight Enter")
    expect(page.locator(".panel .quoted")).to_have_text("Fare: 28 euros")
    assert quotes(checker, document) == ["28 euros"] == page.evaluate(HIGHLIGHTED, "quoted")


def test_a_reviewer_sees_the_teams_marks_and_comments_without_voting(checker, new_checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    reviewer = new_checker().sign_in()
    checker.api.post(f"/topics/{topic}/members", json={"name": reviewer.name})
    page = reviewer.page
    reviewer.visit(f"/documents/{document}?team=1")
    expect(sentence(page, 0)).to_be_focused()
    checker.read(document, at=4)
    press(checker.page, "c")
    expect_mark(page, 4, "contradicts")

    press(page, "n s f h")
    expect(page.locator(".panel")).to_contain_text(f"{checker.name}: contradicts")
    page.get_by_label("Your comment").fill("Which tickets?")
    press(page, "Enter")
    expect_mark(checker.page, 4, "commented")
    expect(checker.page.locator(".comment")).to_contain_text("Which tickets?")
    click(checker.page, "Resolve")
    expect(page.locator(".comment")).to_contain_text("Resolved")
    assert (reviewer.labels(document), reviewer.get(f"/documents/{document}")["state"]) == ({}, "unread")

    checker.api.post(f"/documents/{document}/withdraw", json={"reason": "Retracted."}).raise_for_status()
    expect(page.locator(".source-head")).to_contain_text("withdrawn. Retracted.")


def test_suggestions_are_told_in_words_and_never_become_labels(checker):
    _, [document] = checker.new_topic(CLAIM, ARTICLE)
    page = checker.page
    differences = [{"start": 26, "end": 30, "kind": "figure", "claim": "12%"}]
    strong = {"suggested": True, "strength": "strong", "stance": "contradicts", "differences": differences}
    script_suggestions(page, 6, {1: {"repeats": True}, 2: strong})
    checker.read(document)
    expect_mark(page, 2, "strength-3")

    press(page, "n")
    expect(page.locator(".standing")).to_have_text("Strong match · may contradict")
    expect(page.locator(".difference")).to_have_text("Says five where the claim says 12%.")
    assert page.evaluate(HIGHLIGHTED, "differs") == ["five"]
    press(page, "a")
    expect_saved(page)
    assert checker.labels(document) == {2: (True, None, None)}
    page.get_by_text("Repeats the claim (1)").click()
    click(page, ARTICLE_SENTENCES[1])
    expect(sentence(page, 1)).to_be_focused()

    script_suggestions(page, 6, {}, match="no_match", download={"name": "a model", "progress": 0.25})
    press(page, "u")
    expect(page.locator(".tally")).to_have_text("No good match in this source")
    expect(page.get_by_label("Downloading a model")).to_have_attribute("value", "0.25")


def test_a_speaker_and_a_time_reach_the_text_the_citation_and_the_link(new_checker):
    checker = new_checker(permissions=["clipboard-read", "clipboard-write"]).sign_in()
    talk = b"WEBVTT\n\n01:02.000 --> 01:05.000\n<v Mara Quill>We did not sign.\n"
    document = upload(checker, "talk.vtt", talk, url="https://video.example/talk")
    page = checker.page
    checker.read(document)
    expect(page.locator(".text .turn")).to_have_text("Mara Quill · 1:02")

    click(page, "Copy citation")
    expect(page.locator("#toast")).to_contain_text("Citation copied")
    citation = page.evaluate("navigator.clipboard.readText()")
    assert all(part in citation for part in ("“We did not sign.”", "Mara Quill", "at 1:02"))
    page.evaluate("() => { window.open = (link) => { document.title = link; }; }")
    press(page, "v")
    expect(page).to_have_title("https://video.example/talk#t=62")


def test_a_doubtful_sentence_says_why(checker):
    document = upload(checker, "law.html", b"<p>The rule shall <del>not</del> apply. It is short.</p>")
    page = checker.page
    checker.read(document)
    warning = checker.get(f"/documents/{document}")["sentences"][0]["warning"]
    expect(page.locator(".panel .warning")).to_have_text(warning)
    expect(page.locator("[data-doubtful]")).to_have_text(["The rule shall apply."])
    assert warning in checker.get(f"/documents/{document}/citation?index=0")["citation"]
    assert checker.api.get(f"/documents/{document}/citation?index=1&start=0").status_code == 422


def test_the_original_can_be_zoomed_and_the_board_shows_its_cutting(checker):
    document = upload(checker, "fares.pdf", pdf(lines("Ferry fares rose 12% in 2019.")))
    page, sheet = checker.page, checker.page.get_by_role("img", name="Page 1, with the quote outlined")
    checker.read(document)
    press(page, "s v")
    expect(sheet).to_be_visible()
    width = sheet.bounding_box()["width"]
    click(page, "Zoom in")
    assert sheet.bounding_box()["width"] > 1.4 * width

    press(page, "Escape b")
    expect(page.locator(".passage .cutting img")).to_be_visible()
