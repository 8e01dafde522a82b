"""Reads the quotations in a text, and who it says spoke."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from evidesk.comparison.names import Name
from evidesk.comparison.words import Marker, Span, Words

_MARK = regex.compile(r"""["“”„«»「」『』″‘’‚']""")
_SINGLE = "‘’‚'"
_OMISSION = regex.compile(r"…|\. ?\. ?\.|[\[\]]")


@dataclass(frozen=True)
class Attribution:
    names: tuple[Name, ...]
    """The speaker, with names that describe them. Empty for "he" or "the mayor"."""
    person: Name | None = None
    """The name of the speaker: not "the Serb", nor the port in "the head of Port Sela"."""
    is_pronoun: bool = False


def quotes_in(text: Words, *, is_open: bool = False) -> tuple[list[Span], bool]:
    """Gives the quoted spans, and whether the last runs on. `is_open` says that one runs into the text."""
    raw, ranges = text.text, []
    opened: int | None = 0 if is_open else None
    single = False
    for match in _MARK.finditer(raw):
        mark, at = match[0], match.start()
        before, after = raw[at - 1 : at], raw[at + 1 : at + 2]
        starts_word = not before.strip() or before in "([:—–-"
        can_open = mark in "„«「『‚" or (starts_word and bool(after.strip()) and mark not in "’”")
        if mark in _SINGLE:
            if opened is None and can_open:
                opened, single = at, True
            elif single and opened is not None and not after.isalnum():
                ranges.append((opened, at))
                opened, single = None, False
        elif opened is not None and not single and not (can_open and opened == 0 and is_open and not ranges):
            ranges.append((opened, at))
            opened = None
        elif can_open or mark in "“»":
            opened, single = at, False
        elif not ranges and not before.isdigit():
            ranges.append((0, at))  # It began in an earlier sentence.
    runs_on = opened is not None and not single
    if opened is not None and runs_on:
        ranges.append((opened, len(raw)))
    spans, at = [], 0
    for start, end in ranges:
        while at < len(text.words) and text.words[at].start < start:
            at += 1
        first = at
        while at < len(text.words) and text.words[at].end <= end:
            at += 1
        if at > first:
            spans.append(Span(first, at))
    return spans, runs_on


def verbatim_parts(text: Words, quote: Span) -> list[Span]:
    """Splits a quotation at each ellipsis, and leaves out what is in square brackets."""
    parts: list[Span] = []
    is_inserted = False
    for at in range(quote.first, quote.last):
        marks = _OMISSION.findall(text.gap(at))
        if brackets := [mark for mark in marks if mark in "[]"]:
            is_inserted = brackets[-1] == "["
        # The rest of "walk[ed]" is no word of the source.
        if is_inserted or text.gap(at).endswith("]") or text.gap(at + 1).startswith("["):
            continue
        if parts and parts[-1].last == at and not marks:
            parts[-1] = Span(parts[-1].first, at + 1)
        else:
            parts.append(Span(at, at + 1))
    return parts


def attribution_in(text: Words, quotes: Sequence[Span], names: Sequence[Name]) -> Attribution | None:
    """Finds the subject of "said", or whoever is named just after a quotation that ends in a comma."""
    quoted = {at for quote in quotes for at in range(quote.first, quote.last)}
    outside = [name for name in names if name.first not in quoted]
    verbs = [verb for verb in text.markers("speech") if verb.first not in quoted]
    follows = next((quote.last for quote in quotes if regex.search("[,?!]", text.gap(quote.last))), None)
    verb = next(
        (each for each in verbs if follows is not None and each.first >= follows), verbs[0] if verbs else None
    )
    if verb is None and quotes and ":" in text.gap(quotes[0].first) and quotes[0].first > 1:
        verb = Marker(quotes[0].first - 1, quotes[0].first)
    if verb is None:
        named = [name for name in outside if name.first == follows]
        return Attribution(tuple(named), named[0]) if named else None
    floor = max((at + 1 for at in quoted if at < verb.first), default=0)
    opens_clause = verb.first == floor or (verb.last - verb.first > 1 and text.keys[verb.last - 1] == "to")
    if opens_clause:
        ceiling = min((at for at in quoted if at > verb.first), default=verb.last + 10)
        subject = Span(verb.last, min(ceiling, verb.last + 10))
        pronoun = text.starting("pronoun", verb.last)
    else:
        subject = Span(floor, verb.first)
        pronoun = text.ending("pronoun", verb.first)
    if pronoun:
        return Attribution((), is_pronoun=True)
    # In "Voss's lawyer said", Voss is not the speaker.
    speakers = [
        name for name in outside if name.overlaps(subject) and text.keys[name.last : name.last + 1] != ("s",)
    ]
    people = [name for name in speakers if not _is_description(text, name, verb)]
    person = max(people, key=lambda name: (len(name.words) == 2, verb.first == name.last), default=None)
    return Attribution(tuple(speakers), person)


def _is_description(text: Words, name: Name, verb: Span) -> bool:
    if any(place.overlaps(name) and place.last == name.last for place in text.markers("place")):
        return True
    at = name.first - bool(text.ending("article", name.first))
    if at < name.first and len(name.words) == 1 and not name.words[0].text.isupper():
        return True
    if text.joined(name.last) and text.starting("title", name.last):
        return True
    is_lead_in = at == verb.last or text.ending("honorific", at) or text.ending("joiner", at)
    return text.joined(at) and not is_lead_in and text.keys[at - 1] in text.lexicon.function_words - {"s"}
