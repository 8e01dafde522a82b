"""Sending sources to a topic or a story, and writing what comes back."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evidesk.errors import BadInputError
from evidesk.sources import MAX_FILE_BYTES

if TYPE_CHECKING:
    from evidesk.client import AddedDocument, Client, DocumentSummary, StorySource

Sources = Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...", help="Files, folders and URLs.")]
Out = Annotated[Path | None, typer.Option(metavar="FILE", show_default="standard output")]

_SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX")


@dataclass(frozen=True)
class Pile:
    """The client's calls for one topic's or one story's sources."""

    add_url: Callable[[str], "AddedDocument"]
    add_file: Callable[[Path], list["AddedDocument"]]
    stored: Callable[[], Sequence["DocumentSummary | StorySource"]]


def add_all(client: "Client", pile: Pile, sources: list[str], wait: bool) -> None:
    """Prints each source's id. One that fails is named and the others go on, but the command then fails."""
    from evidesk.client import ApiError
    from evidesk_simulator.printing import printable

    failures = 0

    def fail(source: object, cause: object) -> None:
        nonlocal failures
        failures += 1
        print(printable(f"Failed: {source}: {cause}"), file=sys.stderr)

    added: dict[int, str] = {}
    for source in files_and_urls(sources):
        try:
            documents = [pile.add_url(source)] if isinstance(source, str) else pile.add_file(sendable(source))
        except (ApiError, BadInputError) as error:
            fail(source, error)
        except OSError as error:
            fail(source, error.strerror)
        else:
            for document in documents:
                name = f"{source}: {document.title}" if len(documents) > 1 else str(source)
                added.setdefault(document.id, name + (" (already there)" if document.duplicate else ""))
    for document_id, cause in _outcomes(client, pile, set(added), wait):
        if cause:
            fail(added[document_id], cause)
        else:
            print(f"{document_id}\t{printable(added[document_id])}", flush=True)
    if failures:
        raise typer.Exit(1)


def sendable(path: Path) -> Path:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BadInputError(f"A file can be {MAX_FILE_BYTES >> 20} MB at most.")
    if not path.is_file():
        raise BadInputError("No file in it can be read." if path.is_dir() else "It is not an ordinary file.")
    return path


def write_out(content: bytes, out: Path | None) -> None:
    if out is None:
        sys.stdout.buffer.write(content)
        return
    try:
        out.write_bytes(content)
    except OSError as error:
        raise BadInputError(f"Can't write {out}: {error.strerror}.") from error


def files_and_urls(given: list[str]) -> Iterator[str | Path]:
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


def _outcomes(
    client: "Client", pile: Pile, pending: set[int], wait: bool
) -> Iterator[tuple[int, str | None]]:
    """Each document's id as it is settled, with the cause if it failed."""
    told = set()
    while pending:
        stored = {document.id: document for document in pile.stored()}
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
