"""A speech checked from start to report."""

from playwright.sync_api import expect

from tests.support.browser import click, expect_saved, press, sentence
from tests.support.stories import SPEECH
from tests.support.system import REPORT


def line(page, text):
    return page.locator(".line[data-stop]", has_text=text)


def passage(page, text):
    return page.locator(".passages > li", has_text=text)


def go_to_passage(page, text):
    expect(page.locator(".passages > li").first).to_be_focused()
    texts = page.locator(".passages .found").all_text_contents()
    press(page, "j " * texts.index(text))
    expect(passage(page, text)).to_be_focused()


def test_a_speech_is_checked_by_keyboard_revised_and_reported(checker):
    page = checker.page
    checker.new_topic("An earlier check", {"sentences": REPORT, "title": "Yearbook"})
    click(page, "Start a story", "link")
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.type("The mayor's speech\n")
    click(page, "Sources", "link")
    click(page, "Reuse…")
    page.get_by_role("checkbox", name="Yearbook").press("Space")
    press(page, "Enter")
    expect(page.locator(".rows")).to_contain_text("5 sentences")
    click(page, "Draft", "link")
    expect(page.get_by_label("Paste the draft")).to_be_focused()
    page.keyboard.insert_text(SPEECH)
    press(page, "Control+Enter")

    expect(line(page, "Arrivals fell")).to_be_focused()
    press(page, "m m n n w")
    page.get_by_label("Claims, one a line").fill("The zoo has 400 penguins.\nThe town has a zoo.")
    press(page, "Enter")
    expect(line(page, "The zoo has 400")).to_be_focused()
    expect(line(page, "The zoo has 400")).to_contain_text("No match")
    expect(line(page, "Arrivals fell")).to_contain_text("To read")
    expect(page.locator(".line .tag")).to_have_count(3)

    press(page, "[ Enter")
    go_to_passage(page, REPORT[1])
    press(page, "c")
    expect(line(page, "Arrivals fell")).to_contain_text("Contradicted")
    press(page, "u")
    expect(line(page, "Arrivals fell")).to_contain_text("To read")
    press(page, "s")
    expect(line(page, "Arrivals fell")).to_contain_text("Supported")
    expect_saved(page)
    press(page, "Enter")
    expect(sentence(page, 1)).to_be_focused()
    press(page, "g")
    expect(line(page, "Arrivals fell")).to_be_focused()

    click(page, "Revise the draft…")
    page.keyboard.insert_text(SPEECH.replace("12%", "21%"))
    press(page, "Control+Enter")
    expect(line(page, "Arrivals fell 21%")).to_contain_text("Changed")
    press(page, "w")
    expect(page.get_by_role("dialog")).to_contain_text("Arrivals fell 12%")
    press(page, "Enter")
    expect(line(page, "Arrivals fell 21%")).to_be_focused()
    expect(line(page, "Arrivals fell 21%")).to_contain_text("To read")
    expect(passage(page, REPORT[1])).to_contain_text("For an earlier wording")
    press(page, "Enter")
    go_to_passage(page, REPORT[1])
    press(page, "c")
    expect(line(page, "Arrivals fell 21%")).to_contain_text("Contradicted")

    topic = page.url.rpartition("claim=")[2]
    checker.api.put(f"/topics/{topic}/verdict", json={"rating": "False"}).raise_for_status()
    expect(line(page, "Arrivals fell 21%")).to_contain_text("False")
    expect(page.locator(".draft-status")).to_contain_text("1 rated False")

    click(page, "Report…")
    with page.expect_download() as download:
        page.get_by_role("link", name="Web page").press("Enter")
    report = download.value.path().read_text()
    assert (
        report.index("The zoo has 400")
        < report.index("Arrivals fell 21%")
        < report.index(f"<mark>{REPORT[1]}")
    )


def test_moving_a_topic_names_who_gains_it_and_deleting_the_story_ends_it(checker, new_checker):
    page, other = checker.page, new_checker().sign_in()
    topic, _ = checker.new_topic("Arrivals fell")
    story = checker.api.post("/stories", json={"title": "The speech"}).json()["id"]
    checker.api.post(
        f"/stories/{story}/members", json={"name": other.name, "role": "viewer"}
    ).raise_for_status()
    other.visit(f"/stories/{story}")
    expect(other.page.get_by_text("This story has no draft.")).to_be_visible()

    checker.visit(f"/topics/{topic}/team")
    click(page, "Move into a story…")
    expect(page.get_by_role("dialog")).to_contain_text(f"{other.name} will gain this topic as viewer")
    click(page.get_by_role("dialog"), "Move")

    expect(line(page, "Arrivals fell")).to_be_focused()
    expect(line(other.page, "Arrivals fell")).to_be_visible()
    click(page, "Team", "link")
    click(page, "Delete this story…")
    click(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("heading", name="What are you checking?")).to_be_visible()
    expect(other.page.get_by_role("main")).to_contain_text("deleted")


def test_a_draft_file_is_used_and_a_claim_tied_and_removed(checker):
    page, story = checker.page, checker.api.post("/stories", json={"title": "The speech"}).json()["id"]
    checker.api.post(f"/stories/{story}/claims", json={"claim": "The port is a century old"})
    checker.visit(f"/stories/{story}")
    click(page, "Rename")
    page.get_by_label("Title").fill("The mayor's speech")
    press(page, "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("The mayor's speech")
    with page.expect_file_chooser() as chooser:
        click(page, "Choose a file…")
    chooser.value.set_files({"name": "speech.txt", "mimeType": "text/plain", "buffer": SPEECH.encode()})

    line(page, "The harbour opened").click()
    press(page, "l")
    click(page.get_by_role("dialog"), "Tie")
    expect(page.locator(".line", has_text="The harbour opened").locator("+ .line")).to_contain_text("century")
    expect(line(page, "The port is a century old")).to_be_focused()
    press(page, "x")
    click(page.get_by_role("dialog"), "Remove")

    expect(page.locator(".line .tag")).to_have_count(0)
    assert checker.get(f"/stories/{story}")["topic_ids"] == []


def test_the_checker_is_asked_about_a_transcript_and_search_names_its_story(checker):
    page, story = checker.page, checker.api.post("/stories", json={"title": "The speech"}).json()["id"]
    checker.api.post(f"/stories/{story}/draft", json={"text": SPEECH})
    checker.api.post(f"/stories/{story}/documents", json={"text": " ".join([*REPORT, SPEECH])})
    checker.api.post(f"/stories/{story}/claims", json={"claim": "Our zoo has 400 penguins."})
    checker.visit(f"/stories/{story}")
    line(page, "Our zoo").click()

    click(page, "Say whether it is a copy", "link")
    page.get_by_role("button", name="It is a copy").click()

    expect(page.locator(".rows")).to_contain_text("Copy of the draft")
    checker.visit("/search?q=postcards")
    expect(page.locator(".rows")).to_contain_text("In the story “The speech”")
