"""Readers for gold-labelled corpora. `docs/corpora.md` describes each."""

from pathlib import Path

from evidesk.corpora import ibm2018, ukp
from evidesk.corpora.files import open_corpus
from evidesk.corpora.gold import GoldDocument, GoldPair, GoldTopic, LabelSet
from evidesk.errors import BadInputError

__all__ = ["GoldDocument", "GoldPair", "GoldTopic", "LabelSet", "read_pairs"]


def read_pairs(path: Path) -> list[GoldPair]:
    """The judged sentences of ED-ACL-2018 or the UKP corpus, in the splits `train`, `dev` and `test`."""
    with open_corpus(path) as corpus:
        for reader in (ibm2018, ukp):
            if reader.recognises(corpus):
                return reader.read_pairs(corpus)
    raise BadInputError(f"{path} is neither ED-ACL-2018 nor the UKP Argument Mining corpus.")
