"""The text that the reader is given for a statement: whole sentences and cells, never part of one."""

from collections.abc import Sequence

from evidesk.findings.pile import terms
from evidesk.findings.records import Passage, Selection
from evidesk.models.reader import Pair
from evidesk.text.rows import with_headers

# The reader's time grows with its text, and it was trained on short ones.
_CHARACTERS = 1400
_LABEL_CELLS, _MOST_CELLS = 2, 6


def pairs_of(selection: Selection) -> tuple[Pair, Pair]:
    """The statement beside all its passages, and beside the best alone, where a contradiction stands out."""
    text, best = selection.statement.text, selection.passages[0]
    alone = f"{_heading(best.title)} {_own_text(best, terms(text))}"
    return (text, premise_of(selection)), (text, " ".join(alone.split()))


def premise_of(selection: Selection) -> str:
    """The best passage, then as many of the others and their neighbours as fit, in their sources' order."""
    wanted = terms(selection.statement.text)
    lines: dict[tuple[int, int], str] = {}
    for number, (passage, step) in enumerate(_by_worth(selection.passages, wanted)):
        text = (passage.before, _own_text(passage, wanted), passage.after)[step + 1]
        if text and (number == 0 or sum(map(len, lines.values())) + len(text) <= _CHARACTERS):
            lines.setdefault((passage.source_id, passage.index + step), text)
    titles = {each.source_id: each.title for each in selection.passages}
    # In the order of the passages, since ids say nothing about the text.
    parts = [
        [_heading(title), *(text for (own, _), text in sorted(lines.items()) if own == source_id)]
        for source_id, title in titles.items()
    ]
    return " ".join(" ".join(text for part in parts if part[1:] for text in part).split())


def _by_worth(passages: Sequence[Passage], wanted: frozenset[str]) -> list[tuple[Passage, int]]:
    """Each passage with -1, 0 or 1, for the sentence before it, its own, or the one after."""
    first, *others = passages
    missing = wanted.difference(*(terms(each.text) for each in passages))
    adding = [
        (each, step)
        for each in passages[:2]
        for step, text in ((-1, each.before), (1, each.after))
        if terms(text) & missing
    ]
    own = [(each, 0) for each in others]
    return [(first, 0), *own[:2], (first, -1), *own[2:4], *adding, *own[4:], (first, 1)]


def _own_text(passage: Passage, wanted: frozenset[str]) -> str:
    if not passage.columns:
        named = not passage.speaker or passage.text.startswith(passage.speaker)
        return passage.text if named else f"{passage.speaker} said: {passage.text}"
    cells = list(zip(passage.columns, passage.text.split("\t"), strict=False))
    fits = [
        len(terms(header) & wanted) / (1 + len(terms(header))) + len(terms(cell) & wanted)
        for header, cell in cells
    ]
    likeliest = sorted(
        range(len(cells)), key=lambda at: (at >= _LABEL_CELLS, -fits[at], at != len(cells) - 1)
    )
    kept = [cells[at] for at in sorted(likeliest[:_MOST_CELLS])]
    return with_headers("\t".join(cell for _, cell in kept), [header for header, _ in kept]) + "."


def _heading(title: str | None) -> str:
    return f"{title.rstrip('.')}." if title and len(title) <= _CHARACTERS // 4 else ""
