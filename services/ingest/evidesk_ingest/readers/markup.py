"""The paragraphs and tables of an HTML tree, with each word as a browser shows it."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lxml import etree

from evidesk.files.decoding import one_line
from evidesk.files.symbol_fonts import as_unicode
from evidesk.sources import SentenceKind
from evidesk_ingest.readers.blocks import Block
from evidesk_ingest.readers.doubts import Doubt, take_marks
from evidesk_ingest.readers.equations import mathml
from evidesk_ingest.readers.html_styles import apply_styles
from evidesk_ingest.readers.html_text import PageText
from evidesk_ingest.readers.html_tree import (
    BLOCKS,
    FOLDED,
    FONT,
    LOOK,
    Element,
    is_marker,
    is_struck,
    is_unread,
    parse,
)
from evidesk_ingest.readers.superscripts import subscript, superscript
from evidesk_ingest.readers.table_rows import Cell, table_blocks

_KINDS: dict[str, SentenceKind] = {"li": "item", "figcaption": "note"}
_KINDS.update(dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"))
_GONE = "\uffff"
_EMPTY_BRACKETS = re.compile(
    rf" ?(?:[\[(]{_GONE}[{_GONE},;–\s-]*[\])]|{_GONE}(?:[,–-]?\s?{_GONE})*(?=[.,;:]))"
)
_FOLDED = "The page hides this text when it opens."
_ROWS_AHEAD = 12
# What older journals, and emoji, give as the text of a small picture.
_SIGN = re.compile(r"[^\w\s*|•·»«›.]{1,3}|[α-ωΑ-Ωµ]")


@dataclass
class Passage:
    """A paragraph or a table, and where the tree holds its text."""

    blocks: list[Block]
    parent: Element
    slots: list[tuple[Element, str]]
    """Elements, each with "text" or "tail": a paragraph's longest piece, or every cell of a table."""
    linked: float = 0
    """The share of the text that is in links."""


def html_passages(page: str) -> list[Passage]:
    """All of a document, where there is no article to choose."""
    tree = parse(page)
    apply_styles(tree)
    return passages(tree, PageText())


def html_blocks(page: str) -> list[Block]:
    return [block for passage in html_passages(page) for block in passage.blocks]


def passages(root: Element, page: PageText, *, whole_tables: bool = True) -> list[Passage]:
    walk = _Walk(page, whole_tables)
    walk.visit(root)
    return walk.found


class _Piece(NamedTuple):
    text: str
    element: Element
    slot: str
    is_linked: bool
    place: tuple[int, int] | None


@dataclass
class _Walk:
    page: PageText
    whole_tables: bool
    found: list[Passage] = field(default_factory=list)
    pieces: list[_Piece] = field(default_factory=list)
    carried: str = ""
    """The marks of a paragraph that was left out whole, which go to the next one."""
    at_edge: bool = False
    """A box has just started or ended, so that digits on its two sides aren't one number."""

    def visit(self, root: Element) -> None:
        """Without recursion, since unclosed tags can nest a page thousands deep."""
        parents, kinds, links = [root], [_KINDS.get(root.tag, "text")], 0
        walker = etree.iterwalk(root, events=("start", "end"))
        skipped = None
        for event, element in walker:
            is_block = bool(BLOCKS.fullmatch(element.tag))
            self.at_edge |= element.get(LOOK) in ("box", "unread") or element.tag == "math"
            if event == "end":
                if element is not skipped and is_block:
                    self.close(parents.pop(), kinds.pop())
                links -= element is not skipped and element.tag == "a"
                if element is not skipped and element.tag == "q":
                    self.add("”", element, "text")
                if element is not root:
                    self.add(element.tail, element, "tail", links, "tail")
                continue
            if (is_block and not is_unread(element)) or self.is_blank_line(element, kinds[-1]):
                self.close(parents[-1], kinds[-1])
            if self.read_whole(element):
                if is_block and is_struck(element):
                    self.close(element, kinds[-1])
                skipped = element
                walker.skip_subtree()
                continue
            if is_block:
                parents.append(element)
                kinds.append(_KINDS.get(element.tag, kinds[-1]))
            links += element.tag == "a"
            if element.tag == "q":
                self.add("“", element, "text")
            self.add(element.text, element, "text", links, "text")
        self.close(root, "text")

    def read_whole(self, element: Element) -> bool:
        """Deals with an element whose inside is not to be walked."""
        if is_unread(element):
            self.at_edge = True
            if element.text == "/":  # The bar of a stacked fraction, as a screen reader gets it.
                self.add("/", element, "tail")
        elif is_struck(element):
            words = element.text_content()
            space = " " if words[:1].isspace() and words[-1:].isspace() else ""
            self.add(space + Doubt.STRUCK.mark if words.strip() else words, element, "tail")
        elif is_marker(element):
            self.add(_GONE, element, "tail")
            self.at_edge = True
        elif element.tag == "sup":
            kept = element.xpath(f".//text()[not(ancestor::del or ancestor::*[@{LOOK}='struck'])]")
            self.add(superscript(self.before(), "".join(kept)), element, "text", 0, "whole")
            if "".join(kept) != element.text_content():
                self.add(Doubt.STRUCK.mark, element, "tail")
        elif element.tag == "sub" and not len(element):
            self.add(subscript(self.before(), element.text or ""), element, "text", 0, "text")
        elif element.tag == "math":
            self.add(mathml(element), element, "text", 0, "whole")
        elif element.tag == "img":
            if _SIGN.fullmatch(sign := element.get("alt", "")) and (
                self.before().strip() or not self.whole_tables
            ):
                self.add(sign, element, "tail")
        elif element.tag == "br":
            self.add("\n", element, "tail")
        elif element.tag == "table" and self.whole_tables and _holds_data(element):
            table = _table(element, self.page)
            self.found += [table] if table.blocks else []
        else:
            return False
        return True

    def before(self) -> str:
        return "".join(piece.text for piece in self.pieces[-4:])

    def is_blank_line(self, element: Element, kind: SentenceKind) -> bool:
        """A line break ends a paragraph, unless it is one alone in the middle of a sentence."""
        if element.tag != "br" or kind == "heading":
            return False
        return not (element.tail or "").lstrip()[:1].islower()

    def add(self, text: str | None, element: Element, slot: str, links: int = 0, shown: str = "") -> None:
        """`shown` names the part of the element that the page shows as this text."""
        if text:
            owner = element.getparent() if slot == "tail" else element
            if shown and (font := owner.get(FONT)):
                text = as_unicode(text, font).replace("\ufffd", "\ufffd" + Doubt.UNREADABLE.mark)
            if self.at_edge and text[0].isdecimal() and self.before().rstrip(_GONE)[-1:].isdecimal():
                text = " " + text
            self.at_edge = False
            if shown and owner.get(LOOK) == "faint":
                text = re.sub(r"(?<!\S)(?=\w)", Doubt.FAINT.mark, text)
            place = self.page.places.get((element, shown)) if text.strip() else None
            self.pieces.append(_Piece(text, element, slot, links > 0, place))

    def close(self, parent: Element, kind: SentenceKind) -> None:
        pieces, self.pieces = self.pieces, []
        raw = "".join(piece.text for piece in pieces).replace("““", "“").replace("””", "”")
        if not raw.strip():
            return
        if not take_marks(one_line(raw))[0]:
            self.note_omission(one_line(raw), parent)
            return
        raw, self.carried = self.carried + raw, ""
        parts = re.split(r"\n\s*\n", raw) if parent.tag == "pre" else [raw]
        texts = [one_line(_EMPTY_BRACKETS.sub("", part) if _GONE in part else part) for part in parts]
        if kind == "heading" and len(texts[0]) > 80 and texts[0].endswith("."):
            kind = "text"  # A lead paragraph that is only styled as a heading.
        places = tuple(piece.place for piece in pieces if piece.place)
        blocks = [_unmarked(Block(text, kind, places=places), parent) for text in texts]
        if blocks := [block for block in blocks if block.text]:
            longest = max(pieces, key=lambda piece: len(piece.text.strip()))
            linked = sum(len(piece.text.strip()) for piece in pieces if piece.is_linked) / len(
                " ".join(texts)
            )
            self.found.append(Passage(blocks, parent, [(longest.element, longest.slot)], linked))

    def note_omission(self, marks: str, parent: Element) -> None:
        """Warns of a paragraph that was left out whole, on the sentence before or else the one after."""
        if Doubt.STRUCK.mark not in marks and parent.tag not in ("p", "li", "td", "th"):
            return
        if self.found and self.found[-1].parent.getparent() in (parent, parent.getparent()):
            last = self.found[-1].blocks[-1]
            added = {(len(last.text), warning) for _, warning in take_marks(marks)[1]} - set(last.warnings)
            self.found[-1].blocks[-1] = replace(last, warnings=(*last.warnings, *sorted(added)))
        else:
            self.carried = "".join(dict.fromkeys(self.carried + marks))


def _unmarked(block: Block, parent: Element) -> Block:
    text, warnings = take_marks(block.text)
    if parent.get(FOLDED) is not None:
        warnings += tuple((word.start(), _FOLDED) for word in re.finditer(r"\w+", text))
    return replace(block, text=text, warnings=(*block.warnings, *warnings))


def _holds_data(table: Element) -> bool:
    """False of a table that only lays a page out."""
    if table.get("role") == "presentation" or table.xpath(".//table|.//td//h1|.//td//h2"):
        return False
    rows = [row.xpath("td|th") for row in table.iter("tr")]
    if max(map(len, rows), default=0) < 2:
        return False
    if table.find(".//th") is not None:
        return True
    return len(rows) > 1 and all(len(one_line(c.text_content())) < 400 for row in rows for c in row)


def _table(table: Element, page: PageText) -> Passage:
    def span(cell: Element, name: str) -> int:
        digits = re.match(r"\s*(\d{1,5})", cell.get(name, ""))
        return max(1, int(digits[1])) if digits else 1

    rows, originals = [], []
    for row in sorted(table.iter("tr"), key=lambda row: row.getparent().tag == "tfoot"):
        if is_unread(row):
            continue
        cells = {cell: _cell(cell, page, is_struck(row)) for cell in row.xpath("td|th")}
        is_head = row.getparent().tag == "thead"
        rows.append(
            [
                Cell(read.text, cell.tag == "th" or is_head, span(cell, "colspan"), span(cell, "rowspan"))
                for cell, read in cells.items()
            ]
        )
        originals.append(list(cells.values()))
    captions = [_cell(caption, page, False) for caption in table.findall("caption")]
    blocks = [_unmarked(block, table) for block in captions + _placed(table_blocks(rows), originals)]
    shown = [block for block in blocks if block.text.strip()]
    return Passage(shown, table, [(cell, "text") for cell in table.iter("td", "th")])


def _cell(cell: Element, page: PageText, in_struck_row: bool) -> Block:
    """Its text has marks in place of warnings."""
    walk = _Walk(page, whole_tables=False)
    walk.visit(cell)
    if in_struck_row:
        return Block(Doubt.STRUCK.mark)
    blocks = [block for passage in walk.found for block in passage.blocks]
    text = ("; " if all(block.kind == "item" for block in blocks) else " ").join(b.text for b in blocks)
    warnings = {warning for block in blocks for _, warning in block.warnings}
    marks = "".join(doubt.mark for doubt in Doubt if doubt in warnings) + walk.carried
    return Block(text + marks, places=tuple(place for block in blocks for place in block.places))


def _placed(blocks: list[Block], rows: list[list[Block]]) -> list[Block]:
    """Gives each block the places of its own cells. It may also repeat cells that span several rows."""
    placed, cursor = [], 0
    for block in blocks:
        texts = take_marks(block.text)[0].split("\t")
        for number, row in enumerate(rows[cursor : cursor + _ROWS_AHEAD], cursor):
            own, remaining = [take_marks(cell.text)[0] for cell in row if cell.places], iter(texts)
            if own and all(text in remaining for text in own):
                cursor = number + 1
                block = replace(block, places=tuple(place for cell in row for place in cell.places))
                break
        placed.append(block)
    return placed
