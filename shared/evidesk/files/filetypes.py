"""A file's type, found from its content. Its name only chooses among kinds of plain text.

To take another format, add it to `FileType` under its media type. That is enough for one that chardet
names, such as an image. Others need a line in `_SIGNATURES`, `_zipped_type`, `_ole_type` or `_text_type`.
"""

import io
import re
import zipfile
import zlib
from enum import StrEnum
from pathlib import PurePosixPath

import chardet
import olefile

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files.decoding import COMMON_ENCODINGS, clean, decode
from evidesk.files.delimited import looks_delimited
from evidesk.sources import MAX_FILE_BYTES, MAX_ITEMS, MAX_UNPACKED_BYTES


class FileType(StrEnum):
    TEXT = "text/plain"
    MARKDOWN = "text/markdown"
    HTML = "text/html"
    MHTML = "multipart/related"
    SRT = "application/x-subrip"
    VTT = "text/vtt"
    SBV = "text/x-sbv"
    WHISPER = "text/x-whisper"
    """Its JSON, its TSV or CSV, or the timed lines that it prints."""
    WHATSAPP = "text/x-whatsapp"
    EML = "message/rfc822"
    MBOX = "application/mbox"
    MSG = "application/vnd.ms-outlook"
    CSV = "text/csv"
    JSON = "application/jsonl"
    PDF = "application/pdf"
    DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
    ODT = "application/vnd.oasis.opendocument.text"
    ODS = "application/vnd.oasis.opendocument.spreadsheet"
    RTF = "application/rtf"
    XLS = "application/vnd.ms-excel"
    PNG = "image/png"
    JPEG = "image/jpeg"
    GIF = "image/gif"
    WEBP = "image/webp"
    AVIF = "image/avif"
    TIFF = "image/tiff"
    BMP = "image/bmp"
    ZIP = "application/zip"


IMAGES = frozenset(kind for kind in FileType if kind.startswith("image/"))

_SAVE_AS = "Save it as PDF, DOCX, XLSX or plain text."
_OLE = "application/x-ole-storage"
# Formats that chardet doesn't name. puremagic does, but takes text that starts "The free" for a video.
_SIGNATURES = {
    rb"PK(\x03\x04|\x05\x06|\x07\x08)": FileType.ZIP.value,  # Only its directory tells what a ZIP is.
    rb"(?m)[^<]{0,1024}?^\W{0,4}%PDF-\d": FileType.PDF.value,  # Also after a server's stray output.
    rb"\xd0\xcf\x11\xe0": _OLE,
    rb"\{\\rtf": FileType.RTF.value,
    rb"%!PS": "application/postscript",
    rb"bplist00": "application/x-webarchive",
}
_REFUSALS = {
    "image/.*": "This type of image isn't supported. Save it as JPEG or PNG.",
    "(audio|video)/.*": "Sound and video aren't supported. Add a transcript (SRT, VTT or text).",
    "application/(gzip|zstd|vnd.rar|x-(7z-compressed|bzip2|tar|xz))": (
        "Archives other than ZIP aren't supported. Unpack it, or pack the files as a ZIP."
    ),
    "application/postscript": f"PostScript files aren't supported. {_SAVE_AS}",
    "application/x-webarchive": "Safari web archives aren't supported. Save the page as Page Source or PDF.",
    ".*": f"This type of file isn't supported. {_SAVE_AS}",
}
_NOT_TEXT = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_PROLOGUE = re.compile(r"(?>(?:\s|<\?.*?\?>|<!--.*?-->)*)", re.DOTALL)
_PAGE_TAG = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_TAG = re.compile(r"</(?:p|div|h[1-6]|li|td|title|article|script|span|a)>|<(?:p|br ?/?)>", re.IGNORECASE)
_CUE = re.compile(r"\s*(?:\d+[ \t]*\n)?[ \t]*\d+:\d\d:\d\d(?:[,.]\d+)? *-->")
_MARKDOWN_SIGNS = (r"^#{1,6} \S", r"\]\(\S+\)", r"\*\*\w[^*\n]*\*\*", r"^```", r"^\|? ?:?---+:? ?\|")
_URL_LIST = re.compile(r"(?:(?i:urls?|links?)\s*\n)?(?:https?://\S++\s++)+")
_SBV_CUE = re.compile(r"\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+[ \t]*\n")
_WHISPER_LINES = re.compile(
    r"start[\t,]end[\t,](?:speaker[\t,])?text\n\d+[\t,]\d+[\t,]|(?:.*\n){0,3}\[[\d:.]+ --> [\d:.]+\]"
)
_WHISPER_JSON = re.compile(
    rb'"(?:segments|transcription|chunks)"\s*:\s*\[\s*\{[^{}]{0,2000}?"(?:start|timestamps?)"\s*:'
)
# Android writes "date, time - Name: text", and iPhones "[date, time] Name: text".
# Messages copied from WhatsApp Web have the time first.
CHAT_STAMP = (
    r"(?:\d\d?:\d\d[^\d,\]\n]{0,8}, \d{1,4}[./-]\d\d?[./-]\d{1,4}|"
    r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?,? \D{0,8}\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\d\]\n-]{1,12})?)"
)
_CHAT_LINE = re.compile(rf"(?m)^\u200e?(?:\[{CHAT_STAMP}\]|{CHAT_STAMP} [-–]) ([^:\n]{{1,60}}: )?")
_SPOKEN_LINE = re.compile(r"(?m)^(?:\[[\d:.]+\]\s|(?:[\d:]+\s)?[^\W\d][^\n:,;\t\"]{0,40}:\s)")
_MAIL_HEADERS = re.compile(r"(From \S.*\n)?((?>(?:[!-9;-~]+:.*\n(?>(?:[ \t].*\n)*))+))")
# A mail pasted into a text file has From, To and Subject too, but none of these.
_MAIL_ONLY_HEADER = re.compile(r"(?im)^(?:mime-version|message-id|received|return-path|content-type):")
_HEAD_BYTES = 32 * 1024


def file_type(content: bytes, name: str | None = None) -> FileType:
    """Raises BadInputError, with the cause, for a file that no reader takes."""
    check_size(content)
    media_type = _media_type(content[:_HEAD_BYTES])
    if media_type == FileType.ZIP:
        return _zipped_type(content)
    if media_type == _OLE:
        return _ole_type(content)
    if media_type.startswith("text/"):
        head = clean(decode(content[:_HEAD_BYTES]))
        if not head.strip() and len(content) <= _HEAD_BYTES:
            raise BadInputError("The file is empty.")
        kind = _text_type(head, PurePosixPath(name or "").suffix.lower())
        return FileType.WHISPER if kind is FileType.JSON and _is_whisper_json(head, content) else kind
    if media_type in list(FileType):
        return FileType(media_type)
    raise BadInputError(next(cause for types, cause in _REFUSALS.items() if re.fullmatch(types, media_type)))


def is_image(content: bytes) -> bool:
    return _media_type(content[:64]) in IMAGES


def check_size(content: bytes) -> None:
    if len(content) > MAX_FILE_BYTES:
        raise TooLargeError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB.")


def open_zip(content: bytes) -> zipfile.ZipFile:
    # Counted before the directory is parsed. Folders and macOS's shadow files make entries outnumber items.
    if content.count(b"PK\1\2") > 20 * MAX_ITEMS:
        raise TooLargeError(f"The ZIP holds more than {MAX_ITEMS:,} files.")
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError) as error:
        what = "Word file" if b"word/" in content else "Excel file" if b"xl/w" in content else "ZIP"
        raise BadInputError(f"The {what} is truncated or damaged. Download or save it again.") from error


def _media_type(head: bytes) -> str:
    for signature, media_type in _SIGNATURES.items():
        if re.match(signature, head):
            return media_type
    found = chardet.detect(head, include_encodings=COMMON_ENCODINGS)
    if found["encoding"] or (found["mime_type"] == "application/octet-stream" and _is_mostly_text(head)):
        return FileType.TEXT
    return found["mime_type"] or ""


def _is_mostly_text(head: bytes) -> bool:
    """True of text with NUL padding or a terminal's colour codes, which chardet calls binary."""
    text = decode(head).replace("\0", "")
    return len(_NOT_TEXT.findall(text)) <= max(8, len(text) / 20)


def _ole_type(content: bytes) -> FileType:
    try:
        # Only the top level tells: a mail may hold a workbook, and a workbook a Word file.
        with olefile.OleFileIO(io.BytesIO(content)) as container:
            streams = {path[0].lower() for path in container.listdir()}
    except Exception as error:  # olefile raises all sorts for a damaged file.
        raise BadInputError("The Office file is truncated or damaged. Download or save it again.") from error
    if "encryptedpackage" in streams:
        raise BadInputError("This Office file is encrypted. Save a copy without its password.")
    if "__properties_version1.0" in streams:
        return FileType.MSG
    if streams & {"workbook", "book"}:
        return FileType.XLS
    raise BadInputError("Old Word and PowerPoint files aren't supported. Save it as DOCX, PPTX or PDF.")


def _zipped_type(content: bytes) -> FileType:
    with open_zip(content) as archive:
        names = set(archive.namelist())
        size = sum(member.file_size for member in archive.infolist())
        open_document = _open_document_type(archive) if "mimetype" in names else None
    if not names & {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}:
        return FileType.ZIP
    if size > MAX_UNPACKED_BYTES:
        raise TooLargeError(f"The file unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
    if any(re.fullmatch(r"word/document\d*\.xml", name) for name in names):
        return FileType.DOCX
    if "xl/workbook.xml" in names:
        return FileType.XLSX
    if "ppt/presentation.xml" in names:
        return FileType.PPTX
    if open_document:
        return open_document
    raise BadInputError(f"This type of office file or e-book isn't supported. {_SAVE_AS}")


def _open_document_type(archive: zipfile.ZipFile) -> FileType | None:
    try:
        with archive.open("mimetype") as file:
            declared = file.read(100).decode("ascii", "replace").strip().removesuffix("-template")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise BadInputError("The file is damaged. Download or save it again.") from error
    return FileType(declared) if declared in (FileType.ODT, FileType.ODS) else None


def _is_whisper_json(head: str, content: bytes) -> bool:
    """The segments follow the whole text, so they may lie past the head."""
    one_record = head.lstrip().startswith("{") and not re.search(rb"\}\s*\n\{", content)
    return one_record and bool(_WHISPER_JSON.search(content))


def _mail_type(start: str, suffix: str) -> FileType | None:
    if not (found := _MAIL_HEADERS.match(start)):
        return None
    headers = found[2]
    saved_page = re.search(r"(?im)^snapshot-content-location:|^from: *[<\"]?saved by", headers)
    is_mail = re.search(r"(?im)^(?:from|received|to):", headers) and not saved_page
    if re.search(r"(?im)^content-type:\s*multipart/related", headers) and not (
        is_mail and re.search(r"(?im)^(?:to|received|message-id):", headers)
    ):
        return FileType.MHTML
    if is_mail and found[1]:
        return FileType.MBOX
    return FileType.EML if is_mail and (suffix == ".eml" or _MAIL_ONLY_HEADER.search(headers)) else None


def _text_type(head: str, suffix: str) -> FileType:
    start = head[len(next(_PROLOGUE.finditer(head))[0]) :]
    if start.startswith("WEBVTT"):
        return FileType.VTT
    if _CUE.match(start):
        return FileType.SRT
    if _SBV_CUE.match(start):
        return FileType.SBV
    if _WHISPER_LINES.match(start):
        return FileType.WHISPER
    if _CHAT_LINE.match(start) and any(_CHAT_LINE.findall(start)):
        return FileType.WHATSAPP
    if mail := _mail_type(start, suffix):
        return mail
    if re.match(r"[\w-]+:", start) and re.search(r"(?im)^content-type: *multipart/related", start[:4096]):
        return FileType.MHTML
    if _PAGE_TAG.match(start):
        return FileType.HTML
    if suffix in (".md", ".markdown"):
        return FileType.MARKDOWN
    if re.match(r'(?:(?:```json|#|//).*\n){0,3}(?:\[\s*)?\{\s*"', start):
        return FileType.JSON
    if suffix in (".csv", ".tsv") or _URL_LIST.fullmatch(start[:2048].rpartition("\n")[0] + "\n"):
        return FileType.CSV
    marked_up = start.startswith("<") or suffix in (".html", ".htm") or _PAGE_TAG.search(start[:300])
    if marked_up and _TAG.search(start):
        return FileType.HTML
    if start.startswith("<") and head.lstrip().startswith("<?xml"):
        raise BadInputError(f"XML files aren't supported. {_SAVE_AS}")
    if sum(bool(re.search(sign, start[:8192], re.MULTILINE)) for sign in _MARKDOWN_SIGNS) >= 2:
        return FileType.MARKDOWN
    is_speech = len(_SPOKEN_LINE.findall(start)) > start.strip().count("\n") / 2
    return FileType.CSV if looks_delimited(start) and not is_speech else FileType.TEXT
