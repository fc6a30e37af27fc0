"""What every model offers. A model is made from a seed: `MODELS[name](seed)`."""

from collections.abc import Sequence
from typing import Protocol, Self

TextPair = tuple[str, str]


class Model(Protocol):
    def fit(self, pairs: Sequence[TextPair], gold: Sequence[float]) -> Self: ...

    def predict(self, pairs: Sequence[TextPair]) -> list[float]: ...
