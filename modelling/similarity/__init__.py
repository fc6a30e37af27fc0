"""Similarity models and the protocol that evaluates them. No Django here."""

from collections.abc import Callable

from modelling.similarity.interface import Model
from modelling.similarity.overlap import Overlap

MODELS: dict[str, Callable[[int], Model]] = {"overlap": Overlap}
