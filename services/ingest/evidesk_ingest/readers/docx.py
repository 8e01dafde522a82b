"""A Word file with its tracked changes accepted. A footnote follows the paragraph that cites it."""

import re
import zipfile
from collections.abc import Iterator

from evidesk.files.filetypes import open_zip
from evidesk.files.isolation import Progress
from evidesk.files.office_xml import (
    Element,
    attribute,
    child_at,
    is_on,
    is_true,
    links,
    name_of,
    part,
    title_and_author,
    value_at,
)
from evidesk.files.runs import Look, Run
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.docx_chunks import chunk_content
from evidesk_ingest.readers.docx_colours import colour_behind, page_colour
from evidesk_ingest.readers.docx_styles import Styles
from evidesk_ingest.readers.equations import office_math
from evidesk_ingest.readers.numbering import WordNumbering
from evidesk_ingest.readers.pptx import diagram_blocks, is_large_picture
from evidesk_ingest.readers.styled_text import (
    CHARTS,
    PICTURES,
    UNREADABLE,
    TextCell,
    as_notes,
    equation_run,
    finished,
    numbered,
    paragraph_blocks,
    text_table,
    titled,
)

_UNREAD = ("del", "moveFrom", "Fallback", "rt", "pPr")
_BLANK = "____"
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Fields that Word draws itself, and stores no result for.
_DRAWN_FIELD = re.compile(r"\s*(EQ|SYMBOL)\b", re.IGNORECASE)


def read(content: bytes, progress: Progress) -> Content:
    with open_zip(content) as archive:
        main = next(name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))
        document = _Document(archive, main)
        blocks = list(document.blocks(document.root))
        return titled(finished(blocks, title_and_author(archive), document.warnings))


class _Document:
    def __init__(self, archive: zipfile.ZipFile, main: str) -> None:
        self.archive, self.links = archive, links(archive, main)
        self.root = part(archive, main)
        self.page_colour = page_colour(archive, self.root)
        self.styles = Styles(part(archive, "word/styles.xml"))
        self.numbering = WordNumbering(part(archive, "word/numbering.xml"))
        self.notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in part(archive, f"word/{kind}s.xml")
        }
        self.warnings: set[str] = set()

    def blocks(self, container: Element) -> Iterator[Block]:
        runs: list[Run] = []
        asides: list[Block] = []
        for element in _descendants(container, "p", "tbl", "altChunk"):
            if name_of(element) == "tbl":
                yield from self.table(element)
            elif name_of(element) == "altChunk":
                yield from self.chunk(element)
            else:
                self.add_paragraph(element, runs, asides)
                # A deleted paragraph mark joins this paragraph to the next.
                if all(child_at(element, f"pPr/rPr/{gone}") is None for gone in ("del", "moveFrom")):
                    if _is_drop_cap(element):
                        continue  # A large first letter is stored as a paragraph of its own.
                    number = self.numbering.next(
                        *self.styles.place_in_list(element), self.styles.paragraph_style(element)
                    )
                    yield from paragraph_blocks(numbered(number, runs), self.styles.kind(element)) + asides
                    runs, asides = [], []
        yield from paragraph_blocks(runs, "text") + asides

    def add_paragraph(self, paragraph: Element, runs: list[Run], asides: list[Block]) -> None:
        """Adds its text to `runs`, and its notes and text boxes to `asides`."""
        style = self.styles.paragraph_style(paragraph)
        behind = colour_behind(paragraph, self.styles.shaded, self.page_colour)
        for element in _descendants(paragraph, "r", "oMath", "oMathPara"):
            if name_of(element) == "r" and _is_prompt(element):
                runs += [] if runs and runs[-1].text == _BLANK else [Run(_BLANK)]
                continue
            if name_of(element) == "r":
                runs += self.runs(element, self.styles.look(style, child_at(element, "rPr"), behind), asides)
                continue
            # An equation's runs have two sets of properties, of which the last is Word's usual one.
            looks = [
                self.styles.look(style, next(run.iterchildren("{*}rPr", reversed=True), None))
                for run in element.iter("{*}r")
            ]
            left_out = [look for look in looks if look.is_left_out]
            if 0 < len(left_out) < len(looks):
                runs.append(Run(UNREADABLE))  # What remains of it may mean something else.
            else:
                runs.append(equation_run(office_math(element), runs, left_out[0] if left_out else Look()))

    def runs(self, run: Element, look: Look, asides: list[Block]) -> Iterator[Run]:
        for child in run:
            name = name_of(child)
            if name == "t":
                yield look.run((child.text or "").replace("\n", " "))
            elif name == "sym":
                symbol = chr(int(attribute(child, "char") or "FFFD", 16))
                shown = look._replace(font=attribute(child, "font")).run(symbol).text
                yield Run(re.sub("[\ue000-\uf8ff]", UNREADABLE, shown), look)
            elif name in _CHARACTERS:
                yield Run(_CHARACTERS[name], look)
            elif name == "fldChar":
                yield Run(_form_value(child), look)
            elif name == "ruby":
                for base in _descendants(child, "r"):
                    yield from self.runs(base, look, asides)
            elif _is_drawn_text(child):
                yield Run(UNREADABLE, look)
            elif (note := self.notes.pop((name, attribute(child, "id")), None)) is not None:
                if look.is_left_out:
                    yield Run("note", look)
                else:
                    asides += as_notes(self.blocks(note))
                if is_true(attribute(child, "customMarkFollows")):
                    break
            elif name != "rPr":
                boxed = [block for box in _descendants(child, "txbxContent") for block in self.blocks(box)]
                boxed += self.drawn(child)
                if look.hidden and boxed:
                    yield Run("text box", look)
                else:
                    asides += boxed

    def drawn(self, drawing: Element) -> list[Block]:
        """Gives SmartArt's text, and warns of what else a drawing may say."""
        if drawing.find(".//{*}chart") is not None:
            self.warnings.add(CHARTS)
        if any(map(is_large_picture, drawing.iter("{*}pic"))):
            self.warnings.add(PICTURES)
        diagrams = (self.links.get(attribute(each, "dm")) for each in _descendants(drawing, "relIds"))
        return [block for link in diagrams if link for block in diagram_blocks(part(self.archive, link.path))]

    def table(self, table: Element) -> list[Block]:
        rows = []
        for row in _descendants(table, "tr"):
            if child_at(row, "trPr/del") is None:
                before = [TextCell()] * min(100, int(value_at(row, "trPr/gridBefore") or 0))
                is_header = is_on(child_at(row, "trPr/tblHeader"))
                rows.append(before + [self.cell(cell, is_header) for cell in _descendants(row, "tc")])
        return text_table(rows)

    def cell(self, cell: Element, is_header: bool) -> TextCell:
        continues = child_at(cell, "tcPr/vMerge") is not None and value_at(cell, "tcPr/vMerge") != "restart"
        width = int(value_at(cell, "tcPr/gridSpan") or 1)
        return TextCell(list(self.blocks(cell)), width, is_header, continues)

    def chunk(self, chunk: Element) -> list[Block]:
        link = self.links.get(attribute(chunk, "id"))
        is_there = link and link.path in self.archive.NameToInfo
        content = chunk_content(
            self.archive.read(link.path) if link and is_there else b"", link and link.path
        )
        self.warnings.update([content.warning] if content.warning else ())
        return content.blocks


def _is_drop_cap(paragraph: Element) -> bool:
    frame = child_at(paragraph, "pPr/framePr")
    return frame is not None and attribute(frame, "dropCap") in ("drop", "margin")


def _is_prompt(run: Element) -> bool:
    """Whether it is what an unfilled field shows, such as "Click here to enter text"."""
    field = next(run.iterancestors("{*}sdt"), None)
    return field is not None and is_on(child_at(field, "sdtPr/showingPlcHdr"))


def _form_value(field: Element) -> str:
    """Gives what a form's tick box or drop-down list shows, which Word doesn't store as text."""
    if (box := child_at(field, "ffData/checkBox")) is not None:
        checked = child_at(box, "checked")
        return "☒" if is_on(child_at(box, "default") if checked is None else checked) else "☐"
    if (choices := child_at(field, "ffData/ddList")) is not None:
        entries = [attribute(entry, "val") for entry in choices.iterfind("{*}listEntry")]
        chosen = int(value_at(choices, "result") or value_at(choices, "default") or 0)
        return entries[chosen] if 0 <= chosen < len(entries) else ""
    return ""


def _is_drawn_text(element: Element) -> bool:
    """Whether it is an equation or symbol of the older kinds, whose characters aren't stored as text."""
    if name_of(element) == "instrText":
        return bool(_DRAWN_FIELD.match(element.text or ""))
    return name_of(element) == "object" and any(
        embedded.get("ProgID", "").startswith("Equation") for embedded in element
    )


def _descendants(element: Element, *names: str) -> Iterator[Element]:
    """The outermost elements with these names, through links, insertions and content controls."""
    for child in element:
        if (name := name_of(child)) in names:
            yield child
        elif name not in _UNREAD:
            yield from _descendants(child, *names)
