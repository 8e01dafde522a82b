"""Comments and tracked changes in the writer's own file."""

import io
import random
import zipfile
from itertools import pairwise

import pytest
from lxml import etree

from evidesk.files.word.markup import Remark, write
from evidesk.sources import NewSource
from evidesk.storage.tables import Query
from evidesk_ingest.drafts.reading import read
from tests.support.word import (
    W,
    commented,
    comments_in,
    deleted,
    entry,
    in_libreoffice,
    inserted,
    link,
    looks_of,
    note_mark,
    paragraph,
    run,
    text_of,
    word_file,
)

US = "Chris Checker"
SENTENCES = [
    "The board spent £4.2 million in 2021.",
    "“It’s a waste,” said Zoë Müller & Co.",
    "The board spent £4.2 million in 2021.",
    "Fares rose by 12 per cent.",
]
LOOKS = ["", "<w:b/>", "<w:i/>", '<w:u w:val="single"/>']


def remark(sentence, start, end, new, number=1):
    return Remark(sentence, start, end, f"Query {number}: Why?", US, "2025-03-02T10:00:00Z", new, "In words.")


def on(sentences, index, was, new, number=1):
    start = sentences[index].index(was)
    return remark(index, start, start + len(was), new, number)


def scattered(rng, text):
    """A paragraph cut at any letter into runs, links, earlier changes, comments and notes' marks."""
    cuts = sorted({0, len(text), *rng.sample(range(len(text)), 14)})
    parts, comments = [], ""
    for id_, (start, end) in enumerate(pairwise(cuts), 1):
        middle = rng.randint(start, end)
        runs = run(text[start:middle], rng.choice(LOOKS)), run(text[middle:end], rng.choice(LOOKS))
        kind = rng.choice(["plain", "link", "inserted", "link inserted", "comment", "deleted", "note"])
        xml = inserted(id_, *runs) if "inserted" in kind else "".join(runs)
        xml = link(xml) if "link" in kind else commented(id_, xml) if kind == "comment" else xml
        parts.append(xml + {"deleted": deleted(id_, "gone "), "note": note_mark(1)}.get(kind, ""))
        comments += entry("comment", id_, "Earlier.") * (kind == "comment")
    return word_file(paragraph(*parts), comments=comments, footnotes=entry("footnote", 1, "A note."))


@pytest.mark.parametrize("seed", range(150))
def test_rejecting_our_changes_gives_back_the_file_and_accepting_them_what_was_proposed(seed):
    rng = random.Random(seed)
    original = scattered(rng, " ".join(SENTENCES))
    remarks, proposed = [], []
    for index, text in enumerate(SENTENCES):
        start = rng.randint(0, len(text))
        end = rng.choice([start, rng.randint(start, len(text))])
        new = rng.choice(["x", " <new> & ", "é"] + [""] * (end > start))
        remarks.append(remark(index, start, end, new, index + 1))
        proposed.append(text[:start] + new + text[end:])

    marked = write(original, SENTENCES, remarks)

    assert text_of(marked) == " ".join(proposed)
    assert looks_of(marked, reject=US) == looks_of(original)
    assert comments_in(marked) == comments_in(original) + [each.text for each in remarks]
    with zipfile.ZipFile(io.BytesIO(marked)) as archive:
        root = etree.fromstring(archive.read("word/document.xml"))
    ids = root.xpath("//w:ins/@w:id | //w:del/@w:id | //w:commentRangeStart/@w:id", namespaces={"w": W})
    assert len(ids) == len(set(ids))
    assert not root.xpath("//w:ins//w:ins | //w:del//w:t | //w:ins//w:commentReference", namespaces={"w": W})


def test_a_change_that_cannot_be_tracked_is_told_in_words():
    sentences = ["It is 10⁶ m deep.", "It is cold.", "Not in the file."]
    file = word_file(
        paragraph("It is 10", run("6", '<w:vertAlign w:val="superscript"/>'), " m deep. It is cold.")
    )
    remarks = [
        on(sentences, 0, "10⁶", "9"),
        on(sentences, 1, "is cold", "froze", 2),
        on(sentences, 1, "cold", "hot", 3),
    ]

    marked = write(file, sentences, [*remarks, on(sentences, 2, "file", "book", 4)])

    assert text_of(marked) == "It is 106 m deep. It froze."
    assert [each.endswith("In words.") for each in comments_in(marked)] == [True, False, True, True]


@pytest.mark.slow
def test_libreoffice_shows_accepts_and_rejects_them_and_its_replies_come_back(tmp_path):
    body = paragraph(
        "The ",
        link(run("board spent £4")),
        run(".2 mil", "<w:b/>"),
        deleted(1, "lion or bil"),
        "lion in 2021.",
        note_mark(1),
        " ",
        commented(2, run("Fares rose")),
        inserted(3, run(" by 12")),
        " per cent.",
    )
    original = word_file(
        body, comments=entry("comment", 2, "Earlier."), footnotes=entry("footnote", 1, "A note.")
    )
    sentences = [SENTENCES[0], SENTENCES[3]]
    remarks = [on(sentences, 0, "£4.2 million", "£2.4 billion"), on(sentences, 1, "12 per", "21 per", 2)]
    paths = tmp_path / "original.docx", tmp_path / "marked.docx"
    for path, content in zip(paths, [original, write(original, sentences, remarks)], strict=True):
        path.write_bytes(content)

    before, after = in_libreoffice(*paths)

    assert after["comments"] == [[US, "Query 1: Why?"], [US, "Query 2: Why?"], ["Editor", "Earlier."]]
    assert (
        after["accept"]
        == before["accept"].replace("4.2 m", "2.4 b").replace("12 per", "21 per")
        != before["accept"]
    )
    assert (after["reject"], after["notes"]) == (before["reject"], 1)
    queries = [Query(id=n, number=n, text="Why?", wording="A.", start=0, end=1) for n in (1, 2)]
    answered = read(NewSource("draft.docx", (tmp_path / "marked.answered.docx").read_bytes()), queries)
    assert [(each.query_id, each.by, each.text) for each in answered.answers] == [
        (n, "Wes", f"Answer to Query {n}") for n in (1, 2)
    ]
