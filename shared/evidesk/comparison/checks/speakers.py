"""Compares who the statement says spoke with who did."""

from collections.abc import Sequence
from dataclasses import dataclass

from evidesk.comparison.case import Case
from evidesk.comparison.lexicon import keys_of
from evidesk.comparison.names import Name
from evidesk.comparison.quotes import Attribution
from evidesk.comparison.words import Span

_FURTHEST_BACK = 4


@dataclass(frozen=True)
class Speaker:
    name: str
    keys: frozenset[str]
    """The words of every name that could stand for them."""


def speaker_of(case: Case, at: int) -> Speaker | None:
    """Gives a transcript's speaker, or whom prose names there, at the quotation's end, or before."""
    pile = case.pile
    text = pile.parsed(at)
    if label := pile.sentences[at].speaker:
        quoted = text.attribution.names if text.attribution else ()
        return Speaker(label, frozenset(keys_of(label)).union(*(name.keys for name in quoted)))
    if text.attribution is None and not text.quotes:
        return None
    order = [at]
    if text.attribution is None:
        order += [each for each in pile.around(at, 0, 2)[1:] if _closes_quotation(case, each)][:1]
    mentioned: set[str] = set()
    for each in [*order, *reversed(pile.around(at, _FURTHEST_BACK, 0)[:-1])]:
        earlier = pile.parsed(each)
        said = earlier.attribution
        # "He" may be anyone who was named on the way back.
        if each not in order:
            outside = (name for name in earlier.names if not any(map(name.overlaps, earlier.quotes)))
            mentioned.update(*(name.keys for name in outside))
        if said and said.names:
            keys = frozenset(mentioned).union(*(name.keys for name in said.names))
            return Speaker(earlier.written(_person(said)), keys)
        if said and not said.is_pronoun:
            return None
    return None


def _closes_quotation(case: Case, at: int) -> bool:
    text = case.pile.parsed(at)
    return bool(text.attribution and text.quotes and text.quotes[0].first == 0 and not text.gap(0).strip())


def _person(said: Attribution) -> Name:
    return max(said.names, key=lambda name: (not name.is_doubtful, len(name.words) == 2))


def check_speaker(case: Case, spoken: Sequence[int]) -> None:
    """`spoken` has the sentences where the quoted words are. Without any, the closest sentences count."""
    said = case.text.attribution
    if said is None or not said.names:
        return
    claimed = frozenset[str]().union(*(name.keys for name in said.names))
    places = list(spoken) or _closest(case, said)
    speakers = [(at, speaker_of(case, at)) for at in places]
    if any(speaker and speaker.keys & claimed for _, speaker in speakers):
        case.signal("speaker_agrees")
        return
    if not speakers or any(speaker is None for _, speaker in speakers):
        return
    at, speaker = speakers[0]
    person = _person(said)
    # A body speaks through its staff, so in doubt the claimed speaker has to be one who speaks elsewhere.
    is_sure = bool(spoken) and len(person.words) > 1 and not case.text.ending("article", person.first)
    if speaker and (is_sure or _speaks(case, person)) and case.pile.parsed(at).words:
        whole = Span(0, len(case.pile.parsed(at).words))
        case.differs("speaker", person, f"{speaker.name} said this", at, whole)


def _closest(case: Case, said: Attribution) -> list[int]:
    scores = {at: case.closeness(at, _person(said)) for at in case.prose}
    best = max(scores.values(), default=0)
    close = [at for at, score in scores.items() if best >= 0.5 and score >= 0.7 * best]
    named = _person(said).keys
    return [] if any(named & set(case.pile.parsed(at).keys) for at in close) else close


def _speaks(case: Case, person: Name) -> bool:
    key = person.words[-1].key
    if key in case.pile.speakers:
        return True
    if case.text.ending("article", person.first):
        return False
    texts = [case.pile.parsed(at) for at in case.pile.holding(key)[:30]]
    is_surname = any(
        len(name.words) == 2 and name.words[-1].key == key for text in texts for name in text.names
    )
    return is_surname or any(
        key in name.keys
        for text in texts
        if text.attribution and text.quotes
        for name in text.attribution.names
    )
