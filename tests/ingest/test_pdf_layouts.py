"""Designed pages keep their sentences whole, or say that they couldn't."""

import pytest
from playwright.sync_api import sync_playwright

from evidesk.files.isolation import no_progress
from evidesk_ingest.readers import pdf as pdf_reader
from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.checks import APART, NO_TABLE, pages_with_lost_text
from evidesk_ingest.readers.pdf.geometry import View
from evidesk_ingest.readers.pdf.lines import Fragment, Line, Page, Word
from evidesk_ingest.readers.pdf.text_layer import Run, into_fragments
from tests.ingest.test_pdf import LEFT, RIGHT, SENTENCES
from tests.ingest.test_pdf_faithful import said
from tests.support import layouts, needs
from tests.support.browser import launch
from tests.support.documents import lines, mapped_font, pdf, read, rows, texts

PANELS = [
    ("4.2", "million was paid\nfor the ferry\nin 2021"),
    ("12", "of the crew were\nlet go after\nthe survey"),
]


def test_panels_side_by_side_stay_apart():
    page = "".join(
        lines(figure, x=x + 20, size=36) + lines(words, x=x, y=118)
        for x, (figure, words) in zip((72, 200), PANELS, strict=True)
    )
    assert said(page) == [(" ".join(" ".join(panel).split()), None) for panel in PANELS]


def test_a_heading_under_two_columns_comes_after_both():
    page = lines(LEFT) + lines(RIGHT, x=290) + lines("Results", y=160, size=14)
    assert [text for text, _ in said(page)] == [*SENTENCES, "Results"]


def test_facing_pages_are_read_in_turn():
    left = ["Who checks the accounts of the port?", "The county auditor", "A private firm"]
    right = ["Does the port publish its minutes?", "Always", "On request"]
    across = enumerate(zip(left, right, strict=True))
    page = "".join(lines(a, y=300 + 18 * n) + lines(b, 700, 300 + 18 * n) for n, (a, b) in across)
    assert texts(read(pdf(page).replace(b"[0 0 612 792]", b"[0 0 1224 792]"))) == left + right


def test_centred_headers_stand_over_their_bordered_columns():
    cells = [("Port", 130, "Boats", 270), ("Ashby", 74, "41", 214), ("Kell", 74, "7", 214)]
    page = "".join(
        lines(a, x, 100 + 18 * n) + lines(b, y, 100 + 18 * n) for n, (a, x, b, y) in enumerate(cells)
    )
    borders = "".join(f"{x} 650 m {x} 704 l S " for x in (72, 212, 352))
    assert rows(read(pdf(page + borders))) == [
        {"Port": "Ashby", "Boats": "41"},
        {"Port": "Kell", "Boats": "7"},
    ]


def cells(*texts, y):
    return "".join(lines(text, 72 + 130 * n, y) for n, text in enumerate(texts))


HEADER, ASHBY, KELL = ("Port", "Boats", "Crew"), ("Ashby", "41", "9"), ("Kell", "7", "3")
WRAPPED = ("Port Ellen\nHarbour Trust", "12", "5")


def as_rows(*table):
    return [dict(zip(HEADER, (text.replace("\n", " ") for text in row), strict=True)) for row in table]


@pytest.mark.parametrize(
    "page",
    [
        cells(*HEADER, y=100) + cells(*WRAPPED, y=112) + cells(*ASHBY, y=136) + cells(*WRAPPED, y=148),
        cells(*HEADER, y=100)
        + "".join(lines(WRAPPED[0], y=y) + cells("", *WRAPPED[1:], y=y + 12) for y in (118, 166))
        + cells(*ASHBY, y=148),
    ],
    ids=["by drawing order", "by padding"],
)
def test_a_wrapped_name_stays_in_its_row_without_borders(page):
    assert rows(read(pdf(page))) == as_rows(WRAPPED, ASHBY, WRAPPED)


@pytest.mark.parametrize("cut", [1, 3], ids=["header alone", "row alone"])
def test_a_table_keeps_its_headers_wherever_the_page_breaks(cut):
    table = [HEADER, ASHBY, KELL, ("Tay", "2", "1")]
    first = lines("The fleet shrank.") + "".join(cells(*r, y=600 + 16 * n) for n, r in enumerate(table[:cut]))
    second = "".join(cells(*row, y=200 + 16 * n) for n, row in enumerate(table[cut:]))
    extracted = read(pdf(first, second))
    found = [(s.columns, extracted.text[s.start : s.end]) for s in extracted.sentences if s.columns]
    assert found == [(HEADER, "\t".join(row)) for row in table[1:]]


def test_a_bordered_row_goes_on_over_the_page():
    def borders(*levels):
        level = "".join(f"70 {792 - y} m 460 {792 - y} l " for y in levels)
        sides = (f"{x} {792 - levels[0]} m {x} {792 - levels[-1]} l " for x in (70, 200, 330, 460))
        return level + "".join(sides) + "S "

    first = cells(*HEADER, y=600) + cells(*ASHBY, y=616) + cells("Port Ellen", "12", "5", y=632)
    second = lines("Harbour Trust", y=200) + cells(*KELL, y=216)
    extracted = read(pdf(first + borders(588, 604, 620, 636), second + borders(188, 204, 220)))
    assert rows(extracted) == as_rows(ASHBY, WRAPPED, KELL)


def test_the_wide_gaps_of_justified_lines_make_no_table():
    def spread(text, y):
        words = text.split()
        gap = (168 - 6 * len("".join(words))) / (len(words) - 1)
        return "".join(
            lines(word, 72 + 6 * len("".join(words[:n])) + gap * n, y) for n, word in enumerate(words)
        )

    text = ["The bank has not yet told us", "Arland Water Company", "Harbour Trust Limited"]
    page = "".join(spread(line, 100 + 12 * n) for n, line in enumerate(text)) + lines("paid.", y=136)
    assert said(page) == [(" ".join([*text, "paid."]), None)]


def test_a_ragged_line_goes_on_before_a_capital():
    text = [
        "The board met twice. Its members agreed that the new ferry would sail daily from",
        "spring, and they put nearly all of the blame for the delay squarely upon",
        "Kell Harbour.",
    ]
    assert said(lines("\n".join(text)))[1][0].endswith("squarely upon Kell Harbour.")


def test_a_sentence_goes_on_over_the_page_after_a_short_line():
    first = lines("The board met twice last year. It doubled the loan\nbecause", y=700)
    assert said(first, lines("Dr Reed had asked."))[1][0] == "It doubled the loan because Dr Reed had asked."


def test_labels_in_a_row_stay_apart():
    labels = ["Flat nut", "Fibre locknut", "Elastic stop nut"]
    assert [text for text, _ in said(cells(*labels, y=300))] == labels


def test_vertical_lines_are_read_downwards_from_the_right():
    columns = [["予", "算", "は", "12", "億", "円", "増", "え"], list("なかった。次の年"), list("も同じだ。")]
    font, show = mapped_font("".join(map("".join, columns)))
    page = "".join(
        show(text, 300 - 16 * across - 3 * len(text), 100 + 10 * down)
        for across, column in enumerate(columns)
        for down, text in enumerate(column)
    )
    assert [text for text, _ in said(page, font=font)] == ["予算は12億円増えなかった。", "次の年も同じだ。"]


def test_a_tall_header_keeps_its_first_line():
    header = lines("Port", y=112) + lines("Boats lost or sold in the whole\nyear", 202, 100)
    page = header + cells(*ASHBY[:2], y=130) + cells(*KELL[:2], y=148)
    assert rows(read(pdf(page)))[0] == {"Port": "Ashby", "Boats lost or sold in the whole year": "41"}


def test_a_title_that_is_drawn_among_the_rows_is_no_header():
    page = cells(*HEADER, y=130) + lines("Fleet", 202, 100, size=14) + cells(*ASHBY, y=146)
    assert rows(read(pdf(page + cells(*KELL, y=162)))) == as_rows(ASHBY, KELL)


def test_two_tables_in_a_row_have_their_own_headers():
    def table(name, y):
        return cells("Port", name, y=y).replace("/F1", "/F2") + cells(*ASHBY[:2], y=y + 14)

    bold = ("/Subtype/Type1/BaseFont/Courier-Bold", "")
    found = rows(read(pdf(table("Boats", 100) + table("Crew", 140), font=bold)))
    assert found == [{"Port": "Ashby", "Boats": "41"}, {"Port": "Ashby", "Crew": "41"}]


def test_pieces_of_a_word_that_touch_get_no_space_whatever_pdfium_infers():
    pieces = [("a", 0), ("rise", 12), ("of", 42), ("1", 60), ("2.1", 66), ("%", 84)]
    runs = [Run(text, x, x + 6 * len(text), 100, 10, space_before="inferred") for text, x in pieces]
    assert [fragment.text for fragment in into_fragments(runs, [], View(1, 612, 792), False)] == [
        "a rise of 12.1%"
    ]


def test_ruby_is_left_out():
    font, show = mapped_font("予算は増えなかった。よさん")
    ruby = show("よさん", y=92).replace(" 10 Tf", " 5 Tf")
    page = show("予算") + ruby + show("は増えなかった。", 84)
    assert said(page, font=font) == [("予算は増えなかった。", None)]


def test_a_syllable_of_several_shapes_is_read_once_and_leaves_no_gap():
    font, show = mapped_font("रकसानहीं")
    actual = ("\ufeff" + "का").encode("utf-16-be").hex()
    syllable = f"/Span<</ActualText<{actual}>>>BDC {show('क', 84)}{show('ा', 90)}EMC "
    assert said(show("सर") + syllable + show("र नहीं", 96), font=font) == [("सरकार नहीं", None)]


def test_a_formula_is_warned_of():
    font, show = mapped_font("√n")
    page = lines("It is") + show("√n", 108) + lines("in all. It fell.", 126)
    assert said(page, font=font) == [("It is √n in all.", Doubt.FORMULA), ("It fell.", None)]


def test_an_underscore_that_is_drawn_as_a_rule():
    page = lines("Write to mara") + "150.5 692 m 154.5 692 l S " + lines("quill today.", 155)
    assert said(page) == [("Write to mara_quill today.", None)]


def test_a_table_through_which_a_sentence_runs_is_warned_of():
    def warnings(*remarks):
        table = [HEADER, (*ASHBY[:2], remarks[0]), (*KELL[:2], remarks[1])]
        page = "".join(cells(*row, y=100 + 16 * n) for n, row in enumerate(table))
        return {warning for _, warning in said(page + "".join(f"70 {y} m 460 {y} l S " for y in (688, 672)))}

    assert warnings("Paid in full", "Not yet paid") == {None}
    assert warnings("The board did", "not pay them") == {NO_TABLE}


def test_a_hole_in_a_sentence_is_warned_of():
    page = lines("It was approved by") + lines("the auditor. It is done.", x=280)
    assert said(page) == [("It was approved by the auditor.", APART), ("It is done.", None)]


def test_text_with_a_shadow_is_read_once():
    shadow = "q 0.5 g " + lines("The dam held.", x=74, y=102) + "Q " + lines("It rained.", y=300)
    assert [text for text, _ in said(shadow + lines("The dam held."))] == ["The dam held.", "It rained."]


def test_slanted_text_that_is_left_out_is_named_and_a_watermark_is_not():
    def warning(size):
        slanted = "q 0.7 0.7 -0.7 0.7 300 0 cm " + lines("Boats lost", y=400, size=size) + "Q"
        return pdf_reader.read(pdf(lines(LEFT) + slanted), no_progress).warning

    assert "page 1" in warning(10)
    assert warning(60) is None


def test_a_page_whose_words_miss_the_text_is_found():
    words = [Word(text, (3, 0, 0, 1, 1)) for text in ("did", "not", "sign")]
    page = Page(3, 792, [Line([Fragment("did not sign", 0, 60, 10, 10, words=words)])])
    assert pages_with_lost_text([page], [Block("did not sign", pages=((0, 3),))]) == []
    assert pages_with_lost_text([page], [Block("did sign", pages=((0, 3),))]) == [3]


@pytest.mark.slow
@pytest.mark.parametrize("printer", ["chromium", "libreoffice"])
def test_generated_pages_keep_their_sentences(printer, tmp_path):
    if printer == "chromium":
        with sync_playwright() as playwright:
            layouts.print_web_pages(launch(playwright), range(3, 15), tmp_path)
    else:
        layouts.print_office_files(needs.program("soffice"), range(6), tmp_path, ["pdf"])
    paths = sorted(tmp_path.glob("*.pdf"))
    truths = [layouts.truth_of(path.name) for path in paths]
    missed = [
        layouts.missed(truth, read(path.read_bytes())) for truth, path in zip(truths, paths, strict=True)
    ]
    # Not all, since the lines break differently with other fonts installed.
    assert sum(map(len, missed)) < 0.03 * sum(map(len, truths)), missed
