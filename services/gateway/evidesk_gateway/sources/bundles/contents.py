"""The documents in a ZIP, a mail, a mailbox or a table. This runs in a child process."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files import mail
from evidesk.files.filetypes import FileType, file_type
from evidesk.files.isolation import DAMAGED, Progress
from evidesk.files.sheets import TABLES
from evidesk.sources import MAX_ZIP_DEPTH, NewSource
from evidesk_gateway.sources.bundles.archives import Budget, OverBudgetError, archive_members
from evidesk_gateway.sources.bundles.document_lists import listed_documents

TableReading = Literal["rows", "documents"]

_MAIL = (FileType.EML, FileType.MSG)
_TOO_DEEP = f"ZIPs and mails inside one another are opened {MAX_ZIP_DEPTH} deep at most."
BUNDLES = frozenset({FileType.ZIP, FileType.MBOX, *_MAIL, *TABLES})


def write_contents(
    content: bytes, progress: Progress, name: str | None, table: TableReading | None, path: str
) -> list[dict[str, Any]]:
    """Gives each source's fields, with its content's size. The contents go to `path`, one after another.

    As JSON, they would take several times their size in the gateway.
    """
    sources = _Unpacking(table).sources(NewSource(name, content), depth=0)
    with Path(path).open("wb") as file:
        return [
            asdict(source) | {"content": None if source.content is None else file.write(source.content)}
            for source in sources
        ]


@dataclass
class _Unpacking:
    table: TableReading | None
    budget: Budget = field(default_factory=Budget)

    def sources(self, file: NewSource, depth: int) -> list[NewSource]:
        """`depth` counts the ZIPs and mails around the file, which has been paid for if there are any."""
        if (content := file.content) is None:
            return [file]
        kind = file_type(content, file.name)
        if kind in TABLES:
            return self.table_sources(file, content, kind, depth)
        if kind not in BUNDLES:
            return [file]
        if kind in _MAIL:
            return [file, *self.attachments(file, content, kind, depth)]
        if depth >= MAX_ZIP_DEPTH:
            raise TooLargeError(_TOO_DEEP)
        if kind is FileType.ZIP:
            members = archive_members(content, f"{file.name}/" if depth else "", self.budget)
        else:
            members = self.paid(mail.parts(file.name, content, kind))
        if not (sources := list(self.each(members, depth + 1))):
            raise BadInputError("The mailbox is empty.")
        return sources

    def attachments(self, file: NewSource, content: bytes, kind: FileType, depth: int) -> Iterator[NewSource]:
        for part in self.paid(mail.parts(file.name, content, kind)):
            if depth >= MAX_ZIP_DEPTH:
                yield NewSource(part.name, error=_TOO_DEEP)
            else:
                yield from self.each([part], depth + 1)

    def table_sources(self, file: NewSource, content: bytes, kind: FileType, depth: int) -> list[NewSource]:
        insist = self.table == "documents"
        if self.table == "rows" or not (items := listed_documents(file.name, content, kind, insist)):
            return [replace(file, table="rows")]
        if depth:
            self.budget.spend(len(items) - 1, sum(len(item.content or b"") for item in items) - len(content))
        return [replace(item, table="documents") for item in items]

    def paid(self, parts: Iterator[NewSource]) -> Iterator[NewSource]:
        for part in parts:
            self.budget.spend(1, len(part.content or b""))
            yield part

    def each(self, files: Iterable[NewSource], depth: int) -> Iterator[NewSource]:
        """A bad file becomes a source with an error, and sinks no other."""
        for file in files:
            try:
                yield from self.sources(file, depth)
            except (OverBudgetError, MemoryError):
                raise
            except BadInputError as error:
                yield NewSource(file.name, error=str(error))
            except Exception:  # Parsers raise all sorts for a damaged file.
                yield NewSource(file.name, error=DAMAGED)
