import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import click, expect_saved, press, sentence
from tests.support.desk_texts import ARTICLE, ARTICLE_SENTENCES, CLAIM

pytestmark = pytest.mark.long

PASSWORD = "a long enough password"


def test_two_checkers_at_once_and_a_viewer(checker, new_checker):
    topic, [document] = checker.new_topic(CLAIM, ARTICLE)
    editor, viewer = new_checker().sign_in(), new_checker().sign_in()
    page = checker.page
    checker.visit(f"/topics/{topic}/team")
    for member, role in [(editor, "editor"), (viewer, "viewer")]:
        page.get_by_label("Account name").fill(member.name)
        page.locator("select[name=role]").select_option(role)
        click(page, "Add member")
        expect(page.get_by_label(f"Role of {member.name}")).to_have_value(role)

    for member in (checker, editor, viewer):
        member.read(document, at=1)
    for member, keys in [
        (checker, "s"),
        (editor, "s"),
        (viewer, "s"),
        (checker, "j j j c"),
        (editor, "j j j r"),
    ]:
        press(member.page, keys)
    for member in (checker, editor):
        expect_saved(member.page)
    expect(sentence(page, 4)).to_have_class("contradicts")
    expect(sentence(editor.page, 4)).to_have_class("rejected")
    expect(viewer.page.get_by_text("you can read but not label")).to_be_visible()
    expect(viewer.page.locator(".text .supports")).to_have_count(0)

    press(viewer.page, "b")
    expect(viewer.page.locator(".passage")).to_have_count(2)
    viewer.page.get_by_label("Only disagreements").check()
    expect(viewer.page.locator(".passage blockquote")).to_have_text([ARTICLE_SENTENCES[4]])
    expect(viewer.page.locator(".passage")).to_contain_text(f"{editor.name}: not evidence")

    press(page, "b")
    click(page.get_by_role("region", name="Contradicts"), "Supports")
    expect(page.get_by_role("region", name="Supports").locator(".passage")).to_have_count(2)


def test_an_admin_invites_someone_who_sets_a_password(new_checker):
    admin, guest = new_checker(admin=True).sign_in(), new_checker()
    name = f"guest of {admin.name}"
    click(admin.page, "Accounts", "link")
    admin.page.get_by_label("Name of a new account").fill(name)
    click(admin.page, "Add account")
    link = admin.page.get_by_role("textbox", name="Sign-in link").input_value()
    click(admin.page, "Close")

    page = guest.page
    page.goto(link)
    click(page, name, "link")
    page.get_by_label("New password").fill(PASSWORD)
    click(page, "Save password")
    expect(page.get_by_label("Current password")).to_be_visible()
    page.get_by_label("What the token is for").fill("a script")
    click(page, "Create a token")
    with guest.stack.client(page.get_by_role("textbox", name="New token").input_value()) as script:
        assert script.get("/me").json()["name"] == name
        click(page, "Close")
        click(page, "Revoke: a script")
        click(page.get_by_role("dialog"), "Revoke")
        expect(page.get_by_role("button", name="Revoke: a script")).to_have_count(0)
        assert script.get("/me").status_code == 401

    click(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.goto(link)
    expect(page.get_by_text("This link has been used")).to_be_visible()
    expect(page).not_to_have_url(re.compile("sign-in"))
    page.get_by_label("Name").fill(name)
    for password, outcome in [("not it", "Wrong name or password"), (PASSWORD, "What are you checking?")]:
        page.get_by_label("Password").fill(password)
        press(page, "Enter")
        expect(page.get_by_text(outcome)).to_be_visible()

    click(admin.page, f"Disable: {name}")
    admin.page.get_by_role("dialog").get_by_role("button", name="Disable").click()
    expect(admin.page.get_by_role("button", name=f"Enable: {name}")).to_be_visible()
    page.reload()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Enter")
    expect(page.get_by_text("This account is disabled")).to_be_visible()
