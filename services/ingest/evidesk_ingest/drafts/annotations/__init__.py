"""Takes a draft's notes, comments and links out of its file, so that none is read as a statement."""

import base64
from dataclasses import asdict, replace
from pathlib import PurePosixPath
from typing import Any

from evidesk.errors import BadInputError
from evidesk.files.decoding import decode
from evidesk.files.filetypes import FileType, file_type, open_zip
from evidesk.files.isolation import Progress, run_isolated
from evidesk.sources import MAX_FILE_BYTES, NewSource
from evidesk_ingest.drafts.annotations.marks import Mark, Marked
from evidesk_ingest.drafts.annotations.office import from_docx, from_odt
from evidesk_ingest.drafts.annotations.pages import from_page
from evidesk_ingest.drafts.annotations.text import from_markdown, from_text

_SECONDS = 120
_IN_PROCESS_BYTES = 200_000
_KINDS = (FileType.TEXT, FileType.MARKDOWN, FileType.DOCX, FileType.ODT, FileType.HTML, FileType.ZIP)


def take_annotations(draft: NewSource) -> tuple[NewSource, Marked]:
    """Gives what is left to read, and what was taken. Other kinds of file are left as they are."""
    content = draft.content or b""
    kind = FileType.TEXT if draft.form == "text" else file_type(content, draft.name)
    if kind not in _KINDS:
        return draft, Marked(content, "", [])
    if draft.form == "text":
        content = content.decode("utf-8-sig", "replace").encode("utf-8-sig")
    if kind is FileType.TEXT and len(content) <= _IN_PROCESS_BYTES:
        marked = from_text(decode(content))
    else:
        fields = run_isolated(f"{__name__}:read_as_json", content, {"kind": kind}, seconds=_SECONDS)
        marks = [Mark(**each) for each in fields["marks"]]
        marked = Marked(base64.b64decode(fields["content"]), fields["text"], marks, fields["warning"])
    # Without its notes, Markdown may no longer be known for what it is.
    name = {FileType.ZIP: "draft.html", FileType.MARKDOWN: "draft.md"}.get(kind, draft.name)
    return replace(draft, name=name, content=marked.content), marked


def read_as_json(content: bytes, progress: Progress, kind: str) -> dict[str, Any]:
    """Runs in the child process."""
    match FileType(kind):
        case FileType.DOCX:
            marked = from_docx(content)
        case FileType.ODT:
            marked = from_odt(content)
        case FileType.HTML:
            marked = from_page(content)
        case FileType.ZIP:
            marked = from_page(_only_page(content))
        case FileType.MARKDOWN:
            marked = from_markdown(decode(content))
        case _:
            marked = from_text(decode(content))
    return asdict(marked) | {"content": base64.b64encode(marked.content).decode()}


def _only_page(content: bytes) -> bytes:
    """Google Docs downloads a web page as a ZIP, with its pictures."""
    with open_zip(content) as archive:
        pages = [
            each
            for each in archive.infolist()
            if (path := PurePosixPath(each.filename)).suffix.lower() in (".html", ".htm")
            and not path.name.startswith(".")
        ]
        if len(pages) != 1 or pages[0].file_size > MAX_FILE_BYTES:
            raise BadInputError("A draft can be a ZIP only of one web page. Unpack it, and choose the draft.")
        return archive.read(pages[0])
