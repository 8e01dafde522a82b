"""Synthetic checkers against `evidesk up` and its servers, all started here.

steady     the same load throughout: 200 checkers for 10 minutes
ramp       more checkers at each step, until a target is missed
slow-work  a steady load, while one checker trains a BiLSTM and another adds a 500-page PDF
"""

import argparse
import itertools
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from copies import analyse, copied_topic
from harness import Monitor, Rig, add_server_options, arguments, gold_topics, running_system, say
from sqlalchemy import func, select

from evidesk.catalog import DEFAULT_MODEL, MODELS
from evidesk.client import Client
from evidesk.corpora import GoldTopic
from evidesk.storage.tables import ModelVersion
from evidesk_simulator.load.crowd import Crowd, Stage
from evidesk_simulator.load.plan import Plan
from evidesk_simulator.load.report import Report
from evidesk_simulator.load.tally import Timing
from evidesk_simulator.printing import audit_lines, load_table
from evidesk_simulator.staging import StagedTopic, patiently, stage_topic, synthetic_checker
from tests.support.stack import eventually

P95_TARGETS = {Timing.LABEL: 100, Timing.SUGGESTIONS: 300, Timing.FRESH_MODEL: 3000}
LEARNT_TARGET = 0.95
DRAIN_TARGET = 300
SECONDS = {"steady": 600, "ramp": 30, "slow-work": 90}


def missed_targets(report: Report) -> list[str]:
    missed = [f"{sum(report.errors.values())} errors"] if report.errors else []
    for timing, target in P95_TARGETS.items():
        if timing not in report.latency_ms:
            missed.append(f"no measurement of {timing}")
        elif (p95 := report.latency_ms[timing].p95) >= target:
            missed.append(f"{timing} p95 {p95:.0f} ms, against {target}")
    if report.learnt_share < LEARNT_TARGET:
        missed.append(f"{report.learnt_share:.0%} of labels learnt within 1 s, against {LEARNT_TARGET:.0%}")
    return missed


def encoding_once(rig: Rig, most_documents: int | None) -> Stage:
    """Each gold topic is encoded once, with its first stances. Every team gets a copy of that."""
    encoded: dict[str, StagedTopic] = {}

    def stage(admin: Client, gold: GoldTopic, model: str | None, count: int) -> StagedTopic:
        if gold.id not in encoded:
            encoded[gold.id] = stage_topic(admin, gold, model, min(count, most_documents or count))
            for document in encoded[gold.id].documents:
                patiently(admin.wait_for_suggestions, document.id)
            rig.settle()
        originals = encoded[gold.id].documents
        again = (replace(each, is_copy=True) for each in itertools.cycle(originals))
        return copied_topic(rig, encoded[gold.id], itertools.islice(itertools.chain(originals, again), count))

    return stage


def measure(rig: Rig, crowd: Crowd, seconds: float, checkers: int) -> list[str]:
    def labels_so_far() -> int:
        return sum(len(own) for checker in crowd.checkers for own in list(checker.ledger.labels.values()))

    with Monitor(rig, min(60, seconds / 2), labels_so_far):
        report = crowd.work(seconds, checkers)
    missed = missed_targets(report)
    print(f"\n{load_table(report)}")
    say(f"Missed: {'; '.join(missed)}." if missed else "The targets for errors and latency are met.")
    return missed


def audit_and_drain(rig: Rig, crowd: Crowd) -> bool:
    with ThreadPoolExecutor(1) as pool:
        drained = pool.submit(rig.settle, DRAIN_TARGET)
        audit = crowd.audit()
        print(audit_lines(audit))
    with rig.database.read() as session:
        from_finishes = select(ModelVersion.registration, func.count()).where(
            ModelVersion.finished_document_id > 0
        )
        counts = dict(session.execute(from_finishes.group_by(ModelVersion.registration)).all())
    seconds = drained.result()
    say(
        (
            f"Jobs were still pending after {DRAIN_TARGET} s."
            if seconds is None
            else f"No job was pending after {seconds:.0f} s."
        )
        + f" Versions made by a finish: {counts.get('done', 0)} registered, {counts.get('owed', 0)} pending, "
        f"{counts.get('none', 0)} passed over for a newer one."
    )
    return audit.passed


def ramp(rig: Rig, crowd: Crowd, seconds: float, steps: list[int]) -> None:
    held = 0
    for checkers in steps:
        if measure(rig, crowd, seconds, checkers):
            return say(f"The targets held up to {held} checkers, and broke at {checkers}.")
        held = checkers
    say(f"The targets still held at {held} checkers.")


def with_slow_work(rig: Rig, crowd: Crowd, seconds: float, gold: GoldTopic) -> None:
    from ingest import report

    topic = stage_topic(rig.admin, gold, "bilstm-direct", 6)
    rig.settle()
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool, TemporaryDirectory() as folder:
        pdf = Path(folder) / "report.pdf"
        pdf.write_bytes(report(500))
        reader = rig.admin.create_topic("The new scheme cut waiting times")
        trainings = pool.submit(keep_training, rig, topic, stop)
        try:
            [added] = rig.admin.add_file(reader.id, pdf)
            measure(rig, crowd, seconds, crowd.plan.checkers)
        finally:
            stop.set()
        [document] = rig.admin.documents(reader.id)
        encoding = document.status == "ready" and rig.admin.suggestions(added.id).stale
    say(
        f"Meanwhile {trainings.result()} BiLSTM trainings ended, one after another. The PDF is "
        f"{document.status}, with {document.sentence_count} sentences{', and being encoded' * encoding}."
    )


def keep_training(rig: Rig, topic: StagedTopic, stop: threading.Event) -> int:
    """Finishes every document, and then changes a label each time that the model has caught up."""
    with synthetic_checker(rig.admin, topic, "Synthetic checker with a BiLSTM") as checker:
        for document in topic.documents:
            for index in document.gold.evidence:
                checker.label(document.id, index, evidence=True)
        for document in topic.documents:
            checker.finish(document.id)
        while not stop.wait(0.5):
            state = checker.model(topic.id)
            assert state.state != "failed", state.error
            if state.state == "ready":
                first = topic.documents[0].id
                accepted = any(label.evidence and label.index == 0 for label in checker.labels(first))
                checker.label(first, 0, evidence=not accepted)
        return checker.model(topic.id).version


def serve_base(rig: Rig, model: str, folder: Path) -> None:
    from evidesk.models.files import open_base
    from evidesk.registry import register_base

    def is_served() -> bool:
        choices = rig.admin.request("GET", "/models")["items"]
        return any(choice["name"] == model and not choice["unavailable"] for choice in choices)

    name = MODELS[model].base
    _, manifest = open_base(name, folder)
    register_base(rig.settings, name, folder, manifest.params, manifest.metrics)
    eventually(is_served, every=0.5)


def parse() -> argparse.Namespace:
    parser = arguments(__doc__)
    add_server_options(parser)
    parser.add_argument("--mode", choices=SECONDS, default="steady")
    parser.add_argument("--checkers", type=int, default=200, help="for a ramp, at its first step")
    parser.add_argument(
        "--duration", type=float, help=f"seconds, of each step for a ramp; default: {SECONDS}"
    )
    parser.add_argument("--finish-every", type=float, default=120, help="seconds")
    parser.add_argument("--reading-time", type=float, default=5, help="mean seconds between actions")
    parser.add_argument("--sifters", type=float, default=0.1, help="the share of checkers who sift")
    parser.add_argument("--encode", type=int, help="encode this many documents of a topic, and repeat them")
    parser.add_argument("--no-stances", action="store_true")
    parser.add_argument("--step", type=int, default=50, help="the checkers that each step of a ramp adds")
    parser.add_argument("--steps", type=int, default=7, help="the most steps of a ramp")
    parser.add_argument("--model", choices=MODELS, default=DEFAULT_MODEL)
    parser.add_argument("--base", type=Path, help="what `evidesk pretrain` wrote, for a model that needs it")
    options = parser.parse_args()
    if bool(options.base) != bool(MODELS[options.model].base):
        parser.error(f"{options.model} {'takes no' if options.base else 'needs'} --base")
    return options


def main() -> bool:
    options = parse()
    seconds = options.duration or SECONDS[options.mode]
    steps = [
        options.checkers + options.step * n for n in range(options.steps if options.mode == "ramp" else 1)
    ]
    plan = Plan(
        steps[-1], seconds * len(steps), options.reading_time, options.finish_every, sifters=options.sifters
    )
    topics = gold_topics(options)
    with running_system(
        postgres=not options.sqlite, redis=not options.no_redis, stances=not options.no_stances
    ) as rig:
        if options.base:
            serve_base(rig, options.model, options.base)
        started = time.monotonic()
        stage = encoding_once(rig, options.encode)
        with Crowd(rig.admin, topics, options.model, plan, stage=stage) as crowd:
            analyse(rig)
            rig.settle()
            sizes = [len(document.gold.sentences) for topic in crowd.topics for document in topic.documents]
            say(
                f"{len(crowd.topics)} topics, {len(sizes)} documents and {sum(sizes)} sentences "
                f"were set up and encoded in {time.monotonic() - started:.0f} s."
            )
            if options.mode == "ramp":
                ramp(rig, crowd, seconds, steps)
            elif options.mode == "slow-work":
                with_slow_work(rig, crowd, seconds, topics[0])
            else:
                measure(rig, crowd, seconds, plan.checkers)
                return audit_and_drain(rig, crowd)
    return True


if __name__ == "__main__":
    sys.exit(not main())
