"""A page's characters, each with its place and style."""

import ctypes
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

import pypdfium2.raw as pdfium

from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.drawings import Colour, address, colour_of
from evidesk_ingest.readers.pdf.geometry import Rect, Sheet
from evidesk_ingest.readers.pdf.symbols import UNREADABLE, symbol

Space = Literal["typed", "inferred", ""]
"""PDFium infers a space from a gap."""

_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi|CMBX|SFBX", re.IGNORECASE)
_SYMBOLIC_FONT = re.compile(r"symbol|standardsym|dings|dingbat|rupee", re.IGNORECASE)
_SLANT_DEGREES = 10
# A font with more unmapped characters than this is one of text, whose codes are mostly ASCII's.
_FEW_SYMBOLS = 15


@dataclass(slots=True)
class Style:
    """What the characters of one text object share."""

    address: int
    font: str
    size: float
    turns: int | None
    """Its direction, in quarter turns. None if it slants, as a watermark does."""
    bold: bool
    is_symbolic: bool
    is_embedded: bool
    mode: int
    colour: Colour


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    baseline: float
    ink: Rect
    style: Style
    space_before: Space
    index: int
    """Its place in the page's text."""
    doubt: str | None = None

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def read_glyphs(textpage: Any, sheet: Sheet, slanted: list[Style]) -> dict[int, list[Glyph]]:
    """Gives the glyphs of each direction in drawing order, placed in the view where they are upright.

    Adds the style of each other one to `slanted`.
    """
    found: dict[int, list[Glyph]] = defaultdict(list)
    styles: dict[int, Style] = {}
    unmapped: dict[str, list[Glyph]] = defaultdict(list)
    x, y, left, right, bottom, top = (ctypes.c_double() for _ in range(6))
    cell = pdfium.FS_RECTF()
    space: Space = ""
    for index in range(pdfium.FPDFText_CountChars(textpage)):
        code = pdfium.FPDFText_GetUnicode(textpage, index)
        text = chr(code) if code <= 0x10FFFF else UNREADABLE
        is_unmapped = pdfium.FPDFText_HasUnicodeMapError(textpage, index) == 1
        pdfium.FPDFText_GetCharBox(textpage, index, left, right, bottom, top)
        is_blank = top.value - bottom.value < 0.02
        if (is_blank and code <= 32) if is_unmapped else text.isspace():
            is_typed = space == "typed" or not pdfium.FPDFText_IsGenerated(textpage, index)
            space = "typed" if is_typed else "inferred"
            continue
        if not (handle := pdfium.FPDFText_GetTextObject(textpage, index)):
            continue
        key = address(handle)
        style = styles.get(key) or styles.setdefault(key, _style(textpage, index, handle))
        if (turns := style.turns) is None:
            slanted.append(style)
            continue
        pdfium.FPDFText_GetCharOrigin(textpage, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(textpage, index, cell)
        origin = sheet.rect(x.value, y.value, x.value, y.value, turns)
        end = sheet.rect(cell.left, cell.bottom, cell.right, cell.top, turns).right
        ink = sheet.rect(left.value, bottom.value, right.value, top.value, turns)
        if code in (2, 0xFFFE) and pdfium.FPDFText_IsHyphen(textpage, index):
            text, is_unmapped = "-", False
        glyph = Glyph(text, origin.left, end, origin.top, ink, style, space, index)
        if style.is_symbolic or not text.isprintable():
            glyph.text = symbol(text, style.font)
        if glyph.text == " ":
            space = "typed"
            continue
        if glyph.text == UNREADABLE or (is_unmapped and glyph.text == text):
            unmapped[style.font].append(glyph)
        found[turns].append(glyph)
        space = ""
    for glyphs in unmapped.values():
        _mark_unmapped(glyphs)
    return found


def _style(textpage: Any, index: int, handle: Any) -> Style:
    matrix, cell, name = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetMatrix(textpage, index, matrix)
    pdfium.FPDFText_GetLooseCharBox(textpage, index, cell)
    pdfium.FPDFText_GetFontInfo(textpage, index, name, len(name), None)
    font = name.value.decode("latin-1")
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    turns = round(angle / 90)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    return Style(
        address(handle),
        font,
        abs(pdfium.FPDFText_GetFontSize(textpage, index)) * scale or abs(cell.top - cell.bottom) or 1,
        turns % 4 if abs(angle - 90 * turns) <= _SLANT_DEGREES else None,
        bool(_BOLD_FONT.search(font)),
        bool(_SYMBOLIC_FONT.search(font)),
        pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(handle)) == 1,
        pdfium.FPDFTextObj_GetTextRenderMode(handle),
        colour_of(handle),
    )


def _mark_unmapped(glyphs: list[Glyph]) -> None:
    """Keeps a place for each of one font's glyphs that the file gives no meaning for."""
    is_text = len({glyph.text for glyph in glyphs}) > _FEW_SYMBOLS
    for glyph in glyphs:
        glyph.doubt = Doubt.UNREADABLE
        if is_text and glyph.text != UNREADABLE:
            continue
        rise = (glyph.baseline - glyph.ink.bottom) / glyph.style.size
        is_bar = glyph.ink.width > 5 * glyph.ink.height > 0 and 0.15 < rise < 0.45
        glyph.text = "−" if is_bar else UNREADABLE
