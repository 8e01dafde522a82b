"""Draws pages and cuttings. This runs in the child process, since the files are untrusted."""

import base64
import io
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache

import pypdfium2
from PIL import Image, ImageDraw

from evidesk.files.isolation import Progress
from evidesk.files.pictures import picture
from evidesk.sources import Box

_PAGE_PIXELS = 1500
"""The length of a page's shorter side."""
_LONGEST_PIXELS = 8000
_CUTTING_PIXELS = (1200, 2400)
_MARGIN_PIXELS = 26
_GAP_PIXELS = 12
_OUTLINE, _TINT = (214, 110, 0, 255), (255, 200, 0, 36)


def draw_page(content: bytes, progress: Progress, is_pdf: bool, page: int, boxes: list[Box]) -> str:
    """Gives a page with its boxes outlined, as a PNG in base64."""
    with _pages(content, is_pdf) as render:
        return _png(_outlined(render(page), [box for box in boxes if box[0] == page]))


def draw_cuttings(content: bytes, progress: Progress, is_pdf: bool, passages: list[list[Box]]) -> list[str]:
    """Gives each passage's cutting, as a PNG in base64."""
    with _pages(content, is_pdf) as render:
        return [
            _png(_stacked([_cut(render(piece[0][0]), piece) for piece in _pieces(boxes)]))
            for boxes in passages
        ]


@contextmanager
def _pages(content: bytes, is_pdf: bool) -> Iterator[Callable[[int], Image.Image]]:
    if not is_pdf:
        yield lru_cache(1)(lambda number: _picture_page(content, number))
        return
    with closing(pypdfium2.PdfDocument(content)) as document:
        document.init_forms()
        yield lru_cache(1)(lambda number: _pdf_page(document, number))


def _picture_page(content: bytes, number: int) -> Image.Image:
    image = picture(content, number)
    scale = min(1, _scale(image.size))
    return image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))


def _pdf_page(document: pypdfium2.PdfDocument, number: int) -> Image.Image:
    with closing(document[number - 1]) as page:
        image: Image.Image = page.render(scale=_scale(page.get_size())).to_pil().convert("RGB")
    return image


def _scale(size: tuple[float, float]) -> float:
    return min(_PAGE_PIXELS / min(size), _LONGEST_PIXELS / max(size))


def _pieces(boxes: list[Box]) -> list[list[Box]]:
    """Splits a passage where it goes on in another column or on another page."""
    pieces: list[list[Box]] = []
    for box in boxes:
        last = pieces[-1][-1] if pieces else None
        # Sideways text goes up the page, but stays in line.
        if last and last[0] == box[0] and (box[4] > last[2] or (box[1] < last[3] and last[1] < box[3])):
            pieces[-1].append(box)
        else:
            pieces.append([box])
    return pieces


def _in_pixels(box: Box, image: Image.Image) -> tuple[int, int, int, int]:
    _, left, top, right, bottom = box
    width, height = image.size
    return round(left * width), round(top * height), round(right * width), round(bottom * height)


def _outlined(page: Image.Image, boxes: list[Box]) -> Image.Image:
    """One outline goes round all the lines, so that none runs through the text."""
    layer = Image.new("RGBA", page.size)
    pen = ImageDraw.Draw(layer)
    for reach, colour in ((7, _OUTLINE), (5, _TINT)):
        for left, top, right, bottom in (_in_pixels(box, page) for box in boxes):
            pen.rectangle((left - reach, top - reach, right + reach, bottom + reach), colour)
    return Image.alpha_composite(page.convert("RGBA"), layer).convert("RGB")


def _cut(page: Image.Image, boxes: list[Box]) -> Image.Image:
    lefts, tops, rights, bottoms = zip(*(_in_pixels(box, page) for box in boxes), strict=True)
    # Wide enough to show the words on either side of a short quote.
    side = max(_MARGIN_PIXELS, (page.width // 2 - max(rights) + min(lefts)) // 2)
    return _outlined(page, boxes).crop(
        (
            max(0, min(lefts) - side),
            max(0, min(tops) - _MARGIN_PIXELS),
            min(page.width, max(rights) + side),
            min(page.height, max(bottoms) + _MARGIN_PIXELS),
        )
    )


def _stacked(pieces: list[Image.Image]) -> Image.Image:
    height = sum(piece.height + _GAP_PIXELS for piece in pieces) - _GAP_PIXELS
    stack = Image.new("RGB", (max(piece.width for piece in pieces), height), "gainsboro")
    top = 0
    for piece in pieces:
        stack.paste(piece, (0, top))
        top += piece.height + _GAP_PIXELS
    stack.thumbnail(_CUTTING_PIXELS)
    return stack


def _png(image: Image.Image) -> str:
    buffer = io.BytesIO()
    image.quantize(method=Image.Quantize.FASTOCTREE).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()
