"""Units of measure, by their names in the Unicode CLDR. A currency is its ISO code."""

from functools import cache
from typing import Any

_BY_DIMENSION = {
    "length": "kilometer meter centimeter millimeter mile yard foot inch",
    "area": "square-kilometer square-meter square-mile square-foot hectare acre",
    "mass": "tonne kilogram gram milligram pound ounce",
    "volume": "liter milliliter gallon",
    "speed": "kilometer-per-hour mile-per-hour knot",
    "duration": "century decade year month week day hour minute second",
    "temperature": "celsius fahrenheit",
    "power": "gigawatt megawatt kilowatt",
    "digital": "terabyte gigabyte megabyte",
}
CONVERTIBLE = tuple(f"{kind}-{unit}" for kind, units in _BY_DIMENSION.items() for unit in units.split())


def dimension(unit: str | None) -> str | None:
    """Gives what a unit measures. Percent and percentage points are alike in this, and so are currencies."""
    if unit is None:
        return None
    if unit in ("percent", "point"):
        return "share"
    return "money" if unit.isupper() else unit.partition("-")[0]


def convert(value: float, unit: str | None, into: str | None) -> float | None:
    """Gives None if one can't be put in the other. A bare number fits any unit but percent."""
    if unit == into:
        return value
    if unit is None or into is None:
        return None if "percent" in (unit, into) else value
    # "Pounds" is read as money, but may be a weight.
    unit, into = ("mass-pound" if each == "GBP" else each for each in (unit, into))
    if unit in CONVERTIBLE and into in CONVERTIBLE and dimension(unit) == dimension(into):
        return float(_registry().Quantity(value, _pint_name(unit)).to(_pint_name(into)).magnitude)
    return None


def _pint_name(unit: str) -> str:
    name = unit.partition("-")[2].replace("-per-", "/").replace("square-", "square ")
    return "ten_years" if name == "decade" else name


@cache
def _registry() -> Any:
    # Pint takes half a second to start, and most comparisons convert nothing.
    import pint

    registry: Any = pint.UnitRegistry()
    registry.define("ten_years = 10 * year")  # Its own decade is a tenfold rise in frequency.
    return registry
