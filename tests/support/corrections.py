"""From a draft's upload to a Word file with its corrections, counting keys and clicks."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.stack import eventually


class Hands:
    """Counts every key and click. Typing is free, and choosing files costs the button and two clicks more."""

    def __init__(self, page):
        self.page, self.count = page, 0

    def press(self, key):
        self.count += 1
        self.page.keyboard.press(key)

    def click(self, target):
        self.count += 1
        target.click()

    def choose(self, button, files):
        self.count += 2
        with self.page.expect_file_chooser() as chooser:
            self.click(button)
        chooser.value.set_files(files)


def _propose(hands, right):
    page = hands.page
    hands.press("q")
    proposed = page.get_by_label("It should read")
    expect(proposed).to_be_focused()
    if proposed.input_value() != right:
        # To select the words, before typing over them.
        hands.click(proposed)
        proposed.fill(right)
    if not page.get_by_label("Why").input_value():
        hands.press("Tab")
        page.keyboard.insert_text("The source has it otherwise.")
    hands.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)


def correct(checker, draft, sources, corrections, seconds=90):
    """`corrections` gives what each wrong sentence should read. Gives the count, and the Word file.

    The checker reads every finding, those that agree too, and clicks on a wrong sentence that has none.
    """
    page, hands = checker.page, Hands(checker.page)
    hands.click(page.get_by_role("link", name="Start a story"))
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.insert_text("The feature")
    hands.press("Enter")
    hands.choose(page.get_by_role("button", name="Choose a file…"), draft)
    expect(page.locator(".line").first).to_be_visible()
    story = page.url.partition("#")[2].partition("?")[0]
    hands.click(page.get_by_role("link", name="Sources", exact=True))
    hands.choose(page.get_by_role("button", name="Choose files"), sources)
    eventually(lambda: checker.get(story)["sources"] == len(sources))
    eventually(lambda: not checker.get(f"{story}/findings")["pending"], seconds)
    hands.click(page.get_by_role("link", name="Draft", exact=True))
    findings = checker.get(f"{story}/findings")["items"]
    expect(page.locator(".finding-mark")).to_have_count(len(findings))

    for each in sorted(findings, key=lambda each: (each["finding"] == "nothing_to_check", -each["risk"])):
        line, right = page.locator(".line[data-stop]").nth(each["sentence"]), corrections.get(each["text"])
        if each["finding"] != "nothing_to_check":
            hands.press("f")
            expect(line).to_be_focused()
        elif right:
            hands.click(line)
        if right:
            _propose(hands, right)
            expect(line).to_contain_text("open")

    hands.click(page.get_by_role("link", name="Queries", exact=True))
    with page.expect_download() as download:
        hands.click(page.get_by_role("link", name="Word file"))
    return hands.count, Path(download.value.path()).read_bytes()
