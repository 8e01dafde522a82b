"""Mends the syllables of Indic scripts, which a file draws as several shapes under one `ActualText`.

PDFium gives such a syllable the width of its first shape, which leaves a gap, and may give its text twice.
"""

import ctypes
import re
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium

from evidesk_ingest.readers.pdf.drawings import Drawings, address
from evidesk_ingest.readers.pdf.glyphs import Glyph

_INDIC = re.compile("[\u0900-\u109f\u1780-\u17ff]")
_SPACE_EMS = 0.15


def join_syllables(glyphs: list[Glyph], drawings: Drawings) -> None:
    if not _INDIC.search("".join(glyph.text for glyph in glyphs)):
        return
    spans = {key: span for key, (_, handle) in drawings.texts.items() if (span := _span(handle))}
    edges = {key: _edges(drawings.texts[key][1]) for key in spans}
    ends: dict[int, float] = {}
    for key, span in spans.items():
        ends[span] = max(edges[key][1], ends.get(span, edges[key][1]))
    kept: list[Glyph] = []
    for key, group in groupby(glyphs, lambda glyph: glyph.style.address):
        part = list(group)
        if key in spans and spans[key] not in ends:
            continue
        first, size = part[0], part[0].style.size
        if (
            kept
            and first.space_before == "inferred"
            and -size < first.left - kept[-1].right < _SPACE_EMS * size
        ):
            first.space_before = ""
        if key in spans:
            (left, right), end = edges[key], ends.pop(spans[key])
            # An object's edges are in the units of the group that it lies in.
            scale = (part[-1].ink.right - first.ink.left) / (right - left or 1)
            part[-1].right += (end - right) * scale
        kept += part
    glyphs[:] = kept


def _span(handle: Any) -> int | None:
    for index in range(pdfium.FPDFPageObj_CountMarks(handle)):
        mark = pdfium.FPDFPageObj_GetMark(handle, index)
        if pdfium.FPDFPageObjMark_GetParamValueType(mark, b"ActualText") == pdfium.FPDF_OBJECT_STRING:
            return address(mark)
    return None


def _edges(handle: Any) -> tuple[float, float]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    return left.value, right.value
