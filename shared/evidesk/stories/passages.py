"""The text of findings' passages, and of the sentences around them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Header, Sentence

_INDEXES_A_QUERY = 5_000


class Line(NamedTuple):
    text: str
    speaker: str | None
    page: int | None
    warning: str | None
    columns: list[str] | None


def lines_around(
    session: Session, places: Iterable[tuple[int, int]], reach: int
) -> dict[tuple[int, int], Line]:
    """Gives the sentences within `reach` of each place, by their source's id and their index."""
    wanted: defaultdict[int, set[int]] = defaultdict(set)
    for source_id, index in places:
        wanted[source_id].update(range(index - reach, index + reach + 1))
    stored = select(Header.source_id, Header.number, Header.columns).where(Header.source_id.in_(wanted))
    headers: dict[tuple[int, int | None], list[str]] = {
        (source_id, number): columns for source_id, number, columns in session.execute(stored)
    }
    fields = select(
        Sentence.index, Sentence.header, Sentence.text, Sentence.speaker, Sentence.page, Sentence.warning
    )
    lines = {}
    for source_id, own in wanted.items():
        indexes = sorted(own)
        for first in range(0, len(indexes), _INDEXES_A_QUERY):
            some = Sentence.index.in_(indexes[first : first + _INDEXES_A_QUERY])
            rows = session.connection().execute(fields.where(Sentence.source_id == source_id, some))
            for index, header, text, speaker, page, warning in rows:
                lines[source_id, index] = Line(text, speaker, page, warning, headers.get((source_id, header)))
    return lines
