"""The order of a line's letters. A PDF holds Arabic and Hebrew in any order, so only places are trusted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from bidi import get_display

from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.glyphs import Glyph
from evidesk_ingest.readers.pdf.lines import Page, Word, into_lines

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_ARABIC = re.compile("[\u0600-\u06ff]")
_ARABIC_MARK = "\u061c"
_ALEF_LAM = re.compile("[اأإآ]ل")
_SPACE_EMS = 0.15
_OPENS = re.compile(r"(?<!\S)[)\]](?=\w)")
_CLOSES = re.compile(r"(?<=[^\s(\[])[(\[](?![\w(\[])")


def is_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_visual_order(glyphs: list[Glyph]) -> list[Glyph]:
    """Sorts each line from left to right."""
    ordered: list[Glyph] = []
    for line in _lines(_large_figures_first(glyphs)) if glyphs else ():
        is_mixed = RIGHT_TO_LEFT.search("".join(glyph.text for glyph in line))
        ordered += _sorted(line) if is_mixed else _with_gaps_filled(line)
    return ordered


def in_reading_order(words: list[Word], on_right_to_left_page: bool) -> list[Word]:
    """Takes words as they stand from left to right. The bidi algorithm is near enough its own inverse."""
    visual = "".join(" " * word.spaced + word.text for word in words).strip()
    letters = [character for character in visual if character.isalpha()]
    is_enclosed = is_right_to_left("".join(letters[:1] + letters[-1:]))
    direction = "R" if on_right_to_left_page or is_enclosed or is_right_to_left(visual) else "L"
    # After Arabic letters, numbers and their signs are ordered differently.
    context = _ARABIC_MARK if direction == "R" and _ARABIC.search(visual) else ""
    text = str(get_display(context + visual, base_dir=direction)).replace(_ARABIC_MARK, "")
    unused: dict[str, list[Word]] = defaultdict(list)
    for word in words if direction == "R" else words[::-1]:
        unused["".join(sorted(word.text))].append(word)
    ordered: list[Word] = []
    for part in text.split():
        same = unused["".join(sorted(part))]
        word = same.pop() if same else (ordered or words)[-1]
        ordered.append(replace(word, text=unicodedata.normalize("NFC", _faced(part)), spaced=True))
    ordered = ordered or [replace(words[0], text="")]
    # Of a word that is left out, only the warning remains.
    for word in (word for same in unused.values() for word in same if word.warnings):
        nearest = min(ordered, key=lambda other: abs(other.box[1] - word.box[1]))
        nearest.warnings += word.warnings
    return ordered


def mirror(page: Page) -> None:
    """Swaps left and right, so that columns, cells and indents are found as in English."""
    fragments = [fragment for line in page.lines for fragment in line.fragments]
    for fragment in fragments:
        fragment.left, fragment.right = -fragment.right, -fragment.left
    page.lines = into_lines(fragments)
    page.rules = [Rect(-right, top, -left, bottom) for left, top, right, bottom in page.rules]


def _faced(word: str) -> str:
    """Some programs store a bracket's shape and some its meaning, so its place in the word decides."""
    word = _OPENS.sub(lambda found: "(" if found[0] == ")" else "[", word)
    return _CLOSES.sub(lambda found: ")" if found[0] == "(" else "]", word)


def _large_figures_first(glyphs: list[Glyph]) -> list[Glyph]:
    """PDFium may shuffle a large figure's digits into the line under it."""
    groups: list[list[Glyph]] = []
    for _, grouped in groupby(glyphs, lambda glyph: (glyph.baseline, glyph.style.size)):
        group = list(grouped)
        first, recent = group[0], sorted(groups[-2:], key=lambda each: each[0].baseline)
        is_shuffled = len(recent) == 2 and _stands_over(recent[0][0], recent[1][0])
        start = next((each for each in recent if _goes_on(each[-1], first)), None) if is_shuffled else None
        if start:
            first.space_before = (
                "typed" if first.left - start[-1].right > _SPACE_EMS * first.style.size else ""
            )
            start += group
            groups[-2:] = recent
        else:
            groups.append(group)
    return [glyph for group in groups for glyph in group]


def _stands_over(large: Glyph, small: Glyph) -> bool:
    return small.baseline - large.baseline > small.style.size < large.style.size / 1.8


def _goes_on(last: Glyph, glyph: Glyph) -> bool:
    is_alike = (last.baseline, last.style.size) == (glyph.baseline, glyph.style.size)
    return is_alike and abs(glyph.left - last.right) < 0.6 * glyph.style.size


def _lines(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    line = [glyphs[0]]
    for glyph in glyphs[1:]:
        step, size = abs(glyph.baseline - line[0].baseline), line[0].style.size
        is_under = step > 1.05 * glyph.style.size and glyph.left < line[-1].left  # As under a large figure.
        if (step > 0.65 * size or is_under) and not _is_mark(glyph):
            yield line
            line = []
        line.append(glyph)
    yield line


def _is_mark(glyph: Glyph) -> bool:
    return unicodedata.category(glyph.text[0]) == "Mn"


def _with_gaps_filled(line: list[Glyph]) -> list[Glyph]:
    """LibreOffice leaves a gap for a sign that its font lacks, such as a minus, and draws that afterwards."""
    if not any(glyph.right < last.left - 0.1 and not _is_mark(glyph) for last, glyph in pairwise(line)):
        return line
    ordered = sorted(line, key=lambda glyph: glyph.left)
    previous = {id(glyph): last for last, glyph in pairwise(line)}
    joints = [(last, glyph) for last, glyph in pairwise(ordered) if previous.get(id(glyph)) is not last]
    if any(glyph.middle < last.right for last, glyph in joints):
        return line  # One text lies over another.
    for last, glyph in joints:
        gap = (glyph.left - last.right) / glyph.style.size
        glyph.space_before = "" if gap < _SPACE_EMS else "typed" if gap < 0.7 else "inferred"
    return ordered


def _sorted(line: list[Glyph]) -> list[Glyph]:
    letters = _ligatures([glyph for glyph in line if not _is_mark(glyph)])
    for mark in filter(_is_mark, line if letters else ()):
        middle = (mark.ink.left + mark.ink.right) / 2
        min(letters, key=lambda glyph: max(glyph.left - middle, middle - glyph.right)).text += mark.text
    letters.sort(key=lambda glyph: glyph.left)
    edge = -float("inf")
    for glyph in letters:
        if RIGHT_TO_LEFT.match(glyph.text):
            glyph.text = unicodedata.normalize("NFKC", glyph.text)[::-1]
        glyph.space_before = "typed" if glyph.left - edge > _SPACE_EMS * glyph.style.size else ""
        edge = max(edge, glyph.right)
    return letters


def _ligatures(line: list[Glyph]) -> list[Glyph]:
    """Makes one glyph, with its letters in reading order, of the letters that share a place."""
    joined: list[Glyph] = []
    for glyph in line:
        last = joined[-1] if joined else None
        if last and abs(last.left - glyph.left) < 0.05 and RIGHT_TO_LEFT.match(last.text):
            last.text, last.right = last.text + glyph.text, max(last.right, glyph.right)
        else:
            joined.append(glyph)
    for index, glyph in enumerate(joined):
        if len(glyph.text) > 1:
            before, after = joined[max(0, index - 1)], joined[min(len(joined) - 1, index + 1)]
            first = glyph if glyph.space_before else before
            last = glyph if after.space_before else after
            if first.left < last.left or _ALEF_LAM.fullmatch(glyph.text):
                glyph.text = glyph.text[::-1] if glyph.text[0] != "ل" or len(glyph.text) > 2 else glyph.text
    return joined
