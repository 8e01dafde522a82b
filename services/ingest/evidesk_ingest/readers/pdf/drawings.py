"""What a page draws besides its letters, and in which order."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from evidesk_ingest.readers.pdf.geometry import Rect, Sheet

Colour = tuple[int, int, int]
Point = tuple[float, float]

_THIN = 3
# A path with more segments is a map or a chart, and only its bounds matter.
_PATH_SEGMENTS, _PAGE_SEGMENTS = 2000, 40_000
_MAX_DEPTH = 15


class Shape(NamedTuple):
    rect: Rect
    order: int
    colour: Colour = (0, 0, 0)


@dataclass
class Drawings:
    texts: dict[int, tuple[int, Any]] = field(default_factory=dict)
    """Each text object's order and handle, by its address."""
    lines: list[Shape] = field(default_factory=list)
    """Level or upright."""
    outlines: list[Rect] = field(default_factory=list)
    """The bounds of each figure that is more than a line."""
    fills: list[Shape] = field(default_factory=list)
    """Whatever could cover text: filled figures, thick lines and pictures."""
    pictures: list[Rect] = field(default_factory=list)
    specks: list[Shape] = field(default_factory=list)
    """Dots, dashes and waves, of which a patterned line is made."""


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


def colour_of(handle: Any, stroke: bool = False) -> Colour:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    getter = pdfium.FPDFPageObj_GetStrokeColor if stroke else pdfium.FPDFPageObj_GetFillColor
    getter(handle, red, green, blue, alpha)
    return (red.value, green.value, blue.value) if alpha.value > 25 else (255, 255, 255)


def read_drawings(page: Any, sheet: Sheet, turns: int) -> Drawings:
    found = Drawings()
    budget = _PAGE_SEGMENTS
    count = pdfium.FPDFPage_CountObjects(page.raw)
    handles = (pdfium.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for order, (handle, kind, outer) in enumerate(_objects(handles, pypdfium2.PdfMatrix())):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            found.texts[address(handle)] = (order, handle)
            continue
        segments = pdfium.FPDFPath_CountSegments(handle)
        if 0 < segments <= min(budget, _PATH_SEGMENTS):
            budget -= segments
            _add_path(found, handle, order, outer, sheet, turns)
            continue
        edges = [ctypes.c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(handle, *edges)
        left, bottom, right, top = outer.on_rect(*(edge.value for edge in edges))
        found.fills.append(Shape(sheet.rect(left, bottom, right, top, turns), order))
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(found.fills[-1].rect)
            if found.pictures[-1].height < _THIN:  # TeX's older drivers draw lines so.
                found.lines.append(found.fills[-1])
    return found


def _objects(handles: Iterator[Any], outer: Any, depth: int = 0) -> Iterator[tuple[Any, int, Any]]:
    """Every object with its kind, and the matrix of the groups that it lies in."""
    for handle in handles:
        kind = pdfium.FPDFPageObj_GetType(handle)
        if kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield handle, kind, outer
        elif depth < _MAX_DEPTH:
            count = pdfium.FPDFFormObj_CountObjects(handle)
            parts = [pdfium.FPDFFormObj_GetObject(handle, index) for index in range(count)]
            yield from _objects(iter(parts), _matrix(handle).multiply(outer), depth + 1)


def _matrix(handle: Any) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(handle, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _add_path(found: Drawings, handle: Any, order: int, outer: Any, sheet: Sheet, turns: int) -> None:
    filled, stroked, pen = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(handle, filled, stroked)
    pdfium.FPDFPageObj_GetStrokeWidth(handle, pen)
    matrix = _matrix(handle).multiply(outer)
    width = pen.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5 if stroked.value else 0
    colour = colour_of(handle, stroke=not filled.value)

    def bounds(points: list[Point]) -> Rect:
        xs, ys = zip(*points, strict=True)
        return sheet.rect(min(xs), min(ys), max(xs), max(ys), turns)

    for points in _figures(handle, matrix):
        rect = bounds(points)
        is_wave = not filled.value and len(points) > 6 and rect.height < min(2 * _THIN, rect.width / 2)
        if is_wave or (rect.height < _THIN and rect.width < 3 * _THIN):
            found.specks.append(Shape(rect, order, colour))
        if width >= _THIN or (filled.value and min(rect.width, rect.height) >= _THIN):
            found.fills.append(Shape(rect.grown(width / 2), order, colour))
        if min(rect.width, rect.height) >= _THIN:
            found.outlines.append(rect)
            sides = [bounds(list(ends)) for ends in pairwise(points)] if stroked.value else []
            found.lines += [Shape(side, order, colour) for side in sides if _is_line(side, 0.5)]
        elif _is_line(rect, _THIN) and width < _THIN:
            found.lines.append(Shape(rect, order, colour))


def _is_line(rect: Rect, thickness: float) -> bool:
    return min(rect.width, rect.height) < thickness and max(rect.width, rect.height) >= 2


def _figures(handle: Any, matrix: Any) -> list[list[Point]]:
    figures: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(pdfium.FPDFPath_CountSegments(handle)):
        segment = pdfium.FPDFPath_GetPathSegment(handle, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not figures or pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    return figures
