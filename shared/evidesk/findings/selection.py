"""Picks the few sentences and rows that together cover a statement."""

from collections.abc import Sequence

import numpy as np

from evidesk.encoder import load_multilingual_encoder
from evidesk.findings.pile import Pile
from evidesk.findings.records import Selection, Statement
from evidesk.settings import Settings


def needs(statements: Sequence[Statement], settings: Settings) -> list[str]:
    """The hub's models that `select` would use."""
    return load_multilingual_encoder(settings).needs([each.text for each in statements])


def select(statements: Sequence[Statement], pile: Pile, settings: Settings) -> list[Selection]:
    if not pile.places or not statements:
        return [Selection(each, ()) for each in statements]
    vectors = load_multilingual_encoder(settings).encode([each.text for each in statements])
    return [
        Selection(each, tuple(pile.passage(int(place)) for place in np.argsort(-(pile.vectors @ vector))[:3]))
        for each, vector in zip(statements, vectors, strict=True)
    ]
