"""What a search by words asks for."""

import math
import re

from evidesk.comparison.figures import Figure, read_figures
from evidesk.storage.full_text import Phrase, Wanted
from evidesk.text.search_terms import NUMBER_LANGUAGES, search_terms

_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
# A word this long also finds longer ones: "arrival" finds "arrivals", but "12" never finds "120".
_SHORTEST_STEM = 4
_LETTER_SCALE = re.compile(r"\d[\d.,]* ?[A-Za-z]{1,2}\b")
_LETTERS = {1e3: ("k",), 1e6: ("m", "mn"), 1e9: ("b",), 1e12: ("tn",)}
_LARGEST = 1e15


def parse_query(query: str) -> Wanted:
    """A query's language is unknown, so each way to read its numbers is an alternative."""
    readings: dict[tuple[Phrase, ...], None] = {}
    for language in NUMBER_LANGUAGES:
        scaled = [
            figure for figure in read_figures(query, language) if figure.scale > 1 and figure.value < _LARGEST
        ]
        near = {f"{figure.value:.0f}": _spellings(figure) for figure in scaled}
        for text in (query, _in_digits(query, scaled)):
            readings[_phrases(text, language, near)] = None
    readings[_phrases(query, None, {})] = None
    return [phrases for phrases in readings if phrases]


def is_in(stored: str, wanted: Wanted) -> bool:
    return any(all(re.search(phrase.pattern, stored) for phrase in phrases) for phrases in wanted)


def _in_digits(query: str, scaled: list[Figure]) -> str:
    """Writes out "3.5m" and "45k"."""
    for figure in reversed(scaled):
        written = _LETTER_SCALE.sub(f"{figure.value:.0f}", query[figure.start : figure.end])
        query = query[: figure.start] + written + query[figure.end :]
    return query


def _spellings(figure: Figure) -> tuple[Phrase, ...]:
    """For "2.2 million": "2.2m", and the starts of the numbers that round to it."""
    short = f"{figure.value / figure.scale:g}"
    phrases = [Phrase((short, letters)) for letters in _LETTERS.get(figure.scale, ())]
    unit = 10 ** max(0, math.floor(math.log10(max(1, figure.slack))))
    lowest, highest = (round((figure.value + side * figure.slack) / unit) for side in (-1, 1))
    phrases += [
        Phrase((str(start),), True, len(str(start * unit))) for start in range(max(1, lowest), highest)
    ]
    return tuple(phrases)


def _phrases(query: str, language: str | None, near: dict[str, tuple[Phrase, ...]]) -> tuple[Phrase, ...]:
    phrases = [
        Phrase(tuple(terms)) for text in _QUOTED.findall(query) if (terms := search_terms(text, language))
    ]
    loose = " ".join(search_terms(_QUOTED.sub(" ; ", query), language))
    for words in re.findall(r"\d\S* percent\b|\S+", loose):
        is_stem = not words[0].isdigit() and len(words) >= _SHORTEST_STEM
        phrases.append(Phrase(tuple(words.split()), is_stem, others=near.get(words, ())))
    return tuple(dict.fromkeys(phrases))
