"""Fonts that draw other characters than those stored: in Symbol, "5 mg" shows as "5 μg"."""

import re
from functools import lru_cache

_UNKNOWN = "\ufffd"
# Office also stores a symbol font's characters in the private use area, from here on.
_PRIVATE = 0xF000
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?",
    0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
    0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
    0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
# Only the boxes, ticks, arrows, bullets and faces that people put in text.
_WINGDINGS = {
    0x20: " ",
    0x4A: "☺😐☹",
    0x6C: "●❍■☐",
    0x71: "❑",
    0x78: "☒",
    0x9F: "•",
    0xA7: "▪☐",
    0xD8: "➢",
    0xDF: "←→↑↓",
    0xE7: "←→↑↓",
    0xFB: "✗✓☒☑",
}
_FONTS = {
    r"symbol( ?mt)?": _SYMBOL,
    r"wingdings": _WINGDINGS,
    r"wingdings [23]|webdings|(itc )?zapf ?dingbats|mt extra|marlett": {0x20: " "},
}


def as_unicode(text: str, font: str) -> str:
    """Gives the characters that `text` shows in `font`, with U+FFFD for one that isn't known."""
    table = _table(font)
    return text.translate(table) if table else text


@lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str] | None:
    name = font.strip("'\" ").lower()
    if "rupee" in name:  # Fonts from before the sign had a code point draw it for a backtick.
        return {ord("`"): "₹"}
    if not (stretches := next((_FONTS[names] for names in _FONTS if re.fullmatch(names, name)), None)):
        return None
    table = dict.fromkeys(range(0x20, 0x100), _UNKNOWN)
    for start, characters in stretches.items():
        table.update(enumerate(characters, start))
    return table | {_PRIVATE + code: character for code, character in table.items()} | {0xA0: "\xa0"}
