"""Markup that real programs write, and that would change a quote if it were read as plain text."""

import pytest

from evidesk_ingest.readers.doubts import Doubt
from tests.ingest.test_mail import mail, read_mail
from tests.ingest.test_office import run, warned
from tests.ingest.test_transcripts import spoken, srt
from tests.ingest.test_web import HEAD, PROSE, page
from tests.support.documents import docx, read, texts

QUARTER = "<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math>"
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'
WITHOUT, WITH = ("It is so.", Doubt.HIDDEN), ("It is not so.", None)


def in_page(middle, head=HEAD):
    return [each for each in warned(read(page(middle, head))) if each[0] not in PROSE]


@pytest.mark.parametrize(
    ("markup", "shown", "warning"),
    [
        (f"2{QUARTER}", "2 1/4", None),
        (
            f"<span style='position:absolute;clip:rect(1px)'>{QUARTER}</span><i class=katex-html>41</i>",
            "1/4",
            None,
        ),
        ("2<span class=sr-only>+</span>1<span class=sr-only>/</span>4", "2 1/4", None),
        ("<b style='display:block'>20</b><b style='display:block'>50</b>", "20 50", None),
        ("2<sup>1</sup>/<sub>2</sub> of CO<sub>2</sub>", "2¹/₂ of CO2", None),
        ("10<sup><del>5</del><ins>6</ins></sup>", "10⁶", Doubt.STRUCK),
        ("5 <font face=Symbol>m</font>g or <i style='font-family:Symbol'>£</i>6 mg", "5 μg or ≤6 mg", None),
        ("<img alt='−' src=minus.gif>3<img alt='A chart' src=chart.gif>", "−3", None),
        ("<button>net migration</button>", "net migration", None),
        (
            "<style>p { .old { text-decoration: line-through } }</style><b class=old>20</b>50",
            "50",
            Doubt.STRUCK,
        ),
        ("<span style='font-size:1px'><b>not </b></span>five", "five", Doubt.HIDDEN),
        ("<i style='display:inline-block;width:0;overflow:hidden'>not </i>five", "five", Doubt.HIDDEN),
    ],
)
def test_a_page_reads_as_it_shows(markup, shown, warning):
    assert in_page(f"<p>It was {markup} in all.</p>") == [(f"It was {shown} in all.", warning)]


@pytest.mark.parametrize(
    ("around", "head", "expected"),
    [
        ("", "", WITHOUT),
        ("background:white", "", WITHOUT),
        ("background:navy", "", WITH),
        ("", "<style>article { background: url(photo.jpg) }</style>", WITH),
        ("position:absolute", "", ("It is not so.", Doubt.FAINT)),
        ("", "<link rel=stylesheet href=unsaved.css>", ("It is not so.", Doubt.FAINT)),
    ],
)
def test_white_text_in_a_page_is_left_out_only_where_it_is_surely_on_white(around, head, expected):
    assert in_page(f"<p style='{around}'>It is <b style='color:#fff'>not </b>so.</p>", head) == [expected]


@pytest.mark.parametrize(
    ("look", "around", "expected"),
    [
        (WHITE, "<w:p>{}</w:p>", WITHOUT),
        ('<w:highlight w:val="black"/>', "<w:p>{}</w:p>", WITHOUT),
        ('<w:color w:val="FEFDFE"/>', "<w:p>{}</w:p>", WITHOUT),
        (WHITE + NAVY, "<w:p>{}</w:p>", WITH),
        (WHITE, f"<w:p><w:pPr>{NAVY}</w:pPr>{{}}</w:p>", WITH),
        (WHITE, f"<w:tbl><w:tr><w:tc><w:tcPr>{NAVY}</w:tcPr><w:p>{{}}</w:p></w:tc></w:tr></w:tbl>", WITH),
        (
            WHITE,
            '<w:tbl><w:tblPr><w:tblStyle w:val="Dark"/></w:tblPr>'
            "<w:tr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl>",
            WITH,
        ),
        (WHITE, '<w:p><w:r><anchor behindDoc="1"/></w:r>{}</w:p>', (WITH[0], Doubt.FAINT)),
    ],
)
def test_word_text_is_left_out_where_it_has_the_colour_behind_it(look, around, expected):
    styles = f'<w:style w:styleId="Dark"><w:tblStylePr><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr></w:style>'
    body = around.format(run("It is ") + run("not ", look) + run("so."))
    assert warned(read(docx(body, styles=styles))) == [expected]


def test_a_form_shows_its_ticks_and_choices():
    field = "<w:r><w:fldChar><w:ffData>{}</w:ffData></w:fldChar></w:r>".format
    box = field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')
    choice = field(
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="granted"/>'
        '<w:listEntry w:val="refused"/></w:ddList>'
    )
    rtf = (
        r"{\rtf1{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}} Permit "
        r"{\field{\*\fldinst FORMDROPDOWN"
        r"{\*\formfield{\fftype2\ffres1{\*\ffl granted}{\*\ffl refused}}}}}\par}"
    )
    for content in (docx(f"<w:p>{box}{run(' Permit ')}{choice}</w:p>"), rtf):
        assert texts(read(content)) == ["☒ Permit refused"]


@pytest.mark.parametrize("label", ["{}: ", "[{}] ", "{}："])
def test_any_name_is_a_speaker_where_every_cue_has_one(label):
    said = [("mara q", "We did not"), ("mara q", "sign."), ("iPhone (2)", "We did.")]
    captions = srt(*(label.format(name) + words for name, words in said))
    assert spoken(captions) == [("mara q", "We did not sign."), ("iPhone (2)", "We did.")]


def test_captions_keep_a_minus_and_change_speaker_within_a_line():
    captions = srt("MARA: It fell to", "- 5 degrees. TOM: It did not.")
    assert spoken(captions) == [("MARA", "It fell to - 5 degrees."), ("TOM", "It did not.")]


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("No.\n\n{}\n\nWe signed it.", "plain"),
        ("No.\n\n{}\n  > We signed\n  > it.", "plain"),
        ("<div>No.</div><div>{}</div><blockquote>We signed it.</blockquote>", "html"),
    ],
)
def test_an_earlier_mail_is_not_the_senders(body, subtype):
    extracted = read_mail(mail(body.format("On Tue, 5 Mar 2024 at 10:00, Bo wrote:"), subtype=subtype))
    assert (texts(extracted)[-1], extracted.sentences[-1].speaker) == ("We signed it.", "Bo")
    assert [bool(sentence.warning) for sentence in extracted.sentences] == [False, False, False, True]


def test_a_mailboxs_escape_is_no_quotation():
    assert warned(read_mail(mail(">From the start we said no.")))[1:] == [
        ("From the start we said no.", None)
    ]


@pytest.mark.parametrize("end", [" \n", "\r"])
def test_a_soft_line_break_does_not_split_a_mails_words(end):
    headers = "From: a@b.example\nMIME-Version: 1.0\nContent-Transfer-Encoding: quoted-printable\n\n"
    assert texts(read(headers + f"We di={end}d not sign.", "a.eml")) == ["We did not sign."]


@pytest.mark.parametrize(
    "stamp", ["[10:00, 12/03/2024] ", "12/03/2024, 10:00 – ", "12/03/2024,\xa010:00\xa0-\xa0"]
)
def test_copied_chats_keep_their_writers_apart(stamp):
    chat = f"12/03/2024, 09:59 - Ana: We did not \n{stamp}Bo: sign it\n{stamp}Bo: <Media omitted> \n"
    assert spoken(chat) == [("Ana", "We did not"), ("Bo", "sign it")]
