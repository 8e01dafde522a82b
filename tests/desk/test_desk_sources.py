import pytest
from playwright.sync_api import expect

from tests.support.browser import click
from tests.support.desk_texts import CLAIM, LETTER

pytestmark = pytest.mark.long

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""
PASTE = """(text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


def open_sources(checker):
    topic, _ = checker.new_topic(CLAIM)
    checker.visit(f"/topics/{topic}/sources")
    expect(checker.page.locator(".drop-zone")).to_be_visible()
    return checker.page, checker.page.get_by_role("region", name="Sources").get_by_role("listitem")


def test_dropping_pasting_renaming_and_removing(checker):
    page, rows = open_sources(checker)
    page.evaluate(DROP, ["letter.txt", LETTER["text"]])
    expect(rows).to_contain_text(["2 sentences"])
    page.evaluate(DROP, ["copy.txt", LETTER["text"]])
    expect(page.get_by_text("is already here")).to_be_visible()

    click(rows, "Edit")
    expect(page.get_by_role("link", name="Download the original")).to_be_visible()
    page.get_by_label("Title").fill("From a tenant")
    click(page, "Save")
    click(page, "Remove: From a tenant")
    click(page.get_by_role("dialog"), "Remove")
    expect(rows).to_have_count(0)

    page.evaluate(
        PASTE,
        "Le bateau part tous les matins à huit heures. Les billets sont plus chers que l'année dernière.",
    )
    click(page.get_by_role("dialog"), "Add")
    expect(rows).to_contain_text(["French"])

    click(page, "Edit claim")
    page.get_by_role("textbox", name="Claim").fill("Fares fell")
    click(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Fares fell")


def test_a_link_that_fails_says_why_and_takes_a_saved_copy(checker):
    page, rows = open_sources(checker)
    # The test's own gateway: a private address, which is never fetched.
    page.get_by_label("Paste links").fill(f"{checker.url}/healthz")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(rows).to_contain_text(["Failed"])
    [source] = checker.get(f"/topics/{checker.get('/topics')['items'][0]['id']}/documents")["items"]
    expect(rows).to_contain_text([source["error"]])

    with page.expect_file_chooser() as chooser:
        click(page, "Replace with a saved copy")
    chooser.value.set_files(
        {"name": "saved.txt", "mimeType": "text/plain", "buffer": LETTER["text"].encode()}
    )
    expect(rows).to_contain_text(["2 sentences"])


def test_text_over_a_link_is_kept_and_a_withdrawn_file_is_named_as_such(checker):
    page, rows = open_sources(checker)
    page.get_by_label("Paste links").fill("Arrivals fell by a tenth last year\nhttp://127.0.0.1:9/report")
    page.get_by_role("button", name="Add", exact=True).click()
    page.evaluate(DROP, ["letter.txt", LETTER["text"]])
    expect(rows.get_by_role("link")).to_have_count(2)
    pasted, letter = sorted(
        checker.get(f"/topics/{checker.get('/topics')['items'][0]['id']}/documents")["items"],
        key=lambda source: source["origin"],
    )
    assert "by a tenth" in checker.get(f"/documents/{pasted['id']}")["text"]

    checker.api.post(f"/documents/{letter['id']}/withdraw", json={"reason": "Forged."}).raise_for_status()
    page.evaluate(DROP, ["copy.txt", LETTER["text"]])
    expect(page.locator("#toast")).to_contain_text("“letter.txt” is withdrawn")
