"""Finds the words that a model cites in the text that it was given."""

import re

from evidesk.findings.records import Mark, Passage
from evidesk.second_reader.endpoint import DroppedError
from evidesk.text.rows import with_headers

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
# Neither "500" in "1,500" nor "legal" in "illegal". Only up to U+0530, since some scripts have no spaces.
_LETTER = r"[0-9A-Za-z\u00c0-\u0530]"
_START, _END = rf"(?<!{_LETTER})(?<!\d[.,])", rf"(?!{_LETTER})(?![.,]\d)"


def locate(words: str, text: str) -> tuple[int, int] | None:
    """Spacing, case and the shape of quotation marks don't matter."""
    if not re.search(r"\w", words):
        return None
    pattern = r"\s+".join(map(re.escape, words.translate(_STRAIGHT).split()))
    start = _START if re.match(_LETTER, words.strip()[0]) else ""
    end = _END if re.match(_LETTER, words.strip()[-1]) else ""
    found = re.search(start + pattern + end, text.translate(_STRAIGHT), re.IGNORECASE)
    return found.span() if found else None


def mark_in(passage: Passage, words: str) -> Mark:
    text, columns = passage.text, passage.columns
    span = locate(words, text)
    if span is None and columns and locate(words, with_headers(text, columns)):
        # The model read the row with its headers. "Year: 2019" cites one cell, and anything longer the row.
        span = 0, len(text)
        start = 0
        for header, cell in zip(columns, text.split("\t"), strict=False):
            if locate(words, f"{header}: {cell}") and cell.strip():
                span = start, start + len(cell)
                break
            start += len(cell) + 1
    if span is None:
        raise DroppedError("The second reader cited words that the source doesn't have.")
    in_one_cell = columns and "\t" not in text[slice(*span)]
    return Mark(
        passage.source_id, passage.index, *span, text.count("\t", 0, span[0]) if in_one_cell else None
    )
