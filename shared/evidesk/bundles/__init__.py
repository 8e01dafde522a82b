"""Many documents in one upload: a ZIP, or a table with a text or URL column."""

from evidesk.filetypes import check_size
from evidesk.sources import Source


def unpack(name: str | None, content: bytes) -> list[Source]:
    check_size(content)
    return [Source(name, content)]


def is_quick(source: Source) -> bool:
    return source.content is not None and len(source.content) < 1_000_000
