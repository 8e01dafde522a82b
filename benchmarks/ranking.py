"""How long a large encoded topic takes to rank, through the API, and what it costs the predictor.

Only one small topic is really encoded. The large ones repeat its documents and their encodings,
written straight into SQL. The predictor loads and scores each copy as a document of its own.
"""

import itertools
import statistics

from copies import analyse, copied_topic
from harness import Rig, arguments, gold_topics, running_system, say

from evidesk_simulator.staging import StagedDocument, StagedTopic, stage_topic


def large_topic(rig: Rig, small: StagedTopic, sentences: int) -> StagedTopic:
    documents = []
    for document in itertools.cycle(small.documents):
        documents.append(document)
        if (sentences := sentences - len(document.gold.sentences)) <= 0:
            break
    topic = copied_topic(rig, small, documents)
    analyse(rig)
    return topic


def ranked_in(rig: Rig, topic: StagedTopic, route: str) -> float:
    """The predictor's CPU time, which other work on the machine hardly changes."""
    predictor = rig.stack.child("predictor")
    started = sum(predictor.cpu_times()[:2])
    answer = rig.admin.request("GET", f"/topics/{topic.id}/{route}")
    seconds = sum(predictor.cpu_times()[:2]) - started
    assert answer["items"] and not answer["stale"], answer["notice"]
    return seconds


def measure(rig: Rig, topic: StagedTopic) -> list[float]:
    rig.settle()
    seconds = [ranked_in(rig, topic, "queue")]
    for document in topic.documents[:3]:
        for index in document.gold.evidence:
            rig.admin.label(document.id, index, evidence=True)
        rig.admin.finish(document.id)
    seconds.append(ranked_in(rig, topic, "queue"))

    def after_a_label(document: StagedDocument, route: str) -> float:
        rig.admin.label(document.id, 0, evidence=True)
        return ranked_in(rig, topic, route)

    for documents, route in ((topic.documents[3:8], "queue"), (topic.documents[8:13], "best")):
        seconds.append(statistics.median(after_a_label(document, route) for document in documents))
    return seconds


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sentences", type=int, nargs="+", default=[100_000, 450_000])
    options = parser.parse_args()
    gold = gold_topics(options)[0]
    with running_system() as rig:
        small = stage_topic(rig.admin, gold, None, 3)
        rig.settle()
        # What the predictor loads once is no part of a ranking.
        for route in ("queue", "best"):
            ranked_in(rig, small, route)
        say("The large topics repeat one small topic's real encodings, written straight into SQL.")
        print(f"The predictor's CPU seconds and memory, with a cache of {rig.settings.predictor_cache_mb} MB")
        print("sentences documents  queue, cold  after a finish  after a label  best after a label    MB")
        for size in options.sentences:
            topic = large_topic(rig, small, size)
            count = sum(len(document.gold.sentences) for document in topic.documents)
            cold, finish, queue, best = measure(rig, topic)
            print(
                f"{count:9} {len(topic.documents):9} {cold:12.2f} {finish:15.2f} {queue:14.2f} {best:19.2f}",
                f"{rig.stack.child('predictor').memory_info().rss / 2**20:5.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
