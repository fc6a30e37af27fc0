"""Similarity models and the protocol that evaluates them. No Django here."""

from collections.abc import Callable

from modelling.similarity.interface import Model
from modelling.similarity.overlap import Overlap


def _lexical(seed: int) -> Model:
    # Late, so that listing the models does not load scikit-learn.
    from modelling.similarity.lexical import Lexical

    return Lexical(seed)


MODELS: dict[str, Callable[[int], Model]] = {"lexical": _lexical, "overlap": Overlap}
