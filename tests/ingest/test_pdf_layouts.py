"""Designed pages keep their sentences whole, or say that they couldn't."""

import pytest
from playwright.sync_api import sync_playwright

from evidesk.files.isolation import no_progress
from evidesk_ingest.readers import pdf as pdf_reader
from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.pdf.checks import APART, pages_with_lost_text
from evidesk_ingest.readers.pdf.lines import Fragment, Line, Page, Word
from tests.ingest.test_pdf import LEFT, RIGHT, SENTENCES
from tests.ingest.test_pdf_faithful import said
from tests.support import layouts, needs
from tests.support.browser import launch
from tests.support.documents import lines, pdf, read, rows, texts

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
