"""Glyphs as runs, and runs as fragments."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from evidesk.files.decoding import one_line
from evidesk.files.sheets import is_figure
from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.directions import RIGHT_TO_LEFT, in_reading_order
from evidesk_ingest.readers.pdf.drop_caps import is_drop_cap
from evidesk_ingest.readers.pdf.geometry import Rect, View
from evidesk_ingest.readers.pdf.glyphs import Glyph, Space
from evidesk_ingest.readers.pdf.hyphens import UNSPACED
from evidesk_ingest.readers.pdf.lines import LOWERED, RAISED, REDACTED, Fragment, Line, Word

_LEFT_OUT = (Doubt.STRUCK, Doubt.HIDDEN)
_WIDEST_SPACE, _PROSE_GAP = 0.4, 0.95
_FULL_STOPS = "。！？"
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ACCENTS = dict(zip("´¨ˆ˜ˇ˘˚¸˝", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u0327\u030b", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiouyncszrgıAEIOUYNCSZRG])")
_DRAWN_LINE = re.compile(r"[-_=*—. ]{8,}[xX]?")
_DOT_LEADER = re.compile(r"(?: ?\.){6,}")
_THOUSANDS = re.compile(r"\D?\d{1,3} \d{3}(?!\d).*")


@dataclass(slots=True)
class Run:
    """A word, or the part of it that has one baseline and one doubt."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    space_before: Space = "typed"
    doubt: str | None = None
    rect: Rect | None = None
    """Where it is, if it isn't set in the line as text is."""


def into_runs(glyphs: list[Glyph]) -> list[Run]:
    runs: list[Run] = []
    for glyph in glyphs:
        run, style = runs[-1] if runs else None, glyph.style
        doubt = Doubt.REDACTED if glyph.text == "█" else glyph.doubt
        is_redacted = doubt is Doubt.REDACTED
        if (
            run
            and run.doubt == doubt
            and abs(glyph.baseline - run.baseline) < 0.12 * run.size
            and run.left - run.size < glyph.left < run.right + (1 if is_redacted else 0.25) * run.size
            and (is_redacted or not (glyph.space_before or _ends_sentence(run.text, glyph.text)))
        ):
            run.text += "" if is_redacted else glyph.text
            run.left, run.right = min(run.left, glyph.left), max(run.right, glyph.right)
            continue
        text = REDACTED if is_redacted else glyph.text
        runs.append(
            Run(
                text,
                glyph.left,
                glyph.right,
                glyph.baseline,
                style.size,
                style.bold,
                glyph.space_before,
                doubt,
            )
        )
    return runs


def drop_overprinted(runs: list[Run]) -> int:
    """Drops the words that are drawn again for a shadow or for boldness. Gives their number of letters."""
    kept: list[Run] = []
    earlier: dict[tuple[str, int], list[Run]] = defaultdict(list)
    dropped = 0
    for run in runs:
        row, reach = round(run.baseline / 10), 0.25 * run.size
        twins = (twin for near in (row - 1, row, row + 1) for twin in earlier.get((run.text, near), ()))
        if len(run.text) > 1 and any(
            twin.doubt == run.doubt
            and max(abs(twin.left - run.left), abs(twin.baseline - run.baseline)) < reach
            for twin in twins
        ):
            dropped += len(run.text)
        else:
            earlier[run.text, row].append(run)
            kept.append(run)
    runs[:] = kept
    return dropped


def into_fragments(runs: list[Run], rules: list[Rect], view: View, right_to_left: bool) -> list[Fragment]:
    borders = sorted(rule for rule in rules if rule.height > rule.width)
    # Where words are parted by typed spaces, a gap without one is a cell's edge, however narrow.
    spaces = Counter(b.space_before for a, b in pairwise(runs) if 0.15 < (b.left - a.right) / b.size < 0.9)
    # But PDFium drops a space that is drawn by itself, as between two links. Its width gives it away.
    typed = [(b.left - a.right) / b.size for a, b in pairwise(runs) if b.space_before == "typed"]
    space = median(typed or [0])
    types_spaces = spaces["typed"] > spaces["inferred"]
    widest = {"typed": 1.3, "inferred": 0.3 if types_spaces else _PROSE_GAP}
    justified = _justified(runs)
    groups: list[list[Run]] = []
    for index, run in enumerate(runs):
        last = groups[-1][-1] if groups else None
        is_space = last and abs((run.left - last.right) / run.size - space) < 0.005 and 0 < space < 0.4
        limit = widest.get("typed" if is_space else run.space_before, widest["inferred"])
        if last and last.text.isalpha() and run.text.isalpha():
            limit = max(limit, _WIDEST_SPACE)  # A heading's font may have wider spaces than the text's.
        is_close = last and (_adjoins(last, run, limit) or id(run) in justified or _is_stretched(runs, index))
        if last and is_close and not _has_border(last, run, borders):
            groups[-1].append(run)
        else:
            groups.append([run])
    fragments = (_fragment(group, types_spaces, view, right_to_left) for group in groups)
    kept = [fragment for fragment in fragments if fragment.text and not _DRAWN_LINE.fullmatch(fragment.text)]
    for order, fragment in enumerate(kept):
        fragment.order = order
    return kept


def attach_raised(line: Line) -> Line:
    """For programs that draw a note's marker before or after the line that it belongs to."""
    main, joined = line.main, line.fragments[:1]
    for fragment in line.fragments[1:]:
        last = joined[-1]
        touches = abs(fragment.left - last.right) < 0.4 * main.size
        if touches and _is_raised(fragment, main):
            last.text, last.right = f"{last.text}{RAISED}{fragment.text}{LOWERED}", fragment.right
            text = " ".join(word.text for word in fragment.words)
            last.words.append(replace(fragment.words[0], text=f"{RAISED}{text}{LOWERED}", spaced=False))
        else:
            joined.append(fragment)
    return Line(joined)


def _is_stretched(runs: list[Run], index: int) -> bool:
    """Whether the space before a run is one of a justified line's, which are all as wide."""
    last, run = runs[index - 1], runs[index]
    gap = run.left - last.right
    if run.space_before != "typed" or run.baseline != last.baseline or not 0 < gap < 4 * run.size:
        return False
    near = [each for each in runs[max(0, index - 2) : index + 2] if each.baseline == run.baseline]
    alike = sum(abs(b.left - a.right - gap) < 0.03 * run.size for a, b in pairwise(near))
    return alike > 1 and (last.text[0].islower() or run.text[0].islower())


def _justified(runs: list[Run]) -> set[int]:
    """The runs of lines that have equal gaps, however wide, and fill the measure of the prose above."""
    found: set[int] = set()
    above: list[Run] = []
    for _, group in groupby(runs, lambda run: run.baseline):
        line = list(group)
        first, size = line[0], line[0].size
        gaps = [(b.left - a.right) / size for a, b in pairwise(line)]
        if len(gaps) > 1 and max(gaps) < _PROSE_GAP:
            above = line
            continue
        is_next = bool(above) and 0 < first.baseline - above[0].baseline < 2.1 * size
        fills = is_next and abs(line[-1].right - above[-1].right) < 0.1 * size
        fills = fills and -0.1 < (above[0].left - first.left) / size < 3
        is_even = bool(gaps) and max(gaps) - min(gaps) < 0.05 and gaps[0] < 10
        if fills and is_even and 2 * sum(is_figure(run.text) for run in line) < len(line):
            found.update(map(id, line[1:]))
        above = line if fills and (not gaps or id(line[-1]) in found) else []
    return found


def _is_raised(part: Run | Fragment, main: Run | Fragment) -> bool:
    return part.baseline < main.baseline - 0.2 * main.size and part.size < 0.9 * main.size


def _ends_sentence(text: str, following: str) -> bool:
    """Chinese has no spaces, but each sentence needs a box of its own."""
    return text[-1] in _FULL_STOPS and following.isalnum()


def _has_border(last: Run, run: Run, borders: list[Rect]) -> bool:
    """A cell's border parts words however close they are. A frame round a word or a tick doesn't."""
    between = borders[bisect_left(borders, (last.right - 0.5,)) : bisect_left(borders, (run.left,))]
    return (
        not (last.rect or run.rect)
        and any(rule.top < run.baseline - 0.8 * run.size and rule.bottom > run.baseline for rule in between)
        and not run.text[0].islower()
    )


def _adjoins(last: Run, run: Run, widest: float) -> bool:
    size = max(last.size, run.size)
    gap = max(run.left - last.right, last.left - run.right)
    if is_drop_cap(last.text, last.size, run.size) or is_drop_cap(run.text, run.size, last.size):
        return False
    if run.left < last.right - size / 2 and abs(run.baseline - last.baseline) > 0.8 * min(
        last.size, run.size
    ):
        return False  # The line under a large figure.
    is_level = abs(run.baseline - last.baseline) < 0.1 * size
    if (
        is_level
        and last.doubt == run.doubt
        and run.space_before == "inferred"
        and gap > 0.22 * size
        and is_figure(last.text)
        and is_figure(run.text)
        and not last.text.endswith((",", "."))
        and not (gap < 0.35 * size and _THOUSANDS.fullmatch(f"{last.text} {run.text}"))
    ):
        return False  # Figures side by side are cells.
    # A number that starts a line may be the line's own, and is better kept apart.
    widest = min(widest, 0.9) if last.text.isdecimal() or run.text.isdecimal() else widest
    return abs(run.baseline - last.baseline) < 0.65 * size and gap < widest * size


def _fragment(runs: list[Run], types_spaces: bool, view: View, right_to_left: bool) -> Fragment:
    largest = max(run.size for run in runs)
    letters: Counter[float] = Counter()
    for run in runs:
        letters[run.size] += len(run.text)
    main = max(runs, key=lambda r: (r.size > 0.85 * largest or len(r.text) > 5, letters[r.size], len(r.text)))
    groups: list[tuple[bool, list[Run]]] = [(True, runs[:1])]
    for last, run in pairwise(runs):
        is_spaced = _is_spaced(last, run, types_spaces)
        if is_spaced or _ends_sentence(last.text, run.text[0]):
            groups.append((is_spaced, []))
        groups[-1][1].append(run)
    words = _without_leaders([_word(group, spaced, main, view) for spaced, group in groups])
    text = _mended("".join(" " * spaced + _bracketed(group, main) for spaced, group in groups))
    if RIGHT_TO_LEFT.search(text) and words:
        words = in_reading_order(words, right_to_left)
        text = " ".join(word.text for word in words if word.text) or text
    bold = sum(len(run.text) for run in runs if run.bold) > 0.9 * sum(len(run.text) for run in runs)
    left, right = min(run.left for run in runs), max(run.right for run in runs)
    return Fragment(text if words else "", left, right, main.baseline, main.size, bold, words)


def _word(runs: list[Run], spaced: bool, main: Run, view: View) -> Word:
    text = _bracketed([run for run in runs if run.doubt not in _LEFT_OUT], main)
    top, bottom = main.baseline - 0.78 * main.size, main.baseline + 0.2 * main.size
    rect = runs[0].rect or Rect(min(run.left for run in runs), top, max(run.right for run in runs), bottom)
    warnings = tuple(str(run.doubt) for run in runs if run.doubt)
    return Word(
        text if text.isascii() and text.isalnum() else _mended(text),
        view.box(rect),
        warnings,
        spaced,
        runs[0].space_before == "typed",
    )


def _bracketed(runs: list[Run], main: Run) -> str:
    return "".join(_placed(run, before, main) for before, run in zip([None, *runs], runs, strict=False))


def _placed(run: Run, before: Run | None, main: Run) -> str:
    """Keeps a raised or lowered digit from joining the number before it, even if it is no smaller."""
    drop = 0.0
    if before and before.text[-1].isdigit() and run.text.isdecimal() and run.doubt is not Doubt.OCR:
        drop = (run.baseline - main.baseline) / main.size
    if _is_raised(run, main) or drop < -0.25:
        return f"{RAISED}{run.text}{LOWERED}"
    return run.text.translate(_SUBSCRIPTS) if drop > 0.12 and run.size < 0.9 * main.size else run.text


def _without_leaders(words: list[Word]) -> list[Word]:
    groups = [list(group) for _, group in groupby(words, lambda word: word.text == ".")]
    return [word for group in groups if len(group) < 6 or group[0].text != "." for word in group]


def _is_spaced(last: Run, run: Run, types_spaces: bool) -> bool:
    """PDFium also infers a space between letters that are only set wide, or drawn one by one."""
    if run.space_before == "typed":
        return True
    gap = max(run.left - last.right, last.left - run.right) / max(last.size, run.size)
    if UNSPACED.match(last.text[-1]) or UNSPACED.match(run.text):
        return gap > 0.6
    if types_spaces:
        return gap > 0.15 and len(last.text + run.text) > 2
    # An italic f leans into its space, and a scanner's words are stretched to touch.
    may_touch = run.doubt is Doubt.OCR or (last.text[-1] == "f" and abs(gap) > 0.04)
    return gap > 0.12 or (
        bool(run.space_before)
        and gap > (-0.1 if may_touch else 0.07)
        and abs(run.baseline - last.baseline) < 1
        and len(last.text + run.text) > 2
    )


def _mended(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub("\xad$", "-", text.replace(LOWERED + RAISED, ""))
    text = _DOT_LEADER.sub(" ", text)
    return one_line(_LOOSE_ACCENT.sub(_accented, text.translate(_LIGATURES)))


def _accented(match: re.Match[str]) -> str:
    """TeX draws an accent and then its letter. People also type ´ for an apostrophe."""
    if match[1] == "´" and match[2] in "sr":
        return match[0]
    return match[2].replace("ı", "i") + _ACCENTS[match[1]]
