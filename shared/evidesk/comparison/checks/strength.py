"""Notices a statement that is surer than its source, or that turns it round."""

from evidesk.comparison.case import Case
from evidesk.comparison.parsed import Parsed
from evidesk.comparison.words import Marker, Span

_CLOSE = 0.25


def check_strength(case: Case) -> None:
    """Compares each fact with the sentence that has most of its words."""
    if "table_agrees" in case.signals and case.passage[0] not in case.prose:
        return
    # A statement that is mostly a true quotation is as strong as its speaker made it.
    if case.signals.get("quote_agrees", 0) > 0.99 and _unquoted_words(case) <= 3:
        return
    _weigh_caution(case)
    for fact in case.facts:
        stems = set(case.text.stems_in(fact))
        shares = {at: len(stems & case.pile.parsed(at).stems) / max(len(stems), 1) for at in case.prose}
        best = max(shares.values(), default=0)
        if best < 0.2:
            for at in case.prose[:1]:
                _Pair(case, fact, at, best, []).check_certainty()
            continue
        at = max(shares, key=lambda each: shares[each] + 0.5 * case.closeness(each))
        others = [
            case.pile.parsed(each) for each in shares if each != at and shares[each] >= 0.85 * shares[at]
        ]
        pair = _Pair(case, fact, at, shares[at], others)
        pair.check_hedges()
        pair.check_certainty()
        pair.check_cause()
        pair.check_quantifiers()
        if len(stems & pair.source.stems) < 2 or not pair.check_negations():
            pair.check_opposites()


def _unquoted_words(case: Case) -> int:
    return len(case.text.words) - sum(quote.last - quote.first for quote in case.quotes)


def _weigh_caution(case: Case) -> None:
    """Signals a source that is more careful than the statement, which a paraphrase hides from the checks."""
    text = case.text
    if _hedges(text) or text.markers("soft", "association") or text.negations:
        return
    for rank, at in enumerate(case.prose[:2], 1):
        source = case.pile.parsed(at)
        if any(source.starting("hedge", each.first) for each in _hedges(source)):
            case.signal("source_doubts", 1 / rank**2)
        if text.markers("certain") and _hedges(source) and not source.markers("certain"):
            case.signal("surer_than_source", 1 / rank**2)
        if text.markers("cause") and source.markers("association"):
            case.signal("surer_than_source", 1 / rank**2)


def _scope(text: Parsed, marker: Span, size: int) -> list[int]:
    """Gives the first content words after a marker in its clause, or else the last one before it."""
    clause = text.words[marker.first].clause
    found = []
    for at in range(marker.last, min(marker.last + 8, len(text.words))):
        if text.words[at].clause != clause or text.starting("joiner", at):
            break
        if text.words[at].is_content:
            found.append(at)
    before = range(marker.first - 1, max(marker.first - 5, -1), -1)
    return (
        found[:size]
        or [at for at in before if text.words[at].is_content and text.words[at].clause == clause][:1]
    )


def _hedges(text: Parsed) -> list[Marker]:
    """ "May" and "Hope" with a capital are names, and after "the", "plan" is a thing."""
    return [
        hedge
        for hedge in text.markers("hedge", "intention")
        if (hedge.first == 0 or text.words[hedge.first].text.islower())
        and not text.ending("article", hedge.first)
    ]


def _denials(text: Parsed) -> list[Marker]:
    return [*text.negations, *text.markers("refusal")]


class _Pair:
    def __init__(self, case: Case, fact: Span, at: int, closeness: float, others: list[Parsed]) -> None:
        self.case, self.fact, self.at, self.closeness, self.others = case, fact, at, closeness, others
        self.text, self.source = case.text, case.pile.parsed(at)

    def _ours(self, *kinds: str) -> list[Marker]:
        return [marker for marker in self.text.markers(*kinds) if marker.overlaps(self.fact)]

    def _twin(self, stem: str) -> int | None:
        return next(
            (at for at in range(self.fact.first, self.fact.last) if self.text.words[at].stem == stem), None
        )

    def _report(self, ours: Span, theirs: Span, signal: str) -> None:
        line = f"The source has “{self.source.written(theirs)}”"
        self.case.differs("strength", ours, line, self.at, theirs, signal)

    def check_hedges(self) -> None:
        certain = self._ours("certain")
        # A hedge before "and" may cover what follows it.
        is_hedged = any(hedge.first < self.fact.last for hedge in _hedges(self.text))
        if is_hedged or (not certain and self.text.markers("soft")):
            return
        for hedge in _hedges(self.source):
            scope = _scope(self.source, hedge, 3)
            stems = [self.source.words[each].stem for each in scope]
            twins = [at for stem in stems if (at := self._twin(stem)) is not None]
            if not twins or any(
                not _hedges(other) and other.stems >= set(stems[:2]) for other in self.others
            ):
                continue
            is_same_verb = self._twin(stems[0]) is not None and scope[0] > hedge.first
            sure = [
                marker for marker in self.source.markers("certain") if -2 <= hedge.first - marker.first <= 8
            ]
            will = (
                [marker for marker in certain if 0 <= min(twins) - marker.first <= 5] if is_same_verb else []
            )
            if not will and self.closeness >= 0.5 and not self.source.markers("certain"):
                will = certain
            if not is_same_verb and not will:
                continue
            self.case.signal("hedge_dropped", self.closeness)
            is_doubt = self.source.starting("hedge", hedge.first) is not None
            is_flat = is_doubt and self.closeness >= 0.5 and len(twins) >= min(2, len(scope))
            if (will and (is_doubt or not sure)) or is_flat:
                ours = will[-1] if will else Span(twins[0], twins[0] + 1)
                theirs = Span(hedge.first, scope[0] + 1) if is_same_verb else hedge
                self._report(ours, theirs, "hedge_differs")

    def check_certainty(self) -> None:
        """Notices "will" where the source says "maybe" in other words."""
        certain = self._ours("certain")
        doubts = [hedge for hedge in _hedges(self.source) if self.source.starting("hedge", hedge.first)]
        if not certain or not doubts or _hedges(self.text) or "hedge_differs" in self.case.signals:
            return
        if any(text.markers("certain") for text in (self.source, *self.others)):
            return
        self.case.signal("hedge_dropped", 0.5 + self.closeness)
        if self.closeness >= _CLOSE:
            self._report(certain[0], doubts[0], "hedge_differs")

    def check_cause(self) -> None:
        causes, links = self._ours("cause"), self.source.markers("association")
        if not causes or self.text.markers("association"):
            return
        if any(text.markers("cause") for text in self.others) or any(
            not any(0 <= cause.first - link.last <= 3 for link in links)
            and not _is_denied(self.source, cause)
            for cause in self.source.markers("cause")
        ):
            return
        self.case.signal("cause_added", self.closeness)
        if links and self.closeness >= _CLOSE:
            self._report(causes[0], links[0], "cause_differs")

    def check_quantifiers(self) -> None:
        for ours in self._ours("all"):
            if any(map(ours.overlaps, self.text.markers("part"))) or self.text.ending("negation", ours.first):
                continue
            noun = self.text.stems_in(Span(ours.last, ours.last + 3))[:1]
            same = [
                marker
                for marker in self.source.markers("part", "all")
                if noun and self.source.stems_in(Span(marker.last, marker.last + 3))[:1] == noun
            ]
            parts = self.source.markers("part")
            if same and all(any(map(marker.overlaps, parts)) for marker in same):
                self._report(ours, same[0], "quantifier_differs")

    def check_negations(self) -> bool:
        """Tells whether only one of the two denies something."""
        ours = [marker for marker in self.text.negations if marker.overlaps(self.fact)]
        theirs = self.source.negations
        if self.text.lexicon is not self.source.lexicon or bool(ours) == bool(theirs):
            return False
        if any(bool(other.negations) == bool(ours) for other in self.others):
            return False
        denier, plain = (self.text, self.source) if ours else (self.source, self.text)
        for marker in ours or theirs:
            scope = _scope(denier, marker, 2)
            twins = [
                (each, at)
                for each in scope
                for at, word in enumerate(plain.words)
                if word.stem == denier.words[each].stem
            ]
            if not twins:
                continue
            word, twin = twins[0]
            if any(-8 <= denial.first - twin <= 3 for denial in _denials(plain)) or not _is_asserted(
                denier, marker, word
            ):
                continue
            here, there = Span(word, word + 1), Span(twin, twin + 1)
            affinity = (
                self.case.affinity(here, self.at, there) if ours else self.case.affinity(there, self.at, here)
            )
            self.case.signal("negation_near", self.closeness)
            is_turned = any(
                _is_opposite(a, b) for a in self._ours("side") for b in self.source.markers("side")
            )
            is_whole = len({each for each, _ in twins}) == len(scope) or (not ours and word == scope[0])
            if is_turned or not is_whole or self.closeness < 0.5 or affinity + self.closeness < 1.4:
                return True
            if ours:
                line = f"The source has no “{denier.written(marker)}” here"
                self.case.differs("negation", marker, line, self.at, Span(twin, twin + 1))
            else:
                denied = Span(min(marker.first, word), max(marker.last, word + 1))
                line = f"The source has “{denier.written(denied)}”"
                self.case.differs("negation", Span(twin, twin + 1), line, self.at, marker)
            return True
        return False

    def check_opposites(self) -> None:
        for ours in _sides(self.text):
            if not ours.overlaps(self.fact) or _is_denied(self.text, ours):
                continue
            theirs = [
                (self.case.affinity(ours, self.at, each), each)
                for each in _sides(self.source)
                if not _is_denied(self.source, each)
            ]
            same = max((score for score, each in theirs if each.value == ours.value), default=None)
            opposite = [
                (score, each)
                for score, each in theirs
                if _is_opposite(ours, each) and not self._is_claimed(ours, each)
            ]
            score, rival = max(opposite, key=lambda each: each[0], default=(0.0, None))
            if same is not None and score < same + 0.8:
                self.case.signal("direction_agrees")
            elif rival and (
                score >= 1.5
                or not any(each.value == ours.value for other in self.others for each in _sides(other))
            ):
                self.case.signal("direction_near", score / 3)
                if score + self.closeness >= (
                    1.1 if ours.value[1:] == "change" else 1.8
                ) and not self._is_converse(ours, rival):
                    self._report(ours, rival, "direction_differs")

    def _is_claimed(self, ours: Marker, theirs: Marker) -> bool:
        """Tells whether another word of the statement stands for that one of the source."""
        score = self.case.affinity(ours, self.at, theirs)
        return any(
            each.value == theirs.value and self.case.affinity(each, self.at, theirs) >= score - 0.3
            for each in _sides(self.text)
        )

    def _is_converse(self, ours: Marker, theirs: Marker) -> bool:
        """ "A lost to B" is "B won against A": what stood before the word now stands after it."""
        (a, b), (c, d) = (
            (set(text.stems_in(Span(at.first - 8, at.first))), set(text.stems_in(Span(at.last, at.last + 8))))
            for text, at in ((self.text, ours), (self.source, theirs))
        )
        return ours.value[1:] != "change" and len(a & d) + len(b & c) >= len(a & c) + len(b & d)


def _is_asserted(text: Parsed, negation: Marker, at: int) -> bool:
    """Tells whether a text denies the word at `at`: not after "if", nor saying it elsewhere too."""
    if any(0 < negation.first - each.first <= 5 for each in text.markers("condition")):
        return False
    return sum(word.stem == text.words[at].stem for word in text.words) == 1 and not text.text.endswith("?")


def _is_denied(text: Parsed, marker: Marker) -> bool:
    return any(0 < marker.first - each.first <= 6 for each in text.negations)


def _sides(text: Parsed) -> list[Marker]:
    """Leaves out "up to 20", "more than 20", and the "North" of a name."""
    taken = {
        at
        for span in (*text.markers("over", "under"), *text.names)
        for at in range(span.first, span.last)
        if span.last - span.first > 1
    }
    return [side for side in text.markers("side") if side.first not in taken and not _is_particle(text, side)]


def _is_particle(text: Parsed, side: Marker) -> bool:
    """ "Up" gives a direction before a figure or "from", but not in "set up"."""
    if side.value[1:] != "change" or text.words[side.first].is_content:
        return False
    return not text.starting("from", side.last) and not any(
        -2 <= each.first - side.last <= 2 for each in text.figures
    )


def _is_opposite(one: Marker, other: Marker) -> bool:
    return one.value[1:] == other.value[1:] and one.value != other.value
