"""Where stored sentences differ from a claim."""

import heapq
import threading
from collections.abc import Hashable, Mapping

from cachetools import TTLCache
from sqlalchemy import select

from evidesk.comparison import Reason, SourceSentence
from evidesk.comparison.claims import differences
from evidesk.storage.tables import Document, Sentence, Source
from evidesk_gateway.core.context import Context
from evidesk_gateway.reading.suggestions.schemas import Difference
from evidesk_gateway.reading.suggestions.stances import DocumentAndIndex

_MOST_COMPARED = 50
# A page asks again after every label, and mostly about the same sentences.
_recent: TTLCache[Hashable, list[Difference]] = TTLCache(20_000, ttl=60)
_lock = threading.Lock()


def differences_at(
    gateway: Context, claim: str, scores: Mapping[DocumentAndIndex, float]
) -> dict[DocumentAndIndex, list[Difference]]:
    """Compares the likeliest of the sentences, since only a close match has differences."""
    places = set(heapq.nlargest(_MOST_COMPARED, scores, key=scores.__getitem__))
    keys = {place: (gateway.database, place, hash(claim)) for place in places}
    with _lock:
        found = {place: known for place, key in keys.items() if (known := _recent.get(key)) is not None}
    if new := places - found.keys():
        found |= _compare(gateway, claim, new)
    with _lock:
        # Those that were known too, so that only what nobody asks for expires.
        _recent.update({keys[place]: own for place, own in found.items()})
    return found


def _compare(
    gateway: Context, claim: str, places: set[DocumentAndIndex]
) -> dict[DocumentAndIndex, list[Difference]]:
    with gateway.database.read() as session:
        rows = session.execute(
            select(
                Document.id,
                Sentence.index,
                Sentence.text,
                Sentence.speaker,
                Sentence.columns,
                Source.language,
            )
            .join_from(Document, Source)
            .join(Sentence)
            .where(Document.id.in_({id_ for id_, _ in places}), Sentence.index.in_({at for _, at in places}))
        ).all()
    found = {}
    for id_, index, text, speaker, columns, language in rows:
        if (id_, index) in places:
            sentence = SourceSentence(
                text, speaker=speaker, columns=tuple(columns or ()) or None, language=language or "en"
            )
            found[id_, index] = [_difference(claim, reason) for reason in differences(claim, sentence)]
    return found


def _difference(claim: str, reason: Reason) -> Difference:
    return Difference(
        start=reason.source_start,
        end=reason.source_end,
        kind=reason.kind,
        claim=claim[reason.start : reason.end],
        text=reason.text,
    )
