"""Filling in a new query from a sentence's finding."""

from itertools import groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Source
from evidesk.text.rows import with_headers
from evidesk_gateway.sources.documents.service import shown_title
from evidesk_gateway.stories.findings.schemas import FindingPassage, FindingView
from evidesk_gateway.stories.queries.schemas import ProposedChange, QueryStart, SourcePassage

_NOT_FOUND = "I can't find this in the sources. Where is it from?"
# For these, the source's words can stand in the place of the draft's.
_REPLACEABLE = ("quote", "name", "figure", "date", "table")
_MOST_QUOTES = 2
_LONGEST_QUOTE = 600


def start_from(session: Session, story_id: int, found: FindingView) -> QueryStart:
    """Gives nothing of a confidential source, since what is filled in is easily sent unread."""
    if found.finding == "not_found" and not found.reasons:
        return QueryStart(text=_NOT_FOUND)
    if found.finding in (None, "agrees", "nothing_to_check"):
        return QueryStart()
    # The model's doubt about the meaning is a hint for the checker, and tells the writer nothing.
    lines = [reason.text.rstrip(".") + "." for reason in found.reasons if reason.kind != "meaning"]
    secret = session.scalars(select(Source).filter_by(story_id=story_id, confidential=True)).all()
    used = {each.source_id for each in found.passages}
    if any(source.id in used or shown_title(source) in " ".join(lines) for source in secret):
        return QueryStart(withheld=True)
    ranked = sorted(found.passages, key=lambda each: (not each.marks, not each.deciding))
    if not ranked or found.finding == "not_found":
        return QueryStart(text=" ".join([*lines, _NOT_FOUND]))
    quoted = [ranked[0], *(each for each in ranked[1:] if each.marks or each.key_cells)][:_MOST_QUOTES]
    quotes = [f"{name}: {' '.join(map(_quoted, own))}" for name, own in groupby(quoted, key=_name)]
    return QueryStart(
        text="\n".join(filter(None, [" ".join(lines), *quotes])),
        change=_change(found),
        passage=SourcePassage(source_id=quoted[0].source_id, index=quoted[0].index),
    )


def _name(passage: FindingPassage) -> str:
    return passage.title + (f", page {passage.page}" if passage.page else "")


def _quoted(passage: FindingPassage) -> str:
    kept = passage.key_cells
    cells = (cell if at in kept or not kept else "" for at, cell in enumerate(passage.text.split("\t")))
    words = " ".join(with_headers("\t".join(cells), passage.columns).split())
    words = words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE].rpartition(' ')[0]} …"
    return f"“{words}” {passage.warning or ''}".strip()


def _change(found: FindingView) -> ProposedChange | None:
    """Only where one stretch of the draft differs from one stretch of a source."""
    if len(found.reasons) != 1 or (reason := found.reasons[0]).kind not in _REPLACEABLE:
        return None
    # A figure from the wrong row is marked there too.
    marked = {
        " ".join(each.text[mark.start : mark.end].split()) for each in found.passages for mark in each.marks
    } - {found.text[reason.start : reason.end]}
    if len(marked) != 1 or len(words := marked.pop()) > _LONGEST_QUOTE:
        return None
    return ProposedChange(start=reason.start, end=reason.end, text=words)
