"""Korean has spaces between words, but a line may end after any syllable."""

import re
from itertools import pairwise

from evidesk_ingest.readers.pdf.lines import Line

_WORD = re.compile("[가-힣]+")
# Particles and endings, which follow their word with no space.
_ENDING = (
    "은|는|을|를|의|에|에서|에게|에는|으로|로|와|과|가|도|부터|까지"
    "|다|니다|습니다|었다|았다|였다|된다|하여|하고|하는"
)
_STARTS_WITH_ENDING, _ENDS_WORD = (
    re.compile(_ENDING),
    re.compile(f".(?:{_ENDING}|이|한|할|된|고|며|서|면|게|만)$"),
)


class KoreanBreaks:
    def __init__(self, lines: list[Line]) -> None:
        korean = [line for line in lines if _WORD.match(line.text)]
        self._types_spaces = 5 * sum(
            line.words[0].follows_typed_space for line in korean if line.words
        ) > len(korean)
        self._whole = {word for line in korean for word in _WORD.findall(line.text)[1:-1]}
        self._pairs = {a + b for word in self._whole for a, b in pairwise(word)}
        breaks = [_sides(above.text, line.text) for above, line in pairwise(korean)]
        # Some programs break only at spaces.
        self._breaks_words = any(self._is_plainly_inside(*sides) for sides in breaks if sides)

    def is_inside_word(self, text: str, line: str, follows_typed_space: bool) -> bool:
        if follows_typed_space or not (sides := _sides(text, line)):
            return False
        head, tail = sides
        if self._types_spaces or self._is_plainly_inside(head, tail):
            return True
        if not self._breaks_words or _ENDS_WORD.search(head):
            return False
        return head[-1] + tail[0] in self._pairs or not (head in self._whole or tail in self._whole)

    def _is_plainly_inside(self, head: str, tail: str) -> bool:
        return head + tail in self._whole or bool(_STARTS_WITH_ENDING.fullmatch(tail))


def _sides(above: str, line: str) -> tuple[str, str] | None:
    tail = _WORD.match(line)
    head = tail and re.search("[가-힣]+$", above[-30:])
    return (head[0], tail[0]) if head and tail else None
