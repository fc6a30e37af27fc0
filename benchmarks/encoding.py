"""Pairs encoded per second, beside sentence-transformers on the same network."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from corpus.formats import Row
from modelling.similarity.data import labelled


def compare(rows: list[Row], name: str) -> None:
    import torch
    from sentence_transformers import SentenceTransformer

    from modelling.similarity.neural.loading import fastest_type
    from modelling.similarity.neural.vectors import Frozen

    pairs, gold = labelled(rows)
    texts = [text for pair in pairs for text in pair]

    def theirs(precision: torch.dtype) -> Callable[[list[str]], Any]:
        return SentenceTransformer(name, device="cpu", model_kwargs={"dtype": precision}).encode

    def ours(precision: torch.dtype) -> Callable[[list[str]], Any]:
        encode = Frozen(name, precision).encode
        return lambda texts: [each.whole[0] for each in map(encode(texts).__getitem__, texts)]

    print("\n| Encoding | Pairs a second | Ratio | r of the cosine |\n" + "| --- " * 4 + "|")
    speeds = []
    for label, make, precision in (
        ("sentence-transformers as it comes", theirs, torch.float32),
        ("sentence-transformers, told the same type", theirs, fastest_type()),
        ("Nalik, held to fp32", ours, torch.float32),
        ("Nalik", ours, fastest_type()),
    ):
        encode = make(precision)
        encode(["warm", "warm up"])
        started = time.perf_counter()
        vectors = np.array(encode(texts))
        speeds.append(len(pairs) / (time.perf_counter() - started))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        r = np.corrcoef((vectors[::2] * vectors[1::2]).sum(axis=1), gold)[0, 1]
        print(
            f"| {label} | {speeds[-1]:.0f} | {speeds[-1] / speeds[0]:.2f} | {r:.4f} |", flush=True
        )
