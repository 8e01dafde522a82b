"""Reads one page from its text layer."""

import math
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from evidesk_ingest.readers.doubts import Doubt
from evidesk_ingest.readers.pdf import overlays
from evidesk_ingest.readers.pdf.annotations import Annotations, read_annotations
from evidesk_ingest.readers.pdf.balloons import without_balloons
from evidesk_ingest.readers.pdf.cjk import drop_ruby, turn_vertical
from evidesk_ingest.readers.pdf.directions import in_visual_order, is_right_to_left, mirror
from evidesk_ingest.readers.pdf.drawings import Drawings, read_drawings
from evidesk_ingest.readers.pdf.formulas import add_underscores, mark_formulas
from evidesk_ingest.readers.pdf.fractions import join_fractions
from evidesk_ingest.readers.pdf.geometry import Rect, Sheet, View
from evidesk_ingest.readers.pdf.glyphs import Glyph, Style, read_glyphs
from evidesk_ingest.readers.pdf.ligatures import spell_ligatures
from evidesk_ingest.readers.pdf.lines import Fragment, Page, Word, into_lines, usual_size
from evidesk_ingest.readers.pdf.pictures import pictures_of_text
from evidesk_ingest.readers.pdf.pixels import Rendering
from evidesk_ingest.readers.pdf.redactions import black_boxes
from evidesk_ingest.readers.pdf.side_boxes import split_side_boxes
from evidesk_ingest.readers.pdf.strikes import mark_struck
from evidesk_ingest.readers.pdf.syllables import join_syllables
from evidesk_ingest.readers.pdf.text_layer import attach_raised, drop_overprinted, into_fragments, into_runs
from evidesk_ingest.readers.pdf.visibility import mark_unseen

TYPED_ON = "This was typed onto the page as a comment."

COMMENTS = "comments"
_MARGIN = 0.1
_PALE = 150
_UNREAD = (Doubt.REDACTED, Doubt.HIDDEN, Doubt.STRUCK)


@dataclass
class TextLayer:
    page: Page
    turns: int
    """The quarter turns that set its text upright."""
    left_out: set[str] = field(default_factory=set)
    """The doubts that made it leave out some text."""
    unmapped: float = 0
    """The share of its glyphs that have no meaning."""
    fields: list[Page] = field(default_factory=list)
    """What was filled in or typed on, which OCR of the page doesn't see."""
    pictures: dict[int, Rect] = field(default_factory=dict)
    """Those that may hold text, by a hash of how each looks."""
    letters: int = 0
    placed: int = 0
    """How many of its letters show, and how many were put into lines."""


def read_page(source: Any, textpage: Any, number: int) -> TextLayer:
    sheet, rotation = Sheet(*source.get_bbox()), source.get_rotation()
    slanted: list[Style] = []
    by_turns = read_glyphs(textpage.raw, sheet, slanted) or {-(-rotation // 90) % 4: []}
    drop_ruby(by_turns)
    turn_vertical(by_turns, sheet)
    main, *others = sorted(by_turns, key=lambda turns: -len(by_turns[turns]))
    source.set_rotation(0)
    view, annotations = sheet.view(number, main, rotation), read_annotations(source, sheet, main)
    layer = TextLayer(Page(number, view.height, []), main)
    page = layer.page = _read(source, by_turns[main], sheet, main, view, annotations, layer)
    for turns in others:
        sideways = sheet.view(number, turns, rotation)
        unfilled = read_annotations(source, sheet, turns)
        unfilled.fields.clear()
        aside = _read(source, by_turns[turns], sheet, turns, sideways, unfilled, layer)
        if not _is_stamp(aside, page):
            page.asides += [aside, *aside.asides]
    source.set_rotation(rotation)
    notes = [_note(text, rect, view, (TYPED_ON,)) for rect, text in annotations.notes]
    page.asides += notes
    glyphs = [glyph for part in by_turns.values() for glyph in part]
    doubts = [glyph.doubt for glyph in glyphs]
    page.ocr = doubts.count(Doubt.OCR) > 0.3 * len(glyphs)
    layer.left_out |= {doubt for doubt in _UNREAD if doubt in doubts}
    layer.unmapped = sum(glyph.text == "\ufffd" for glyph in glyphs) / max(1, len(glyphs))
    layer.fields = notes + [_note(text, rect, view, ()) for rect, text in annotations.fields if len(text) > 1]
    layer.letters = sum(glyph.text[0].isalnum() for glyph in glyphs if glyph.doubt not in _UNREAD)
    # A watermark is large or pale.
    largest = 2.5 * usual_size(page.lines)
    layer.letters += sum(style.size < largest and min(style.colour) < _PALE for style in slanted)
    return layer


def _read(
    source: Any,
    glyphs: list[Glyph],
    sheet: Sheet,
    turns: int,
    view: View,
    annotations: Annotations,
    layer: TextLayer,
) -> Page:
    """Reads the text of one direction. The main one also notes its pictures and comments in `layer`."""
    is_main = turns == layer.turns
    if not glyphs and not annotations.fields:
        return Page(view.number, view.height, [])
    drawings = read_drawings(source, sheet, turns)
    rendering = Rendering(source, turns, drawings)
    rules = [line.rect for line in drawings.lines]
    if glyphs:
        join_syllables(glyphs, drawings)
        mark_unseen(glyphs, view, drawings, rendering, annotations.may_cover)
        mark_struck(glyphs, drawings, annotations.strikes)
        spell_ligatures(glyphs, rendering)
        overlays.name_squares(glyphs, rendering)
        mark_formulas(glyphs)
        add_underscores(glyphs, rules)
    runs = into_runs(in_visual_order(glyphs))
    overprinted = drop_overprinted(runs)
    runs = join_fractions(runs, rules)
    size = median([run.size for run in runs] or [10])
    overlays.place_corrections(runs)
    if is_main:
        ticks = overlays.drawn_ticks(runs, drawings.outlines, rendering, size)
        ticks = [tick for tick in ticks if not any(tick[0].overlaps(rect) for rect, _ in annotations.fields)]
        overlays.add_fields(runs, annotations.fields + ticks, size)
        if annotations.may_cover or _may_have_black_box(drawings):
            overlays.add_redactions(runs, black_boxes(rendering.bare, rendering.scale), size)
        overlays.add_blanked(runs, drawings, rendering, size)
        layer.pictures = pictures_of_text(drawings.pictures, rendering)
    right_to_left = is_right_to_left("".join(run.text for run in runs))
    fragments = _without_stray_hidden(into_fragments(runs, rules, view, right_to_left), size, view)
    layer.placed += sum(map(str.isalnum, "".join(f.text for f in fragments))) + overprinted
    if is_main and len(text := without_balloons(fragments, view.width)) < len(fragments):
        fragments = text
        layer.left_out.add(COMMENTS)
    lines = [attach_raised(line) for line in into_lines(fragments)]
    page = Page(view.number, view.height, lines, rules=rules, width=view.width)
    split_side_boxes(page, drawings.outlines)
    for part in [page, *page.asides] if right_to_left else ():
        mirror(part)
    return page


def _may_have_black_box(drawings: Drawings) -> bool:
    return any(max(fill.colour) < 100 for fill in drawings.fills)


def _without_stray_hidden(fragments: list[Fragment], size: float, view: View) -> list[Fragment]:
    """A hidden line keeps its place, so that the sentence around it is whole. Others leave only a warning."""

    def is_hidden(fragment: Fragment) -> bool:
        return all(not word.text and Doubt.HIDDEN in word.warnings for word in fragment.words)

    def rect(fragment: Fragment) -> Rect:
        return Rect(fragment.left, fragment.baseline - 0.7 * fragment.size, fragment.right, fragment.baseline)

    seen = [fragment for fragment in fragments if not is_hidden(fragment)]
    kept = list(seen)
    for fragment in filter(is_hidden, fragments):
        place = rect(fragment)
        is_clear = not any(place.overlaps(rect(other)) for other in seen)
        if fragment.size > size / 2 and is_clear and Rect(0, 0, view.width, view.height).overlaps(place):
            kept.append(fragment)
            continue
        touched = [word for f in seen if place.grown(size / 2).overlaps(rect(f)) for word in f.words]
        _, x, y, _, _ = fragment.words[0].box
        if touched:
            min(touched, key=lambda word: math.dist(word.box[1:3], (x, y))).warnings += (Doubt.HIDDEN,)
    return kept


def _is_stamp(aside: Page, page: Page) -> bool:
    """A watermark, or a line or two up the margin, such as a library's note of the download."""
    if not aside.lines or usual_size(aside.lines) > 2.5 * usual_size(page.lines):
        return True
    in_margin = all(not _MARGIN < line.baseline / aside.height < 1 - _MARGIN for line in aside.lines)
    return in_margin and len(aside.lines) < 3


def _note(text: str, rect: Rect, view: View, warnings: tuple[str, ...]) -> Page:
    fragment = Fragment(
        text, rect.left, rect.right, rect.top, 10, words=[Word(text, view.box(rect), warnings)]
    )
    return Page(view.number, view.height, into_lines([fragment]))
