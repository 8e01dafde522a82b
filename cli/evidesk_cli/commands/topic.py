import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from evidesk.errors import BadInputError
from evidesk.sources import MAX_FILE_BYTES
from evidesk_cli.gateway import Url, connect

if TYPE_CHECKING:
    from evidesk.client import AddedDocument, Client

app = typer.Typer(
    help="Work on topics through the API, as the holder of EVIDESK_TOKEN.", no_args_is_help=True
)

TopicId = Annotated[int, typer.Argument(metavar="TOPIC", min=0, help="The topic's id.")]
_SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX")


@app.command()
def create(
    claim: str,
    model: Annotated[str | None, typer.Option(help="The model's name.", show_default="adaptive")] = None,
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
    sources: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...", help="Files, folders and URLs.")],
    wait: Annotated[bool, typer.Option(help="Wait until each document has been read.")] = True,
    url: Url = None,
) -> None:
    """Add documents, and print the id of each. One that fails is named, and the others go on."""
    from evidesk.client import ApiError
    from evidesk_simulator.printing import printable

    failures = 0

    def fail(source: object, cause: object) -> None:
        nonlocal failures
        failures += 1
        print(printable(f"Failed: {source}: {cause}"), file=sys.stderr)

    with connect(url) as client:
        client.topic(topic)
        added: dict[int, str] = {}
        for source in _sources(sources):
            try:
                documents = _send(client, topic, source)
            except (ApiError, BadInputError) as error:
                fail(source, error)
            except OSError as error:
                fail(source, error.strerror)
            else:
                for document in documents:
                    name = f"{source}: {document.title}" if len(documents) > 1 else str(source)
                    added.setdefault(document.id, name + (" (already there)" if document.duplicate else ""))
        for document_id, cause in _outcomes(client, topic, set(added), wait):
            if cause:
                fail(added[document_id], cause)
            else:
                print(f"{document_id}\t{printable(added[document_id])}", flush=True)
    if failures:
        raise typer.Exit(1)


@app.command()
def export(
    topic: TopicId,
    format: Annotated[
        Literal["csv", "xlsx", "jsonl", "md", "html"] | None,
        typer.Option(help="The file's format.", show_default="that of --out, or csv"),
    ] = None,
    team: Annotated[bool, typer.Option("--team", help="Everyone's evidence, not only yours.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", show_default="standard output")] = None,
    url: Url = None,
) -> None:
    """Export a topic's evidence."""
    formats: tuple[Literal["xlsx", "jsonl", "md", "html"], ...] = ("xlsx", "jsonl", "md", "html")
    format = format or next((name for name in formats if out and out.suffix.lower() == f".{name}"), None)
    if format == "xlsx" and out is None and sys.stdout.isatty():
        raise BadInputError("A terminal can't show XLSX. Name a file with --out.")
    with connect(url) as client:
        content = client.export(topic, format=format or "csv", scope="team" if team else "mine")
    if out is None:
        sys.stdout.buffer.write(content)
        return
    try:
        out.write_bytes(content)
    except OSError as error:
        raise BadInputError(f"Can't write {out}: {error.strerror}.") from error


def _sources(given: list[str]) -> Iterator[str | Path]:
    """A folder that is empty or can't be listed is given as it is, to fail by name."""
    for source in given:
        if re.match(r"https?://", source, re.IGNORECASE):
            yield source
        else:
            yield from list(_files(Path(source))) or [Path(source)]


def _files(path: Path) -> Iterator[Path]:
    if not os.path.isdir(path) or not os.access(path, os.R_OK | os.X_OK):  # noqa: PTH112 (it never raises)
        yield path
        return
    for child in sorted(path.iterdir()):
        is_clutter = child.name.startswith((".", "~$")) or child.name in _SYSTEM_FILES
        # A link to a folder may lead back up.
        if not is_clutter and not (child.is_symlink() and child.is_dir()):
            yield from _files(child)


def _send(client: "Client", topic: int, source: str | Path) -> list["AddedDocument"]:
    if isinstance(source, str):
        return [client.add_url(topic, source)]
    if source.stat().st_size > MAX_FILE_BYTES:
        raise BadInputError(f"A file can be {MAX_FILE_BYTES >> 20} MB at most.")
    if not source.is_file():
        raise BadInputError(
            "No file in it can be read." if source.is_dir() else "It is not an ordinary file."
        )
    return client.add_file(topic, source)


def _outcomes(
    client: "Client", topic: int, pending: set[int], wait: bool
) -> Iterator[tuple[int, str | None]]:
    """Each document's id as it is settled, with the cause if it failed."""
    told = set()
    while pending:
        stored = {document.id: document for document in client.documents(topic)}
        for document_id in sorted(pending):
            document = stored.get(document_id)
            if document is None or document.status != "processing" or not wait:
                pending.remove(document_id)
                yield document_id, document.error if document else "It was removed."
        if pending:
            for part in client.status().parts:
                if part.name in ("broker", "ingest") and not part.up and part.name not in told:
                    told.add(part.name)
                    print(f"{part.notice} Ctrl-C stops only the waiting.", file=sys.stderr)
            time.sleep(1)
