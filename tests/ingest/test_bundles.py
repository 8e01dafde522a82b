import datetime
import io
import json
import zipfile
from email.message import EmailMessage

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files.effort import is_quick
from evidesk.sources import MAX_FILE_BYTES, MAX_ITEMS, Citation, NewSource
from evidesk_gateway.sources.bundles import archives, document_lists, unpack
from evidesk_ingest.extract import extract
from evidesk_ingest.readers.doubts import Doubt
from tests.support.documents import docx, lines, pdf, xlsx, zipped

TEXT = 'Prices rose; wages, "sadly", fell.\nCafés shut.'
QUOTED = '"' + TEXT.replace('"', '""') + '"'
URL = "https://news.example/a"
TABLES = {
    "comma": f"title,text,url\nOne,{QUOTED},\nTwo,,{URL}\n".encode(),
    "excel": f"sep=;\r\nLinks;;\r\n Headline ;Full Text;LINK\r\nOne;{QUOTED};\r\n;;\r\nTwo;;{URL}".encode(
        "cp1252"
    ),
    "tabs": f"Title\tBODY\tArticle_URL\nOne\t{QUOTED}\t\n\nTwo\t\t{URL}\n".encode("utf-16"),
    "jsonl": "\n\n".join(
        map(json.dumps, [{"Title": "One", "text": TEXT}, {"Title": "Two", "url": URL}])
    ).encode(),
    "xlsx": xlsx(
        Notes=[["Read me"]],
        List=[["Sources"], [], ["Title", "Text", "URL"], ["One", TEXT], ["Two", None, URL]],
    ),
}


def errors(sources):
    return {source.name: source.error for source in sources if source.error}


def flagged_encrypted(content):
    """Sets the bit on the first member in the ZIP's directory."""
    at = content.index(b"PK\1\2") + 8
    return content[:at] + bytes([content[at] | 1]) + content[at + 1 :]


@pytest.mark.parametrize("content", [b"Hello.", docx("<w:p/>"), pdf(""), b"\x89PNG"], ids=range(4))
def test_an_ordinary_file_is_its_own_source(content):
    assert unpack("file", content) == [NewSource("file", content)]


@pytest.mark.parametrize("name", ["list.csv", None])
@pytest.mark.parametrize("table", TABLES)
def test_a_table_gives_one_source_a_row_however_it_was_saved(table, name):
    one, two = unpack(name, TABLES[table])
    assert (one.content.decode(), one.form, one.citation) == (TEXT, "text", Citation("One"))
    assert (two.content, two.error, two.citation) == (None, None, Citation("Two", url=URL))


@pytest.mark.parametrize("separator", ",;\t|")
def test_the_commas_of_long_articles_are_not_taken_for_separators(separator):
    article = "Prices rose, wages fell, and shops shut.\n" * 400 + "The end."
    table = f"Export of March, by Sam\n\ntitle{separator}text\n" + f'One{separator}"{article}"\n' * 3
    assert [source.content.decode() for source in unpack("a.csv", table.encode())] == [article] * 3


def test_columns_become_the_citation():
    [source] = unpack(
        "a.csv", b"Text,Author,Date Published,Source,URL\nHi.,Sam,2021-03-04,Post,www.news.example"
    )
    assert source.citation == Citation(None, "Sam", "Post", "2021-03-04", "https://www.news.example")


def test_malformed_json_lines_are_named_and_not_repaired():
    sources = unpack("a.jsonl", b'// Export\n{"text": "A.",}\n{"text": "B."},\n\n{"text": "C."}\n')
    assert errors(sources) == {f"a.jsonl, row {n}": f"Row {n} is not a valid JSON object." for n in (1, 2, 3)}
    assert sources[-1].content == b"C."


def test_a_serial_date_and_colour_codes():
    [source] = unpack(None, b'{"text": "Hi \\u001b[1mthere.", "date": 44259}\n')
    assert (source.content, source.citation.date) == (b"Hi there.", "2021-03-04")


def test_tables_of_one_column():
    assert [s.citation.url for s in unpack("links.txt", f"{URL}\n{URL}2\n".encode())] == [URL, URL + "2"]
    assert [s.content for s in unpack("a.csv", b"text\nYes, it rose.\nNo, it fell.")] == [
        b"Yes, it rose.",
        b"No, it fell.",
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"Region,Rate\nNorth,5",
        f"Region,Rate,Source\nNorth,5,{URL}".encode(),
        b"Food,Content\nMilk,3.5",
        xlsx(A=[["Year"], [1]]),
    ],
    ids=range(4),
)
def test_statistics_stay_one_source(content):
    assert unpack("a.csv", content) == [NewSource("a.csv", content, table="rows")]


def test_a_bad_row_is_named_and_sinks_no_other():
    sources = unpack("a.csv", b'title,url,text\nA,,\nB,javascript:x(),\nC,,one, two\nD,,Fine.\nE,,"Cut of')
    assert [source.content for source in sources] == [None, None, None, b"Fine.", None]
    causes = ["no text and no URL", "not a web address", "more cells", "never closes"]
    assert list(errors(sources)) == [f"a.csv, row {number}" for number in (2, 3, 4, 6)]
    assert all(cause in error for cause, error in zip(causes, errors(sources).values(), strict=True))
    assert list(errors(unpack("a.jsonl", b'{"text": "A."}\n{"text": \n{"text": "\\ud800"}'))) == [
        "a.jsonl, row 2"
    ]


def test_a_zip_is_flattened_without_its_junk():
    junk = ["__MACOSX/._a.txt", "d/.DS_Store", "Thumbs.db", "~$a.docx", "d/", "page_files/ad.html"]
    members = {
        "../a.txt": "A.",
        "page.html": "<html>",
        "in.zip": zipped({"d\\b.csv": "text\nB."}),
        "c.psd": b"8BPS\0\1" + bytes(40),
        "e.txt": "",
    }
    sources = unpack("all.zip", zipped(dict.fromkeys(junk, "") | members))
    assert [source.name for source in sources] == [
        "a.txt",
        "page.html",
        "in.zip/d/b.csv, row 2",
        "c.psd",
        "e.txt",
    ]
    assert list(errors(sources)) == ["c.psd", "e.txt"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "cp1252"])
def test_legacy_names(encoding):
    name = "Prüfung.txt".encode(encoding)
    content = zipped({"x" * len(name): "A."}).replace(b"x" * len(name), name)
    assert unpack(None, content)[0].name == "Prüfung.txt"


def test_a_bad_member_sinks_no_other():
    deep = zipped({"2.zip": zipped({"3.zip": zipped({"a.txt": "A."})})})
    members = {"bent": "Bent text.", "1.zip": deep, "good": "Good."}
    sources = unpack(None, zipped(members, zipfile.ZIP_STORED).replace(b"Bent text", b"Bant text"))
    assert "damaged" in errors(sources)["bent"]
    assert sources[-1] == NewSource("good", b"Good.")
    assert "3 deep" in errors(unpack(None, zipped(members)))["1.zip/2.zip/3.zip"]
    assert "encrypted" in errors(unpack(None, flagged_encrypted(zipped({"a": "A.", "b": "B."}))))["a"]
    assert "50 MB" in errors(unpack(None, zipped({"big": bytes(MAX_FILE_BYTES + 1)})))["big"]


REFUSALS = {
    "file is empty": b"",
    "ZIP is empty": zipped({".DS_Store": "x"}),
    "ZIP is encrypted": flagged_encrypted(zipped({"a.txt": "A."})),
    "ZIP is truncated": zipped({"a.txt": "A."})[:-10],
    "headers but no rows": b"title,text\n",
    "1,000 columns": b"a," * 2000,
    "lists more than 1,000": b"text\n" + b"A.\n" * (MAX_ITEMS + 1),
    "holds more than 1,000": zipped(
        {f"{n}.zip": zipped(dict.fromkeys(map(str, range(600)), "A.")) for n in range(2)}
    ),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_the_whole_is_refused(message):
    with pytest.raises(BadInputError, match=message):
        unpack("upload.csv", REFUSALS[message])


def test_the_unpacked_size_is_refused_before_anything_is_unpacked():
    members = archives.archive_members(zipped({"a": "x" * 60, "b": "x" * 60}), "", archives.Budget(size=100))
    with pytest.raises(TooLargeError, match="unpacks to more"):
        next(members)


def test_slow_work_is_told_from_quick():
    assert is_quick(NewSource(content=b"Hello."))
    assert is_quick(NewSource(content=pdf(lines("Hello."))))
    assert not is_quick(NewSource(content=pdf("/Im Do", picture=(1, 1, b"\0"))))
    assert not is_quick(NewSource(content=pdf(*[""] * 100)))
    assert not is_quick(NewSource(content=b"a" * 5_000_000))
    assert not is_quick(NewSource(citation=Citation(url=URL)))


def test_quickness_goes_by_the_unpacked_size():
    assert is_quick(NewSource(content=docx("<w:p/>")))
    assert not is_quick(NewSource(content=docx("<w:p/>" * 500_000)))
    assert not is_quick(NewSource(content=b"\x89PNG\r\n\x1a\n" + bytes(100)))


READINGS = {
    f"country,year,rate,url\nArland,2023,6.4,{URL}": "rows",
    "Article,Violations\nArticle 6 (fair trial),412": "rows",
    "Article,Subject\nArticle 6,Fair trial": "rows",
    "Body,Budget\nFire service,412": "rows",
    "Contents\nArea,Cases\nNorth,5": "rows",
    f"title,url,shares\nFares rise by a third,{URL},412": "documents",
    f"url,clicks\n{URL},412": "documents",
    "text,likes\nfares up again,412": "documents",
    "Article,Words\nFares rose by a third in May.,7": "documents",
}


@pytest.mark.parametrize("table", READINGS)
def test_an_upload_says_how_its_table_was_read(table):
    assert [source.table for source in unpack("a.csv", table.encode())] == [READINGS[table]]


@pytest.mark.parametrize(
    "contents", [[["Contents"], ["Votes by district."]], [["Table", "Link"], ["Votes", URL]]]
)
def test_a_contents_sheet_makes_no_list(contents):
    content = xlsx(Contents=contents, Votes=[["District", "Yes"], ["Ashby", 61.5]])
    assert unpack("a.xlsx", content) == [NewSource("a.xlsx", content, table="rows")]


def test_a_sheet_of_figures_beside_a_list_is_not_dropped_silently():
    sources = unpack("a.xlsx", xlsx(Posts=[["Text"], ["Hi."]], Votes=[["District", "Yes"], ["Ashby", 61.5]]))
    assert (sources[0].content, list(errors(sources))) == (b"Hi.", ["a.xlsx, Votes"])


def test_the_checker_can_choose_the_other_reading():
    assert unpack("a.csv", TABLES["comma"], "rows") == [NewSource("a.csv", TABLES["comma"], table="rows")]
    [linked] = unpack("a.csv", f"country,rate,url\nArland,6.4,{URL}".encode(), "documents")
    assert (linked.citation.url, linked.table) == (URL, "documents")
    said = unpack(None, zipped({"a.csv": "Fares rose in May.,Post\nTwo depots closed.,Herald"}), "documents")
    assert [source.content for source in said] == [b"Fares rose in May.", b"Two depots closed."]
    with pytest.raises(BadInputError, match="no column of text"):
        unpack("a.csv", b"1,2\n3,4", "documents")


def test_a_list_keeps_whole_dates_and_bounds_its_titles():
    date = (datetime.date(2024, 3, 1), "m/d/yy")
    [source] = unpack("a.xlsx", xlsx(List=[["Title", "Text", "Date"], ["x" * 30_000, "Hi.", date]]))
    assert source.citation == Citation("x" * 499 + "…", date="2024-03-01")


def test_struck_text_in_a_listed_document_keeps_its_warning():
    book = Workbook()
    book.active.append(["text"])
    book.active.append([CellRichText("It did ", TextBlock(InlineFont(strike=True), "not "), "rise {é}.")])
    book.save(out := io.BytesIO())
    [source] = unpack("a.xlsx", out.getvalue())
    extracted = extract(source)
    assert (extracted.text, extracted.sentences[0].warning) == ("It did rise {é}.", Doubt.STRUCK)


def mail(subject, **attachments):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@news.example", "b@news.example", subject
    message.set_content("See the files.")
    for name, content in attachments.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def test_a_mailbox_gives_its_messages_and_their_attachments():
    first = mail("One", report=b"It rose.", more=zipped({"b.txt": "It fell."}), bent=docx("<w:p/>")[:-30])
    box = b"".join(
        b"From a@news.example Mon Mar  4 10:00:00 2024\n" + m + b"\n" for m in (first, mail("Two"))
    )
    sources = unpack("in.mbox", box)
    assert [source.name.removeprefix("in.mbox/message ") for source in sources] == [
        "1.eml",
        "1.eml/report",
        "1.eml/more/b.txt",
        "1.eml/bent",
        "2.eml",
    ]
    assert [source.content for source in sources[1:4]] == [b"It rose.", b"It fell.", None]
    assert unpack("a.eml", mail("Two")) == [NewSource("a.eml", mail("Two"))]


def test_tables_are_not_parsed_in_this_process(monkeypatch):
    monkeypatch.setattr(document_lists, "sheets", None)
    assert len(unpack("a.csv", TABLES["comma"])) == 2
