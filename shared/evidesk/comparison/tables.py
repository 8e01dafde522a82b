"""A table's rows and columns, and which of them a statement names."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evidesk.comparison.figures import Figure, read_figures
from evidesk.comparison.parsed import Parsed
from evidesk.comparison.records import SourceSentence
from evidesk.comparison.words import Span, Words

_YEAR = re.compile(r"(?:19|20)\d\d")
_FEW_ROWS = 40
_ASIDE = re.compile(r"\([^()]*\)")


@dataclass(frozen=True)
class Cell:
    row: int
    """The index in the pile."""
    column: int
    start: int
    text: str
    figure: Figure | None
    """With the scale and unit that its header gives. None unless the cell is just a number."""


class Table:
    def __init__(self, sentences: Sequence[SourceSentence], rows: Sequence[int]) -> None:
        self._sentences = sentences
        self._cells: dict[int, list[Cell]] = {}
        self._by_value: dict[int, dict[str, list[int]]] = {}
        self.rows = rows
        self.title = sentences[rows[0]].title
        self.language = sentences[rows[0]].language
        self.columns = sentences[rows[0]].columns or ()
        self._headers = [Words(header, self.language) for header in self.columns]

    @cached_property
    def header_stems(self) -> list[frozenset[str]]:
        """Each header's words. "Yes" and "No" count, but not "no.", "of" or a unit."""
        return [
            frozenset(
                word.stem
                for at, word in enumerate(header.words)
                if (word.is_content and not header.starting("unit", at) and not header.starting("scale", at))
                or word.key[:1].isdecimal()
                or (header.starting("negation", at) and header.text[word.end : word.end + 1] != ".")
            )
            for header in self._headers
        ]

    @cached_property
    def total_column(self) -> int | None:
        """The last one headed by nothing but a word such as "Total"."""
        totals = [
            at
            for at, header in enumerate(self._headers)
            if len(header.words) == 1 and header.markers("whole")
        ]
        return totals[-1] if totals and totals[-1] else None

    @cached_property
    def _label_columns(self) -> int:
        """A second cell is part of a row's label where the first is repeated, as in "Texas, 2016"."""
        texts = [self._sentences[at].text.split("\t", 2) for at in self.rows]
        is_repeated = len({cells[0] for cells in texts}) < 0.7 * len(texts)
        seconds = [cells[1] for cells in texts if len(cells) > 2]
        is_label = sum(bool(_YEAR.fullmatch(cell)) or cell[:1].isalpha() for cell in seconds) > len(texts) / 2
        return 2 if is_repeated and is_label else 1

    def labels(self, row: int) -> list[str]:
        return self._sentences[row].text.split("\t", self._label_columns)[: self._label_columns]

    def label(self, row: int) -> str:
        name, *more = self.labels(row)
        return f"{name} ({more[0]})" if more and more[0] else name

    @cached_property
    def _by_name(self) -> dict[frozenset[str], list[int]]:
        """Rows by the stems of their first cell. A row of totals is under the empty set, too."""
        names: dict[str, list[int]] = defaultdict(list)
        for row in self.rows:
            names[self.labels(row)[0]].append(row)
        found: dict[frozenset[str], list[int]] = defaultdict(list)
        for name, rows in names.items():
            label = Words(_ASIDE.sub("", name), self.language)
            totals = {marker.first for marker in label.markers("whole")}
            words = (word for at, word in enumerate(label.words) if at not in totals)
            stems = frozenset(word.stem for word in words if word.is_content or word.key.isdecimal())
            for key in {stems, frozenset()} if totals else {stems} - {frozenset()}:
                found[key] += rows
        return dict(found)

    @cached_property
    def _names_with(self) -> dict[str, list[frozenset[str]]]:
        names = defaultdict(list)
        for name in self._by_name:
            if name:
                names[min(name)].append(name)
        return dict(names)

    @property
    def totals(self) -> list[int]:
        return self._by_name.get(frozenset(), [])

    def rows_named(self, text: Parsed) -> list[int]:
        """Gives the rows whose first cell is in the text. "West Virginia" doesn't name Virginia."""
        stems = [word.stem for word in text.words]
        names = {name for stem in set(stems) for name in self._names_with.get(stem, ()) if name <= set(stems)}
        counts = Counter(stems)
        kept = [
            name
            for name in names
            if all(counts[stem] > sum(name < other for other in names) for stem in name)
        ]
        kept = kept or self._named_in_part(text)
        kept.sort(key=lambda name: (min(stems.index(stem) for stem in name if stem in counts), sorted(name)))
        return [row for name in kept for row in self._by_name[name]]

    def _named_in_part(self, text: Parsed) -> list[frozenset[str]]:
        """Lets "the ferry" name "Harbor Ferry", if no other row has that word. "South Ferry" doesn't."""
        if len(self._by_name) > _FEW_ROWS:
            return []
        found = set()
        for stem in text.stems.difference(*self.header_stems):
            names = [name for name in self._by_name if stem in name]
            own = [{word.stem for word in name.words} for name in text.names]
            if len(names) == 1 and all(each <= names[0] for each in own if stem in each):
                found.add(names[0])
        return list(found)

    def columns_named(self, text: Parsed, near: Span | None = None) -> list[frozenset[str]]:
        """Gives, for each column, those of its header's words that the text has, within ten of `near`."""
        words = text.words[max(near.first - 10, 0) : near.last + 10] if near else text.words
        stems = {word.stem for word in words}
        return [header & stems for header in self.header_stems]

    def cells(self, row: int) -> list[Cell]:
        """Gives a row's cells after its label."""
        if row not in self._cells:
            label = Words(" ".join(self.labels(row)), self.language)
            cells, start = [], 0
            for column, text in enumerate(self._sentences[row].text.split("\t")[: len(self.columns)]):
                if column >= self._label_columns and text.strip():
                    figure = self._figure(text, self._headers[column], label)
                    cells.append(Cell(row, column, start, text, figure))
                start += len(text) + 1
            self._cells[row] = cells
        return self._cells[row]

    def rows_with(self, column: int, text: str) -> list[int]:
        """Gives the rows that have these digits and letters in a column."""
        if column not in self._by_value:
            rows = defaultdict(list)
            for row in self.rows:
                rows[_bare("".join(self._sentences[row].text.split("\t")[column : column + 1]))].append(row)
            self._by_value[column] = dict(rows)
        return self._by_value[column].get(_bare(text), [])

    def _figure(self, text: str, header: Words, label: Words) -> Figure | None:
        figures = read_figures(text, self.language) if len(text) < 40 else []
        if len(figures) != 1 or re.search(r"\w\w", text[: figures[0].start] + text[figures[0].end :]):
            return None
        figure = figures[0]
        if figure.scale == 1 and (scales := header.markers("scale")):
            size = float(scales[0].value)
            figure = replace(
                figure, value=figure.value * size, step=figure.step * size, slack=figure.slack * size
            )
        # "Year" heads a column of dates, and "in" is seldom inches.
        units = [
            marker.value
            for marker in header.markers("unit")
            if not marker.value.startswith("duration")
            and header.keys[marker.first] not in header.lexicon.function_words
        ]
        shares = [marker.value for marker in label.markers("unit") if marker.value == "percent"]
        return replace(figure, unit=figure.unit or next(iter(shares + units), None))


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
