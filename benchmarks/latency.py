"""On an idle system: from a finish to fresh suggestions, and from a new document to its first ones."""

import itertools
import time
from collections.abc import Iterator

from harness import Rig, arguments, gold_topics, running_system, say

from evidesk.client import Client
from evidesk.corpora import GoldTopic
from evidesk_simulator.load.report import Latency
from evidesk_simulator.staging import StagedTopic, stage_topic, synthetic_checker
from tests.support.stack import eventually

SENTENCES = 150


def await_fresh(client: Client, document_id: int) -> None:
    """Asks more often than the client's own wait, which would round the time up."""
    eventually(lambda: not client.suggestions(document_id).stale, every=0.04)


def finishes(rig: Rig, topic: StagedTopic) -> Iterator[float]:
    """Checker after checker labels each document, and finishes it straight after the last label."""
    for number in itertools.count(1):
        with synthetic_checker(rig.admin, topic, f"Synthetic checker {number}") as checker:
            for document, following in itertools.pairwise(topic.documents):
                rig.settle()
                for index in sorted(document.gold.evidence):
                    checker.label(document.id, index, evidence=True)
                started = time.perf_counter()
                checker.finish(document.id)
                await_fresh(checker, following.id)
                yield time.perf_counter() - started


def new_documents(rig: Rig, gold: GoldTopic) -> Iterator[float]:
    """Plain text, five sentences a paragraph, each in a new topic so that nothing of it is cached."""
    sentences = itertools.cycle(sentence for document in gold.documents for sentence in document.sentences)
    for number in itertools.count(1):
        text = "\n\n".join(" ".join(itertools.islice(sentences, 5)) for _ in range(SENTENCES // 5))
        topic = rig.admin.create_topic(f"{gold.claim} ({number})")
        rig.settle()
        started = time.perf_counter()
        await_fresh(rig.admin, rig.admin.add_text(topic.id, text).id)
        yield time.perf_counter() - started


def show(what: str, seconds: Iterator[float], count: int, target: str) -> None:
    times = Latency.of(list(itertools.islice(seconds, count)))
    say(f"{what}: p50 {times.p50:.0f}, p95 {times.p95:.0f}, max {times.max:.0f} ms, of {count} ({target})")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--finishes", type=int, default=36)
    parser.add_argument("--documents", type=int, default=8)
    options = parser.parse_args()
    gold = gold_topics(options)[0]
    with running_system() as rig:
        topic = stage_topic(rig.admin, gold, None, max(2, len(gold.documents)))
        show("Finish to fresh suggestions", finishes(rig, topic), options.finishes, "target: p95 under 1 s")
        what = f"A new {SENTENCES}-sentence document to its first suggestions"
        show(what, new_documents(rig, gold), options.documents, "target: under 3 s")


if __name__ == "__main__":
    main()
