"""Keeps users' text from reordering the words around it, by the rules of Unicode's bidi algorithm (UAX #9).

This is for showing text: what is stored stays as it came. The page has the same rules in `ui/direction.js`.
"""

import re

_EMBEDDINGS, _END_EMBEDDING = "\u202a\u202b\u202d\u202e", "\u202c"
_ISOLATES, _END_ISOLATE = "\u2066\u2067\u2068", "\u2069"
_FIRST_STRONG_ISOLATE = "\u2068"
_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
# The end of a paragraph ends every control, ours too.
_PARAGRAPH = re.compile("[^\n\r\x1c-\x1e\x85\u2029]+")


def balanced(text: str) -> str:
    """Drops each direction control that has no partner in its paragraph.

    Closing it at the end wouldn't do, since a message may have our own words after a title.
    """
    return _PARAGRAPH.sub(lambda paragraph: _paired(paragraph[0]), text) if _CONTROL.search(text) else text


def isolated(text: str) -> str:
    """Gives text that keeps its own direction within a line of ours. Left-to-right text needs nothing."""
    return _PARAGRAPH.sub(lambda paragraph: _wrapped(_paired(paragraph[0])), text)


def _wrapped(text: str) -> str:
    has_direction = _RIGHT_TO_LEFT.search(text) or _CONTROL.search(text)
    return f"{_FIRST_STRONG_ISOLATE}{text}{_END_ISOLATE}" if has_direction else text


def _paired(text: str) -> str:
    # The places of the open controls: an isolate, then the embeddings within it.
    levels: list[list[int]] = [[-1]]
    kept: set[int] = set()
    for control in _CONTROL.finditer(text):
        sign, at = control[0], control.start()
        if sign in _ISOLATES:
            levels.append([at])
        elif sign in _EMBEDDINGS:
            levels[-1].append(at)
        elif sign == _END_EMBEDDING and len(levels[-1]) > 1:
            kept |= {levels[-1].pop(), at}
        elif sign == _END_ISOLATE and len(levels) > 1:
            kept |= {levels.pop()[0], at}
    return _CONTROL.sub(lambda control: control[0] if control.start() in kept else "", text)
