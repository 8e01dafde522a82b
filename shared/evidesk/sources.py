"""What a checker adds to a topic, and the text that ingest makes of it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_PAGES = 2_000
MAX_OCR_PAGES = 300
MAX_SENTENCES = 50_000
MAX_COLUMNS = 1_000
MAX_CHARACTERS = 10_000_000
# For a ZIP or a table of documents, all of which the gateway holds in memory during the upload.
MAX_ITEMS = 1_000
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_ZIP_DEPTH = 3

SentenceKind = Literal["text", "heading", "item", "row", "note"]
Box = tuple[int, float, float, float, float]
"""A page's number, then left, top, right and bottom as shares of that page as it is shown."""

READER_VERSION = 3
"""Raise this when the readers improve, so that older sources are offered to be read again."""
_TITLE_LENGTH = 80


def opening_words(first_sentence: str) -> str:
    """The title of a pasted text that was given none."""
    words = " ".join(first_sentence.split())
    return words if len(words) <= _TITLE_LENGTH else words[: _TITLE_LENGTH - 1] + "…"


@dataclass(frozen=True)
class Citation:
    title: str | None = None
    author: str | None = None
    publisher: str | None = None
    date: str | None = None
    url: str | None = None
    archive_url: str | None = None


@dataclass(frozen=True)
class NewSource:
    """One future document. It has content, or a URL to fetch, or the reason why it can't be read."""

    name: str | None = None
    content: bytes | None = None
    form: Literal["file", "text", "sentences"] = "file"
    """A file's type is found from its content. `text` is UTF-8; `sentences` is a JSON list of strings."""
    citation: Citation = field(default_factory=Citation)
    error: str | None = None
    charset: str | None = None
    """What the server that sent the file declared."""
    table: Literal["rows", "documents"] | None = None
    """How the uploaded table that it comes from was read: as rows, or as a list of documents."""


class Anchor(NamedTuple):
    """A sentence as its web page shows it, which is all that a link to it needs. Stored as a JSON list."""

    offset: int
    """Where `text` starts in the page's text."""
    text: str
    """The sentence and a few words around it, with a line for each paragraph or cell."""
    start: int
    end: int
    unique: tuple[tuple[int, int], ...]
    """Stretches of `text` that the page has only once."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text[start:end]`, in code points. Sentences with one `block` number form a paragraph or a row."""

    start: int
    end: int
    block: int
    kind: SentenceKind = "text"
    page: int | None = None
    columns: tuple[str, ...] | None = None
    """A row's column headers. Its cells are separated by tabs in the text, one cell a header."""
    last_page: int | None = None
    """Set only if it ends on a later page than it starts on."""
    warning: str | None = None
    """Why it may not say what the original says."""
    speaker: str | None = None
    seconds: float | None = None
    """Where it starts in a recording."""
    boxes: tuple[Box, ...] | None = None
    """Where its lines are in a PDF or an image."""
    sent: str | None = None
    """When its message was sent, in a chat or a thread of mails."""
    anchor: Anchor | None = None


@dataclass(frozen=True)
class Extracted:
    text: str
    sentences: list[Sentence]
    media_type: str
    citation: Citation = field(default_factory=Citation)
    language: str | None = None
    """An ISO 639-1 code, or None where the text is too short to tell."""
    ocr: bool = False
    warning: str | None = None
    """What is missing from the text."""
