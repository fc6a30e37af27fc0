"""r, ρ, α and weighted κ between two series of scores, with their intervals.

Each is written for weighted (first, second) combinations, so one matrix product serves a
thousand resamples.
"""

from typing import Any

import numpy as np
from scipy import sparse

from agreement.stats.bootstrap import Floats, interval, number, resampled

COEFFICIENTS = ("pearson", "spearman", "alpha", "kappa")


class _Combinations:
    def __init__(self, first: Floats, second: Floats) -> None:
        values, codes = np.unique(np.concatenate([first, second]), return_inverse=True)
        cells, counts = np.unique(
            codes[: len(first)] * len(values) + codes[len(first) :], return_counts=True
        )
        self.counts, self.n = counts.astype(float), len(first)
        self.values = values - values.mean()
        self.codes = np.divmod(cells, len(values))
        # Which value each combination has on either side.
        rows, shape = np.arange(len(cells)), (len(cells), len(values))
        self.sides: list[Any] = [
            np.eye(len(values))[side]
            if len(values) <= 64
            else sparse.csr_array((np.ones(len(cells)), (rows, side)), shape)
            for side in self.codes
        ]

    def coefficients(self, weights: Floats, level: str) -> dict[str, Floats]:
        """A row of `weights` is one sample. Undefined results are NaN."""
        totals = [weights @ side for side in self.sides]
        both = totals[0] + totals[1]
        varies = [np.count_nonzero(each, axis=1) > 1 for each in (*totals, both)]
        values = np.broadcast_to(self.values, both.shape)
        squared_gaps = weights @ (self.values[self.codes[0]] - self.values[self.codes[1]]) ** 2
        means = [each @ self.values / self.n for each in totals]
        by_chance = both @ self.values**2 - 2 * self.n * means[0] * means[1]
        with np.errstate(divide="ignore", invalid="ignore"):
            pearson = self._correlation(weights, totals, [values, values])
            spearman = self._correlation(weights, totals, [midranks(each) for each in totals])
            alpha = self._alpha(weights, both, values, level)
            kappa = 1 - squared_gaps / by_chance
        return {
            "pearson": np.where(varies[0] & varies[1], pearson, np.nan),
            "spearman": np.where(varies[0] & varies[1], spearman, np.nan),
            "alpha": np.where(varies[2], alpha, np.nan),
            "kappa": np.where(varies[2], kappa, np.nan),
        }

    def _correlation(self, weights: Floats, totals: list[Floats], points: list[Floats]) -> Floats:
        x, y = (_centred(each, total) for each, total in zip(points, totals, strict=True))
        covariance = _sum(weights, x[:, self.codes[0]] * y[:, self.codes[1]])
        return np.clip(covariance / np.sqrt(_sum(totals[0], x * x) * _sum(totals[1], y * y)), -1, 1)

    def _alpha(self, weights: Floats, both: Floats, values: Floats, level: str) -> Floats:
        scores = 2 * self.n
        if level == "nominal":
            observed = 2 * weights @ (self.codes[0] != self.codes[1])
            return 1 - observed * (scores - 1) / (scores**2 - _sum(both, both))
        points = _centred(midranks(both) if level == "ordinal" else values, both)
        observed = _sum(weights, (points[:, self.codes[0]] - points[:, self.codes[1]]) ** 2)
        return 1 - observed * (scores - 1) / (scores * _sum(both, points * points))


def _sum(weights: Floats, terms: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", weights, terms))


def midranks(totals: Floats) -> Floats:
    return np.cumsum(totals, axis=1) - totals / 2


def _centred(points: Floats, totals: Floats) -> Floats:
    return np.asarray(points - (_sum(totals, points) / totals.sum(axis=1))[:, None])


def compare(first: Floats, second: Floats, level: str) -> dict[str, Any]:
    """n, each coefficient, and its interval under NAME_ci."""
    result: dict[str, Any] = {"n": len(first)}
    result |= dict.fromkeys(key for name in COEFFICIENTS for key in (name, f"{name}_ci"))
    if not len(first):
        return result
    combinations = _Combinations(first, second)
    for name, (value,) in combinations.coefficients(combinations.counts[None], level).items():
        result[name] = number(value)
    if len(first) > 1:
        blocks = [combinations.coefficients(each, level) for each in resampled(combinations.counts)]
        for name in COEFFICIENTS:
            result[f"{name}_ci"] = interval(np.concatenate([block[name] for block in blocks]))
    return result
