"""Reads a picture of a page: a scan, a screenshot or a photo."""

import re
from itertools import pairwise
from statistics import mean, median
from typing import Any

from PIL import Image, ImageDraw

from evidesk.files.decoding import one_line
from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.directions import is_right_to_left, mirror
from evidesk_ingest.readers.pdf.geometry import Rect, View
from evidesk_ingest.readers.pdf.hyphens import UNSPACED
from evidesk_ingest.readers.pdf.lines import REDACTED, Fragment, Page, Word, into_lines
from evidesk_ingest.readers.pdf.redactions import black_boxes, redacted_places
from evidesk_ingest.readers.pdf.scan_languages import read_in_own_language
from evidesk_ingest.readers.pdf.tesseract import confidence, numbers

_GOOD_CONFIDENCE = 60
# Below this, a line is a picture or a stain that was taken for letters.
_LINE_CONFIDENCE = 40
_MISREAD_BULLET = re.compile(r"[e¢©°®] [A-Z][a-z]")


class Ocr:
    """Tries the language of a document's last page first."""

    def __init__(self) -> None:
        self._language: str | None = None

    def page(self, image: Image.Image, scale: float, number: int, cleaned: Image.Image | None = None) -> Page:
        """`scale` is the pixels to a point. `cleaned` is the same picture, made easier to read."""
        grey = (cleaned or image).convert("L")
        boxes = _blank_out(grey, black_boxes(image, scale), scale)
        turns, lines = self._best_side_up(grey, round(72 * scale))
        width, height = image.width / scale, image.height / scale
        view = View(number, *((height, width) if turns % 2 else (width, height)), -turns % 4)
        turned = [box.turned(turns, width, height) for box in boxes]
        return _page([line for line in lines if _is_legible(line, _LINE_CONFIDENCE)], turned, scale, view)

    def upright(self, image: Image.Image, scale: float, view: View, least_confidence: float) -> Page:
        """Reads a picture that stands the same way up as the text around it."""
        boxes = _blank_out(image, black_boxes(image, scale), scale)
        lines, language = read_in_own_language(image, round(72 * scale), self._language)
        lines = [line for line in lines if _is_legible(line, least_confidence)]
        self._language = language if lines else self._language
        return _page(lines, boxes, scale, view)

    def _best_side_up(self, image: Image.Image, dpi: int) -> tuple[int, list[Any]]:
        """Tries the other sides up only if the first reads badly."""
        attempts = []
        for turns in (0, 1, 3, 2):
            turned = image.rotate(-90 * turns, expand=True)
            lines, language = read_in_own_language(turned, dpi, self._language)
            attempts.append((confidence(lines), turns, lines, language))
            if confidence(lines) >= _GOOD_CONFIDENCE or not lines:
                break
        _, turns, lines, self._language = max(attempts, key=lambda attempt: attempt[0])
        return turns, lines


def _blank_out(grey: Image.Image, boxes: list[Rect], scale: float) -> list[Rect]:
    for box in boxes:
        if min(box.width, box.height) > 7:  # Not the strokes of a headline.
            ImageDraw.Draw(grey).rectangle(box.grown(0.5).scaled(scale), "white")
    return boxes


def _page(lines: list[Any], boxes: list[Rect], scale: float, view: View) -> Page:
    usual = median([numbers(line, "x_size")[0] for line in lines] or [1])
    skew = median([_baseline(line)[0] for line in lines if len(line) > 3] or [0])
    words = [word for line in lines for word in _words(line, usual, skew, scale, view)]
    size = usual / scale
    for box in boxes:
        for baseline in redacted_places(box, words, size):
            word = Word(REDACTED, view.box(box), (Doubt.OCR, Doubt.REDACTED))
            words.append(Fragment(REDACTED, box.left, box.right, baseline, size, words=[word]))
    page = Page(view.number, view.height, into_lines(_fragments(words)), ocr=True, width=view.width)
    if is_right_to_left("".join(word.text for word in words)):
        mirror(page)
    return page


def _is_legible(line: Any, least_confidence: float) -> bool:
    has_word = re.search(r"\w", "".join(line.itertext()))
    is_sure = mean(numbers(word, "x_wconf")[0] for word in line) >= least_confidence
    return bool(has_word) and is_sure and "textangle" not in line.get("title")


def _words(line: Any, usual_size: float, skew: float, scale: float, view: View) -> list[Fragment]:
    """Placed as they would be on a straight page, where columns have upright gutters."""
    left, _, right, bottom = numbers(line, "bbox")
    slope, offset = _baseline(line)
    baseline = (bottom + offset + slope * (right - left) / 2 - skew * (left + right) / 2) / scale
    size = numbers(line, "x_size")[0]
    size = (usual_size if 0.72 < size / usual_size < 1.3 else size) / scale  # The estimates vary by line.
    words = []
    for word in line:
        if text := one_line("".join(word.itertext()).replace("\u200e", "").replace("\u200f", "")):
            rect = Rect(*numbers(word, "bbox")).scaled(1 / scale)
            # Tesseract's own top and bottom for a word often take in the next line.
            y = (bottom + offset + slope * (rect.left * scale - left)) / scale
            box = view.box(Rect(rect.left, y - 0.78 * size, rect.right, y + 0.2 * size))
            start, end = rect.left + skew * baseline, rect.right + skew * baseline
            words.append(Fragment(text, start, end, baseline, size, words=[Word(text, box, (Doubt.OCR,))]))
    return words


def _fragments(words: list[Fragment]) -> list[Fragment]:
    order = {id(word): index for index, word in enumerate(words)}
    fragments = []
    for line in into_lines(words):
        groups = [line.fragments[:1]]
        for word in line.fragments[1:]:
            last = groups[-1][-1]
            # A black box parts a line in two, whose baselines Tesseract estimates apart.
            is_level = word.baseline == last.baseline or REDACTED in (word.text, last.text)
            if word.left - last.right < (1.5 if is_level else 0.8) * word.size:
                groups[-1].append(word)
            else:
                groups.append([word])
        for group in groups:
            if all(word.text != REDACTED for word in group) and len({word.baseline for word in group}) == 1:
                group.sort(key=lambda word: order[id(word)])  # Tesseract gives them in reading order.
            elif is_right_to_left("".join(word.text for word in group if word.text != REDACTED)):
                group.reverse()
            fragments.append(_joined(group))
            fragments[-1].order = min(order[id(word)] for word in group)
    # A letter far from any word is a speck, or a stroke of a picture.
    return [fragment for fragment in fragments if len(fragment.text) > 1 or fragment.text.isdigit()]


def _joined(group: list[Fragment]) -> Fragment:
    words = [part.words[0] for part in group]
    if len(words) > 1 and _MISREAD_BULLET.match(f"{words[0].text} {words[1].text}"):
        words[0].text = "•"
    for last, word in pairwise(words):
        word.spaced = not (UNSPACED.match(last.text[-1]) and UNSPACED.match(word.text))
    text = "".join(" " * word.spaced + word.text for word in words).strip()
    left, right = min(part.left for part in group), max(part.right for part in group)
    return Fragment(text, left, right, group[0].baseline, group[0].size, words=words)


def _baseline(line: Any) -> list[float]:
    """Its slope, and its offset from the bottom left of the line's box."""
    return numbers(line, "baseline") or [0, 0]
