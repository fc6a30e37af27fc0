"""The default model: overlap features and a regressor. It needs no download, in any language."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Self

import numpy as np

from modelling.similarity import regressor
from modelling.similarity.features import Features
from modelling.similarity.interface import State, TextPair


class Lexical:
    _features: Features
    _arrays: regressor.Arrays

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, pairs: Sequence[TextPair], gold: Sequence[float]) -> Self:
        self._features = Features.fit(pairs)
        self._arrays = regressor.fit(
            self._features.transform(pairs), np.array(gold, float), self.seed
        )
        return self

    def predict(self, pairs: Sequence[TextPair]) -> list[float]:
        return regressor.predict(self._arrays, self._features.transform(pairs))

    def state(self) -> State:
        return asdict(self._features), self._arrays

    def restore(self, state: State) -> Self:
        self._features, self._arrays = Features(**state[0]), state[1]
        return self
