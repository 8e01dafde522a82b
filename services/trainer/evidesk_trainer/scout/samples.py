"""The documents that the last logistic models are fitted on, as the networks read them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evidesk.corpora.gold import GoldDocument
from evidesk.encoder import load_multilingual_encoder
from evidesk.encoder.language import is_english
from evidesk.models.scout import Scout
from evidesk.models.scout.context import Signal
from evidesk.models.scout.networks import Route
from evidesk.models.scout.passes import Passes, route_of
from evidesk.settings import Settings
from evidesk_trainer.scout.articles import Article, is_held_out
from evidesk_trainer.scout.training_data import TrainingData

# For each sentence. Pages and topics have ten times as many as the articles.
_PAGE_WEIGHT, _TOPIC_WEIGHT = 0.3, 0.1
# More would add much time, and little else.
_TOPICS, _LONGEST_MULTILINGUAL_PAGE = 6, 40

_Case = tuple[Route, str, GoldDocument, float]
"""The networks to read with, a claim, a document and its weight."""


@dataclass(frozen=True)
class Sample:
    passes: Passes
    style: Signal
    evidence: NDArray[np.bool_]
    repeats: NDArray[np.bool_]
    weight: float


def read_samples(cases: Iterable[_Case], model: Scout, settings: Settings) -> Iterator[Sample]:
    for route, claim, document, weight in cases:
        sentences, places = document.sentences, list(range(len(document.sentences)))
        vectors = load_multilingual_encoder(settings).encode(sentences)
        passes = replace(model.passes(claim, sentences, vectors, document.blocks), route=route)
        passes.read_match(model.networks, places)
        passes.read_roles(model.networks, places)
        evidence, repeats = (np.isin(places, list(each)) for each in (document.evidence, document.repeats))
        yield Sample(passes, model.style(vectors), evidence, repeats, weight)


def unseen_cases(data: TrainingData) -> Iterator[_Case]:
    yield from article_cases("english", data.unseen)
    held_out = [each for each in data.articles if each.held_out]
    translated = [each for each in data.unseen if not is_english(each.translations)]
    yield from article_cases(
        "multilingual", [each for each in held_out if each.translations or not each.english] + translated
    )
    for topic in data.corpora.specific[::3]:
        if is_held_out(topic.claim):
            [page] = topic.documents
            yield "english", topic.claim, page, _PAGE_WEIGHT
            if len(page.sentences) <= _LONGEST_MULTILINGUAL_PAGE:
                yield "multilingual", topic.claim, page, _PAGE_WEIGHT
    by_size = sorted(data.corpora.broad, key=lambda topic: sum(len(d.sentences) for d in topic.documents))
    yield from (("english", t.claim, each, _TOPIC_WEIGHT) for t in by_size[:_TOPICS] for each in t.documents)


def article_cases(route: Route, articles: Sequence[Article]) -> Iterator[_Case]:
    for number, article in enumerate(articles):
        claims = [article.claim, *(each for each in article.translations if route_of(each, ()) == route)][:2]
        yield from ((route, claim, article.document, 1 / len(claims)) for claim in claims)
        # A checker also adds sources that have nothing to do with the claim.
        if number % 2 and (other := articles[number - len(articles) // 2]).claim != article.claim:
            yield route, other.claim, GoldDocument("", article.sentences, frozenset()), 1
