"""Score scales, and the project designs that Nalik ships with."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from accounts.errors import InputError

MAX_SCALE_VALUES = 101


def format_score(value: float) -> str:
    """Write a score as people do: 3 or 2.75, never 3.0."""
    return f"{value:.10g}"


def format_figure(value: float | None, places: int = 3) -> str:
    return f"{value:z.{places}f}" if isinstance(value, int | float) else "–"


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float = 1

    def __post_init__(self) -> None:
        if not all(math.isfinite(number) for number in (self.low, self.high, self.step)):
            raise InputError("A scale is made of finite numbers.")
        if self.high <= self.low or self.step <= 0:
            raise InputError("A scale needs a highest score above its lowest, and a step above 0.")
        steps = (self.high - self.low) / self.step
        if steps > MAX_SCALE_VALUES - 0.5:
            raise InputError(f"A scale has at most {MAX_SCALE_VALUES} scores; take a larger step.")
        if not math.isclose(steps, round(steps)):
            raise InputError(f"The scale {self} does not end on a whole step.")

    @cached_property
    def values(self) -> tuple[float, ...]:
        # Decimal arithmetic, so that three steps of 0.1 equal the 0.3 that a person types.
        low, step = Decimal(str(self.low)), Decimal(str(self.step))
        steps = round((self.high - self.low) / self.step)
        return tuple(float(low + step * count) for count in range(steps + 1))

    def __contains__(self, value: float) -> bool:
        return value in self.values

    def covers(self, mean: float) -> bool:
        return self.low <= mean <= self.high

    def check(self, value: float) -> None:
        if value not in self:
            raise InputError(f"{format_score(value)} is not on the scale {self}.")

    def __str__(self) -> str:
        span = f"{format_score(self.low)} to {format_score(self.high)}"
        return span if self.step == 1 else f"{span} in steps of {format_score(self.step)}"


@dataclass(frozen=True)
class Design:
    """What a project pairs, and how it scores."""

    pairings: tuple[tuple[str, str], ...]
    scale: Scale
    # Names for the whole-number scores, lowest first.
    labels: tuple[str, ...] = ()


_CROSS_LEVEL = (("phrase", "sentence"), ("sentence", "paragraph"))
_CROSS_LEVEL_LABELS = (
    "unrelated",
    "slightly related",
    "somewhat related, not similar",
    "somewhat similar",
    "very similar",
)
_STS_LABELS = (
    "different topics",
    "same topic only",
    "some details shared",
    "an important detail differs",
    "a minor detail differs",
    "same meaning",
)

PRESETS = {
    "clss": Design(_CROSS_LEVEL, Scale(0, 4), _CROSS_LEVEL_LABELS),
    "semeval": Design(_CROSS_LEVEL, Scale(0, 4, 0.25), _CROSS_LEVEL_LABELS),
    "sts": Design((("sentence", "sentence"),), Scale(0, 5), _STS_LABELS),
}
