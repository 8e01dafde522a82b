"""What scoring gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evidesk.arrays import Floats
from evidesk.learning.current import Labels


class Scored(NamedTuple):
    scores: Floats
    """0 for a sentence that the model hasn't read."""
    repeats: NDArray[np.intp]
    threshold: float
    outdated: bool


@dataclass
class Answer:
    version: int
    stale: bool
    """Whether the version has yet to learn something. Documents may be missing as well."""
    documents: dict[int, Scored] = field(default_factory=dict)
    notice: str | None = None
    labels: Labels | None = None
    """The checker's labels, if they are at hand."""
