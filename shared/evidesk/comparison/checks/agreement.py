"""Whether a source's figure bears out a statement's."""

import math
from enum import IntEnum

from evidesk.comparison.figures import Figure
from evidesk.comparison.units import convert, dimension

_FROM_BELOW = ("nearly", "under")


class Fit(IntEnum):
    NONE = 0
    LOOSE = 1
    """Nothing is false, but it isn't the same figure: "more than 100" for 900."""
    ROUNDED = 2
    EXACT = 3


def fit(claimed: Figure, found: Figure) -> Fit:
    value = _in_unit_of(claimed, found)
    if value is None or claimed.sign * found.sign < 0:
        return Fit.NONE
    # "Ranked third" is "number three", and "the fourth month" makes four months, but a fifth is not 5.
    if claimed.is_ordinal or found.is_ordinal:
        return (
            Fit.EXACT
            if value == claimed.value
            and {dimension(claimed.unit), dimension(found.unit)} <= {None, "duration"}
            else fit_value(claimed, value)
            if claimed.bound and claimed.is_ordinal == found.is_ordinal
            else Fit.NONE
        )
    if math.isclose(value, claimed.value):
        bounds = {claimed.bound, found.bound}
        return Fit.NONE if "over" in bounds and not bounds.isdisjoint(_FROM_BELOW) else Fit.EXACT
    is_converted = claimed.unit != found.unit and None not in (claimed.unit, found.unit)
    result = fit_value(claimed, value, 0.02 * value if is_converted else 0)
    if result or not found.bound:
        return result
    back = _in_unit_of(found, claimed)
    return (
        Fit.LOOSE
        if back is not None
        and not claimed.bound
        and fit_value(found, back) == Fit.ROUNDED
        and found.bound in ("about", "vague")
        else Fit.NONE
    )


def fit_value(claimed: Figure, value: float, error: float = 0) -> Fit:
    """`error` is how far off `value` may itself be."""
    said = claimed.value
    slack = claimed.slack * (1 + 1e-9) + error
    match claimed.bound:
        case "vague":
            return Fit.ROUNDED if 1.5 * said <= value < 15 * said else Fit.NONE
        case "about":
            is_close = abs(value - said) <= max(slack, min(claimed.step / 2, said / 5), said / 20)
        case "nearly":
            is_close = min(0.88 * said, said - slack) <= value <= said + error
        case "over":
            return Fit.NONE if value < said - error else Fit.ROUNDED if value <= 1.3 * said else Fit.LOOSE
        case "under":
            return Fit.NONE if value > said + error else Fit.ROUNDED if value >= 0.75 * said else Fit.LOOSE
        case None:
            is_close = abs(value - said) <= slack
    return Fit.ROUNDED if is_close else Fit.NONE


def are_alike(one: Figure, other: Figure) -> bool:
    """Tells whether two figures measure the same kind of thing."""
    return dimension(one.unit) == dimension(other.unit) and one.is_ordinal == other.is_ordinal


def _in_unit_of(claimed: Figure, found: Figure) -> float | None:
    # To halve is to fall to 50%, and to double is to rise by 100%.
    if (claimed.unit, found.unit) == ("times", "percent"):
        return found.value / 100 + (claimed.value > 1)
    if (claimed.unit, found.unit) == ("percent", "times"):
        return abs(found.value - 1) * 100
    return convert(found.value, found.unit, claimed.unit)
