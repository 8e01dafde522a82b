"""Works out changes, shares, sums and ratios, from the statement's own figures or the source's."""

from collections.abc import Sequence
from dataclasses import dataclass

from evidesk.comparison.case import Case
from evidesk.comparison.checks.agreement import Fit, fit_value
from evidesk.comparison.figures import Figure
from evidesk.comparison.pairs import Operand
from evidesk.comparison.parsed import Parsed
from evidesk.comparison.units import convert, dimension
from evidesk.comparison.words import Marker, Span

_GAP = "a difference of {}"


@dataclass(frozen=True)
class Result:
    value: float
    error: float
    """How far the rounding of the operands could move it."""
    line: str
    form: str = "{}"
    """Says what kind of result it is: "a rise of {}"."""

    def bears_out(self, figure: Figure) -> bool:
        return fit_value(figure, self.value, self.error) >= Fit.ROUNDED


def results(
    case: Case, claimed: Figure, one: Operand, other: Operand, *, is_change: bool = False
) -> list[Result]:
    """Gives what a figure could be if it was worked out from two others, the likeliest reading first.

    The figure's unit and the words around it say which operations are meant.
    """
    a, b = one.figure, other.figure
    if a.unit != b.unit or not a.value or not b.value or a.is_ordinal or b.is_ordinal or claimed.is_ordinal:
        return []
    text, pair = case.text, f"{one.written} to {other.written}"
    low, high = sorted((one, other), key=lambda each: each.figure.value)
    small, large = low.figure.value, high.figure.value
    error = _error(a) + _error(b)
    relative = _error(a) / a.value + _error(b) / b.value
    way = "rise" if b.value > a.value else "fall"
    clause = text.words[claimed.first].clause
    gaps = [gap for gap in text.markers("gap") if text.words[gap.first].clause == clause]
    is_change = is_change or bool(_near(text, claimed, _directions(text), 5) or _near(text, claimed, gaps, 3))
    is_sum = bool(_near(text, claimed, text.markers("sum"), 6))
    found = []
    if claimed.unit == "times":
        ratio = small / large if claimed.value < 1 else large / small
        line = f"{high.written} is {_shown(large / small)} times {low.written}"
        found.append(Result(ratio, ratio * relative, line))
    elif claimed.unit == "percent":
        if is_change:
            change = abs(b.value - a.value) / a.value * 100
            line = f"{pair} is a {way} of {_shown(change)}%"
            found.append(Result(change, 100 * b.value / a.value * relative, line, "a change of {}"))
        # The "up" of "made up half" is no direction.
        ways = [
            way
            for way in _directions(text)
            if text.words[way.first].is_content or not text.starting("of", claimed.last)
        ]
        if a.unit != "percent" and not _near(text, claimed, ways, 2):
            share = small / large * 100
            line = f"{low.written} of {high.written} is {_shown(share)}%"
            found.append(Result(share, share * relative, line, "a share of {}"))
    if (
        claimed.unit == "point" or (claimed.unit is None and claimed.noun == "point")
    ) and a.unit == "percent":
        line = f"{pair} is a {way} of {_shown(large - small)} points"
        found.append(Result(large - small, error, line, _GAP))
    elif (
        claimed.unit != "times"
        and (size := convert(1, a.unit, claimed.unit))
        and (a.unit or dimension(claimed.unit) != "share")
    ):
        if is_sum and small > error:
            total = (small + large) * size
            line = f"{one.written} and {other.written} make {_shown(total)}"
            found.append(Result(total, error * size, line, "a total of {}"))
        if is_change and claimed.unit != "percent" and small > error:
            gap = (large - small) * size
            line = f"{one.written} and {other.written} differ by {_shown(gap)}"
            found.append(Result(gap, error * size, line, _GAP))
    return found


def check_within(case: Case) -> set[Figure]:
    """Checks the statement against itself, and gives the figures that this settles."""
    text, settled = case.text, set()
    figures = [figure for figure in text.figures if not figure.is_weak and not figure.is_ordinal]
    pairs = text.pairs
    for one, other, is_change in pairs if len(pairs) == 1 else ():
        a, b = one.figure, other.figure
        rest = [each for each in figures if each not in (a, b) and each.bound != "vague"]
        worked = {
            each: found for each in rest if (found := results(case, each, one, other, is_change=is_change))
        }
        right = {each for each, found in worked.items() if any(result.bears_out(each) for result in found)}
        settled |= right
        wrong = [each for each in worked if _belongs_to(text, each, a, b, is_change=is_change)]
        if not right and len(wrong) == 1 and not _is_stated(case, wrong[0], a, b):
            _report(case, wrong[0], _line(wrong[0], worked[wrong[0]][0], one, other))
            settled.add(wrong[0])
        if is_change:
            _check_direction(case, one, other)
    settled |= _check_sum(case, figures) | _check_margin(case, [f for f in figures if f not in settled])
    if settled and "arithmetic_differs" not in case.signals:
        case.signal("arithmetic_agrees")
    return settled


def _belongs_to(text: Parsed, figure: Figure, a: Figure, b: Figure, *, is_change: bool) -> bool:
    """Tells whether a third figure is given as the result of the pair."""
    first, last = min(a.first, b.first), max(a.last, b.last)
    between = Span(last, figure.first) if figure.first >= last else Span(figure.last, first)
    if len(text.stems_in(between)) > 2 or any(
        text.starting("joiner", at) for at in range(between.first, between.last)
    ):
        return False
    if is_change:
        is_apposed = (
            figure.unit == "percent"
            and a.unit != "percent"
            and figure.first >= last
            and not text.stems_in(between)
        )
        return figure.unit == "times" or is_apposed or bool(_near(text, figure, _directions(text), 3))
    return figure.unit == "percent" and not _near(text, figure, _directions(text), 3)


def _is_stated(case: Case, *figures: Figure) -> bool:
    """A source that gives all the figures in one sentence may have worked them out on another basis."""
    values = {figure.value for figure in figures}
    return (
        any(values <= {each.value for each in case.pile.parsed(at).figures} for at in case.prose)
        and figures[1].unit != "percent"
    )


def _line(claimed: Figure, result: Result, one: Operand, other: Operand) -> str:
    gap = abs(one.figure.value - other.figure.value)
    if claimed.unit == one.figure.unit == "percent" and fit_value(claimed, gap):
        return (
            f"{one.written} to {other.written} is {_shown(gap)} percentage points, or {_shown(result.value)}%"
        )
    return result.line


def _check_direction(case: Case, one: Operand, other: Operand) -> None:
    a, b, text = one.figure, other.figure, case.text
    pair = Span(min(a.first, b.first), max(a.last, b.last))
    ways = _near(text, pair, _directions(text), 4)
    rises = b.value > a.value
    is_range = a.noun is not None and a.noun == b.noun and not _near(text, pair, ways, 2)
    if a.value != b.value and ways and not is_range and all((way.value[0] == "+") != rises for way in ways):
        _report(case, ways[0], f"{one.written} to {other.written} is a {'rise' if rises else 'fall'}")


def _check_sum(case: Case, figures: Sequence[Figure]) -> set[Figure]:
    text = case.text
    for total in figures:
        parts = [each for each in figures if each != total and each.unit == total.unit]
        if len(parts) < 2 or total.value <= max(part.value for part in parts):
            continue
        if not _near(text, total, text.markers("sum"), 3) or total.unit == "percent":
            continue
        value = sum(part.value for part in parts)
        written = " and ".join(text.written(part) for part in parts)
        result = Result(value, sum(map(_error, parts)), f"{written} make {_shown(value)}")
        if result.bears_out(total):
            return {total}
        # A total that comes first may be followed by only some of its parts.
        is_stated = any(
            each.value == total.value for at in case.nearby for each in case.pile.parsed(at).figures
        )
        if total.first > parts[-1].first and not is_stated:
            _report(case, total, result.line)
            return {total}
    return set()


def _check_margin(case: Case, figures: Sequence[Figure]) -> set[Figure]:
    """A score and its margin, as in "won by 540 to 410, a margin of 130"."""
    text = case.text
    for a, b, margin in zip(figures, figures[1:], figures[2:], strict=False):
        is_score = b.first - a.last <= 2 and a.value > b.value and text.ending("to", b.first)
        of = text.ending("of", b.last + 3)
        if not (is_score and of and text.ending("gap", of.first) and 0 <= margin.first - of.last <= 2):
            continue
        one, other = Operand(a, text.written(a)), Operand(b, text.written(b))
        # A margin between percentages is in points, whatever it is called.
        if a.unit == margin.unit == "percent" or not (
            found := results(case, margin, one, other, is_change=True)
        ):
            continue
        if not any(result.bears_out(margin) for result in found):
            _report(case, margin, found[0].line)
        return {margin}
    return set()


def _report(case: Case, span: Span, line: str) -> None:
    case.signal("arithmetic_differs")
    case.remark("arithmetic", span, line)


def _directions(text: Parsed) -> list[Marker]:
    return [marker for marker in text.markers("side") if marker.value[1:] in ("change", "amount")]


def _near(text: Parsed, span: Span, markers: Sequence[Marker], reach: int) -> list[Marker]:
    """Leaves out the "more than" of "more than 20", which compares nothing."""
    bounds = text.markers("over", "under")
    return [
        marker
        for marker in markers
        if max(marker.first - span.last, span.first - marker.last) < reach
        and not any(
            bound.overlaps(marker)
            and bound.last - bound.first > 1
            and bound.last in (span.first, span.first - 1)
            for bound in bounds
        )
    ]


def _error(figure: Figure) -> float:
    """A plain count is exact."""
    if figure.bound:
        return max(figure.slack, figure.value / 20)
    return figure.slack if figure.scale > 1 or figure.step < 1 else 0


def _shown(value: float) -> str:
    if value >= 1e6 and value % 1e4 < 1e-3:
        size, name = (1e9, "billion") if value >= 1e9 else (1e6, "million")
        return f"{round(value / size, 5):,g} {name}"
    return f"{value:,.{0 if value >= 1000 else 1 if value >= 1 else 2}f}".removesuffix(".0")
