"""A PDF's text in reading order, from its text layer or by OCR."""

import re
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files.isolation import Progress
from evidesk.sources import MAX_OCR_PAGES, MAX_PAGES, Citation
from evidesk_ingest.assembly import check_limits
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.checks import STRAY_LETTERS, pages_with_lost_text
from evidesk_ingest.readers.pdf.drop_caps import attach_drop_caps
from evidesk_ingest.readers.pdf.flow import page_blocks
from evidesk_ingest.readers.pdf.line_numbers import strip_line_numbers
from evidesk_ingest.readers.pdf.lines import Line
from evidesk_ingest.readers.pdf.margins import strip_margins
from evidesk_ingest.readers.pdf.ocr import Ocr
from evidesk_ingest.readers.pdf.page import COMMENTS, TextLayer, read_page
from evidesk_ingest.readers.pdf.pictures import read_pictures
from evidesk_ingest.readers.pdf.scan_languages import MissingLanguageError
from evidesk_ingest.readers.pdf.spreads import halves
from evidesk_ingest.readers.pdf.tesseract import has_tesseract

_STAMP_CHARACTERS = 150
_STAMP_LINES = 8
_DPI = 300
_LONGEST_SIDE_PIXELS = 4500
_PAGES_NAMED = 12
_LEFT_OUT = {
    Doubt.REDACTED: "Text is hidden under black boxes on {}. It is treated as redacted.",
    Doubt.HIDDEN: "Hidden text on {} was left out.",
    Doubt.STRUCK: "Struck-out text on {} was left out.",
    COMMENTS: "Comments and changes in the margin of {} were left out.",
}
_FILE_NAME = re.compile(r"Microsoft \w+ - .*|.*\.\w{3,4}|untitled.*|about:blank|\S*[_\d]\S*", re.IGNORECASE)


def read(content: bytes, progress: Progress) -> Content:
    with closing(_open(content)) as document:
        if len(document) > MAX_PAGES:
            raise TooLargeError(f"The PDF has {len(document):,} pages, and the limit is {MAX_PAGES:,}.")
        document.init_forms()
        layers, scans = _text_layers(document, progress)
        pages = [layer.page for layer in layers]
        warnings = [
            warning.format(_named(affected))
            for doubt, warning in _LEFT_OUT.items()
            if (affected := [layer for layer in layers if doubt in layer.left_out])
        ]
        if scans and has_tesseract():
            _recognise(document, scans, progress)
        elif len(scans) > len(pages) / 2:
            raise BadInputError(
                "This PDF is a scan with no text layer, and OCR (Tesseract) is not installed."
            )
        elif scans:
            warnings.append(
                f"Any scanned text on {_named(scans)} is missing, since OCR (Tesseract) is not installed."
            )
        if unread := _read_pictures(document, [layer for layer in layers if not layer.page.ocr], scans):
            warnings.append(f"A picture on {_named(unread)} may hold text, which could not be read.")
        details = [document.get_metadata_value(key).strip() for key in ("Title", "Author")]
    pages = [half for page in pages for half in halves(page)]
    attach_drop_caps(pages)
    for page in pages:
        strip_line_numbers(page)
    strip_margins(pages)
    if not (blocks := page_blocks(pages)):
        raise BadInputError("This PDF has no text layer, and no picture of text that could be read.")
    lost = set(pages_with_lost_text(pages, blocks))
    if unplaced := [
        layer
        for layer in layers
        if layer.page.number in lost or (layer.letters - layer.placed > STRAY_LETTERS and not layer.page.ocr)
    ]:
        warnings.append(f"Some text on {_named(unplaced)}, such as slanted labels, could not be read.")
    return Content(
        blocks, _citation(blocks, *details), any(page.ocr for page in pages), " ".join(warnings) or None
    )


def _open(content: bytes) -> Any:
    # PDFium would read what is left of a truncated file, and say nothing of the rest.
    if b"endobj" in content[content.rfind(b"%%EO") + 1 :] or not re.search(b"%%EO|startxref", content):
        raise BadInputError("The PDF is truncated. Download or save it again.")
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise BadInputError("The PDF is encrypted. Save a copy without its password.") from error
        raise BadInputError("The PDF is damaged or truncated. Download or save it again.") from error


def _text_layers(document: Any, progress: Progress) -> tuple[list[TextLayer], list[TextLayer]]:
    """Every page, and those of them that need OCR."""
    layers: list[TextLayer] = []
    scans: list[TextLayer] = []
    characters = 0
    for index in range(len(document)):
        with closing(document[index]) as source, closing(source.get_textpage()) as textpage:
            characters += textpage.count_chars()
            check_limits(characters, 0)
            layers.append(read_page(source, textpage, index + 1))
            if _needs_ocr(source, layers[-1]):
                scans.append(layers[-1])
        if index % 10 == 9 and not scans:
            progress(len(layers) / len(document))
    return layers, scans


def _recognise(document: Any, scans: list[TextLayer], progress: Progress) -> None:
    if len(scans) > MAX_OCR_PAGES:
        raise TooLargeError(f"The PDF has {len(scans):,} scanned pages, and the limit is {MAX_OCR_PAGES}.")
    shown = (scans[0].page.number - 1) / len(document)
    ocr = Ocr()
    for done, layer in enumerate(scans, 1):
        page = layer.page
        with closing(document[page.number - 1]) as source:
            scale = min(_DPI / 72, _LONGEST_SIDE_PIXELS / max(source.get_size()))
            image = source.render(scale=scale, may_draw_forms=False).to_pil()
            seen = ocr.page(image, scale, page.number)
        # A cover's own title is better than what OCR makes of the photograph behind it.
        if _legible_length(seen.lines) > 1.5 * _legible_length(page.lines):
            page.lines, page.height, page.width, page.ocr = seen.lines, seen.height, seen.width, True
            page.rules, page.asides = [], layer.fields
        progress(shown + (1 - shown) * done / len(scans))


def _read_pictures(document: Any, layers: list[TextLayer], scans: list[TextLayer]) -> list[TextLayer]:
    """Adds the text of pictures to their pages. Gives the pages where that can't be done."""
    ocr, tried, known, unread = Ocr(), set(map(id, scans)), set[int](), []
    for layer in layers:
        # A letterhead is read once.
        pictures = [rect for look, rect in layer.pictures.items() if look not in known]
        known.update(layer.pictures)
        if not pictures or id(layer) in tried:
            continue
        if not has_tesseract() or len(tried) >= MAX_OCR_PAGES:
            unread.append(layer)
            continue
        tried.add(id(layer))
        page = layer.page
        try:
            with closing(document[page.number - 1]) as source:
                seen = read_pictures(source, pictures, layer.turns, page, ocr)
        except MissingLanguageError:
            unread.append(layer)
            continue
        is_scan = sum(rect.width * rect.height for rect in pictures) > 0.6 * page.width * page.height
        if is_scan and seen.lines and len(page.lines) <= _STAMP_LINES:
            # The scan's sentences may go on from page to page, past the stamps.
            seen.lines, page.lines, page.ocr = page.lines, seen.lines, True
            seen.ocr = False
        page.asides += [seen] if seen.lines else []
    return unread


def _named(layers: list[TextLayer]) -> str:
    numbers = ", ".join(str(layer.page.number) for layer in layers[:_PAGES_NAMED])
    more = f" and {len(layers) - _PAGES_NAMED} more" if len(layers) > _PAGES_NAMED else ""
    return f"{'pages' if len(layers) > 1 else 'page'} {numbers}{more}"


def _legible_length(lines: list[Line]) -> int:
    text = "".join(line.text for line in lines)
    return 0 if _is_garbled(text) else len(text)


def _is_garbled(text: str) -> bool:
    """A font without a map to Unicode gives symbols for letters."""
    letters = sum(map(str.isalnum, text))
    return text.count("\ufffd") > letters or letters < 0.5 * len(re.sub(r"[\s._-]", "", text))


def _needs_ocr(page: Any, layer: TextLayer) -> bool:
    text = "".join(line.text for part in (layer.page, *layer.page.asides) for line in part.lines)
    if layer.unmapped > 0.3 and len(text) > 10:
        return True
    if layer.placed < 0.7 * layer.letters and layer.letters > 10:
        return True
    if len(text) > _STAMP_CHARACTERS:
        return _is_garbled(text)
    area = sum(_area(*picture.get_bounds()) for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    if text:
        return bool(area > 0.6 * _area(*page.get_bbox()))
    # Some programs draw each letter as a shape.
    return bool(area or pdfium.FPDFPage_CountObjects(page.raw) > 20)


def _area(left: float, bottom: float, right: float, top: float) -> float:
    return (right - left) * (top - bottom)


def _citation(blocks: list[Block], title: str, author: str) -> Citation:
    """No date: the day on which the file was made is seldom that of publication."""
    if not title or _FILE_NAME.fullmatch(title):
        title = next((block.text for block in blocks[:3] if block.kind == "heading"), "")
    return Citation(title=title, author=author)
