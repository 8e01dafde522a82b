"""Exact comparisons of a statement with its sources: pure text, with no model and no storage."""

from collections.abc import Sequence

from evidesk.comparison.case import Case
from evidesk.comparison.checks.agreement import Fit, fit
from evidesk.comparison.checks.dates import check_dates
from evidesk.comparison.checks.figures import check_figures
from evidesk.comparison.checks.names import check_names
from evidesk.comparison.checks.quotes import check_quotes, is_speech, locate, quoted_parts
from evidesk.comparison.checks.speakers import check_speaker
from evidesk.comparison.checks.strength import check_strength
from evidesk.comparison.checks.tables import rows_named
from evidesk.comparison.discourse import antecedents, facts_in
from evidesk.comparison.parsed import Parsed
from evidesk.comparison.pile import Pile
from evidesk.comparison.records import Comparison, Kind, Reason, SourceSentence, Statement

__all__ = [
    "SIGNALS",
    "Comparison",
    "Kind",
    "Pile",
    "Reason",
    "SourceSentence",
    "Statement",
    "candidates",
    "compare",
    "figures_held",
    "leans_on",
    "split_facts",
]

LONGEST_STATEMENT = 2_000
"""A longer one isn't compared, since the work grows with the square of its figures."""

DIFFERENCES = (
    "quote_differs",
    "speaker_differs",
    "figure_differs",
    "figure_misplaced",
    "table_differs",
    "arithmetic_differs",
    "date_differs",
    "date_misplaced",
    "name_differs",
    "name_misspelt",
    "title_differs",
    "hedge_differs",
    "cause_differs",
    "quantifier_differs",
    "direction_differs",
    "negation_differs",
)
"""Each is 1 where a reason says what the source has instead."""
ABSENCES = ("quote_missing", "figure_missing", "date_missing", "name_missing", "name_outside_passage")
HINTS = (
    "figure_rival",
    "figure_loose",
    "name_rival",
    "hedge_dropped",
    "cause_added",
    "source_doubts",
    "surer_than_source",
    "direction_near",
    "negation_near",
)
"""Graded signs of a difference, mostly too weak for a reason."""
AGREEMENTS = (
    "quote_agrees",
    "quote_covers",
    "speaker_agrees",
    "figure_agrees",
    "table_agrees",
    "arithmetic_agrees",
    "date_agrees",
    "name_agrees",
    "title_agrees",
    "direction_agrees",
)
SIGNALS: tuple[str, ...] = ("any_differs", *DIFFERENCES, *ABSENCES, *HINTS, *AGREEMENTS)


def compare(statement: Statement, pile: Pile, passage: Sequence[int]) -> Comparison:
    """Compares a statement with the pile's sentences at `passage`, best first. Gives all of `SIGNALS`.

    Reasons that say what the source has come before those that only miss something.
    """
    signals = dict.fromkeys(SIGNALS, 0.0)
    if len(statement.text) > LONGEST_STATEMENT:
        return Comparison([], signals)
    case = Case(statement, pile, passage)
    # Words get one reason, from the first check that marks them.
    check_speaker(case, check_quotes(case))
    check_figures(case)
    check_dates(case)
    check_names(case)
    check_strength(case)
    signals |= case.signals
    signals["any_differs"] = max(signals[name] for name in DIFFERENCES)
    reasons = sorted(case.reasons, key=lambda reason: not reason.is_difference)
    return Comparison(reasons, signals, case.glosses)


def candidates(statement: Statement, pile: Pile) -> list[int]:
    """Gives the sentences that hold the statement's quotes, then the rows that it names, best first."""
    if len(statement.text) > LONGEST_STATEMENT:
        return []
    case = Case(statement, pile, [])
    # A word or a title in quotation marks may be in many sentences.
    parts = [part for part in quoted_parts(case) if is_speech(case, part)]
    quoted = [at for part in parts for match in locate(case, part)[:1] for at in match.sentences]
    return list(dict.fromkeys([*quoted, *rows_named(case)]))


def figures_held(statement: Statement, pile: Pile, places: Sequence[int]) -> list[float]:
    """Gives, for each sentence, the share of the statement's figures that it has in any form."""
    text = Parsed(statement.text[:LONGEST_STATEMENT], statement.language)
    figures = [each for each in text.figures if not each.is_weak and (each.is_precise or each.unit)]
    return [
        sum(any(fit(ours, theirs) >= Fit.ROUNDED for theirs in pile.parsed(at).figures) for ours in figures)
        / len(figures)
        if figures and not pile.sentences[at].columns
        else 0
        for at in places
    ]


def leans_on(statement: Statement) -> list[int]:
    """Gives the indices in `statement.before` of the sentences that it needs in order to be understood."""
    before = [Parsed(text, statement.language) for text in statement.before]
    return antecedents(Parsed(statement.text, statement.language), before)


def split_facts(statement: Statement) -> list[tuple[int, int]]:
    """Gives the span of each fact that the statement joins, or one span for all of it."""
    text = Parsed(statement.text, statement.language)
    facts = facts_in(text)
    return [text.offsets(fact) for fact in facts] if len(facts) > 1 else [(0, len(statement.text))]
