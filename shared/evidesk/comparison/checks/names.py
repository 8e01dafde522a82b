"""Compares names: their spelling, the name that stands in their place, and the title beside them."""

from collections.abc import Iterable, Iterator
from itertools import product

from rapidfuzz.distance import OSA, Prefix

from evidesk.comparison.case import Case
from evidesk.comparison.names import Name, opens_sentence, titles_of
from evidesk.comparison.parsed import Parsed
from evidesk.comparison.words import Marker, Span, Word

_MOST_MENTIONS = 20
_SAME_PLACE = 2.0
_RANKS = {"deputy", "former"}
_ENDINGS = ("an", "ans", "ish", "ese", "ic", "ics", "i", "ist", "ry")


class Mentions:
    """The names of some texts, in all the forms that could stand for them."""

    def __init__(self, texts: Iterable[Parsed]) -> None:
        self.words: set[str] = set()
        self.capitalised: set[str] = set()
        self.initials: set[str] = set()
        self.places: set[str] = set()
        for text in texts:
            self.words.update(text.keys, (word.stem for word in text.words))
            self.capitalised.update(word.key for name in text.names for word in name.words)
            self.initials.update(_initials(text, name) for name in text.names)
            self.places.update(place.value for place in _places(text))

    def has_word(self, word: Word) -> bool:
        if word.key in self.words or word.stem in self.words:
            return True
        if word.text.isupper() and any(word.key in initials for initials in self.initials):
            return True
        return any(_is_derived(word.key, other) for other in self.capitalised)

    def lacking(self, text: Parsed, name: Name) -> list[Word]:
        """Gives the words of a name that these texts have in no form."""
        initials = _initials(text, name)
        if any(len(key) > 1 and key in initials for key in self.capitalised):
            return []
        known = [place for place in _places(text) if place.value in self.places and place.overlaps(name)]
        covered = {text.words[at] for place in known for at in range(place.first, place.last)}
        return [word for word in name.words if word not in covered and not self.has_word(word)]


def check_names(case: Case) -> None:
    text = case.text
    misspelt = [name for name in text.names if _is_misspelt(case, name)]
    names = [name for name in text.names if name in misspelt or not name.is_doubtful or _is_name(case, name)]
    if not names:
        return
    near = Mentions([*map(case.pile.parsed, case.nearby), *case.headings])
    own = Mentions([text, *case.leaned_on])
    for name in names:
        lacking = near.lacking(text, name)
        if name in misspelt or _has_other_part(case, name, own) or _is_misplaced(case, name, own):
            continue
        if len(lacking) < len(name.words):
            case.tally("name_agrees", len(names))
            _check_titles(case, name)
        elif not _is_replaced(case, name, own):
            case.tally("name_outside_passage", len(names))
            _check_place(case, name)
        unknown = [word for word in lacking if not case.pile.has(word.key) and not case.pile.has(word.stem)]
        unknown = [word for word in unknown if not opens_sentence(text, text.words.index(word))]
        if unknown and not case.is_marked(name):
            case.signal("name_missing", len(unknown) / len(name.words))
            if len(unknown) == len(name.words):
                case.remark("name", name, f"No source names {text.written(name)}")


def _check_place(case: Case, name: Name) -> None:
    """Notices "in Texas" where the closest source has no Texas, though another has."""
    holding = case.pile.holding(name.words[-1].key)
    if (
        not holding
        or case.passage[:1] != case.prose[:1]
        or not case.prose
        or not case.text.ending("at", name.first)
    ):
        return
    sentences, source = case.pile.sentences, case.pile.sentences[case.prose[0]].source
    if all(sentences[at].source != source for at in holding) and Mentions(case.before).lacking(
        case.text, name
    ):
        case.signal("name_missing")
        case.remark("name", name, f"That source doesn't name {case.text.written(name)}")


def _is_name(case: Case, name: Name) -> bool:
    """A word with a capital of another cause is a name if it is a country, or a source has it as one."""
    key = name.words[0].key
    if any(place.first == name.first for place in _places(case.text)):
        return True
    texts = [case.pile.parsed(at) for at in case.pile.holding(key)[:_MOST_MENTIONS]]
    if any(word.key == key and word.text.islower() for text in texts for word in text.words):
        return False
    is_used = any(key in other.keys and not other.is_doubtful for text in texts for other in text.names)
    if is_used or key in case.pile.speakers or case.text.lexicon.capitalises_nouns:
        return is_used or key in case.pile.speakers
    # Or it stands where a sentence that is otherwise the same has a name.
    return (
        not texts
        and not key.endswith("s")
        and any(
            case.closeness(at, name) >= 0.8 and case.pile.parsed(at).keys[1:3] == case.text.keys[1:3]
            for at in case.prose
        )
    )


def _places(text: Parsed) -> list[Marker]:
    return [place for place in text.markers("place") if text.words[place.first].text[0].isupper()]


def _initials(text: Parsed, name: Name) -> str:
    """Runs on over "of" and "for", since "Bureau of Labor Statistics" is read as two names."""
    letters = ""
    for at in range(name.first, min(name.first + 8, len(text.words))):
        word = text.words[at]
        if (at > name.first and not text.joined(at)) or (word.is_content and not word.text[0].isupper()):
            break
        letters += word.key[:1] if word.is_content else ""
    return letters


def _is_derived(one: str, other: str) -> bool:
    """Tells whether two words differ only as "Syria" and "Syrian" do, or "Chris" and "Christopher"."""
    shared = Prefix.similarity(one, other)
    short, long = sorted((one, other), key=len)
    if shared == len(short):
        return shared >= 3 and long[shared:] != short[-1]
    return shared >= max(4, len(short) - 2) and (one.endswith(_ENDINGS) or other.endswith(_ENDINGS))


def _is_misspelt(case: Case, name: Name) -> bool:
    """Looks for a name a letter or two away from a word that no source has."""
    unknown = [word for word in name.words if not case.pile.has(word.key) and not word.text.isupper()]
    mentions = [at for word in name.words for at in case.pile.holding(word.key)[:_MOST_MENTIONS]]
    for word, at in product(unknown, dict.fromkeys([*case.nearby, *mentions])):
        source, speaker = case.pile.parsed(at), case.pile.sentences[at].speaker
        if source.lexicon is not case.text.lexicon or not source.words:
            continue
        spoken_by = Parsed(speaker, source.lexicon.language).names if speaker else []
        for other in (*source.names, *spoken_by):
            is_same = bool(other.keys & name.keys)
            if not is_same and (
                at not in case.nearby or (name.is_doubtful and other.is_doubtful and len(word.key) < 7)
            ):
                continue
            for theirs in other.words:
                if theirs.key not in case.text.keys and _is_near_miss(word, theirs, is_same_name=is_same):
                    place = Span(0, len(source.words)) if other in spoken_by else source.span_of(theirs)
                    line = f"The source spells it {theirs.text}"
                    case.differs("name", case.text.span_of(word), line, at, place, "name_misspelt")
                    return True
    return False


def _is_near_miss(word: Word, other: Word, *, is_same_name: bool) -> bool:
    """In a short word, one letter makes another name, unless the rest of the name is the same."""
    length = len(word.key) + 2 * is_same_name
    edits = 2 if length >= 8 else int(length >= 5)
    if not edits or OSA.distance(word.key, other.key, score_cutoff=edits) > edits:
        return False
    is_plural = word.key.removesuffix("s") == other.key.removesuffix("s")
    return is_same_name or not (is_plural or _is_derived(word.key, other.key))


def _has_other_part(case: Case, name: Name, own: Mentions) -> bool:
    """Notices "North Carolina" for "South Carolina"."""
    ours = [word.key for word in name.words]
    places = [at for at in case.pile.holding(ours[0])[:_MOST_MENTIONS] if case.closeness(at, name) >= 0.3]
    # A table of all the states has both.
    prose = (at for at in (*case.nearby, *places) if not case.pile.sentences[at].columns)
    if (
        len(ours) < 2
        or "table_agrees" in case.signals
        or any(name.keys <= set(case.pile.parsed(at).keys) for at in prose)
    ):
        return False
    for at in case.prose:
        source = case.pile.parsed(at)
        for other in source.names:
            changed = [(a, b) for a, b in zip(name.words, other.words, strict=False) if a.key != b.key]
            if len(other.words) != len(ours) or len(changed) != 1:
                continue
            (word, theirs), is_close = (
                changed[0],
                case.affinity(name, at, other) + case.closeness(at, name) >= 0.6,
            )
            is_opening = opens_sentence(source, source.words.index(theirs)) or opens_sentence(
                case.text, case.text.words.index(word)
            )
            if is_opening and case.affinity(name, at, other) < 1.5:
                continue
            if (
                is_close
                and not name.words[0].text.isupper()
                and not own.has_word(theirs)
                and not Mentions([source]).has_word(word)
            ):
                case.differs("name", name, f"The source has {source.written(other)}", at, other)
                return True
    return False


def _is_replaced(case: Case, name: Name, own: Mentions) -> bool:
    """Notices a name that the statement lacks, among the same words as one that the passage lacks."""
    rivals = [(score, at, other) for at in case.prose for score, other in _rivals(case, name, own, at)]
    score, at, other = max(rivals, key=lambda each: each[0], default=(0.0, 0, name))
    case.signal("name_rival", score / 4)
    if score >= _SAME_PLACE:
        case.differs("name", name, f"The source has {case.pile.parsed(at).written(other)}", at, other)
    return score >= _SAME_PLACE


def _is_misplaced(case: Case, name: Name, own: Mentions) -> bool:
    """Notices a name that the passage has, but not in the sentence that says nearly the same as this."""
    closeness = {at: case.closeness(at, name) for at in case.prose}
    close = [at for at in closeness if closeness[at] >= max(0.75 * max(closeness.values()), 0.5)]
    if not close or len(
        Mentions([*map(case.pile.parsed, close), *case.headings]).lacking(case.text, name)
    ) < len(name.words):
        return False
    at = max(close, key=closeness.__getitem__)
    score, other = max(
        _rivals(case, name, Mentions([case.text]), at), key=lambda each: each[0], default=(0.0, name)
    )
    if score >= _SAME_PLACE + 0.8:
        case.differs("name", name, f"The source has {case.pile.parsed(at).written(other)}", at, other)
    return score >= _SAME_PLACE + 0.8


def _rivals(case: Case, name: Name, own: Mentions, at: int) -> Iterator[tuple[float, Name]]:
    """Scores a sentence's names that the statement lacks, by how surely each stands in this one's place."""
    text, source = case.text, case.pile.parsed(at)
    is_country = any(place.overlaps(name) for place in _places(text))
    for other in source.names:
        opens_both = (
            other.first == name.first == 0
            and text.keys[name.last :][:1] == source.keys[other.last : other.last + 1]
        )
        if (other.is_doubtful and not opens_both) or len(own.lacking(source, other)) < len(other.words):
            continue
        is_alike = is_country and any(place.overlaps(other) for place in _places(source))
        same_left = text.keys[: name.first][-1:] == source.keys[max(other.first - 1, 0) : other.first]
        same_right = text.keys[name.last : name.last + 1] == source.keys[other.last : other.last + 1]
        if is_alike or same_left or same_right:
            yield case.affinity(name, at, other) + case.closeness(at, name) + 0.5 * is_alike, other


def _check_titles(case: Case, name: Name) -> None:
    text, surname = case.text, name.words[-1].key
    ours = titles_of(text, name)
    places = dict.fromkeys([*case.nearby, *case.pile.holding(surname)[:_MOST_MENTIONS]]) if ours else {}
    theirs = [
        (at, title)
        for at in places
        for other in case.pile.parsed(at).names
        if other.words[-1].key == surname and (other.keys <= name.keys or name.keys <= other.keys)
        for title in titles_of(case.pile.parsed(at), other)
    ]
    for title in ours if theirs else ():
        same = [(at, other) for at, other in theirs if other.value == title.value]
        span, ranks = _with_rank(text, title)
        if any(_is_same_post(ranks, _with_rank(case.pile.parsed(at), other)[1]) for at, other in same):
            case.signal("title_agrees")
        elif same or not any(other.value == each.value for _, other in theirs for each in ours):
            at, other = (same or theirs)[0]
            found = _with_rank(case.pile.parsed(at), other)[0]
            line = f"The source has “{case.pile.parsed(at).written(found)}”"
            case.differs("name", span, line, at, found, "title_differs")


def _is_same_post(ours: set[str], theirs: set[str]) -> bool:
    """Either may leave out the department. One may have left a post since the source was written."""
    departments = [each - _RANKS for each in (ours, theirs)]
    if all(departments) and departments[0] != departments[1]:
        return False
    return theirs & _RANKS in (ours & _RANKS, ours & _RANKS - {"former"})


def _with_rank(text: Parsed, title: Marker) -> tuple[Span, set[str]]:
    """Takes in the "deputy" or "former" up to three words before a title, and a minister's department."""
    first, ranks = title.first, set()
    for at in range(title.first - 1, max(title.first - 4, -1), -1):
        if not text.joined(at + 1):
            break
        if text.starting("rank", at) or text.starting("former", at):
            first = at
            ranks.add("former" if text.starting("former", at) else "deputy")
        elif not text.words[at].is_content:
            break
        elif at == title.first - 1 and title.value == "minister" and text.starting("department", at):
            first = at
            ranks.add(text.words[at].stem)
    return Span(first, title.last), ranks
