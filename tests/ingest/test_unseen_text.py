"""What isn't on the page is left out, and what is on it but not stored as text is read or named."""

import io
from email.message import EmailMessage

import pytest
from openpyxl import Workbook
from openpyxl.styles import Color, Font, PatternFill

from evidesk.sources import Citation, NewSource
from evidesk_ingest.extract import extract
from evidesk_ingest.readers.doubts import Doubt
from tests.ingest.test_office import run, warned
from tests.support.documents import docx, read, rows, texts, xlsx, zipped

WITHOUT, WITH = [("It is so.", Doubt.HIDDEN)], [("It is not so.", None)]
WHITE = '<solidFill><srgbClr val="FFFFFF"/></solidFill>'
NAVY = '<solidFill><srgbClr val="000080"/></solidFill>'
LOWERED = '<w:vertAlign w:val="subscript"/>'


def related(kind, target):
    return f'<Relationships><Relationship Id="r1" Type="a/{kind}" Target="{target}"/></Relationships>'


def pptx(shapes, ground=""):
    listed = '<sldIdLst><sldId xmlns:r="r" r:id="r1"/></sldIdLst><sldSz cx="9000000" cy="6000000"/>'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "ppt/presentation.xml": f"<presentation>{listed}</presentation>",
            "ppt/_rels/presentation.xml.rels": related("slide", "slide.xml"),
            "ppt/slide.xml": f"<sld><cSld>{ground}<spTree>{shapes}</spTree></cSld></sld>",
        }
    )


def shape(runs="", x=0, fill=""):
    place = f'<xfrm><off x="{x}" y="0"/><ext cx="2000000" cy="900000"/></xfrm>'
    return f"<sp><spPr>{place}{fill}</spPr><txBody><p>{runs}</p></txBody></sp>"


def odt(body, styles=""):
    content = f'<d xmlns:x="x"><automatic-styles>{styles}</automatic-styles><body>{body}</body></d>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def rtf(body):
    return rf"{{\rtf1{{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}}{body}\par}}"


ON_A_SLIDE = f"<r><t>It is </t></r><r><rPr>{WHITE}</rPr><t>not </t></r><r><t>so.</t></r>"
ODT_STYLES = (
    '<style x:family="text" x:name="W"><text-properties x:color="#ffffff"/></style>'
    '<style x:family="paragraph" x:name="N"><paragraph-properties x:background-color="#000080"/></style>'
)
IN_ODT = '<p x:style-name="{}">It is <span x:style-name="W">not </span>so.</p>'
COLOURED = {
    "slide": (pptx(shape(ON_A_SLIDE)), WITHOUT),
    "slide, beside a box": (pptx(shape(x=5000000, fill=NAVY) + shape(ON_A_SLIDE)), WITHOUT),
    "slide, in a box": (pptx(shape(ON_A_SLIDE, fill=NAVY)), WITH),
    "slide, over a box": (pptx(shape(fill=NAVY) + shape(ON_A_SLIDE)), WITH),
    "dark slide": (pptx(shape(ON_A_SLIDE), f"<bg><bgPr>{NAVY}</bgPr></bg>"), WITH),
    "odt": (odt(IN_ODT.format(""), ODT_STYLES), WITHOUT),
    "odt, shaded": (odt(IN_ODT.format("N"), ODT_STYLES), WITH),
    "rtf": (rtf(r"It is {\cf1 not }so."), WITHOUT),
    "rtf, shaded": (rtf(r"\cbpat2 It is {\cf1 not }so."), WITH),
    "rtf, highlighted": (rtf(r"It is {\cf1\highlight2 not }so."), WITH),
}


@pytest.mark.parametrize("name", COLOURED)
def test_white_text_is_read_only_on_something_darker(name):
    content, expected = COLOURED[name]
    assert warned(read(content)) == expected


@pytest.mark.parametrize("white", [Color(rgb="FFFFFFFF"), Color(theme=0), Color(indexed=9)])
def test_a_sheets_white_row_is_left_out_and_its_white_header_is_not(white):
    book = Workbook()
    for row in (["Port", "Boats"], ["Ashby", 41], ["Corwen", 9], ["Derry", 7]):
        book.active.append(row)
    for cell in (*book.active[1], *book.active[3]):
        cell.font = Font(color=white)
    for cell in book.active[1]:
        cell.fill = PatternFill("solid", fgColor="000080")
    book.properties.title = "Boats by port"
    book.save(buffer := io.BytesIO())
    extracted = read(buffer.getvalue())
    assert rows(extracted) == [{"Port": "Ashby", "Boats": "41"}, {"Port": "Derry", "Boats": "7"}]
    assert "Hidden" in extracted.warning
    assert extracted.citation.title == "Boats by port"


def test_a_workbook_of_names_and_figures_has_its_title_and_language():
    states = ["Alabama", "Alaska", "Arizona", "Idaho", "Iowa", "Nevada", "Ohio", "Oklahoma", "Utah"]
    table = [
        ["Table 2"],
        ["Crime by state"],
        ["State", "Violent crime", "Property crime", "Motor vehicle theft"],
    ]
    extracted = read(xlsx(Data=table + [[state, 1200 + n, 34.5, 677] for n, state in enumerate(states)]))
    assert extracted.citation.title == "Table 2 Crime by state"
    assert extracted.language in ("en", None)


def test_text_beside_a_slide_is_left_out():
    extracted = read(pptx(shape("<r><t>It sailed.</t></r>") + shape("<r><t>It sank.</t></r>", x=9500000)))
    assert texts(extracted) == ["It sailed."]
    assert "off its slide" in extracted.warning


def test_a_slides_first_row_of_words_is_data_under_a_merged_header():
    def row(*cells):
        spans = [(cell, 2 if cell == "Open" else 1) for cell in cells]
        return "".join(
            f'<tc gridSpan="{n}"><txBody><p><r><t>{text}</t></r></p></txBody></tc>' for text, n in spans
        )

    table = [row("", "Open"), row("Ashby", "Yes", "No"), row("Corwen", "No", "Yes"), row("Derry", "No", "No")]
    extracted = read(pptx("<tbl>" + "".join(f"<tr>{each}</tr>" for each in table) + "</tbl>"))
    assert texts(extracted, "row")[-3:] == ["Ashby\tYes\tNo", "Corwen\tNo\tYes", "Derry\tNo\tNo"]
    assert extracted.sentences[-1].columns == ("", "Open", "Open")


@pytest.mark.parametrize(
    "content",
    [
        docx(f"<w:p>{run('It was 101')}{run('2', LOWERED)}</w:p>"),
        rtf(r"It was 101{\sub 2}"),
        pptx(shape('<r><t>It was 101</t></r><r><rPr baseline="-25000"/><t>2</t></r>')),
        odt(
            '<p>It was 101<span x:style-name="L">2</span></p>',
            '<style x:family="text" x:name="L"><text-properties x:text-position="sub 58%"/></style>',
        ),
    ],
    ids=["docx", "rtf", "pptx", "odt"],
)
def test_a_lowered_digit_stays_apart(content):
    assert texts(read(content)) == ["It was 101₂"]


def test_a_notes_link_keeps_two_figures_apart():
    page = '<html><p>It fell in 2018<sup><a href="#fn1">[1]</a></sup>40 ports closed.</p>'
    assert texts(read(page)) == ["It fell in 2018 40 ports closed."]


def test_a_drop_cap_joins_its_word():
    capital = f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("N")}</w:p>'
    assert texts(read(docx(f"{capital}<w:p>{run('one of us paid.')}</w:p>"))) == ["None of us paid."]


def test_an_unfilled_field_is_a_blank():
    prompt = f"<w:sdtContent>{run('Click here')}</w:sdtContent>"
    field = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{prompt}</w:sdt>"
    assert texts(read(docx(f"<w:p>{run('I paid ')}{field}{run(' in May.')}</w:p>"))) == [
        "I paid ____ in May."
    ]


CLAUSES = [
    "14. Rent is due.",
    "(a) It is paid monthly.",
    "(b) It may rise.",
    "15. Keys go back.",
    "(a) All of them.",
]


def test_words_clause_numbers_are_read():
    def level(depth, start, style, pattern):
        values = {"start": start, "numFmt": style, "lvlText": pattern}
        inner = "".join(f'<w:{name} w:val="{value}"/>' for name, value in values.items())
        return f'<w:lvl w:ilvl="{depth}">{inner}</w:lvl>'

    def clause(text, depth, list_id=1):
        place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        return f"<w:p><w:pPr>{place}</w:pPr>{run(text)}</w:p>"

    levels = level(0, 14, "decimal", "%1.") + level(1, 1, "lowerLetter", "(%2)") + level(2, 1, "bullet", "o")
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{rest}</w:num>'
        for n, rest in ((1, ""), (2, restart))
    )
    body = "".join(clause(text.partition(" ")[2], int(text[0] == "(")) for text in CLAUSES)
    body += clause("A point.", 2) + clause("Anew.", 0, 2)
    assert texts(read(docx(body, numbering=numbering))) == [*CLAUSES, "A point.", "1. Anew."]


def test_other_formats_clause_numbers_are_read():
    def items(*contents):
        return "".join(f"<list-item>{each}</list-item>" for each in contents)

    style = (
        '<list-style x:name="L">'
        '<list-level-style-number x:level="1" x:num-format="1" x:num-suffix="." x:start-value="14"/>'
        '<list-level-style-number x:level="2" x:num-format="a" x:num-prefix="(" x:num-suffix=")"/>'
        "</list-style>"
    )
    first = items(
        f"<p>Rent is due.</p><list>{items('<p>It is paid monthly.</p>', '<p>It may rise.</p>')}</list>"
    )
    second = items(f"<p>Keys go back.</p><list>{items('<p>All of them.</p>')}</list>")
    body = f'<list x:style-name="L">{first}</list>'
    body += f'<list x:style-name="L" x:continue-numbering="true">{second}</list>'
    assert texts(read(odt(body, style))) == CLAUSES
    listed = r"\par ".join(r"{{\listtext {}\tab}}{}".format(*text.split(" ", 1)) for text in CLAUSES)
    assert texts(read(rtf(listed))) == CLAUSES


def test_smartart_is_read_and_a_picture_is_named():
    drawn = '<w:r><w:drawing><relIds xmlns:r="r" r:dm="r1"/><pic/></w:drawing></w:r>'
    body = f"<w:p>{run('Steps:')}{drawn}</w:p>"
    extracted = read(
        zipped(
            {
                "[Content_Types].xml": "<Types/>",
                "word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>',
                "word/_rels/document.xml.rels": related("diagramData", "data.xml"),
                "word/data.xml": "<d><ptLst><pt><t><p><r><t>Apply</t></r></p></t></pt></ptLst></d>",
            }
        )
    )
    assert texts(extracted) == ["Steps:", "Apply"]
    assert "pictures" in extracted.warning


@pytest.mark.parametrize(
    "content",
    [
        "The pier cost £4 million[a][b]. It opened.\n[a]Surely 5?\nAsk again.\n[b]No.",
        "The pier cost £4 million[a]. It opened.\r[a]Surely 5?",
        '<html><p>The pier cost £4 million<sup><a href="#cmnt1" id="cmnt_ref1">[a]</a></sup>. It opened.</p>'
        '<div><p><a href="#cmnt_ref1" id="cmnt1">[a]</a>Surely 5?</p><p>Ask again.</p></div>',
    ],
)
def test_google_docs_comments_are_not_the_authors_words(content):
    extracted = read(content)
    assert (texts(extracted), extracted.warning) == (
        ["The pier cost £4 million.", "It opened."],
        "Comments were left out.",
    )


def test_a_changed_capital_is_no_comment():
    text = 'He said that "[a]ll men pay" and that\n[a]ny debt is due.'
    assert read(text).text == text


def test_a_fetched_mail_says_that_its_attachments_are_missing():
    mail = EmailMessage()
    mail["From"] = "a@example.org"
    mail.set_content("See the report.")
    mail.add_attachment("It sank.", filename="report.txt")
    fetched = NewSource(content=mail.as_bytes(), citation=Citation(url="https://example.org/a.eml"))
    assert "attachments" in extract(fetched).warning
    assert read(mail.as_bytes()).warning is None
