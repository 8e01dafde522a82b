"""The parts of a Word file, and the text that its body shows."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from evidesk.files.office_xml import Element, child_at, is_on, links, name_of

_UNSHOWN = ("del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "oMath", "oMathPara")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": "\ufffd"}
PARAGRAPH_END = "\u2029"


class Piece(NamedTuple):
    """An element, and the stretch of its flow's text that it holds."""

    element: Element
    start: int
    end: int


class Flow:
    """The text within an element, with its tracked changes accepted, and the place of each element in it.

    An element comes after those that it holds, and a text box after its paragraph.
    """

    def __init__(self, root: Element) -> None:
        self.pieces: list[Piece] = []
        self._texts: list[str] = []
        self._length = 0
        self._read(root, [])
        self.text = "".join(self._texts)

    def named(self, *names: str) -> Iterator[Piece]:
        return (piece for piece in self.pieces if name_of(piece.element) in names)

    def characters(self) -> Iterator[Piece]:
        """The children of runs that show text."""
        return (piece for piece in self.named("t", *_CHARACTERS) if piece.end > piece.start)

    def _read(self, element: Element, boxes: list[Element]) -> None:
        name, start = name_of(element), self._length
        if name in _UNSHOWN or _is_left_out(element, name):
            return
        own_boxes = [] if name == "p" else boxes
        for child in element:
            if name_of(child) == "txbxContent":
                own_boxes.append(child)
            else:
                self._read(child, own_boxes)
        if name == "p":
            self._add("" if child_at(element, "pPr/rPr/del") is not None else PARAGRAPH_END)
        elif element.getparent() is not None and element.getparent().tag == element.tag[: -len(name)] + "r":
            self._add(element.text or "" if name == "t" else _CHARACTERS.get(name, ""))
        self.pieces.append(Piece(element, start, self._length))
        for box in own_boxes if name == "p" else ():
            self._read(box, [])

    def _add(self, text: str) -> None:
        self._texts.append(text)
        self._length += len(text)


def main_part(archive: zipfile.ZipFile) -> str:
    return next(name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))


def part_path(archive: zipfile.ZipFile, kind: str) -> str:
    """Where the file keeps its `comments`, `footnotes` and the like, or would keep them."""
    paths = (link.path for link in links(archive, main_part(archive)).values() if link.kind == kind)
    return next(paths, f"word/{kind}.xml")


def relations_path(path: str) -> str:
    folder, file = posixpath.split(path)
    return f"{folder}/_rels/{file}.rels"


def rezipped(archive: zipfile.ZipFile | None, changes: Mapping[str, bytes | None]) -> bytes:
    """A copy of the archive with members replaced, added or, for None, left out."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys([*(archive.namelist() if archive else ()), *changes]):
            content = archive.read(name) if archive and name not in changes else changes[name]
            if content is not None:
                copy.writestr(name, content)
    return buffer.getvalue()


def _is_left_out(element: Element, name: str) -> bool:
    if name == "r":
        return any(is_on(child_at(element, f"rPr/{look}")) for look in ("vanish", "strike", "dstrike"))
    return name == "tr" and child_at(element, "trPr/del") is not None
