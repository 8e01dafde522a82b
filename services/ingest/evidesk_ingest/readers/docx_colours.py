"""What colour lies behind a Word paragraph, so that white text on white isn't read."""

import re
import zipfile

from evidesk.files.colours import MAYBE_WHITE, UNKNOWN, WHITE
from evidesk.files.office_xml import Element, attribute, child_at, name_of, value_at

_BEHIND_TEXT = re.compile(rb'behindDoc="(1|true)"|z-index: ?-')


def fill(shading: Element | None) -> str:
    """Gives the colour of a `shd` element, or an empty string if it is clear."""
    if shading is None or (pattern := attribute(shading, "val")) == "nil":
        return ""
    if pattern not in ("", "clear"):
        return UNKNOWN
    colour = attribute(shading, "fill").upper()
    return "" if colour == "AUTO" else colour


def page_colour(archive: zipfile.ZipFile, document: Element) -> str:
    """In doubt if a picture or shape lies behind the text anywhere, since pages aren't laid out here."""
    parts = (
        name for name in archive.namelist() if re.fullmatch(r"word/(document|header|footer)\d*\.xml", name)
    )
    if any(_BEHIND_TEXT.search(archive.read(name)) for name in parts):
        return MAYBE_WHITE
    if (background := child_at(document, "background")) is None:
        return WHITE
    return UNKNOWN if len(background) else attribute(background, "color").upper()


def colour_behind(paragraph: Element, shaded_styles: set[str], page: str) -> str:
    for each in (paragraph, *paragraph.iterancestors("{*}tc", "{*}tbl", "{*}txbxContent")):
        name = name_of(each)
        if colour := fill(child_at(each, f"{name}Pr/shd")):
            return colour
        if name == "txbxContent" or value_at(each, f"{name}Pr/{name}Style") in shaded_styles:
            return UNKNOWN
    return page
