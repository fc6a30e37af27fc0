"""ICC(2,k): the reliability of the mean score, with pairs and annotators both random.

The variance components come from Henderson's first method. On complete data that is the usual
two-way ANOVA, and it also holds when each pair has annotators of its own.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.stats.bootstrap import Floats, interval, number, resampled


def gold_reliability(scores: pd.DataFrame) -> dict[str, Any]:
    """Over the pairs with two scores or more. `ceiling` is the r that a perfect model can reach."""
    scores = scores[scores["others"].notna()]
    result = dict.fromkeys(["icc", "icc_ci", "k", "ceiling", "ceiling_ci"])
    if scores["pair"].nunique() < 2 or scores["value"].nunique() < 2:
        return result
    cells = pd.factorize(scores["pair"])[0], pd.factorize(scores["annotator"], sort=True)[0]
    values = (scores["value"] - scores["value"].mean()).to_numpy()
    given = sparse.csr_array((np.ones(len(values)), cells))
    placed = sparse.csr_array((values, cells))
    # In an order of their own, so that shuffling a file's rows leaves the interval as it is.
    salts = np.random.default_rng(0).random((2, given.shape[1]))
    order = np.argsort((given @ salts[0] + placed @ salts[1]).round(9), kind="stable")
    given, placed = given[order], placed[order]
    once = np.ones(given.shape[0])
    (icc,) = _icc(given, placed, once[None])
    if number(icc) is None:
        return result
    bounds = interval(np.concatenate([_icc(given, placed, each) for each in resampled(once)]))
    return result | {
        "icc": float(icc),
        "icc_ci": bounds,
        "k": float(1 / np.mean(1 / given.sum(axis=1))),
        "ceiling": float(np.sqrt(icc)) if icc >= 0 else None,
        "ceiling_ci": [float(np.sqrt(max(bound, 0))) for bound in bounds]
        if bounds and icc >= 0
        else None,
    }


def _icc(given: sparse.csr_array, placed: sparse.csr_array, weights: Floats) -> Floats:
    sizes, sums = given.sum(axis=1), placed.sum(axis=1)
    loads, totals = weights @ given, weights @ placed
    n, pairs, annotators = weights @ sizes, weights.sum(axis=1), np.count_nonzero(loads, axis=1)
    mean_term = totals.sum(axis=1) ** 2 / n
    total = weights @ (placed * placed).sum(axis=1) - mean_term
    by_pair = weights @ (sums**2 / sizes) - mean_term
    by_annotator = (totals**2 / np.maximum(loads, 1)).sum(axis=1) - mean_term
    pair_term, load_term = weights @ sizes**2 / n, (loads**2).sum(axis=1) / n
    # The expected sums of squares, as multiples of the pair, annotator and error variances.
    expected = np.array(
        [
            [n - pair_term, pairs - load_term, pairs - 1],
            [annotators - pair_term, n - load_term, annotators - 1],
            [n - pair_term, n - load_term, n - 1],
        ]
    ).transpose(2, 0, 1)
    observed = np.array([by_pair, by_annotator, total]).T[..., None]
    pair, annotator, error = (np.linalg.pinv(expected) @ observed)[..., 0].T
    of_mean = pair + (annotator + error) * (weights @ (1 / sizes)) / pairs
    return np.divide(pair, of_mean, out=np.full(len(pair), np.nan), where=of_mean > 1e-12)
