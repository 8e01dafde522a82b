import csv
import io
import json
import re

import lxml.html
import pytest
from markdown_it import MarkdownIt
from openpyxl import load_workbook
from sqlalchemy import update

from evidesk.jobs.queue import Kind
from evidesk.storage.tables import Sentence
from tests.support.documents import lines, pdf
from tests.support.statements import statements
from tests.support.system import REPORT

MARKUP = '=1+1 <img src=x onerror="alert(1)"> [a](http://example.org) *b* | `c` &amp;'


@pytest.fixture
def topic(checker):
    return checker.topic()


def export(checker, topic, format, **params):
    response = checker.get(f"/topics/{topic}/export", params={"format": format, **params})
    assert response.status_code == 200
    return response.content


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_neighbours_with_one_stance_join_into_a_verbatim_passage(checker, topic):
    document = checker.add(topic)
    for index, stance in ((1, "supports"), (2, "supports"), (3, "contradicts")):
        checker.label(document, index, stance=stance)
    checker.label(document, 4, evidence=False)
    text = checker.read(f"/documents/{document}")["text"]

    joined, single = checker.read(f"/topics/{topic}/evidence")["passages"]

    assert [sentence["index"] for sentence in joined["sentences"]] == [1, 2]
    assert joined["quote"] == text[text.index(REPORT[1]) : text.index(REPORT[2]) + len(REPORT[2])]
    assert (joined["before"], single["stance"]) == (REPORT[0], "contradicts")


def test_the_team_board_shows_each_kind_of_disagreement(checker, topic):
    document = checker.add(topic)
    colleague = checker.invite(topic)
    for index in (0, 1, 2, 4):
        checker.label(document, index, stance="supports")
    colleague.label(document, 0, stance="supports")
    colleague.label(document, 1, stance="contradicts")
    colleague.label(document, 2, evidence=False)

    def board():
        passages = checker.read(f"/topics/{topic}/evidence", scope="team")["passages"]
        return [(passage["stance"], passage["disputed"]) for passage in passages]

    assert board() == [("supports", False), (None, True), ("supports", True), ("supports", False)]
    colleague.finish(document)
    assert board()[-1] == ("supports", True)
    assert [len(csv_rows(export(checker, topic, "csv", scope=scope))) for scope in ("mine", "team")] == [4, 6]


def test_rows_cite_their_source(checker, topic):
    document = checker.add(topic, title="Bulletin", url="https://example.org/b#top")
    checker.ok("PATCH", f"/documents/{document}", json={"author": "Port office", "date": "2020-02-01"})
    checker.label(document, 1, stance="supports", note="Line one\nline two")

    [row] = csv_rows(export(checker, topic, "csv", notes=True))

    assert (row["quote"], row["note"], row["checker"]) == (REPORT[1], "Line one\nline two", checker.name)
    assert (row["title"], row["author"], row["date"]) == ("Bulletin", "Port office", "2020-02-01")
    assert row["url"].startswith("https://example.org/b#:~:text=Arrivals%20were%20down")
    assert row["sha256"] == checker.read(f"/documents/{document}")["sha256"]


@pytest.fixture
def marked_up(checker):
    topic = checker.topic(MARKUP)
    checker.label(checker.add(topic, [MARKUP, "1. Next."], title=MARKUP, author=MARKUP), 0, note=MARKUP)
    checker.ok("PATCH", f"/topics/{topic}/me", json={"conclusion": f"# Heading\n1. {MARKUP}"})
    checker.ok("POST", f"/topics/{topic}/documents", json={"text": "Not read yet."})
    return topic


def test_spreadsheets_keep_formulas_as_text(checker, marked_up):
    [row] = csv_rows(export(checker, marked_up, "csv", notes=True))
    cells = [
        cell
        for cell in load_workbook(io.BytesIO(export(checker, marked_up, "xlsx", notes=True))).active[2]
        if cell.value == MARKUP
    ]

    assert {row[name] for name in ("quote", "note", "title", "author", "claim")} == {f"'{MARKUP}"}
    assert [cell.data_type for cell in cells] == ["s"] * 5
    assert json.loads(export(checker, marked_up, "jsonl"))["quote"] == MARKUP


@pytest.mark.parametrize("format", ["html", "md"])
def test_reports_keep_markup_as_text(checker, marked_up, format):
    report = export(checker, marked_up, format).decode()
    page = lxml.html.fromstring(
        report if format == "html" else MarkdownIt("commonmark").enable("table").render(report)
    )

    assert page.xpath("//img | //script | //a | //em | //ol") == []
    assert [heading.text_content() for heading in page.xpath("//h1")] == [MARKUP]
    assert MARKUP in page.xpath("//blockquote")[0].text_content()
    assert "Unread" in page.xpath("//table")[-1].text_content()


def span(checker, document, words):
    start = checker.read(f"/documents/{document}")["text"].index(words)
    return {"start": start, "end": start + len(words)}


def report(checker, topic, format, **params):
    """The report as a page, whichever its format."""
    text = export(checker, topic, format, **params).decode()
    html = text if format == "html" else MarkdownIt("commonmark").enable("table").render(text)
    return lxml.html.fromstring(html)


def add_table(checker, topic):
    table = ("t.csv", "Port,2018,2019\nNorth,1000,880\nSouth,500,510\n")
    [added] = checker.ok("POST", f"/topics/{topic}/documents", files={"file": table})["items"]
    checker.system.work(Kind.EXTRACT)
    sentences = checker.read(f"/documents/{added['id']}")["sentences"]
    return added["id"], next(each["index"] for each in sentences if "880" in each["text"])


def test_a_part_of_a_sentence_is_quoted_verbatim_in_its_context(checker, topic):
    document = checker.add(topic, ["🙂 Before.", "They said: “(down) 12%”, at most.", "After."])
    checker.label(document, 1, stance="supports", quote=span(checker, document, "(down) 12%"))

    [passage] = checker.read(f"/topics/{topic}/evidence")["passages"]
    [row] = csv_rows(export(checker, topic, "csv"))

    assert (passage["before"], passage["quote"], passage["after"]) == (
        "🙂 Before. They said: “",
        "(down) 12%",
        "”, at most. After.",
    )
    assert (row["quote"], row["sentence"]) == ("(down) 12%", "They said: “(down) 12%”, at most.")
    for format in ("html", "md"):
        [quote] = report(checker, topic, format).xpath("//blockquote")
        assert quote.text_content().strip() == "🙂 Before. They said: “(down) 12%”, at most. After."
        assert quote.xpath(".//mark/text() | .//b/text()") == ["(down) 12%"]


def test_parts_join_only_where_nothing_is_left_out_between_them(checker, topic):
    document = checker.add(topic)
    for index, words in (1, "down twelve per cent in 2019."), (2, "That was the steepest"), (3, "The museum"):
        checker.label(document, index, quote=span(checker, document, words))

    quotes = [passage["quote"] for passage in checker.read(f"/topics/{topic}/evidence")["passages"]]

    assert quotes == ["down twelve per cent in 2019.\nThat was the steepest", "The museum"]


def test_a_cell_comes_with_its_row_and_column_headers(checker, topic):
    document, index = add_table(checker, topic)
    checker.label(document, index, quote=span(checker, document, "880"))

    [passage] = checker.read(f"/topics/{topic}/evidence")["passages"]
    [row] = csv_rows(export(checker, topic, "csv"))

    assert (passage["quote"], passage["cell"]) == ("880", {"index": 2, "column": "2019", "row": "North"})
    assert (row["quote"], row["table_headers"], row["row_header"]) == ("880", "2019", "North")
    for format in ("html", "md"):
        [table] = report(checker, topic, format).xpath("//blockquote//table")
        assert [cell.text_content() for cell in table.xpath(".//th | .//td")] == [
            "Port",
            "2018",
            "2019",
            "North",
            "1000",
            "880",
        ]
        assert table.xpath(".//mark/text() | .//b/text()") == ["880"]


def test_two_checkers_cells_show_as_the_row_and_export_as_their_own(checker, topic):
    document, index = add_table(checker, topic)
    checker.label(document, index, quote=span(checker, document, "880"))
    checker.invite(topic).label(document, index, quote=span(checker, document, "1000"))
    across = {"evidence": True, "quote": span(checker, document, "1000\t880")}

    [passage] = checker.read(f"/topics/{topic}/evidence", scope="team")["passages"]

    assert (passage["quote"], passage["cell"]) == ("North\t1000\t880", None)
    assert {row["quote"] for row in csv_rows(export(checker, topic, "csv", scope="team"))} == {"880", "1000"}
    assert "one cell" in checker.put(f"/documents/{document}/labels/{index}", json=across).json()["detail"]


@pytest.mark.parametrize("format", ["html", "md"])
def test_context_and_repeats_are_reported_but_are_not_evidence(checker, topic, format):
    document = checker.add(topic)
    checker.label(document, 0, evidence=False, context=True)
    checker.label(document, 1, evidence=False, repeats=True)

    board = checker.read(f"/topics/{topic}/evidence")
    headings = [each.text_content().split(" (")[0] for each in report(checker, topic, format).xpath("//h2")]

    assert [[each["quote"] for each in board[name]] for name in ("passages", "context", "repeats")] == [
        [],
        [REPORT[0]],
        [REPORT[1]],
    ]
    assert headings[-3:] == ["Context", "Where the claim is repeated", "Sources"]
    assert csv_rows(export(checker, topic, "csv")) == []


@pytest.mark.parametrize("format", ["csv", "jsonl", "md", "html"])
def test_notes_are_exported_only_if_asked_for_and_warnings_always(system, checker, topic, format):
    document = checker.add(topic)
    checker.label(document, 1, note="Ring Deep Throat")
    source = checker.read(f"/documents/{document}")["source_id"]
    with system.database.write() as session:
        session.execute(update(Sentence).filter_by(source_id=source, index=1).values(warning="Struck text."))

    assert b"Deep Throat" in export(checker, topic, format, notes=True)
    assert b"Deep Throat" not in export(checker, topic, format)
    assert b"Deep Throat" not in export(checker.invite(topic), topic, format, scope="team", notes=True)
    assert b"Struck text." in export(checker, topic, format)


@pytest.mark.parametrize("format", ["html", "md"])
def test_the_team_report_is_the_same_whoever_exports_it(checker, topic, format):
    document = checker.add(topic, url="https://example.gov/figures")
    colleague, viewer = checker.invite(topic), checker.invite(topic, "viewer")
    checker.label(document, 1, stance="supports")
    colleague.label(document, 1, evidence=False)

    pages = [report(each, topic, format, scope="team") for each in (checker, viewer)]

    [sources] = {page.xpath("//table")[-1].text_content() for page in pages}
    assert f"Partly read by {checker.name}, {colleague.name}" in sources
    assert f"Pasted by {checker.name}" in sources
    assert "did not check it against its address" in sources
    assert "Checkers disagree." in pages[1].text_content()


def test_a_leavers_evidence_stays_without_their_notes(checker, topic):
    document = checker.add(topic)
    leaver = checker.invite(topic)
    leaver.label(document, 1, stance="supports", note="Mine alone")
    checker.ok("DELETE", f"/topics/{topic}/members/{leaver.id}")

    [passage] = checker.read(f"/topics/{topic}/evidence", scope="team")["passages"]

    assert [(vote["checker"], vote["left"], vote["notes"]) for vote in passage["votes"]] == [
        (leaver.name, True, {})
    ]
    assert "has left the team" in report(checker, topic, "html", scope="team").text_content()


@pytest.mark.parametrize("format", ["html", "md"])
def test_a_withdrawn_source_leaves_the_evidence_and_shows_its_reason(checker, topic, format):
    document = checker.add(topic)
    checker.label(document, 1, stance="supports")

    for _ in range(2):
        summary = checker.ok("POST", f"/documents/{document}/withdraw", json={"reason": "Retracted in May"})

    board = checker.read(f"/topics/{topic}/evidence")
    assert (summary["withdrawn"], board["passages"], len(board["withdrawn"])) == ("Retracted in May", [], 1)
    text = report(checker, topic, format).text_content()
    assert re.search(rf"Withdrawn by {checker.name} on [\d-]+: Retracted in May", text)
    assert "Supports" not in text
    checker.ok("DELETE", f"/documents/{document}/withdraw")
    assert len(checker.read(f"/topics/{topic}/evidence")["passages"]) == 1


def test_the_board_makes_as_many_queries_for_five_documents_as_for_one(system, checker, topic):
    def add(number):
        document, colleague = checker.add(topic, [*REPORT, f"Page {number}."]), checker.invite(topic)
        for index in (1, 2, 4):
            colleague.label(document, index)
        colleague.ok("POST", f"/documents/{document}/comments", json={"index": 1, "text": "Which year?"})

    def read_board():
        with statements(system) as sent:
            checker.read(f"/topics/{topic}/evidence", scope="team")
        return sent

    add(0)
    few = read_board()
    for number in range(1, 5):
        add(number)
    many = read_board()

    assert len(many) == len(few) <= 18
    assert [re.findall(r"\S*source_texts.text", sql) for sql in many if "source_texts" in sql] == [
        ["substr(source_texts.text"]
    ]


def test_a_wide_row_goes_down_the_page(checker, topic):
    years = [str(year) for year in range(2010, 2020)]
    table = ("wide.csv", f"Port,{','.join(years)}\nNorth,{','.join(f'{n}.5' for n in range(10))}\n")
    [added] = checker.ok("POST", f"/topics/{topic}/documents", files={"file": table})["items"]
    checker.system.work(Kind.EXTRACT)
    last = checker.read(f"/documents/{added['id']}")["sentence_count"] - 1
    checker.label(added["id"], last, quote=span(checker, added["id"], "9.5"))

    [row] = report(checker, topic, "html").xpath("//blockquote//tr[.//mark]")

    assert [cell.text_content() for cell in row] == ["2019", "9.5"]


@pytest.mark.slow
def test_a_pdfs_quote_has_its_cutting_in_the_report_and_the_edition(checker, topic):
    file = ("a.pdf", pdf(lines(REPORT[1])))
    [added] = checker.ok("POST", f"/topics/{topic}/documents", files={"file": file})["items"]
    checker.system.work(Kind.EXTRACT)
    checker.label(added["id"], 0)
    checker.ok("PUT", f"/topics/{topic}/verdict", json={"rating": "True"})
    for action in ("submit", "approve"):
        checker.ok("POST", f"/topics/{topic}/reviews", json={"action": action})

    [picture] = report(checker, topic, "html").xpath("//figure/img/@src")

    assert picture.startswith("data:image/png;base64,")
    assert picture in checker.get(f"/topics/{topic}/editions/1").text
