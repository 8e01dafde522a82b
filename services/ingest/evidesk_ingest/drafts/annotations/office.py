"""The notes, comments and links of DOCX and ODT files."""

import re
import zipfile
from collections.abc import Iterator

from lxml import etree

from evidesk.files.filetypes import open_zip
from evidesk.files.office_xml import Element, attribute, name_of, part
from evidesk.files.opendocument import check_not_encrypted
from evidesk.files.word.package import Flow, main_part, part_path, relations_path, rezipped
from evidesk_ingest.drafts.annotations.marks import Mark, Marked

TRACKED = "The file has tracked changes, which are read as if they had been accepted."
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"?([^"\s]+)"?(?:.*?\\l\s+"([^"]*)")?', re.IGNORECASE)
_PICTURES = ("word/media/", "Pictures/")


def from_docx(content: bytes) -> Marked:
    with open_zip(content) as archive:
        main = main_part(archive)
        root = part(archive, main)
        flow = Flow(root)
        marks = [*_comments(archive, flow), *_links(flow, _targets(archive, main))]
        for kind in "footnote", "endnote":
            bodies = _bodies(archive, part_path(archive, f"{kind}s"))
            for element, at, _ in flow.named(f"{kind}Reference"):
                if found := bodies.get(attribute(element, "id")):
                    marks.append(Mark("note", at, at, *found[1:]))
        emptied: dict[str, bytes | None] = dict.fromkeys(_pictures(archive))
        for kind in "footnote", "endnote", "comment":
            emptied[part_path(archive, f"{kind}s")] = _emptied(archive, kind)
        is_tracked = next(root.iter("{*}ins", "{*}del", "{*}moveTo"), None) is not None
        return Marked(rezipped(archive, emptied), flow.text, marks, TRACKED if is_tracked else None)


def _emptied(archive: zipfile.ZipFile, kind: str) -> bytes:
    """Each note stays, with nothing in it, so that the reader still knows its mark for one."""
    notes = part(archive, part_path(archive, f"{kind}s"))
    for note in notes:
        del note[:]
    return bytes(etree.tostring(notes))


def _pictures(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if name.startswith(_PICTURES)]


def _targets(archive: zipfile.ZipFile, path: str) -> dict[str, str]:
    return {link.get("Id"): link.get("Target", "") for link in part(archive, relations_path(path))}


def _bodies(archive: zipfile.ZipFile, path: str) -> dict[str, tuple[Element, str, list[str]]]:
    """Each note or comment by its id, with its text and the addresses that it links to."""
    targets = _targets(archive, path)
    flows = [(each, Flow(each)) for each in part(archive, path)]
    return {
        attribute(each, "id"): (each, flow.text, [link.urls[0] for link in _links(flow, targets)])
        for each, flow in flows
    }


def _links(flow: Flow, targets: dict[str, str]) -> Iterator[Mark]:
    """Word stores a link as an element, as a simple field, or as a field that spans several runs."""
    fields: list[tuple[int, list[str]]] = []
    for element, start, end in flow.named("hyperlink", "fldSimple", "fldChar", "instrText"):
        name, code, address = name_of(element), "", None
        if name == "hyperlink":
            address = targets.get(attribute(element, "id")), attribute(element, "anchor")
        elif name == "fldSimple":
            code = attribute(element, "instr")
        elif attribute(element, "fldCharType") == "begin":
            fields.append((start, []))
        elif fields and name == "instrText":
            fields[-1][1].append(element.text or "")
        elif fields and attribute(element, "fldCharType") == "end":
            start, parts = fields.pop()
            code = "".join(parts)
        if field := _LINK_FIELD.match(code):
            address = field[1], field[2]
        if address and address[0]:
            yield Mark("link", start, end, flow.text[start:end], ["#".join(filter(None, address))])


def _comments(archive: zipfile.ZipFile, flow: Flow) -> list[Mark]:
    places: dict[str, list[int]] = {}
    for element, at, _ in flow.named("commentRangeStart", "commentRangeEnd", "commentReference"):
        places.setdefault(attribute(element, "id"), []).append(at)
    parents = {
        attribute(each, "paraId"): attribute(each, "paraIdParent")
        for each in part(archive, part_path(archive, "commentsExtended"))
    }
    marks: list[Mark] = []
    by_paragraph: dict[str, int] = {}
    for id_, (comment, text, urls) in _bodies(archive, part_path(archive, "comments")).items():
        # A thread is tied together by the ids of its comments' last paragraphs.
        last = "".join([attribute(each, "paraId") for each in comment.iter("{*}p")][-1:])
        parent = by_paragraph.get(parents.get(last) or "none")
        own = places.get(id_) or ([] if parent is None else [marks[parent].start, marks[parent].end])
        if own:
            by_paragraph[last] = len(marks)
            marks.append(
                Mark("comment", own[0], own[:2][-1], text, urls, attribute(comment, "author"), parent)
            )
    return marks


def from_odt(content: bytes) -> Marked:
    with open_zip(content) as archive:
        check_not_encrypted(archive)
        root = part(archive, "content.xml")
        body = _OpenText(root.findall("{*}body"))
        for note in list(root.iter("{*}note-body")):
            del note[:]
        is_tracked = root.find(".//{*}changed-region") is not None
        changes = dict.fromkeys(_pictures(archive)) | {"content.xml": etree.tostring(root)}
        return Marked(rezipped(archive, changes), body.text, body.marks, TRACKED if is_tracked else None)


class _OpenText:
    def __init__(self, elements: list[Element]) -> None:
        self.marks: list[Mark] = []
        self._texts: list[str] = []
        self._length = 0
        self._named: dict[str, int] = {}
        for element in elements:
            self._read(element)
        self.text = "".join(self._texts)

    def _read(self, element: Element) -> None:
        name, start = name_of(element), self._length
        if name in ("note", "annotation"):
            self._aside(element, name)
        elif name == "annotation-end" and attribute(element, "name") in self._named:
            self.marks[self._named[attribute(element, "name")]].end = start
        elif name != "tracked-changes":
            self._add(element.text or "")
            first = len(self._texts) - 1
            for child in element:
                self._read(child)
                self._add(child.tail or "")
            self._add(" " * (name in ("p", "h", "s", "tab", "line-break")))
            if name == "a":
                words = "".join(self._texts[first:])
                self.marks.append(Mark("link", start, self._length, words, [attribute(element, "href")]))

    def _aside(self, element: Element, name: str) -> None:
        inside = _OpenText([each for each in element if name_of(each) in ("note-body", "p", "list")])
        urls = [url for mark in inside.marks for url in mark.urls]
        mark = Mark("note" if name == "note" else "comment", self._length, self._length, inside.text, urls)
        mark.by, mark.answers = (
            element.findtext("{*}creator"),
            self._named.get(attribute(element, "parent-name")),
        )
        if attribute(element, "name"):
            self._named[attribute(element, "name")] = len(self.marks)
        self.marks.append(mark)

    def _add(self, text: str) -> None:
        self._texts.append(text)
        self._length += len(text)
