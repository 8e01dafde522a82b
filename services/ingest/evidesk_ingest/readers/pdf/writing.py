"""Writes paragraphs and tables as blocks, with each word's box and warnings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from evidesk.files.sheets import is_figure
from evidesk.sources import Box
from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.pdf.cells import Row, cell_span, table_rows
from evidesk_ingest.readers.pdf.checks import warn_of_false_table
from evidesk_ingest.readers.pdf.grids import Span
from evidesk_ingest.readers.pdf.hyphens import Hyphens
from evidesk_ingest.readers.pdf.lines import LOWERED, RAISED, REDACTED, Fragment, Line, Page, Word
from evidesk_ingest.readers.pdf.paragraphs import Paragraph
from evidesk_ingest.readers.superscripts import superscript
from evidesk_ingest.readers.table_headers import has_figures
from evidesk_ingest.readers.table_rows import Cell, table_blocks

_RAISED_TEXT = re.compile(f"{RAISED}([^{LOWERED}]*){LOWERED}")
_TAIL_CHARACTERS = 80


@dataclass
class _Text:
    """Grows at its end, where a line's last hyphen may still be taken back."""

    done: list[str] = field(default_factory=list)
    length: int = 0
    tail: str = ""
    boxes: list[tuple[int, int, Box]] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    pages: list[tuple[int, int]] = field(default_factory=list)

    def add(self, text: str, word: Word) -> None:
        start = self.length + len(self.tail)
        self.tail += text
        self.boxes.append((start, start + len(text), word.box))
        if not self.pages or self.pages[-1][1] != word.box[0]:
            self.pages.append((start, word.box[0]))
        if len(self.tail) > 2 * _TAIL_CHARACTERS:
            self.done.append(self.tail[:-_TAIL_CHARACTERS])
            self.length, self.tail = self.length + len(self.done[-1]), self.tail[-_TAIL_CHARACTERS:]

    def warn(self, warnings: Iterable[str]) -> None:
        """Warns of the sentence that holds the last word."""
        self.warnings += [(self.boxes[-1][0], warning) for warning in warnings]

    def __str__(self) -> str:
        return "".join([*self.done, self.tail])


class Writer:
    def __init__(self, pages: list[Page], hyphens: Hyphens) -> None:
        self._hyphens = hyphens
        starts = ((page.number, f.text) for page in pages for line in page.lines for f in line.fragments)
        self._notes = {(number, mark[1]) for number, text in starts if (mark := _RAISED_TEXT.match(text))}

    def paragraph(self, paragraph: Paragraph) -> Block:
        text = self._write(line.words for _, line in paragraph.lines)
        return Block(
            str(text),
            paragraph.kind,
            pages=tuple(text.pages),
            warnings=tuple(text.warnings),
            boxes=tuple(text.boxes),
        )

    def table(self, lines: list[Line], columns: list[Span], page: Page, before: list[Block]) -> list[Block]:
        found = table_rows(lines, columns, page)
        warn_of_false_table(found)
        is_grouped = len(found) > 1 and all(found[1][1:])
        rows = [self._row(row, columns, page, is_grouped and row is found[0]) for row in found]
        # A table that goes on from the page before keeps its headers, whether or not it repeats them.
        header = _header_of(before)
        is_plain = not any(cell.is_header for cell in rows[0])
        is_next_page = bool(before) and before[-1].pages[0][1] < page.number
        goes_on = any(is_figure(cell.text) for cell in rows[0]) or (is_plain and is_next_page)
        fits = len(header) == len(columns)
        carried = [[Cell(name, is_header=True) for name in header]] if fits and goes_on else []
        return list(_placed(table_blocks(carried + rows), rows, found, page.number))

    def _row(self, row: Row, columns: list[Span], page: Page, may_group: bool) -> list[Cell]:
        cells: list[Cell] = []
        place = 0
        for index, fragments in enumerate(row):
            if not fragments:
                continue
            text = str(self._write(fragment.words for fragment in fragments))
            span = cell_span(row, index, columns, page, may_group)
            start = max(place, span.start)
            cells += [Cell("")] * (start - place)
            cells.append(Cell(text, all(fragment.bold for fragment in fragments), span.stop - start))
            place = span.stop
        return cells

    def _write(self, lines: Iterable[list[Word]]) -> _Text:
        text = _Text()
        skipped: list[str] = []
        for words in lines:
            starts_line = True
            for index, word in enumerate(words):
                written = self._lowered(word, text.tail, starts_line)
                if written.startswith(REDACTED) and text.tail.endswith(REDACTED):
                    written = written.removeprefix(REDACTED)
                    text.add(written, word)
                    continue
                if not written:
                    skipped += word.warnings
                    continue
                if starts_line:
                    rest = " ".join([written, *(other.text for other in words[index + 1 : index + 3])])
                    text.tail = self._hyphens.joined(text.tail, rest, word.follows_typed_space)
                elif word.spaced and not (skipped and written in ".,;:"):
                    text.tail += " "
                text.add(written, word)
                text.warn([*skipped, *word.warnings])
                skipped, starts_line = [], False
        if text.boxes:
            text.warn(skipped)
        return text

    def _lowered(self, word: Word, before: str, starts_line: bool) -> str:
        """Drops a note's marker, and keeps a power raised."""

        def lowered(raised: re.Match[str]) -> str:
            if starts_line and not raised.start():
                return "" if before else f"{raised[1]} "
            context = before + " " * (word.spaced and raised.start() > 0) + word.text[: raised.start()]
            is_marker = (word.box[0], raised[1]) in self._notes and not re.search(r"\b(10|k?m)$", context)
            return "" if is_marker else superscript(context, raised[1])

        return _RAISED_TEXT.sub(lowered, word.text).strip() if RAISED in word.text else word.text


def _header_of(table: list[Block]) -> tuple[str, ...]:
    """A table of one row without figures is a header that was left alone at the foot of a page."""
    if len(table) == 1 and not table[0].columns:
        cells = table[0].text.split("\t")
        return () if has_figures(list(map(Cell, cells))) else tuple(cells)
    return (table[-1].columns or ()) if table else ()


def _placed(blocks: list[Block], rows: list[list[Cell]], found: list[Row], page: int) -> Iterator[Block]:
    """Gives each of a table's blocks the boxes and warnings of the row that it was made from."""
    texts = [{cell.text for cell in row} - {""} for row in rows]
    next_row = 0
    of_header: list[Word] = []
    for block in blocks:
        cells = set(block.text.split("\t")) - {""}
        later = range(next_row, len(rows))
        index = next((i for i in later if texts[i] == cells), None)
        index = next((i for i in later if texts[i] and texts[i] <= cells), None) if index is None else index
        words = [] if index is None else _words(found[index])
        if index is not None:
            of_header += [word for i in range(next_row, index) if texts[i] for word in _words(found[i])]
            next_row = index + 1
        warnings = dict.fromkeys(warning for word in words + of_header for warning in word.warnings)
        boxes = [word.box for word in words if word.box[0] == page]
        _, lefts, tops, rights, bottoms = zip(*boxes or [(page, 0, 0, 1, 1)], strict=True)
        whole = (page, min(lefts), min(tops), max(rights), max(bottoms))
        yield replace(
            block,
            pages=((0, page),),
            warnings=tuple((0, warning) for warning in warnings),
            boxes=((0, len(block.text), whole),) if boxes else (),
        )


def _words(row: list[list[Fragment]]) -> list[Word]:
    return [word for cell in row for fragment in cell for word in fragment.words]
