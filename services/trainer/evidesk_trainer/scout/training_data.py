"""All that `scout` is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from evidesk.corpora.files import open_corpus
from evidesk.corpora.records import read_records
from evidesk.errors import BadInputError
from evidesk_trainer.prior.material import Material
from evidesk_trainer.scout.articles import UNSEEN, Article, read_articles

_LONGEST_STATEMENT = 130


@dataclass(frozen=True)
class TrainingData:
    articles: Sequence[Article]
    unseen: Sequence[Article]
    corpora: Material
    statements: Sequence[str]
    """Short claims on many subjects."""


class _Record(BaseModel):
    claim: str


def read_training_data(corpora: Material, factcheck_bench: Path) -> TrainingData:
    with open_corpus(factcheck_bench) as corpus:
        claims = {record.claim for _, record in read_records(corpus, _Record)}
    if not claims:
        raise BadInputError(f"{factcheck_bench} holds no JSON Lines with a `claim`.")
    statements = sorted(claim for claim in claims if len(claim) <= _LONGEST_STATEMENT)
    return TrainingData(read_articles(), read_articles(UNSEEN), corpora, statements)
