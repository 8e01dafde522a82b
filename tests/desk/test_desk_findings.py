"""Findings on the page, with a stand-in for the models."""

import pytest
from playwright.sync_api import expect

from tests.desk.test_desk_story import line
from tests.support.browser import click, press
from tests.support.chat_server import answer, chat_server
from tests.support.findings import Engine


@pytest.fixture(autouse=True)
def _engine(live, monkeypatch):
    Engine(monkeypatch)
    live.held_kinds.clear()


def new_story(checker, draft, **sources):
    story = checker.api.post("/stories", json={"title": "Harbour"}).json()["id"]
    for name, text in sources.items():
        file = (name.replace("_", "."), text)
        checker.api.post(f"/stories/{story}/documents", files={"file": file}).raise_for_status()
    checker.api.post(f"/stories/{story}/draft", json={"text": draft}).raise_for_status()
    checker.visit(f"/stories/{story}")
    return story


def test_findings_are_gone_through_taken_and_dismissed_by_keyboard(checker):
    page = checker.page
    story = new_story(
        checker,
        "Good evening. The harbour opened in 1911. Our zoo has 400 penguins. 🚢 Great Sound has 31 boats.",
        yearbook_txt="It was a wet year. The harbour was opened in 1911. Nobody <b>came</b> to it.",
        boats_csv="Port,Boats\nLittle Cove,31\nGreat Sound,58\n",
    )
    finding = page.get_by_role("region", name="Finding", exact=True)
    expect(page.locator(".margin")).to_have_text(["–", "agrees?", "not found?", "differs?"])
    expect(page.locator(".line .tag")).to_have_count(0)

    press(page, "f")
    expect(line(page, "Great Sound")).to_be_focused()
    expect(line(page, "Great Sound").locator("mark")).to_have_text("31")
    expect(finding).to_contain_text("The source has 58")
    expect(finding.locator("tr:has(mark)")).to_have_text("Boats58")
    press(page, "t")
    expect(line(page, "Great Sound").locator(".margin")).to_have_text("Contradicted")
    press(page, "u")
    expect(line(page, "Great Sound").locator(".margin")).to_have_text("differs?")
    assert checker.get(f"/stories/{story}")["topic_ids"] == []

    press(page, "f d")
    expect(line(page, "Our zoo").locator(".margin")).to_have_text("dismissed")
    press(page, "f")
    expect(finding.locator(".near")).to_have_text(["It was a wet year.", "Nobody <b>came</b> to it."])
    press(page, "t")
    expect(line(page, "The harbour").locator(".margin")).to_have_text("Supported")
    press(page, "f s")
    expect(line(page, "Great Sound").locator(".margin")).to_have_text("Supported")
    expect(page.locator(".draft-status")).to_contain_text("No open findings")

    broken = {"file": ("broken.pdf", b"%PDF-1.4 nothing")}
    checker.api.post(f"/stories/{story}/documents", files=broken).raise_for_status()
    expect(page.locator(".draft-status")).to_contain_text("incomplete: 1 source could not be read")


def test_the_sample_story_is_checked_by_touch_on_a_phone(new_checker):
    page = new_checker(viewport={"width": 375, "height": 667}, has_touch=True).sign_in().page
    click(page, "Open the sample story")
    expect(page.locator(".finding-mark")).to_have_count(12)
    expect(page.locator(".draft-status")).not_to_contain_text("Comparing")

    page.get_by_role("button", name="Go through the findings").tap()
    expect(page.locator(".finding .words").first).to_be_in_viewport()
    page.get_by_role("button", name="Take: contradicts").tap()

    expect(page.locator(".line[aria-current] .margin")).to_have_text("Contradicted")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_owner_is_told_what_goes_where_before_the_second_reader_gets_it(live, checker, monkeypatch):
    page = checker.page
    with chat_server() as server:
        monkeypatch.setitem(live.system.settings.__dict__, "second_reader_url", server.url)
        monkeypatch.setitem(live.system.settings.__dict__, "second_reader_model", "large")
        server.reply = lambda asked: answer("differs", (1, "scolded"), words="praised")
        new_story(
            checker,
            "The mayor praised the workers.",
            minutes_txt="The mayor scolded the workers.",
            memo_txt="A secret.",
        )
        expect(page.locator(".margin")).to_have_text("unsure")
        click(page, "Sources", "link")
        click(page, "Mark confidential: memo.txt")
        expect(page.locator(".rows .tag")).to_have_text("Confidential")
        click(page, "Draft", "link")
        click(page, "Use a second reader…")
        expect(page.get_by_role("dialog")).to_contain_text(f"large at {server.url.removesuffix('/v1')}")
        expect(page.get_by_role("dialog").locator("li")).to_have_text(["minutes.txt"])
        assert server.requests == []

        click(page, "Send the text there")
        expect(line(page, "The mayor").locator("mark")).to_have_text("praised")
        click(page, "Turn off")
        expect(page.locator(".margin")).to_have_text("unsure")
