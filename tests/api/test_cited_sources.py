import pytest

from evidesk.jobs.queue import Kind
from tests.support.stories import Story

DRAFT = """The board spent £4.2 million.[1] It met twice.[2] The ferry is idle.[3] It rusts.[4] Fares rose.[5]

[1] Harbour board accounts, 2022, page 14.
[2] Ibid., p. 3.
[3] Interview with Ola Venn, at 12:05.
[4] https://example.org/ferry?utm_source=mail#page=2
[5] See fares_2021.txt"""


def ties(story):
    notes = [note for each in story.read("/draft")["sentences"] for note in each["annotations"]]
    return [(note["source_id"], note["page"], note["seconds"]) for note in notes]


def test_annotations_are_tied_to_sources_that_come_later(system, checker):
    story = Story(checker)
    story.draft(DRAFT)
    assert [each["sentences"] for each in story.read("/draft/missing-sources")["items"]] == [
        [0],
        [2],
        [3],
        [4],
    ]

    story.add(["Other."], title="Harbour board accounts 2021")
    accounts = story.add(["Spent."], title="Harbour Board Accounts 2022")
    page = story.add(["Rust."], url="http://www.example.org/ferry/")
    [fares] = checker.ok("POST", f"{story.path}/documents", files={"file": ("fares_2021.txt", b"Up.")})[
        "items"
    ]

    assert ties(story) == [
        (accounts, 14, None),
        (accounts, 3, None),
        (None, None, 725),
        (page, 2, None),
        (fares["id"], None, None),
    ]
    assert story.read("/draft/missing-sources")["items"] == [
        {"text": "Interview with Ola Venn, at 12:05.", "url": None, "sentences": [2]}
    ]


@pytest.mark.parametrize("titles", [["Accounts"], ["Harbour board accounts"] * 2])
def test_a_doubtful_name_ties_nothing(checker, titles):
    story = Story(checker)
    story.draft(DRAFT)
    for number, title in enumerate(titles):
        story.add([f"Text {number}."], title=title)

    assert ties(story)[0] == (None, 14, None)


def test_links_are_fetched_only_once_they_are_confirmed(system, checker):
    story = Story(checker)
    story.draft(DRAFT)
    urls = [each["url"] for each in story.read("/draft/missing-sources")["items"] if each["url"]]
    assert system.jobs(Kind.FETCH) == []

    assert (
        checker.post(f"{story.path}/draft/links", json={"urls": ["https://example.org/"]}).status_code == 422
    )
    [added] = story.post("/draft/links", urls=urls)["items"]

    assert [job.target for job in system.jobs(Kind.FETCH)] == [added["id"]]
    assert ties(story)[3][0] == added["id"]
    assert checker.get(f"{story.path}/draft/original").text == DRAFT


@pytest.mark.slow
def test_renumbering_and_moving_change_no_statement(checker):
    story = Story(checker)
    claims = pier, cost, met, fares = "The pier is new.", "It cost £4m.", "The board met.", "Fares rose."
    story.draft(f"{pier} {cost}[1]\n\n1. {met}[2]\n2. {fares}\n\n[1] Accounts\n[2] Minutes")
    topics = [story.claim(claim) for claim in claims]

    story.draft(f"1. {fares}\n2. {met}[1]\n\n{pier} {cost}[2]\n\n[1] Minutes\n[2] Accounts")

    statements = [story.checklist()[topic]["statement"] for topic in topics]
    assert [(each["sentence"], each["change"]) for each in statements] == [(at, None) for at in (2, 3, 1, 0)]
