import pytest

from evidesk.errors import BadInputError
from evidesk.sources import NewSource
from evidesk_ingest.drafts.reading import read
from tests.support.documents import zipped
from tests.support.word import LINK, commented, entry, link, note_mark, paragraph, run, word_file

SPENT, EMPTY, MET = "The board spent £4.2 million in 2021.", "It has carried nobody.", "The board met twice."
ACCOUNTS, DOUBT = "Accounts, page 14.", "I thought it was 2.4 million."


def annotated(content, name=None):
    file = NewSource(
        name, content.encode() if isinstance(content, str) else content, "file" if name else "text"
    )
    return [
        (each["text"], [(note["kind"], note["text"], note["url"]) for note in each.get("annotations", ())])
        for each in read(file).sentences
    ]


DOCX = word_file(
    paragraph(
        "The board spent ",
        commented(0, run("£4.2 "), run("million", "<w:b/>")),
        " in 2021. It has carried nobody.",
        note_mark(7),
        " The ",
        link(run("board")),
        " met twice.",
    ),
    comments=entry("comment", 0, DOUBT),
    footnotes=entry("footnote", 7, "<w:r><w:footnoteRef/></w:r>", f" {ACCOUNTS}"),
)
ODT = zipped(
    {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": '<o:document-content xmlns:o="o" xmlns:t="t" xmlns:x="x"><o:body><o:text>'
        "<t:p>The board "
        f'spent <o:annotation o:name="a"><o:creator>Editor</o:creator><t:p>{DOUBT}</t:p></o:annotation>£4.2 '
        '<t:span>million</t:span><o:annotation-end o:name="a"/> in 2021. It has carried nobody.<t:note>'
        f"<t:note-citation>1</t:note-citation><t:note-body><t:p>{ACCOUNTS}</t:p></t:note-body></t:note> The "
        f'<t:a x:href="{LINK}">board</t:a> met twice.</t:p></o:text></o:body></o:document-content>',
    }
)
PAGE = (
    '<html><body class="doc-content"><p><span>The board spent £4.2 million</span><sup><a href="#cmnt1" '
    'id="cmnt_ref1">[a]</a></sup><span> in 2021. It has carried nobody.</span><sup><a href="#ftnt1" '
    f'id="ftnt_ref1">[1]</a></sup><span> The <a href="https://www.google.com/url?q={LINK}&amp;sa=D">board</a>'
    " met "
    f'twice.</span></p><hr><div><p><a href="#ftnt_ref1" id="ftnt1">[1]</a><span>'
    f"&nbsp;{ACCOUNTS}</span></p></div>"
    f'<div class="c3"><p><a href="#cmnt_ref1" id="cmnt1">[a]</a><span>{DOUBT}</span></p></div></body></html>'
)
MARKDOWN = (
    f"The board spent £4.2 *million* <!-- {DOUBT} --> in 2021. {EMPTY}[^acc] The [board][1] met twice.\n\n"
    f"[^acc]: Accounts,\n    page 14.\n\n[1]: {LINK}\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("draft.docx", DOCX),
        ("draft.odt", ODT),
        ("draft.html", PAGE),
        ("draft.zip", zipped({"Draft.html": PAGE, "images/image1.png": "", "__MACOSX/._Draft.html": ""})),
        ("draft.md", MARKDOWN),
    ],
    ids=lambda value: value if value[:5] == "draft" else "",
)
def test_notes_comments_and_links_stay_with_their_sentences(name, content):
    assert annotated(content, name) == [
        (SPENT, [("comment", DOUBT, None)]),
        (EMPTY, [("note", ACCOUNTS, None)]),
        (MET, [("link", "board", LINK)]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{SPENT}[1] {EMPTY}[2] {MET}\n\n[1] {ACCOUNTS}\n[2] See {LINK}.",
        f"{SPENT}[7] {EMPTY}[3] {MET}\r\n\r\nNotes\r\n\r\n3. See {LINK}.\r\n7. Accounts,\r\npage 14.\r\n",
        f"{SPENT[:-1]} [i]. {EMPTY}[ii] {MET}\n________________\n[i] {ACCOUNTS}\n\n[ii] See {LINK}.",
        f"{SPENT}[1]\n\n[1] {ACCOUNTS}\n\n{EMPTY}[2]\n[2] See {LINK}.\n\n{MET}",
    ],
)
def test_pasted_notes_however_they_are_numbered(text):
    assert annotated(text) == [
        (SPENT, [("note", ACCOUNTS, None)]),
        (EMPTY, [("note", f"See {LINK}.", LINK)]),
        (MET, []),
    ]


def test_google_docs_text_has_comments_with_letters():
    text = f"\ufeff{SPENT}[a] {EMPTY}[1]\r\n________________\r\n[1] {ACCOUNTS}\r\n[a]{DOUBT}"

    assert annotated(text, "draft.txt") == [
        (SPENT, [("comment", DOUBT, None)]),
        (EMPTY, [("note", ACCOUNTS, None)]),
    ]


def test_brackets_that_are_no_marks_stay():
    text = "She said “[t]he port [sic] is [a] ruin”."

    assert annotated(text) == [(text, [])]


def test_a_list_item_states_the_same_under_any_number():
    assert (
        annotated(f"1. {SPENT}\n2. {MET}") == annotated(f"8) {SPENT}\n9) {MET}") == [(SPENT, []), (MET, [])]
    )


def test_a_note_finds_its_place_among_twins_and_in_a_table():
    cell = "<w:tc>{}</w:tc>".format
    rows = [
        cell(paragraph(a)) + cell(paragraph(*b))
        for a, *b in [("Year", "Trips"), ("2020", "2"), ("2021", "2", note_mark(2))]
    ]
    body = paragraph(MET) + paragraph(MET, note_mark(1, "endnote")) + paragraph(MET)
    body += f"<w:tbl><w:tr>{'</w:tr><w:tr>'.join(rows)}</w:tr></w:tbl>"
    file = word_file(
        body, endnotes=entry("endnote", 1, link(run("Minutes"))), footnotes=entry("footnote", 2, "Log")
    )

    found = annotated(file, "draft.docx")

    assert [notes for _, notes in found[:3]] == [[], [("note", "Minutes", LINK)], []]
    assert found[-2:] == [("Year: 2020; Trips: 2", []), ("Year: 2021; Trips: 2", [("note", "Log", None)])]


def test_a_link_that_is_a_field_and_one_that_would_run():
    def field(target, words):
        edge = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
        code = f'<w:r><w:instrText> HYPERLINK "{target}" </w:instrText></w:r>'
        return edge("begin") + code + edge("separate") + run(words) + edge("end")

    file = word_file(paragraph(field(LINK, SPENT), " ", field("javascript:alert(1)", MET)))

    assert annotated(file, "draft.docx") == [(SPENT, [("link", SPENT, LINK)]), (MET, [])]


def test_a_zip_of_several_pages_is_refused():
    with pytest.raises(BadInputError, match="only of one web page"):
        annotated(zipped({"a.html": PAGE, "b.html": PAGE}), "draft.zip")
