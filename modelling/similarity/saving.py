"""A trained model as a folder: JSON and plain arrays, with no pickle."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np

from accounts.errors import InputError
from corpus.formats import Row
from modelling.similarity import MODELS
from modelling.similarity.evaluation import labelled
from modelling.similarity.interface import Model

FORMAT = 1


def train_and_save(name: str, rows: Sequence[Row], folder: Path, seed: int = 0) -> int:
    """Returns how many pairs had a gold score to learn from."""
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty, and a model is never written over.")
    pairs, gold = labelled(rows)
    if len(pairs) < 2:
        raise InputError("Training needs at least two pairs with a score.")
    values, arrays = MODELS[name](seed).fit(pairs, gold).state()
    description = {
        "format": FORMAT,
        "model": name,
        "seed": seed,
        "data": {
            "files": sorted({row.source for row in rows}),
            "pairs": len(pairs),
            "sha256": hashlib.sha256(json.dumps([pairs, gold]).encode()).hexdigest(),
        },
        "versions": {each: version(each) for each in ("nalik", "numpy", "scikit-learn")},
    }
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / "arrays.npz", allow_pickle=False, **arrays)
    (folder / "values.json").write_text(json.dumps(values, sort_keys=True))
    # Last, so that a folder whose writing was cut short is not taken for a model.
    (folder / "model.json").write_text(json.dumps(description, indent=1))
    return len(pairs)


def load_model(folder: str | Path) -> Model:
    folder = Path(folder)
    try:
        description = json.loads((folder / "model.json").read_bytes())
        if description["format"] > FORMAT or description["model"] not in MODELS:
            raise InputError(f"{folder} was saved by a newer Nalik. Upgrade to load it.")
        with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
            state = json.loads((folder / "values.json").read_bytes()), dict(arrays)
        model = MODELS[description["model"]](description["seed"]).restore(state)
        model.predict([("a", "b")])
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{folder} is not a saved model, or is damaged.") from None
    return model
