"""A PowerPoint file. Each slide is a page: its title, its other text and tables, then the speaker's notes."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from evidesk.files.filetypes import open_zip
from evidesk.files.isolation import Progress
from evidesk.files.office_xml import (
    Element,
    attribute,
    child_at,
    is_true,
    links,
    name_of,
    part,
    title_and_author,
)
from evidesk.files.runs import Look, Run
from evidesk.sources import SentenceKind
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.equations import office_math
from evidesk_ingest.readers.pptx_colours import Backdrop, edges
from evidesk_ingest.readers.styled_text import (
    CHARTS,
    PICTURES,
    TextCell,
    as_notes,
    equation_run,
    finished,
    paragraph_blocks,
    text_table,
    titled,
)

_PRESENTATION = "ppt/presentation.xml"
_TITLES = ("title", "ctrTitle")
_ON_EVERY_SLIDE = ("sldNum", "dt", "hdr", "ftr", "sldImg")
_SET_OFF = (
    "*/*[local-name()='highlight' or local-name()='effectLst' or local-name()='ln']/*[local-name()!='noFill']"
)
_UNTITLED = ("PowerPoint Presentation", "Slide 1")
_HIDDEN = "Hidden slides or shapes were left out."
_OFF_SLIDE = "Text that lies off its slide was left out."
# Two inches. A smaller picture is a logo or an icon.
_LARGE_PICTURE = 1_828_800


def read(content: bytes, progress: Progress) -> Content:
    blocks: list[Block] = []
    warnings: set[str] = set()
    with open_zip(content) as archive:
        parts = links(archive, _PRESENTATION)
        presentation = part(archive, _PRESENTATION)
        size = next(((int(s.get("cx")), int(s.get("cy"))) for s in presentation.iterfind("{*}sldSz")), None)
        shared: dict[str, Element] = {}
        for number, entry in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId"), 1):
            path = parts[attribute(entry, "id")].path
            slide = _Slide(archive, path, warnings, Backdrop(archive, path, shared), size)
            blocks += [replace(block, pages=((0, number),)) for block in slide.blocks()]
        citation = title_and_author(archive)
    if citation.title in _UNTITLED:
        citation = replace(citation, title=None)
    return titled(finished(blocks, citation, warnings))


class _Slide:
    def __init__(
        self,
        archive: zipfile.ZipFile,
        path: str,
        warnings: set[str],
        backdrop: Backdrop,
        size: tuple[int, int] | None,
    ) -> None:
        self.archive, self.warnings, self.backdrop, self.size = archive, warnings, backdrop, size
        self.root, self.links = part(archive, path), links(archive, path)

    def blocks(self) -> list[Block]:
        if self.root.get("show") in ("0", "false"):
            self.warnings.add(_HIDDEN)
            return []
        blocks = sorted(self.shapes(self.root), key=lambda block: block.kind != "heading")
        for link in self.links.values():
            if link.kind == "notesSlide":
                blocks += as_notes(self.shapes(part(self.archive, link.path)))
        return blocks

    def shapes(self, group: Element) -> Iterator[Block]:
        for shape in group:
            name = name_of(shape)
            if (
                any(is_true(about.get("hidden")) for about in shape.iterfind("*/{*}cNvPr"))
                and name != "spTree"
            ):
                self.warnings.update([_HIDDEN] if shape.find(".//{*}t") is not None else ())
            elif name_of(group) == "spTree" and self.is_off(shape):
                self.warnings.update([_OFF_SLIDE] if shape.find(".//{*}t") is not None else ())
            elif name == "pic":
                self.warnings.update([PICTURES] if is_large_picture(shape) else ())
            elif name == "sp":
                role = next((holder.get("type") for holder in shape.iterfind("*/{*}nvPr/{*}ph")), None)
                if role not in _ON_EVERY_SLIDE:
                    yield from _text(
                        shape,
                        "heading" if role in _TITLES else "text",
                        self.backdrop if self.holds(shape) else None,
                    )
            elif name == "tbl":
                yield from _table(shape)
            elif name == "relIds" and (diagram := self.links.get(attribute(shape, "dm"))):
                yield from diagram_blocks(part(self.archive, diagram.path))
            elif name == "chart":
                self.warnings.add(CHARTS)
            elif name != "Fallback":
                yield from self.shapes(shape)

    def holds(self, shape: Element) -> bool:
        """False of the shapes in the speaker's notes."""
        return shape.getroottree().getroot() is self.root

    def is_off(self, shape: Element) -> bool:
        if not self.size or not self.holds(shape):
            return False
        left, top, right, bottom = edges(shape)
        return left >= self.size[0] or top >= self.size[1] or right < 0 or bottom < 0


def diagram_blocks(data: Element) -> list[Block]:
    """SmartArt's text."""
    return [block for point in data.iterfind("{*}ptLst/{*}pt") for block in _text(point, "item")]


def is_large_picture(picture: Element) -> bool:
    left, _, right, _ = edges(picture)
    return right - left >= _LARGE_PICTURE


def _text(shape: Element, kind: SentenceKind, backdrop: Backdrop | None = None) -> list[Block]:
    paragraphs = [_runs(paragraph, backdrop) for paragraph in shape.iterfind("*/{*}p")]
    if kind == "heading":
        return paragraph_blocks([run for runs in paragraphs for run in (*runs, Run(" "))], kind)
    return [block for runs in paragraphs for block in paragraph_blocks(runs, kind)]


def _runs(paragraph: Element, backdrop: Backdrop | None) -> list[Run]:
    level = next((int(found.get("lvl", 0)) for found in paragraph.iterfind("{*}pPr")), 0)
    around = _look(child_at(paragraph.getparent(), f"lstStyle/lvl{level + 1}pPr/defRPr"), Look())
    runs: list[Run] = []
    for child in paragraph:
        properties = child_at(child, "rPr")
        look = _look(properties, around)
        ink = child_at(child, "rPr/solidFill")
        # A highlight, an outline or a shadow makes any colour show.
        if backdrop and ink is not None and not child.xpath(_SET_OFF):
            look = look._replace(
                ink=backdrop.colour(ink), behind=backdrop.behind(paragraph.getparent().getparent())
            )
        if name_of(child) in ("r", "fld"):
            # Characters in the private use area have a font of their own.
            symbols = look._replace(font=_typeface(properties, "sym") or look.font)
            pieces = re.split("([\uf020-\uf0ff]+)", child.findtext("{*}t") or "")
            runs += [
                (symbols if index % 2 else look).run(piece) for index, piece in enumerate(pieces) if piece
            ]
        elif name_of(child) == "br":
            runs.append(Run("\n"))
        elif (equation := child.find(".//{*}oMath")) is not None:
            runs.append(equation_run(office_math(equation), runs, look))
    return runs


def _look(properties: Element | None, look: Look) -> Look:
    if properties is None:
        return look
    if strike := properties.get("strike"):
        look = look._replace(struck=strike != "noStrike")
    if baseline := properties.get("baseline"):
        look = look._replace(raised=bool(re.match("[1-9]", baseline)), lowered=baseline.startswith("-"))
    return look._replace(font=_typeface(properties, "latin") or look.font)


def _typeface(properties: Element | None, script: str) -> str:
    font = None if properties is None else child_at(properties, script)
    return "" if font is None else str(font.get("typeface", ""))


def _table(table: Element) -> list[Block]:
    return text_table(
        [
            [
                TextCell(
                    _text(cell, "text"), int(cell.get("gridSpan", 1)), False, is_true(cell.get("vMerge"))
                )
                for cell in row.iterfind("{*}tc")
                if not is_true(cell.get("hMerge"))
            ]
            for row in table.iterfind("{*}tr")
        ]
    )
