"""One epoch of examples for a role adapter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

from evidesk.corpora.gold import GoldTopic
from evidesk.models.scout.networks import Route
from evidesk.models.scout.words import words_of
from evidesk_trainer.scout.articles import MARKS, Article, is_held_out
from evidesk_trainer.scout.training_data import TrainingData

T = TypeVar("T")

_FRAMES = Path(__file__).with_name("frames.txt")
_EVIDENCE = ("states", "counters", "explains")
_FRAMED_CLAIMS = 130
_PAGES = 90
_ARGUMENTS = 250
_OFF_TOPIC_SHARE = 0.1
_TRANSLATED_SHARE = 0.6
# A shorter sentence, such as "He never said it", could answer any claim.
_TIED_TO_ITS_TOPIC = 90


@dataclass(frozen=True)
class Example:
    claim: str
    sentence: str
    roles: tuple[str, ...]
    """Any of these is right."""


def epoch(route: Route, data: TrainingData, random: Random, *, with_held_out: bool) -> list[Example]:
    articles = [
        article
        for article in data.articles
        if (article.english or route == "multilingual") and (with_held_out or not article.held_out)
    ]
    taught = [example for article in articles for example in _of_article(article, route, random)]
    # Held-out pages stay out to the end, so that they can measure the adapter that ships.
    pages = [topic for topic in data.corpora.specific if not is_held_out(topic.claim)]
    arguments = _some(data.corpora.pairs, _ARGUMENTS, random)
    return [
        *taught,
        *_off_topic(taught, random),
        *_framed(_some(data.statements, _FRAMED_CLAIMS, random), random),
        *(example for topic in _some(pages, _PAGES, random) for example in _of_page(topic, random)),
        *(Example(p.claim, p.sentence, _EVIDENCE if p.evidence else ("none", "repeats")) for p in arguments),
    ]


def _of_article(article: Article, route: Route, random: Random) -> Iterator[Example]:
    for sentence, role in zip(article.sentences, article.roles, strict=True):
        claim = article.claim
        if route == "multilingual" and article.translations and random.random() < _TRANSLATED_SHARE:
            claim = random.choice(article.translations)
        elif random.random() < 0.3:
            # Checkers often paste a claim as a quotation.
            claim = '"' + claim.strip('".') + '."'
        yield Example(claim, sentence, (role,))


def _off_topic(taught: list[Example], random: Random) -> Iterator[Example]:
    """What repeats or refutes some other claim."""
    telling = [e for e in taught if e.roles != ("none",) and len(e.sentence) > _TIED_TO_ITS_TOPIC]
    for example in _some(telling, round(_OFF_TOPIC_SHARE * len(taught)), random):
        if (claim := random.choice(taught).claim) != example.claim:
            yield Example(claim, example.sentence, ("none",))


def _framed(statements: Sequence[str], random: Random) -> Iterator[Example]:
    """The same words repeated, denied and stated, so that only their frame can tell the role."""
    frames = _FRAMES.read_text(encoding="utf-8").splitlines()
    for statement in statements:
        for mark in ("r", "s", random.choice("rd")):
            frame = random.choice([line[2:] for line in frames if line[0] == mark])
            yield Example(statement, frame.format(statement.rstrip(".")), (MARKS[mark],))


def _of_page(topic: GoldTopic, random: Random) -> Iterator[Example]:
    """Real text: two sentences of evidence, one that only shares words with the claim, and any other."""
    [page], wanted = topic.documents, set(words_of(topic.claim))
    for index in _some(sorted(page.evidence), 2, random):
        yield Example(topic.claim, page.sentences[index], ("states",))
    others = [sentence for index, sentence in enumerate(page.sentences) if index not in page.evidence]
    if drawn := _some(others, 8, random):
        yield Example(topic.claim, max(drawn, key=lambda s: len(wanted.intersection(words_of(s)))), ("none",))
        yield Example(topic.claim, drawn[0], ("none",))


def _some(among: Sequence[T], count: int, random: Random) -> list[T]:
    return random.sample(among, min(count, len(among)))
