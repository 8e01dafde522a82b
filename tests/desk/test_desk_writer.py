"""From the writer's file and back into it, with a stand-in for the models."""

import pytest
from playwright.sync_api import expect

from tests.desk.test_desk_story import line
from tests.support.browser import click, press
from tests.support.corrections import correct
from tests.support.findings import Engine
from tests.support.word import comments_in, paragraph, text_of, word_file

PLACES = [
    f"{tree}{end}"
    for tree in ("Alder", "Birch", "Cedar", "Elder", "Gorse", "Heath", "Larch")
    for end in ("by", "ton")
]


@pytest.fixture(autouse=True)
def _engine(live, monkeypatch):
    Engine(monkeypatch)
    live.held_kinds.clear()


def test_fourteen_corrections_take_at_most_a_hundred_keys_and_clicks(checker, tmp_path):
    """The findings give half of them. The checker has to type the names."""
    corrections = {
        f"{place} Cove had 12 {place}boats.": f"{place} Cove had 21 {place}boats." for place in PLACES[:7]
    }
    corrections |= {f"{place} is run by Jon Sopell.": f"{place} is run by Jon Sopel." for place in PLACES[7:]}
    draft, source = tmp_path / "feature.docx", tmp_path / "log.txt"
    draft.write_bytes(word_file("".join(paragraph(f"{wrong} All is calm. ") for wrong in corrections)))
    source.write_text("\n\n".join(f"At {place} we saw 21 {place}boats." for place in PLACES[:7]))

    count, file = correct(checker, draft, [source], corrections)

    assert count <= 100
    assert text_of(file) == "".join(f"{right} All is calm. " for right in corrections.values())
    assert text_of(file, reject=checker.name) == text_of(draft.read_bytes())
    assert len(comments_in(file)) == 14


def test_a_query_is_sent_answered_fixed_and_approved(checker, new_checker):
    page, writer = checker.page, new_checker()
    story = "/stories/{id}".format_map(checker.api.post("/stories", json={"title": "Harbour"}).json())
    draft = "The harbour opened in {}.[1] Our zoo has 400 penguins.[2]\n\n[1] Town yearbook, p. 4\n[2] https://zoo.invalid/a"
    checker.api.post(
        f"{story}/documents", json={"text": "The harbour was opened in 1911.", "title": "Town yearbook"}
    )
    checker.api.post(f"{story}/draft", json={"text": draft.format(1912)})
    checker.visit(f"{story}/team")
    page.get_by_label("Account name").fill(writer.name)
    page.locator("select[name=role]").select_option("writer")
    click(page, "Add member")
    click(page, "Name a checker")
    page.locator("select[name=checker]").select_option(checker.name)
    page.get_by_label("Due").fill("2020-01-31")
    click(page, "Save")
    expect(page.get_by_role("region", name="Who and when")).to_contain_text("late")

    checker.visit(story)
    expect(page.locator(".draft-status")).to_contain_text("cites 1 source that you don’t have")
    expect(line(page, "1912")).to_contain_text("differs?")
    line(page, "1912").click()
    expect(page.locator(".annotation")).to_contain_text("In the sources as Town yearbook")
    press(page, "t")
    expect(line(page, "1912")).to_contain_text("Contradicted")
    press(page, "q")
    expect(page.get_by_label("It should read")).to_have_value("The harbour opened in 1911.")
    press(page, "Enter")
    expect(line(page, "1912")).to_contain_text("Q1 open")

    writer.sign_in()
    click(writer.page, "Harbour", "link")
    expect(writer.page.get_by_text("No query waits for you.")).to_be_visible()
    click(page, "Queries", "link")
    click(page, "Send 1 to the writer…")
    press(page, "Enter")
    expect(writer.page.get_by_role("region", name="Waiting for you").locator("ins")).to_have_text("1911")
    writer.visit("/")
    expect(writer.page.get_by_role("region", name="Waiting for you")).to_contain_text("1 query for you")
    click(writer.page, "Harbour", "link")
    click(writer.page, "Reply")
    writer.page.keyboard.type("<b>Quite</b> right.\n")
    expect(page.get_by_role("region", name="Answered")).to_contain_text("<b>Quite</b> right.")
    click(writer.page, "Hand in a revision…")
    writer.page.keyboard.insert_text(draft.format(1911))
    press(writer.page, "Control+Enter")

    click(page, "In the draft", "link")
    expect(line(page, "1911")).to_contain_text("Q1 fixed?")
    expect(page.get_by_role("button", name="1 fix to confirm")).to_be_visible()
    press(page, "y")
    expect(line(page, "1911")).to_contain_text("Supported")

    click(page, "Review", "link")
    click(page, "Submit for approval…")
    press(page, "Enter")
    click(page, "Approve…")
    expect(page.get_by_role("dialog")).to_contain_text("Sentences that nobody checked: 1")
    expect(page.get_by_role("dialog")).to_contain_text("The model doubts 1 sentence")
    press(page, "Enter")
    expect(page.get_by_role("link", name="Edition 1, to read or print")).to_be_visible()
