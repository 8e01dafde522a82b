"""Many documents in one upload: a ZIP, a mail with attachments, a mailbox, or a table that lists them."""

import tempfile

from evidesk.errors import BadInputError
from evidesk.files.filetypes import check_size, file_type
from evidesk.files.isolation import run_isolated
from evidesk.files.sheets import TABLES
from evidesk.sources import Citation, NewSource
from evidesk_gateway.sources.bundles import contents
from evidesk_gateway.sources.bundles.contents import BUNDLES, TableReading

MAX_SECONDS = 60


def is_bundle(name: str | None, content: bytes) -> bool:
    try:
        return file_type(content, name) in BUNDLES
    except BadInputError:
        return False


def unpack(name: str | None, content: bytes, table: TableReading | None = None) -> list[NewSource]:
    """Gives one source a document. An ordinary file is its own, even of a type that extraction will refuse.

    `table` says how to read tables. Without it, their columns decide.
    """
    check_size(content)
    if not content:
        raise BadInputError("The file is empty.")
    try:
        kind = file_type(content, name)
    except BadInputError:
        if content.startswith(b"PK"):
            raise
        return [NewSource(name, content)]
    if kind not in BUNDLES:
        return [NewSource(name, content)]
    if kind in TABLES and table == "rows":
        return [NewSource(name, content, table="rows")]
    with tempfile.NamedTemporaryFile() as file:
        arguments = {"name": name, "table": table, "path": file.name}
        found = run_isolated(f"{contents.__name__}:write_contents", content, arguments, seconds=MAX_SECONDS)
        for fields in found:
            fields["content"] = None if fields["content"] is None else file.read(fields["content"])
            fields["citation"] = Citation(**fields["citation"])
    return [NewSource(**fields) for fields in found]
