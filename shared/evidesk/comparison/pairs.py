"""Reads the pairs of figures that a text relates to each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from evidesk.comparison.figures import Figure
from evidesk.comparison.words import Words


@dataclass(frozen=True)
class Operand:
    figure: Figure
    written: str


def pairs_in(text: Words, figures: Sequence[Figure]) -> Iterator[tuple[Operand, Operand, bool]]:
    """Gives each "from A to B", old value first, with True, and each "A of B" with False."""
    figures = [figure for figure in figures if not figure.is_ordinal and figure.bound != "vague"]
    ranged = {a for a, b in pairwise(figures) if _follows(text, "from", a) and _follows(text, "to", b)}
    for a, b in pairwise(figures):
        if a.unit != b.unit or b.first - a.last > 7:
            continue
        one, other = Operand(a, text.written(a)), Operand(b, text.written(b))
        if a in ranged:
            yield one, other, True
        elif _follows(text, "from", b) and b not in ranged and not _follows(text, "from", a):
            yield other, one, True
        elif (
            _follows(text, "of", b)
            and b.first - a.last <= 4
            and a.value < b.value
            and a.unit != "percent"
            and not a.is_weak
        ):
            yield one, other, False


def _follows(text: Words, kind: str, figure: Figure) -> bool:
    """Steps over "the" and "nearly"."""
    at = figure.first
    for skipped in (figure.bound or "", "article", "pronoun"):
        at = marker.first if (marker := text.ending(skipped, at)) else at
    return text.ending(kind, at) is not None or bool(
        kind == "to" and figure.bound and text.ending(kind, figure.first)
    )
