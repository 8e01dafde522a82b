"""What may be fitted on: the development corpora, less everything that they share with a test set."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from evidesk.corpora import read_pairs, read_topics
from evidesk.corpora.gold import GoldDocument, GoldPair, GoldTopic
from evidesk.corpora.labelling import letters_and_digits, without_markers
from evidesk.errors import BadInputError

FOLDS = 2

# ED-ACL-2018 rewords these test topics of the 2014 and 2015 sets...
_TEST_TOPICS = (
    "monarchy|partial birth|national service|international aid|development aid|intellectual property"
    "|wind power|wind turbines|bear arms|gun control|private universities|private education|sex education"
    "|circumcision|physical education|affirmative action|boxing|asylum|atheism"
)
# ...and these development topics, whose out-of-fold values they would flatter.
_DEVELOPMENT_TOPICS = "vouchers|holocaust|tower blocks|tobacco|condoms"
_REWORDED = re.compile(f"{_TEST_TOPICS}|{_DEVELOPMENT_TOPICS}", re.IGNORECASE)
_END_LENGTH = 40


@dataclass(frozen=True)
class Material:
    broad: list[GoldTopic]
    specific: list[GoldTopic]
    pairs: list[GoldPair]

    def fold(self, number: int) -> "Material":
        """Broad topics are few, so they are dealt out by size. Claims on one page stay together."""
        by_size = sorted(self.broad, key=lambda topic: sum(len(d.evidence) for d in topic.documents))
        specific = [
            topic
            for topic in self.specific
            if zlib.crc32(topic.documents[0].sentences[0].encode()) % FOLDS == number
        ]
        return Material(by_size[number::FOLDS], specific, [])

    def without(self, other: "Material") -> "Material":
        left_out = {topic.claim for topic in other.broad + other.specific}
        return Material(
            [topic for topic in self.broad if topic.claim not in left_out],
            [topic for topic in self.specific if topic.claim not in left_out],
            self.pairs,
        )


def read_material(ed2015: Path, ed2014: Path, ed2018: Path, wice: Path) -> Material:
    topics = read_topics(ed2015)
    tests = [topic for topic in topics if topic.split != "dev"] + read_topics(ed2014)
    material = clean(
        Material(
            [topic for topic in topics if topic.split == "dev"],
            read_topics(wice),
            [pair for pair in read_pairs(ed2018) if pair.split == "train"],
        ),
        (sentence for topic in tests for document in topic.documents for sentence in document.sentences),
    )
    if min(len(material.broad), len(material.specific)) < 2 * FOLDS:
        raise BadInputError(f"Too few development topics in {ed2015} or {wice}. Are the files in order?")
    return material


def clean(material: Material, test_sentences: Iterable[str]) -> Material:
    taken = {end for sentence in test_sentences for end in _ends(sentence)}
    pairs = [replace(pair, sentence=without_markers(pair.sentence)) for pair in material.pairs]
    return Material(
        _clean_topics(material.broad, taken),
        material.specific,
        [
            pair
            for pair in pairs
            if not _REWORDED.search(pair.claim) and taken.isdisjoint(_ends(pair.sentence))
        ],
    )


def _clean_topics(topics: list[GoldTopic], taken: set[str]) -> list[GoldTopic]:
    cleaned = [
        replace(topic, documents=tuple(filter(None, (_clean_document(d, taken) for d in topic.documents))))
        for topic in topics
    ]
    return [topic for topic in cleaned if any(document.evidence for document in topic.documents)]


def _clean_document(document: GoldDocument, taken: set[str]) -> GoldDocument | None:
    kept = [index for index, sentence in enumerate(document.sentences) if taken.isdisjoint(_ends(sentence))]
    if 2 * len(kept) <= len(document.sentences):
        return None
    return GoldDocument(
        document.title,
        tuple(document.sentences[index] for index in kept),
        frozenset(new for new, old in enumerate(kept) if old in document.evidence),
        tuple(document.blocks[index] for index in kept if document.blocks),
    )


def _ends(sentence: str) -> set[str]:
    """Corpora cut and punctuate a shared sentence differently, but one of its ends survives."""
    letters = letters_and_digits(sentence)
    return {letters[:_END_LENGTH], letters[-_END_LENGTH:]} if letters else set()
