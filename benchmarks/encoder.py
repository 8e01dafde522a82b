"""Times the encoder beside sentence-transformers' defaults, and a new document's way to its scores.

    python benchmarks/encoder.py ed-emnlp-2015.zip [--sentences 600]

Both encoders get the same sentences, token limit and cores (EVIDESK_THREADS, or all).
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import torch
from sentence_transformers import SentenceTransformer

from evidesk.corpora import read_topics
from evidesk.encoder import MAX_TOKENS, load_encoder
from evidesk.models import load_model
from evidesk.models.base import Document
from evidesk.settings import load_settings

ROUNDS = 3
DOCUMENT_SENTENCES = 150


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sentences", type=int, default=600)
    arguments = parser.parse_args()
    settings = load_settings().model_copy(update={"device": "cpu"})
    topics = read_topics(arguments.corpus, split="dev")
    everything = [text for topic in topics for document in topic.documents for text in document.sentences]
    sentences = random.Random(0).sample(everything, min(arguments.sentences, len(everything)))

    torch.set_num_threads(settings.threads or torch.get_num_threads())
    encoder, model = load_encoder(settings), load_model("adaptive", settings)
    reference = SentenceTransformer(settings.encoder, device="cpu")
    reference.max_seq_length = MAX_TOKENS
    cosines = (encoder.encode(sentences) * reference.encode(sentences)).sum(axis=1)

    def new_document() -> None:
        claim, text = topics[0].claim, sentences[:DOCUMENT_SENTENCES]
        vectors = encoder.encode(text)
        model.scorer(claim, {}).score([Document(text, vectors, model.prepare(claim, text, vectors))])

    new_document()
    # They take turns, so that a change in the machine's load hits them alike.
    works = (lambda: reference.encode(sentences), lambda: encoder.encode(sentences), new_document)
    rounds = [[seconds(work) for work in works] for _ in range(ROUNDS)]
    theirs, ours, document = map(median, zip(*rounds, strict=True))
    print(f"{len(sentences)} sentences, {torch.get_num_threads()} threads, median of {ROUNDS} rounds")
    print(f"sentence-transformers: {len(sentences) / theirs:.0f} sentences/s")
    print(f"Evidesk: {len(sentences) / ours:.0f} sentences/s, {theirs / ours:.1f} times as fast")
    print(f"Cosine between them: mean {cosines.mean():.4f}, least {cosines.min():.4f}")
    print(f"Encoding, preparing and scoring {DOCUMENT_SENTENCES} sentences: {document:.2f} s")


if __name__ == "__main__":
    main()
