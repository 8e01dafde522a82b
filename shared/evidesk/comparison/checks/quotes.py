"""Finds a quotation's words in the sources, and says which of them were changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from evidesk.comparison.case import Case
from evidesk.comparison.checks.speakers import speaker_of
from evidesk.comparison.quotes import verbatim_parts
from evidesk.comparison.words import Span
from evidesk.text.search_terms import search_terms

_TRIED = 8
_LONGEST_GAP = 4
_LONGEST_WINDOW = 1_500


@dataclass(frozen=True)
class Change:
    ours: Span
    theirs: list[tuple[int, int]]
    """The source's words, each as its sentence and its place there."""
    anchor: tuple[int, int]


@dataclass(frozen=True)
class Match:
    part: Span
    sentences: list[int]
    share: float
    """Of the quoted words, those that the source has in that order."""
    changes: list[Change]


def check_quotes(case: Case) -> list[int]:
    """Gives the sentences in which quoted speech was found, one for each part."""
    spoken: list[int] = []
    parts = quoted_parts(case)
    for part in parts:
        matches = locate(case, part)
        length = part.last - part.first
        if not is_speech(case, part):
            # The names in a title are compared as names.
            matches = [match for match in matches if not match.changes]
        if not matches:
            is_known = all(map(case.pile.has, case.text.keys[part.first : part.last]))
            if not is_known or (length > 2 and is_speech(case, part)):
                case.signal("quote_missing", length / 4)
                case.remark("quote", part, "These words are in no source")
            continue
        best = matches[0]
        if not best.changes:
            case.tally("quote_agrees", len(parts))
            case.signal("quote_covers", length / len(case.text.words))
        for change in best.changes:
            _report(case, change)
        if is_speech(case, part):
            spoken += [match.sentences[0] for match in matches]
    return spoken


def is_speech(case: Case, part: Span) -> bool:
    """Tells quoted speech from a title or a single word."""
    words = case.text.words[part.first : part.last]
    content = [word for word in words if word.is_content]
    return len(words) > 1 and not (len(content) > 1 and all(word.text[0].isupper() for word in content))


def quoted_parts(case: Case) -> list[Span]:
    return [part for quote in case.quotes for part in verbatim_parts(case.text, quote)]


def locate(case: Case, part: Span) -> list[Match]:
    """Gives every exact match among the likeliest sentences, or else the nearest one, if it is near."""
    keys = case.text.keys[part.first : part.last]
    likely = [*case.passage, *case.pile.search(keys, _TRIED), *case.pile.search(case.text.keys, 2)]
    matches = [match for at in dict.fromkeys(likely) if (match := _align(case, part, at))]
    exact = {match.sentences[0]: match for match in matches if not match.changes}
    if exact:
        return sorted(exact.values(), key=lambda match: -case.closeness(match.sentences[0]))
    near = [
        match
        for match in matches
        if match.share >= (0.6 if len(keys) > 4 else 0.5)
        # A few words could be from anywhere, so the rest of the statement has to be there too.
        and (match.share * len(keys) >= 3 or case.closeness(match.sentences[0]) >= 0.5)
    ]
    return sorted(near, key=lambda match: (-match.share, len(match.changes)))[:1]


def _align(case: Case, part: Span, at: int) -> Match | None:
    keys, pile = case.text.keys[part.first : part.last], case.pile
    if len(set(keys) & set(pile.parsed(at).keys)) < min(len(set(keys)) / 3, 4):
        return None
    places = list(_spoken_words(case, pile.around(at, 2, 2), at))
    theirs = [pile.parsed(sentence).keys[index] for sentence, index in places]
    starts = [
        start
        for start, key in enumerate(theirs)
        if key == keys[0] and tuple(theirs[start : start + len(keys)]) == keys
    ]
    if starts:
        start = next((start for start in starts if places[start][0] == at), starts[0])
        return Match(part, _sentences(places[start : start + len(keys)]), 1.0, [])
    if len(theirs) > _LONGEST_WINDOW:
        return None
    blocks = _blocks(keys, theirs)
    if not any(word.is_content for a, _, size in blocks for word in case.text.words[part.first + a :][:size]):
        return None
    (a, b, _), (last_a, last_b, size) = blocks[0], blocks[-1]
    low, high = b, last_b + size
    # Words that differ at either end stand against as many of the source's, within its sentence.
    while low > max(b - a, 0) and places[low - 1][0] == places[b][0]:
        low -= 1
    while high < min(last_b + len(keys) - last_a, len(places)) and places[high][0] == places[high - 1][0]:
        high += 1
    changes, ours, source = [], 0, low
    for a, b, size in [*blocks, (len(keys), high, 0)]:
        change = Change(Span(part.first + ours, part.first + a), places[source:b], places[min(b, high - 1)])
        if (a > ours or b > source) and not _is_harmless(case, change):
            changes.append(change)
        ours, source = a + size, b + size
    share = sum(size for _, _, size in blocks) / len(keys)
    return Match(part, _sentences(places[low:high]), share, changes)


def _spoken_words(case: Case, window: Sequence[int], at: int) -> Iterator[tuple[int, int]]:
    """Leaves out the "he said" that interrupts a quotation, and the turns of other speakers."""
    for sentence in window:
        text = case.pile.parsed(sentence)
        if case.pile.sentences[sentence].speaker != case.pile.sentences[at].speaker:
            continue
        breaks = [
            Span(one.last, other.first if other else len(text.words))
            for one, other in zip(text.quotes, [*text.quotes[1:], None], strict=False)
        ]
        verbs = {verb.first for verb in text.markers("speech")}
        skipped = {
            index
            for span in breaks
            if "," in text.gap(span.first)
            and not verbs.isdisjoint(range(span.first, min(span.last, span.first + 8)))
            for index in range(span.first, span.last)
        }
        # A quotation may be of those very words.
        if len(
            {text.keys[index] for index in skipped}
            & {key for quote in case.quotes for key in case.text.keys[quote.first : quote.last]}
        ) > max(len(skipped) / 2, 2):
            skipped = set()
        yield from ((sentence, index) for index in range(len(text.words)) if index not in skipped)


def _blocks(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[int, int, int]]:
    """Gives the runs of shared words: where each starts in ours and in theirs, and its length."""
    low, high = 0, len(theirs)
    blocks: list[tuple[int, int, int]] = []
    # The second pass looks only near the runs that the first kept.
    for _ in range(2):
        matcher = SequenceMatcher(None, ours, theirs[low:high], autojunk=False)
        blocks = [(a, low + b, size) for a, b, size in matcher.get_matching_blocks()[:-1]]
        for end, inner in ((0, 1), (-1, -2)):
            while len(blocks) > 1 and blocks[end][2] <= 2:
                near, far = (abs(blocks[end][side] - blocks[inner][side]) for side in (0, 1))
                if far - near <= _LONGEST_GAP:
                    break
                del blocks[end]  # It matched by chance, far from the rest.
        if blocks:
            low = max(blocks[0][1] - blocks[0][0] - 2, 0) if blocks[0][0] else blocks[0][1]
            high = blocks[-1][1] + len(ours) - blocks[-1][0] + _LONGEST_GAP
    return blocks


def _sentences(places: Sequence[tuple[int, int]]) -> list[int]:
    return list(dict.fromkeys(sentence for sentence, _ in places))


def _is_harmless(case: Case, change: Change) -> bool:
    """Lets pass "20%" for "twenty percent", "health care" for "healthcare", and a dropped "um" or stutter."""
    ours = case.text.keys[change.ours.first : change.ours.last]
    theirs = [case.pile.parsed(sentence).keys[at] for sentence, at in change.theirs]
    if not ours:
        sentence, first = change.theirs[0]
        filler = case.pile.parsed(sentence).starting("filler", first)
        around = case.text.keys[max(change.ours.first - len(theirs), 0) : change.ours.first + len(theirs)]
        is_stutter = tuple(theirs) in (around[: len(theirs)], around[-len(theirs) :])
        source = case.pile.parsed(sentence)
        is_inserted = "[" in source.gap(first) and "]" in source.gap(first + len(theirs))
        return is_stutter or is_inserted or (filler is not None and filler.last - first == len(theirs))
    language = case.text.lexicon.language
    return "".join(search_terms(" ".join(ours), language)) == "".join(
        search_terms(" ".join(theirs), language)
    )


def _report(case: Case, change: Change) -> None:
    at, first = change.theirs[0] if change.theirs else change.anchor
    other = Span(first, first + max(sum(sentence == at for sentence, _ in change.theirs), 1))
    said, ours = case.pile.parsed(at).written(other), change.ours
    speaker = speaker_of(case, at)
    who = f"{speaker.name} said" if speaker else "The source has"
    if ours.first == ours.last:
        ours = Span(max(ours.first - 1, 0), min(ours.last + 1, len(case.text.words)))
        line = f"The quote leaves out “{said}”"
    elif change.theirs:
        line = f"{who} “{said}”"
    else:
        line = f"The source doesn't have “{case.text.written(ours)}” here"
    case.differs("quote", ours, line, at, other)
