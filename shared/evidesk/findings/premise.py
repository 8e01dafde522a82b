"""The text that the reader is given for a statement: whole sentences and cells, never part of one."""

from collections.abc import Sequence

from evidesk.findings.pile import terms
from evidesk.findings.records import Passage, Selection
from evidesk.models.reader import Pair
from evidesk.models.scout.words import words_of
from evidesk.text.rows import with_headers

# The reader's time grows with its text, and it was trained on short ones.
_CHARACTERS = 1400
_LABEL_CELLS, _MOST_CELLS = 2, 6


def pairs_of(selection: Selection) -> tuple[Pair, Pair]:
    """The statement beside all its passages, and beside the best alone, where a contradiction stands out.

    Only the second has the sentences that it leans on, so that a draft can't vouch for itself in both.
    """
    text, best = selection.statement.text, selection.passages[0]
    leaned_on = " ".join(selection.statement.context)
    alone = [_heading(best.title), leaned_on if len(leaned_on) <= _CHARACTERS // 2 else ""]
    alone.append(_line(selection, best, 0))
    return (text, premise_of(selection)), (text, " ".join(" ".join(alone).split()))


def premise_of(selection: Selection) -> str:
    """The best passage, then as many of the others and their neighbours as fit, in their sources' order."""
    wanted = terms(selection.statement.text)
    lines: dict[tuple[int, int], str] = {}
    for number, (passage, step) in enumerate(_by_worth(selection.passages, wanted)):
        text = _line(selection, passage, step)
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


def _line(selection: Selection, passage: Passage, step: int) -> str:
    text = (passage.before, passage.text, passage.after)[step + 1]
    for gloss in sorted(selection.glosses, key=lambda each: -each.mark.end):
        place, end = (gloss.mark.source_id, gloss.mark.index), gloss.mark.end
        is_same = _plain(text[:end]).endswith(_plain(gloss.text))
        if text and place == (passage.source_id, passage.index + step) and not is_same:
            text = f"{text[:end]} ({gloss.text}){text[end:]}"
    if passage.columns:
        return text and _row(text, passage.columns, terms(selection.statement.text))
    named = step or not passage.speaker or text.startswith(passage.speaker)
    return text if named else f"{passage.speaker} said: {text}"


def _plain(text: str) -> str:
    return " ".join(["", *words_of(text[-_CHARACTERS // 4 :])])


def _row(text: str, columns: Sequence[str], wanted: frozenset[str]) -> str:
    cells = list(zip(columns, text.split("\t"), strict=False))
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
