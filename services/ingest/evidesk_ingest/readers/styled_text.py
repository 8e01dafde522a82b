"""What the readers of office files share. Their blocks hold doubts' marks until `finished` takes them out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from evidesk.files.decoding import one_line
from evidesk.files.runs import Look, Run
from evidesk.sources import Citation, SentenceKind
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.doubts import Doubt, take_marks
from evidesk_ingest.readers.superscripts import note_label, subscript, superscript
from evidesk_ingest.readers.table_rows import Cell, table_blocks

UNREADABLE = "\ufffd"
CHARTS = "Charts were left out."
PICTURES = "Any text in its pictures was not read. Add a picture by itself to have it read."
_MAX_SPAN = 100
_WHOLLY_LEFT_OUT = {
    Doubt.STRUCK.value: "Struck-out paragraphs or rows were left out.",
    Doubt.HIDDEN.value: "Hidden paragraphs or rows were left out.",
}


def marked_text(runs: Iterable[Run]) -> str:
    """Joins runs, with a mark in place of struck and hidden text, and raised text kept apart from figures."""
    groups = [
        (*key, "".join(run.text for run in group))
        for key, group in groupby((run for run in runs if run.text), _telling)
    ]
    pieces: list[str] = []
    before = ""
    for index, (look, is_faint, text) in enumerate(groups):
        if look.is_left_out:
            # A struck space still keeps two words apart on the page.
            after = groups[index + 1][2] if index + 1 < len(groups) else ""
            is_between_words = before[-1:].strip() and after[:1].isalnum()
            space = " " if not look.hidden and text != text.strip() and is_between_words else ""
            mark = Doubt.HIDDEN.mark if look.hidden else Doubt.STRUCK.mark
            pieces.append((mark if text.strip() else "") + space)
            before += space
            continue
        if look.raised:
            text = superscript(before, text) if before.strip() or len(pieces) > 1 else note_label(text)
        elif look.lowered:
            text = subscript(before, text)
        before = (before + text)[-8:]
        if is_faint:
            text = re.sub(r"(?<!\S)(?=\w)", Doubt.FAINT.mark, text)
        pieces.append(text.replace(UNREADABLE, UNREADABLE + Doubt.UNREADABLE.mark))
    return "".join(pieces)


def _telling(run: Run) -> tuple[Look, bool]:
    """As much of a run's look as changes its text."""
    look = run.look
    return Look(look.struck, look.is_hidden, look.raised, lowered=look.lowered), look.is_faint


def numbered(number: str, runs: list[Run]) -> list[Run]:
    """Puts an automatic number before a paragraph, unless none of that shows."""
    shows = any(run.text.strip() and not run.look.is_left_out for run in runs)
    return [Run(f"{number} "), *runs] if number and shows else runs


def equation_run(equation: str, before: Sequence[Run], look: Look) -> Run:
    """Keeps an equation's digits apart from those before it: "2" and "1/4" aren't "21/4"."""
    follows_a_digit = bool(before) and before[-1].text[-1:].isdigit() and equation[:1].isdigit()
    return Run(" " * follows_a_digit + equation, look._replace(raised=False, lowered=False))


def paragraph_blocks(runs: Iterable[Run], kind: SentenceKind) -> list[Block]:
    """A line break ends the block, unless the sentence plainly goes on."""
    text = marked_text(runs)
    parts = [text] if kind == "heading" else re.split(r"\n(?![\s\ufdd0-\ufdef]*+[a-z])", text)
    return [Block(line, kind) for line in map(one_line, parts) if line]


def as_notes(blocks: Iterable[Block]) -> list[Block]:
    return [block if block.kind == "row" else replace(block, kind="note") for block in blocks]


class TextCell(NamedTuple):
    """A table's cell that holds paragraphs."""

    blocks: Sequence[Block] = ()
    width: int = 1
    is_header: bool = False
    continues: bool = False
    """It is the lower part of the cell above."""


def text_table(rows: list[list[TextCell]]) -> list[Block]:
    """Gives a table's rows and then its notes, or just its contents if it only frames text or tables."""
    everything = [block for row in rows for cell in row if not cell.continues for block in cell.blocks]
    if max(map(len, rows), default=0) < 2 or any(block.kind == "row" for block in everything):
        return everything
    grid: list[list[Cell]] = []
    above: dict[int, Cell] = {}
    for row in rows:
        grid.append([])
        column = 0
        for cell in row:
            if not cell.continues or column not in above:
                text = " ".join(block.text for block in cell.blocks if block.kind != "note")
                above[column] = Cell(text, cell.is_header, min(max(1, cell.width), _MAX_SPAN))
            grid[-1].append(above[column])
            column += above[column].width
    return table_blocks(grid) + [block for block in everything if block.kind == "note"]


def finished(blocks: Iterable[Block], citation: Citation, warnings: Iterable[str] = ()) -> Content:
    """Turns marks into warnings. A block of which nothing is left gives its warning to the document."""
    kept: list[Block] = []
    missing = set(warnings)
    for block in blocks:
        text, found = take_marks(block.text)
        if text.strip():
            kept.append(replace(block, text=text, warnings=found) if found else block)
        else:
            missing.update(_WHOLLY_LEFT_OUT.get(warning, warning) for _, warning in found)
    return Content(kept, citation, warning=" ".join(sorted(missing)) or None)


def titled(content: Content) -> Content:
    """Takes an opening heading as the title of a file that states none."""
    if content.citation.title or not content.blocks or content.blocks[0].kind != "heading":
        return content
    return replace(content, citation=replace(content.citation, title=content.blocks[0].text))
