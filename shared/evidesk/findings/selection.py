"""Picks the few sentences and rows that together cover a statement, and compares it with them exactly."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from evidesk import comparison
from evidesk.arrays import Floats
from evidesk.encoder import load_multilingual_encoder
from evidesk.findings.pile import Pile, terms
from evidesk.findings.records import Gloss, Mark, Reason, Selection, Statement
from evidesk.models.scout.words import words_of
from evidesk.settings import Settings

MOST_PASSAGES = 8
_SHORTLIST = 40
# What each counts for, beside 1 for holding all the statement's terms.
_COSINE, _PAIRS, _FIGURES, _NAMED, _NEARNESS, _HEADING = 1.2, 0.2, 0.2, 1.5, 0.08, -0.15
# For lying near the passages of the sentences that the statement leans on, or else of the one before it.
_CONTEXT, _PREVIOUS = 0.4, 0.1
# A term counts for less in a title, speaker or header, and less still in the next sentence.
_IN_LABEL, _BESIDE = 0.7, 0.15
# What another passage must gain: more, the more of the statement is covered already.
_LEAST_GAIN, _LEAST_GAIN_IF_COVERED = 0.15, 0.6
_MOST_NAMED = 3


def needs(statements: Sequence[Statement], settings: Settings) -> list[str]:
    """The hub's models that `select` would use."""
    return load_multilingual_encoder(settings).needs([each.text for each in statements])


def select(statements: Sequence[Statement], pile: Pile, settings: Settings) -> list[Selection]:
    vectors = load_multilingual_encoder(settings).encode([each.text for each in statements])
    return [select_one(each, vector, pile) for each, vector in zip(statements, vectors, strict=True)]


def select_one(statement: Statement, vector: Floats, pile: Pile) -> Selection:
    whole = _select(statement, vector, pile)
    if not statement.cited or not (part := pile.only(statement.cited)).places:
        return whole
    cited = _select(statement, vector, part)
    others = any(each.source_id not in statement.cited for each in whole.passages)
    return replace(cited, uncited=whole if others else None)


def _select(statement: Statement, vector: Floats, pile: Pile) -> Selection:
    if not pile.places:
        return Selection(statement, ())
    exact = comparison.Statement(statement.text, statement.before, statement.language)
    cosines = pile.vectors @ vector
    places = _cover(statement, exact, cosines, pile)
    compared = comparison.compare(exact, pile.exact, places)
    places = _deciding_first(places, compared, has_row=bool(pile.exact.sentences[places[0]].columns))
    signals = compared.signals | _overlap(statement, places, cosines, pile)
    glosses = tuple(
        Gloss(pile.mark(each.sentence, each.start, each.end, each.cell), each.text)
        for each in compared.glosses
    )
    quoted = dict.fromkeys(each.sentence for each in compared.reasons)
    return Selection(
        statement,
        tuple(map(pile.passage, places)),
        tuple(_reason(each, glosses, pile) for each in compared.reasons),
        {name: round(float(value), 2) for name, value in signals.items()},
        tuple(pile.passage(place) for place in quoted if place is not None and place not in places),
        glosses=glosses,
    )


def _cover(statement: Statement, exact: comparison.Statement, cosines: Floats, pile: Pile) -> list[int]:
    """The likeliest place, and then those that add most of the terms that are still missing."""
    named = comparison.candidates(exact, pile.exact)
    own, labels = pile.holding(sorted(terms(statement.text)))
    weights = _rarity(own | labels)
    held = np.maximum(own, _IN_LABEL * labels, dtype=np.float32)
    scores = weights @ np.maximum(held, _BESIDE * pile.beside(own)) + _COSINE * cosines
    earlier = statement.context or statement.before[-1:]
    scores += (_CONTEXT if statement.context else _PREVIOUS) * _nearness_to(earlier, pile)
    scores += _HEADING * pile.is_heading
    for rank, place in enumerate(named[:_MOST_NAMED]):
        scores[place] += _NAMED / (1 + rank)
    shortlist = np.argsort(-scores, kind="stable")[:_SHORTLIST]
    phrases = [_shared_pairs(statement.text, pile.exact.sentences[place].text) for place in shortlist]
    figures = np.zeros_like(scores)
    figures[shortlist] = comparison.figures_held(exact, pile.exact, shortlist.tolist())
    picked = [
        int(shortlist[np.argmax((scores + _FIGURES * figures)[shortlist] + _PAIRS * np.array(phrases))])
    ]
    while len(picked) < MOST_PASSAGES:
        gains = weights @ np.maximum(held - held[:, picked].max(axis=1, keepdims=True), 0)
        gains += _COSINE * cosines + _FIGURES * np.maximum(figures - figures[picked].max(), 0)
        same = pile.source_ids == pile.source_ids[picked[0]]
        gains += _NEARNESS * same + _NEARNESS * (same & (abs(np.arange(len(gains)) - picked[0]) <= 2))
        gains[list(named[:_MOST_NAMED])] += _NAMED
        gains[picked] = -np.inf
        if gains.max() < _LEAST_GAIN + _LEAST_GAIN_IF_COVERED * (weights @ held[:, picked].max(axis=1)) ** 3:
            break
        picked.append(int(gains.argmax()))
    return picked


def _nearness_to(earlier: Sequence[str], pile: Pile) -> Floats:
    """From 0 to 1: how near each place lies to the one with most of these sentences' terms."""
    own, labels = pile.holding(sorted(frozenset().union(*map(terms, earlier))))
    shares = _rarity(own | labels) @ np.maximum(own, _IN_LABEL * labels, dtype=np.float32)
    return pile.spread(shares / max(shares.max(), 0.4))


def _deciding_first(places: list[int], compared: comparison.Comparison, *, has_row: bool) -> list[int]:
    """Puts first the sentence that differs, or else one that bears out a figure."""
    differing = [each.sentence for each in compared.reasons if each.sentence in places]
    backing = [each.sentence for each in compared.glosses]
    places = list(dict.fromkeys([*places, *backing]))
    # A right figure decides nothing where it is one detail of a long statement.
    deciding = differing or (backing if has_row or compared.signals["arithmetic_agrees"] else places)
    return places if places[0] in deciding else sorted(places, key=lambda at: at not in deciding[:1])


def _rarity(held: np.typing.NDArray[np.bool_]) -> Floats:
    """A weight for each term. They sum to 1."""
    rarity = np.log1p((held.shape[1] + 20) / (held.sum(axis=1) + 1))
    return np.asarray(rarity / max(rarity.sum(), 1e-9), np.float32)


def _shared_pairs(statement: str, text: str) -> float:
    wanted = set(pairwise(words_of(statement)))
    return len(wanted.intersection(pairwise(words_of(text)))) / max(len(wanted), 1)


def _overlap(statement: Statement, places: Sequence[int], cosines: Floats, pile: Pile) -> dict[str, float]:
    """How much of the statement its passages have, and their sources. Other sources change none of it."""
    wanted = sorted(terms(statement.text))
    own, labels = pile.holding(wanted)
    near = ~(own | labels | pile.beside(own))[:, places].any(axis=1)
    far = ~(own | labels)[:, np.isin(pile.source_ids, pile.source_ids[list(places)])].any(axis=1)
    capitals = terms(" ".join(word for word in statement.text.split()[1:] if word[0].isupper()))
    names = np.array([term in capitals for term in wanted], bool)
    figures = np.array([term[0].isdigit() for term in wanted], bool)
    count, first = max(len(wanted), 1), pile.exact.sentences[places[0]]
    return {
        "cosine": cosines[list(places)].max(),
        "shared_pairs": _shared_pairs(statement.text, first.text),
        "missing_from_first": (~(own | labels)[:, places[0]]).sum() / count,
        "missing_from_passages": near.sum() / count,
        "missing_from_sources": far.sum() / count,
        "count_missing_from_sources": np.log1p(far.sum()),
        "name_missing_from_passages": (near & names).any(),
        "name_missing_from_sources": (far & names).any(),
        "figure_missing_from_passages": (near & figures).any(),
        "has_name": names.any(),
        "has_figure": figures.any(),
        "length": np.log1p(len(wanted)),
        "is_row": bool(first.columns),
    }


def _reason(found: comparison.Reason, glosses: Sequence[Gloss], pile: Pile) -> Reason:
    marks: tuple[Mark, ...] = ()
    if found.sentence is not None:
        marks = (pile.mark(found.sentence, found.source_start, found.source_end, found.cell),)
    elif found.kind == "arithmetic":
        marks = tuple(each.mark for each in glosses)  # The figures that the sum starts from.
    return Reason(found.kind, found.start, found.end, found.text, marks, exact=True)
