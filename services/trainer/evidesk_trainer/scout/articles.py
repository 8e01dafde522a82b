"""The teaching articles in `article_texts/`: written for Evidesk, fictional and model-labelled.

`# ` starts a claim, `= de ` words it another way, here in German, and `##` starts a document.
Each other line is a sentence, after the mark of its role.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path

from evidesk.corpora.gold import GoldDocument

FOLDER = Path(__file__).with_name("article_texts")
UNSEEN = FOLDER / "unseen"
"""No adapter learns from these, so they show how far its roles can be trusted."""
MARKS = {"-": "none", "r": "repeats", "s": "states", "d": "counters", "x": "explains"}


@dataclass(frozen=True)
class Article:
    """One document, with the role of each sentence."""

    claim: str
    translations: tuple[str, ...]
    english: bool
    sentences: tuple[str, ...]
    roles: tuple[str, ...]

    @property
    def held_out(self) -> bool:
        return is_held_out(self.claim)

    @property
    def document(self) -> GoldDocument:
        def places(*roles: str) -> frozenset[int]:
            return frozenset(index for index, role in enumerate(self.roles) if role in roles)

        evidence = places("states", "counters", "explains")
        return GoldDocument(self.claim, self.sentences, evidence, repeats=places("repeats"))


def is_held_out(claim: str) -> bool:
    """A third of the claims are kept from the multilingual adapter, and of WiCE's from both."""
    return zlib.crc32(claim.encode()) % 3 == 0


def read_articles(folder: Path = FOLDER) -> list[Article]:
    articles = []
    for file in sorted(folder.glob("*.txt")):
        for entry in ("\n" + file.read_text(encoding="utf-8")).split("\n# ")[1:]:
            heading, *documents = entry.strip().split("\n##\n")
            claim, *others = heading.splitlines()
            translations = tuple(line.split(" ", 2)[2] for line in others)
            for lines in map(str.splitlines, documents):
                sentences, roles = zip(*((line[2:], MARKS[line[0]]) for line in lines), strict=True)
                articles.append(Article(claim, translations, file.name.startswith("en-"), sentences, roles))
    return articles
