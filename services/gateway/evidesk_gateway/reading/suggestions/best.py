"""The best passages of one topic, or of all the topics in a story."""

from collections.abc import Collection, Sequence

from evidesk.learning.predictor_schemas import Ranking, RankingRequest, strength_of, threshold_at
from evidesk.storage.tables import Member
from evidesk_gateway.core.access import is_still_member
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.suggestions.differences import differences_at
from evidesk_gateway.reading.suggestions.schemas import Best, BestSentences
from evidesk_gateway.reading.suggestions.service import describe
from evidesk_gateway.reading.suggestions.stances import suggested_stances


def best_passages(
    gateway: Context, members: Sequence[Member], limit: int, without: Collection[int] = ()
) -> dict[int, BestSentences]:
    """Gives each member's best undecided sentences by topic id, in one call to the predictor.

    The sources in `without` count for nothing. Call it with no session open. With the predictor down,
    each topic is `searching` and has a notice.
    """
    asked = RankingRequest(sentences=limit, without_sources=list(without))
    rankings = gateway.predictor.rankings(members, asked)
    return {member.topic_id: passages(gateway, member, rankings[member.id]) for member in members}


def passages(gateway: Context, member: Member, ranking: Ranking) -> BestSentences:
    """Gives a ranking's sentences their text, strength, stance and differences."""
    hits = [*ranking.best, *ranking.repeats]
    threshold = threshold_at(member.suggestion_level, ranking.threshold)
    suggested = {
        (hit.document_id, hit.index): hit.score for hit in hits if hit.score >= threshold and not hit.repeats
    }
    judged = suggested_stances(gateway, member.topic, suggested)
    scores = {(hit.document_id, hit.index): hit.score for hit in hits}
    differences = differences_at(gateway, member.topic.claim, scores)
    with gateway.database.read() as session:
        places = [*hits, *(duplicate for hit in hits for duplicate in hit.duplicates)]
        described = describe(session, places) if places and is_still_member(session, member) else []
    found = {(each.document_id, each.index): each for each in described}
    items = {
        place: Best.of(
            found[place],
            suggested=place in suggested,
            strength=strength_of(hit.score),
            repeats=hit.repeats,
            stance=judged.stances.get(place),
            differences=differences.get(place, []),
            duplicates=[
                found[key] for each in hit.duplicates if (key := (each.document_id, each.index)) in found
            ],
        )
        for hit in hits
        if (place := (hit.document_id, hit.index)) in found
    }
    apart = {(hit.document_id, hit.index) for hit in ranking.repeats}
    return BestSentences.of(
        ranking,
        items=[item for place, item in items.items() if place not in apart],
        repeats=[item for place, item in items.items() if place in apart],
        download=ranking.download or judged.download,
        stances_pending=judged.stances_pending,
        stances_notice=judged.stances_notice,
        next=None,
    )
