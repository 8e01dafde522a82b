"""What is found in a draft's file before its sentences are read."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from evidesk.files.decoding import one_line
from evidesk.storage.tables.stories import AnnotationKind

_ADDRESS = re.compile(r"""\b(?:https?://|www\.)[^\s<>"“”]+""", re.IGNORECASE)
_LONGEST_ADDRESS = 2_000


@dataclass
class Mark:
    """A note, comment or link, and the stretch of `Marked.text` that it is on."""

    kind: AnnotationKind
    start: int
    end: int
    text: str
    urls: list[str] = field(default_factory=list)
    by: str | None = None
    answers: int | None = None
    """For a reply, the index of its comment among the marks."""


@dataclass
class Marked:
    content: bytes
    """The file without its notes and comments."""
    text: str
    marks: list[Mark]
    warning: str | None = None


def addresses_in(text: str) -> list[str]:
    """Web addresses that are written out, less the punctuation after them."""
    found = []
    for match in _ADDRESS.finditer(text):
        address = match[0][: _LONGEST_ADDRESS + 1].rstrip(".,;:!?'’*")
        while address[-1] in ")]" and address.count(address[-1]) > address.count("(["[address[-1] == "]"]):
            address = address[:-1].rstrip(".,;:!?")
        found.append(f"https://{address}" if address[0] in "wW" else address)
    return found


def web_address(target: str) -> str | None:
    """Gives a link's address if it leads to the web. Google Docs sends its links through a redirect."""
    target = one_line(target).replace(" ", "%20")
    try:
        parts = urlsplit(target)
        if parts.hostname == "www.google.com" and parts.path == "/url" and "q" in parse_qs(parts.query):
            target = parse_qs(parts.query)["q"][0]
            parts = urlsplit(target)
    except ValueError:
        return None
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.username is None
    return target if is_web and target.isprintable() and len(target) <= _LONGEST_ADDRESS else None
