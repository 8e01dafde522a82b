"""Whether a hyphen at a line's end belongs to the word, judged by the rest of the document."""

import re
from itertools import pairwise

from evidesk_ingest.readers.pdf.korean import KoreanBreaks
from evidesk_ingest.readers.pdf.lines import Line

UNSPACED = re.compile("[\u0e00-\u0eff\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")
"""The scripts that put no space between words."""

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(\S*?)([^\W_]+)[-‐]$")
_FIRST_PARTS = re.compile(
    "self|well|ill|non|half|cross|long|short|high|low|full|peer|anti|"
    "one|two|three|five|six|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
)
_LAST_PARTS = re.compile(
    "based|related|term|scale|level|owned|driven|specific|year|old|free|income|known|making"
)
_ENDINGS = re.compile(
    r"ings?|[ts]ions?|ed|ly|ments?|ness|ity|it?ies|ties|[ts]ive|able|ous|ers?|ances?|ences?|cal"
)


class Hyphens:
    def __init__(self, lines: list[Line]) -> None:
        self.words: set[str] = set()
        self._korean = KoreanBreaks(lines)
        breaks = []
        for above, line in pairwise(["", *(line.text for line in lines)]):
            words = _WORD.findall(line.lower())
            if above.endswith(("-", "‐")) and line[:1].islower() and (broken := _BROKEN.search(above[-60:])):
                breaks.append((broken[2].lower(), words[0] if words else ""))
                words = words[1:]
            self.words.update(words[:-1] if line.endswith(("-", "‐")) else words)
        # Typesetters break words; word processors and browsers mostly break only at a word's own hyphen.
        split = sum(head + tail in self.words or bool(_ENDINGS.fullmatch(tail)) for head, tail in breaks)
        self.breaks_words = split > 0.3 * len(breaks) or len(breaks) > 0.08 * len(lines)

    def joined(self, text: str, line: str, follows_typed_space: bool) -> str:
        """`text` as it should end, space included, for `line` to follow it."""
        if broken := _BROKEN.search(text[-60:]):
            if (
                re.match(r"(and|or|to) \S+-\w", line)
                and broken[2].lower() + line.split()[0] not in self.words
            ):
                return text + " "  # "short- and long-term"
            return text[:-1] + ("-" if self._is_own(broken, line) else "")
        if self._korean.is_inside_word(text, line, follows_typed_space):
            return text
        unspaced = re.search(r"\w[–—/]$", text[-2:]) or UNSPACED.search(text[-1:] + line[:1])
        return text if unspaced or not text or re.match(r"—\w", line) else text + " "

    def _is_own(self, broken: re.Match[str], line: str) -> bool:
        rest = _WORD.match(line)
        if not rest or not broken[2].isalpha() or "/" in broken[1]:
            return True
        head, tail = broken[2].lower(), rest[0].split("-")[0].lower()
        if f"{head}-{tail}" in self.words:
            return True
        if head + tail in self.words or _ENDINGS.fullmatch(tail):
            return False
        if line[0].isupper() != broken[2].isupper() or (_FIRST_PARTS.fullmatch(head) and len(tail) > 3):
            return True
        if _LAST_PARTS.fullmatch(tail) or f"{head}-{tail}" == "so-called":
            return True
        known = [part in self.words and len(part) > 2 for part in (head, tail)]
        in_compound = "-" in broken[1] + rest[0]
        return all(known) or (in_compound and any(known)) if self.breaks_words else True
