"""Compares who the statement says spoke with who did."""

from collections.abc import Sequence
from dataclasses import dataclass

from evidesk.comparison.case import Case
from evidesk.comparison.lexicon import keys_of
from evidesk.comparison.names import Name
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
    own = [at]
    if text.attribution is None:
        own += [each for each in pile.around(at, 0, 2)[1:] if _closes_quotation(case, each)][:1]
    mentioned: set[str] = set()
    subjects = []
    for each in [*own, *reversed(pile.around(at, _FURTHEST_BACK, 0)[:-1])]:
        text, said = pile.parsed(each), pile.parsed(each).attribution
        # "He" may be anyone who was named on the way back.
        if each not in own or said is None:
            outside = [name for name in text.names if not any(map(name.overlaps, text.quotes))]
            mentioned.update(*(name.keys for name in outside))
            subjects += [
                text.written(name) for name in outside[:1] if name.first < 3 and len(name.words) == 2
            ]
        if said and said.person:
            return Speaker(
                text.written(said.person), frozenset(mentioned).union(*(name.keys for name in said.names))
            )
        if said and not said.is_pronoun:
            return None
    said = pile.parsed(at).attribution
    return Speaker(subjects[0], frozenset(mentioned)) if subjects and said else None


def _closes_quotation(case: Case, at: int) -> bool:
    text = case.pile.parsed(at)
    return bool(text.attribution and text.quotes and text.quotes[0].first == 0 and not text.gap(0).strip())


def check_speaker(case: Case, spoken: Sequence[int]) -> None:
    """`spoken` has the sentences where the quoted words are. Without any, the closest sentences count."""
    said = case.text.attribution
    if said is None or said.person is None:
        return
    person, claimed = said.person, frozenset[str]().union(*(name.keys for name in said.names))
    speakers = {at: speaker_of(case, at) for at in spoken or _closest(case, person)}
    if any(speaker and speaker.keys & claimed for speaker in speakers.values()):
        case.signal("speaker_agrees")
        return
    # A body speaks through its staff.
    if not speakers or not all(speakers.values()) or case.text.ending("article", person.first):
        return
    at, speaker = next(iter(speakers.items()))
    if speaker and ((spoken and len(person.words) == 2) or _is_person(case, person)):
        whole = Span(0, len(case.pile.parsed(at).words))
        case.differs("speaker", person, f"{speaker.name} said this", at, whole)


def _closest(case: Case, person: Name) -> list[int]:
    scores = {at: case.closeness(at, person) for at in case.prose if case.pile.parsed(at).words}
    best = max(scores.values(), default=0)
    close = [at for at, score in scores.items() if best >= 0.45 and score >= 0.7 * best]
    values = {figure.value for figure in case.text.figures if figure.is_precise}
    close += [at for at in scores if values & {figure.value for figure in case.pile.parsed(at).figures}]
    # In prose, a sentence that names them may well report their words.
    named = (at for at in close if person.keys & set(case.pile.parsed(at).keys))
    return [] if any(not case.pile.sentences[at].speaker for at in named) else close


def _is_person(case: Case, person: Name) -> bool:
    """Tells whether the sources have the name as a speaker's, or as a surname."""
    key = person.words[-1].key
    texts = [case.pile.parsed(at) for at in case.pile.holding(key)[:30]]
    return key in case.pile.speakers or any(
        name.words[-1].key == key
        and not text.ending("article", name.first)
        and (
            len(name.words) > 1
            or text.ending("honorific", name.first)
            or (text.quotes and text.attribution and text.attribution.person == name)
        )
        for text in texts
        for name in text.names
    )
