"""A table with a text or URL column, as one source a row."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import astuple
from itertools import islice

from evidesk.errors import BadInputError, TooLargeError
from evidesk.files.decoding import clean, one_line
from evidesk.files.filetypes import FileType
from evidesk.files.runs import Run
from evidesk.files.sheets import Row, sheets
from evidesk.sources import MAX_ITEMS, MAX_UNPACKED_BYTES, Citation, NewSource
from evidesk_gateway.sources.bundles.list_columns import (
    SAMPLE_ROWS,
    URL,
    Layout,
    holds_statistics,
    list_layout,
)

_BARE_URL = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?:[/?]\S*)?", re.IGNORECASE)
_DETAIL_CHARACTERS = 500
_URL_CHARACTERS = 2_000
_NOT_A_LIST = "This sheet has no text or URL column. To read it, add the file again as one table."


def listed_documents(name: str | None, content: bytes, kind: FileType, insist: bool) -> list[NewSource]:
    """Gives nothing for a table of anything else, such as statistics, unless `insist` is set."""
    layouts, statistics = _layouts(content, kind, insist)
    if not layouts and insist:
        raise BadInputError("The table has no column of text or URLs, so it isn't a list of documents.")
    if not layouts or (statistics and not insist and not any(found.is_certain for found in layouts.values())):
        return []
    items: list[NewSource] = []
    size = 0
    for index, sheet in enumerate(sheets(content, kind, with_hidden=True)):
        label = f"{name or 'Table'}, {one_line(sheet.name)}" if index and sheet.name else name or "Table"
        if index in statistics:
            items.append(NewSource(label, error=_NOT_A_LIST))
        if index not in layouts:
            continue
        for item in _sheet_items(label, layouts[index], sheet.rows, free_width=kind is not FileType.CSV):
            items.append(item)
            size += len(item.content or b"") + sum(len(detail or "") for detail in astuple(item.citation))
            if len(items) > MAX_ITEMS:
                raise TooLargeError(
                    f"The table lists more than {MAX_ITEMS:,} documents. Split it, or add it as one table."
                )
            if size > MAX_UNPACKED_BYTES:
                raise TooLargeError(f"The table holds more than {MAX_UNPACKED_BYTES // 2**20} MB of text.")
    if not items:
        raise BadInputError("The table is empty: it has headers but no rows.")
    return items


def _layouts(content: bytes, kind: FileType, insist: bool) -> tuple[dict[int, Layout], set[int]]:
    """Finds, by their places, the sheets that list documents and those that hold statistics."""
    tops = [list(islice(sheet.rows, SAMPLE_ROWS)) for sheet in sheets(content, kind, with_hidden=True)]
    layouts = {i: found for i, top in enumerate(tops) if (found := list_layout(top, insist=False))}
    if insist and not layouts:
        layouts = {i: found for i, top in enumerate(tops) if (found := list_layout(top, insist=True))}
    return layouts, {i for i, top in enumerate(tops) if i not in layouts and holds_statistics(top)}


def _sheet_items(label: str, layout: Layout, rows: Iterator[Row], free_width: bool) -> Iterator[NewSource]:
    header, columns = layout.header.cells, layout.columns
    for row in rows:
        name, cells = f"{label}, row {row.number}", row.cells
        if row.number <= layout.header.number or cells == header:
            continue
        if len(header) == 1 and not free_width and not any(map(URL.fullmatch, cells)):
            cells = [", ".join(filter(None, cells))]  # One column, whose commas needed no quotes.
        fields = {field: cells[index] for field, index in columns.items() if index < len(cells)}
        special = {field: row.special[index] for field, index in columns.items() if index in row.special}
        text, given = fields.pop("text", ""), one_line(fields.pop("url", ""))
        if "date" in special and special["date"].date:
            fields["date"] = special["date"].date
        details = {field: _detail(field, value) for field, value in fields.items()}
        citation = Citation(**details, url=_web_address(given))
        if row.error:
            yield NewSource(name, error=row.error)
        elif any(cells[len(header) :]) and not free_width:
            error = "This row has more cells than the header. Put text that holds the separator in quotes."
            yield NewSource(name, citation=citation, error=error)
        elif text and "text" in special and not all(run.look.is_plain for run in special["text"].runs):
            yield NewSource(f"{name}.rtf", _as_rtf(special["text"].runs), "file", citation)
        elif text:
            yield NewSource(name, text.encode(), "text", citation)
        elif citation.url:
            yield NewSource(name, citation=citation)
        else:
            error = f"“{given[:80]}” is not a web address." if given else "This row has no text and no URL."
            yield NewSource(name, citation=citation, error=error)


def _as_rtf(runs: list[Run]) -> bytes:
    """Keeps struck and raised text as such, so that its sentences get their warnings."""
    groups = []
    for text, look in runs:
        units = memoryview(clean(text).encode("utf-16")).cast("H")[1:]
        characters = "".join(r"\par " if unit == 10 else rf"\u{unit}?" for unit in units)
        groups.append(rf"{{\strike{look.struck:d}\v{look.hidden:d}\super{look.raised:d} {characters}}}")
    return rf"{{\rtf1 {''.join(groups)}}}".encode()


def _detail(field: str, cell: str) -> str | None:
    if field == "date" and re.fullmatch(r"[2-5][0-9]{4}(\.\d+)?", cell):
        # A spreadsheet's count of days. Any other date stays as typed, since 01/02/2024 is ambiguous.
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(int(cell[:5])))
    line = one_line(re.sub("\n+", "; ", cell) if field == "author" else cell)
    return line[: _DETAIL_CHARACTERS - 1] + "…" if len(line) > _DETAIL_CHARACTERS else line or None


def _web_address(cell: str) -> str | None:
    if len(cell) > _URL_CHARACTERS:
        return None
    if re.match("https?://.", cell, re.IGNORECASE):
        return cell
    return f"https://{cell}" if _BARE_URL.fullmatch(cell) else None
