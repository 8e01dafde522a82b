import math
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evidesk.catalog import DEFAULT_MODEL
from evidesk.errors import BadInputError, EvideskError, ForbiddenError
from evidesk_cli.gateway import Url, connect

if TYPE_CHECKING:
    from evidesk.client import Client
    from evidesk.corpora.gold import GoldTopic
    from evidesk_simulator.load.plan import Plan
    from evidesk_simulator.staging import Progress

_REGISTRATION_PATIENCE = 60


class Protocol(StrEnum):
    REPLAY = "replay"
    SIFT = "sift"


def _load_option(text: str, **options: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Under load", **options)


def simulate(
    corpus: Annotated[
        Path | None,
        typer.Argument(help="Gold data: a zip, folder or file.", show_default="a fictional sample"),
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(help="A topic's id. Repeat for several.", show_default="the first")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model's name.", show_default=DEFAULT_MODEL)] = None,
    protocol: Annotated[
        Protocol,
        typer.Option(help="Correct whole documents in turn, or judge the likeliest sentence of all."),
    ] = Protocol.REPLAY,
    url: Url = None,
    checkers: Annotated[
        int | None, _load_option("Run this many at once, and report on the load.", min=1)
    ] = None,
    duration: Annotated[float | None, _load_option("Seconds of work.", min=1, show_default="60")] = None,
    reading_time: Annotated[
        float | None, _load_option("Mean seconds between a checker's actions.", min=0.01, show_default="5")
    ] = None,
    finish_every: Annotated[
        float | None, _load_option("Seconds between a checker's finishes.", min=0.1, show_default="120")
    ] = None,
    add_every: Annotated[
        float | None, _load_option("Seconds between the short documents a checker adds.", min=0.1)
    ] = None,
    mistakes: Annotated[
        float | None, _load_option("The share of labels that are wrong.", min=0, max=1)
    ] = None,
    team_size: Annotated[
        int | None, _load_option("How many checkers share a topic.", min=1, show_default="5")
    ] = None,
    sifters: Annotated[
        float | None, _load_option("The share of checkers who sift.", min=0, max=1, show_default="0.1")
    ] = None,
    out: Annotated[Path | None, _load_option("Write the report here as JSON.", metavar="FILE")] = None,
) -> None:
    """Replay gold labels as synthetic checkers, made with an admin's EVIDESK_TOKEN."""
    from evidesk_simulator.load.plan import Plan

    options = {
        "duration": duration,
        "reading_time": reading_time,
        "finish_every": finish_every,
        "add_every": add_every,
        "mistakes": mistakes,
        "team_size": team_size,
        "sifters": sifters,
    }
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if checkers is None and (given or out):
        raise BadInputError(f"--{next(iter(given), 'out').replace('_', '-')} needs --checkers.")
    if checkers and protocol == Protocol.SIFT:
        raise BadInputError("--protocol sift has one checker, so it doesn't go with --checkers.")
    if not all(map(math.isfinite, given.values())):
        raise BadInputError("Times and shares must be finite numbers.")
    if out:
        _write(out, "", "a")  # A path that can't be written should fail before the run, not after.
    with connect(url) as admin:
        if not admin.me().admin:
            raise ForbiddenError("EVIDESK_TOKEN must be an admin's, since synthetic checkers need accounts.")
        topics = _gold_topics(corpus, topic or [])
        if checkers:
            return _load(admin, topics, model, Plan(checkers, **given), out)
        for gold in topics:
            (_sift if protocol == Protocol.SIFT else _replay)(admin, gold, model)


def _gold_topics(corpus: Path | None, ids: list[str]) -> list["GoldTopic"]:
    from evidesk.corpora import SAMPLE, read_topics

    if corpus is None:
        typer.echo("No corpus is named, so this is the sample topic: fictional and model-labelled.")
    topics = read_topics(corpus or SAMPLE, ids=ids)
    return topics if ids else topics[:1]


def _replay(admin: "Client", gold: "GoldTopic", model: str | None) -> None:
    from evidesk_simulator import printing, replay, staging

    topic = staging.stage_topic(admin, gold, model)
    [name] = staging.synthetic_names(1)
    typer.echo(printing.wrapped([f"{name} reads topic {topic.id}: {printing.printable(topic.claim)}"]))
    assessed: list[replay.Assessed] = []
    with staging.synthetic_checker(admin, topic, name) as checker:
        try:
            with _progress_bar() as progress:
                progress("Reading documents", 0, len(topic.documents))
                for document in replay.replay(checker, topic):
                    assessed.append(document)
                    progress("Reading documents", len(assessed), len(topic.documents))
        finally:
            if assessed:
                typer.echo(f"\n{printing.replay_table(assessed)}\n")
        status = admin.status()
        mlflow_is_up = all(part.up for part in status.parts if part.name == "mlflow")
        versions = replay.settled_versions(checker, topic.id, _REGISTRATION_PATIENCE if mlflow_is_up else 0)
        typer.echo(printing.model_lines(checker.model(topic.id), versions, topic.id, status.mlflow_url))
    typer.echo(f"The topic is on your desk, with the checker's labels:\n  {admin.url}")


def _sift(admin: "Client", gold: "GoldTopic", model: str | None) -> None:
    from evidesk_simulator import printing, sifting, staging

    topic = staging.stage_topic(admin, gold, model)
    [name] = staging.synthetic_names(1)
    typer.echo(printing.wrapped([f"{name} sifts topic {topic.id}: {printing.printable(topic.claim)}"]))
    with staging.synthetic_checker(admin, topic, name) as checker, _progress_bar() as progress:
        sifted = sifting.sift(checker, topic, progress)
    typer.echo(f"\n{printing.sifting_table(sifted)}")


def _load(
    admin: "Client", topics: list["GoldTopic"], model: str | None, plan: "Plan", out: Path | None
) -> None:
    from evidesk.settings import load_settings
    from evidesk_simulator import printing
    from evidesk_simulator.load.crowd import Crowd
    from evidesk_simulator.load.tracking import as_json, log_run

    settings = load_settings()
    with _progress_bar() as progress, Crowd(admin, topics, model, plan, progress) as crowd:
        report, audit = crowd.work(), crowd.audit()
    typer.echo(f"\n{printing.load_table(report)}\n{printing.audit_lines(audit)}")
    if out:
        _write(out, as_json(report, audit))
    try:
        # The gateway's own MLflow, unless another is named: a local `evidesk up` may be a different one.
        shown = admin.status().mlflow_url
        address = settings.mlflow_url if "mlflow_url" in type(settings)().model_fields_set else shown
        page = log_run(settings.model_copy(update={"mlflow_url": address}), report, audit)
        typer.echo(f"In MLflow:\n  {(shown or '').rstrip('/')}{page}")
    except EvideskError as error:
        typer.echo(f"The report is not in MLflow. {error} EVIDESK_MLFLOW_URL names the server.", err=True)
    if not audit.passed:
        raise typer.Exit(1)


def _write(path: Path, text: str, mode: str = "w") -> None:
    try:
        with path.open(mode) as file:
            file.write(text)
    except OSError as error:
        raise BadInputError(f"Can't write {path}: {error.strerror}.") from error


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    """A bar for each stage. A log gets a line at each quarter."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    tasks: dict[str, progress.TaskID] = {}
    logged = set()
    with progress.Progress(
        *columns, console=console, refresh_per_second=2, disable=not console.is_terminal
    ) as bars:

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            bars.update(tasks[stage], completed=done)
            if not console.is_terminal and (stage, 4 * done // total) not in logged:
                logged.add((stage, 4 * done // total))
                typer.echo(f"{stage}: {done} of {total}", err=True)

        yield show
