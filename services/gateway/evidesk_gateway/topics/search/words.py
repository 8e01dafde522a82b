"""Finds sentences by their words. A table's row is read together with its headers."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, func, or_, select, tuple_
from sqlalchemy.orm import Session

from evidesk.storage.full_text import Phrase, Wanted, matching
from evidesk.storage.tables import Header, Sentence

SourceAndIndex = tuple[int, int]
"""A source's id and a sentence's index."""

_TABLES_A_QUERY = 5_000


def places_with(
    session: Session, wanted: Wanted, sources: Select[int], limit: int, *, newest_first: bool
) -> list[SourceAndIndex]:
    ids = sources.subquery().c[0]
    lowest, highest = session.execute(select(func.min(ids), func.max(ids))).one()
    if not wanted or lowest is None:
        return []
    # Adding 0 keeps SQLite from walking every sentence of these sources in place of the index.
    narrowings: list[tuple[Wanted, ColumnElement[bool]]] = [(wanted, (Sentence.source_id + 0).in_(sources))]
    for rest, tables in _tables_by_rest(session, wanted, sources).items():
        for first in range(0, len(tables), _TABLES_A_QUERY):
            some = tables[first : first + _TABLES_A_QUERY]
            in_table: ColumnElement[bool] = tuple_(Sentence.source_id + 0, Sentence.header).in_(some)
            if not all(rest):  # The headers have all of it, so every row is found, without the index.
                in_table &= Sentence.source_id.in_({source_id for source_id, _ in some})
            narrowings.append((rest, in_table))
    found: set[SourceAndIndex] = set()
    for rest, condition in narrowings:
        query = select(Sentence.source_id, Sentence.index).where(condition)
        if all(rest):
            query = matching(session, query, rest, range(lowest, highest + 1), newest_first=newest_first)
        else:
            query = query.order_by(
                Sentence.source_id.desc() if newest_first else Sentence.source_id, Sentence.index
            )
        found.update((source_id, index) for source_id, index in session.execute(query.limit(limit)))
    return sorted(found, key=lambda place: (-place[0] if newest_first else place[0], place[1]))[:limit]


def _tables_by_rest(
    session: Session, wanted: Wanted, sources: Select[int]
) -> dict[Wanted, list[SourceAndIndex]]:
    """The tables whose headers have part of the query, by what their rows must have for the rest."""
    needles = {phrase.needle for phrases in wanted for phrase in phrases}
    if any(_is_percentage(phrase) for phrases in wanted for phrase in phrases):
        needles.add(" percent ")
    headers = select(Header.source_id, Header.number, Header.search_terms).where(
        Header.source_id.in_(sources),
        or_(*(Header.search_terms.contains(each, autoescape=True) for each in needles)),
    )
    tables: dict[Wanted, list[SourceAndIndex]] = defaultdict(list)
    for source_id, number, terms in session.execute(headers):
        tables[tuple(_rest(phrases, terms) for phrases in wanted)].append((source_id, number))
    return dict(tables)


def _rest(phrases: Sequence[Phrase], header: str) -> tuple[Phrase, ...]:
    """Under a header such as "Change (%)", a cell of 12 is 12%."""
    return tuple(
        Phrase(phrase.terms[:1]) if _is_percentage(phrase) and " percent " in header else phrase
        for phrase in phrases
        if phrase.needle not in header
    )


def _is_percentage(phrase: Phrase) -> bool:
    return phrase.terms[1:] == ("percent",)
