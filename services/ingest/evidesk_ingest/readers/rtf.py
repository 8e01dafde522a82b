"""An RTF file with its tracked changes accepted. A footnote follows the paragraph that cites it."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lxml import etree

from evidesk.files.colours import MAYBE_WHITE, UNKNOWN, WHITE
from evidesk.files.isolation import Progress
from evidesk.files.office_xml import Element
from evidesk.files.runs import Look, Run
from evidesk.sources import Citation, SentenceKind
from evidesk_ingest.readers.blocks import Block, Content
from evidesk_ingest.readers.docx_styles import kind_of_style
from evidesk_ingest.readers.equations import office_math
from evidesk_ingest.readers.rtf_syntax import Group, Word, parse
from evidesk_ingest.readers.styled_text import (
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

_UNREAD = re.compile(
    "(font|color|file|rev)tbl|stylesheet|info|(header|footer)[lrf]?|pict|nonshppict|shprslt|sp|annotation|"
    "xe|tcn?|fldinst|nonesttables|mmathPict|a?ftn(sepc?|cn)|list(override)?table"
)
_CHARACTERS = {
    **dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " "),
    **{"line": "\n", "~": "\xa0", "_": "-", "emdash": "—", "endash": "–", "bullet": "•"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"zwj": "\u200d", "zwnj": "\u200c"},
}
_PARAGRAPH_ENDS = ("par", "\n", "\r", "sect", "page", "nestcell")
_CODE_PAGES = {
    **{0: 1252, 2: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254},
    **{163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 255: 850},
}
# Two inches or more, in twentieths of a point.
_LARGE_PICTURE = re.compile(rb"\\picwgoal(?:29\d\d|[3-9]\d{3}|\d{5})")
_RAISED_HALF_POINTS = 4
# Cells whose edges are within this many twentieths of a point are in one column.
_EDGE_SLACK = 60
# The result of a form field that still has its default.
_UNSET = 25


def read(content: bytes, progress: Progress) -> Content:
    root = parse(content)
    header = _Header(root, content)
    about = {
        name: " ".join(block.text for block in _Flow(header).read(found[0])) or None
        for info in root.groups("info")
        for name in ("title", "author")
        if (found := _unicode_copy(info).groups(name) or info.groups(name))
    }
    return titled(finished(_Flow(header).read(root, header.page), Citation(**about), header.warnings))


def _unicode_copy(group: Group) -> Group:
    """Gives the Unicode halves of what a group stores twice, for old readers and for new."""
    return Group(item for pair in group.groups("upr") for half in pair.groups("ud") for item in half)


class _Header:
    def __init__(self, root: Group, content: bytes) -> None:
        self.warnings = {PICTURES} if _LARGE_PICTURE.search(content) else set()
        self.colours = [colour for table in root.groups("colortbl") for colour in _colours(table)]
        self.page = MAYBE_WHITE if re.search(rb"\\(background|shpfblwtxt1|pgbg)", content) else WHITE
        self.has_shaded_cells = bool(re.search(rb"\\(cl|tr|tscell)cbpat", content))
        numbers = root.numbers()
        self.usual_font = numbers.get("deff") or 0
        self.encoding = _encoding(numbers.get("ansicpg") or (10000 if "mac" in numbers else 1252))
        self.fonts: dict[int, tuple[str, str]] = {}
        for table in root.groups("fonttbl"):
            for font in table.groups() or _ungrouped_fonts(table):
                numbers = font.numbers()
                charset = numbers.get("fcharset")
                page = numbers.get("cpg") or (_CODE_PAGES.get(charset) if charset else None)
                encoding = _encoding(page) if page else self.encoding
                self.fonts[numbers.get("f") or 0] = (font.ascii().strip("; "), encoding)
        self.kinds = {
            style.numbers().get("s"): kind_of_style(style.ascii().strip("; "))
            for sheet in root.groups("stylesheet")
            for style in sheet.groups("s")
        }

    def colour(self, number: int | None) -> str:
        """Empty for the automatic one."""
        return self.colours[number] if number is not None and 0 <= number < len(self.colours) else ""


def _colours(table: Group) -> Iterator[str]:
    parts: dict[str, int] = {}
    for item in table:
        if isinstance(item, Word) and item.name in ("red", "green", "blue"):
            parts[item.name] = (item.number or 0) % 256
        elif isinstance(item, bytearray):
            for _ in range(item.count(b";")):
                yield bytes(parts.get(name, 0) for name in ("red", "green", "blue")).hex() if parts else ""
                parts = {}


def _ungrouped_fonts(table: Group) -> list[Group]:
    """Splits a font table of the form that macOS writes, which has no braces."""
    fonts = [Group()]
    for item in table:
        fonts[-1].append(item)
        if isinstance(item, bytearray) and b";" in item:
            fonts.append(Group())
    return fonts[:-1]


def _encoding(code_page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"


@dataclass
class _State:
    """What a group inherits from the one around it."""

    font: int
    look: Look = field(default_factory=Look)
    deleted: bool = False
    fallback_bytes: int = 1
    in_table: bool = False
    kind: SentenceKind = "text"
    page: str = UNKNOWN
    shading: str = ""
    highlight: str = ""


@dataclass
class _Row:
    cells: list[list[Block]]
    shapes: list[tuple[int, set[str]]]
    """Each cell's right edge, and the words that merge it."""
    is_header: bool


class _Flow:
    """Collects the blocks of the body, a note or a text box."""

    def __init__(self, header: _Header) -> None:
        self.header = header
        self.blocks: list[Block] = []
        self.runs: list[Run] = []
        self.asides: list[Block] = []
        self.is_item = False
        self.number = ""
        self.to_skip = 0
        self.cell: list[Block] = []
        self.row = _Row([], [], False)
        self.merging: set[str] = set()
        self.rows: list[_Row] = []

    def read(self, group: Group, page: str = UNKNOWN) -> list[Block]:
        state = _State(self.header.usual_font, page=page)
        self.walk(group, state)
        self.end_paragraph(replace(state, in_table=False))
        return self.blocks

    def walk(self, group: Group, state: _State) -> None:
        for item in group:
            if isinstance(item, Group):
                self.to_skip = 0
                self.group(item, replace(state))
                self.to_skip = 0
            elif isinstance(item, bytearray):
                encoding = self.header.fonts.get(state.font, ("", self.header.encoding))[1]
                self.add(item[self.to_skip :].decode(encoding, "replace"), state)
                self.to_skip = max(0, self.to_skip - len(item))
            else:
                self.word(item, state)

    def group(self, group: Group, state: _State) -> None:
        match group.name:
            case "footnote" if state.look.is_left_out or state.deleted:
                self.add("note", state)
            case "footnote":
                self.asides += as_notes(_Flow(self.header).read(group))
            case "shptxt":
                self.asides += _Flow(self.header).read(group)
            case "listtext" | "pntext":
                self.is_item = True
                mark = " ".join(block.text for block in _Flow(self.header).read(Group(group[1:])))
                self.number = mark if re.search(r"\d|[A-Za-z][.)]", mark) else ""
            case "upr":
                self.walk(_unicode_copy(Group([group])), state)
            case "moMath" if not state.deleted:
                self.runs.append(
                    equation_run(office_math(self.equation(group, state)), self.runs, state.look)
                )
            case "object" if any(name.ascii().startswith("Equation") for name in group.groups("objclass")):
                self.add(UNREADABLE, state)
            case "field":
                self.field(group, state)
            case name if name in ("shpinst", "moMathPara") or not (
                group.is_optional or _UNREAD.fullmatch(name)
            ):
                self.walk(group, state)

    def field(self, group: Group, state: _State) -> None:
        count = len(self.runs)
        self.walk(group, state)
        if len(self.runs) != count:
            return
        # Word stores no result for the fields that it draws itself.
        instruction = "".join(part.all_ascii() for part in group.groups("fldinst")).strip()
        if symbol := re.match(r'SYMBOL (\d{1,5}) \\f "([^"]+)"', instruction):
            self.add(Look(font=symbol[2]).run(chr(int(symbol[1]))).text, state)
        elif re.match(r"(?i)(EQ|SYMBOL)\b", instruction):
            self.add(UNREADABLE, state)
        elif (form := _form_field(group)) is not None:
            self.add(self.form_value(form), state)

    def form_value(self, form: Group) -> str:
        """Gives what a tick box or drop-down list shows."""
        numbers = form.numbers()
        chosen = (numbers.get("ffdefres") if numbers.get("ffres") == _UNSET else numbers.get("ffres")) or 0
        if numbers.get("fftype") == 1:
            return "☒" if chosen else "☐"
        entries = form.groups("ffl")[chosen : chosen + 1]
        return " ".join(block.text for entry in entries for block in _Flow(self.header).read(entry))

    def equation(self, group: Group, state: _State) -> Element:
        """Rebuilds Word's markup, which RTF spells with an "m" before each name."""
        element = etree.Element(group.name[1:] if re.fullmatch("m[a-zA-Z]+", group.name) else "box")
        if not group.groups() or "mr" in group.numbers():
            flow = _Flow(self.header)
            flow.walk(group, replace(state))
            text = "".join(filter(str.isprintable, "".join(run.text for run in _paired(flow.runs))))
            element.tag = "box" if "mr" in group.numbers() else element.tag
            element.set("{m}val", text)
            etree.SubElement(element, "t").text = text
        else:
            element.extend(self.equation(inner, state) for inner in group.groups())
        return element

    def word(self, word: Word, state: _State) -> None:
        name, number = word
        is_on = number != 0
        if name in _CHARACTERS:
            if not state.deleted:
                self.runs.append(Run(_CHARACTERS[name], state.look))
        elif name in _PARAGRAPH_ENDS:
            if not state.deleted:
                self.end_paragraph(state)
        elif name == "u":
            self.add(chr((number or 0) % 0x10000), state)
            self.to_skip = state.fallback_bytes
        elif name == "uc":
            state.fallback_bytes = max(0, number or 0)
        elif name == "f":
            state.font = number or 0
        elif name == "plain":
            state.font, state.look, state.deleted = self.header.usual_font, Look(), False
            state.highlight = ""
        elif name in ("strike", "striked"):
            state.look = state.look._replace(struck=is_on)
        elif name == "v":
            state.look = state.look._replace(hidden=is_on)
        elif name in ("super", "sub", "nosupersub"):
            state.look = state.look._replace(
                raised=name == "super" and is_on, lowered=name == "sub" and is_on
            )
        elif name == "cf":
            state.look = state.look._replace(ink=self.header.colour(number))
        elif name in ("cb", "highlight", "chcbpat"):
            state.highlight = self.header.colour(number)
        elif name == "cbpat":
            state.shading = self.header.colour(number)
        elif name == "up" and (number is None or number >= _RAISED_HALF_POINTS or not is_on):
            state.look = state.look._replace(raised=is_on)
        elif name == "deleted":
            state.deleted = is_on
        elif name == "pard":
            state.in_table, state.kind, state.shading = False, "text", ""
        elif name == "s":
            state.kind = self.header.kinds.get(number, "text")
        else:
            self.table_word(word, state)

    def table_word(self, word: Word, state: _State) -> None:
        match word.name:
            case "intbl":
                state.in_table = True
            case "trowd":
                self.row.shapes, self.row.is_header = [], False
            case "trhdr":
                self.row.is_header = True
            case "clmrg" | "clvmrg":
                self.merging.add(word.name)
            case "cellx":
                self.row.shapes.append((word.number or 0, self.merging))
                self.merging = set()
            case "cell":
                self.end_paragraph(replace(state, in_table=True))
                self.row.cells.append(self.cell)
                self.cell = []
            case "row":
                self.rows.append(self.row)
                self.row = replace(self.row, cells=[])

    def add(self, text: str, state: _State) -> None:
        if text and not state.deleted:
            font = self.header.fonts.get(state.font, ("", ""))[0]
            ground = UNKNOWN if state.in_table and self.header.has_shaded_cells else state.page
            self.runs.append(
                state.look._replace(font=font, behind=state.highlight or state.shading or ground).run(text)
            )

    def end_paragraph(self, state: _State) -> None:
        kind = "item" if self.is_item and state.kind == "text" else state.kind
        blocks = paragraph_blocks(numbered(self.number, _paired(self.runs)), kind) + self.asides
        self.runs, self.asides, self.is_item, self.number = [], [], False, ""
        if state.in_table:
            self.cell += blocks
            return
        unfinished = [block for cell in (*self.row.cells, self.cell) for block in cell]
        self.blocks += _table(self.rows) + unfinished + blocks
        self.rows, self.row.cells, self.cell = [], [], []


def _form_field(group: Group) -> Group | None:
    """Finds the group that holds a form field's settings, at a depth that differs by program."""
    if "fftype" in group.numbers():
        return group
    return next(filter(None, map(_form_field, group.groups())), None)


def _paired(runs: list[Run]) -> list[Run]:
    """Joins the two halves in which RTF writes a character beyond U+FFFF."""
    joined: list[Run] = []
    for run in runs:
        if joined and "\udc00" <= run.text[:1] <= "\udfff":
            pair = (joined.pop().text + run.text).encode("utf-16-le", "surrogatepass")
            run = Run(pair.decode("utf-16-le", "replace"), run.look)
        joined.append(run)
    return joined


def _table(rows: list[_Row]) -> list[Block]:
    """RTF has no columns, so a cell is as wide as the number of other cells' edges that it passes."""
    edges: list[int] = []
    for edge in sorted({edge for row in rows for edge, _ in row.shapes}):
        if not edges or edge - edges[-1] > _EDGE_SLACK:
            edges.append(edge)
    is_regular = len({len(row.cells) for row in rows}) == 1
    table = []
    for row in rows:
        cells: list[TextCell] = []
        column = 0
        for index, blocks in enumerate(row.cells):
            edge, merging = row.shapes[index] if index < len(row.shapes) else (0, set())
            width = 1 if is_regular else max(1, bisect_left(edges, edge - _EDGE_SLACK) + 1 - column)
            column += width
            if "clmrg" in merging and cells:
                cells[-1] = cells[-1]._replace(width=cells[-1].width + width)
            else:
                cells.append(TextCell(blocks, width, row.is_header, "clvmrg" in merging))
        table.append(cells)
    return text_table(table)
