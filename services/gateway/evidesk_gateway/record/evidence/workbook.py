"""An XLSX file of one sheet, in which all text stays text.

It is written directly, because openpyxl and XlsxWriter take many times as long as a CSV file does.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from xml.sax.saxutils import escape, quoteattr

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats"
_PARTS = {"worksheet": "sheet.xml", "styles": "styles.xml", "sharedStrings": "sharedStrings.xml"}
# Style 0 is the usual one, 1 is bold, and 2 wraps its text.
_STYLES = f"""<styleSheet {_MAIN}>
<fonts><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf xfId="0" applyAlignment="1"><alignment vertical="top"/></xf>
<xf xfId="0" fontId="1" applyFont="1"/>
<xf xfId="0" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
_FROZEN_HEADER = (
    '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView>'
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Excel reads _x0041_ as "A", unless its first character is written in that way too.
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_WRAPPED_FROM = 20


def workbook(
    name: str, header: Sequence[str], widths: Sequence[int], rows: Iterable[Sequence[object]]
) -> bytes:
    """Cells are text, whole numbers, booleans or None. Wide columns wrap."""
    strings: dict[str, int] = {}
    letters = [_letters(column) for column in range(len(header))]
    styles = [' s="2"' if width >= _WRAPPED_FROM else "" for width in widths]
    lines = [_row(1, header, letters, [' s="1"'] * len(header), strings)]
    lines += (_row(number, row, letters, styles, strings) for number, row in enumerate(rows, 2))
    columns = "".join(
        f'<col min="{place}" max="{place}" width="{width}" customWidth="1"/>'
        for place, width in enumerate(widths, 1)
    )
    texts = "".join(f'<si><t xml:space="preserve">{_escaped(text)}</t></si>' for text in strings)
    parts = {
        "[Content_Types].xml": _content_types(),
        "_rels/.rels": _links({"officeDocument": "xl/workbook.xml"}),
        "xl/_rels/workbook.xml.rels": _links(_PARTS),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
        f'<sheets><sheet name={quoteattr(name)} sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/styles.xml": _STYLES,
        "xl/sharedStrings.xml": f"<sst {_MAIN}>{texts}</sst>",
        "xl/sheet.xml": f'<worksheet {_MAIN}><dimension ref="A1:{letters[-1]}{len(lines)}"/>'
        f"<sheetViews>{_FROZEN_HEADER}</sheetViews><cols>{columns}</cols>"
        f"<sheetData>{''.join(lines)}</sheetData></worksheet>",
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, xml in parts.items():
            archive.writestr(path, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')
    return out.getvalue()


def _row(
    number: int, cells: Sequence[object], letters: list[str], styles: list[str], strings: dict[str, int]
) -> str:
    pieces = [f'<row r="{number}">']
    for cell, letter, style in zip(cells, letters, styles, strict=True):
        if isinstance(cell, str):
            index = strings.setdefault(cell, len(strings))
            pieces.append(f'<c r="{letter}{number}"{style} t="s"><v>{index}</v></c>')
        elif isinstance(cell, int):
            kind = "b" if isinstance(cell, bool) else "n"
            pieces.append(f'<c r="{letter}{number}" t="{kind}"><v>{int(cell)}</v></c>')
    return "".join(pieces) + "</row>"


def _escaped(text: str) -> str:
    return escape(_LIKE_AN_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub(" ", text)))


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _links(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_LINKS}/{kind}" Target="{path}"/>'
        for kind, path in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _content_types() -> str:
    overrides = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_TYPES}-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, path in (_PARTS | {"sheet.main": "workbook.xml"}).items()
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPES}-package.relationships+xml"/>{overrides}</Types>'
    )
