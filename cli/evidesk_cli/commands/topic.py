import sys
from functools import partial
from typing import Annotated, Literal

import typer

from evidesk.catalog import DEFAULT_MODEL
from evidesk.errors import BadInputError
from evidesk_cli.gateway import Url, connect
from evidesk_cli.transfers import Out, Pile, Sources, add_all, write_out

app = typer.Typer(
    help="Work on topics through the API, as the holder of EVIDESK_TOKEN.", no_args_is_help=True
)

TopicId = Annotated[int, typer.Argument(metavar="TOPIC", min=0, help="The topic's id.")]


@app.command()
def create(
    claim: str,
    model: Annotated[str | None, typer.Option(help="The model's name.", show_default=DEFAULT_MODEL)] = None,
    url: Url = None,
) -> None:
    """Create a topic and print its id."""
    with connect(url) as client:
        print(client.create_topic(claim, model=model).id)


@app.command("list")
def list_topics(url: Url = None) -> None:
    """List your topics."""
    from evidesk_simulator.printing import printable

    with connect(url) as client:
        topics = client.topics()
    print(f"{'Id':>5}  {'Finished':>9}  {'Evidence':>8}  {'Model':13}  Claim")
    for topic in topics:
        finished, claim = f"{topic.progress.finished}/{topic.progress.documents}", printable(topic.claim)
        print(f"{topic.id:5}  {finished:>9}  {topic.progress.evidence:8}  {topic.model:13}  {claim}")


@app.command()
def add(
    topic: TopicId,
    sources: Sources,
    wait: Annotated[bool, typer.Option(help="Wait until each document has been read.")] = True,
    url: Url = None,
) -> None:
    """Add documents, and print the id of each. One that fails is named, and the others go on."""
    with connect(url) as client:
        client.topic(topic)
        calls = (
            partial(client.add_url, topic),
            partial(client.add_file, topic),
            partial(client.documents, topic),
        )
        add_all(client, Pile(*calls), sources, wait)


@app.command()
def export(
    topic: TopicId,
    format: Annotated[
        Literal["csv", "xlsx", "jsonl", "md", "html"] | None,
        typer.Option(help="The file's format.", show_default="that of --out, or csv"),
    ] = None,
    team: Annotated[bool, typer.Option("--team", help="Everyone's evidence, not only yours.")] = False,
    notes: Annotated[bool, typer.Option("--notes", help="Add your own private notes.")] = False,
    out: Out = None,
    url: Url = None,
) -> None:
    """Export a topic's evidence."""
    formats: tuple[Literal["xlsx", "jsonl", "md", "html"], ...] = ("xlsx", "jsonl", "md", "html")
    format = format or next((name for name in formats if out and out.suffix.lower() == f".{name}"), None)
    if format == "xlsx" and out is None and sys.stdout.isatty():
        raise BadInputError("A terminal can't show XLSX. Name a file with --out.")
    with connect(url) as client:
        content = client.export(topic, format=format or "csv", scope="team" if team else "mine", notes=notes)
    write_out(content, out)
