"""A sentence with everything that can be read in it, each part worked out when first needed."""

from functools import cached_property

from evidesk.comparison.dates import Date, dates_in
from evidesk.comparison.figures import Figure, figures_in
from evidesk.comparison.names import Name, names_in
from evidesk.comparison.pairs import Operand, pairs_in
from evidesk.comparison.quotes import Attribution, attribution_in, quotes_in
from evidesk.comparison.words import Marker, Span, Words

_REACH = 10


class Parsed(Words):
    @cached_property
    def dates(self) -> list[Date]:
        return dates_in(self)

    @cached_property
    def numbers(self) -> list[Figure]:
        """The figures, and the numbers in dates."""
        return figures_in(self)

    @cached_property
    def figures(self) -> list[Figure]:
        dated = {at for date in self.dates for at in range(date.first, date.last)}
        return [figure for figure in self.numbers if figure.first not in dated]

    @cached_property
    def pairs(self) -> list[tuple[Operand, Operand, bool]]:
        return list(pairs_in(self, self.figures))

    @cached_property
    def _numeric(self) -> frozenset[int]:
        spans = (*self.dates, *(figure for figure in self.figures if not figure.is_weak))
        return frozenset(at for span in spans for at in range(span.first, span.last))

    @cached_property
    def _values(self) -> dict[int, str]:
        """One spelling for each number, by its first word."""
        return {figure.first: f"{figure.value:g}" for figure in self.numbers}

    @cached_property
    def names(self) -> list[Name]:
        return names_in(self, self._numeric)

    @cached_property
    def quotes(self) -> list[Span]:
        return quotes_in(self)[0]

    @cached_property
    def attribution(self) -> Attribution | None:
        return attribution_in(self, self.quotes, self.names)

    @cached_property
    def negations(self) -> list[Marker]:
        idioms = {at for idiom in self.markers("not_negation") for at in range(idiom.first, idiom.last)}
        return [
            marker
            for marker in self.markers("negation")
            # "No. 1" and "no-fly zone" deny nothing.
            if marker.first not in idioms and self.gap(marker.last)[:1] not in ("-", ".", ",")
        ]

    @cached_property
    def stems(self) -> frozenset[str]:
        """What it is about, apart from its figures and dates."""
        return frozenset(self.stems_in(Span(0, len(self.words))))

    def stems_in(self, span: Span) -> list[str]:
        places = range(max(span.first, 0), min(span.last, len(self.words)))
        return [self.words[at].stem for at in places if self.words[at].is_content and at not in self._numeric]

    @cached_property
    def _surroundings(self) -> dict[tuple[int, int], dict[str, float]]:
        return {}

    def surroundings(self, span: Span) -> dict[str, float]:
        """Weighs the words around a span: 1 for the nearest on each side, and less with distance."""
        if (span.first, span.last) not in self._surroundings:
            self._surroundings[span.first, span.last] = self._weigh(span)
        return self._surroundings[span.first, span.last]

    def _weigh(self, span: Span) -> dict[str, float]:
        weights: dict[str, float] = {}
        left = range(span.first - 1, max(span.first - _REACH, 0) - 1, -1)
        right = range(span.last, min(span.last + _REACH, len(self.words)))
        for side, edge in ((left, span.first), (right, span.last - 1)):
            weight, clause = 1.0, self.words[edge].clause
            for at in side:
                word = self.words[at]
                if word.clause != clause:
                    weight, clause = weight * 0.7, word.clause
                if word.is_content and at not in self._numeric:
                    weights[word.stem] = max(weights.get(word.stem, 0), weight)
                    weight *= 0.75
                elif at in self._numeric:
                    if value := self._values.get(at):
                        weights[value] = max(weights.get(value, 0), weight)
                    weight *= 0.85
        return weights
