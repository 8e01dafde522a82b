"""Writes comments and tracked changes into a Word file. Nothing that is in the file is changed or lost."""

import base64
import posixpath
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass
from itertools import count, pairwise
from typing import Any

from lxml import etree

from evidesk.files.decoding import clean, one_line
from evidesk.files.filetypes import open_zip
from evidesk.files.isolation import Progress, run_isolated
from evidesk.files.office_xml import Element, name_of, part
from evidesk.files.word.package import (
    PARAGRAPH_END,
    Flow,
    Piece,
    main_part,
    part_path,
    relations_path,
    rezipped,
)
from evidesk.text.alignment import Alignment, Span, whole_words, words_in

_SECONDS = 60
_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_TRACKED_IN = ("ins", "moveTo")


@dataclass(frozen=True)
class Remark:
    """A comment on a stretch of a sentence, with the change that it proposes, if any."""

    sentence: int
    start: int
    end: int
    text: str
    by: str
    at: str
    replacement: str | None = None
    in_words: str = ""
    """Added to the comment if the change can't be tracked."""


@dataclass
class _Placed:
    remark: Remark
    span: Span
    new: str | None = None
    """What to insert, if the change is tracked."""
    side: int = 0
    """-1 or 1 to insert before or after the span, and delete nothing."""


def with_remarks(content: bytes, sentences: Sequence[str], remarks: Sequence[Remark]) -> bytes:
    """`sentences` are those that were read from the file, which is parsed in a child process."""
    arguments = {"sentences": list(sentences), "remarks": [asdict(each) for each in remarks]}
    return base64.b64decode(run_isolated(f"{__name__}:write_as_json", content, arguments, seconds=_SECONDS))


def write_as_json(content: bytes, progress: Progress, sentences: list[str], remarks: list[Any]) -> str:
    return base64.b64encode(write(content, sentences, [Remark(**each) for each in remarks])).decode()


def write(content: bytes, sentences: Sequence[str], remarks: Sequence[Remark]) -> bytes:
    if not remarks:
        return content
    with open_zip(content) as archive:
        document = _Document(archive)
        document.mark(list(_placed(document.flow, sentences, remarks)))
        return rezipped(archive, document.changed_parts())


def _placed(flow: Flow, sentences: Sequence[str], remarks: Sequence[Remark]) -> Iterator[_Placed]:
    """A change is tracked only where the file has the very words, and no earlier change has taken them."""
    alignment = Alignment(flow.text, sentences)
    taken: list[Span] = []
    first_word = next(iter(words_in(flow.text[:10_000])), (0, len(flow.text)))
    for remark in remarks:
        sentence = sentences[remark.sentence]
        start, end = whole_words(sentence, remark.start, remark.end)
        new = sentence[start : remark.start] + (remark.replacement or "") + sentence[remark.end : end]
        side = 0
        if start == end:
            # An insertion has no words of its own, so it goes by the word or space beside it.
            side = 1 if start else -1
            start, end = whole_words(sentence, start - 1, end) if start else whole_words(sentence, 0, 1)
        span = alignment.span(remark.sentence, start, end)
        if span is None or span[0] == span[1]:
            yield _Placed(remark, alignment.extent(remark.sentence) or first_word)
        elif (
            remark.replacement is None
            or PARAGRAPH_END in flow.text[span[0] : span[1]]
            or any(span[0] < last and first < span[1] for first, last in taken)
        ):
            yield _Placed(remark, span)
        else:
            taken.append(span)
            yield _Placed(remark, span, new, side)


class _Document:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._main = archive, main_part(archive)
        self._root = part(archive, self._main)
        self._space = etree.QName(self._root).namespace
        self._comments_path = part_path(archive, "comments")
        self._comments = part(archive, self._comments_path)
        if self._comments_path not in archive.NameToInfo:
            self._comments = etree.Element(self._tag("comments"), nsmap={"w": self._space})
        self._said = [one_line(Flow(each).text) for each in self._comments]
        others = [part(archive, part_path(archive, kind)) for kind in ("footnotes", "endnotes")]
        ids = (
            each.get(self._tag("id"), "")
            for tree in (self._root, self._comments, *others)
            for each in tree.iter()
        )
        used = {int(id_) for id_ in ids if re.fullmatch("[0-9]{1,10}", id_)}
        self._ids = (str(id_) for id_ in count(1) if id_ not in used)
        self.flow = Flow(self._root)

    def mark(self, places: Sequence[_Placed]) -> None:
        runs = self._runs_of([each.span for each in places])
        # Comments first, so that each holds the whole of its change.
        for place, own in zip(places, runs, strict=True):
            if own:
                self._comment(place, own)
        for place, own in zip(places, runs, strict=True):
            if own and place.new is not None:
                self._change(place, own)

    def changed_parts(self) -> dict[str, bytes | None]:
        relations, types = (
            part(self._archive, each) for each in (relations_path(self._main), "[Content_Types].xml")
        )
        if name_of(relations) == "absent":
            space = "http://schemas.openxmlformats.org/package/2006/relationships"
            relations = etree.Element(f"{{{space}}}Relationships", nsmap={None: space})
        if not any(each.get("Type", "").endswith("/comments") for each in relations):
            is_strict = "purl.oclc.org" in self._space
            base = (
                "purl.oclc.org/ooxml/officeDocument"
                if is_strict
                else "schemas.openxmlformats.org/officeDocument/2006"
            )
            id_ = next(f"rId{n}" for n in count(1) if all(each.get("Id") != f"rId{n}" for each in relations))
            target = posixpath.relpath(self._comments_path, "word")
            _add_entry(
                relations, "Relationship", Id=id_, Type=f"http://{base}/relationships/comments", Target=target
            )
        if all(each.get("PartName") != f"/{self._comments_path}" for each in types):
            _add_entry(types, "Override", PartName=f"/{self._comments_path}", ContentType=_COMMENTS_TYPE)
        parts = {
            self._main: self._root,
            self._comments_path: self._comments,
            relations_path(self._main): relations,
            "[Content_Types].xml": types,
        }
        return {
            path: etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)
            for path, tree in parts.items()
        }

    def _runs_of(self, spans: Sequence[Span]) -> list[list[Element]]:
        """Splits runs until each span is made of whole ones, which hold nothing but its text."""
        cuts = sorted({edge for span in spans for edge in span})
        pieces = list(self.flow.characters())
        touched = {at for span in spans for at in _overlapping(pieces, span)}
        split = [each for at in sorted(touched) for each in self._split(pieces[at], cuts)]
        return [[split[at].element for at in _overlapping(split, span)] for span in spans]

    def _split(self, piece: Piece, cuts: Sequence[int]) -> Iterator[Piece]:
        """Gives a run for each part of a piece of text."""
        run = self._alone(piece.element)
        inner = cuts[bisect_right(cuts, piece.start) : bisect_left(cuts, piece.end)]
        text, runs = piece.element.text, [run]
        for _ in inner:
            runs.append(self._copy(run))
            runs[-2].addnext(runs[-1])
        for each, (start, end) in zip(runs, pairwise([piece.start, *inner, piece.end]), strict=True):
            if inner:
                each[-1].text = text[start - piece.start : end - piece.start]
                each[-1].attrib.update(_KEEP_SPACE)
            yield Piece(each, start, end)
        # So that what we add beside a run isn't taken for part of someone else's insertion.
        for each in runs:
            if name_of(each.getparent()) in _TRACKED_IN:
                self._alone(each)

    def _alone(self, child: Element) -> Element:
        """Splits a run or an insertion around one of its children, and gives the part that has the child."""
        parent = child.getparent()
        before = [each for each in child.itersiblings(preceding=True) if name_of(each) != "rPr"][::-1]
        for others, add in (before, parent.addprevious), (list(child.itersiblings()), parent.addnext):
            if others:
                twin = etree.Element(parent.tag, parent.attrib)
                twin.extend(self._copy(look) for look in parent.iterchildren("{*}rPr"))
                if twin.get(self._tag("id")):
                    twin.set(self._tag("id"), next(self._ids))
                add(twin)
                twin.extend(others)
        return parent

    def _copy(self, element: Element) -> Element:
        copy = deepcopy(element)
        copy.tail = None
        for change in copy.iter("{*}rPrChange"):
            change.set(self._tag("id"), next(self._ids))
        return copy

    def _comment(self, place: _Placed, runs: Sequence[Element]) -> None:
        remark = place.remark
        # A file that has come back may still have it.
        if any(said.startswith(one_line(remark.text)) for said in self._said):
            return
        id_ = next(self._ids)
        comment = self._new("comment", id=id_, **_signature(remark))
        untracked = remark.in_words if place.new is None else ""
        for line in clean(f"{remark.text}\n{untracked}").replace("\f", "\n").strip().split("\n"):
            comment.append(self._new("p"))
            comment[-1].append(self._run(line))
        self._comments.append(comment)
        reference = self._new("r")
        reference.append(self._new("commentReference", id=id_))
        _outermost(runs[0]).addprevious(self._new("commentRangeStart", id=id_))
        for each in reference, self._new("commentRangeEnd", id=id_):
            _outermost(runs[-1]).addnext(each)

    def _change(self, place: _Placed, runs: Sequence[Element]) -> None:
        beside = runs[0] if place.side < 0 else runs[-1]
        if place.new:
            insertion = self._new("ins", id=next(self._ids), **_signature(place.remark))
            insertion.append(self._run(place.new, like=beside))
            neighbour = _outermost(beside)
            (neighbour.addprevious if place.side < 0 else neighbour.addnext)(insertion)
        for run in () if place.side else runs:
            deletion = self._new("del", id=next(self._ids), **_signature(place.remark))
            run.addprevious(deletion)
            deletion.append(run)
            for text in run.iterchildren("{*}t"):
                text.tag = self._tag("delText")

    def _run(self, text: str, like: Element | None = None) -> Element:
        run = self._new("r")
        for look in () if like is None else like.iterchildren("{*}rPr"):
            run.append(deepcopy(look))
            etree.strip_elements(run, "{*}rPrChange")
        etree.SubElement(run, self._tag("t"), _KEEP_SPACE).text = text
        return run

    def _new(self, name: str, **attributes: str) -> Element:
        return etree.Element(self._tag(name), {self._tag(key): value for key, value in attributes.items()})

    def _tag(self, name: str) -> str:
        return f"{{{self._space}}}{name}"


def _overlapping(pieces: Sequence[Piece], span: Span) -> range:
    first = bisect_right(pieces, span[0], key=lambda piece: piece.end)
    return range(first, bisect_left(pieces, span[1], key=lambda piece: piece.start))


def _outermost(run: Element) -> Element:
    return run.getparent() if name_of(run.getparent()) in _TRACKED_IN else run


def _signature(remark: Remark) -> dict[str, str]:
    return {"author": one_line(remark.by), "date": remark.at}


def _add_entry(parent: Element, name: str, **attributes: str) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)
