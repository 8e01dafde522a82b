"""How soon a draft gets its findings, and how long reading them takes, through the API.

    python benchmarks/findings.py wice-dev.jsonl.gz

The pile is the corpus's first documents, and the draft is their topics' claims, one a paragraph.
"""

import time
from collections.abc import Callable
from statistics import median

from harness import Rig, add_server_options, arguments, running_system, say

from evidesk.corpora import read_topics

POLL_SECONDS = 0.25


def time_findings(rig: Rig, story: int, what: str, change: Callable[[], object]) -> None:
    started, first = time.perf_counter(), None
    change()
    while True:
        found = rig.admin.findings(story)
        assert not found.error, found.error
        seconds = time.perf_counter() - started
        first = first or (seconds if any(each.current for each in found.items) else None)
        if not found.pending:
            say(f"{what}: first in {first or seconds:.1f} s, all {len(found.items)} in {seconds:.1f} s.")
            rig.settle(3600)
            return
        time.sleep(POLL_SECONDS)


def time_reading(rig: Rig, path: str) -> None:
    times = []
    for _ in range(11):
        started = time.perf_counter()
        items = rig.admin.request("GET", path)["items"]
        times.append(time.perf_counter() - started)
    say(
        f"GET {path}, {len(items)} items: first {times[0]:.2f} s, then a median of {median(times[1:]):.3f} s."
    )


def main() -> None:
    parser = arguments(__doc__)
    add_server_options(parser)
    parser.add_argument("--sentences", type=int, default=2_000)
    parser.add_argument("--statements", type=int, default=40)
    parser.add_argument("--claims", type=int, default=200, help="for the reading times; 0 leaves them out")
    options = parser.parse_args()
    topics = read_topics(options.corpus, ids=options.topic)
    claims = list(dict.fromkeys(topic.claim for topic in topics))
    documents = iter(dict.fromkeys(document.sentences for topic in topics for document in topic.documents))
    with running_system(postgres=not options.sqlite, redis=not options.no_redis) as rig:
        client, size = rig.admin, 0
        story = client.create_story("A draft").id

        def add(sentences: tuple[str, ...]) -> None:
            client.request("POST", f"/stories/{story}/documents", body={"sentences": list(sentences)})

        def send(statements: list[str]) -> Callable[[], object]:
            return lambda: client.add_draft(story, "\n\n".join(statements))

        while size < options.sentences and (sentences := next(documents, None)):
            add(sentences)
            size += len(sentences)
        say(f"Encoding {size:,} sentences.")
        rig.settle(3600)
        draft = claims[: options.statements]
        time_findings(rig, story, "A draft, with the reader not yet loaded", send(draft))
        time_findings(rig, story, "One revised sentence", send([f"Reportedly, {draft[0]}", *draft[1:]]))
        if extra := next(documents, None):
            time_findings(rig, story, f"A new source of {len(extra)} sentences", lambda: add(extra))
        if options.claims:
            time_findings(rig, story, "A longer draft", send(claims[: options.claims]))
            for claim in claims[: options.claims]:
                client.add_claim(story, claim)
            say("Searching the sources for each claim.")
            client.wait_for_checklist(story, timeout=3600)
            rig.settle(3600)
            for route in "findings", "checklist":
                time_reading(rig, f"/stories/{story}/{route}")


if __name__ == "__main__":
    main()
