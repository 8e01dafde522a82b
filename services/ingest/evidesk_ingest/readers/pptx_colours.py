"""Where a slide's shapes are, and what colour lies behind each, so that unseen text isn't read."""

import zipfile

from evidesk.files.colours import UNKNOWN, WHITE
from evidesk.files.office_xml import Element, child_at, links, name_of, part

Edges = tuple[int, int, int, int]

_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_ANYWHERE = (-(10**12), -(10**12), 10**12, 10**12)


class Backdrop:
    def __init__(self, archive: zipfile.ZipFile, path: str, parsed: dict[str, Element]) -> None:
        """`parsed` keeps the parts that slides share."""
        self._layers = [part(archive, path)]
        for kind in ("slideLayout", "slideMaster", "theme"):
            path = next((link.path for link in links(archive, path).values() if link.kind == kind), "")
            if path not in parsed:
                parsed[path] = part(archive, path)
            self._layers.append(parsed[path])
        *self._layers, theme = self._layers
        self._scheme = {name_of(each): each for each in theme.iterfind(".//{*}clrScheme/*")}
        maps = (each for layer in self._layers for each in layer.iter("{*}overrideClrMapping", "{*}clrMap"))
        self._names = next((dict(each.items()) for each in maps), {})
        self._painted = [
            edges(shape)
            for layer in self._layers
            for shape in layer.iterfind("{*}cSld/{*}spTree/*")
            if any(map(_is_painted, shape.iter("{*}sp", "{*}pic", "{*}graphicFrame")))
        ]

    def behind(self, shape: Element) -> str:
        if (own := child_at(shape, "spPr/solidFill")) is not None:
            return self.colour(own)
        left, top, right, bottom = edges(next(reversed([shape, *shape.iterancestors("{*}grpSp")])))
        if any(a < right and left < c and b < bottom and top < d for a, b, c, d in self._painted):
            return UNKNOWN
        for layer in self._layers:
            if (ground := child_at(layer, "cSld/bg")) is not None:
                plain = ground.xpath("*[@idx='1001']|*/*[local-name()='solidFill']")
                return self.colour(plain[0]) if plain else UNKNOWN
        return WHITE

    def colour(self, holder: Element) -> str:
        """A shade or tint of a colour counts as unknown."""
        if len(holder) != 1 or len(holder[0]):
            return UNKNOWN
        kind, value = name_of(holder[0]), str(holder[0].get("val"))
        if kind == "schemeClr" and (named := self._scheme.get(self._names.get(value, value))) is not None:
            holder = named
        if len(holder) and name_of(holder[0]) in ("srgbClr", "sysClr"):
            return str(holder[0].get("lastClr") or holder[0].get("val"))
        return WHITE if value == "white" else UNKNOWN


def edges(shape: Element) -> Edges:
    """A shape that is turned, or that takes its place from the layout, may be anywhere."""
    frame = next(iter(shape.xpath("*[local-name()='xfrm']|*/*[local-name()='xfrm']")), None)
    if frame is None or frame.get("rot", "0") != "0":
        return _ANYWHERE
    corner, size = child_at(frame, "off"), child_at(frame, "ext")
    if corner is None or size is None:
        return _ANYWHERE
    x, y = int(corner.get("x")), int(corner.get("y"))
    return x, y, x + int(size.get("cx")), y + int(size.get("cy"))


def _is_painted(shape: Element) -> bool:
    if name_of(shape) != "sp" or any(name_of(each) in _FILLS for each in shape.iterfind("{*}spPr/*")):
        return True
    styled = child_at(shape, "style/fillRef")
    return styled is not None and styled.get("idx") != "0" and child_at(shape, "spPr/noFill") is None
