"""Reads the dates in a text, each with only the parts that are written."""

import datetime
import re
from dataclasses import dataclass

from evidesk.comparison.words import Span, Words

_YEAR = re.compile(r"(?:1[0-9]|20)[0-9]{2}")
_NUMERIC = re.compile(r"([0-9]{1,4})([-/.])([0-9]{1,2})\2([0-9]{1,4})(?![0-9])")
_ENDINGS = ("st", "nd", "rd", "th", "er")


@dataclass(frozen=True)
class Date(Span):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    years: int = 1
    """10 for a decade, such as "the 1980s", and 100 for "the 1800s"."""

    @property
    def day_number(self) -> int | None:
        """For counting the days between whole dates."""
        if not (self.year and self.month and self.day):
            return None
        return datetime.date(self.year, self.month, 1).toordinal() + self.day


def dates_in(text: Words) -> list[Date]:
    dates: list[Date] = []
    at = 0
    while at < len(text.words):
        floor = dates[-1].last if dates else 0
        date = _numeric(text, at) or _with_month(text, at, floor) or _weekday(text, at) or _year(text, at)
        if date:
            dates.append(date)
        at = date.last if date else at + 1
    return dates


def _numeric(text: Words, at: int) -> Date | None:
    found = _NUMERIC.match(text.text, text.words[at].start)
    if not found:
        return None
    last = min(at + (1 if found[2] == "." else 3), len(text.words))
    a, b, c = int(found[1]), int(found[3]), int(found[4])
    if _YEAR.fullmatch(found[1]) and b <= 12 and c <= 31:
        return Date(at, last, a, b, c)
    if not _YEAR.fullmatch(found[4]) or max(a, b) > 31 or min(a, b) > 12:
        return None
    if text.lexicon.language == "en" and a != b and max(a, b) <= 12:
        return Date(at, last, c)  # Britain and America read 3/4/2018 differently.
    return Date(at, last, c, *((a, b) if b > 12 else (b, a)))


def _day(text: Words, at: int) -> int | None:
    key = text.keys[at] if 0 <= at < len(text.keys) else ""
    return int(key) if re.fullmatch("[0-9]{1,2}", key) and 1 <= int(key) <= 31 else None


def _with_month(text: Words, at: int, floor: int) -> Date | None:
    month = text.starting("month", at)
    if month is None:
        return None
    keys, first, last = text.keys, at, month.last
    # Steps over the "th of" in "4th of July", and the "de" in "4 de julio".
    before = at - 1 - (at > 0 and keys[at - 1] in ("of", "de"))
    before -= before > 0 and keys[before] in _ENDINGS
    day = _day(text, before) if before >= floor and text.gap(at).strip() in ("", ".") else None
    if day:
        first = before
    elif text.gap(last).strip(" \u00a0") in ("", ".") and (day := _day(text, last)):
        last += 1 + (text.gap(last + 1) == "" and keys[last + 1] in _ENDINGS)
    after = last + (last < len(keys) and keys[last] in ("of", "de"))
    year = None
    if text.gap(after).strip(" \u00a0") in ("", ",", ".", "-") and _YEAR.fullmatch(keys[after]):
        year, last = int(keys[after]), after + 1
    word = text.words[at]
    if text.lexicon.language == "en" and not word.text[0].isupper():
        return None
    # On its own, "May" or "Jan" may be a verb or a name.
    follows_common_word = at > 0 and not text.words[at - 1].text[0].isupper()
    if (
        not day
        and not year
        and len(word.text) < 4
        and not (follows_common_word and text.ending("before_year", at))
    ):
        return None
    return Date(first, last, year, int(month.value), day)


def _weekday(text: Words, at: int) -> Date | None:
    day = text.starting("weekday", at)
    return Date(at, day.last, weekday=int(day.value)) if day else None


def _year(text: Words, at: int) -> Date | None:
    if not _YEAR.fullmatch(text.keys[at]):
        return None
    year = int(text.keys[at])
    if text.gap(at + 1) in ("", "'", "’") and text.keys[at + 1] in ("s", "er") and year % 10 == 0:
        return Date(at, at + 2, year, years=100 if year % 100 == 0 and year < 2000 else 10)
    is_dated = text.ending("before_year", at)
    follows = text.joined(at + 1) and text.gap(at + 1) != "-"
    is_measure = (
        follows
        and text.starting("unit", at + 1)
        and text.words[at + 1].key not in text.lexicon.function_words
    )
    is_count = follows and text.words[at + 1].is_content and text.words[at + 1].text.islower()
    is_count = is_count and text.joined(at) and text.words[at - 1].text.islower() and not is_dated
    if (
        is_count
        or (is_measure and not is_dated and text.keys[at + 1] != "年")
        or (at and text.gap(at) == "" and not text.keys[at - 1].isalpha())
    ):
        return None
    return Date(at, at + 1, year) if year >= 1500 or is_dated else None
