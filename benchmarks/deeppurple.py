"""DeepPurple's four tables on SemEval-2012. Each cell is ours, then the paper's in brackets."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from corpus.formats import Row
from modelling.similarity.data import labelled, read_rows
from modelling.similarity.deeppurple.features import features
from modelling.similarity.deeppurple.model import DeepPurple
from modelling.similarity.deeppurple.wordnet import noun_senses, synsets
from modelling.similarity.deeppurple.words import content_words
from modelling.similarity.evaluation import Protocol, evaluate
from modelling.similarity.interface import Settings

SETS = ("MSRpar", "MSRvid", "SMTeuroparl", "surprise.OnWN", "surprise.SMTnews")
# By set, then all joined.
HIT_RATES = ("62 67 49 57", "40 39 37 34", "32 36 30 33", "26 25 24 28")
NOUNS = {
    "none": "54 60 39 58",
    "wordnet": "56 64 41 58",
    "pmi": "56 63 39 59",
    "ialpha": "57 64 40 58",
}
FUSIONS = {
    ("none", "ialpha"): "57 64 40 58",
    ("linear", "none"): "62 72 47 66",
    ("sigmoid", "none"): "64 73 42 73",
    ("hierarchical", "none"): "64 74 48 73",
    ("linear", "ialpha"): "64 73 47 66",
    ("sigmoid", "ialpha"): "65 74 42 74",
    ("hierarchical", "ialpha"): "65 74 48 73",
}
TESTS = {
    "none": "50 71 44 49 24 49",
    "sigmoid": "60 76 26 60 34 55",
    "hierarchical": "60 77 43 65 37 62",
}


def semeval(data: Path, part: str) -> list[Row]:
    folder, names = data / "semeval2012-sts" / part, SETS if part == "test" else SETS[:3]
    return read_rows([folder / f"STS.input.{name}.txt" for name in names], [])


def _heading(title: str, sets: Sequence[str]) -> None:
    print(f"\n| {title} | {' | '.join(sets)} | joined |\n" + "| --- " * (len(sets) + 2) + "|")


def _line(label: str, rows: list[Row], scores: Any, paper: str) -> None:
    gold, sources = np.array(labelled(rows)[1]), np.array([row.source for row in rows])
    parts = [*(sources == name for name in dict.fromkeys(sources)), sources != ""]
    ours = (np.corrcoef(scores[part], gold[part])[0, 1] for part in parts)
    cells = (
        f"{r:.2f} (.{theirs})".lstrip("0") for r, theirs in zip(ours, paper.split(), strict=True)
    )
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def print_tables(data: Path, wordnet: str) -> None:
    train, test = semeval(data, "train"), semeval(data, "test")
    # WordNet's glosses stand in for the authors' web snippets, which are not public.
    settings = Settings(wordnet=wordnet, snippets=tuple(each.gloss for each in synsets(wordnet)))
    pairs, gold = labelled(train)

    def fitted(similarity: str) -> DeepPurple:
        chosen = replace(settings, word_similarity=similarity)
        return DeepPurple(chosen, lambda share: None).fit(pairs, gold)

    _heading("Table 1: hit rates", SETS[:3])
    rates = fitted("none").describe(pairs)[0]
    for number, paper in enumerate(HIT_RATES):
        _line(f"B{number + 1}", train, rates[:, number], paper)

    _heading("Table 2: B1 + M1 over nouns", SETS[:3])
    known = noun_senses(wordnet)
    nouns = [[[w for w in content_words(t, "en") if w.lemma in known] for t in p] for p in pairs]
    for similarity, paper in NOUNS.items():
        words = fitted(similarity).words
        found = np.array([features(first, second, words) for first, second in nouns])
        _line(similarity, train, found[:, 0] + found[:, 4], paper)

    _heading("Table 3: ten folds", SETS[:3])
    for (fusion, similarity), paper in FUSIONS.items():
        chosen = replace(settings, fusion=fusion, word_similarity=similarity)
        scores = evaluate("deeppurple", chosen, Protocol(train)).runs[0]
        _line(f"{fusion}, {'without M1' if similarity == 'none' else 'Iα'}", train, scores, paper)

    _heading("Table 4: the tests", SETS)
    for fusion, paper in TESTS.items():
        chosen = replace(settings, fusion=fusion)
        _line(
            fusion, test, evaluate("deeppurple", chosen, Protocol(train, test=test)).runs[0], paper
        )
