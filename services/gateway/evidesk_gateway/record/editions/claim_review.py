"""An edition as schema.org's ClaimReview, in JSON-LD."""

from collections.abc import Sequence
from typing import Any

from evidesk_gateway.record.editions.schemas import EditionView
from evidesk_gateway.record.evidence.schemas import Board, SourceView


def claim_review(board: Board, editions: Sequence[EditionView], ranked: Sequence[str]) -> dict[str, Any]:
    """Describes the last of `editions`. The publisher adds `url`, which only they know.

    It takes a `shared_board`, whose addresses are all public, and leaves out the sources that have none.
    """
    linked = [source for source in board.sources if source.url or source.archive_url]
    edition = editions[-1]
    cited = {passage.document_id for passage in board.passages}
    repeating = {
        passage.document_id
        for passage in (*board.passages, *board.repeats)
        if any(vote.repeats and not vote.outdated for vote in passage.votes)
    }
    claim = _thing(
        "Claim",
        # No type, since a speaker may be a person or an organisation.
        author=board.speaker and {"name": board.speaker},
        datePublished=board.date,
        firstAppearance=board.url and _thing("CreativeWork", url=board.url),
        appearance=[_work(source) for source in linked if source.id in repeating],
    )
    return {"@context": "https://schema.org"} | _thing(
        "ClaimReview",
        claimReviewed=edition.claim,
        itemReviewed=claim,
        reviewRating=_rating(edition, ranked),
        author=_thing("Person", name=edition.submitted_by),
        editor=_thing("Person", name=edition.approved_by),
        datePublished=_day(editions[0]),
        dateModified=_day(edition),
        version=edition.number,
        correction=[
            _thing("CorrectionComment", text=each.correction, datePublished=_day(each))
            for each in editions[1:]
        ],
        citation=[_work(source) for source in linked if source.id in cited],
    )


def _rating(edition: EditionView, ranked: Sequence[str]) -> dict[str, Any]:
    """`ranked` is best first. A rating outside it, such as Unproven, gets no number."""
    values = {name.casefold(): value for value, name in enumerate(reversed(ranked), 1)}
    value = values.get(edition.rating.casefold())
    numbers = {"ratingValue": value, "bestRating": len(ranked), "worstRating": 1} if value else {}
    return _thing("Rating", alternateName=edition.rating, ratingExplanation=edition.summary, **numbers)


def _work(source: SourceView) -> dict[str, Any]:
    return _thing("CreativeWork", name=source.title, url=source.url, archivedAt=source.archive_url)


def _thing(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}


def _day(edition: EditionView) -> str:
    return edition.approved_at.date().isoformat()
