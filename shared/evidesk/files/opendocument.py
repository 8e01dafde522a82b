"""The styles and paragraphs that OpenDocument texts and spreadsheets share."""

import re
import zipfile
from collections.abc import Iterator
from copy import deepcopy

from evidesk.errors import BadInputError
from evidesk.files.colours import UNKNOWN
from evidesk.files.office_xml import Element, attribute, name_of, part
from evidesk.files.runs import Look, Run

_MAX_STYLE_DEPTH = 30
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_UNREAD = ("annotation", "ruby-text", "number", "script")
# LibreOffice sometimes writes only one of them.
_LINE_THROUGH = ("text-line-through-style", "text-line-through-type")
_DRAWINGS = "urn:oasis:names:tc:opendocument:xmlns:drawing"


def check_not_encrypted(archive: zipfile.ZipFile) -> None:
    if part(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise BadInputError("This OpenDocument file is encrypted. Save a copy without its password.")


class Styles:
    def __init__(self, common: Element) -> None:
        """`common` is styles.xml, whose automatic styles serve only headers and footers."""
        self._styles: dict[tuple[str, str], Element] = {}
        self._fonts: dict[str, str] = {}
        self._properties: dict[tuple[str, str], dict[str, str]] = {}
        for group in common.iterchildren("{*}font-face-decls", "{*}styles"):
            self.add(group)

    def add(self, group: Element) -> None:
        """Takes in a group of styles or of fonts."""
        for font in group.iterchildren("{*}font-face"):
            self._fonts[attribute(font, "name")] = attribute(font, "font-family")
        for style in group.iterchildren("{*}style"):
            self._styles[attribute(style, "family"), attribute(style, "name")] = deepcopy(
                style
            )  # A stream frees it.

    def lineage(self, family: str, name: str) -> list[str]:
        """Gives a style's name, and then those of the styles that it is based on."""
        names: list[str] = []
        while (family, name) in self._styles and len(names) < _MAX_STYLE_DEPTH:
            names.append(name)
            name = attribute(self._styles[family, name], "parent-style-name")
        return names

    def properties(self, family: str, name: str) -> dict[str, str]:
        """Gives a style's properties, with those that it inherits."""
        if (family, name) not in self._properties:
            self._properties[family, name] = {
                key.rpartition("}")[2]: value
                for ancestor in reversed(self.lineage(family, name))
                for group in self._styles[family, ancestor]
                for key, value in group.items()
                if value != "transparent"
            }
        return self._properties[family, name]

    def look(self, family: str, name: str, around: Look) -> Look:
        given, look = self.properties(family, name), around
        if line := [given[key] for key in _LINE_THROUGH if key in given]:
            look = look._replace(struck="none" not in line)
        if display := given.get("display"):
            look = look._replace(hidden=display == "none")
        if position := given.get("text-position"):
            look = look._replace(
                raised=bool(re.match(r"super|[1-9]", position)), lowered=position.startswith(("sub", "-"))
            )
        if "color" in given or "use-window-font-color" in given:
            is_automatic = given.get("use-window-font-color") == "true"
            look = look._replace(ink="" if is_automatic else given.get("color", "").lstrip("#"))
        if given.get("fill", "none") != "none":
            look = look._replace(behind=UNKNOWN)
        elif behind := given.get("background-color"):
            look = look._replace(behind=behind.lstrip("#"))
        if font := given.get("font-name") or given.get("font-family"):
            look = look._replace(font=self._fonts.get(font) or font)
        return look

    def contents(self, element: Element, around: Look) -> Iterator[Run | tuple[Element, Look]]:
        """Gives a paragraph's runs, and among them its notes and drawings with the look of their place."""
        name = name_of(element)
        family = "paragraph" if name in ("p", "h") else "text"
        look = self.look(family, attribute(element, "style-name"), around)
        if name == "hidden-text" and attribute(element, "is-hidden") == "true":
            look = look._replace(hidden=True)
        if element.text:
            yield look.run(re.sub(r"[\t\n\r]", " ", element.text))
        for child in element:
            name = name_of(child)
            if name in _CHARACTERS:
                yield Run(_CHARACTERS[name], look)
            elif name == "note" or _DRAWINGS in str(child.tag):
                yield child, look
            elif name not in _UNREAD:
                yield from self.contents(child, look)
            if child.tail:
                yield look.run(re.sub(r"[\t\n\r]", " ", child.tail))
