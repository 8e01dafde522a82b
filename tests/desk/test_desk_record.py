"""The board, from a claim through review to editions."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_saved
from tests.support.stack import eventually

CLAIM = "Arrivals fell 42 percent"
SENTENCES = ["The harbour opened in 1911.", "Arrivals fell 4.9 percent.", "That was the steepest fall."]


def open_board(checker, *, claim=CLAIM, marked=(1, 2)):
    topic, [document] = checker.new_topic(claim, {"sentences": SENTENCES, "title": "Bulletin"})
    for index in marked:
        label = {"evidence": True, "stance": "contradicts", "note": "Ring my contact"}
        checker.api.put(f"/documents/{document}/labels/{index}", json=label).raise_for_status()
    checker.visit(f"/topics/{topic}/evidence")
    expect(checker.page.get_by_role("button", name="Give a verdict")).to_be_visible()
    return topic, document


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return download.value.path().read_text("utf-8")


def answer(page, yes, **fields):
    """Fills in the open dialog, whose fields are given by name."""
    dialog = page.get_by_role("dialog")
    for name, value in fields.items():
        field = dialog.locator(f"[name={name}]")
        field.select_option(value) if name == "rating" else field.fill(value)
    click(dialog, yes)
    expect(dialog).to_have_count(0)


def test_two_people_take_a_claim_to_an_edition_and_a_correction(checker, new_checker):
    editor = new_checker().sign_in()
    page, desk = checker.page, editor.page
    topic, _ = open_board(checker)
    checker.api.post(f"/topics/{topic}/members", json={"name": editor.name}).raise_for_status()
    click(page, "Give a verdict")
    answer(page, "Save", rating="False", summary="The fall was far smaller.")
    click(page, "Submit for approval")
    answer(page, "Submit")

    click(desk.get_by_role("region", name="Waiting for you"), CLAIM, "link")
    expect(desk.locator(".passage")).to_contain_text(f"{checker.name}: contradicts")
    click(desk.locator(".passage"), "Comment")
    answer(desk, "Add the comment", text="Which year?")
    click(desk, "Return")
    answer(desk, "Return it", comment="Name the year.")
    expect(page.locator(".verdict")).to_contain_text("Returned to you")
    click(page.get_by_role("region", name="Open comments"), "Resolve")
    click(page, "Submit for approval")
    answer(page, "Submit", comment="It is 2019.")
    expect(desk.locator(".verdict")).to_contain_text("It is 2019.")
    click(desk, "Approve")
    answer(desk, "Approve and freeze")
    first = downloaded(page, "Report: edition 1")
    assert f"Approved by {editor.name}" in first
    assert not any(private in first for private in ("Ring my contact", "Which year?", "It is 2019."))

    click(page, "Edit claim")
    answer(page, "Save", claim="Arrivals fell 4.9 percent", speaker="The mayor")
    for each in (page, desk):
        expect(each.get_by_text("Made for an earlier wording")).to_have_count(2)
    click(page.locator(".passage"), "Supports")
    click(page, "Change the verdict")
    answer(page, "Save", rating="True", summary="The port's count agrees.")
    expect(page.get_by_text("Made for an earlier wording")).to_have_count(0)
    click(page, "Submit a correction")
    answer(page, "Submit", comment="We misheard the figure.")
    expect(desk.locator(".verdict")).to_contain_text("We misheard the figure.")
    click(desk, "Approve")
    answer(desk, "Approve and freeze")

    assert "We misheard the figure." in downloaded(page, "Report: edition 2")
    assert json.loads(downloaded(page, "ClaimReview: edition 2"))["reviewRating"]["alternateName"] == "True"
    assert downloaded(page, "Report: edition 1") == first
    assert editor.get(f"/topics/{topic}/model")["revision"] == 1  # The rewording, and no comment.
    click(page, "History of this check", "link")
    expect(page.locator(".timeline > li").first).to_contain_text(f"{editor.name} approved edition 2")
    expect(page.locator(".timeline").first).to_contain_text(f"Was: {CLAIM}")


@pytest.mark.long
def test_the_teams_evidence_stays_in_view_when_a_rewording_ends_the_approval(checker, new_checker):
    editor = new_checker().sign_in()
    desk = editor.page
    topic, _ = open_board(checker)
    path = f"/topics/{topic}"
    checker.api.post(f"{path}/members", json={"name": editor.name}).raise_for_status()
    checker.api.put(f"{path}/verdict", json={"rating": "False"}).raise_for_status()
    checker.api.post(f"{path}/reviews", json={"action": "submit"}).raise_for_status()
    editor.api.post(f"{path}/reviews", json={"action": "approve"}).raise_for_status()
    editor.visit(f"{path}/evidence")
    expect(desk.locator(".passage")).to_be_visible()
    # The heading's updates are held, so the board learns of the rewording first, and has to wait for it.
    held, released = [], False
    desk.route(
        re.compile(rf"/api/v1{path}(#.*)?$"),
        lambda route: route.continue_() if released else held.append(route),
    )

    checker.api.patch(path, json={"claim": "Arrivals fell 4.9 percent"}).raise_for_status()
    expect(desk.locator(".passage")).to_have_count(0)
    expect(desk.get_by_role("heading", level=1)).to_have_text(CLAIM)
    released = True
    for route in held:
        route.continue_()

    expect(desk.locator(".verdict")).to_contain_text("Made for an earlier wording")
    assert desk.locator(".passage", has_text="Made for an earlier wording").count() == 1
    desk.reload()
    expect(desk.locator(".passage")).to_contain_text(f"{checker.name}: contradicts")


def test_someone_alone_confirms_their_work_approves_it_and_shares_it(checker, new_checker):
    page = checker.page
    topic, _ = open_board(checker)
    checker.api.put(f"/topics/{topic}/verdict", json={"rating": "False"})
    checker.api.patch(f"/topics/{topic}/me", json={"conclusion": "Far too high."})
    checker.api.patch(f"/topics/{topic}", json={"claim": f"Arrivals fell 43 percent, says {checker.name}"})

    for left in (3, 2, 1):
        expect(page.get_by_role("button", name="Still holds")).to_have_count(left)
        page.get_by_role("button", name="Still holds").last.click()
    expect(page.get_by_text("Made for an earlier wording")).to_have_count(0)
    click(page, "Submit for approval")
    expect(page.get_by_role("dialog")).to_contain_text("you approved your own work")
    answer(page, "Approve and freeze")
    page.get_by_role("button", name="Edit source").first.click()
    page.get_by_label("Confidential").check()
    answer(page, "Save", public_description="An internal memo")
    expect(page.get_by_role("dialog")).to_have_count(0)
    click(page, "Share with the newsroom")
    preview = page.get_by_role("region", name="What others get")
    expect(preview).to_contain_text("An internal memo")
    expect(preview).not_to_contain_text("Bulletin")
    answer(page, "Share it")
    expect(page.get_by_text("Shared with the newsroom")).to_be_visible()

    outsider = new_checker().sign_in().page
    assert "Nobody else reviewed it" in downloaded(outsider, f"Arrivals fell 43 percent, says {checker.name}")


def test_one_undo_takes_back_a_whole_passages_stance(checker):
    _, document = open_board(checker)
    before = checker.labels(document)
    click(checker.page.locator(".passage"), "Supports")
    expect(checker.page.get_by_role("region", name="Supports").locator(".passage")).to_have_count(1)

    checker.page.keyboard.press("u")

    eventually(lambda: checker.labels(document) == before)
    expect_saved(checker.page)


def test_the_page_exports_notes_only_if_asked_and_despite_an_unsaved_conclusion(checker):
    page = checker.page
    open_board(checker)
    page.route("**/me", lambda route: route.fulfill(status=503, json={"detail": "Down."}))
    page.locator("textarea.conclusion").fill("Far too high.")

    assert "Ring my contact" not in downloaded(page, "CSV")
    expect(page.get_by_text("leaves out the unsaved part of your conclusion")).to_be_visible()
    page.locator("textarea.conclusion").fill("x" * 10_001)
    expect(page.get_by_text("1 character over the limit")).to_be_visible()
    page.get_by_label("With my notes").check()
    assert "Ring my contact" in downloaded(page, "Report")


@pytest.mark.long
def test_a_conclusion_follows_another_tab_and_asks_about_a_clash(checker):
    topic, _ = open_board(checker, marked=())
    page, other = checker.page, checker.context.new_page()
    checker.visit(f"/topics/{topic}/evidence", other)
    first, second = (tab.locator("textarea.conclusion") for tab in (page, other))

    def saved(text):
        eventually(lambda: checker.get(f"/topics/{topic}")["conclusion"] == text)
        for field in (first, second):
            expect(field).to_have_value(text)

    first.fill("It fell.")
    saved("It fell.")
    second.fill("It fell, but less.")
    saved("It fell, but less.")
    other.close()
    second = first

    for choice, kept in ("Keep mine", "Typed here."), ("Use the other", "Use the other"):
        page.route("**/me", lambda route: route.abort())
        first.fill("Typed here." if choice == "Keep mine" else "Typed here again.")
        expect(page.get_by_text("Not saved yet")).to_be_visible()
        checker.api.patch(f"/topics/{topic}/me", json={"conclusion": choice}).raise_for_status()
        expect(page.locator(".clash .conclusion")).to_have_text(choice)
        page.unroute("**/me")
        click(page, choice)
        saved(kept)


@pytest.mark.long
def test_checkers_agree_only_on_what_two_of_them_have_judged(checker, new_checker):
    page, colleague = checker.page, new_checker()
    topic, document = open_board(checker, marked=[1])
    page.get_by_role("radio", name="Team").check()
    page.get_by_label("Only disagreements").check()
    expect(page.get_by_text("No passage has been judged by more than one checker yet.")).to_be_visible()

    checker.api.post(f"/topics/{topic}/members", json={"name": colleague.name})
    colleague.api.put(f"/documents/{document}/labels/1", json={"evidence": True, "stance": "contradicts"})

    expect(page.get_by_text("The checkers agree on the 1 passage")).to_be_visible()


@pytest.mark.long
def test_a_returned_correction_keeps_its_text_and_can_be_dropped(checker, new_checker):
    editor, page = new_checker(), checker.page
    topic, document = open_board(checker)
    path = f"/topics/{topic}"
    checker.api.post(f"{path}/members", json={"name": editor.name})
    checker.api.put(f"{path}/verdict", json={"rating": "False"})
    checker.api.patch(path, json={"claim": "Arrivals fell 43 percent"})
    editor.api.put(f"{path}/verdict", json={"rating": "False"})
    checker.api.post(f"{path}/reviews", json={"action": "submit"})
    editor.api.post(f"{path}/reviews", json={"action": "approve"})
    checker.api.post(f"/documents/{document}/finish")
    checker.api.post(f"{path}/reviews", json={"action": "submit", "comment": "A typo."})
    editor.api.post(f"{path}/reviews", json={"action": "return", "comment": "No need."})
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("Returned to you")
    expect(verdict).to_contain_text(f"Confirmed by {editor.name}")

    click(page, "Submit a correction")
    expect(page.get_by_label("What was wrong in edition 1?")).to_have_value("A typo.")
    page.keyboard.press("Escape")
    click(page, "Drop the correction")

    expect(verdict).not_to_contain_text("Returned to you")
    assert checker.get(path)["status"] == "approved"
