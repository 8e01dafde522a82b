"""Chinese and Japanese typesetting: vertical lines, which are read as a page on its side, and ruby."""

import re
import unicodedata
from itertools import groupby, pairwise
from statistics import median_high

from evidesk_ingest.readers.pdf.geometry import Sheet
from evidesk_ingest.readers.pdf.glyphs import Glyph
from evidesk_ingest.readers.pdf.hyphens import UNSPACED

_KANA = re.compile("[\u3041-\u30ff]+")
_DOWNWARDS = 3
# A figure of up to three digits may stand level within a vertical line.
_LEVEL_GLYPHS = 3


def turn_vertical(by_turns: dict[int, list[Glyph]], sheet: Sheet) -> None:
    """A table's header may be stacked too, so a good part of the page has to be."""
    upright = by_turns.get(0, [])
    stacked = sum(_is_under(*pair) for pair in pairwise(upright) if UNSPACED.match(pair[0].text))
    if stacked < max(5, 0.3 * len(upright)):
        return
    groups = [upright[:1]]
    for last, glyph in pairwise(upright):
        if abs(glyph.baseline - last.baseline) > 0.3 * last.style.size or glyph.left > last.right + 5:
            groups.append([])
        groups[-1].append(glyph)
    page = sheet.view(0, 0, 0)
    turned, level = by_turns.get(_DOWNWARDS, []), []
    baseline = 0.0
    for group in groups:
        if len(group) > _LEVEL_GLYPHS:
            level += group
            continue
        size = group[0].style.size
        own = page.width - (group[0].left + group[-1].right) / 2 + 0.38 * size
        baseline = own if abs(own - baseline) > 0.7 * size else baseline
        top, step = group[0].baseline - 0.88 * size, size / len(group)
        for index, glyph in enumerate(group):
            glyph.left, glyph.right, glyph.baseline = top + index * step, top + (index + 1) * step, baseline
            glyph.ink = glyph.ink.turned(_DOWNWARDS, page.width, page.height)
            glyph.space_before = "typed" if glyph.space_before == "typed" else ""
            if "\ufe10" <= glyph.text <= "\ufe48":  # Punctuation's vertical forms.
                glyph.text = unicodedata.normalize("NFKC", glyph.text)
        turned += group
    # Latin words and some brackets were on their side already.
    by_turns[_DOWNWARDS] = sorted(turned, key=lambda glyph: glyph.index)
    by_turns[0] = level


def drop_ruby(by_turns: dict[int, list[Glyph]]) -> None:
    """Drops the small kana that tell how to say a word, which would land among its characters."""
    glyphs = by_turns.get(0, [])
    if not _KANA.search("".join(glyph.text for glyph in glyphs)):
        return
    small = 0.62 * median_high(glyph.style.size for glyph in glyphs)
    groups = (list(group) for _, group in groupby(glyphs, lambda glyph: glyph.style.size < small))
    by_turns[0] = [
        glyph
        for group in groups
        if group[0].style.size >= small or not _KANA.fullmatch("".join(glyph.text for glyph in group))
        for glyph in group
    ]


def _is_under(above: Glyph, glyph: Glyph) -> bool:
    size = above.style.size
    return abs(glyph.left - above.left) < 0.3 * size and 0.5 < (glyph.baseline - above.baseline) / size < 1.4
