"""Searching the sentences of a topic, or of everything that a checker may see."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, select, tuple_
from sqlalchemy.orm import Session

from evidesk.learning.search_schemas import NearSentences
from evidesk.storage.full_text import Wanted
from evidesk.storage.tables import Document, Label, Membership, Sentence, Source, Story, Topic, User
from evidesk.storage.tables.record import Withdrawal, Wording
from evidesk_gateway.core.context import Context
from evidesk_gateway.core.wordings import EARLIER_WORDS
from evidesk_gateway.record.evidence.accepted import accepted_sentences
from evidesk_gateway.sources.documents.service import shown_title
from evidesk_gateway.topics.search.query import is_in, parse_query
from evidesk_gateway.topics.search.schemas import By, Result, Unsearched
from evidesk_gateway.topics.search.words import SourceAndIndex, places_with

# Below this cosine, a quote or claim is listed only because nothing else is nearer.
RELATED = 0.35


@dataclass(frozen=True)
class Findings:
    quotes: list[Result]
    sentences: list[Result]
    not_indexed: list[Unsearched]


def search_topic(gateway: Context, user: User, topic_id: int, query: str, by: By, limit: int) -> Findings:
    of_topic = Source.id.in_(select(Document.source_id).filter_by(topic_id=topic_id))
    relied_on = Source.id.not_in(select(Withdrawal.source_id))
    return _search(gateway, _visible_to(user) & of_topic & relied_on, query, by, limit, topic_id)


def search_all(gateway: Context, user: User, query: str, by: By, limit: int) -> Findings:
    return _search(gateway, _visible_to(user), query, by, limit, None)


def _visible_to(user: User) -> ColumnElement[bool]:
    own = select(Membership.story_id).where(Membership.user_id == user.id, Membership.active)
    return Source.story_id.in_(own)


def _search(
    gateway: Context, visible: ColumnElement[bool], query: str, by: By, limit: int, topic_id: int | None
) -> Findings:
    ready = select(Source.id).where(visible, Source.status == "ready")
    scores: dict[SourceAndIndex, float | None]
    unencoded: list[int] = []
    if by == "words":
        wanted = parse_query(query)
        with gateway.database.read() as session:
            quoted = [] if topic_id else _quoted(session, ready, wanted)
            places = places_with(session, wanted, ready, limit, newest_first=topic_id is None)
        scores = dict.fromkeys([*quoted[:limit], *places])
    else:
        with gateway.database.read() as session:
            quoted = [] if topic_id else _quoted(session, ready, None)
            asked = {
                "query": query,
                "source_ids": session.scalars(ready).all(),
                "limit": limit,
                "also": quoted,
            }
        near = gateway.predictor.call(NearSentences, "POST", "/search/sentences", json=asked)
        unencoded = near.not_indexed
        scores = {
            (each.source_id, each.index): each.score
            for rank, each in enumerate(near.items)
            if rank < limit or each.score >= RELATED
        }
    with gateway.database.read() as session:
        # A source may have moved to another team since it was found.
        still = set(session.scalars(ready.where(Source.id.in_({source_id for source_id, _ in scores}))))
        scores = {place: score for place, score in scores.items() if place[0] in still}
        results = _results(session, scores, topic_id)
        is_behind = (Source.status != "ready") | Source.id.in_(unencoded)
        behind = session.scalars(select(Source).where(visible, is_behind).order_by(Source.id))
        return Findings(
            [each for each in results if each.kind == "quote"][:limit],
            [each for each in results if each.kind == "source"][:limit],
            [Unsearched(source_id=source.id, title=shown_title(source)) for source in behind],
        )


def _quoted(session: Session, sources: Select[int], wanted: Wanted | None) -> list[SourceAndIndex]:
    """The accepted sentences, newest first."""
    accepted = (
        select(Document.source_id, Label.index)
        .join_from(Label, Document)
        .where(Label.evidence.is_(True), (Document.source_id + 0).in_(sources))
        .order_by(Document.id.desc(), Label.index)
    )
    if wanted is None:
        return list(dict.fromkeys((source_id, index) for source_id, index in session.execute(accepted)))
    its_sentence = (Sentence.source_id == Document.source_id) & (Sentence.index == Label.index)
    rows = session.execute(accepted.add_columns(Sentence.search_terms).join(Sentence, its_sentence))
    return list(dict.fromkeys((source_id, index) for source_id, index, terms in rows if is_in(terms, wanted)))


def _quotes(
    session: Session, source_ids: Collection[int]
) -> defaultdict[SourceAndIndex, list[dict[str, Any]]]:
    """For each accepted sentence, the claims that it was accepted for, as fields of `Result`."""
    accepted = sorted(
        accepted_sentences(session, Document.source_id.in_(source_ids)), key=lambda each: -each.topic_id
    )
    uses = select(Document.id, Document.source_id, Topic.claim).join(Topic)
    rows = session.execute(uses.where(Document.id.in_({each.document_id for each in accepted})))
    documents = {id_: (source_id, claim) for id_, source_id, claim in rows}
    earlier = (
        select(Wording.topic_id, Wording.number, EARLIER_WORDS)
        .join(Topic)
        .where(Wording.topic_id.in_({each.topic_id for each in accepted if each.outdated}))
    )
    wordings = {(topic_id, number): words for topic_id, number, words in session.execute(earlier)}
    quotes = defaultdict(list)
    for each in accepted:
        source_id, claim = documents[each.document_id]
        quotes[source_id, each.sentence].append(
            {
                "kind": "quote",
                "document_id": each.document_id,
                "topic_id": each.topic_id,
                "claim": claim,
                "stance": each.agreed.stance,
                "disputed": each.agreed.disputed,
                "outdated": each.outdated,
                "made_for": wordings.get((each.topic_id, each.agreed.wording)) if each.outdated else None,
            }
        )
    return quotes


def _results(
    session: Session, scores: dict[SourceAndIndex, float | None], topic_id: int | None
) -> list[Result]:
    """In the same order, less those whose source has just been removed."""
    source_ids = {source_id for source_id, _ in scores}
    rows = session.execute(
        select(Sentence, Source, Story.title, Withdrawal.source_id)
        .join_from(Sentence, Source)
        .join(Story)
        .outerjoin(Withdrawal, Withdrawal.source_id == Source.id)
        .where(Sentence.source_id.in_(source_ids), Sentence.index.in_({index for _, index in scores}))
        .where(tuple_(Sentence.source_id, Sentence.index).in_(scores))
    )
    sentences = {(row[0].source_id, row[0].index): row for row in rows}
    uses = select(Document.source_id, Document.id, Topic.id, Topic.claim).join(Topic).order_by(Document.id)
    uses = uses.where(Document.source_id.in_(source_ids), *([Topic.id == topic_id] if topic_id else []))
    by_source = {source_id: use for source_id, *use in session.execute(uses)}
    quotes = {} if topic_id else _quotes(session, source_ids)
    results = []
    for place in (each for each in scores if each in sentences):
        sentence, source, story_title, withdrawn = sentences[place]
        document_id, its_topic, claim = by_source.get(source.id, (None, None, None))
        unquoted = {"kind": "source", "document_id": document_id}
        if story_title is None:
            unquoted |= {"topic_id": its_topic, "claim": claim}
        results += [
            Result(
                score=scores[place],
                story_id=None if story_title is None else source.story_id,
                story=story_title,
                title=shown_title(source),
                withdrawn=withdrawn is not None,
                **{
                    name: getattr(sentence, name)
                    for name in ("source_id", "index", "text", "columns", "page", "warning")
                },
                **fields,
            )
            for fields in quotes.get(place) or [unquoted]
        ]
    return results
