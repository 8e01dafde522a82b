"""Reads the pictures of text on a page that also has text of its own: a letter, a post, a stamped scan."""

import re
from typing import Any

import numpy as np
from PIL import Image

from evidesk_ingest.readers.pdf.drawings import read_drawings
from evidesk_ingest.readers.pdf.geometry import Rect, Sheet
from evidesk_ingest.readers.pdf.lines import Fragment, Page, into_lines
from evidesk_ingest.readers.pdf.ocr import Ocr
from evidesk_ingest.readers.pdf.pixels import Pixels, Rendering

_NARROWEST_POINTS = 90
_SCALE = 300 / 72
_EDGE_CONTRAST = 50
_EDGES_IN_A_ROW, _ROWS = 24, 5
_SURE = 75


def pictures_of_text(pictures: list[Rect], rendering: Rendering) -> dict[int, Rect]:
    """Gives those that may hold text, by a hash of how each looks. OCR of every photo would be slow."""
    wide = (rect for rect in pictures if rect.width >= _NARROWEST_POINTS)
    patches = ((rect, rendering.patch(rendering.ground, rect)) for rect in wide)
    return {hash(patch.tobytes()): rect for rect, patch in patches if patch.size and _may_be_text(patch)}


def _may_be_text(patch: Pixels) -> bool:
    """Text is rows of many sharp edges, between rows of almost none."""
    edges = (np.abs(np.diff(patch.astype(np.int16), axis=1)) > _EDGE_CONTRAST).sum(axis=1)
    busy = edges >= _EDGES_IN_A_ROW
    return bool(busy.sum() >= _ROWS and (edges[:-4][busy[4:]] < edges[4:][busy[4:]] / 3).any())


def read_pictures(source: Any, pictures: list[Rect], turns: int, page: Page, ocr: Ocr) -> Page:
    """Gives what the pictures say and the page's own text doesn't."""
    rotation = source.get_rotation()
    source.set_rotation(0)
    sheet = Sheet(*source.get_bbox())
    rendering = Rendering(source, turns, read_drawings(source, sheet, turns))
    bare, scale = rendering.enlarged(_SCALE, with_text=False)
    source.set_rotation(rotation)
    image = Image.new("L", bare.size, "white")
    for rect in pictures:
        left, top, right, bottom = (round(edge) for edge in rect.scaled(scale))
        box = (max(0, left), max(0, top), min(bare.width, right), min(bare.height, bottom))
        image.paste(bare.crop(box), box)
    seen = ocr.upright(image, scale, sheet.view(page.number, turns, rotation), _SURE)
    own = [word.box for part in (page, *page.asides) for line in part.lines for word in line.words]
    new = [fragment for line in seen.lines for fragment in line.fragments if not _is_under(fragment, own)]
    # A few stray words are a logo, or a photo's detail.
    has_sentence = any(
        len(re.findall(r"\w{2,}", fragment.text)) > 2 or len(fragment.text) > 20 for fragment in new
    )
    seen.lines = into_lines(new) if has_sentence else []
    return seen


def _is_under(fragment: Fragment, boxes: list[tuple[int, float, float, float, float]]) -> bool:
    _, left, top, right, bottom = fragment.words[len(fragment.words) // 2].box
    return any(Rect(*box[1:]).holds((left + right) / 2, (top + bottom) / 2) for box in boxes)
