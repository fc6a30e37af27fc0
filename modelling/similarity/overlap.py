"""The word-overlap baseline of the SemEval STS tasks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from modelling.similarity.interface import State, TextPair


@dataclass
class Overlap:
    """The cosine of two binary bags of lower-cased whitespace tokens, from 0 to 1."""

    seed: int = 0

    def fit(self, pairs: Sequence[TextPair], gold: Sequence[float]) -> Self:
        """The baseline has no parameters to learn."""
        return self

    def predict(self, pairs: Sequence[TextPair]) -> list[float]:
        return [_cosine(text1, text2) for text1, text2 in pairs]

    def state(self) -> State:
        return {}, {}

    def restore(self, state: State) -> Self:
        return self


def _cosine(text1: str, text2: str) -> float:
    bag1, bag2 = set(text1.lower().split()), set(text2.lower().split())
    # One division under the root, so that equal cosines are equal floats and tie in rank.
    return math.sqrt(len(bag1 & bag2) ** 2 / (len(bag1) * len(bag2))) if bag1 and bag2 else 0.0
