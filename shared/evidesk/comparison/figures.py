"""Reads the figures in a text: their value, precision, unit, and words such as "nearly"."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from text_to_num import alpha2digit

from evidesk.comparison.units import CONVERTIBLE, convert, dimension
from evidesk.comparison.words import Span, Words
from evidesk.text.search_terms import NUMBER_LANGUAGES

Bound = Literal["nearly", "over", "under", "about", "vague"]

_BOUNDS: tuple[Bound, ...] = ("nearly", "over", "under", "about")
_ORDINAL_ENDINGS = frozenset(["st", "nd", "rd", "th", "e", "er", "eme", "o", "a"])
_LETTER_SCALES = {"m": 1e6, "b": 1e9}
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,'])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})(?:(?!\1)[.,](\d+))?")
_MOST_DIGITS = 24


@dataclass(frozen=True)
class Figure(Span):
    start: int
    end: int
    value: float
    """With its scale: 2,200,000 for "2.2 million". A fraction is in percent. The sign is apart."""
    step: float
    """Its precision: 100,000 for "2.2 million", and 1,000 for "296,000"."""
    slack: float
    """How far a value may lie from it and still be honestly rounded to it."""
    scale: float = 1
    unit: str | None = None
    """"percent", "point", "times", a currency's code, or one of `units.CONVERTIBLE`."""
    bound: Bound | None = None
    sign: int = 0
    is_ordinal: bool = False
    is_weak: bool = False
    """It is often no figure at all, as in "one of them" or "$5 a day"."""
    noun: str | None = None
    """The stem of what it counts."""

    @property
    def is_precise(self) -> bool:
        """It has enough digits to seldom match another by chance."""
        return self.value > 12 * self.step


def read_figures(text: str, language: str | None = "en") -> list[Figure]:
    """Gives a text's figures in order, with the numbers of its dates. `start` and `end` slice the text."""
    return figures_in(Words(text, language))


def figures_in(text: Words) -> list[Figure]:
    figures: list[Figure] = []
    at = 0
    while at < len(text.words):
        figure = _in_digits(text, at) or _fraction(text, at) or _in_words(text, at) or _implied(text, at)
        if figure is None:
            at += 1
            continue
        figure = _with_surroundings(text, _with_unit(text, figure))
        at = figure.last
        figures[-1:] = _combined(text, figures[-1], figure) if figures else [figure]
    return figures


def _figure(text: Words, first: int, last: int, value: float, step: float | None = None) -> Figure:
    """Without a step, the zeros at the end of a large number are taken for rounding, up to a twentieth."""
    slack = (step or 1) / 2
    if step is None:
        digits = f"{value:.0f}"
        step = 10.0 ** (len(digits) - len(digits.rstrip("0"))) if value >= 100 else 1
        slack = max(min(step / 2, value / 20), 0.5)
    return Figure(first, last, *text.offsets(Span(first, last)), value, step, slack)


def _in_digits(text: Words, at: int) -> Figure | None:
    word = text.words[at]
    if not word.text[0].isdecimal() or len(word.text) > _MOST_DIGITS:
        return None
    is_quarter = at > 0 and text.keys[at - 1] == "q" and text.gap(at) == ""
    if is_quarter and word.key in ("1", "2", "3", "4"):
        return replace(_figure(text, at - 1, at + 1, int(word.key)), is_ordinal=True, noun="quarter")
    if at and text.gap(at) in ("", "-") and text.words[at - 1].text.isupper() and not _currency(text, at):
        return None  # Part of a name, such as HS2 or COVID-19.
    written, last = word.text.translate(str.maketrans("’٫٬", "'.'")), at + 1
    while (
        len(word.text) <= 3
        and last < min(len(text.words), at + 5)
        and text.gap(last) in (" ", "\u00a0", "\u202f", "\u2009")
        and written.replace("'", "").isdecimal()
        and re.fullmatch(r"\d{3}(?:[.,]\d{1,2})?", text.words[last].text)
    ):
        written, last = f"{written}'{text.words[last].text}", last + 1
    written = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0], 0)), written)
    if text.gap(at).endswith(" .") and written.isdecimal():
        written = f"0.{written}"
    grouped = _GROUPED.fullmatch(written)
    if grouped and not re.fullmatch(rf"\d+{re.escape(text.lexicon.decimal_mark)}\d+", written):
        decimals = grouped[2] or ""
    elif plain := re.fullmatch(r"\d+(?:[.,](\d+))?", written):
        decimals = plain[1] or ""
    else:
        return None  # A date, a version or a list.
    step = 10.0 ** -len(decimals)
    figure = _figure(
        text, at, last, int(re.sub(r"\D", "", written)) / 10 ** len(decimals), step if decimals else None
    )
    if text.gap(last) == "" and text.keys[last] in _ORDINAL_ENDINGS:
        return replace(_figure(text, at, last + 1, figure.value, 1), is_ordinal=True)
    before = text.text[max(word.start - 2, 0) : word.start]
    return (
        replace(figure, sign=(1 if before[-1] == "+" else -1))
        if re.search(r"(?:^|[\s(])[-−+]$", before)
        else figure
    )


@lru_cache(50_000)
def _spelled(phrase: str, language: str) -> tuple[float, bool] | None:
    """Gives a number word's value, and whether it is an ordinal."""
    if language not in NUMBER_LANGUAGES or len(phrase) > 120:
        return None
    found = re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?)([^\d\s]{0,4})", alpha2digit(phrase, language, 0))
    return (float(found[1].replace(",", ".")), bool(found[2])) if found else None


def _in_words(text: Words, at: int) -> Figure | None:
    language, words = text.lexicon.language, text.words
    if not words[at].text.isalpha() or text.starting("vague", at):
        return None
    best, last = _spelled(words[at].text.lower(), language), at + 1
    if best is None:
        return None
    for end in range(at + 2, min(at + 10, len(words) + 1)):
        if not text.joined(end - 1) or not words[end - 1].text.isalpha() or end - last > 2:
            break
        if longer := _spelled(" ".join(word.text.lower() for word in words[at:end]), language):
            best, last = longer, end
    value, is_ordinal = best
    figure = _figure(text, at, last, value, None if value.is_integer() else 0.1)
    if last - at > 1 and (scale := text.ending("scale", last)) and value < 10 * float(scale.value):
        figure = replace(figure, slack=min(figure.step / 2, value / 8))
    is_weak = last == at + 1 and bool(text.starting("one", at) or text.starting("scale", at))
    # "The two sides" counts nothing.
    is_weak |= value == 2 and bool(text.ending("article", at)) and not text.ending("indefinite", at)
    return replace(figure, is_ordinal=is_ordinal, is_weak=is_weak)


def _fraction(text: Words, at: int) -> Figure | None:
    """Reads "half", "a third", "two-thirds", "two in five" and "¾"."""
    word, language = text.words[at], text.lexicon.language
    count = _spelled(word.text.lower(), language) if word.text.isalpha() else None
    part = text.starting("fraction", at + 1) if text.joined(at + 1) else None
    if "⁄" in word.key:
        share, last = unicodedata.numeric(word.text, 0), at + 1
    elif part and ((count and not count[1]) or text.starting("indefinite", at)):
        share, last = (count[0] if count else 1) / float(part.value), part.last
        counts_something = text.joined(last) and text.words[last].is_content
        if share > 1 or (not count and counts_something and not text.starting("side", last) and share != 0.5):
            return None  # "A third man."
    elif (half := text.starting("fraction", at)) and half.value == "2":
        if at and _spelled(text.words[at - 1].text.lower(), language):
            return None  # "The second half."
        share, last = 0.5, at + 1
    elif count and not count[1] and (of := text.starting("of", at + 1)) and text.keys[at + 1] != "of":
        whole = text.joined(of.last) and (_in_digits(text, of.last) or _in_words(text, of.last))
        if not whole or whole.is_ordinal or not count[0] < whole.value <= (1000 if count[0] == 1 else 10):
            return None
        # "Two in five days" and "seven out of nine judges" are counts.
        is_time = (unit := text.starting("unit", whole.last)) and unit.value.startswith("duration")
        is_count = is_time or (of.last - of.first > 1 and whole.value != 10)
        if is_count:
            return None
        share, last = count[0] / whole.value, whole.last
    else:
        return None
    return replace(_figure(text, at, last, share * 100, 1), slack=min(3, share * 10), unit="percent")


def _implied(text: Words, at: int) -> Figure | None:
    """Reads "doubled", "tens of thousands", "a dozen" and "a decade"."""
    if multiple := text.starting("multiple", at):
        value = float(multiple.value)
        is_weak = text.keys[at] in ("double", "triple", "twice") and not text.starting("as", at + 1)
        return replace(_figure(text, at, at + 1, value, 1), slack=value / 10, unit="times", is_weak=is_weak)
    if vague := text.starting("vague", at):
        more = text.starting("vague", at + 2) if text.starting("of", at + 1) else None
        value = float(vague.value) * (float(more.value) if more else 1)
        return replace(_figure(text, at, more.last if more else at + 1, value), bound="vague")
    if text.starting("indefinite", at) and text.joined(at + 1):
        unit = text.starting("unit", at + 1)
        if text.starting("scale", at + 1) or (unit and unit.value in CONVERTIBLE):
            return replace(_figure(text, at, at + 1, 1), is_weak=unit is not None)
    return None


def _currency(text: Words, at: int) -> str | None:
    sign = text.ending("unit", at) if text.joined(at) else None
    is_sign = sign and sign.value.isupper() and text.words[at - 1].text == text.words[at - 1].text.upper()
    return sign.value if sign and is_sign else None


def _and_a_part(text: Words, at: int) -> float:
    """Reads "and a half" or "and a quarter"."""
    part = text.starting("fraction", at + 2)
    is_added = (
        text.starting("and", at) and text.starting("indefinite", at + 1) and not text.starting("of", at + 3)
    )
    return 1 / float(part.value) if is_added and part and part.value in ("2", "4") else 0


def _with_unit(text: Words, figure: Figure) -> Figure:
    if figure.is_ordinal:
        return figure
    first, last, unit, scale = figure.first, figure.last, figure.unit, 1.0
    if currency := _currency(text, first):
        first, unit = first - 1, currency
    if extra := _and_a_part(text, last):
        last += 3
    whole = last + bool(text.starting("of", last))
    if unit == "percent" and text.starting("indefinite", whole) and _is_measure(text, whole + 1):
        figure, unit, last = replace(figure, value=figure.value / 100, step=0.1, slack=0.05), None, whole + 1
    while text.joined(last) and scale < 1e12 and (size := _scale(text, last, is_money=bool(currency))):
        scale, last = scale * size, last + 1
    gap = text.gap(last).strip()
    follows = text.joined(last) or gap == "°" or (gap == "." and scale > 1)  # "3 Mio. Euro"
    named = text.starting("unit", last) if follows else None
    # A short symbol that is also a word, such as "in", is a unit only where it touches its number.
    is_word = named and text.gap(last) in (" ", "-") and text.keys[last] in text.lexicon.function_words
    if named and unit is None and not (is_word and named.last == last + 1 and text.keys[last] != "m"):
        unit, last = named.value, named.last
    if not extra and (extra := _and_a_part(text, last)):
        last += 3
    if unit == "basis-point":
        unit, scale = "point", 0.01
    value = (figure.value + extra) * scale
    step, slack = (0.5, 0.1) if extra else (figure.step, figure.slack)
    start, end = text.offsets(Span(first, last))
    is_amount = figure.value == 1 and dimension(unit) in ("share", "money")
    is_weak = figure.is_weak and scale == 1 and not extra and not is_amount
    figure = replace(figure, first=first, last=last, start=start, end=end, unit=unit, is_weak=is_weak)
    slack = min(slack * scale, value / 8) if scale > 1 else slack * scale
    return replace(figure, value=round(value, 12), step=step * scale, slack=slack, scale=scale)


def _is_measure(text: Words, at: int) -> bool:
    """Tells "half a million" and "half a day" from "half a loaf"."""
    unit = text.starting("unit", at)
    return bool(text.starting("scale", at) or (unit and unit.value in (*CONVERTIBLE, "point", "percent")))


def _scale(text: Words, at: int, *, is_money: bool) -> float | None:
    if scale := text.starting("scale", at):
        return float(scale.value)
    # "22m people" are millions, and "a 22m drop" or "100m" may be metres.
    counts = text.gap(at) == "" and text.joined(at + 1) and text.words[at + 1].is_content
    counts = counts and (text.keys[at + 1].endswith("s") or text.keys[at + 1] in ("people", "children"))
    return _LETTER_SCALES.get(text.keys[at]) if is_money or counts else None


def _with_surroundings(text: Words, figure: Figure) -> Figure:
    at = figure.first - bool(text.ending("indefinite", figure.first))
    found = [
        (marker, bound)
        for bound in _BOUNDS
        for to in (figure.first, at)
        if (marker := text.ending(bound, to))
    ]
    bound = min(found, key=lambda each: each[0].first)[1] if found else None
    noun = None
    if text.joined(figure.last) and text.words[figure.last].is_content:
        noun = text.words[figure.last].stem
    if text.starting("interval", figure.last):
        figure = replace(figure, is_weak=True)
    is_ratio = text.ending("ratio", figure.first - bool(text.ending("of", figure.first)))
    if is_ratio and figure.unit is None and figure.step < 1:
        figure = replace(figure, unit="times")
    return replace(figure, bound=figure.bound or bound, noun=figure.noun or noun)


def _combined(text: Words, one: Figure, other: Figure) -> list[Figure]:
    """Joins "6ft 6in", and lets the start of "2 to 11 percent" share the unit and scale of its end."""
    between = other.first - one.last
    is_alike = one.unit != other.unit and dimension(one.unit) == dimension(other.unit)
    if between == 0 and text.joined(other.first) and is_alike and one.unit in CONVERTIBLE:
        whole = convert(one.value, one.unit, other.unit)
        if whole is not None and whole > other.value:
            return [
                replace(other, first=one.first, start=one.start, value=whole + other.value, bound=one.bound)
            ]
    is_dash = between == 0 and text.gap(other.first).strip() in ("-", "–")
    is_range = is_dash or (between == 1 and (text.starting("to", one.last) or text.starting("and", one.last)))
    is_year = one.end - one.start == 4 and 1500 <= one.value < 2100
    if not is_range or one.noun or one.is_ordinal or is_year or one.unit not in (None, other.unit):
        return [one, other]
    if one.scale == 1 and other.scale != 1 and 0.1 <= one.value * other.scale / (other.value or 1) <= 5:
        size = other.scale
        one = replace(one, value=one.value * size, step=one.step * size, slack=one.slack * size, scale=size)
    return [replace(one, unit=other.unit, noun=other.noun), replace(other, unit=other.unit or one.unit)]
