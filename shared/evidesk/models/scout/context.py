"""A signal as the sentences around each one see it."""

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.floating]
Signals = dict[str, Signal]
"""By name, a value for each sentence of one document."""


def smoothed(signal: Signal, reach: int) -> Signal:
    """The local mean, with weights that fall by a factor of e every `reach` sentences."""
    kernel = np.exp(-np.abs(np.arange(-3 * reach, 3 * reach + 1)) / reach)
    own = slice(3 * reach, 3 * reach + len(signal))
    return np.convolve(signal, kernel)[own] / np.convolve(np.ones(len(signal)), kernel)[own]


def around(signal: Signal) -> Signal:
    """The mean of the two adjacent values. At either end, the sentence stands in for the missing one."""
    padded = np.concatenate([signal[:1], signal, signal[-1:]])
    return (padded[:-2] + padded[2:]) / 2


def before(signal: Signal) -> Signal:
    """The previous sentence's value. The first sentence has 0."""
    return np.concatenate([[0], signal[:-1]])


def log_rank(signal: Signal) -> Signal:
    return np.log1p(np.searchsorted(np.sort(-signal), -signal))
