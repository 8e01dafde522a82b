"""How much an English sentence is worded like evidence, as in "we found no record", whatever the claim."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from evidesk.models.scout.context import Signal

_TOKEN = re.compile(r"\w+|[^\w\s]")
_PLAIN = str.maketrans("“”‘’123456789", "\"\"''000000000")
_MOST_CHARACTERS = 1000


def phrases_of(sentence: str) -> list[str]:
    tokens = _TOKEN.findall(sentence[:_MOST_CHARACTERS].lower().translate(_PLAIN))
    return sorted({*tokens, *map(" ".join, pairwise(tokens))})


def wording(sentences: Sequence[str], weights: Mapping[str, float]) -> Signal:
    each = ([weights.get(phrase, 0) for phrase in phrases_of(sentence)] for sentence in sentences)
    return np.array([sum(found) / max(len(found), 1) ** 0.5 for found in each])
