"""Notes in plain text and Markdown: marks such as [1] or [^1], and the lines that they stand for.

Google Docs downloads its comments in the same way, with letters for marks.
"""

import re

from markdown_it import MarkdownIt

from evidesk.files.decoding import clean
from evidesk.storage.tables.stories import AnnotationKind
from evidesk_ingest.drafts.annotations.marks import Mark, Marked
from evidesk_ingest.drafts.annotations.pages import PageText
from evidesk_ingest.readers.html_tree import parse

_LABEL = r"\^[^\]\s]{1,40}|\d{1,3}|[a-z]{1,2}|[ivxl]{3,7}"
_DEFINITION = re.compile(rf"[ \t]*\[({_LABEL})\](?![(\[]):?[ \t]*")
_NUMBERED = re.compile(r"[ \t]*(\d{1,3})[.)][ \t]+")
_HEADING = re.compile(r"(?i)[#*\s]*(?:(?:foot|end)?notes|sources|references)[:*\s]*|\s*[-_]{3,}\s*")
_MARK = re.compile(
    rf" ?\[(?P<labels>{_LABEL}|\d{{1,3}}(?:[,–-] ?\d{{1,3}}){{1,20}})\](?!\(\S)"
    r"|\^\[(?P<note>(?:[^\[\]]|\[[^\[\]]{0,500}\]){1,2000})\]"
    r"| ?\{>>(?P<comment>[^<]{0,2000})<<\}"
)
_HIDDEN_COMMENT = re.compile(r" ?<!--([^<>]{0,2000})-->")
_LINK_DEFINITION = re.compile(r"[ \t]*\[([^\]^]{1,40})\]:[ \t]*<?https?://\S+([ \t]+[\"'(].*)?\s*")
_INLINE_LINK = re.compile(r"\[([^\[\]]{1,500})\]\((https?://(?:[^\s()]|\([^\s()]*\)){1,2000})\)")
# Code points that Unicode keeps for a program's own use. They hold a mark's place while Markdown is rendered.
_PLACE = re.compile("\ufdee(\\d+)\ufdef")


def from_text(text: str) -> Marked:
    body, notes = _take_notes(text)
    shown, marks = _placed(body, notes)
    return Marked(shown.encode("utf-8-sig"), shown, marks)


def from_markdown(text: str) -> Marked:
    # A reference such as [the report][1] is a link, and its [1] no note.
    lines = clean(text).split("\n")
    defined = {link[1] for line in lines if (link := _LINK_DEFINITION.fullmatch(line))}
    linked = defined & set(re.findall(r"[^\d\]]\]\[([^\]]{1,40})\]", text))
    body, notes = _take_notes(_HIDDEN_COMMENT.sub(r"{>>\1<<}", text), linked)
    # The links are found without the places, which would shift their offsets.
    source, _ = _placed(body, notes)
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page, with_places = (PageText(parse(f"<div>{markdown.render(each)}</div>")) for each in (source, body))
    shown, marks = _placed(with_places.text, notes)
    # White space around a place may be rendered otherwise, so the notes' offsets go by what isn't.
    visible = [found.end() for found in re.finditer(r"\S", page.text)]
    seen = at = 0
    for mark in marks:
        seen, at = seen + len("".join(shown[at : mark.start].split())), mark.start
        mark.start = mark.end = visible[min(seen, len(visible)) - 1] if seen and visible else 0
    return Marked(source.encode("utf-8-sig"), page.text, marks + page.marks)


def _take_notes(text: str, links: set[str] | None = None) -> tuple[str, list[Mark]]:
    """Gives the text without its notes, and with a place for each mark."""
    lines, defined = _take_definitions(re.sub("[\ufdee\ufdef]", "", clean(text)).split("\n"), links or set())
    notes: list[Mark] = []

    def place(mark: Mark) -> str:
        mark.urls = [link[2] for link in _INLINE_LINK.finditer(mark.text)]
        mark.text = _INLINE_LINK.sub(r"\1", mark.text)
        notes.append(mark)
        return f"\ufdee{len(notes) - 1}\ufdef"

    def replace(found: re.Match[str]) -> str:
        if found["labels"] is None:
            return place(
                Mark("note" if found["note"] else "comment", 0, 0, found["note"] or found["comment"])
            )
        labels = _labels(found["labels"])
        if (
            not _is_mark(found)
            or labels[0] in (links or ())
            or (labels[0].isalpha() and labels[0] not in defined)
        ):
            return found[0]
        # Word numbers its endnotes i, ii, iii. Google Docs gets to a comment [i] only after [h].
        is_comment = labels[0].isalpha() and "a" in defined and (labels[0].strip("ivxl") or "h" in defined)
        kind: AnnotationKind = "comment" if is_comment else "note"
        return "".join(place(Mark(kind, 0, 0, defined[label])) for label in labels if label in defined)

    return _MARK.sub(replace, "\n".join(lines)), notes


def _take_definitions(lines: list[str], links: set[str]) -> tuple[list[str], dict[str, str]]:
    """A line defines a note if it opens with a mark that the text above has used."""
    body: list[str] = []
    defined: dict[str, str] = {}
    used: set[str] = set()
    label, after_blank, under_heading = None, False, False
    for line in lines:
        opening = _DEFINITION.match(line) or (_NUMBERED.match(line) if under_heading else None)
        is_unused_note = opening and opening.re is _DEFINITION and (label or opening[1][0] == "^")
        if opening and opening[1] not in links and (opening[1] in used or is_unused_note):
            while body and not label and (not body[-1].strip() or _HEADING.fullmatch(body[-1])):
                body.pop()
            label, after_blank = opening[1], False
            defined[label] = line[opening.end() :]
        elif label and not line.strip():
            after_blank = True
        elif label and (line[:2].isspace() or line[0] == "\t" or not (after_blank or _marks_in(line))):
            defined[label] += f"\n{line}"
        else:
            body += ["", line] if label else [line]
            label = None
            used.update(_marks_in(line))
            under_heading = bool(_HEADING.fullmatch(line)) or (under_heading and not line.strip())
    return body, defined


def _marks_in(line: str) -> list[str]:
    marks = (found for found in _MARK.finditer(line) if found["labels"] and _is_mark(found))
    return [label for found in marks for label in _labels(found["labels"])]


def _is_mark(found: re.Match[str]) -> bool:
    """Not a list item's number, or a letter that a quotation has changed, as in "[t]he"."""
    before, after = (
        found.string[found.start() - 1 : found.start()],
        found.string[found.end() : found.end() + 1],
    )
    return before not in ("", "\n") and not (found["labels"].isalpha() and after.isalpha())


def _labels(mark: str) -> list[str]:
    if not mark[0].isdigit():
        return [mark]
    ranges = (re.split("[–-]", each) for each in mark.split(","))
    return [str(number) for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1)] or [mark]


def _placed(text: str, notes: list[Mark]) -> tuple[str, list[Mark]]:
    """Takes the places out of a text, and gives their notes those offsets."""
    marks, removed = [], 0
    for found in _PLACE.finditer(text):
        marks.append(notes[int(found[1])])
        marks[-1].start = marks[-1].end = found.start() - removed
        removed += len(found[0])
    return _PLACE.sub("", text), marks
