"""Leaves out the margin in which Word prints comments and tracked changes."""

import re

from evidesk_ingest.readers.pdf.lines import Fragment

_BALLOON = re.compile(
    r"(?:Comment|Komment|Met opmerkingen|Opmerking|Coment)\w* \[\w+\] ?:"
    r"|(?:Deleted|Formatted|Moved (?:up|down) \[\d+\]):"
)


def without_balloons(fragments: list[Fragment], width: float) -> list[Fragment]:
    starts = [f.left for f in fragments if f.left > 0.55 * width and _BALLOON.match(f.text)]
    edge = min(starts, default=width) - 3
    # In a table or a column of the text, the same words are the author's.
    if not starts or any(f.left < edge < f.right for f in fragments):
        return fragments
    text = [fragment for fragment in fragments if fragment.left < edge]
    largest = max(f.size for f in fragments if f.left >= edge)
    has_label = any("[" in f.text[:24] for f in fragments if f.left in starts)
    return text if has_label or largest < min((f.size for f in text), default=0) else fragments
