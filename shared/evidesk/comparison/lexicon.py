"""A language's words, by what they do. They come from `languages/` and from the Unicode CLDR."""

import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import regex
import snowballstemmer
from babel import Locale, localedata

from evidesk.comparison.units import CONVERTIBLE

# Chinese, Japanese and Thai have no spaces between words, so each character counts as one.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
WORD = regex.compile(
    r"(?V1)\d+(?:[.,'’٫٬]\d+)*|(?:\p{Lu}\.){2,}|[%٪％\p{Sc}¼-¾⅐-⅞]"
    rf"|[{_UNSPACED}]|(?:\[\p{{L}}\])?"
    rf"[\p{{L}}--[{_UNSPACED}]][[\p{{L}}\p{{M}}\u00ad]--[{_UNSPACED}]]*(?:['’]t\b|²)?"
)
_ACCENTS = regex.compile("[\u0300-\u036f\u00ad\u0591-\u05c7\u064b-\u065f]")
_WEEKDAYS_AND_MONTHS = (("weekday", "days", ("wide",)), ("month", "months", ("wide", "abbreviated")))


def fold(word: str) -> str:
    """Gives one spelling for a word, whatever its case and accents."""
    if word.startswith("["):  # "[T]he"
        word = word[1] + word[3:]
    if not word.isascii():
        word = _ACCENTS.sub("", unicodedata.normalize("NFKD", word)).replace("’", "'")
    return word.casefold().rstrip(".").replace(".", "" if word[:1].isalpha() else ".")


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(map(fold, WORD.findall(text)))


class Lexicon:
    """`phrases` gives, for a word, the phrases that start with it and the role of each.

    A role is a list's name, such as "hedge", or a kind with a value, such as "month:3" or "unit:USD".
    """

    def __init__(self, language: str) -> None:
        file = files(__package__) / "languages" / f"{language}.toml"
        data: dict[str, Any] = tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
        locale = Locale.parse(language)
        self.language = language
        self.stemmer: str | None = data.get("stemmer")
        self.capitalises_nouns: bool = data.get("capitalises_nouns", False)
        self.decimal_mark: str = locale.number_symbols["latn"]["decimal"]
        self.function_words = frozenset(keys_of(data.get("words", {}).pop("function", "")))
        self.phrases: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        self.inflected: dict[str, list[str]] = defaultdict(list)
        for role, phrase in (*_listed(data), *_calendar(locale), *_quantities(locale), *_countries(locale)):
            if phrase.endswith("*"):
                self.inflected[stem(phrase[:-1], self.stemmer)].append(role)
            elif (keys := keys_of(phrase)) and (keys, role) not in self.phrases[keys[0]]:
                self.phrases[keys[0]].append((keys, role))


def lexicon(language: str | None) -> Lexicon:
    """An unknown language is read as English."""
    code = (language or "en").lower().partition("-")[0]
    return _lexicon(code if code.isalpha() and _is_known(code) else "en")


_lexicon = cache(Lexicon)
_is_known = lru_cache(256)(localedata.exists)


@lru_cache(50_000)
def stem(word: str, stemmer: str | None) -> str:
    if stemmer is None or len(word) > 40:
        return fold(word)[:6]
    # A stemmer keeps state while it works, so threads can't share one.
    return fold(snowballstemmer.stemmer(stemmer).stemWord(word.lower()))


def _listed(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    prefixes = {"words": "", "units": "unit:", "titles": "title:", "places": "place:"}
    lists = {
        prefix + name: words
        for part, prefix in prefixes.items()
        for name, words in data.get(part, {}).items()
    }
    for name, (one, other) in data.get("opposites", {}).items():
        lists |= {f"side:+{name}": one, f"side:-{name}": other}
    for role, words in lists.items():
        yield from ((role, phrase) for phrase in words.split())
    for kind, values in data.get("values", {}).items():
        yield from ((f"{kind}:{value}", word) for word, value in values.items())


def _calendar(locale: Locale) -> Iterator[tuple[str, str]]:
    for kind, attribute, widths in _WEEKDAYS_AND_MONTHS:
        for context in ("format", "stand-alone"):
            for width in widths:
                names = getattr(locale, attribute)[context][width]
                yield from ((f"{kind}:{number}", name) for number, name in names.items())


def _quantities(locale: Locale) -> Iterator[tuple[str, str]]:
    for width in ("long", "short"):
        for patterns in locale.compact_decimal_formats[width].values():
            for size, pattern in patterns.items():
                word = pattern.pattern.replace("0", "").replace("'", "").strip()
                if pattern.pattern.count("0") == 1 and len(word) > word.isascii():
                    yield f"scale:{size}", word
    # Babel has no public way to list the names of a unit.
    names = locale._data["unit_patterns"]
    for unit in (*CONVERTIBLE, "concentr-percent"):
        for width in ("long", "short"):
            for pattern in names.get(unit, {}).get(width, {}).values():
                if pattern.startswith("{0}"):
                    yield f"unit:{unit.removeprefix('concentr-')}", pattern[3:]
    yield from (("unit:percent", sign) for sign in "%٪")
    signs = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₽": "RUB", "₩": "KRW", "₴": "UAH"}
    for sign, code in signs.items():
        yield from ((f"unit:{code}", sign), (f"unit:{code}", code))


def _countries(locale: Locale) -> Iterator[tuple[str, str]]:
    yield from ((f"place:{code}", name) for code, name in locale.territories.items() if code.isalpha())
