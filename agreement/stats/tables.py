"""An agreement object laid out the way papers print it."""

from statistics import fmean
from typing import Any

RELIABLE = 0.8
TENTATIVE = 0.667


def averages(comparisons: list[dict[str, Any]]) -> dict[str, float | None]:
    """The mean of each coefficient, over the annotators for whom it is defined."""
    means: dict[str, float | None] = {}
    for name in ("pearson", "spearman", "alpha"):
        defined = [row[name] for row in comparisons if row[name] is not None]
        means[name] = fmean(defined) if defined else None
    return means


def matrix(report: dict[str, Any]) -> list[dict[str, Any]]:
    """A row per annotator: r and ρ go above the diagonal, and α below it."""
    names = [row["annotator"] for row in report["versus_others"]]
    found = {(row["a"], row["b"]): row for row in report["pairwise"]}
    return [
        {
            "annotator": a,
            "cells": [{"above": found.get((a, b)), "below": found.get((b, a))} for b in names],
        }
        for a in names
    ]
