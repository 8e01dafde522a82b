"""Whether text shows against what lies behind it. A colour is six hex digits, or a name for one."""

import re
from functools import lru_cache

WHITE, BLACK = "FFFFFF", "000000"
UNKNOWN = "unknown"
"""A picture, a pattern or a style that isn't worked out. Text on it is taken to show."""
MAYBE_WHITE = "maybe white"
"""A white page with a picture or shape somewhere behind its text."""

_HEX = re.compile("[0-9A-Fa-f]{6}")
_CONTRAST = 14


@lru_cache(maxsize=1024)
def blends_in(ink: str, behind: str) -> bool:
    if _HEX.fullmatch(ink) and _HEX.fullmatch(behind):
        return all(abs(a - b) < _CONTRAST for a, b in zip(*map(bytes.fromhex, (ink, behind)), strict=True))
    return ink == behind and ink not in ("", UNKNOWN)
