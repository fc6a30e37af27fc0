"""Nalik: a web workbench for building semantic-similarity corpora."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

__all__ = ["evaluate", "load_model", "train"]

if TYPE_CHECKING:
    from modelling.similarity.saving import load_model
    from nalik.scorers import evaluate, train


def __getattr__(name: str) -> Any:
    # Late, so that `nalik --help` does not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module 'nalik' has no attribute '{name}'")
    module = "modelling.similarity.saving" if name == "load_model" else "nalik.scorers"
    return getattr(import_module(module), name)
