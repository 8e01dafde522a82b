"""Looks for each of a statement's figures in the passage, and failing that, for the one in its place."""

import heapq
import math
from dataclasses import dataclass, replace
from itertools import combinations

from evidesk.comparison.case import Case
from evidesk.comparison.checks import arithmetic, tables
from evidesk.comparison.checks.agreement import Fit, are_alike, fit, fit_value
from evidesk.comparison.figures import Figure
from evidesk.comparison.pairs import Operand
from evidesk.comparison.units import convert, dimension

_MOST_OPERANDS, _MOST_IN_SENTENCE = 10, 5
_MOST_RIVALS = 12
_SAME_PLACE = 1.0


@dataclass(frozen=True)
class Found:
    at: int
    figure: Figure
    score: float
    """How surely it speaks of the same thing as the statement's figure."""


def check_figures(case: Case) -> None:
    lookups = tables.lookups(case)
    for lookup in lookups:
        tables.check_words_in_cells(case, lookup)
        tables.check_trend(case, lookup)
        tables.check_order(case, lookup)
    settled = arithmetic.check_within(case)
    figures = [figure for figure in case.text.figures if figure not in settled]
    count = sum(not figure.is_weak for figure in figures)
    for figure in figures:
        if figure.is_weak:
            _check_weak(case, figure)
        elif _agrees(case, figure, lookups):
            case.tally("figure_agrees", count)


def _agrees(case: Case, figure: Figure, lookups: list[tables.Lookup]) -> bool:
    matches = [
        each
        for each in _in_prose(case, figure, case.nearby)
        if fit(figure, each.figure) >= Fit.ROUNDED
        # A small number may be in any sentence.
        and (figure.is_precise or figure.unit or each.score >= 0.3 or each.at == case.passage[0])
        and (figure.is_precise or each.score >= _SAME_PLACE or not case.is_aside(each.at))
    ]
    rival = max(_rivals(case, figure), key=lambda each: each.score, default=None)
    if any(tables.agrees_with_table(case, lookup, figure) for lookup in lookups):
        return True
    leads_with_row = bool(case.passage) and case.passage[0] not in case.prose
    matches = matches or _elsewhere(case, figure)
    best = max((each.score for each in matches), default=None)
    leads_with_named_row = leads_with_row and any(lookup.is_named for lookup in lookups)
    if best is not None and not (leads_with_named_row and best < _SAME_PLACE):
        # The figure is there, but for something else.
        is_listed = bool(case.text.markers("respectively"))
        if (
            rival
            and rival.score >= max(best + max(_margin(case, figure, each, rival) for each in matches), 1.8)
            and not fit(figure, rival.figure)
            and not is_listed
        ):
            _report(case, figure, rival, "figure_misplaced")
            return False
        match = max(matches, key=lambda each: each.score)
        case.bears_out(figure, match.at, match.figure)
        return True
    if not (rival and _rules_out_sums(case, figure, rival)) and _is_worked_out(case, figure):
        case.signal("arithmetic_agrees")
        return True
    is_in_heading = any(fit(figure, each) == Fit.EXACT for text in case.headings for each in text.numbers)
    for lookup in () if is_in_heading else lookups:
        outranked_at = 2.5 if leads_with_named_row else _SAME_PLACE
        if (not rival or rival.score < outranked_at) and tables.differs_from_table(case, lookup, figure):
            return False
    if rival and fit(figure, rival.figure):
        case.signal("figure_loose")
    elif rival and rival.score >= _SAME_PLACE:
        _report(case, figure, rival)
    elif best is not None or is_in_heading:
        return True
    elif not _is_miscalculated(case, figure):
        # A writer may have counted or worked out a small figure.
        case.signal("figure_missing", 1 if figure.is_precise else 0.5)
        if figure.bound != "vague" and not case.is_marked(figure):
            case.remark("figure", figure, f"The passage doesn't have {case.text.written(figure)}")
    return False


def _margin(case: Case, figure: Figure, match: Found, rival: Found) -> float:
    """Gives how much better a rival must be placed. Many digits, or two figures, seldom match by chance."""
    is_telling = match.figure.value >= 100 * match.figure.step
    if match.at == rival.at:
        return 1.5 if is_telling else 0.9
    theirs = case.pile.parsed(match.at).figures
    others = (each for each in case.text.figures if each != figure and not each.is_weak)
    return 3 if is_telling or any(fit(a, b) == Fit.EXACT for a in others for b in theirs) else 0.9


def _rules_out_sums(case: Case, figure: Figure, rival: Found) -> bool:
    """Tells whether the source so plainly states this figure that a sum could only fit by chance."""
    if rival.score >= _SAME_PLACE and math.isclose(figure.value, rival.figure.value):
        return True
    return rival.score >= 2.5 and not figure.is_precise and not _is_operand(case, rival)


def _score(case: Case, figure: Figure, at: int, other: Figure) -> float:
    same_noun = figure.noun is not None and figure.noun == other.noun
    other_noun = figure.noun and other.noun and not same_noun and not figure.unit
    same_unit = figure.unit is not None and are_alike(figure, other)
    place = case.affinity(figure, at, other) + case.closeness(at, figure)
    return place + 0.4 * same_noun + 0.3 * same_unit - 0.4 * bool(other_noun)


def _in_prose(case: Case, figure: Figure, sentences: list[int]) -> list[Found]:
    """A row's cells that hold only a number are left to the table's check."""
    found = []
    for at in sentences:
        text, is_row = case.pile.parsed(at), bool(case.pile.sentences[at].columns)
        years = [each for each in text.numbers if each.value == figure.value >= 1000]
        for other in dict.fromkeys([*text.figures, *years]):
            is_cell = is_row and "\t" in text.gap(other.first) and not text.joined(other.last)
            if not is_cell:
                found.append(Found(at, other, _score(case, figure, at, other)))
    return found


def _rivals(case: Case, figure: Figure) -> list[Found]:
    """Gives the passage's figures that could stand in this one's place, and that no other accounts for."""
    rivals = []
    others = [each for each in case.text.numbers if each != figure]
    for each in heapq.nlargest(
        _MOST_RIVALS, _in_prose(case, figure, case.passage), key=lambda each: each.score
    ):
        other = each.figure
        same_digits = math.isclose(other.value / other.scale, figure.value / figure.scale) or math.isclose(
            other.value, figure.value
        )
        same_digits = (
            same_digits and figure.unit is not None and dimension(figure.unit) == dimension(other.unit)
        )
        same_noun = (
            figure.noun is not None
            and figure.noun == other.noun
            and "percent" not in (figure.unit, other.unit)
        )
        is_comparable = (
            are_alike(figure, other) or same_digits or (same_noun and figure.is_ordinal == other.is_ordinal)
        )
        if (
            not is_comparable
            or (other.is_weak and not same_noun and not other.is_ordinal)
            or fit(figure, other) >= Fit.ROUNDED
        ):
            continue
        if any(
            fit(ours, other) >= Fit.ROUNDED and _score(case, ours, each.at, other) >= each.score - 0.5
            for ours in others
        ):
            continue
        # Nobody can tell from the text whether dollars were converted rightly into euros.
        if dimension(figure.unit) == "money" and figure.unit != other.unit and not same_digits:
            continue
        bonus = 0.7 if same_digits or _is_slip(figure, other) else -_doubt(figure, other)
        rivals.append(Found(each.at, other, each.score + bonus - 0.6 * case.is_aside(each.at)))
    return rivals


def _doubt(figure: Figure, other: Figure) -> float:
    """Weighs the signs that two figures count different things."""
    value = convert(other.value, other.unit, figure.unit) or other.value
    is_far = not 0.1 <= (value or 1) / (figure.value or 1) <= 10
    is_vague = "vague" in (figure.bound, other.bound)
    if figure.unit or (figure.noun and figure.noun == other.noun):
        return 0.5 * is_far + 0.7 * is_vague
    # A text is full of small numbers.
    return (
        0.7 * is_far
        + 0.7 * is_vague
        + 0.6 * (figure.value <= 10)
        + 0.3 * (bool(figure.noun) != bool(other.noun))
    )


def _is_slip(figure: Figure, other: Figure) -> bool:
    """Tells whether the digits are the same, in another order or with more zeros."""
    ours, theirs = (sorted(f"{each.value:f}".replace(".", "").replace("0", "")) for each in (figure, other))
    return ours == theirs and len(ours) > 1


def _elsewhere(case: Case, figure: Figure) -> list[Found]:
    """The passage may have missed the sentence that has the figure."""
    keys = [key for key in case.text.keys[figure.first : figure.last] if key[:1].isdecimal()] or [
        case.text.keys[figure.first]
    ]
    places = [at for at in case.pile.holding(keys[0])[:20] if not case.pile.sentences[at].columns]
    found = _in_prose(case, figure, places)
    return [each for each in found if fit(figure, each.figure) == Fit.EXACT and each.score >= _SAME_PLACE]


def _check_weak(case: Case, figure: Figure) -> None:
    """ "One" and "first" differ only from a figure that counts the same thing in the same place."""
    if figure.noun is None or any(fit(figure, each.figure) for each in _in_prose(case, figure, case.nearby)):
        return
    for rival in _rivals(case, figure):
        if rival.figure.noun == figure.noun and rival.score >= 2.5:
            _report(case, figure, rival)


def _is_worked_out(case: Case, figure: Figure) -> bool:
    """Tries pairs of the passage's figures, and the time between its dates."""
    texts = [(at, case.pile.parsed(at)) for at in case.passage[:3]]
    operands = [
        (at, Operand(each, text.written(each)))
        for at, text in texts
        if at in case.prose and len(text.figures) <= _MOST_IN_SENTENCE and not case.is_aside(at)
        for each in text.figures
        if not each.is_weak
    ]
    stated = [((at, a), (at, b)) for at in case.prose for a, b, _ in case.pile.parsed(at).pairs]
    for (at, one), (other_at, other) in (*stated, *combinations(operands[:_MOST_OPERANDS], 2)):
        # Among many pairs, some would fit by chance.
        is_alike = one.figure.unit or one.figure.noun == other.figure.noun or len(operands) <= 4
        if at == other_at or (is_alike and not figure.unit == one.figure.unit == "percent"):
            if at == other_at:
                one, other = _with_unit_of(one, other), _with_unit_of(other, one)
            is_change = (one, other, True) in case.pile.parsed(at).pairs
            worked = (
                *arithmetic.results(case, figure, one, other, is_change=is_change),
                *arithmetic.results(case, figure, other, one)[: _is_reversed(case, at, one)],
            )
            if right := next((result for result in worked if result.bears_out(figure)), None):
                case.bears_out(figure, other_at, other.figure, right.form)
                return True
    for at in {at for at, _ in operands}:
        parts = [
            each.figure.value for place, each in operands if place == at and each.figure.unit == figure.unit
        ]
        if len(parts) > 1 and figure.is_precise and math.isclose(sum(parts), figure.value):
            return True
    return _is_time_between(case, figure)


def _with_unit_of(bare: Operand, other: Operand) -> Operand:
    """Reads "150 of his 450 acres" as acres throughout."""
    if bare.figure.unit or bare.figure.noun or dimension(other.figure.unit) in ("share", "money"):
        return bare
    return replace(bare, figure=replace(bare.figure, unit=other.figure.unit))


def _is_time_between(case: Case, figure: Figure) -> bool:
    size = convert(1, "duration-year", figure.unit) if figure.unit else None
    if size is None and not (figure.unit is None and case.text.ending("gap", figure.first)):
        return False
    dated = (case.text, *case.headings, *(case.pile.parsed(at) for at in case.nearby))
    dates = [date for text in dated for date in text.dates]
    days = [day for date in dates if (day := date.day_number)][:_MOST_OPERANDS]
    if size and any(
        fit_value(figure, abs(a - b) / 365.25 * size) >= Fit.ROUNDED for a, b in combinations(days, 2)
    ):
        return True
    years = list({date.year: None for date in dates if date.year})[:_MOST_OPERANDS]
    spans = (abs(one - other) for one, other in combinations(years, 2))
    return any(
        fit_value(figure, span * (size or 1), 0.5 * (size or 1) + 0.01) >= Fit.ROUNDED
        for span in spans
        if span > 1
    )


def _is_operand(case: Case, found: Found) -> bool:
    pairs = case.pile.parsed(found.at).pairs
    return any(found.figure in (one.figure, other.figure) for one, other, _ in pairs)


def _is_reversed(case: Case, at: int, first: Operand) -> bool:
    """Tells whether the first of two figures may be the newer: always, but in "from A to B"."""
    pairs = case.pile.parsed(at).pairs
    return not any(old.figure == first.figure and is_change for old, _, is_change in pairs)


def _is_miscalculated(case: Case, figure: Figure) -> bool:
    """Reports the right result where the closest sentence has one pair that the figure could come from."""
    for at in case.prose[:1]:
        pairs = case.pile.parsed(at).pairs
        if len(pairs) == 1 and case.closeness(at, figure) >= 0.4:
            one, other, _ = pairs[0]
            if worked := arithmetic.results(case, figure, one, other):
                case.differs("arithmetic", figure, worked[0].line, at, other.figure)
                return True
    return False


def _report(case: Case, figure: Figure, rival: Found, signal: str = "") -> None:
    source, other = case.pile.parsed(rival.at), rival.figure
    if not signal and rival.score < 2.5 and _is_operand(case, rival) and _is_miscalculated(case, figure):
        return
    bound = source.ending(other.bound, other.first) if other.bound else None
    words = f"{source.written(bound).lower()} {source.written(other)}" if bound else source.written(other)
    case.signal("figure_rival", rival.score / 4)
    case.differs("figure", figure, f"The source has {words}", rival.at, other, signal)
