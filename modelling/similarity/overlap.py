"""The word-overlap baseline of the SemEval STS tasks."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray

from modelling.similarity.alignment import word_by_word
from modelling.similarity.interface import Settings, TextPair, Watch


class Overlap:
    """The cosine of two binary bags of lower-cased whitespace tokens, from 0 to 1."""

    def __init__(self, settings: Settings, watch: Watch) -> None:
        """The baseline has no settings, and nothing to learn, save or load."""

    def fit(self, pairs: Sequence[TextPair], gold: Sequence[float]) -> Self:
        return self

    def predict(self, pairs: Sequence[TextPair]) -> list[float]:
        return [_cosine(text1, text2) for text1, text2 in pairs]

    def likeness(self, text1: str, text2: str) -> NDArray[Any]:
        return word_by_word(text1, text2, lambda a, b: a.lower() == b.lower())

    def save(self, folder: Path) -> None:
        pass

    def load(self, folder: Path) -> Self:
        return self


def _cosine(text1: str, text2: str) -> float:
    bag1, bag2 = set(text1.lower().split()), set(text2.lower().split())
    # One division under the root, so that equal cosines are equal floats and tie in rank.
    return math.sqrt(len(bag1 & bag2) ** 2 / (len(bag1) * len(bag2))) if bag1 and bag2 else 0.0
