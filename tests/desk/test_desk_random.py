"""Seeded random keys and clicks in two windows, over a gateway that is slow, loses answers and goes down."""

import random
import re
from operator import itemgetter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import press
from tests.support.relay import Relay
from tests.support.stack import eventually

STEPS, OUTAGE, FEWEST_DECISIONS = 40, range(20, 30), 3
MONKEY = Path(__file__).with_name("monkey.js").read_text().strip().removesuffix(";")
# More sentences than sifting can use up.
SOURCES = [
    [
        f"In {port}, count number {n} showed that arrivals by ferry fell {n + 3}% over the year."
        for n in range(40)
    ]
    for port in ("Holm", "Vik")
]
DRAFT = "Arrivals fell in Holm. Arrivals fell in Vik."
DECIDING = "a r s c i y x s r u u Shift+U"
KEYS = {
    "reader": f"{DECIDING} j j j k n p".split(),
    "sifting": f"{DECIDING} j k n p".split(),
    "draft": f"{DECIDING} j j k ] [".replace("i y x ", "").split(),
}
CLICKABLE = {
    "reader": ".text [data-index], .verdicts button",
    "sifting": ".around [data-sentence], .controls button",
    "draft": ".passages button, .passages .facts",
}
# Playwright's own click would scroll to its target first.
POINTS = """(selector) => [...document.querySelectorAll(selector)].flatMap((node) => {
    const {x, y, width, height} = node.getClientRects()[0] ?? {x: -9, y: -9, width: 0, height: 0};
    const point = [x + width / 2, y + height / 2];
    return node.contains(document.elementFromPoint(...point)) ? [point] : [];
})"""
SCROLL = (
    "(by) => [window, ...document.querySelectorAll('.around, .pane')].forEach((box) => box.scrollBy(0, by))"
)
SHOWN = """() => [
    ...document.querySelectorAll(".text [data-index], .around [data-sentence], .passages > li")
].map((node) => [(node.querySelector(".found") ?? node).textContent, node.dataset.mark ?? node.className])"""
MARKS = re.compile(r"accepted|rejected|supports|contradicts|context|repeat\b")


def mark_of(label):
    if not label:
        return None
    if label["evidence"]:
        return label["stance"] or "accepted"
    return "context" if label["context"] else "repeat" if label["repeats"] else "rejected"


def new_story(checker):
    """Gives the story's path and its two claims' topics."""
    story = f"/stories/{checker.api.post('/stories', json={'title': 'Ferries'}).json()['id']}"
    for sentences in SOURCES:
        checker.api.post(f"{story}/documents", json={"sentences": sentences})
    checker.api.post(f"{story}/draft", json={"text": DRAFT})
    draft = eventually(lambda: (read := checker.api.get(f"{story}/draft").json()).get("sentences") and read)
    claims = [
        {"claim": each["text"], "statement": {"draft_id": draft["id"], "sentence": each["index"]}}
        for each in draft["sentences"]
    ]
    topics = [checker.api.post(f"{story}/claims", json=claim).json()["id"] for claim in claims]
    eventually(lambda: not any(each["stale"] for each in checker.get(f"{story}/checklist")["items"]))
    return story, topics


def stored_marks(checker, topic):
    """By document and index."""
    return {
        (document["id"], label["index"]): mark_of(label)
        for document in checker.get(f"/topics/{topic}/documents")["items"]
        for label in checker.get(f"/documents/{document['id']}/labels")["items"]
    }


def act(chance, page, screen):
    roll = chance.random()
    if roll < 0.1:
        page.evaluate(SCROLL, chance.randint(-500, 700))
    elif roll < 0.3:
        if points := page.evaluate(POINTS, CLICKABLE[screen]):
            page.mouse.click(*chance.choice(points))
    else:
        if screen == "draft" and page.locator(".line:focus").count():
            press(page, "Enter")
        press(page, " ".join(chance.choices(KEYS[screen], k=chance.randint(1, 3))))


@pytest.mark.parametrize(("seed", "width", "height"), [(1, 1366, 650), (2, 360, 640)])
@pytest.mark.long
def test_each_label_is_on_what_was_marked_and_in_view(new_checker, live, seed, width, height):
    chance = random.Random(seed)
    with Relay(live.port) as relay:
        checker = new_checker(url=relay.url, viewport={"width": width, "height": height})
        checker.context.add_init_script(f"window.isCalm = true; ({MONKEY}\n)({seed})")
        story, topics = new_story(checker.sign_in())
        documents = {
            each["id"]: [one["text"] for one in checker.get(f"/documents/{each['id']}")["sentences"]]
            for topic in topics
            for each in checker.get(f"/topics/{topic}/documents")["items"]
        }
        pages = [checker.page, checker.context.new_page()]
        first = next(iter(documents))
        addresses = {"reader": f"/documents/{first}", "sifting": f"/topics/{topics[0]}/sift", "draft": story}

        for screen, address in addresses.items():
            content = CLICKABLE[screen].partition(",")[0]
            for page in pages:
                checker.visit(address, page)
                expect(page.locator(content).first).to_be_attached()
                page.evaluate("stored.length = 0; isCalm = false")
            for step in range(5 * STEPS):
                # On a fast machine, many keys come before there is anything to decide.
                if step >= STEPS and len(decisions(noted(pages))) >= FEWEST_DECISIONS:
                    break
                {OUTAGE.start: relay.cut, OUTAGE.stop: relay.mend}.get(step, lambda: None)()
                page = chance.choices(pages, [3, 1])[0]
                # An undo opens the reader where this screen can't show the sentence.
                if not page.url.partition("?")[0].endswith(address):
                    checker.visit(address, page)
                if step >= STEPS:
                    expect(page.locator(content).first).to_be_attached()
                act(chance, page, screen)

            for page in pages:
                page.evaluate("isCalm = true")
            come_to_rest(pages)
            entries = noted(pages)
            made = [each for each in entries if each["isNew"]]
            assert len(decisions(entries)) >= FEWEST_DECISIONS, screen
            for each in decisions(entries):
                text = documents[each["documentId"]][each["index"]]
                assert (each["input"]["marked"], each["input"]["isInView"]) == (text, True), (screen, each)

            stored = stored_marks(checker, topics[0]) | stored_marks(checker, topics[1])
            last = {(each["documentId"], each["index"]): mark_of(each["after"]) for each in made}
            clashed = {(each["documentId"], each["index"]) for each in entries if "conflict" in each}
            assert all(stored.get(place) == mark for place, mark in last.items() if place not in clashed)
            for page in pages:
                expect_what_is_stored(checker, page, topics[0], documents, stored)


def noted(pages):
    """All that the windows have put in the outbox, in order."""
    return sorted((each for page in pages for each in page.evaluate("stored")), key=itemgetter("order"))


def decisions(entries):
    return [each for each in entries if each["isNew"] and each["input"]["name"].lower() not in ("u", "undo")]


def come_to_rest(pages):
    """Settles each clash."""

    def is_at_rest():
        keep = pages[0].get_by_role("button", name="Keep the label that is saved")
        if keep.count():
            keep.click()
        return all(page.locator(".saving").text_content() == "All saved" for page in pages)

    eventually(is_at_rest)


def expect_what_is_stored(checker, page, sifted_topic, documents, stored):
    """On whichever screen the window has ended."""
    if found := re.search(r"/documents/(\d+)", page.url):
        own = [int(found[1])]
    else:
        topic = page.url.partition("claim=")[2] or sifted_topic
        own = [each["id"] for each in checker.get(f"/topics/{topic}/documents")["items"]]
    marks = {text: stored.get((each, at)) for each in own for at, text in enumerate(documents[each])}

    def agrees():
        shown = [(text, (MARKS.findall(classes) or [None])[0]) for text, classes in page.evaluate(SHOWN)]
        return shown and all(marks[text] == mark for text, mark in shown)

    eventually(agrees)
