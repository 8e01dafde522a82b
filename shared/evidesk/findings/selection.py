"""Picks the few sentences and rows that together cover a statement, and compares it with them exactly."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from evidesk import comparison
from evidesk.arrays import Floats
from evidesk.encoder import load_multilingual_encoder
from evidesk.findings.pile import Pile, terms
from evidesk.findings.records import Mark, Reason, Selection, Statement
from evidesk.models.scout.words import words_of
from evidesk.settings import Settings

MOST_PASSAGES = 8
_SHORTLIST = 40
# What each counts for, beside 1 for holding all the statement's terms.
_COSINE, _PAIRS, _CONTEXT, _NAMED, _NEARNESS = 1.2, 0.2, 0.25, 1.5, 0.08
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
    places = _cover(statement, cosines, comparison.candidates(exact, pile.exact), pile)
    compared = comparison.compare(exact, pile.exact, places)
    signals = compared.signals | _overlap(statement, places, cosines, pile)
    quoted = dict.fromkeys(each.sentence for each in compared.reasons)
    return Selection(
        statement,
        tuple(map(pile.passage, places)),
        tuple(_reason(each, pile) for each in compared.reasons),
        {name: round(float(value), 2) for name, value in signals.items()},
        tuple(pile.passage(place) for place in quoted if place is not None and place not in places),
    )


def _cover(statement: Statement, cosines: Floats, named: Sequence[int], pile: Pile) -> list[int]:
    """The likeliest place, and then those that add most of the terms that are still missing."""
    own, labels = pile.holding(sorted(terms(statement.text)))
    weights = _rarity(own | labels)
    held = np.maximum(own, _IN_LABEL * labels, dtype=np.float32)
    scores = weights @ np.maximum(held, _BESIDE * pile.beside(own)) + _COSINE * cosines
    leaned, leaned_labels = pile.holding(sorted(frozenset().union(*map(terms, statement.context))))
    scores += _CONTEXT * (_rarity(leaned) @ (leaned | leaned_labels | pile.beside(leaned)))
    for rank, place in enumerate(named[:_MOST_NAMED]):
        scores[place] += _NAMED / (1 + rank)
    shortlist = np.argsort(-scores, kind="stable")[:_SHORTLIST]
    phrases = [_shared_pairs(statement.text, pile.exact.sentences[place].text) for place in shortlist]
    picked = [int(shortlist[np.argmax(scores[shortlist] + _PAIRS * np.array(phrases))])]
    while len(picked) < MOST_PASSAGES:
        gains = weights @ np.maximum(held - held[:, picked].max(axis=1, keepdims=True), 0)
        gains += _COSINE * cosines
        same = pile.source_ids == pile.source_ids[picked[0]]
        gains += _NEARNESS * same + _NEARNESS * (same & (abs(np.arange(len(gains)) - picked[0]) <= 2))
        gains[list(named[:_MOST_NAMED])] += _NAMED
        gains[picked] = -np.inf
        if gains.max() < _LEAST_GAIN + _LEAST_GAIN_IF_COVERED * (weights @ held[:, picked].max(axis=1)) ** 3:
            break
        picked.append(int(gains.argmax()))
    return picked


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


def _reason(found: comparison.Reason, pile: Pile) -> Reason:
    marks: tuple[Mark, ...] = ()
    if found.sentence is not None:
        source, index = pile.places[found.sentence]
        marks = (Mark(source.id, index, found.source_start, found.source_end, found.cell),)
    return Reason(found.kind, found.start, found.end, found.text, marks, exact=True)
