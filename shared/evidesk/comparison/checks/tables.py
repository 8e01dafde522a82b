"""Compares a statement's figures and names with the cells of the rows and columns that it names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from evidesk.comparison.case import Case
from evidesk.comparison.checks.agreement import Fit, fit
from evidesk.comparison.checks.arithmetic import Result, results
from evidesk.comparison.figures import Figure
from evidesk.comparison.lexicon import keys_of
from evidesk.comparison.pairs import Operand
from evidesk.comparison.tables import Cell, Table
from evidesk.comparison.units import dimension
from evidesk.comparison.words import Span, Words

_MOST_ROWS = 12


class Lookup:
    """The part of one table that a statement is about."""

    def __init__(self, case: Case, table: Table) -> None:
        self.case, self.table, text = case, table, case.text
        self.named = table.columns_named(text)
        own = table.rows_named(text)
        earlier = (rows for each in reversed(case.leaned_on) if (rows := table.rows_named(each)))
        is_whole = bool(text.markers("whole"))
        leaned = [] if own or (is_whole and table.totals) else next(earlier, [])
        rows = own or leaned or table.totals
        self.is_named, self.is_leaned_on = bool(own), bool(leaned)
        self.is_whole = is_whole and not own and bool(table.totals)
        self.rows = self._of_the_year(rows)[:_MOST_ROWS]
        self.cells = [cell for row in self.rows for cell in table.cells(row)]

    def _of_the_year(self, rows: list[int]) -> list[int]:
        """Narrows to the years that the statement gives, unless it has figures for other years too."""
        text = self.case.text
        years = {str(date.year) for date in text.dates if date.year}
        dated = [row for row in rows if years & set(self.table.labels(row)[1:])]
        if not dated:
            return rows
        undated = [row for row in rows if not self.table.labels(row)[-1].isdecimal()]
        figures = [each for each in text.figures if not text.ending("per", each.first)]
        is_alone = len(figures) <= len(years) and not text.markers("side")
        return list(dict.fromkeys([*dated, *undated, *(() if is_alone else rows)]))

    @cached_property
    def fitting(self) -> dict[Figure, list[Cell]]:
        """For each of the statement's figures, the cells that bear it out."""
        return {
            figure: [
                cell
                for cell in self.cells
                if cell.figure and fit(figure, self._read_as(figure, cell.figure, cell.column)) >= Fit.ROUNDED
            ]
            for figure in self.case.text.figures
        }

    def _read_as(self, claimed: Figure, found: Figure, column: int) -> Figure:
        is_unmarked = claimed.unit == "percent" and found.unit is None and column in self._bare_shares
        return replace(found, unit="percent") if is_unmarked else found

    @cached_property
    def _bare_shares(self) -> set[int]:
        """The columns of small, bare numbers that may leave "percent" to the table's title."""
        figures = [(cell.column, cell.figure) for cell in self.cells if cell.figure]
        columns = {column for column, _ in figures}
        others = {column for column, each in figures if each.unit or each.sign or each.value > 100}
        if not others:
            return columns
        # Beside counts, a small number may be another count, and a percentage may be their change.
        decimal = {column for column, each in figures if each.step < 1}
        return set() if self.case.text.markers("side") else decimal - others

    def expected(self, figure: Figure | None) -> list[Cell]:
        """Gives the cells of the column that is named best, among those that could hold the figure."""
        cells = [
            cell
            for cell in self.cells
            if cell.figure and (figure is None or self._could_hold(figure, cell.figure, cell.column))
        ]
        named = self.table.columns_named(self.case.text, figure)
        columns = sorted({cell.column for cell in cells})
        best = max(columns, key=lambda at: (len(named[at]), -len(self.table.header_stems[at])), default=None)
        if best is None:
            return []
        headers = self.table.header_stems
        if not named[best] and len(columns) > 1:
            best = self.table.total_column
        elif any(named[at] == named[best] and not headers[at] >= headers[best] for at in columns):
            return []  # "Rate" is in several headers.
        return [cell for cell in cells if cell.column == best]

    def _could_hold(self, claimed: Figure, found: Figure, column: int) -> bool:
        unit = self._read_as(claimed, found, column).unit
        return dimension(unit) == dimension(claimed.unit) or (
            unit is None and dimension(claimed.unit) not in ("share", "times")
        )

    def hits(self, row: int) -> float:
        """Counts the statement's figures that a row has. A round one may be there by chance."""
        return sum(
            max(
                (
                    0.8 if _is_telling(figure, cell) else 0.3
                    for cell in self.fitting[figure]
                    if cell.row == row
                ),
                default=0,
            )
            for figure in self.case.text.figures
            if not figure.is_weak
        )

    @cached_property
    def stems(self) -> frozenset[str]:
        """The statement's words that the title, the headers and the named rows account for."""
        labels = " ".join([self.table.title, *(self.table.label(row) for row in self.rows)])
        stems = {word.stem for word in Words(labels, self.table.language).words}
        if self.is_whole:
            stems.update(
                self.case.text.words[marker.first].stem for marker in self.case.text.markers("whole")
            )
        return self.case.text.stems & stems.union(*self.named)

    def relevance(self, row: int) -> float:
        """Above 1 where the statement names the row and either a column or one of its figures."""
        text = self.case.text
        column = min(max(map(len, self.named), default=0), 2)
        topic = 0.4 * column + 0.2 * min(max(len(self.stems) - column - self.is_named, 0), 2)
        is_about_it = any(not each.is_weak for each in text.figures) or len(self.stems) >= 0.5 * len(
            text.stems
        )
        is_meant = self.is_named or self.is_whole or (self.is_leaned_on and self.hits(row) > 0)
        return 0.75 * is_meant + topic * (1 if is_about_it else 0.3) + self.hits(row)


def lookups(case: Case) -> list[Lookup]:
    """Gives one for each table that has a row in the passage, unless another table is plainly meant."""
    rows = set(case.passage) - set(case.prose)
    keys = {(case.pile.sentences[at].source, case.pile.sentences[at].columns) for at in rows}
    tables = case.pile.tables if rows else []
    found = [
        Lookup(case, table)
        for table in tables
        if (case.pile.sentences[table.rows[0]].source, table.columns) in keys
    ]
    most = max((len(each.stems) for each in found), default=0)
    return [
        each for each in found if len(each.stems) == most or any(each.hits(row) > 0.5 for row in each.rows)
    ]


def rows_named(case: Case, limit: int = 3) -> list[int]:
    """Gives the rows of any table that the statement is about, best first."""
    scores: dict[int, float] = {}
    prose = _prose_closeness(case) if case.pile.tables else 0
    for table in case.pile.tables:
        found = Lookup(case, table)
        is_closer = len(found.stems) >= (prose - 0.1) * len(case.text.stems)
        scores |= {
            row: found.relevance(row)
            for row in found.rows
            if found.cells and (is_closer or found.hits(row) > 0.5)
        }
    best = max(scores.values(), default=0)
    rows = [row for row, score in scores.items() if score > max(1, best - 0.85)]
    return sorted(rows, key=lambda row: -scores[row])[:limit]


def _prose_closeness(case: Case) -> float:
    """Gives how much of the statement the closest prose has. Having its figures counts for half."""
    figures = [figure for figure in case.text.figures if not figure.is_weak]
    keys = [key for figure in figures for key in case.text.keys[figure.first : figure.last]]
    best = 0.0
    for at in {*case.pile.search(case.text.keys, 10), *case.pile.search(keys, 10)}:
        if not case.pile.sentences[at].columns and (closeness := case.closeness(at)):
            found = case.pile.parsed(at).figures
            shared = sum(any(fit(figure, each) == Fit.EXACT for each in found) for figure in figures)
            best = max(best, closeness + 0.5 * shared / max(len(figures), 1))
    return best


def agrees_with_table(case: Case, found: Lookup, figure: Figure) -> bool:
    """Tells whether a named cell, or a sum on named cells, bears the figure out."""
    cells = [
        cell
        for cell in found.fitting[figure]
        if (
            _is_telling(figure, cell)
            or len(found.cells) <= 6
            or found.named[cell.column]
            or cell.column == found.table.total_column
        )
        and not _better_column(found, figure, cell)
    ]
    if cells:
        case.signal("table_agrees")
        cell = max(cells, key=lambda each: len(found.named[each.column]))
        case.bears_out(figure, cell.row, cell)
        _check_sign(case, figure, cells)
        return True
    # The fewer digits a figure has, the fewer sums it takes for one to fit by chance.
    tries = int(min(max(figure.value / figure.step / 40, 6), 200))
    for result, cell in _worked_out(case, found, figure)[:tries]:
        if result.bears_out(figure):
            case.signal("arithmetic_agrees")
            case.bears_out(figure, cell.row, cell, result.form)
            return True
    return False


def differs_from_table(case: Case, found: Lookup, figure: Figure) -> bool:
    """Reports where the figure was taken from, or what the table has instead."""
    table, expected = found.table, found.expected(figure)
    is_meant = found.is_named or found.is_whole or len(found.stems) >= 0.3 * len(case.text.stems)
    if not is_meant or any(cell.figure and fit(figure, cell.figure) for cell in expected):
        return False
    for cell in found.fitting[figure]:
        is_taken = cell.figure and (
            fit(figure, cell.figure) == Fit.EXACT or figure.value >= 100 * figure.step
        )
        if is_taken and figure.is_precise and (right := _better_column(found, figure, cell)):
            taken, meant = table.columns[cell.column], table.columns[right.column]
            line = f"That is the figure for “{taken}”; “{meant}” has {right.text}"
            case.differs("table", figure, line, right.row, right)
            return True
    digits = "".join(each for each in case.text.written(figure) if each.isdecimal())
    for cell in expected or (found.cells if len(digits.strip("0")) > 2 and found.is_named else []):
        owners = [row for row in table.rows_with(cell.column, digits) if row not in found.rows]
        if owners and cell.figure:
            line = f"That is {table.label(owners[0])}'s figure; {table.label(cell.row)} has {cell.text}"
            case.differs("table", figure, line, cell.row, cell)
            return True
    worked = _worked_out(case, found, figure)
    is_stated = expected and len({table.labels(row)[0] for row in found.rows}) == 1
    if worked and not is_stated and (expected or len({cell.column for _, cell in worked}) == 1):
        case.differs("arithmetic", figure, worked[0][0].line, worked[0][1].row, worked[0][1])
        return True
    # "25 points behind" is in no cell.
    is_gap = any(case.text.starting("margin", at) for at in (figure.last, figure.last + 1))
    if not expected or is_gap or not (found.is_named or found.named[expected[0].column]):
        return False
    cell = min(expected, key=lambda cell: abs(cell.figure.value - figure.value) if cell.figure else 0)
    line = f"The table has {cell.text} for {table.label(cell.row)}, under “{table.columns[cell.column]}”"
    case.differs("table", figure, line, cell.row, cell)
    return True


def check_words_in_cells(case: Case, found: Lookup) -> None:
    """Notices a name that stands in the named column, but in another row."""
    keys = set(case.text.keys)
    cells = [
        cell for cell in found.cells if cell.figure is None and found.named[cell.column] and found.is_named
    ]
    for cell in cells:
        if any(keys & set(keys_of(each.text)) for each in cells if each.column == cell.column):
            case.signal("table_agrees")
            continue
        for name in case.text.names:
            if owners := found.table.rows_with(cell.column, case.text.written(name)):
                line = (
                    f"That is {found.table.label(owners[0])}'s; {found.table.label(cell.row)} has {cell.text}"
                )
                case.differs("table", name, line, cell.row, cell)


def check_trend(case: Case, found: Lookup) -> None:
    """Compares "rose" or "fell", given with no figure, with the change that the named column shows."""
    ways = [way for way in case.text.markers("side") if way.value[1:] == "change"]
    if (
        len(ways) != 1
        or case.text.figures
        or case.text.negations
        or not case.text.words[ways[0].first].is_content
    ):
        return
    cells = [cell for cell in found.expected(None) if found.named[cell.column]]
    if (
        len({found.table.labels(cell.row)[0] for cell in cells}) != 1
        or case.text.markers("than")
        or case.passage[0] in case.prose
    ):
        return
    if signed := [cell for cell in cells if cell.figure and cell.figure.sign]:
        _check_sign(case, ways[0], signed)
    years = {found.table.labels(cell.row)[-1]: cell for cell in cells}
    if not signed and len(cells) == len(years) == 2 and all(map(str.isdecimal, years)):
        old, new = (years[year] for year in sorted(years))
        if old.figure and new.figure and (new.figure.value > old.figure.value) != (ways[0].value[0] == "+"):
            line = f"The table goes from {old.text} to {new.text}"
            case.differs("strength", ways[0], line, new.row, new, "direction_differs")


def check_order(case: Case, found: Lookup) -> None:
    """Compares "A had more than B" with the two rows."""
    text, cells = case.text, found.expected(None)
    ways = [
        way
        for way in text.markers("side")
        if way.value[1:] == "amount" or text.starting("comparative", way.first)
    ]
    if len(ways) != 1 or len(cells) != 2 or text.figures or text.negations or not text.markers("than"):
        return
    (one, other), table = cells, found.table
    if not one.figure or not other.figure or table.labels(one.row)[0] == table.labels(other.row)[0]:
        return
    if (one.figure.value > other.figure.value) == (ways[0].value[0] == "+"):
        case.signal("table_agrees")
    else:
        line = f"{table.label(one.row)} has {one.text}, and {table.label(other.row)} has {other.text}"
        case.differs("table", ways[0], line, one.row, one)


def _is_telling(figure: Figure, cell: Cell) -> bool:
    """A wide table has some cell that is "about 9" or "more than 180,000"."""
    return (
        figure.is_precise
        and cell.figure is not None
        and fit(replace(figure, bound=None), cell.figure) >= Fit.ROUNDED
    )


def _better_column(found: Lookup, figure: Figure, cell: Cell) -> Cell | None:
    """Gives the row's cell in a column that the statement names better, and has no other figure for."""
    named = found.table.columns_named(found.case.text, figure)
    taken = {each.column for other in found.case.text.figures for each in found.fitting[other]}
    for other in found.expected(figure):
        is_better = named[other.column] - named[cell.column] and len(named[other.column]) > len(
            found.named[cell.column]
        )
        if other.row == cell.row and is_better and other.column not in taken:
            return other
    return None


def _worked_out(case: Case, found: Lookup, figure: Figure) -> list[tuple[Result, Cell]]:
    """Works on the named columns: down each between the named rows and the total, and across each row."""
    most = max(map(len, found.named), default=0)
    total = found.table.total_column
    columns = [at for at, named in enumerate(found.named) if len(named) >= max(most - 1, 1) or at == total]
    if not most and total is None:
        # The statement's other figures show which column it means.
        given = {each.value for each in case.text.figures if each != figure}
        shown = {cell.column for cell in found.cells if cell.figure and cell.figure.value in given}
        columns = sorted(shown or range(len(found.named)))
    # "Handgun" is likelier to be meant than "Private sale / Handgun".
    unnamed = [
        len(header - named) for header, named in zip(found.table.header_stems, found.named, strict=True)
    ]
    columns.sort(key=lambda at: (unnamed[at], at != total, -len(found.named[at])))
    totals = [
        cell for row in found.table.totals[:3] if row not in found.rows for cell in found.table.cells(row)
    ]
    cells = [cell for cell in found.cells if cell.column in columns and cell.figure and not cell.figure.sign][
        :40
    ]
    pairs = [(a, b) for a, b in combinations(cells, 2) if a.column == b.column or (a.row == b.row and most)]
    if figure.unit == "percent":
        pairs += [(a, b) for a in cells for b in totals if a.column == b.column and most]
    pairs.sort(key=lambda pair: sum(columns.index(cell.column) for cell in pair))
    return [
        (result, b)
        for a, b in pairs
        if a.figure and b.figure
        for result in results(case, figure, Operand(a.figure, a.text), Operand(b.figure, b.text))
    ]


def _check_sign(case: Case, figure: Span, cells: Sequence[Cell]) -> None:
    ways = [way for way in case.text.markers("side") if way.value[1:] == "change"]
    way = min(ways, key=lambda way: abs(way.first - figure.first), default=None)
    opposite = -1 if way and way.value[0] == "+" else 1
    if (
        way
        and abs(way.first - figure.first) < 6
        and all(cell.figure and cell.figure.sign == opposite for cell in cells)
    ):
        line = f"The table has a {'rise' if opposite > 0 else 'fall'}: {cells[0].text}"
        case.differs("strength", way, line, cells[0].row, cells[0], "direction_differs")
