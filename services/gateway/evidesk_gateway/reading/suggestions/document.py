"""One document's suggestions."""

from evidesk.learning.predictor_schemas import Scores, strength_of, threshold_at
from evidesk.storage.tables import Document, Member
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.suggestions.differences import differences_at
from evidesk_gateway.reading.suggestions.schemas import Suggestion, Suggestions
from evidesk_gateway.reading.suggestions.stances import suggested_stances


def suggestions_of(
    gateway: Context, member: Member, document: Document, answer: Scores, *, marked: bool = False
) -> Suggestions:
    """`marked` leaves out the sentences that are neither suggested nor repeats."""
    threshold, repeats = threshold_at(member.suggestion_level, answer.threshold), set(answer.repeats)
    sentences: dict[int, Suggestion] = {
        index: {
            "index": index,
            "score": score,
            "suggested": score >= threshold and index not in repeats,
            "strength": strength_of(score),
            "repeats": index in repeats,
            "stance": None,
            "differences": [],
        }
        for index, score in enumerate(answer.scores or [0.0] * document.source.sentence_count)
        if not marked or score >= threshold or index in repeats
    }
    suggested = {
        (document.id, index): each["score"] for index, each in sentences.items() if each["suggested"]
    }
    judged = suggested_stances(gateway, member.topic, suggested)
    for (_, index), stance in judged.stances.items():
        sentences[index]["stance"] = stance
    compared = suggested | {(document.id, index): sentences[index]["score"] for index in repeats}
    for (_, index), found in differences_at(gateway, member.topic.claim, compared).items():
        sentences[index]["differences"] = found
    return Suggestions.of(
        answer,
        model=member.topic.model,
        scored=answer.scores is not None,
        threshold=threshold,
        download=answer.download or judged.download,
        stances_pending=judged.stances_pending,
        stances_notice=judged.stances_notice,
        sentences=list(sentences.values()),
    )
