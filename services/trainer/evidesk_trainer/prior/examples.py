"""One epoch of examples for each adapter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from evidesk.corpora.gold import GoldDocument, GoldTopic
from evidesk.models.scout.figures import normalise
from evidesk.models.scout.networks import View
from evidesk.models.scout.passages import find_passages
from evidesk_trainer.prior.material import Material
from evidesk_trainer.prior.templates import statistic_pairs

_NEGATIVES_PER_POSITIVE = {"broad": 3.0, "specific": 2.0}
# A topic with hundreds of evidence sentences would otherwise teach the adapter its own vocabulary.
_MOST_POSITIVES = 120
_MOST_PASSAGES = 50
_OFF_TOPIC_SHARE = 0.05
_STATISTIC_CLAIMS = 150
_MOTION = re.compile(r"^this house (believes that|believes in|believes|would|supports) ", re.IGNORECASE)


@dataclass(frozen=True)
class Example:
    claim: str
    sentences: list[str]
    targets: list[dict[str, bool]]
    """For each sentence, by the name of a head. A head that isn't named learns nothing from it."""


def epoch(view: View, material: Material, random: Random) -> list[Example]:
    if view == "passage":
        examples = [example for topic in material.broad for example in _passages(topic, random)]
    else:
        examples = [
            *(e for topic in material.broad for e in _sentences(topic, "broad", random)),
            *(e for topic in material.specific for e in _sentences(topic, "specific", random)),
            *(
                Example(pair.claim, [pair.sentence], [{"specific": pair.evidence}])
                for pair in statistic_pairs(_STATISTIC_CLAIMS, random)
            ),
        ]
    examples += [
        Example(reworded(pair.claim, random), [pair.sentence], [{"argument": pair.evidence}])
        for pair in material.pairs
    ]
    return examples + list(_off_topic(examples, random))


def reworded(claim: str, random: Random) -> str:
    """The corpora word every broad topic as a debate's motion, and checkers don't."""
    motion = _MOTION.match(claim)
    if motion and random.random() < 0.6:
        claim = ("We should " if motion[1] == "would" else "") + claim[motion.end() :]
    if claim.startswith("We should ") and "not" not in claim.split():
        action = claim.removeprefix("We should ")
        subject = action.partition(" ")[2] or action
        return random.choice((claim, claim, f"This house would {action}", f"Should we {action}?", subject))
    return claim


def _passages(topic: GoldTopic, random: Random) -> Iterator[Example]:
    places = [(d, passage) for d in topic.documents for passage in find_passages(d.sentences, d.blocks)]
    random.shuffle(places)
    positives = [(d, passage) for d, passage in places if d.evidence.intersection(passage)][:_MOST_PASSAGES]
    negatives = [(d, passage) for d, passage in places if d.evidence.isdisjoint(passage)]
    for document, passage in (
        positives + negatives[: round(len(positives) * _NEGATIVES_PER_POSITIVE["broad"])]
    ):
        yield Example(
            reworded(topic.claim, random),
            [document.sentences[index] for index in passage],
            [_targets(document, index, "broad") for index in passage],
        )


def _sentences(topic: GoldTopic, head: str, random: Random) -> Iterator[Example]:
    places = [(document, index) for document in topic.documents for index in range(len(document.sentences))]
    positives = [(document, index) for document, index in places if index in document.evidence]
    positives = random.sample(positives, min(len(positives), _MOST_POSITIVES))
    negatives = [(document, index) for document, index in places if index not in document.evidence]
    if head == "specific":
        # Most of a web page is menus. Drawing by shared words finds the negatives worth learning from.
        words = {word for word in normalise(topic.claim).split() if len(word) > 3}
        shared = [len(words.intersection(normalise(d.sentences[i]).split())) for d, i in negatives]
        keys = [random.random() ** (1 / (1 + 3 * count)) for count in shared]
        negatives = [negatives[i] for i in sorted(range(len(keys)), key=lambda i: -keys[i])]
    else:
        random.shuffle(negatives)
    for document, index in positives + negatives[: round(len(positives) * _NEGATIVES_PER_POSITIVE[head])]:
        claim = reworded(topic.claim, random) if head == "broad" else topic.claim
        yield Example(claim, [document.sentences[index]], [_targets(document, index, head)])


def _targets(document: GoldDocument, index: int, head: str) -> dict[str, bool]:
    if head == "specific":
        return {head: index in document.evidence}
    offsets = {"broad": 0, "previous": -1, "next": 1}
    return {name: index + offset in document.evidence for name, offset in offsets.items()}


def _off_topic(examples: list[Example], random: Random) -> Iterator[Example]:
    """Evidence for some other claim, which sounds right and is not."""
    positives = [e for e in examples if any(any(targets.values()) for targets in e.targets)]
    nothing = dict.fromkeys(("broad", "argument", "specific"), False)
    for _ in range(round(_OFF_TOPIC_SHARE * len(examples))):
        one, other = random.choice(examples), random.choice(positives)
        if not _subject(one.claim) & _subject(other.claim):
            yield Example(one.claim, other.sentences, [nothing] * len(other.sentences))


def _subject(claim: str) -> set[str]:
    return set(re.findall(r"\w{5,}", claim.lower())) - {"house", "would", "should", "believes"}
