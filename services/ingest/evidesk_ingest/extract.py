"""A source's text, sentences and citation."""

import importlib
from contextlib import suppress
from dataclasses import asdict, astuple, replace
from typing import Any

from evidesk.errors import BadInputError
from evidesk.files.decoding import clean, decode, decode_declared, guessed_letters, one_line
from evidesk.files.filetypes import FileType, check_size, file_type
from evidesk.files.isolation import Progress, no_progress, run_isolated
from evidesk.sources import Anchor, Citation, Extracted, NewSource, Sentence
from evidesk_ingest import assembly
from evidesk_ingest.anchors import anchored, anchored_in_copy
from evidesk_ingest.archives import unarchived
from evidesk_ingest.language import language_of
from evidesk_ingest.readers import google_docs, transcripts
from evidesk_ingest.readers.blocks import Content
from evidesk_ingest.readers.doubts import Doubt

MAX_SECONDS = 120
MAX_PDF_SECONDS = 1800
"""OCR takes seconds a page."""

_IN_PROCESS_BYTES = 200_000
_CITATION_CHARACTERS = 500
_SENTENCE_FIELDS = Sentence.__slots__
# A reader's module is named after its file type, such as `pptx`, unless it reads several.
_SHARED_READERS = {
    "web": ("HTML",),
    "mail": ("EML", "MBOX", "MSG"),
    "subtitles": ("SRT", "VTT", "SBV", "WHISPER"),
    "spreadsheet": ("CSV", "JSON", "XLSX", "XLS", "ODS"),
}
_PROSE_READERS = ("web", "mhtml", "markdown", "docx", "odt", "rtf", "pdf", "image")


def extract(source: NewSource, progress: Progress = no_progress) -> Extracted:
    """`progress` gets the share done, from 0 to 1. The source's own citation outranks what the file says."""
    if source.error or source.content is None:
        raise BadInputError(source.error or "There is nothing to read: the URL has not been fetched.")
    check_size(source.content)
    if source.form == "sentences":
        extracted = _extracted(assembly.from_sentences(source.content), FileType.TEXT, Content([]))
    else:
        kind = (
            _pasted_type(source.content) if source.form == "text" else file_type(source.content, source.name)
        )
        extracted = _read_safely(_working_copy(source, source.content, kind), kind, progress)
    if _reader_name(FileType(extracted.media_type)) == "mail" and not source.citation.url:
        extracted = replace(extracted, warning=None)  # An upload's attachments became documents.
    given = {name: value for name, value in asdict(source.citation).items() if value}
    if extracted.media_type == FileType.TEXT and source.citation.url:
        extracted = replace(extracted, sentences=anchored_in_copy(extracted.text, extracted.sentences))
    progress(1.0)
    return replace(extracted, citation=unarchived(replace(extracted.citation, **given)))


def warm_up() -> None:
    """Loads the segmenter before a checker waits. The parsers' child would hold memory while idle."""
    extract(NewSource(content=b"It rained. We left."))


def _pasted_type(content: bytes) -> FileType:
    """Pasted text stays as it is, unless it is a chat or subtitles, whose speakers would run together."""
    with suppress(BadInputError):
        kind = file_type(content)
        if _reader_name(kind) in ("whatsapp", "subtitles"):
            return kind
    return FileType.TEXT


def _working_copy(source: NewSource, content: bytes, kind: FileType) -> bytes:
    """Text of a known charset as marked UTF-8, so that no reader guesses. The original stays as it is."""
    if source.form == "text":
        return content.decode("utf-8-sig", "replace").encode("utf-8-sig")
    if source.charset and _is_text(kind):
        return decode_declared(content, source.charset).encode("utf-8-sig")
    return content


def _read_safely(content: bytes, kind: FileType, progress: Progress) -> Extracted:
    if kind is FileType.ZIP:
        raise BadInputError("This is a ZIP of several documents. Download it and add it as a file.")
    if kind is FileType.TEXT and len(content) <= _IN_PROCESS_BYTES:
        return _read(content, kind, progress)
    seconds = MAX_PDF_SECONDS if _reader_name(kind) in ("pdf", "image") else MAX_SECONDS
    fields = run_isolated(
        f"{__name__}:read_as_json", content, {"kind": kind}, seconds=seconds, progress=progress
    )
    headers = [tuple(columns) for columns in fields.pop("headers")]
    sentences = []
    for values in fields["sentences"]:
        row: dict[str, Any] = dict(zip(_SENTENCE_FIELDS, values, strict=True))
        row["columns"] = headers[row["columns"]] or None
        row["boxes"] = tuple(map(tuple, row["boxes"] or ())) or None
        if row["anchor"]:
            *place, unique = row["anchor"]
            row["anchor"] = Anchor._make([*place, tuple(map(tuple, unique))])
        sentences.append(Sentence(**row))
    return Extracted(**fields | {"sentences": sentences, "citation": Citation(**fields["citation"])})


def read_as_json(content: bytes, progress: Progress, kind: str) -> dict[str, Any]:
    """Runs in the child process."""
    extracted = _read(content, FileType(kind), progress)
    # A table's headers cross the pipe once, not with every row.
    headers: dict[tuple[str, ...], int] = {}
    sentences = [
        [
            headers.setdefault(s.columns or (), len(headers)) if name == "columns" else getattr(s, name)
            for name in _SENTENCE_FIELDS
        ]
        for s in extracted.sentences
    ]
    return vars(extracted) | {
        "sentences": sentences,
        "citation": asdict(extracted.citation),
        "headers": list(headers),
    }


def _read(content: bytes, kind: FileType, progress: Progress) -> Extracted:
    extracted = _read_by_type(content, kind, progress)
    is_plain = _is_text(kind) and _reader_name(kind) not in ("web", "mhtml", "rtf", "mail")
    if not is_plain or not (guessed := guessed_letters(content)):
        return extracted
    sentences = [
        sentence
        if guessed.isdisjoint(extracted.text[sentence.start : sentence.end])
        else replace(sentence, warning=" ".join(filter(None, [sentence.warning, Doubt.ENCODING])))
        for sentence in extracted.sentences
    ]
    return replace(extracted, sentences=sentences)


def _is_text(kind: FileType) -> bool:
    return kind.startswith("text/") or kind in (FileType.SRT, FileType.JSON)


def _read_by_type(content: bytes, kind: FileType, progress: Progress) -> Extracted:
    if kind is FileType.TEXT:
        return _read_text(decode(content))
    # Imported on demand: each reader brings its own libraries.
    reader = importlib.import_module(f"evidesk_ingest.readers.{_reader_name(kind)}")
    reading = reader.read(content, lambda done: progress(0.9 * done))
    if _reader_name(kind) in _PROSE_READERS:
        blocks = [block for block in reading.blocks if block.text.strip()]
        reading = replace(reading, blocks=transcripts.from_blocks(blocks) or blocks)
    return _extracted(assembly.from_blocks(reading.blocks), kind, reading)


def _read_text(whole: str) -> Extracted:
    assembly.check_limits(len(whole), 0)
    whole = clean(whole)
    text = google_docs.without_comments(whole)
    turns = transcripts.from_text(text)
    segmented = assembly.from_blocks(turns) if turns else assembly.from_plain_text(text)
    warning = None if text == whole else google_docs.COMMENTS_LEFT_OUT
    return _extracted(segmented, FileType.TEXT, Content([], warning=warning))


def _reader_name(kind: FileType) -> str:
    if kind.startswith("image/"):
        return "image"
    return next((name for name, kinds in _SHARED_READERS.items() if kind.name in kinds), kind.name.lower())


def _extracted(segmented: assembly.Segmented, kind: FileType, reading: Content) -> Extracted:
    text, sentences = segmented
    if not sentences or not text.strip():
        raise BadInputError("The document has no text.")
    if reading.page_text:
        sentences = anchored(text, sentences, reading.blocks, reading.page_text)
    details = [one_line(value or "")[:_CITATION_CHARACTERS] or None for value in astuple(reading.citation)]
    return Extracted(
        text,
        sentences,
        kind.value,
        Citation(*details),
        language_of(text, sentences[-1].columns or ()),
        reading.ocr,
        reading.warning,
    )
