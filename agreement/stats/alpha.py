"""Krippendorff's α in closed form, in memory that grows only with the number of scores.

α = 1 − observed / expected disagreement. At the interval level both are sums of squares, and
the ordinal level is the interval level on mid-ranks, so no table of distances is needed.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from accounts.wording import gettext_noop

LEVELS = (gettext_noop("nominal"), gettext_noop("ordinal"), gettext_noop("interval"))
RESAMPLES = 1000

Floats = NDArray[np.float64]


class Reliability:
    """The scores that α can use: those of pairs that have at least two."""

    def __init__(self, pairs: ArrayLike, values: ArrayLike) -> None:
        _, pair_index, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
        usable = sizes[pair_index] > 1
        self.values, value_index = np.unique(np.asarray(values, float)[usable], return_inverse=True)
        counts = sparse.csr_array(
            (np.ones(len(value_index)), (pair_index[usable], value_index)),
            shape=(len(sizes), len(self.values)),
        )[sizes > 1]
        self.pairs: int = counts.shape[0]
        self._counts, self._weights = _distinct_rows(counts)
        self._sizes = self._counts.sum(axis=1)

    def alpha(self, level: str) -> float | None:
        """None where no pair has two scores, or the scores do not vary."""
        return self._alpha(level, self._weights)

    def interval(self, level: str, seed: int = 0) -> tuple[float, float] | None:
        """The 95% percentile interval from resampling pairs."""
        if self.pairs < 2 or self.alpha(level) is None:
            return None
        random = np.random.default_rng(seed)
        shares = self._weights / self.pairs
        draws = (random.multinomial(self.pairs, shares).astype(float) for _ in range(RESAMPLES))
        alphas = [alpha for draw in draws if (alpha := self._alpha(level, draw)) is not None]
        low, high = np.percentile(alphas, [2.5, 97.5])
        return float(low), float(high)

    def _alpha(self, level: str, weights: Floats) -> float | None:
        if level not in LEVELS:
            raise ValueError(f"The level must be one of {', '.join(LEVELS)}.")
        totals = weights @ self._counts
        if np.count_nonzero(totals) < 2:
            return None
        n = totals.sum()
        if level == "nominal":
            within = self._sizes**2 - self._counts.power(2).sum(axis=1)
            overall = n**2 - totals @ totals
        else:
            points = np.cumsum(totals) - totals / 2 if level == "ordinal" else self.values
            points = points - totals @ points / n
            within = self._sizes * (self._counts @ points**2) - (self._counts @ points) ** 2
            overall = n * (totals @ points**2)
        observed = weights @ (np.maximum(within, 0) / (self._sizes - 1))
        return float(1 - observed * (n - 1) / overall)


def _distinct_rows(counts: sparse.csr_array) -> tuple[sparse.csr_array, Floats]:
    """Each pattern of scores once, with how many pairs have it.

    Five annotators on five scores make at most 126 patterns, so resampling costs the same for
    any corpus. The patterns are ordered by a 64-bit hash, whatever the order of the pairs.
    """
    salts = np.random.default_rng(0).integers(2**64, size=counts.shape[1], dtype=np.uint64)
    hashes = counts.astype(np.uint64) @ salts
    _, first, repeats = np.unique(hashes, return_index=True, return_counts=True)
    return counts[first], repeats.astype(float)


def alpha_of_two(first: Floats, second: Floats, level: str) -> float | None:
    pairs = np.tile(np.arange(len(first)), 2)
    return Reliability(pairs, np.concatenate([first, second])).alpha(level)
