"""Notes, comments and links in HTML, as Google Docs and Word save it."""

import re

from lxml import etree

from evidesk.files.decoding import decode_page
from evidesk_ingest.drafts.annotations.marks import Mark, Marked
from evidesk_ingest.readers.html_tree import Element, parse

_NOTE_MARK = re.compile(r"\s*(\[\w{1,8}\]|\d{1,3}|[*†‡])\s*")
_COMMENT = re.compile("cmnt|msocom")
_BLOCKS = ("p", "div", "li", "td", "th", "br", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre")


def from_page(content: bytes) -> Marked:
    tree = parse(decode_page(content))
    targets = {name: each for each in tree.iter() for name in (each.get("id"), each.get("name")) if name}
    references = [each for each in tree.iterfind(".//a[@href]") if each.get("href").startswith("#")]
    bodies: dict[str, PageText] = {}
    for reference in references:
        name = reference.get("href")[1:]
        # A note's own mark leads back, but is gone by the time that its turn comes.
        is_in_text = tree in reference.iterancestors() and _NOTE_MARK.fullmatch(reference.text_content())
        if is_in_text and name in targets and name not in bodies:
            note = _note_around(targets[name], reference)
            if note is not None:
                for back in note.xpath(".//a[starts-with(@href, '#')]"):
                    back.drop_tree()
                bodies[name] = PageText(note)
                note.drop_tree()
    page = PageText(tree.body, bodies)
    for reference in references:
        if reference.get("href")[1:] in bodies and reference.getparent() is not None:
            reference.drop_tree()
    return Marked(
        etree.tostring(tree, method="html", encoding="unicode").encode("utf-8-sig"), page.text, page.marks
    )


def _note_around(target: Element, reference: Element) -> Element | None:
    """The paragraph or list item of a note's mark, or the box that holds this note alone."""
    note = next(
        iter(target.xpath("ancestor-or-self::*[self::p or self::li or self::div or self::aside][1]")), None
    )
    if note is None or note.getparent() is None or note in reference.iterancestors():
        return None
    box = note.getparent()
    is_own = (
        note.tag == "p"
        and box.tag in ("div", "li")
        and box[0] is note
        and box not in reference.iterancestors()
    )
    return box if is_own and len(box.xpath(".//a[starts-with(@href, '#')]")) <= 1 else note


class PageText:
    """An element's text, with its links and the marks of `notes`, which are given by their ids."""

    def __init__(self, root: Element, notes: "dict[str, PageText] | None" = None) -> None:
        self.marks: list[Mark] = []
        texts: list[str] = []
        opened: list[tuple[int, int]] = []
        length = 0
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            target = element.get("href", "") if element.tag == "a" else ""
            note = (notes or {}).get(target[1:]) if target.startswith("#") else None
            text = " " * (element.tag in _BLOCKS)
            if event == "start":
                opened.append((length, len(texts)))
                if note or element.tag in ("script", "style"):
                    walk.skip_subtree()
                else:
                    text += element.text or ""
            else:
                start, first = opened.pop()
                if note:
                    urls = [url for mark in note.marks for url in mark.urls]
                    self.marks.append(
                        Mark("comment" if _COMMENT.search(target) else "note", start, start, note.text, urls)
                    )
                elif target:
                    self.marks.append(Mark("link", start, length, "".join(texts[first:]), [target]))
                text += "" if element is root else element.tail or ""
            texts.append(text)
            length += len(text)
        self.text: str = "".join(texts)
