"""Reports as plain text, at most 80 columns wide."""

import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import set_cell_size

from evidesk.client import ModelState, ModelVersion
from evidesk.corpora.metrics import Confusion
from evidesk_simulator.load.report import Audit, Report
from evidesk_simulator.replay import Assessed, pooled
from evidesk_simulator.sifting import SHARES, Sifted

_WIDTH = 80
_TITLE_WIDTH = 22
_MOST_LISTED = 10


def replay_table(documents: Sequence[Assessed]) -> str:
    headers = "Version Evidence Precision Recall    F1 Error Corrections"
    rows = [_replay_row(document.title, str(document.version), document.counts) for document in documents]
    total = _replay_row("All documents", "", pooled([document.counts for document in documents]))
    return "\n".join([f"{'Document':{_TITLE_WIDTH}} {headers}", "-" * _WIDTH, *rows, "-" * _WIDTH, total])


def _replay_row(title: str, version: str, counts: Confusion) -> str:
    title = printable(title)
    title = title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + "…"
    return (
        f"{set_cell_size(title, _TITLE_WIDTH)} {version:>7} {counts.accepted + counts.missed:8} "
        f"{counts.precision:9.2f} {counts.recall:6.2f} {counts.f1:5.2f} {counts.error_rate:5.2f} "
        f"{counts.corrections:11}"
    )


def sifting_table(sifted: Sifted) -> str:
    rows = [f"{'Evidence found':16}{'Sentences judged':>18}{'Share of the text':>20}", "-" * 54]
    for share in SHARES:
        if judged := sifted.judged_to_find(share):
            rows.append(f"{share:<16.0%}{judged:18}{judged / sifted.sentences:20.1%}")
    return "\n".join([*rows, "", f"{sifted.evidence} of the {sifted.sentences} sentences are evidence."])


def model_lines(
    state: ModelState, versions: Sequence[ModelVersion], topic_id: int, mlflow: str | None
) -> str:
    lines = [f"Model: {state.model}, now at version {state.version}."]
    lines += [
        f"{part.capitalize()}: {name.rpartition('@')[0] or name}" for part, name in state.fingerprint.items()
    ]
    registered = sum(version.registration == "done" for version in versions)
    pending = sum(version.registration == "owed" for version in versions)
    if not versions:
        lines.append("It learnt nothing from this checker, so it has no versions of theirs.")
    else:
        following = f", and {pending} will follow" if pending else ""
        lines.append(f"MLflow has {registered} of its versions{following}, as “Topic {topic_id} …”.")
        lines += [f"  {mlflow.rstrip('/')}/#/models"] if mlflow else []
    return wrapped(lines)


def load_table(report: Report) -> str:
    plan, accuracy = report.plan, report.accuracy
    heading = (
        f"{plan.checkers} checkers on {report.model} for {plan.duration:.0f} s: "
        f"{report.actions_per_second:.1f} actions and {report.events_per_second:.1f} events a second."
    )
    rows = [f"{'Milliseconds':30}{'Count':>10}{'p50':>10}{'p95':>10}{'p99':>10}{'Max':>10}", "-" * _WIDTH]
    rows += [
        f"{timing.capitalize():30}{t.count:10}{t.p50:10.0f}{t.p95:10.0f}{t.p99:10.0f}{t.max:10.0f}"
        for timing, t in report.latency_ms.items()
    ]
    notes = [
        f"Errors, retried or not: {sum(report.errors.values())}",
        *_listed([f"{count} × {cause}" for cause, count in report.errors.items()]),
        f"Labels that showed in the suggestions within 1 s: {report.learnt_share:.0%}",
        f"Labels not yet in them after half a reading time: {report.stale_share:.0%}",
        f"Accuracy on opening {accuracy['documents']} documents: precision {accuracy['precision']:.2f}, "
        f"recall {accuracy['recall']:.2f}, F1 {accuracy['f1']:.2f}",
    ]
    return "\n".join([wrapped([heading]), "", *rows, "", wrapped(notes)])


def audit_lines(audit: Audit) -> str:
    caught_up = [f"Models and added documents had caught up {audit.catch_up_seconds:.0f} s after the end."]
    if audit.checkers_behind:
        caught_up = [
            f"{audit.checkers_behind} checkers were behind {audit.catch_up_seconds:.0f} s after the end.",
            *_listed(audit.causes),
        ]
    verdict = f"{len(audit.faults)} faults" if audit.faults else "none lost or doubled"
    return wrapped(
        [*caught_up, f"Ledger: {audit.writes} acknowledged writes, {verdict}.", *_listed(audit.faults)]
    )


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would act on."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def wrapped(lines: Iterable[str]) -> str:
    return "\n".join(
        textwrap.fill(line, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
        for line in lines
    )


def _listed(items: Sequence[str]) -> list[str]:
    more = [f"  and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else []
    return [f"  {printable(item)}" for item in items[:_MOST_LISTED]] + more
