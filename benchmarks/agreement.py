"""α beside the krippendorff package, and the memory of `nalik agree` on a large file. Linux only.

python -m benchmarks.agreement
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
from numpy.typing import NDArray

from agreement.stats.alpha import Reliability
from benchmarks.site import median_milliseconds

random = np.random.default_rng(0)


def noisy_scores(pairs: int) -> NDArray[np.int_]:
    return np.clip(random.integers(0, 5, (pairs, 1)) + random.integers(-1, 2, (pairs, 5)), 0, 4)


def speed(level: Any, annotators: int, step: float = 1) -> None:
    """Each gets the scores in the shape that it takes."""
    scores = noisy_scores(200_000) * float(step)
    pairs, values = np.repeat(np.arange(len(scores)), 5), scores.ravel()
    matrix = np.full((annotators, len(scores)), np.nan)
    matrix[np.arange(len(values)) % annotators, pairs] = values
    ways = (
        lambda _: Reliability(pairs, values).alpha(level),
        lambda _: krippendorff.alpha(matrix, level_of_measurement=level),
    )
    ours, theirs = (median_milliseconds(way, range(15)) for way in ways)
    gap = abs(ways[0](0) - ways[1](0))  # type: ignore[operator]
    times = f"{ours:.1f} against {theirs:.0f} ms, {theirs / ours:.1f} times as fast"
    print(f"{level} α, {annotators} annotators, step {step}: {times}; they differ by {gap:.0e}")


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.csv")
        with path.open("w") as file:
            file.write(",".join(["pair", *(f"a{n}" for n in range(200))]) + "\n")
            for number, scores in enumerate(noisy_scores(100_000)):
                cells = dict(zip(random.permutation(200)[:5].tolist(), scores, strict=True))
                file.write(
                    f"p{number}," + ",".join(str(cells.get(n, "")) for n in range(200)) + "\n"
                )
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "nalik", "agree", path, "--json"],
            stdout=subprocess.DEVNULL,
            check=True,
        )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"100,000 pairs by 200 annotators: {peak:.0f} MB, {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    memory()
    for each in ("ordinal", "interval", "nominal"):
        speed(each, 5)
    speed("ordinal", 50)
    speed("ordinal", 5, 0.25)
    speed("ordinal", 5, 0.1)
