"""The CPU that each service spends on one label, early in a checker's day and late.

One checker labels without a pause, so this is the label alone. `load.py` adds all that goes with it.
"""

import itertools
from collections.abc import Callable, Iterator

from copies import analyse, copied_topic
from harness import Rig, add_server_options, arguments, cpu_seconds, gold_topics, running_system

from evidesk_simulator.staging import StagedDocument, StagedTopic, stage_topic

Labelling = Iterator[None]


def put(rig: Rig, document: StagedDocument, index: int, include: str) -> dict:
    answer = rig.admin.request(
        "PUT",
        f"/documents/{document.id}/labels/{index}",
        body={"evidence": index in document.gold.evidence},
        query={"include": include, "limit": 8},
    )
    return answer[include]


def reading(rig: Rig, documents: list[StagedDocument]) -> Labelling:
    for document in documents:
        for index in range(len(document.gold.sentences)):
            put(rig, document, index, "suggestions")
            yield


def sifting(rig: Rig, topic: StagedTopic) -> Labelling:
    documents, shown = {each.id: each for each in topic.documents}, None
    while True:
        best = (shown or rig.admin.request("GET", f"/topics/{topic.id}/sift"))["items"][0]
        shown = put(rig, documents[best["document_id"]], best["index"], "sift")
        yield


def measuring(rig: Rig, count: int) -> Callable[[str, Labelling], None]:
    def measure(what: str, labels: Labelling) -> None:
        # The first ones fill caches and prepare statements.
        list(itertools.islice(labels, count // 4))
        before = cpu_seconds(rig)
        made = len(list(itertools.islice(labels, count)))
        costs = {name: 1000 * (used - before[name]) / made for name, used in cpu_seconds(rig).items()}
        each = ", ".join(f"{name} {cost:.1f}" for name, cost in costs.items() if cost >= 0.05)
        print(f"{what}: {sum(costs.values()):.1f} ms a label ({each})", flush=True)

    return measure


def main() -> None:
    parser = arguments(__doc__)
    add_server_options(parser)
    parser.add_argument("--labels", type=int, default=200, help="in each measurement")
    parser.add_argument("--finished", type=int, default=100)
    parser.add_argument("--sifted", type=int, default=800)
    options = parser.parse_args()
    with running_system(postgres=not options.sqlite, redis=not options.no_redis) as rig:
        small, measure = (
            stage_topic(rig.admin, gold_topics(options)[0], None, 2),
            measuring(rig, options.labels),
        )
        rig.settle()
        long, sifted = (
            copied_topic(rig, small, itertools.islice(itertools.cycle(small.documents), count))
            for count in (options.finished + 20, 20)
        )
        analyse(rig)
        first, finished, last = long.documents[:10], long.documents[10:-10], long.documents[-10:]

        def finish(documents: list[StagedDocument]) -> None:
            for document in documents:
                for index in document.gold.evidence:
                    rig.admin.label(document.id, index, evidence=True)
            for document in documents:
                rig.admin.finish(document.id)
            rig.settle()

        finish(finished[:1])
        measure("Reading, after 1 finished document", reading(rig, first))
        finish(finished[1:])
        measure(f"Reading, after {len(finished)}", reading(rig, last))
        labels = sifting(rig, sifted)
        measure("Sifting, at first", labels)
        list(itertools.islice(labels, max(0, options.sifted - options.labels * 3 // 2)))
        measure(f"Sifting, after {options.sifted} labels", labels)


if __name__ == "__main__":
    main()
