"""Characters that aren't what the file calls them: those of symbol fonts, and those with no meaning."""

import re
import unicodedata
from functools import lru_cache

from evidesk.files.symbol_fonts import as_unicode

UNREADABLE = "\ufffd"

_SYMBOL = re.compile(r"(\w{6}\+)?(Symbol(MT)?|OpenSymbol|StandardSym\w*)\b.*")
_WINGDINGS = re.compile(r"(\w{6}\+)?Wingdings(-Regular)?")
# A file that gives one of these has left Symbol's code unmapped, since the font has no such character.
_NOT_IN_SYMBOL = re.compile("(?![°±×÷¬µ©®·])[A-Za-z¡-þ]")
_BULLETS = "\uf0b7\uf0a7\uf0d8\uf076"  # Word's, whichever font stands in for its own.


@lru_cache(maxsize=1024)
def symbol(character: str, font: str) -> str:
    """Gives what a character shows in a font."""
    if character in _BULLETS:
        return "•"
    is_private = unicodedata.category(character) == "Co"
    if _SYMBOL.fullmatch(font) and (is_private or _NOT_IN_SYMBOL.match(character)):
        character = as_unicode(character, "Symbol")
    elif _WINGDINGS.fullmatch(font):
        character = as_unicode(character, "Wingdings")
    elif "rupee" in font.lower():
        character = as_unicode(character, font)
    elif "dingbat" in font.lower() and character.isascii():
        return UNREADABLE
    return UNREADABLE if unicodedata.category(character) in ("Cc", "Co", "Cn") else character
