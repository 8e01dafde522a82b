"""The numbers that a word processor puts before clauses and headings, and doesn't store as text."""

import re
from typing import NamedTuple

from evidesk.files.office_xml import Element, attribute, child_at, is_on, name_of, value_at

_LEVELS = 10
_ROMAN = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L")),
    *((40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)
_WORD_STYLES = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
}


class Level(NamedTuple):
    pattern: str = ""
    """Such as "%1.%2", where each figure names a level. A bullet has none."""
    style: str = "1"
    """How 1 is written."""
    start: int = 1
    restarts: bool = True
    all_digits: bool = False


Levels = dict[int, Level]
Counts = dict[int, int]


def next_number(levels: Levels, counts: Counts, depth: int) -> str:
    """Counts one more paragraph at this depth, and gives what stands before it."""
    level = levels.get(depth, Level())
    for above in range(depth):
        counts.setdefault(above, levels.get(above, Level()).start)
    counts[depth] = counts.get(depth, level.start - 1) + 1
    for deeper in [each for each in counts if each > depth and levels.get(each, Level()).restarts]:
        del counts[deeper]

    def written(place: re.Match[str]) -> str:
        named = levels.get(int(place[1]) - 1, Level())
        return _written(counts.get(int(place[1]) - 1, named.start), "1" if level.all_digits else named.style)

    return re.sub(r"%(10|[1-9])", written, level.pattern).strip()


def _written(number: int, style: str) -> str:
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number).zfill(2 if style == "01" else 1)
    text = ""
    if style in "aA":
        text = chr(ord("A") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    return text.lower() if style.islower() else text


class WordNumbering:
    def __init__(self, numbering: Element) -> None:
        self._abstracts = {attribute(a, "abstractNumId"): a for a in numbering.iterfind("{*}abstractNum")}
        self._linked = {value_at(abstract, "styleLink"): key for key, abstract in self._abstracts.items()}
        self._lists = {attribute(each, "numId"): each for each in numbering.iterfind("{*}num")}
        self._read: dict[str, tuple[Levels, Counts, dict[str, int], Counts]] = {}
        self._counts: dict[str, Counts] = {}

    def next(self, list_id: str, depth: str, style: str) -> str:
        if list_id not in self._lists:
            return ""
        if list_id not in self._read:
            self._read[list_id] = self._list(self._lists[list_id])
        levels, counts, depths, restarts = self._read[list_id]
        at = min(_number(depth, depths.get(style, 0)), _LEVELS)
        if at in restarts:
            counts[at] = restarts.pop(at) - 1
        return next_number(levels, counts, at)

    def _list(self, entry: Element) -> tuple[Levels, Counts, dict[str, int], Counts]:
        """Lists with one definition share a count, unless one restarts it."""
        key = value_at(entry, "abstractNumId")
        if link := value_at(self._abstracts.get(key, entry), "numStyleLink"):
            key = self._linked.get(link, key)
        abstract: Element = self._abstracts.get(key, entry)
        given = [*abstract.iter("{*}lvl"), *entry.iter("{*}lvl")]
        by_depth = {_number(attribute(level, "ilvl"), 0): level for level in given}
        restarts = {
            _number(attribute(override, "ilvl"), 0): _number(start, 1)
            for override in entry.iterfind("{*}lvlOverride")
            if (start := value_at(override, "startOverride"))
        }
        return (
            {depth: _word_level(level) for depth, level in by_depth.items()},
            self._counts.setdefault(key, {}),
            {
                value_at(level, "pStyle"): depth
                for depth, level in by_depth.items()
                if value_at(level, "pStyle")
            },
            restarts,
        )


def _word_level(level: Element) -> Level:
    style, pattern = value_at(level, "numFmt"), value_at(level, "lvlText")
    return Level(
        "" if style in ("bullet", "none") else pattern,
        _WORD_STYLES.get(style, "1"),
        _number(value_at(level, "start"), 0),
        value_at(level, "lvlRestart") != "0",
        is_on(child_at(level, "isLgl")),
    )


def open_document_levels(style: Element) -> Levels:
    levels = {}
    for level in style:
        if name_of(level) in ("list-level-style-number", "outline-level-style"):
            depth = min(_number(attribute(level, "level"), 1), _LEVELS)
            first = max(1, depth + 1 - _number(attribute(level, "display-levels"), 1))
            places = ".".join(f"%{each}" for each in range(first, depth + 1))
            pattern = attribute(level, "num-prefix") + places + attribute(level, "num-suffix")
            if written := attribute(level, "num-format"):
                levels[depth - 1] = Level(pattern, written, _number(attribute(level, "start-value"), 1))
    return levels


def _number(text: str, default: int) -> int:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else default
