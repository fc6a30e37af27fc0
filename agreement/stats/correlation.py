"""Pearson's r and Spearman's ρ, as None where they are undefined."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

TOO_FEW = "there are fewer than two pairs to compare"
NO_VARIATION = "the scores on one side do not vary"


def why_undefined(first: ArrayLike, second: ArrayLike) -> str | None:
    if np.size(first) < 2:
        return TOO_FEW
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return NO_VARIATION
    return None


def pearson(first: ArrayLike, second: ArrayLike) -> float | None:
    if why_undefined(first, second):
        return None
    return float(np.corrcoef(np.asarray(first, float), np.asarray(second, float))[0, 1])


def spearman(first: ArrayLike, second: ArrayLike) -> float | None:
    return pearson(rankdata(first), rankdata(second))
