"""Finds redactions by how they look, so that drawn, annotated and scanned ones all count."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np
from PIL import Image, ImageChops

from evidesk_ingest.readers.pdf.drawings import Shape
from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.pixels import Rendering

_BLACK, _PALEST_GREY = 60, 215
_SMALLEST_POINTS = 5
_MAX_SHAPES = 500
_DARK_GROUND = 0.6


class Placed(Protocol):
    text: str
    left: float
    right: float
    baseline: float
    size: float


def black_boxes(image: Image.Image, scale: float) -> list[Rect]:
    """Gives the solid black rectangles in a picture that has `scale` pixels to a point."""
    factor = max(1, round(scale))
    small, scale = image.reduce(factor).convert("RGB"), scale / factor
    red, green, blue = small.split()
    black = np.asarray(ImageChops.lighter(red, ImageChops.lighter(green, blue))) < _BLACK
    side = max(3, round(_SMALLEST_POINTS * scale))
    if black.sum() < side**2 or black.mean() > _DARK_GROUND:
        return []
    from scipy import ndimage  # Slow to import, and few pages need it.

    solid = ndimage.maximum_filter(ndimage.minimum_filter(black, side | 1), side | 1)
    labels, _ = ndimage.label(solid)
    return [
        Rect(columns.start + left, rows.start + top, columns.start + right, rows.start + bottom).scaled(
            1 / scale
        )
        for number, (rows, columns) in enumerate(ndimage.find_objects(labels)[:_MAX_SHAPES], 1)
        for left, top, right, bottom in _bands(labels[rows, columns] == number, side)
    ]


def blank_boxes(
    fills: list[Shape], text: Sequence[Placed], rendering: Rendering, size: float
) -> Iterator[tuple[Rect, float]]:
    """Gives the plain boxes of any colour that stand in for words, each with its line's baseline.

    Colour also shades cells, bars and keys, so such a box counts only where a sentence runs into it.
    """
    ordered = sorted(text, key=lambda part: part.baseline)
    baselines = [part.baseline for part in ordered]
    slim = [
        fill for fill in fills if 0.6 * size < fill.rect.height < 1.8 * size and fill.rect.width > 1.5 * size
    ]
    for rect, _, colour in slim[:_MAX_SHAPES]:
        nearby = ordered[
            bisect_left(baselines, rect.top - size) : bisect_left(baselines, rect.bottom + 2 * size)
        ]
        level = [part for part in nearby if rect.top < part.baseline - 0.3 * part.size < rect.bottom]
        near = [part for part in level if _gap(part, rect) < 0.65 * size]
        if not near or any(_gap(part, rect) < -1.5 for part in near):
            continue
        before = next((part.text for part in near if part.left < rect.left), "")
        after = next((part.text for part in near if part.left > rect.left), "")
        if before and after:
            is_grey = min(colour) <= _PALEST_GREY and max(colour) - min(colour) < 20
            is_in_sentence = is_grey or before[0].islower() or after[0].islower() or after[0] in ",.;"
        else:
            is_in_sentence = _wraps_at(rect, before, after, [part for part in nearby if part not in level])
        inside = rendering.patch(rendering.ground, rect.grown(-1.5)) if is_in_sentence else np.empty(0)
        if inside.size and inside.max() - inside.min() < 10:
            yield rect, near[0].baseline


def _wraps_at(box: Rect, before: str, after: str, others: list[Placed]) -> bool:
    """Whether a sentence goes on in the line below a box that ends a line, or after one that starts it."""
    if after:
        above = [part for part in others if part.baseline < box.top + 1]
        return (after[0].islower() or after[0] in ",.;") and any(abs(p.left - box.left) < 3 for p in above)
    below = [part for part in others if part.baseline > box.bottom and part.left < box.right]
    first = min(below, key=lambda part: part.left, default=None)
    return (
        before.isalpha() and before.islower() and bool(first and first.text[0].islower() and len(below) > 3)
    )


def _bands(shape: Any, least: int) -> list[tuple[int, int, int, int]]:
    """Splits the boxes of neighbouring lines, which touch. A dark ground with letters on it gives none."""
    most = 4 + len(shape) / least
    bands: list[list[int]] = []
    for y, row in enumerate(np.diff(shape, axis=1, prepend=False, append=False)):
        for left, right in np.flatnonzero(row).reshape(-1, 2).tolist():
            same = (
                b for b in bands[::-1] if b[3] == y and max(abs(b[0] - left), abs(b[2] - right)) <= least / 2
            )
            if band := next(same, None):
                band[3] = y + 1
            else:
                bands.append([left, y, right, y + 1])
        if len(bands) > most:
            return []
    return [(left, top, right, bottom) for left, top, right, bottom in bands if bottom - top >= least]


def redacted_places(box: Rect, text: Sequence[Placed], size: float) -> list[float]:
    """Gives the baseline of each line that a box blacks out. A bullet, a banner or a logo has none."""
    if box.width < 1.2 * size or box.height < 0.55 * size:
        return []
    level = [part for part in text if box.top < part.baseline - 0.3 * part.size < box.bottom]
    if any(box.left < (part.left + part.right) / 2 < box.right for part in level):
        return []
    if level and box.height < 2.5 * size:
        return [min(level, key=lambda part: _gap(part, box)).baseline]
    if beside := {round(part.baseline) for part in level if _gap(part, box) < size}:
        return sorted(beside) if box.height < 2.2 * size * len(beside) and box.width > box.height else []
    is_in_text = any(
        box.top - 2 * size < part.baseline < box.bottom + 2.5 * size and _gap(part, box) < 0 for part in text
    )
    if level or not is_in_text or box.width < max(3 * size, box.height):
        return []
    count = max(1, round(box.height / (1.25 * size)))
    return [box.top + box.height * (line + 0.78) / count for line in range(count)]


def _gap(part: Placed, box: Rect) -> float:
    return max(part.left - box.right, box.left - part.right)
