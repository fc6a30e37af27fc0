"""What a model has learned, as JSON and plain arrays. Neither can hold code."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def write_state(folder: Path, values: dict[str, Any], arrays: Arrays) -> None:
    np.savez_compressed(folder / "arrays.npz", allow_pickle=False, **arrays)
    (folder / "values.json").write_text(json.dumps(values, sort_keys=True))


def read_state(folder: Path) -> tuple[dict[str, Any], Arrays]:
    with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
        return json.loads((folder / "values.json").read_bytes()), dict(arrays)
