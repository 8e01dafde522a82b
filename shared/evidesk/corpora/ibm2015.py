"""ED-EMNLP-2015: IBM Debater Claims and Evidence (Rinott et al. 2015)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from evidesk.corpora.files import Corpus
from evidesk.corpora.gold import GoldTopic, Selection
from evidesk.corpora.labelling import label_articles
from evidesk.corpora.tables import read_headless_table, read_table
from evidesk.errors import BadInputError

NAME = "ed-emnlp-2015"
# The paper keeps these out of its test set, since ED-ACL-2014 has the same topics.
_OVERLAP = {"1", "21", "61", "81", "101", "121", "221", "323", "641", "645", "646", "648"}
_SPLITS = {"held-out": "dev", "train and test": "test"}


@dataclass(frozen=True)
class Motion:
    """A topic before it is segmented."""

    id: str
    claim: str
    split: str
    articles: dict[str, str]
    passages: tuple[str, ...]


def recognises(corpus: Corpus) -> bool:
    return bool(corpus.ending("motions.txt"))


def read_topics(corpus: Corpus, wanted: Selection) -> Iterator[GoldTopic]:
    for motion in read_motions(corpus, wanted):
        documents = label_articles(motion.articles, motion.passages, wanted.labels)
        yield GoldTopic(motion.id, motion.claim, documents, motion.split, motion.passages)


def read_motions(corpus: Corpus, wanted: Selection) -> Iterator[Motion]:
    files = {file.name: file for file in corpus.files.values()}
    passages: dict[str, dict[str, None]] = defaultdict(dict)
    for row in read_headless_table(corpus.only("evidence.txt"), ("topic", "claim", "passage")):
        passages[row["topic"]][row["passage"]] = None
    listed = list(read_table(corpus.only("articles.txt"), ("Topic", "Title", "article Id")))
    for row in read_table(corpus.only("motions.txt"), ("Topic id", "Topic", "Data-set")):
        topic_id, claim = row["Topic id"], row["Topic"]
        split = "overlap" if topic_id in _OVERLAP else row.meaning("Data-set", _SPLITS)
        if not wanted.includes(topic_id, split):
            continue
        articles = {}
        for article in (article for article in listed if article["Topic"] == claim):
            name = f"clean_{article['article Id']}.txt"
            if name not in files:
                raise BadInputError(f"{article.place} names {name}, which {corpus.path} doesn't hold.")
            articles[article["Title"]] = files[name].text()
        yield Motion(topic_id, claim, split, articles, tuple(passages[claim]))
