"""The words and groupings that the HTML and Markdown reports have in common."""

from collections.abc import Sequence
from datetime import datetime

from evidesk.text.direction import isolated
from evidesk_gateway.record.editions.schemas import EditionView
from evidesk_gateway.record.evidence.schemas import Board, Passage, Signed, SourceView, Vote
from evidesk_gateway.record.reviews.schemas import VerdictView


def sections(board: Board) -> dict[str, list[Passage]]:
    """The report's passages under their headings, without the headings that have none."""
    titles = ("Supports", "Contradicts", "Checkers disagree on the stance", "No stance given")
    found: dict[str, list[Passage]] = {title: [] for title in titles}
    for passage in board.passages:
        unclear = titles[2] if any(vote.stance for vote in _counted(passage)) else titles[3]
        found[passage.stance.capitalize() if passage.stance else unclear].append(passage)
    found |= {"Context": board.context, "Where the claim is repeated": board.repeats}
    return {title: passages for title, passages in found.items() if passages}


def _counted(passage: Passage) -> list[Vote]:
    return [vote for vote in passage.votes if vote.wording == passage.wording]


def sources(board: Board) -> dict[int, SourceView]:
    return {source.id: source for source in board.sources}


def withdrawn(board: Board) -> list[tuple[SourceView, list[Passage]]]:
    """Each withdrawn source, with what had been marked in it."""
    found: dict[int, list[Passage]] = {source.id: [] for source in board.sources if source.withdrawn}
    for passage in board.withdrawn:
        found.get(passage.document_id, []).append(passage)
    return [(source, found[source.id]) for source in board.sources if source.withdrawn]


def no_evidence(board: Board) -> str:
    but = ", other than in withdrawn sources" if board.withdrawn else ""
    return f"No sentence has been accepted as evidence{but}."


def corrected(old: EditionView, new: EditionView) -> str:
    claim = "" if old.claim == new.claim else f" “{isolated(old.claim)}”"
    return f"Edition {old.number} of {day(old.approved_at)} rated the claim{claim} as {isolated(old.rating)}."


def heading(board: Board, editions: Sequence[EditionView]) -> str:
    if editions:
        return f"Fact check, edition {editions[-1].number}, {moment(editions[-1].approved_at)}"
    whose = "the team’s" if board.scope == "team" else "one checker’s"
    return f"Evidence report of {whose} work, {moment(board.made_at)}. This is not an approved edition."


def authorship(verdict: VerdictView) -> str:
    confirmed = f", confirmed by {isolated(verdict.confirmed_by)}" if verdict.confirmed_by else ""
    return f"Written by {isolated(verdict.by)}{confirmed}."


def approval(edition: EditionView) -> str:
    if edition.approved_by == edition.submitted_by:
        return f"Approved by {isolated(edition.approved_by)}, whose own work it is. Nobody else reviewed it."
    own = ", who also wrote the verdict" if edition.own_work else ""
    return f"Submitted by {isolated(edition.submitted_by)}. Approved by {isolated(edition.approved_by)}{own}."


def said(board: Board) -> str:
    """Who made the claim, and when."""
    parts = [board.speaker and f"Speaker: {isolated(board.speaker)}", board.date and f"Date: {board.date}"]
    return " · ".join(filter(None, parts))


def unlisted(board: Board) -> str:
    return f"Sources of its story that it doesn't quote are not listed: {board.unlisted_sources}."


def withdrawn_since(board: Board) -> str:
    return f"Quotes left out, since their source was withdrawn after approval: {board.withdrawn_since}."


def unknown_past(board: Board) -> str:
    if board.history_since is None:
        return ""
    return (
        f"This check was begun before {day(board.history_since)}, when Evidesk kept no history. "
        "Whether its claim, sources or labels changed before then is unknown."
    )


def outdated(work: Signed | VerdictView) -> str:
    earlier = f" (“{isolated(work.made_for)}”)" if work.made_for else ""
    return f"Made for an earlier wording of the claim{earlier}, and not confirmed." if work.outdated else ""


def rating(verdict: VerdictView) -> str:
    return f"{isolated(verdict.rating)}, for an earlier wording" if verdict.outdated else verdict.rating


def cautions(passage: Passage) -> list[str]:
    stale = [outdated(vote) for vote in _counted(passage)]
    return list(
        dict.fromkeys(
            filter(None, [passage.warning, *stale, "Checkers disagree." if passage.disputed else ""])
        )
    )


def name(work: Signed) -> str:
    return isolated(work.checker) + (" (has left the team)" if work.left else "")


def vote(vote: Vote) -> str:
    kinds = {
        vote.stance or "evidence": vote.evidence,
        "repeats the claim": vote.repeats,
        "context": vote.context,
    }
    judgement = ", ".join(kind for kind, holds in kinds.items() if holds) or "not evidence"
    return f"{name(vote)}: {judgement}{' (earlier wording)' if vote.outdated else ''}"


def details(source: SourceView, passage: Passage | None = None) -> str:
    speaker = passage.sentences[0].speaker if passage else None
    parts = [
        source.author,
        source.publisher,
        source.date,
        passage.place if passage else None,
        speaker and f"said by {isolated(speaker)}",
    ]
    return ", ".join(isolated(part) for part in parts if part)


def provenance(source: SourceView) -> str:
    if source.confidential:
        return "Confidential." if source.origin == "unknown" else f"Confidential. {_arrival(source)}"
    return _arrival(source)


def _arrival(source: SourceView) -> str:
    """How it came. Only what Evidesk fetched itself is known to be what its address served."""
    by = f" by {isolated(source.added_by)}" if source.added_by else ""
    when = f" on {day(source.retrieved_at)}" if source.retrieved_at else ""
    if source.origin == "unknown":
        return f"Added{when}. How, and by whom, is unknown."
    if source.origin == "fetched":
        address = "its address" if source.fetched_from in (None, source.url) else source.fetched_from
        return (
            f"Fetched from {isolated(address or '')}{when}. Added{by}."
            if when
            else f"Not fetched. Added{by}."
        )
    unchecked = " Evidesk did not check it against its address." if source.url else ""
    return f"{source.origin.capitalize()}{by}{when}.{unchecked}"


def standing(source: SourceView) -> str:
    """How far the report's checkers are with it, whoever exports the report."""
    if source.withdrawn:
        return "Withdrawn"
    if source.status == "failed":
        return f"Failed: {isolated(source.error or '')}"
    readers = {
        "Read": [name for name in source.finished_by if name not in source.finished_earlier_by],
        "Read for an earlier wording of the claim": source.finished_earlier_by,
        "Partly read": source.begun_by,
        "Set aside": source.set_aside_by,
    }
    states = [f"{state} by {', '.join(map(isolated, names))}" for state, names in readers.items() if names]
    return ". ".join(filter(None, [*(states or ["Unread"]), source.warning]))


def withdrawal(source: SourceView) -> str:
    when = f" on {day(source.withdrawn_at)}" if source.withdrawn_at else ""
    return f"Withdrawn by {isolated(source.withdrawn_by or '')}{when}: {isolated(source.withdrawn or '')}"


def in_context(passage: Passage) -> tuple[str, str]:
    """What stands before and after the quote, with the space that parts it from whole sentences."""
    before = passage.before + " " if passage.before and not passage.lead else passage.before
    return before, " " + passage.after if passage.after and not passage.trail else passage.after


def cells(passage: Passage) -> list[tuple[str, str, str]]:
    """Each cell of a table row, as what stands before the quote, in it and after it."""
    if passage.cell is None:
        return [("", cell, "") for cell in passage.quote.split("\t")]
    *earlier, lead = passage.lead.split("\t")
    trail, *later = passage.trail.split("\t")
    return [
        *((cell, "", "") for cell in earlier),
        (lead, passage.quote, trail),
        *((cell, "", "") for cell in later),
    ]


def day(at: datetime) -> str:
    return at.date().isoformat()


def moment(at: datetime) -> str:
    return at.strftime("%Y-%m-%d %H:%M UTC")
