"""Compares each part of a statement's dates: year, month, day and weekday."""

from rapidfuzz.distance import Hamming

from evidesk.comparison.case import Case
from evidesk.comparison.dates import Date

_PARTS = ("year", "month", "day", "weekday")
_SAME_PLACE = 1.2
_MOST_RIVALS = 8


def check_dates(case: Case) -> None:
    for date in case.text.dates:
        if _agrees(case, date):
            case.tally("date_agrees", len(case.text.dates))


def _agrees(case: Case, date: Date) -> bool:
    parts = {part for part in _PARTS if getattr(date, part) is not None}
    keys = case.text.keys[date.first : date.last]
    elsewhere = [at for key in keys for at in case.pile.holding(key)[:10] if case.closeness(at, date) >= 0.5]
    found = [
        (at, other)
        for at in dict.fromkeys([*case.nearby, *elsewhere])
        for other in case.pile.parsed(at).dates
        if date.year or not case.is_aside(at)
    ]
    matches = [(at, other) for at, other in found if _shared(date, other) and not _clashes(date, other)]
    headed = [other for text in case.headings for other in text.dates if not _clashes(date, other)]
    confirmed = {
        part for other in (*headed, *(other for _, other in matches)) for part in _shared(date, other)
    }
    if any(figure.value == date.year for at in case.nearby for figure in case.pile.parsed(at).figures):
        confirmed.add("year")
    rivals = [
        (_score(case, date, at, other), at, other)
        for at, other in found
        if at in case.passage and _clashes(date, other)
    ]
    rivals.sort(key=lambda each: -each[0])
    score, at, rival = next(
        (each for each in rivals[:_MOST_RIVALS] if not _is_claimed(case, date, *each[1:])), (0.0, 0, None)
    )
    if rival and _is_within_bound(case, date, rival):
        return True
    if rival:
        disputed = _clashes(date, rival)
        support = [_score(case, date, *match) for match in matches if disputed & _shared(date, match[1])]
        # Another "2013" doesn't place "March 2013", where the source has "March 2014".
        whole = (*headed, *(other for _, other in matches))
        is_misplaced = disputed <= confirmed and (
            disputed == _shared(date, rival) or any(_shared(date, each) > disputed for each in whole)
        )
        if score >= (max(max(support, default=1.0) + 1.0, 2.0) if is_misplaced else _SAME_PLACE):
            line = f"The source has {case.pile.parsed(at).written(rival)}"
            case.differs("date", date, line, at, rival, "date_misplaced" if is_misplaced else "")
            return False
    if parts - confirmed:
        case.signal("date_missing", len(parts - confirmed) / len(parts))
        if "year" in parts - confirmed and date.years == 1 and not case.pile.has(str(date.year)):
            case.remark("date", date, f"No source has {date.year}")
    return parts <= confirmed


def _shared(date: Date, other: Date) -> set[str]:
    return {part for part in _PARTS if None not in (getattr(date, part), getattr(other, part))}


def _clashes(date: Date, other: Date) -> set[str]:
    parts = {part for part in _shared(date, other) if getattr(date, part) != getattr(other, part)}
    if (
        date.year
        and other.year
        and date.year < other.year + other.years
        and other.year < date.year + date.years
    ):
        parts.discard("year")
    return parts


def _score(case: Case, date: Date, at: int, other: Date) -> float:
    same_parts = len(_shared(date, other) - _clashes(date, other))
    is_slip = date.year != other.year and Hamming.distance(str(date.year), str(other.year)) == 1
    # "Since 2002" is likelier to stand for "since 2012" than for "in 2016".
    same_role = (
        date.first
        and other.first
        and case.text.keys[date.first - 1] == case.pile.parsed(at).keys[other.first - 1]
    )
    place = case.affinity(date, at, other) + case.closeness(at, date)
    return place + 0.7 * same_parts + 0.2 * is_slip + 0.3 * bool(same_role)


def _is_claimed(case: Case, date: Date, at: int, other: Date) -> bool:
    """Tells whether another of the statement's dates stands for that one."""
    return any(
        _shared(ours, other) >= _clashes(date, other)
        and not _clashes(ours, other)
        and _score(case, ours, at, other) >= _score(case, date, at, other) - 0.7
        for ours in case.text.dates
        if ours != date
    )


def _is_within_bound(case: Case, date: Date, other: Date) -> bool:
    """Lets "before 1990" pass for 1985."""
    order = [part for part in _PARTS[:3] if part in _shared(date, other)]
    ours, theirs = ([getattr(each, part) for part in order] for each in (date, other))
    at = date.first - bool(case.text.ending("article", date.first))
    return bool(order and case.text.ending("earlier" if theirs < ours else "later", at))
