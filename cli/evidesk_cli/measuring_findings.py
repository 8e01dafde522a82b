"""`evidesk evaluate --protocol findings`. It joins ingest's file readers to the simulator's measures."""

from collections.abc import Callable, Sequence
from pathlib import Path

import typer

from evidesk.corpora.drafts import TRUTH_FILE, read_draft
from evidesk.corpora.statements import read_statements, thinned
from evidesk.errors import BadInputError, EvideskError
from evidesk.findings.gold import Bench
from evidesk.findings.records import Finding, Selection
from evidesk.models.reader_heads import load_heads
from evidesk.settings import Settings
from evidesk_ingest.extract import extract
from evidesk_simulator.evaluation.findings import outcomes_of, save, summary


def measure_findings(
    corpus: Path,
    sources: Sequence[Path],
    most: int | None,
    second_reader: bool,
    out: Path,
    settings: Settings,
) -> None:
    dropped: list[str] = []
    second = _second_reader(settings, dropped) if second_reader else None
    if truths := sorted([*corpus.glob(TRUTH_FILE), *corpus.glob(f"*/{TRUTH_FILE}")]):
        drafts = [read_draft(each.parent, extract, sources) for each in truths]
    else:
        drafts = read_statements(corpus)[1]
    bench = Bench(out / "cache", settings)
    outcomes = list(outcomes_of(thinned(drafts, most) if most else drafts, bench, load_heads(), second))
    save(outcomes, out / "findings.jsonl")
    typer.echo("\n".join(summary(outcomes)))
    if dropped:
        typer.echo(
            f"\nThe local finding stood in for {len(dropped)} of the second reader's. The last: {dropped[-1]}"
        )
    typer.echo(f"\nEach finding is in {out / 'findings.jsonl'}.")


def _second_reader(settings: Settings, dropped: list[str]) -> Callable[[Selection, Finding], Finding]:
    from evidesk.second_reader import second_opinion

    if settings.second_reader is None:
        raise BadInputError("--second-reader needs an endpoint: see docs/settings.md.")

    def ask(selection: Selection, local: Finding) -> Finding:
        try:
            return second_opinion(settings, selection.statement, local)
        except EvideskError as error:
            dropped.append(str(error))
            return local

    return ask
