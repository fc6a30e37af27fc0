"""What every model offers. A model is made from a seed: `MODELS[name](seed)`."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

TextPair = tuple[str, str]
# All that a model has learned: what JSON can hold, and named arrays.
State = tuple[dict[str, Any], dict[str, Any]]


class Model(Protocol):
    def fit(self, pairs: Sequence[TextPair], gold: Sequence[float]) -> Self: ...

    def predict(self, pairs: Sequence[TextPair]) -> list[float]: ...

    def state(self) -> State: ...

    def restore(self, state: State) -> Self: ...
