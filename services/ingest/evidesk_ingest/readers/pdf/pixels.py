"""A page as it looks, with or without some of its text."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray
from PIL import Image

from evidesk_ingest.readers.pdf.drawings import Drawings
from evidesk_ingest.readers.pdf.geometry import Rect

Pixels = NDArray[np.uint8]

_SCALE = 1.5
_LONGEST_SIDE_PIXELS = 3000
_LONGEST_OCR_SIDE_PIXELS = 4500


class Rendering:
    """Renders only when it is asked, since most pages are plain."""

    def __init__(self, page: Any, turns: int, drawings: Drawings) -> None:
        self._page, self._turns, self._drawings = page, turns, drawings
        self.scale: float = min(_SCALE, _LONGEST_SIDE_PIXELS / max(page.get_size()))

    @cached_property
    def whole(self) -> Image.Image:
        return self.without(())

    @cached_property
    def bare(self) -> Image.Image:
        return self.without(self._drawings.texts)

    @cached_property
    def grey(self) -> Pixels:
        return np.asarray(self.whole.convert("L"))

    @cached_property
    def ground(self) -> Pixels:
        """The bare page in grey."""
        return np.asarray(self.bare.convert("L"))

    def enlarged(self, scale: float, with_text: bool = True) -> tuple[Image.Image, float]:
        """The page in grey for OCR, and the scale that its size allows."""
        scale = min(scale, _LONGEST_OCR_SIDE_PIXELS / max(self._page.get_size()))
        return self.without(() if with_text else self._drawings.texts, scale).convert("L"), scale

    def without(self, addresses: Iterable[int], scale: float | None = None) -> Image.Image:
        handles = [self._drawings.texts[key][1] for key in addresses if key in self._drawings.texts]
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(handle, False)
        bitmap = self._page.render(scale=scale or self.scale, rotation=90 * self._turns, may_draw_forms=False)
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(handle, True)
        image: Image.Image = bitmap.to_pil().convert("RGB")
        return image

    def patch(self, pixels: Pixels, rect: Rect) -> Pixels:
        scale = self.scale
        rows = slice(max(0, int(rect.top * scale)), max(0, math.ceil(rect.bottom * scale)))
        return pixels[rows, max(0, int(rect.left * scale)) : max(0, math.ceil(rect.right * scale))]
