"""Puts in its line what was drawn apart from it: a field's value, a tick box, a black box, a correction."""

import re
from dataclasses import replace

import numpy as np

from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf.annotations import TICKED, UNTICKED
from evidesk_ingest.readers.pdf.drawings import Drawings
from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.glyphs import Glyph
from evidesk_ingest.readers.pdf.lines import REDACTED
from evidesk_ingest.readers.pdf.pixels import Rendering
from evidesk_ingest.readers.pdf.redactions import blank_boxes, redacted_places
from evidesk_ingest.readers.pdf.symbols import UNREADABLE
from evidesk_ingest.readers.pdf.text_layer import Run

# Each is looked for among all of a page's words.
_MAX_OVERLAYS = 1000
# Of the US Freedom of Information Act, whole or as the words that a space makes of it.
_EXEMPTION = re.compile(r"(?:(?:\([bB]\)|\([1-9]\)|\([A-F]\))[,;]?)+")


def add_fields(runs: list[Run], fields: list[tuple[Rect, str]], size: float) -> None:
    for rect, value in fields:
        level = [run for run in runs if rect.top < run.baseline - 0.3 * run.size < rect.bottom]
        inside = [run for run in level if rect.left < (run.left + run.right) / 2 < rect.right]
        if value in " ".join(run.text for run in inside):
            continue  # The page prints the value too.
        before = [run for run in level if run.left < rect.left and not run.rect]
        label = min(before[::-1], key=lambda run: (run.baseline // run.size, -run.right), default=None)
        near = label or min(level, key=lambda run: abs(run.left - rect.right), default=None)
        baseline = near.baseline if near else min(rect.bottom, rect.top + 1.1 * size)
        right = min(rect.right, rect.left + 0.5 * size * len(value)) if len(value) > 1 else rect.right
        run = Run(value, rect.left, right, baseline, near.size if near else size, rect=rect)
        is_alone = sum(other.top < baseline - 0.3 * size < other.bottom for other, _ in fields) < 2
        if label and (is_alone or label.text.endswith((":", "?"))):
            run.left = min(run.left, label.right)  # A label and its value are one line, not a table's row.
        for blank in inside:
            blank.text = blank.text.rstrip("_.…☐□") or "_"
        runs[:] = [other for other in runs if other.text != "_" or other not in inside]
        _insert(runs, run)


def drawn_ticks(
    runs: list[Run], outlines: list[Rect], rendering: Rendering, size: float
) -> list[tuple[Rect, str]]:
    """Finds the tick boxes of a printed form: small squares and circles beside words, some of them empty."""
    squares: list[Rect] = []
    small = [r for r in outlines if 0.6 * size < r.width < 1.7 * size and abs(r.width - r.height) < 1]
    for rect in sorted(small[:_MAX_OVERLAYS], key=lambda rect: -rect.width):
        level = [run for run in runs if rect.top < run.baseline - 0.3 * run.size < rect.bottom]
        gaps = [max(run.left - rect.right, rect.left - run.right) for run in level]
        if gaps and -1 < min(gaps) < 1.5 * size and not any(map(rect.overlaps, squares)):
            squares.append(rect)
    insides = [(rect, rendering.patch(rendering.ground, rect.grown(-0.24 * rect.width))) for rect in squares]
    empty = [rect for rect, inside in insides if inside.size and inside.min() > 200]
    return [
        (rect, UNTICKED if rect in empty else TICKED)
        for rect, inside in insides
        if rect in empty
        # Icons and a chart's keys are small and square too.
        or (inside.size and np.ptp(inside) > 80 and any(abs(rect.width - e.width) < 1.5 for e in empty))
    ]


def name_squares(glyphs: list[Glyph], rendering: Rendering) -> None:
    """A picture font's glyph with no known meaning is often a plain square, as a bullet or a box to tick."""
    for glyph, following in zip(glyphs, [*glyphs[1:], None], strict=True):
        ink = glyph.ink
        if (
            glyph.text == UNREADABLE
            and glyph.style.is_symbolic
            and abs(ink.width - ink.height) < 0.1 * ink.width
        ):
            inside = rendering.patch(rendering.grey, ink.grown(-1))
            if inside.size and np.ptp(inside) < 20 and glyph.doubt is Doubt.UNREADABLE:
                glyph.text, glyph.doubt = UNTICKED if inside.min() > 200 else "■", None
                glyph.text = "•" if ink.width < 0.45 * glyph.style.size else glyph.text
                if following and abs(following.baseline - glyph.baseline) < 0.3 * glyph.style.size:
                    glyph.style = replace(glyph.style, size=min(glyph.style.size, following.style.size))


def add_blanked(runs: list[Run], drawings: Drawings, rendering: Rendering, size: float) -> None:
    """Marks the redactions that aren't black: a plain box in a gap of a sentence, or an exemption's code."""
    for run in [run for run in runs if _EXEMPTION.fullmatch(run.text) and _starts_code(run, runs)][
        :_MAX_OVERLAYS
    ]:
        _add_coded(runs, run, drawings.outlines, size)
    shown = [run for run in runs if run.doubt is not Doubt.HIDDEN]
    for box, baseline in blank_boxes(drawings.fills, shown, rendering, size):
        under = [run for run in runs if box.holds((run.left + run.right) / 2, run.baseline - 0.3 * run.size)]
        if all(run.doubt is Doubt.HIDDEN for run in under):
            runs[:] = [run for run in runs if not any(run is each for each in under)]
            _insert(runs, Run(REDACTED, box.left, box.right, baseline, size, doubt=Doubt.REDACTED))


def _starts_code(run: Run, runs: list[Run]) -> bool:
    """False of a list's "(b)"."""
    rest = (
        other for other in runs if other.baseline == run.baseline and 0 < other.left - run.right < run.size
    )
    return bool(re.match(r"\([bB]\)\(\d", run.text + "".join(other.text for other in rest)))


def _add_coded(runs: list[Run], code: Run, outlines: list[Rect], size: float) -> None:
    """A code that is cited, as in "exemption (b)(6)", has the size of its line and no box."""

    def inside(box: Rect) -> list[Run]:
        return [run for run in runs if box.holds((run.left + run.right) / 2, run.baseline - 0.3 * run.size)]

    if code.doubt or not any(run is code for run in runs):
        return
    around = [
        box for box in outlines if box.holds((code.left + code.right) / 2, code.baseline - 0.3 * code.size)
    ]
    box = min(around, key=lambda box: box.width * box.height, default=None)
    codes = [run for run in inside(box) if run.doubt is not Doubt.HIDDEN] if box else []
    level = [
        run
        for run in runs
        if abs(run.baseline - code.baseline) < 0.6 * size and not _EXEMPTION.fullmatch(run.text)
    ]
    if not box or not all(_EXEMPTION.fullmatch(run.text) for run in codes):
        before = max(
            (run for run in level if run.right <= code.left), key=lambda run: run.right, default=None
        )
        after = min((run for run in level if run.left >= code.right), key=lambda run: run.left, default=None)
        if (
            not before
            or not after
            or after.left - before.right < code.right - code.left + 2 * size
            or after.text[0].isupper()
        ):
            return
        box = Rect(before.right + 0.25 * size, code.baseline - size, after.left - 0.25 * size, code.baseline)
        codes = inside(box)
    elif (
        not any(
            max(run.left - box.right, box.left - run.right) < size and run.text[-1].isalpha() for run in level
        )
        and level
    ):
        return  # A table's cell.
    gone = {id(run) for run in inside(box)}
    runs[:] = [run for run in runs if id(run) not in gone]
    text = f"{REDACTED} {' '.join(run.text for run in codes)}"
    _insert(
        runs,
        Run(
            text,
            box.left,
            box.right,
            level[0].baseline if level else code.baseline,
            size,
            doubt=Doubt.REDACTED,
        ),
    )


def add_redactions(runs: list[Run], boxes: list[Rect], size: float) -> None:
    for box in boxes[:_MAX_OVERLAYS]:
        for baseline in redacted_places(box, runs, size):
            _insert(runs, Run(REDACTED, box.left, box.right, baseline, size, doubt=Doubt.REDACTED))


def place_corrections(runs: list[Run]) -> None:
    """Moves words that are written over hidden ones, such as the reason on a black box, to their place."""
    unseen = [run for run in runs if run.doubt in (Doubt.HIDDEN, Doubt.REDACTED)][:_MAX_OVERLAYS]
    for under in unseen:
        over = [
            run
            for run in runs
            if abs(run.baseline - under.baseline) < 0.5 * under.size
            and run.doubt not in (Doubt.HIDDEN, Doubt.REDACTED)
            and under.left < (run.left + run.right) / 2 < under.right
        ]
        if over:
            moved = set(map(id, over))
            runs[:] = [run for run in runs if id(run) not in moved]
            index = next(index for index, run in enumerate(runs) if run is under) + 1
            runs[index:index] = [replace(run, baseline=under.baseline) for run in over]
            runs[index].space_before = "typed" if under.doubt is Doubt.REDACTED else ""


def _insert(runs: list[Run], new: Run) -> None:
    level = [index for index, run in enumerate(runs) if abs(run.baseline - new.baseline) < 0.4 * new.size]
    before = max((i for i in level if runs[i].left < new.left), key=lambda i: runs[i].left, default=None)
    after = min((i for i in level if runs[i].left >= new.left), key=lambda i: runs[i].left, default=None)
    if after is not None:
        runs[after].space_before = "typed" if runs[after].text[0].isalnum() else ""
    runs.insert(before + 1 if before is not None else len(runs) if after is None else after, new)
