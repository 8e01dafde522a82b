"""Spells out the ligatures that a file gives a wrong meaning for, or none."""

import re
from collections.abc import Iterator
from itertools import groupby

from PIL import Image

from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.glyphs import Glyph
from evidesk_ingest.readers.pdf.pixels import Rendering
from evidesk_ingest.readers.pdf.symbols import UNREADABLE
from evidesk_ingest.readers.pdf.tesseract import has_tesseract, installed_languages, recognise

# What macOS makes of TeX's "ff", and Word of Calibri's ligatures.
_MISNAMED = {"↵": "ff", "Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "Ō": "ft"}
_LIGATURE = "(ff[il]?|f[iltj]|tt?i|t[tf]|Th)"
_SCALE = 4
_MAX_WORDS = 60


def spell_ligatures(glyphs: list[Glyph], rendering: Rendering) -> None:
    """OCR reads a glyph with no meaning inside a word, and must agree on the word's other letters."""
    if not any(glyph.text == UNREADABLE or glyph.text in _MISNAMED for glyph in glyphs):
        return
    unread = []
    for word in _words(glyphs):
        letters = "".join(glyph.text for glyph in word)
        for index, glyph in enumerate(word):
            # Ō also starts names, and ↵ may mark a line's end, but seldom inside a word in lower case.
            is_inside = letters[:index][-1:].islower() or (
                letters[index + 1 :][:1].islower() and glyph.text != "Ō"
            )
            if glyph.text in _MISNAMED and is_inside and not (glyph.text == "↵" and glyph.style.is_symbolic):
                glyph.text = _MISNAMED[glyph.text]
        if len(word) > 2 and sum(glyph.text == UNREADABLE for glyph in word) == 1:
            unread.append(word)
    if not unread or not has_tesseract() or "eng" not in installed_languages():
        return
    seen = _recognised(unread[:_MAX_WORDS], rendering)
    for word in unread:
        pattern = "".join(_LIGATURE if glyph.text == UNREADABLE else re.escape(glyph.text) for glyph in word)
        if len(found := set(re.findall(rf"\b{pattern}\b", seen))) == 1:
            glyph = next(glyph for glyph in word if glyph.text == UNREADABLE)
            glyph.text = found.pop()
            glyph.doubt = None if glyph.doubt is Doubt.UNREADABLE else glyph.doubt


def _words(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    for is_letter, group in groupby(
        glyphs, lambda glyph: glyph.text.isalpha() or glyph.text in (UNREADABLE, "↵")
    ):
        word: list[Glyph] = []
        for glyph in group if is_letter else ():
            if word and (glyph.space_before or abs(glyph.baseline - word[-1].baseline) > 1):
                yield word
                word = []
            word.append(glyph)
        if word:
            yield word


def _recognised(words: list[list[Glyph]], rendering: Rendering) -> str:
    """Reads the words in one go, set one under another."""
    page, scale = rendering.enlarged(_SCALE)
    crops = []
    for first, *_, last in words:
        size = first.style.size
        place = Rect(
            first.left - 0.5, first.baseline - 0.85 * size, last.right + 0.5, first.baseline + 0.25 * size
        )
        crops.append(page.crop(place.scaled(scale) if place.width > 0 else (0, 0, 1, 1)))
    step = round(1.4 * max(crop.height for crop in crops))
    sheet = Image.new("L", (max(crop.width for crop in crops) + 2 * step, step * (len(crops) + 2)), "white")
    for number, crop in enumerate(crops, 1):
        sheet.paste(crop, (step, step * number))
    lines = recognise(sheet, round(72 * scale), "eng")
    return " ".join("".join(word.itertext()) for line in lines for word in line)
