"""Reads the names in a text, by their capitals, and the titles that stand beside them."""

from collections.abc import Collection
from dataclasses import dataclass

from evidesk.comparison.words import Marker, Span, Word, Words

_NOT_NAMES = ("honorific", "title", "rank", "former", "month", "weekday")


@dataclass(frozen=True)
class Name(Span):
    words: tuple[Word, ...]
    """Without particles and initials."""
    is_doubtful: bool
    """It may be a common word: it opens the sentence, or the language gives every noun a capital."""

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words)


def names_in(text: Words, taken: Collection[int]) -> list[Name]:
    """`taken` has the words of figures and dates."""
    other = {at for marker in text.markers(*_NOT_NAMES) for at in range(marker.first, marker.last)}
    runs: list[list[int]] = []
    for at, word in enumerate(text.words):
        if not word.text[0].isupper() or at in taken or not word.is_content or len(word.key) < 2:
            continue
        continues = bool(runs) and _continues(text, runs[-1][-1], at)
        # "King" and "May" are surnames after a first name.
        if at in other and not (continues and not _is_capitalised(text, at + 1) and word.text.istitle()):
            continue
        if continues:
            runs[-1].append(at)
        else:
            runs.append([at])
    return [
        Name(
            run[0],
            run[-1] + 1,
            tuple(text.words[at] for at in run),
            len(run) == 1 and (text.lexicon.capitalises_nouns or opens_sentence(text, run[0])),
        )
        for run in runs
    ]


def opens_sentence(text: Words, at: int) -> bool:
    is_acronym = text.words[at].text.isupper()
    return not is_acronym and (at == 0 or any(mark in text.gap(at) for mark in '.:!?"“‘«„\t'))


def _is_capitalised(text: Words, at: int) -> bool:
    return text.joined(at) and text.words[at].text[0].isupper()


def _continues(text: Words, last: int, at: int) -> bool:
    if at == last + 1:
        return text.joined(at)
    is_initial = len(text.words[last + 1].text) == 1 and text.words[last + 1].text.isupper()
    is_particle = text.starting("particle", last + 1) and text.keys[last + 1] != "of"
    return at == last + 2 and text.joined(last + 1) and bool(is_initial or (is_particle and text.joined(at)))


def titles_of(text: Words, name: Name) -> list[Marker]:
    """Gives the titles just before a name, or in a phrase after it: "Ada Voss, the port's director"."""
    words, found = text.words, []
    at = name.first - bool(text.ending("honorific", name.first) and not text.ending("title", name.first))
    if (title := text.ending("title", at)) and text.gap(at).strip() in ("", ".", ","):
        found.append(title)
    at = name.last
    is_apposed = text.gap(at).strip() == "," and not text.starting("joiner", at)
    if is_apposed or (
        text.joined(at) and text.keys[at] in ("is", "was") and text.starting("article", at + 1)
    ):
        for each in range(at, min(at + 7, len(words))):
            is_skipped = each <= at + 1 or words[each].is_content or text.keys[each] in ("s", "and")
            if words[each].clause != words[at].clause or not is_skipped or text.starting("speech", each):
                break
            # A title before another name is that person's.
            if (title := text.starting("title", each)) and not _is_capitalised(text, title.last):
                found.append(title)
    return found
