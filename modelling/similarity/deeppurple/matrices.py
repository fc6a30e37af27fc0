"""Sparse matrices of which row holds which item, and their form in a saved model."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from modelling.similarity.state import Arrays


def incidence(rows: Iterable[Iterable[int]], columns: int) -> Any:
    held = [sorted(set(row)) for row in rows]
    indices = np.fromiter((item for row in held for item in row), np.int32)
    starts = np.cumsum([0, *map(len, held)], dtype=np.int32)
    ones = np.ones(len(indices), np.float32)
    return sparse.csr_array((ones, indices, starts), (len(held), columns))


def pack(name: str, matrix: Any) -> Arrays:
    parts = ("data", "indices", "indptr", "shape")
    return {f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in parts}


def unpack(name: str, arrays: Arrays) -> Any:
    parts = tuple(arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr"))
    matrix = sparse.csr_array(parts, tuple(arrays[f"{name}.shape"]))
    # SciPy would otherwise read past its arrays where a file is damaged.
    matrix.check_format(full_check=True)
    return matrix
