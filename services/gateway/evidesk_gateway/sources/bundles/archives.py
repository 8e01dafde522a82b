"""The files in a ZIP, within a budget that nested ZIPs share."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files.decoding import decode, one_line
from evidesk.files.filetypes import open_zip
from evidesk.sources import MAX_FILE_BYTES, MAX_ITEMS, MAX_UNPACKED_BYTES, NewSource

# What macOS, Windows, Office and git leave about, and the pictures and scripts beside a saved web page.
_JUNK = re.compile(
    r"(^|/)(__MACOSX/|\.[^./]|~\$|(thumbs\.db|desktop\.ini|Icon\r)$)|/$",
    re.IGNORECASE,
)
_PAGE_FOLDER = re.compile(r"(.+?)(?:_files|-Dateien|_fichiers|_archivos)/")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH = 0x7075
# macOS writes names in UTF-8 without saying so, and Windows in its DOS code page.
_NAME_ENCODINGS = ("utf-8", "cp437", "cp850", "cp866", "cp1252", "cp932", "cp949", "gb18030", "big5hkscs")


class OverBudgetError(TooLargeError):
    """Refuses the whole upload, wherever in it the limit was passed."""


@dataclass
class Budget:
    items: int = MAX_ITEMS
    size: int = MAX_UNPACKED_BYTES

    def spend(self, items: int, size: int) -> None:
        self.items -= items
        self.size -= size
        if self.items < 0:
            raise OverBudgetError(f"The file holds more than {MAX_ITEMS:,} documents. Split it into parts.")
        if self.size < 0:
            raise OverBudgetError(f"The file unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")


def archive_members(content: bytes, folder: str, budget: Budget) -> Iterator[NewSource]:
    with open_zip(content) as archive:
        named = [(_name(member), member) for member in archive.infolist()]
        pages = {re.sub(r"\.html?$", "", name) for name, _ in named if name.endswith((".htm", ".html"))}
        named = [(name, member) for name, member in named if not _is_junk(name, pages)]
        if not named:
            raise BadInputError("The ZIP is empty.")
        if all(member.flag_bits & _ENCRYPTED for _, member in named):
            raise BadInputError("The ZIP is encrypted. Pack the files again without a password.")
        budget.spend(len(named), sum(m.file_size for _, m in named if m.file_size <= MAX_FILE_BYTES))
        for name, member in named:
            parts = [part for part in one_line(name).split("/") if part not in ("", ".", "..")]
            path = folder + "/".join(parts)[-300:]
            try:
                yield NewSource(path, _read(archive, member))
            except BadInputError as error:
                yield NewSource(path, error=str(error))


def _is_junk(name: str, pages: set[str]) -> bool:
    folder = _PAGE_FOLDER.match(name)
    return bool(_JUNK.search(name) or (folder and folder[1] in pages))


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise BadInputError("This file is encrypted in the ZIP. Pack it again without a password.")
    if member.file_size > MAX_FILE_BYTES:
        raise TooLargeError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB.")
    # zipfile can't bound what the other methods expand to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInputError("This file's compression method isn't supported. Pack it again with Deflate.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError) as error:
        raise BadInputError("This file is damaged in the ZIP.") from error


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME and not name.isascii():
        # zipfile assumed cp437, so this gives the name's bytes back.
        name = _unicode_path(member.extra) or decode(name.encode("cp437", "replace"), _NAME_ENCODINGS)
    return name.replace("\\", "/")


def _unicode_path(extra: bytes) -> str | None:
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        if tag == _UNICODE_PATH:
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return None
