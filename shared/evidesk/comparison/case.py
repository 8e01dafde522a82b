"""One statement beside its passage: what every check reads, and where it reports."""

from collections.abc import Sequence
from functools import cached_property

from evidesk.comparison.discourse import antecedents, facts_in
from evidesk.comparison.figures import Figure
from evidesk.comparison.parsed import Parsed
from evidesk.comparison.pile import Pile
from evidesk.comparison.quotes import quotes_in
from evidesk.comparison.records import Gloss, Kind, Reason, Statement
from evidesk.comparison.tables import Cell
from evidesk.comparison.words import Span, Words


class Case:
    def __init__(self, statement: Statement, pile: Pile, passage: Sequence[int]) -> None:
        self.text = Parsed(statement.text, statement.language)
        self.before = [Parsed(text, statement.language) for text in statement.before[-5:]]
        self.pile = pile
        self.passage = list(dict.fromkeys(passage))
        self.reasons: list[Reason] = []
        self.glosses: list[Gloss] = []
        self.signals: dict[str, float] = {}
        self._closeness: dict[tuple[int, Span | None], float] = {}

    @cached_property
    def leaned_on(self) -> list[Parsed]:
        return [self.before[at] for at in antecedents(self.text, self.before)]

    @cached_property
    def facts(self) -> list[Span]:
        return facts_in(self.text)

    @cached_property
    def quotes(self) -> list[Span]:
        """The statement's quotations, with one that an earlier sentence opened."""
        is_open = False
        for text in self.before:
            is_open = quotes_in(text, is_open=is_open)[1]
        return quotes_in(self.text, is_open=is_open)[0]

    @cached_property
    def prose(self) -> list[int]:
        """The passage without its rows of tables."""
        return [at for at in self.passage if not self.pile.sentences[at].columns]

    @cached_property
    def nearby(self) -> list[int]:
        """The passage, and then the neighbours of its prose."""
        neighbours = (each for at in self.prose for each in self.pile.around(at, 2, 1))
        return list(
            dict.fromkeys([*self.passage, *(at for at in neighbours if not self.pile.sentences[at].columns)])
        )

    @cached_property
    def headings(self) -> list[Parsed]:
        """The passage's titles, speakers and column headers."""
        sentences = (self.pile.sentences[at] for at in self.passage)
        texts = {
            (text, each.language): None
            for each in sentences
            for text in (each.title, each.speaker, "\t".join(each.columns or ()))
        }
        return [Parsed(text, language) for text, language in texts if text]

    def is_aside(self, at: int) -> bool:
        """Tells whether a sentence is from another source than the best, and has little of the statement."""
        sentences = self.pile.sentences
        is_other = bool(self.prose) and sentences[at].source != sentences[self.prose[0]].source
        return is_other and self.closeness(at) < 0.4

    def closeness(self, at: int, span: Span | None = None) -> float:
        """Gives the share of the statement's words that a sentence has, or of the fact around `span`.

        The words of `span` itself don't count, since they are what may differ.
        """
        if (at, span) not in self._closeness:
            stems = set(self.text.stems)
            if span:
                fact = next((fact for fact in self.facts if fact.overlaps(span)), None)
                stems = (set(self.text.stems_in(fact)) if fact else stems) - set(self.text.stems_in(span))
            sentence = self.pile.sentences[at]
            speaker = (
                {word.stem for word in Words(sentence.speaker, sentence.language).words}
                if sentence.speaker
                else set()
            )
            shared = len(stems & self.pile.parsed(at).stems) + len(
                (stems & speaker) - self.pile.parsed(at).stems
            )
            self._closeness[at, span] = shared / max(len(stems), 1)
        return self._closeness[at, span]

    def affinity(self, span: Span, at: int, other: Span) -> float:
        """Measures how far two spans stand among the same words. One shared neighbour gives about 1."""
        source = self.pile.parsed(at)
        ours, theirs = self.text.surroundings(span), source.surroundings(other)
        shared = sum(min(weight, theirs.get(stem, 0)) for stem, weight in ours.items())
        same_left = (
            span.first and other.first and self.text.keys[span.first - 1] == source.keys[other.first - 1]
        )
        same_right = self.text.joined(span.last) and source.keys[other.last : other.last + 1] == (
            self.text.keys[span.last],
        )
        return shared + 0.3 * (bool(same_left) + same_right)

    def signal(self, name: str, value: float = 1.0) -> None:
        """Keeps the highest value given."""
        self.signals[name] = max(self.signals.get(name, 0.0), min(value, 1.0))

    def tally(self, name: str, of: int) -> None:
        """Counts one more towards a share."""
        self.signals[name] = min(self.signals.get(name, 0.0) + 1 / of, 1.0)

    def bears_out(self, figure: Figure, at: int, other: Figure | Cell, form: str = "{}") -> None:
        """Notes the source's figure that a right one comes from. `form` says how: "a rise of {}"."""
        bound = self.text.ending(figure.bound, figure.first) if figure.bound else None
        said = self.text.written(Span((bound or figure).first, figure.last))
        self.glosses.append(Gloss(at, *self._place(at, other), form.format(said)))

    def _place(self, at: int, other: Span | Cell) -> tuple[int, int, int | None]:
        """Gives where some words start and end in a sentence, and their column if it is a row."""
        if isinstance(other, Cell):
            start, end = other.start, other.start + len(other.text)
        else:
            start, end = self.pile.parsed(at).offsets(other)
        sentence = self.pile.sentences[at]
        return start, end, sentence.text.count("\t", 0, start) if sentence.columns else None

    def is_marked(self, span: Span) -> bool:
        start, end = self.text.offsets(span)
        return any(reason.start < end and start < reason.end for reason in self.reasons)

    def differs(
        self, kind: Kind, span: Span, line: str, at: int, other: Span | Cell, signal: str = ""
    ) -> None:
        """Reports a difference, unless those words already have one."""
        # "It is not in Paris" is no claim that it is.
        clause = self.text.words[span.first].clause
        denials = (each for each in self.text.negations if self.text.words[each.first].clause == clause)
        is_denied = any(0 <= span.first - each.last <= 2 for each in denials)
        if (
            is_denied
            and signal != "name_misspelt"
            and kind in ("figure", "date", "name")
            and not self.pile.parsed(at).negations
        ):
            return
        self.signal(signal or f"{kind}_differs")
        if not self.is_marked(span):
            start, end, cell = self._place(at, other)
            self.reasons.append(Reason(kind, *self.text.offsets(span), line, at, start, end, cell))

    def remark(self, kind: Kind, span: Span, line: str) -> None:
        """Reports words that differ from no sentence: they are in no source, or contradict the statement."""
        if not self.is_marked(span):
            self.reasons.append(Reason(kind, *self.text.offsets(span), line))
