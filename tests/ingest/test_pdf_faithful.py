"""A PDF reads as its page looks, and a doubtful sentence says so."""

import pypdfium2
import pytest

from evidesk.files.isolation import no_progress
from evidesk_ingest.assembly import from_blocks
from evidesk_ingest.readers import pdf as pdf_reader
from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.strikes import CROSSED
from tests.support import needs
from tests.support.documents import lines, mapped_font, pdf, read, rows, texts

# Letters are 6 points wide, from x = 72, on the baseline y = 692. So "not" runs from 132 to 150.
RULE = lines("Farms may not burn stubble. Fines apply.")
BEFORE, NOT, AFTER = lines("Farms may"), lines("not", x=132), lines("burn stubble. Fines apply.", x=156)
OVER_NOT = "131 689 20 12 re f\n"


def said(*pages, **options):
    """Each sentence with its warning."""
    text, sentences = from_blocks(pdf_reader.read(pdf(*pages, **options), no_progress).blocks)
    return [(text[s.start : s.end], s.warning) for s in sentences]


def annotated(*annotations):
    return f"/Annots[{''.join(f'<</Type/Annot/F 4{keys}>>' for keys in annotations)}]"


@pytest.mark.parametrize(
    ("page", "keys"),
    [
        (RULE + "132 695 m 150 695 l S", ""),
        (RULE + "132 694.6 18 0.6 re f", ""),
        ("132 694 m 150 694 l 132 696 m 150 696 l 0.5 w S " + RULE, ""),
        (
            RULE,
            annotated("/Subtype/StrikeOut/Rect[132 690 150 700]/QuadPoints[132 700 150 700 132 690 150 690]"),
        ),
        (RULE + "".join(f"{x} 694.6 1 0.8 re f " for x in range(132, 150, 2)), ""),
        (RULE + "132 693 m " + "".join(f"{132 + 2 * n} {693 + 4 * (n % 2)} l " for n in range(10)) + "S", ""),
    ],
    ids=["line", "thin box", "double", "annotation", "dotted", "wavy"],
)
def test_struck_text_is_left_out(page, keys):
    assert said(page, page_keys=keys) == [("Farms may burn stubble.", Doubt.STRUCK), ("Fines apply.", None)]


def test_a_struck_part_of_a_number_and_a_struck_line():
    page = lines("The levy is 2050 euros for each\nof the first three years of\nnew farms.")
    strikes = "144 695 m 156 695 l 72 683 m 234 683 l S"
    assert said(page + strikes) == [("The levy is 50 euros for each new farms.", Doubt.STRUCK)]


def test_underlines_and_highlights_change_nothing_and_a_long_line_only_warns():
    page = "1 1 0 rg " + OVER_NOT + "0 g " + RULE + "132 690.5 m 150 690.5 l S"
    assert said(page)[0] == ("Farms may not burn stubble.", None)
    assert said(RULE + "20 695 m 590 695 l S")[0] == ("Farms may not burn stubble.", CROSSED)


@pytest.mark.parametrize(
    ("page", "keys", "is_hidden"),
    [
        (BEFORE + AFTER + OVER_NOT, "", False),
        (BEFORE + AFTER + "q 20 0 0 12 131 689 cm /Im Do Q", "", False),
        (RULE + OVER_NOT, "", True),
        (OVER_NOT + RULE, "", True),
        (RULE + "12 w 131 695 m 151 695 l S", "", True),
        (RULE, annotated("/Subtype/Square/Rect[130 688 152 702]/IC[0 0 0]/C[0 0 0]"), True),
    ],
    ids=["removed", "picture", "covered", "black on black", "marker pen", "annotation"],
)
def test_a_black_box_is_a_redaction(page, keys, is_hidden):
    extracted = read(pdf(page, page_keys=keys, picture=(1, 1, b"\0")))
    assert texts(extracted) == ["Farms may [redacted] burn stubble.", "Fines apply."]
    assert [sentence.warning for sentence in extracted.sentences] == [Doubt.REDACTED, None]
    assert ("hidden under black boxes on page 1" in (extracted.warning or "")) == is_hidden


def test_boxes_that_touch_across_lines_are_each_a_redaction():
    page = (
        lines("The money went to")
        + lines("in May.", x=240)
        + lines("It was", y=112)
        + lines("again.", 240, 112)
    )
    assert [text for text, _ in said(page + "180 688 54 13 re 114 677 120 13 re f")] == [
        "The money went to [redacted] in May.",
        "It was [redacted] again.",
    ]


def test_white_on_black_is_read():
    assert said("60 685 300 20 re f 1 g " + RULE)[0] == ("Farms may not burn stubble.", None)


@pytest.mark.parametrize(
    "page",
    [
        f"{BEFORE}q 1 g {NOT}Q {AFTER}",
        f"{BEFORE}q 3 Tr {NOT}Q {AFTER}",
        f"q 1 0 0 rg 60 685 300 20 re f Q {BEFORE}q 1 0 0 rg {NOT}Q {AFTER}",
        BEFORE + lines("not", x=132, size=0.5) + lines("burn stubble. Fines apply.", x=136),
    ],
    ids=["white", "invisible", "red on red", "tiny"],
)
def test_hidden_text_is_left_out(page):
    assert said(page) == [("Farms may burn stubble.", Doubt.HIDDEN), ("Fines apply.", None)]


def test_a_white_character_within_a_word_is_left_out():
    page = lines("It costs 5") + f"q 1 g {lines('½', x=132)}Q " + lines("euros.", x=144)
    assert said(page) == [("It costs 5 euros.", Doubt.HIDDEN)]


def test_white_text_across_other_text_is_left_out():
    [(text, warning), *_] = said(f"{RULE}1 g {lines('WWWWWWWWWWWW', x=75, y=101)}")
    assert ("W" in text, warning) == (False, Doubt.HIDDEN)


def test_a_pale_line_through_a_word_warns():
    assert said(RULE + "0.8 G 132 695 m 150 695 l S")[0] == ("Farms may not burn stubble.", CROSSED)


def test_a_grey_box_between_words_is_a_redaction_and_a_highlight_is_not():
    grey = f"q 0.6 g {OVER_NOT}Q "
    assert said(grey + BEFORE + AFTER)[0] == ("Farms may [redacted] burn stubble.", Doubt.REDACTED)
    assert said(grey + RULE)[0] == ("Farms may not burn stubble.", None)


@pytest.mark.parametrize(("y", "size", "expected"), [(96, 10, "2019⁴"), (102, 7, "2019₄")])
def test_a_raised_or_lowered_digit_does_not_join_a_number(y, size, expected):
    page = lines("It rose in 2019") + lines("4", 162, y, size) + lines("again.", x=174)
    assert said(page) == [(f"It rose in {expected} again.", None)]


def test_a_stacked_fraction():
    fraction = lines("1", 102, 95, 7) + lines("4", 102, 104, 7) + "102 695 m 106.2 695 l 0.5 w S "
    assert said(lines("Take") + fraction + lines("of it.", x=112)) == [("Take 1/4 of it.", None)]


def test_an_answer_in_smaller_type_stays_beside_its_label():
    page = lines("Name of the donor:") + lines("Mara", 186, size=8) + lines("Quill", 214, size=8)
    assert said(page + lines("Paid in cash.", y=130))[0] == ("Name of the donor: Mara Quill", None)


def test_a_side_box_that_runs_across_pages():
    text = [
        "The audit drew on ticket sales and\non the logs that drivers keep, and\n"
        "also on a long survey of all their",
        "passengers, which was made by post\nin the spring of last year, and on\nthe accounts.",
    ]
    box = ["Most of the buses\nthat the city owns\nran on time across", "North Arland, says\nthe council."]
    first = lines(text[0], y=700) + lines(box[0], 292, 700) + "286 60 m 286 104 l 410 104 l 410 60 l S"
    second = lines(text[1], y=70) + lines(box[1], 292, 70) + "286 734 m 286 692 l 410 692 l 410 734 l S"
    assert [found for found, _ in said(first, second)] == [" ".join(" ".join(p).split()) for p in (text, box)]


def test_a_correction_replaces_what_it_covers():
    page = f"{RULE}1 g {OVER_NOT}0 g {lines('now', x=132)}"
    assert said(page)[0] == ("Farms may now burn stubble.", Doubt.HIDDEN)


@pytest.mark.parametrize(("ink", "shown"), [((270, 330), "−"), ((0, 600), "\ufffd")])
def test_a_glyph_with_no_meaning_keeps_its_place(ink, shown):
    page = lines("Growth was") + "BT /F2 10 Tf 138 692 Td <03> Tj ET " + lines("2.4 per cent.", x=144)
    drawing = f"600 0 50 {ink[0]} 550 {ink[1]} d1 50 {ink[0]} 500 {ink[1] - ink[0]} re f"
    font = (
        "/Subtype/Type3/FontBBox[0 0 600 700]/FontMatrix[.001 0 0 .001 0 0]/CharProcs<</G 5 0 R>>"
        "/Encoding<</Differences[3/G]>>/FirstChar 3/LastChar 3/Widths[600]"
    )
    assert said(page, font=(font, drawing)) == [(f"Growth was {shown}2.4 per cent.", Doubt.UNREADABLE)]


@pytest.mark.parametrize("stored", ["m³", "\uf06d\uf0b3"])
def test_the_symbol_font_reads_as_it_shows(stored):
    font, show = mapped_font(stored, "ABCDEF+SymbolMT")
    page = lines("Take 5") + show(stored[0], 114) + lines("g if", x=120) + show(stored[1], 150)
    assert said(page + lines("65.", x=156), font=font) == [("Take 5 μg if ≥65.", None)]


def test_a_sign_that_is_drawn_after_its_line_goes_in_its_gap():
    font, show = mapped_font("−")
    page = lines("Growth was") + lines("2.4 per cent in 10", x=144) + show("−", 138)
    assert said(page + lines("6", 252, 96, 7), font=font)[0][0] == "Growth was −2.4 per cent in 10⁶"


def test_filled_fields_and_ticks_are_read_beside_their_labels():
    page = lines("Name of donor\nPaid in cash?", step=30) + lines("Yes", 190, 130) + lines("No", 235, 130)
    states = "/AP<</N<</Yes 5 0 R/Off 5 0 R>>>>"
    keys = annotated(
        "/Subtype/Widget/FT/Tx/T(a)/V(Ola Berg)/Rect[250 688 400 704]",
        "/Subtype/Widget/FT/Tx/T(b)/Ff 8192/V(password)/Rect[250 600 400 616]",
        f"/Subtype/Widget/FT/Btn/T(c)/V/Off/AS/Off{states}/Rect[175 660 185 670]",
        f"/Subtype/Widget/FT/Btn/T(d)/V/Yes/AS/Yes{states}/Rect[220 660 230 670]",
    )
    found = said(page, page_keys=keys, catalogue="/AcroForm<</Fields[]>>")
    assert " ".join(text for text, _ in found) == "Name of donor Ola Berg Paid in cash? ☐ Yes ☒ No"


def test_drawn_tick_boxes():
    boxes = "72 691 9 9 re 120 691 9 9 re S 121 692 m 128 699 l 121 699 m 128 692 l S"
    assert said(lines("Yes", x=86) + lines("No", x=134) + boxes) == [("☐ Yes ☒ No", None)]


@pytest.mark.parametrize(
    ("visual", "logical"),
    [
        (".2023 תנשב (12.5%) 450-ל הלע", "עלה ל-450 (12.5%) בשנת 2023."),
        (".םויה World Bank לש חוד", "דוח של World Bank היום."),
        (".ةسردم 450 ىلإ 120 نم عفترا", "ارتفع من 120 إلى 450 مدرسة."),
        (".ﺔﻄﺧ ﻻ", "لا خطة."),
    ],
)
@pytest.mark.parametrize("backwards", [False, True])
def test_right_to_left_text_whichever_way_it_was_drawn(visual, logical, backwards):
    font, show = mapped_font(visual)
    letters = [show(letter, 72 + 6 * index) for index, letter in enumerate(visual)]
    assert said("".join(letters[::-1] if backwards else letters), font=font) == [(logical, None)]


def test_chinese_goes_on_past_a_line_end():
    text = ["昨天公布了结果。报告认为这家公司并没", "有隐瞒事故，死亡人数与此前公布的数字", "相同。"]
    font, show = mapped_font("".join(text))
    page = "".join(show(line, y=100 + 20 * index) for index, line in enumerate(text))
    assert [text for text, _ in said(page, font=font)] == [
        "昨天公布了结果。",
        "报告认为这家公司并没有隐瞒事故，死亡人数与此前公布的数字相同。",
    ]


@pytest.mark.parametrize("frame", ["", "285 662 110 42 re S", "q 0.9 g 285 662 110 42 re f Q"])
def test_a_side_box_stays_out_of_the_sentence(frame):
    text = """The audit drew on ticket sales and
on the logs that drivers keep, and
also on a long survey of all their
passengers, which was made in the spring of last year."""
    found = [
        text for text, _ in said(frame + "\n" + lines(text) + lines("Most buses ran\non time.", 292, 103))
    ]
    assert found == [text.replace("\n", " "), "Most buses ran on time."]


def test_a_sideways_table_is_read_and_a_stamp_in_the_margin_is_not():
    cells = ("Town|Homes", "Alder|410", "Birch|295")
    table = "".join(
        lines(cell, 100 + 90 * column, 300 + 14 * row)
        for row, line in enumerate(cells)
        for column, cell in enumerate(line.split("|"))
    )
    stamp = f"q 0 -1 1 0 -100 700 cm {lines('Downloaded today')}Q "
    extracted = read(pdf(f"{RULE}{stamp}q 0 1 -1 0 792 0 cm {table}Q"))
    assert rows(extracted) == [{"Town": "Alder", "Homes": "410"}, {"Town": "Birch", "Homes": "295"}]
    assert "Downloaded" not in extracted.text
    [(_, left, top, right, bottom)] = extracted.sentences[-1].boxes
    assert (left * 612, top * 792, right * 612, bottom * 792) == pytest.approx((320, 584, 330, 692), abs=2)


def test_grouped_headers_centred_over_figures_set_to_the_right():
    page = lines("Men", 211, 86) + lines("Women", 365, 86) + lines("Area\nNorth\nSouth", y=100, step=14)
    for x, age in zip((140, 220, 300, 380), ("Young", "Older") * 2, strict=True):
        page += lines(age, x + 20) + lines(f"{x // 80}\n{x // 80 + 4}", x + 70, 114, step=14)
    for x, top in ((140, 716), (220, 702), (300, 716), (380, 702), (460, 716)):
        page += f"{x} 660 m {x} {top} l S "
    assert rows(read(pdf(page)))[1] == {
        "Area": "South",
        "Men / Young": "5",
        "Men / Older": "6",
        "Women / Young": "7",
        "Women / Older": "8",
    }


def test_speakers_are_named_beside_their_sentences():
    turns = "JUDGE: Did you sign it?\nMS. ROWE: We did not --\nJUDGE: Answer me.\n"
    turns += "MS. ROWE: No. It was late.\n(Recess.)"
    extracted = read(pdf(lines(turns, step=24)))
    assert [(s.speaker, text) for s, text in zip(extracted.sentences, texts(extracted), strict=True)] == [
        ("JUDGE", "Did you sign it?"),
        ("MS. ROWE", "We did not --"),
        ("JUDGE", "Answer me."),
        ("MS. ROWE", "No."),
        ("MS. ROWE", "It was late."),
        (None, "(Recess.)"),
    ]


@pytest.mark.parametrize(
    ("keys", "size", "expected"),
    [
        ("", (612, 792), (240, 92, 312, 102)),
        ("/CropBox[50 100 550 750]", (500, 650), (190, 50, 262, 60)),
        ("/Rotate 90", (792, 612), (690, 240, 700, 312)),
        ("/Rotate 180", (612, 792), (300, 690, 372, 700)),
    ],
)
def test_a_sentence_has_its_box_on_the_page_as_shown(keys, size, expected):
    pages, lefts, tops, rights, bottoms = zip(
        *read(pdf(RULE, page_keys=keys)).sentences[1].boxes, strict=True
    )
    edges = min(lefts), min(tops), max(rights), max(bottoms)
    assert set(pages) == {1}
    assert [edge * side for edge, side in zip(edges, size * 2, strict=True)] == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("colour", ["1 g", "0.2 0.4 0.9 rg", "1 1 0 rg"])
@pytest.mark.parametrize("text", [BEFORE + AFTER, RULE], ids=["removed", "painted over"])
def test_a_box_of_any_colour_in_a_sentence_is_a_redaction(colour, text):
    assert said(f"{text}{colour} {OVER_NOT}")[0] == ("Farms may [redacted] burn stubble.", Doubt.REDACTED)


def test_a_white_box_at_either_end_of_a_line_is_a_redaction():
    page = lines("The payment was approved by\nthe auditor and then sent on to") + lines("in May.", 150, 124)
    assert said(page + "1 g 238 689 40 12 re 72 665 74 12 re f") == [
        (
            "The payment was approved by [redacted] the auditor and then sent on to [redacted] in May.",
            Doubt.REDACTED,
        )
    ]


def test_a_charts_key_is_no_redaction():
    assert said(lines("Men") + lines("Women", x=116) + "1 0 0 rg 93 690 20 9 re f") == [("Men Women", None)]


@pytest.mark.parametrize("box", ["", "130 688 66 13 re S "])
@pytest.mark.parametrize("code", ["(b)(6)", "(b) (7)(C)"])
def test_an_exemptions_code_is_a_redaction(box, code):
    page = BEFORE + lines("burn stubble.", x=199) + box + lines(code, x=133, y=98, size=6)
    assert said(page) == [(f"Farms may [redacted] {code} burn stubble.", Doubt.REDACTED)]


def test_a_cited_exemption_is_no_redaction():
    assert said(lines("We rely on (b)(6) for this.")) == [("We rely on (b)(6) for this.", None)]


@pytest.mark.parametrize(("before", "x", "expected"), [("It is", 108, "3/8"), ("It is 2", 114, "2 3/8")])
def test_a_slanted_fraction_keeps_its_numerator(before, x, expected):
    font, show = mapped_font("⁄")
    page = lines(before) + lines("3", x, 96, 6) + show("⁄", x + 3.6) + lines("8", x + 9, size=6)
    assert said(page + lines("inch.", x + 19), font=font) == [(f"It is {expected} inch.", None)]


@pytest.mark.parametrize(
    ("stored", "name", "expected"),
    [("e↵ort", "CMR10", "effort"), ("acƟon", "Calibri", "action"), ("`40", "RupeeForadian", "₹40")],
)
def test_a_misnamed_glyph_reads_as_it_shows(stored, name, expected):
    font, show = mapped_font(stored, name)
    assert said(show(stored), font=font) == [(expected, None)]


def test_a_ligature_with_no_meaning_is_read_by_ocr():
    needs.program("tesseract")
    cmap = "begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
    cmap += "1 beginbfchar <60> <e001> endbfchar endcmap"
    keys = "/Subtype/Type1/BaseFont/Times-Roman/Encoding<</Differences[96/fi]>>/ToUnicode 5 0 R"
    page = "BT /F2 12 Tf 72 700 Td (The de`cit was signi`cant.) Tj ET"
    assert said(page, font=(keys, cmap)) == [("The deficit was significant.", None)]


def test_korean_words_are_whole_across_lines():
    broken = [
        "정부는 올해 예산을 크게 늘렸다고 위원",
        "회에서 밝혔으며 그 위원회에서 새 계획",
        "을 발표했다.",
    ]
    font, show = mapped_font("".join(broken))
    page = "".join(show(line, y=100 + 12 * n) for n, line in enumerate(broken))
    assert [text for text, _ in said(page, font=font)] == ["".join(broken)]


def test_words_comment_balloons_are_left_out():
    balloon = lines("Commented [MQ1]: Is it so?\nI heard that they may.", x=430, size=6, step=8)
    extracted = read(pdf(RULE + balloon))
    assert texts(extracted) == ["Farms may not burn stubble.", "Fines apply."]
    assert "Comments" in extracted.warning


def picture_of(text):
    bitmap = pypdfium2.PdfDocument(pdf(lines(text, y=300, size=14)))[0].render(scale=2, grayscale=True)
    return bitmap.width, bitmap.height, bytes(bitmap.buffer)


@pytest.mark.parametrize("place", ["612 0 0 792 0 0", "400 0 0 518 60 60"], ids=["stamped scan", "picture"])
def test_a_picture_of_text_is_read_beside_the_pages_own(place, monkeypatch, tmp_path):
    needs.program("tesseract")
    own = "\n".join(f"Released in part under case number {n} of the ministry." for n in range(4))
    content = pdf(
        f"q {place} cm /Im Do Q " + lines(own), picture=picture_of("The notice did not come in time.")
    )
    text, sentences = from_blocks(pdf_reader.read(content, no_progress).blocks)
    assert {text[s.start : s.end]: s.warning for s in sentences} == dict.fromkeys(own.split("\n")) | {
        "The notice did not come in time.": Doubt.OCR
    }
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "picture on page 1" in pdf_reader.read(content, no_progress).warning
