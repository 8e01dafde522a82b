"""How a Word file's paragraphs and runs look, by their styles and their own formatting."""

import re
from typing import Any

from evidesk.files.colours import BLACK, UNKNOWN, WHITE
from evidesk.files.office_xml import Element, attribute, child_at, is_on, is_true, name_of, value_at
from evidesk.files.runs import Look
from evidesk.sources import SentenceKind
from evidesk_ingest.readers.docx_colours import fill

# In Word's format, a character style that sets one of these undoes a paragraph style that does.
_TOGGLES = ("strike", "vanish")
_RAISED_HALF_POINTS = 4
_MAX_DEPTH = 30

Properties = dict[str, Any]


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        usual = (name for name, style in self._styles.items() if _is_default_for_paragraphs(style))
        self._usual = next(usual, "")
        self._defaults = _properties(child_at(styles, "docDefaults/rPrDefault/rPr"))
        self._inherited: dict[str, Properties] = {}
        self._kinds = {name: self._kind(name) for name in self._styles}
        shading = {style for style in self._styles.values() if any(map(fill, style.iter("{*}shd")))}
        self.shaded = {name for name in self._styles if shading.intersection(self._lineage(name))}

    def paragraph_style(self, paragraph: Element) -> str:
        return value_at(paragraph, "pPr/pStyle") or self._usual

    def kind(self, paragraph: Element) -> SentenceKind:
        styled = self._kinds.get(self.paragraph_style(paragraph), "text")
        is_numbered = value_at(paragraph, "pPr/numPr/numId") not in ("", "0")
        return "item" if styled == "text" and is_numbered else styled

    def place_in_list(self, paragraph: Element) -> tuple[str, str]:
        """The id of its list and its depth there. Either may come from its style, or be empty."""
        holders = (paragraph, *self._lineage(self.paragraph_style(paragraph)))
        list_id, depth = (
            next(filter(None, (value_at(holder, f"pPr/numPr/{name}") for holder in holders)), "")
            for name in ("numId", "ilvl")
        )
        return list_id, depth

    def look(self, paragraph_style: str, run_properties: Element | None, behind: str = UNKNOWN) -> Look:
        """`behind` is the colour behind the paragraph."""
        own = _properties(run_properties)
        outer, inner = self._of_style(paragraph_style), self._of_style(own.get("style", ""))
        undone = {name: False for name in _TOGGLES if outer.get(name) and inner.get(name)}
        given = self._defaults | outer | inner | undone | own
        # Text of no set colour turns white on dark shading, but stays black under a highlight.
        ink = given.get("color") or (BLACK if given.get("highlight") else "")
        return Look(
            struck=bool(given.get("strike") or given.get("dstrike")),
            hidden=bool(given.get("vanish")),
            raised=bool(given.get("superscript") or given.get("lifted")),
            font=str(given.get("font", "")),
            lowered=bool(given.get("subscript")),
            ink=str(ink),
            behind=str(given.get("highlight") or given.get("shading") or behind),
        )

    def _lineage(self, name: str) -> list[Element]:
        styles: list[Element] = []
        while name in self._styles and len(styles) < _MAX_DEPTH:
            styles.append(self._styles[name])
            name = value_at(styles[-1], "basedOn")
        return styles

    def _of_style(self, name: str) -> Properties:
        if name not in self._inherited:
            self._inherited[name] = {}
            for style in reversed(self._lineage(name)):
                self._inherited[name] |= _properties(child_at(style, "rPr"))
        return self._inherited[name]

    def _kind(self, style_id: str) -> SentenceKind:
        """Goes by a style's name, which is English in every language of Word, unlike its id."""
        style = self._styles[style_id]
        if value_at(style, "pPr/outlineLvl") not in ("", "9"):
            return "heading"
        return kind_of_style(value_at(style, "name"))


def kind_of_style(name: str) -> SentenceKind:
    if re.fullmatch(r"heading \d|title|subtitle", name.lower()):
        return "heading"
    return "item" if name.lower().startswith(("list bullet", "list number")) else "text"


def _is_default_for_paragraphs(style: Element) -> bool:
    return attribute(style, "type") == "paragraph" and is_true(attribute(style, "default"))


def _properties(run_properties: Element | None) -> Properties:
    found: Properties = {}
    for child in () if run_properties is None else run_properties:
        match name := name_of(child):
            case "strike" | "dstrike" | "vanish":
                found[name] = is_on(child)
            case "color":
                found[name] = attribute(child, "val").upper().replace("AUTO", "")
            case "highlight":
                found[name] = {"none": "", "white": WHITE, "black": BLACK}.get(
                    attribute(child, "val"), UNKNOWN
                )
            case "shd":
                found["shading"] = fill(child)
            case "rStyle":
                found["style"] = attribute(child, "val")
            case "vertAlign":
                found["superscript"] = attribute(child, "val") == "superscript"
                found["subscript"] = attribute(child, "val") == "subscript"
            case "position":
                lift = re.match(r"\d+", attribute(child, "val"))
                found["lifted"] = bool(lift and int(lift[0]) >= _RAISED_HALF_POINTS)
            case "rFonts" if attribute(child, "asciiTheme"):
                found["font"] = ""
            case "rFonts" if font := attribute(child, "ascii") or attribute(child, "hAnsi"):
                found["font"] = font
    return found
