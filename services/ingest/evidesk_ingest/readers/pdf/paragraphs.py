"""Gathers a region's lines into paragraphs, by their size, spacing, indents and length."""

import re
from dataclasses import dataclass
from itertools import pairwise

from evidesk.sources import SentenceKind
from evidesk.text.segmentation.words import OPENERS
from evidesk_ingest.readers.pdf.grids import LIST_MARK
from evidesk_ingest.readers.pdf.hyphens import UNSPACED
from evidesk_ingest.readers.pdf.lines import LOWERED, RAISED, REDACTED, Line, Page
from evidesk_ingest.readers.speaker_labels import starts_turn

FINISHED = re.compile(rf"""[.?!:…。？！؟۔।]["'”’»」』)\]]*(?:{RAISED}[^{LOWERED}]*{LOWERED})?$""")
_OPEN_ENDED = re.compile(
    r"(,| (the|an?|of|and|or|to|in|on|at|by|for|from|with|that|as|is|was|but|because|than))$"
)
_LONE_FIGURE = re.compile(r"\D{0,3}\d[\d., ]*\S{0,8}")
_LABEL = re.compile(r"[A-Z][a-z-]+(?: [a-z-]+){1,3}")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Chart|Source|Notes?) ?[\d.]*[:.] ")


@dataclass
class Paragraph:
    lines: list[tuple[int, Line]]
    """Each with its page's number."""
    kind: SentenceKind = "text"
    may_go_on: bool = False
    """It ends its region with a full line."""
    may_follow: bool = False
    """It starts its region without an indent."""

    @property
    def is_finished(self) -> bool:
        return bool(FINISHED.search(self.lines[-1][1].text))

    @property
    def is_prose(self) -> bool:
        """It has a full stop, or ends in a word that no sentence does. An address or a label has neither."""
        text = " ".join(line.text for _, line in self.lines)
        is_running = re.search(r"[a-z]{3}[.?!] [A-Z]", text) or _OPEN_ENDED.search(text[-9:])
        return bool(is_running) and not self.is_caption

    @property
    def is_caption(self) -> bool:
        return bool(_CAPTION.match(self.first.text))

    @property
    def opens_with_large_figure(self) -> bool:
        """As a panel does, where "4.2" stands over "million pounds"."""
        return bool(_LONE_FIGURE.fullmatch(self.first.text))

    @property
    def first(self) -> Line:
        return self.lines[0][1]


def without_asides(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Parts the text from the captions and margin notes beside it, which would land inside its sentences."""
    text: list[Line] = []
    asides: list[Line] = []
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        main = line.main
        above = text[-1] if text else None
        if above and below and _interrupts(above, line, below):
            asides.append(line)
            continue
        left, right = _reach(line)
        apart = [
            fragment
            for fragment in line.fragments
            if fragment.size < 0.87 * main.size
            and len(fragment.text) > 3
            and (fragment.left > right or fragment.right < left)
        ]
        asides += [Line(apart)] if apart else []
        text.append(Line([fragment for fragment in line.fragments if fragment not in apart]))
    return text, asides


def _reach(line: Line) -> tuple[float, float]:
    """Where the main text starts and ends, with whatever follows on closely, such as a form's answer."""
    main = line.main
    left, right = main.left, main.right
    for fragment in line.fragments:
        if fragment.left - right <= main.size:
            right = max(right, fragment.right)
    for fragment in reversed(line.fragments):
        if left - fragment.right <= main.size:
            left = min(left, fragment.left)
    return left, right


def _interrupts(above: Line, line: Line, below: Line) -> bool:
    is_beside = line.right < above.left or line.left > above.right
    is_next = below.baseline - above.baseline < 1.8 * above.size and below.size == above.size
    return is_beside and is_next and below.text[0].islower()


def paragraphs(lines: list[Line], page: Page, body_size: float, body_width: float) -> list[Paragraph]:
    """`body_width` stands in for the measure where a region has too few lines to show its own."""
    widest = max(line.right - line.left for line in lines)
    wraps = [(a, b) for a, b in pairwise(lines) if _wraps(a, b, widest)]
    steps = sorted((b.baseline - a.baseline) / b.size for a, b in wraps)
    step = steps[len(steps) // 2] if steps else 1.35
    rights = sorted(line.right for line in lines)
    left, right = min(line.left for line in lines), rights[-1 - len(rights) // 10]
    right = right if steps else max(right, left + body_width)
    found = [Paragraph([(page.number, lines[0])], may_follow=lines[0].left - left < 0.7 * lines[0].size)]
    for index, (above, line) in enumerate(pairwise(lines), 1):
        if _starts_paragraph(found[-1], above, line, step, _measure(lines, index - 1, right)):
            found.append(Paragraph([]))
        found[-1].lines.append((page.number, line))
    right = _measure(lines, len(lines) - 1, right)
    found[-1].may_go_on = right - lines[-1].right < max(5 * lines[-1].size, 0.15 * (right - left))
    found = [label for paragraph in found for label in _labels(paragraph)]
    for paragraph in found:
        paragraph.kind = _kind(paragraph, page, body_size)
    return found


def _labels(paragraph: Paragraph) -> list[Paragraph]:
    """Parts the names that stand in a row under a figure's pictures."""
    (page, line), *rest = paragraph.lines
    if rest or len(line.fragments) < 3 or not all(_LABEL.fullmatch(part.text) for part in line.fragments):
        return [paragraph]
    return [Paragraph([(page, Line([fragment]))]) for fragment in line.fragments]


def _wraps(above: Line, line: Line, widest: float) -> bool:
    """Whether a sentence plainly goes on. In a script with no capitals, only a full line shows that."""
    first = line.text[0]
    if (first.isalpha() and first.lower() == first.upper()) or REDACTED in (line.text, above.text):
        return above.right - above.left > max(0.8 * widest, 8 * above.size) and not FINISHED.search(
            above.text
        )
    if first.isdigit() and above.text[-1].islower() and not _is_item(line):
        return above.right - above.left > max(0.9 * widest, 15 * above.size)
    return first.islower() or bool(_OPEN_ENDED.search(above.text[-9:]))


def _measure(lines: list[Line], index: int, right: float) -> float:
    """Where a line had to end. A block quotation, or text beside a picture, has a measure of its own."""
    line = lines[index]
    measures = [right]
    for others in (
        range(index - 1, max(-1, index - 4), -1),
        range(index + 1, min(len(lines) - 1, index + 4)),
    ):
        for other in others:
            if abs(lines[other].baseline - line.baseline) > 2.1 * line.size * abs(other - index):
                break
            if lines[other + 1].text[0].islower() and lines[other].size == line.size:
                measures.append(lines[other].right)
                break
    reached = [measure for measure in measures if measure > line.right - 4 * line.size]
    return min(reached, default=right) if len(line.text) > 12 else right


def _starts_paragraph(paragraph: Paragraph, above: Line, line: Line, step: float, right: float) -> bool:
    text = line.text
    finished = paragraph.is_finished
    runs_on = text[0].islower() and not finished
    gap = (line.baseline - above.baseline) / max(line.size, above.size)
    if runs_on and gap < 1.9 and line.size < above.size and paragraph.opens_with_large_figure:
        return False
    first_word = text.split()[0]
    room = right - above.right
    # A long line in mid-sentence goes on, though ragged lines fall short and a word of code is smaller.
    is_long = above.right - above.left > max(25 * above.size, 5 * room)
    is_midway = is_long and above.text[-1].islower() and not above.bold
    other_size = abs(line.size - above.size) / line.size > (0.25 if runs_on else 0.13 if is_midway else 0.07)
    if other_size or gap > step * (1.9 if runs_on else 1.25):
        return True
    letters = 1 if UNSPACED.match(text) else len(first_word)
    is_short = room > (letters + 3) * (line.right - line.left) / len(text) + line.size
    if LIST_MARK.fullmatch(first_word) and " " in text:
        return (
            finished
            or is_short
            or first_word in "•◦▪■●○‣☐☒"
            or (_is_item(paragraph.first) and line.left < paragraph.first.left + line.size)
        )
    if runs_on or (above.text.endswith("-") and not above.text.endswith("--") and not is_short):
        return False
    if text.startswith(RAISED) or (above.bold != line.bold and (finished or is_short)):
        return True
    if not finished and _opens_sentence(text) and not _OPEN_ENDED.search(above.text[-9:]):
        return True  # An item of a list with no marks or stops.
    is_cut_off = above.text.endswith(("--", "—", "–"))
    if ((finished or is_cut_off) and starts_turn(text)) or (finished and _CAPTION.match(text)):
        return True
    if starts_turn(paragraph.first.text) and starts_turn(text):
        return True
    centred = abs(above.left + above.right - line.left - line.right) < line.size and above.left != line.left
    if (
        any(b.left - a.right > 4 * a.size for a, b in pairwise(above.fragments))
        and above.right - above.left > 22 * above.size
    ):
        return True
    if is_short and not (is_midway and paragraph.is_prose):
        return not (_OPEN_ENDED.search(above.text) or (above.bold and line.bold and not finished and centred))
    hangs = len(paragraph.lines) == 1 and _is_item(above)
    moved = abs(line.left - above.left) > 0.7 * line.size
    return finished and moved and not hangs and (line.left > above.left or len(paragraph.lines) > 1)


def _opens_sentence(text: str) -> bool:
    """ "The rate fell" does, but "The Times" may be a name in mid-sentence."""
    first, second, *_ = [*text.split(maxsplit=2), ""]
    is_opener = first.rstrip(",") in OPENERS or first in ("Yes,", "No,", "Not")
    return is_opener and len(first) > 1 and second[:1].islower()


def _is_item(line: Line) -> bool:
    return bool(LIST_MARK.fullmatch(line.text.split()[0])) and " " in line.text


def _kind(paragraph: Paragraph, page: Page, body_size: float) -> SentenceKind:
    first = paragraph.first
    is_low = first.baseline > page.height / 2
    marked = first.text.startswith(RAISED) or re.match(r"\d{1,3}\.? ?[^\d\s]|[*†]", first.text)
    is_small = first.size < 0.93 * body_size
    if (is_low and marked and is_small) or (paragraph.is_caption and is_small):
        return "note"
    stands_out = first.size > 1.12 * body_size or all(line.bold for _, line in paragraph.lines)
    if (
        stands_out
        and not (paragraph.opens_with_large_figure and len(paragraph.lines) > 1)
        and len(paragraph.lines) <= 3
        and not paragraph.lines[-1][1].text.endswith((".", ","))
    ):
        return "heading"
    return "item" if _is_item(first) else "text"
