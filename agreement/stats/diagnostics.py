"""Where disagreement comes from: which annotator, which scores, which pairs, and when."""

import heapq
from statistics import pvariance
from typing import Any

import numpy as np
import pandas as pd

from agreement.stats.alpha import Reliability
from agreement.stats.bootstrap import interval, number, resampled
from corpus.formats import Table

_DISPUTED = 10


def annotator_profiles(scores: pd.DataFrame, names: list[str], level: str) -> list[dict[str, Any]]:
    """`bias` is their distance above the others' mean; `spread` their standard deviation."""
    codes = pd.Categorical(scores["annotator"], names).codes
    pairs, values = scores["pair"].to_numpy(), scores["value"].to_numpy()
    gaps = values - scores["others"].to_numpy()
    profiles = []
    for code, name in enumerate(names):
        own = codes == code
        distinct, counts = np.unique(gaps[own & ~np.isnan(gaps)].round(9), return_counts=True)
        n = counts.sum()
        means = [block @ distinct / n for block in resampled(counts.astype(float))] if n > 1 else []
        profiles.append(
            {
                "annotator": name,
                "n": int(own.sum()),
                "mean": number(values[own].mean()) if own.any() else None,
                "spread": number(values[own].std(ddof=1)) if own.sum() > 1 else None,
                "bias": number(counts @ distinct / n) if n else None,
                "bias_ci": interval(np.concatenate(means)) if means else None,
                "alpha_without": Reliability(pairs[~own], values[~own]).alpha(level),
            }
        )
    return profiles


def confusion(table: Table, a: str, b: str) -> dict[str, Any]:
    """`counts[i][j]` pairs got `values[i]` from a and `values[j]` from b."""
    both = [(row.scores[a], row.scores[b]) for row in table.rows if {a, b} <= row.scores.keys()]
    values, codes = np.unique(np.array(both, float).reshape(-1, 2), return_inverse=True)
    counts = np.zeros((len(values), len(values)), int)
    np.add.at(counts, tuple(codes.reshape(-1, 2).T), 1)
    return {"a": a, "b": b, "values": values.tolist(), "counts": counts.tolist()}


def most_disputed(table: Table) -> list[dict[str, Any]]:
    """By the range of their scores, then the variance."""
    ranges = (
        (max(r.scores.values()) - min(r.scores.values()), -place, r)
        for place, r in enumerate(table.rows)
        if r.scores
    )
    widest = [each for each in heapq.nlargest(20 * _DISPUTED, ranges) if each[0]]
    widest.sort(key=lambda each: (-each[0], -pvariance(each[2].scores.values())))
    return [
        {"pair": row.key or str(row.line), "range": gap, "scores": row.scores}
        for gap, _, row in widest[:_DISPUTED]
    ]


def drift(scores: pd.DataFrame, by: str, level: str) -> list[dict[str, Any]]:
    """The scores of each value of the column `by`, set against the others' mean from any time."""
    scores = scores.assign(gap=scores["value"] - scores["others"])
    return [
        {
            by: group,
            "n": len(frame),
            "mean": number(frame["value"].mean()),
            "distance": number(frame["gap"].abs().mean()),
            "alpha": Reliability(frame["pair"], frame["value"]).alpha(level),
            "bias": {
                name: number(gap) for name, gap in frame.groupby("annotator")["gap"].mean().items()
            },
        }
        for group, frame in scores.groupby(by)
    ]
