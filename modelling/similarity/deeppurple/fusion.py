"""Four ways from the features and the pair's mean length to a score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.special import expit

from modelling.similarity.state import Arrays

LENGTH_LIMITS = (10, 20, 30, np.inf)
# With fewer pairs than this, a length's six weights are noise, and the next limit's serve.
_FEWEST_PAIRS = 30

Floats = NDArray[Any]


def _with_intercept(features: Floats) -> Floats:
    return np.column_stack([np.ones(len(features)), features])


def _scaled(linear: Floats, lengths: Floats, sigmoid: Floats) -> Floats:
    a6, a7, a8, a9 = sigmoid
    return np.asarray(a6 * linear + a7 * linear * expit((lengths - a8) / a9))


def fit(name: str, features: Floats, lengths: Floats, gold: Floats) -> Arrays:
    """Every fusion is a row of weights for each length, and a sigmoid that may be flat."""
    design = _with_intercept(features)
    weights = np.tile(np.linalg.lstsq(design, gold)[0], (len(LENGTH_LIMITS), 1))
    sigmoid = np.array([1.0, 0, np.median(lengths), 5])
    if name == "none":
        # B1 + M1, stretched over the scale, which leaves r and ρ as they are.
        weights[:] = [gold.min(), np.ptp(gold), 0, 0, 0, np.ptp(gold)]
    elif name == "sigmoid":
        linear = design @ weights[0]
        lowest = [-np.inf, -np.inf, -np.inf, 0.1]
        sigmoid = least_squares(
            lambda a: _scaled(linear, lengths, a) - gold, sigmoid, bounds=(lowest, np.inf)
        ).x
    elif name == "hierarchical":
        for place in reversed(range(len(LENGTH_LIMITS) - 1)):
            within = lengths <= LENGTH_LIMITS[place]
            weights[place] = (
                np.linalg.lstsq(design[within], gold[within])[0]
                if within.sum() >= _FEWEST_PAIRS
                else weights[place + 1]
            )
    return {"weights": weights, "sigmoid": sigmoid, "range": np.array([gold.min(), gold.max()])}


def predict(arrays: Arrays, features: Floats, lengths: Floats) -> list[float]:
    weights = arrays["weights"][np.searchsorted(LENGTH_LIMITS, lengths)]
    linear = (_with_intercept(features) * weights).sum(axis=1)
    return list(map(float, _scaled(linear, lengths, arrays["sigmoid"]).clip(*arrays["range"])))
