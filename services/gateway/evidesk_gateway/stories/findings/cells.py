"""Which cells of a wide row a person needs, in order to check a statement against it."""

import re
from collections.abc import Collection
from itertools import takewhile

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NAMES_A_ROW = re.compile(r"[^\W\d]|^[12]\d{3}$")
_MOST_NAMING = 3


def key_cells(row: str, marked: Collection[int], statement: str) -> list[int]:
    """Those that name the row, and the marked ones, or else those that may hold the statement's figures.

    Empty if no cell stands out.
    """
    cells = row.split("\t")
    naming = {0, *takewhile(lambda at: _NAMES_A_ROW.search(cells[at]), range(len(cells))[:_MOST_NAMING])}
    stated = [digits for figure in _FIGURE.findall(statement) if len(digits := _digits(figure)) > 1]
    figures = {at: _digits(cell) for at, cell in enumerate(cells) if at not in naming}
    found = (
        set(marked)
        or {at for at, digits in figures.items() if digits in stated}
        or {at for at, digits in figures.items() if any(_rounds_to(digits, each) for each in stated)}
    )
    return sorted(naming | found) if found else []


def _digits(figure: str) -> str:
    """Without its scale, since "2.2 million" may stand for 2,236,457 or for 2,236 thousand."""
    return re.sub(r"\D", "", figure).strip("0")[:18]


def _rounds_to(exact: str, stated: str) -> bool:
    start, rest = exact[: len(stated)], exact[len(stated) :]
    return start == stated or (rest >= "5" and int(start) + 1 == int(stated))
