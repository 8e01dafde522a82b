"""How many of a claim's five best sentences stay among them when the claim is put another way.

    python benchmarks/rephrasing.py politihop_valid.tsv

`rephrasings.txt` has the id of each of the first 20 claims, then the claim as a question and in other words.
A language model wrote those.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from evidesk.catalog import DEFAULT_MODEL
from evidesk.corpora import read_topics
from evidesk.encoder import encoder_for
from evidesk.models import load_model
from evidesk.models.base import Document
from evidesk.settings import load_settings

TOP = 5


def best(claim: str, sentences: tuple[str, ...]) -> set[int]:
    settings = load_settings()
    model, vectors = (
        load_model(DEFAULT_MODEL, settings),
        encoder_for(DEFAULT_MODEL, settings).encode(sentences),
    )
    document = Document(sentences, vectors, model.prepare(claim, sentences, vectors))
    [scores] = model.scorer(claim, {}).score([document])
    return set(np.argsort(-scores)[:TOP].tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    topics = {topic.id: topic for topic in read_topics(parser.parse_args().corpus)}
    kept = defaultdict(list)
    for line in Path(__file__).with_name("rephrasings.txt").read_text(encoding="utf-8").splitlines():
        id_, question, other_words = line.split("|")
        claim, sentences = topics[id_].claim, topics[id_].documents[0].sentences
        # The model drops "Fact check:" and "?", so those would measure nothing.
        forms = {
            "a prefix": f"Please verify this: {claim}",
            "a question": question,
            "other words": other_words,
        }
        before = best(claim, sentences)
        for name, form in forms.items():
            kept[name].append(len(before & best(form, sentences)) / TOP)
        kept["by chance"].append(TOP / len(sentences))
    for name, shares in kept.items():
        print(f"{name}: {np.mean(shares):.0%}")


if __name__ == "__main__":
    main()
