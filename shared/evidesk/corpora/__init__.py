"""Readers for gold-labelled corpora. `docs/corpora.md` describes each."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Protocol

from evidesk.corpora import (
    climate_fever,
    evidencebench,
    healthver,
    ibm2014,
    ibm2015,
    ibm2018,
    own,
    politihop,
    ukp,
    wice,
    xquad,
)
from evidesk.corpora.files import Corpus, open_corpus
from evidesk.corpora.gold import GoldDocument, GoldPair, GoldTopic, LabelSet, Selection
from evidesk.errors import BadInputError
from evidesk.samples import TOPIC as SAMPLE

__all__ = [
    "SAMPLE",
    "GoldDocument",
    "GoldPair",
    "GoldTopic",
    "LabelSet",
    "corpus_name",
    "read_pairs",
    "read_topics",
    "sample_topic",
]


class _Reader(Protocol):
    NAME: str

    def recognises(self, corpus: Corpus) -> bool: ...

    def read_topics(self, corpus: Corpus, wanted: Selection) -> Iterator[GoldTopic]: ...


_READERS: tuple[_Reader, ...] = (
    ibm2015,
    ibm2014,
    ukp,
    politihop,
    healthver,
    wice,
    evidencebench,
    xquad,
    climate_fever,
    own,
)


def read_topics(
    path: Path, labels: LabelSet = "aligned", *, split: str | None = None, ids: Collection[str] = ()
) -> list[GoldTopic]:
    """The topics of whichever corpus this is. Only those in `split` and `ids`, if given, are segmented."""
    with open_corpus(path) as corpus:
        topics = list(_reader(corpus).read_topics(corpus, Selection(labels, split, ids)))
    found = Counter(topic.id for topic in topics)
    where = f"The {split} split of {path}" if split else path
    if unknown := [topic_id for topic_id in ids if topic_id not in found]:
        raise BadInputError(f"{where} has no topic {', '.join(unknown)}.")
    if not topics:
        raise BadInputError(f"{where} has no topics.")
    if repeated := [topic_id for topic_id, count in found.items() if count > 1]:
        raise BadInputError(f"{where} has more than one topic with the id {repeated[0]}.")
    return topics


def read_pairs(path: Path) -> list[GoldPair]:
    """The judged sentences of ED-ACL-2018 or the UKP corpus, in the splits `train`, `dev` and `test`."""
    with open_corpus(path) as corpus:
        if ibm2018.recognises(corpus):
            return ibm2018.read_pairs(corpus)
        if ukp.recognises(corpus):
            return ukp.read_pairs(corpus)
    raise BadInputError(f"{path} is neither ED-ACL-2018 nor the UKP Argument Mining corpus.")


def corpus_name(path: Path) -> str:
    """Which corpus this is, whatever the file is called."""
    with open_corpus(path) as corpus:
        return ibm2018.NAME if ibm2018.recognises(corpus) else _reader(corpus).NAME


def sample_topic() -> GoldTopic:
    """A small topic that is fictional and model-labelled."""
    return read_topics(SAMPLE)[0]


def _reader(corpus: Corpus) -> _Reader:
    for reader in _READERS:
        if reader.recognises(corpus):
            return reader
    if ibm2018.recognises(corpus):
        raise BadInputError(f"{corpus.path} is ED-ACL-2018, which has judged sentences but no documents.")
    raise BadInputError(
        f"{corpus.path} is not a corpus that Evidesk knows: ED-EMNLP-2015, ED-ACL-2014, WiCE, "
        "UKP Argument Mining, PolitiHop, EvidenceBench, XQuAD, Climate-FEVER, HealthVer, "
        "or JSON Lines with one topic a line."
    )
