"""Chromium on the desk, for its tests and its benchmark."""

import re
import uuid
from functools import cached_property

from playwright.sync_api import expect

from tests.support.needs import program
from tests.support.stack import eventually

PATIENCE_MS = 90_000
# Without these, Chromium calls its maker's servers.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright):
    expect.set_options(timeout=PATIENCE_MS)
    # The headless shell comes first, since the whole browser draws its own toolbars for each new window.
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=chromium, args=_FLAGS)


class Checker:
    """A new account with a browser of its own, and an API client to arrange and verify with."""

    def __init__(self, stack, browser, *, url=None, admin=False, **options):
        self.stack, self.url = stack, url or stack.url
        account = stack.new_user(f"checker-{uuid.uuid4().hex[:8]}", admin=admin)
        self.id, self.name, self.api = account["id"], account["name"], stack.client(account["token"])
        self.faults = []
        self._browser, self._options = browser, {"viewport": {"width": 1280, "height": 800}} | options

    @cached_property
    def context(self):
        """Opened at first use, since many teammates act only through the API."""
        context = self._browser.new_context(**self._options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: self.faults.append(str(event.error)))
        context.on("console", self._note_console)
        return context

    @cached_property
    def page(self):
        return self.context.new_page()

    def _note_console(self, message):
        if message.text.startswith("Failed to load resource"):
            # Many tests cause these. They explain a blank page, as when the machine's network changes.
            print(message.text, message.location["url"])
        elif message.type == "error":
            self.faults.append(message.text)

    def close(self):
        if "context" in vars(self):
            self.context.close()
        self.api.close()

    def sign_in_link(self):
        with self.stack.client(self.stack.admin_token) as admin:
            link = admin.post(f"/users/{self.id}/sign-in-link").raise_for_status().json()["url"]
        return link.replace(self.stack.url, self.url)

    def sign_in(self):
        self.page.goto(self.sign_in_link())
        expect(self.page.get_by_role("heading", name="What are you checking?")).to_be_visible()
        return self

    def new_topic(self, claim, *documents):
        """Gives the topic's id and its documents' ids, once they are ready."""
        topic = self.api.post("/topics", json={"claim": claim}).raise_for_status().json()["id"]
        added = [self.api.post(f"/topics/{topic}/documents", json=body) for body in documents]
        eventually(lambda: self.get(f"/topics/{topic}")["progress"]["processing"] == 0)
        return topic, [answer.raise_for_status().json()["items"][0]["id"] for answer in added]

    def get(self, path):
        return self.api.get(path).raise_for_status().json()

    def labels(self, document):
        items = self.get(f"/documents/{document}/labels")["items"]
        return {item["index"]: (item["evidence"], item["stance"], item["note"]) for item in items}

    def visit(self, path, page=None):
        (page or self.page).goto(f"{self.url}/#{path}")

    def read(self, document, at=0, page=None):
        self.visit(f"/documents/{document}?at={at}", page)
        expect(sentence(page or self.page, at)).to_be_focused()


def sentence(page, index):
    return page.locator(f"[data-index='{index}']")


def expect_mark(page, index, mark):
    expect(sentence(page, index)).to_have_class(re.compile(rf"\b{mark}\b"))


def expect_saved(page):
    expect(page.locator(".saving")).to_have_text("All saved")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def click(scope, name, role="button"):
    scope.get_by_role(role, name=name).click()


def write_note(page, text):
    press(page, "e")
    page.get_by_label("Your note").fill(text)
    press(page, "Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)


def script_suggestions(page, length, special, **answer):
    """Stands in for a document's suggestions. `special` gives the fields that differ, by sentence."""
    plain = {"score": 0.0, "suggested": False, "strength": "weak", "repeats": False, "stance": None}
    sentences = [{"index": at, "differences": [], **plain, **special.get(at, {})} for at in range(length)]
    usual = {"scored": True, "stale": False, "threshold": 0.3, "notice": None, "match": "match"}
    stand_in_for_suggestions(page, lambda: {**usual, "sentences": sentences, **answer})


def stand_in_for_suggestions(page, answer):
    """A label's answer would bring the model's own, so it is sent without asking for them."""
    page.route("**/suggestions?*", lambda route: route.fulfill(json=answer()))
    page.route(
        re.compile(r"/labels/\d+\?include=suggestions"),
        lambda route: route.fallback(url=re.sub(r"include=suggestions&?", "", route.request.url)),
    )
