"""The index of sentences' terms: FTS5 on SQLite, kept by triggers, and GIN on PostgreSQL.

It is made by a migration and is no part of a backup. A migration that rebuilds `sentences` on SQLite has to
make its triggers again.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    and_,
    cast,
    column,
    func,
    literal_column,
    or_,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from evidesk.storage.tables import Sentence

INDEX = "sentence_index"

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])

# On SQLite an entry's number is its source's id times this, plus its sentence's index.
_SOURCE_STEP = 65536
_ENTRIES = table(INDEX, column("rowid", Integer), column("terms"))
_VECTOR = "array_to_tsvector(string_to_array(btrim(sentences.search_terms), ' '))"
_PAGES_A_MERGE = 100


@dataclass(frozen=True)
class Phrase:
    """Terms in a row. If it is a prefix, its one term may go on."""

    terms: tuple[str, ...]
    is_prefix: bool = False
    digits: int = 0
    """If set, the prefix is that of a number with this many digits before its point."""
    others: tuple["Phrase", ...] = ()
    """Any of these will do in its place."""

    @property
    def pattern(self) -> str:
        """Matches stored terms that have this phrase or one of its others, in Python and in PostgreSQL."""
        rest = f"[0-9]{{{self.digits - len(self.terms[0])}}}[ .]" if self.digits else ""
        return "|".join([self.needle.replace(".", "[.]") + rest, *(other.pattern for other in self.others)])

    @property
    def needle(self) -> str:
        """What stored terms contain if they have this phrase."""
        return f" {' '.join(self.terms)}{'' if self.is_prefix else ' '}"


Wanted = Sequence[Sequence[Phrase]]
"""Alternatives, of which a sentence must have every phrase of one."""


def is_part_of_index(name: str | None) -> bool:
    return name is not None and name.startswith(INDEX)


def matching(
    session: Session, sentences: Query, wanted: Wanted, sources: range, *, newest_first: bool
) -> Query:
    """Narrows a query on `Sentence`, whose sources' ids lie in a range, and puts it in order of place."""
    if any(phrase.others for phrases in wanted for phrase in phrases):
        # Neither index knows a term's length.
        has = Sentence.search_terms.regexp_match
        sentences = sentences.where(
            or_(*(and_(*(has(each.pattern) for each in phrases)) for phrases in wanted))
        )
    if session.get_bind().dialect.name == "sqlite":
        entry = _ENTRIES.c.rowid
        expression = " OR ".join(f"({' AND '.join(map(_in_fts5, phrases))})" for phrases in wanted)
        # Stated for the sentence alone, so that SQLite starts from the index and stops at the limit.
        is_its = and_(Sentence.source_id == entry // _SOURCE_STEP, Sentence.index == entry % _SOURCE_STEP)
        in_range = entry.between(sources.start * _SOURCE_STEP, sources.stop * _SOURCE_STEP)
        found = sentences.where(is_its, in_range, _ENTRIES.c.terms.match(expression))
        return found.order_by(entry.desc() if newest_first else entry)
    # This index knows no positions, so a phrase's order is checked in the row.
    found = sentences.where(or_(*map(_in_gin, wanted)))
    place = (Sentence.source_id, Sentence.index)
    return found.order_by(*(each.desc() if newest_first else each for each in place))


def drop_deleted_terms(write: Callable[[], AbstractContextManager[Session]]) -> None:
    """FTS5 only marks what is deleted. This merges it away, in steps that hold the write lock briefly."""
    merge = text(f"INSERT INTO {INDEX} ({INDEX}, rank) VALUES ('merge', :pages)")
    pages = -_PAGES_A_MERGE  # Negative the first time, which takes in every segment.
    while True:
        with write() as session:
            before = session.scalars(text("SELECT total_changes()")).one()
            session.execute(merge, {"pages": pages})
            if session.scalars(text("SELECT total_changes()")).one() - before < 2:
                return
        pages = _PAGES_A_MERGE


def _in_fts5(phrase: Phrase) -> str:
    choices = (
        f'"{" ".join(each.terms)}"{"*" if each.is_prefix else ""}' for each in (phrase, *phrase.others)
    )
    return f"({' OR '.join(choices)})"


def _in_tsquery(phrase: Phrase) -> str:
    choices = (
        " & ".join(f"'{term}'{':*' if each.is_prefix else ''}" for term in each.terms)
        for each in (phrase, *phrase.others)
    )
    return f"({' | '.join(choices)})"


def _in_gin(phrases: Sequence[Phrase]) -> ColumnElement[bool]:
    terms = " & ".join(map(_in_tsquery, phrases))
    in_order = [
        func.strpos(Sentence.search_terms, each.needle) > 0 for each in phrases if len(each.terms) > 1
    ]
    return and_(literal_column(_VECTOR).bool_op("@@")(cast(terms, TSQUERY)), *in_order)
