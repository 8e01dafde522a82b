"""Finds struck text. A PDF has no such style: the line through the letters is a drawing of its own."""

from bisect import bisect_left
from itertools import pairwise

from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.drawings import Drawings, Shape
from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.glyphs import Glyph

CROSSED = "A line runs through this text, which may be struck out."

# In ems above the baseline.
_LOWEST, _HIGHEST = 0.13, 0.52
_OVERHANG_EMS = 2.5
_DASH_GAP = 5
_LARGEST_POINTS = 60
_PALE, _UNSEEN = 200, 235


def mark_struck(glyphs: list[Glyph], drawings: Drawings, annotated: list[Shape]) -> None:
    for glyph, following in pairwise(glyphs):
        if following.text in ("\u0335", "\u0336"):
            glyph.doubt = following.doubt = Doubt.STRUCK
    lines = [line for line in drawings.lines if line.rect.width > line.rect.height] + annotated
    lines += _patterned(drawings.specks)
    ordered = sorted(glyphs, key=lambda glyph: glyph.baseline) if lines else []
    baselines = [glyph.baseline for glyph in ordered]
    reach = _HIGHEST * min(_LARGEST_POINTS, max(glyph.style.size for glyph in glyphs))
    for line in lines:
        y = (line.rect.top + line.rect.bottom) / 2
        near = ordered[bisect_left(baselines, y) : bisect_left(baselines, y + reach)]
        if not (crossed := [glyph for glyph in near if _crosses(line, y, glyph, drawings)]):
            continue
        overhang = max(
            min(glyph.left for glyph in crossed) - line.rect.left,
            line.rect.right - max(glyph.right for glyph in crossed),
        )
        for glyph in crossed:
            if glyph.doubt in (Doubt.HIDDEN, Doubt.REDACTED, Doubt.STRUCK):
                continue
            # A longer line may strike a table's row, or only be a chart's grid.
            is_short = overhang < _OVERHANG_EMS * glyph.style.size
            if line.colour == glyph.style.colour or min(line.colour) < _PALE:
                glyph.doubt = Doubt.STRUCK if is_short else CROSSED
            elif is_short:
                glyph.doubt = CROSSED


def _patterned(specks: list[Shape]) -> list[Shape]:
    """Gives a plain line for each wave, and for each close row of dots or dashes."""
    rows: list[list[Shape]] = []
    for speck in sorted(
        specks, key=lambda speck: (round(speck.rect.top + speck.rect.bottom), speck.rect.left)
    ):
        last = rows[-1][-1].rect if rows else None
        if last and abs(last.top - speck.rect.top) < 0.5 and -1 < speck.rect.left - last.right < _DASH_GAP:
            rows[-1].append(speck)
        else:
            rows.append([speck])
    lines = []
    for row in rows:
        first, last = row[0].rect, row[-1].rect
        if len(row) > 2 or first.height > 1:
            y = (first.top + first.bottom) / 2
            lines += (
                [row[0]._replace(rect=Rect(first.left, y, last.right, y))]
                if last.right - first.left > 4
                else []
            )
    return lines


def _crosses(line: Shape, y: float, glyph: Glyph, drawings: Drawings) -> bool:
    style = glyph.style
    if not line.rect.left < glyph.middle < line.rect.right or line.rect.height > 0.2 * style.size:
        return False
    if not _LOWEST < (glyph.baseline - y) / style.size < _HIGHEST:
        return False
    is_on_top = line.order > drawings.texts.get(style.address, (0, None))[0]
    return line.colour == style.colour or (is_on_top and min(line.colour) < _UNSEEN)
