"""What a search by words asks for."""

import re

from evidesk.storage.full_text import Phrase, Wanted
from evidesk.text.search_terms import NUMBER_LANGUAGES, search_terms

_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
# A word this long also finds longer ones: "arrival" finds "arrivals", but "12" never finds "120".
_SHORTEST_STEM = 4


def parse_query(query: str) -> Wanted:
    """A query's language is unknown, so each way to read its numbers is an alternative."""
    readings = dict.fromkeys(_phrases(query, language) for language in (*NUMBER_LANGUAGES, None))
    return [phrases for phrases in readings if phrases]


def is_in(stored: str, wanted: Wanted) -> bool:
    return any(all(phrase.needle in stored for phrase in phrases) for phrases in wanted)


def _phrases(query: str, language: str | None) -> tuple[Phrase, ...]:
    phrases = [
        Phrase(tuple(terms)) for text in _QUOTED.findall(query) if (terms := search_terms(text, language))
    ]
    loose = " ".join(search_terms(_QUOTED.sub(" ; ", query), language))
    for words in re.findall(r"\d\S* percent\b|\S+", loose):
        phrases.append(Phrase(tuple(words.split()), words.isalpha() and len(words) >= _SHORTEST_STEM))
    return tuple(dict.fromkeys(phrases))
