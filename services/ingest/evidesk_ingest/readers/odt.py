"""An OpenDocument text with its tracked changes accepted. A footnote follows the paragraph that cites it."""

import posixpath
import zipfile
from collections.abc import Iterator

from evidesk.files.colours import MAYBE_WHITE, UNKNOWN, WHITE
from evidesk.files.filetypes import open_zip
from evidesk.files.isolation import Progress
from evidesk.files.office_xml import Element, attribute, child_at, name_of, part
from evidesk.files.opendocument import Styles, check_not_encrypted
from evidesk.files.runs import Look, Run
from evidesk.sources import Citation, SentenceKind
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.equations import mathml
from evidesk_ingest.readers.numbering import Counts, Levels, next_number, open_document_levels
from evidesk_ingest.readers.styled_text import (
    PICTURES,
    TextCell,
    as_notes,
    equation_run,
    finished,
    numbered,
    paragraph_blocks,
    text_table,
    titled,
)

_UNREAD = ("tracked-changes", "annotation", "forms", "note-citation")
_HEADINGS = " headings"
_MAX_REPEATS = 100


def read(content: bytes, progress: Progress) -> Content:
    with open_zip(content) as archive:
        check_not_encrypted(archive)
        root, about = part(archive, "content.xml"), part(archive, "meta.xml")
        common = part(archive, "styles.xml")
        styles = Styles(common)
        for group in root.iterchildren("{*}font-face-decls", "{*}automatic-styles"):
            styles.add(group)
        document = _Document(archive, styles, _lists(common) | _lists(root))
        blocks = list(document.blocks(child_at(root, "body"), Look(behind=_page_colour(common, root))))
    author = about.findtext(".//{*}initial-creator") or about.findtext(".//{*}creator")
    return titled(
        finished(blocks, Citation(title=about.findtext(".//{*}title"), author=author), document.warnings)
    )


def _lists(root: Element) -> dict[str, Levels]:
    return {
        _HEADINGS if name_of(style) == "outline-style" else attribute(style, "name"): open_document_levels(
            style
        )
        for style in root.iter("{*}list-style", "{*}outline-style")
    }


def _page_colour(common: Element, root: Element) -> str:
    pages = [*common.iter("{*}page-layout-properties", "{*}drawing-page-properties")]
    if any(
        attribute(page, "background-color") not in ("", "transparent", "#ffffff")
        or attribute(page, "fill") not in ("", "none")
        for page in pages
    ):
        return UNKNOWN
    drawings = (each for tree in (common, root) for each in tree.iter("{*}graphic-properties"))
    return MAYBE_WHITE if any(attribute(each, "run-through") == "background" for each in drawings) else WHITE


class _Document:
    def __init__(self, archive: zipfile.ZipFile, styles: Styles, lists: dict[str, Levels]) -> None:
        self.archive, self.styles, self.lists = archive, styles, lists
        self.counts: dict[str, Counts] = {}
        """By a list's id, and by its style for the last list of that style."""
        self.warnings: set[str] = set()

    def blocks(self, container: Element, look: Look, kind: SentenceKind = "text") -> Iterator[Block]:
        for element in container:
            name = name_of(element)
            if name in ("p", "h"):
                yield from self.paragraph(element, look, kind)
            elif name == "table":
                yield from self.table(element, self.shaded(element, look))
            elif name == "section":
                inner = self.shaded(element, look)._replace(hidden=look.hidden or _is_hidden_section(element))
                yield from self.blocks(element, inner, kind)
            elif name == "image" and child_at(container, "object") is None:
                self.warnings.add(PICTURES)
            elif name not in _UNREAD and not name.endswith("-source"):  # An index's templates.
                if name == "list" and name_of(container) not in ("list-item", "list-header"):
                    self.start_list(element)
                yield from self.blocks(element, look, "item" if name == "list" else kind)

    def shaded(self, element: Element, look: Look) -> Look:
        """Puts the colour of a table, row, cell or section behind its text."""
        own = self.styles.look(name_of(element), attribute(element, "style-name"), look)
        return look._replace(behind=own.behind)

    def start_list(self, element: Element) -> None:
        style = attribute(element, "style-name")
        goes_on = style if attribute(element, "continue-numbering") == "true" else ""
        counts = self.counts.get(attribute(element, "continue-list") or goes_on or "none", {})
        self.counts[style] = self.counts[attribute(element, "id") or style] = counts

    def number(self, paragraph: Element) -> str:
        item = paragraph.getparent()
        if name_of(item) == "list-item" and item[0] is paragraph:
            lists = list(paragraph.iterancestors("{*}list"))
            style, depth = attribute(lists[-1], "style-name"), len(lists) - 1
        elif name_of(paragraph) == "h" and attribute(paragraph, "is-list-header") != "true":
            item, style, depth = (
                paragraph,
                _HEADINGS,
                min(9, int(attribute(paragraph, "outline-level") or 1) - 1),
            )
        else:
            return ""
        counts = self.counts.setdefault(style, {})
        if (start := attribute(item, "start-value")).isdecimal():
            counts[depth] = int(start) - 1
        return next_number(self.lists.get(style, {}), counts, depth)

    def paragraph(self, paragraph: Element, look: Look, kind: SentenceKind) -> list[Block]:
        number = self.number(paragraph)
        if any(attribute(field, "is-hidden") == "true" for field in paragraph.iter("{*}hidden-paragraph")):
            look = look._replace(hidden=True)
        runs: list[Run] = []
        asides: list[Block] = []
        for item in self.styles.contents(paragraph, look):
            if isinstance(item, Run):
                runs.append(item)
                continue
            element, around = item
            if name_of(element) == "note" and around.is_left_out:
                runs.append(Run("note", around))
            elif name_of(element) == "note":
                asides += as_notes(self.blocks(element, Look()))
            elif equation := self.equation(element):
                runs.append(equation_run(equation, runs, around))
            else:
                asides += self.blocks(element, Look(hidden=around.hidden))
        lineage = self.styles.lineage("paragraph", attribute(paragraph, "style-name"))
        is_heading = name_of(paragraph) == "h" or {"Title", "Subtitle"} & set(lineage)
        return paragraph_blocks(numbered(number, runs), "heading" if is_heading else kind) + asides

    def equation(self, frame: Element) -> str:
        if (embedded := child_at(frame, "object")) is None:
            return ""
        folder = attribute(embedded, "href")
        root = part(self.archive, posixpath.normpath(f"{folder}/content.xml")) if folder else embedded
        return "".join(map(mathml, root.iter("{*}math")))

    def table(self, table: Element, look: Look) -> list[Block]:
        rows = []
        reach: dict[int, int] = {}
        for number, row in enumerate(_rows(table)):
            is_header = name_of(row.getparent()) == "table-header-rows"
            cells: list[TextCell] = []
            covered_to = 0
            repeated = [cell for cell in row for _ in range(_count(cell, "columns-repeated"))]
            for column, cell in enumerate(repeated):
                if name_of(cell) == "table-cell":
                    reach[column] = _count(cell, "columns-spanned")
                    cells.append(
                        TextCell(
                            list(self.blocks(cell, self.shaded(cell, self.shaded(row, look)))),
                            reach[column],
                            is_header,
                        )
                    )
                elif column >= covered_to:
                    cells.append(TextCell(width=reach.get(column, 1), continues=number > 0))
                else:
                    continue
                covered_to = column + cells[-1].width
            rows.append(cells)
        return text_table(rows)


def _is_hidden_section(section: Element) -> bool:
    return attribute(section, "display") == "none" or attribute(section, "is-hidden") == "true"


def _rows(group: Element) -> Iterator[Element]:
    for child in group:
        if name_of(child) == "table-row":
            yield child
        else:
            yield from _rows(child)


def _count(cell: Element, what: str) -> int:
    return min(max(1, int(attribute(cell, f"number-{what}") or 1)), _MAX_REPEATS)
