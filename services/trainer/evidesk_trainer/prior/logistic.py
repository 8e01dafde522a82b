"""Logistic regression with an offset and fixed signs, neither of which scikit-learn has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from evidesk.models.scout.context import Signal, Signals
from evidesk.models.scout.parameters import Linear, term

RISING, FALLING, FREE = (0, None), (None, 0), (None, None)
Signs = Mapping[str, tuple[int | None, int | None]]


@dataclass(frozen=True)
class Rows:
    signals: Signals
    gold: NDArray[np.bool_]
    weight: float = 1
    offset: Signal | None = None
    """Logits that the fit only adds to. It then has no bias, so that no signal means no change."""


def fit_logistic(parts: Sequence[Rows], signs: Signs, penalty: float) -> Linear:
    table = np.column_stack([np.concatenate([term(name, part.signals) for part in parts]) for name in signs])
    gold = np.concatenate([part.gold for part in parts])
    weights = np.concatenate([np.full(len(part.gold), part.weight) for part in parts])
    offsets = [part.offset for part in parts if part.offset is not None]
    offset = np.concatenate(offsets) if offsets else 0
    centre = np.zeros(len(signs)) if offsets else table.mean(axis=0)
    scale = np.maximum(table.std(axis=0), 1e-6)
    table = np.column_stack([(table - centre) / scale, np.ones(len(gold))])
    penalties = np.append(np.full(len(signs), penalty), 0)

    def loss(coefficients: Signal) -> tuple[float, Signal]:
        logits = offset + table @ coefficients
        value = weights @ (np.logaddexp(0, logits) - gold * logits) + penalties @ coefficients**2 / 2
        return value, table.T @ (weights * (expit(logits) - gold)) + penalties * coefficients

    bounds = [*signs.values(), (0, 0) if offsets else FREE]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    slopes = found[:-1] / scale
    return Linear(
        bias=round(found[-1] - slopes @ centre, 4),
        weights=dict(zip(signs, slopes.round(4).tolist(), strict=True)),
    )
