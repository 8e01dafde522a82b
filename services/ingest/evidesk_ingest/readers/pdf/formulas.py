"""What TeX and equation editors build from parts, and no character stands for."""

import re
from collections import defaultdict
from itertools import pairwise

from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.glyphs import Glyph

_MATH_FONT = re.compile("CMMI|CMEX|Math")
_OPERATORS = frozenset("∑∏∫√")


def mark_formulas(glyphs: list[Glyph]) -> None:
    """A line of text can't show what stands over or under what."""
    for last, glyph in pairwise(glyphs):
        is_shifted = abs(glyph.baseline - last.baseline) > 0.25 * glyph.style.size
        if glyph.text in _OPERATORS or (is_shifted and (_is_variable(glyph) or _is_variable(last))):
            glyph.doubt = glyph.doubt or Doubt.FORMULA


def _is_variable(glyph: Glyph) -> bool:
    # The first half of a mathematical letter, in UTF-16.
    return glyph.text == "\ud835" or (glyph.text.isalpha() and bool(_MATH_FONT.search(glyph.style.font)))


def add_underscores(glyphs: list[Glyph], rules: list[Rect]) -> None:
    """TeX draws the underscore of an address or a file's name as a short rule."""
    short: dict[int, list[Rect]] = defaultdict(list)
    for rule in rules:
        if rule.height < 1 < rule.width < 8:
            short[round(rule.top)].append(rule)
    for last, glyph in pairwise(glyphs) if short else ():
        gap, row = glyph.left - last.right, round(last.baseline)
        if glyph.space_before != "typed" and glyph.baseline == last.baseline and 1 < gap < last.style.size:
            near = (rule for y in (row - 1, row, row + 1) for rule in short.get(y, ()))
            if any(last.right - 0.1 < rule.left and rule.right < glyph.left + 0.1 for rule in near):
                last.text, last.right, glyph.space_before = f"{last.text}_", glyph.left, ""
