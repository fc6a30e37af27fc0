"""Cross-validation with sorted stratification, or a fixed test set."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from accounts.errors import InputError
from accounts.wording import gettext as _
from agreement.stats.correlation import pearson, spearman, why_undefined
from corpus.formats import Row
from modelling.similarity.interface import Model, TextPair


def stratified_folds(gold: Sequence[float], folds: int, seed: int) -> NDArray[np.int_]:
    """Each pair's fold. Pairs are sorted by gold, and each run of `folds` is dealt at random."""
    random = np.random.default_rng(seed)
    order = np.lexsort((random.random(len(gold)), np.asarray(gold)))
    dealt = [random.permutation(folds) for _turn in range(0, len(gold), folds)]
    fold_of = np.empty(len(gold), int)
    fold_of[order] = np.concatenate(dealt)[: len(gold)]
    return fold_of


def check_enough(scored: int, folds: int) -> None:
    if scored < folds:
        raise InputError(
            _("{folds} folds need {folds} scored pairs, but there are {scored}.").format(
                folds=folds, scored=scored
            )
        )


def evaluate(
    make_model: Callable[[int], Model],
    rows: Sequence[Row],
    *,
    extra: Sequence[Row] = (),
    test: Sequence[Row] = (),
    folds: int = 10,
    seeds: int = 1,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """r and ρ over the pooled folds, or over `test`, averaged over seeds.

    `extra` joins the training data only. Pairs with no gold are left out, and a note says so.
    """
    pairs, gold = labelled(rows)
    extra_pairs, extra_gold = labelled(extra)
    test_pairs, test_gold = labelled(test) if test else (pairs, gold)
    if not gold or not test_gold:
        raise InputError(_("No pair has a score, so there is nothing to compare a model with."))
    if not test:
        check_enough(len(gold), folds)

    runs = []
    for seed in range(seeds):
        if test:
            splits = [(np.arange(len(pairs)), np.arange(len(test_pairs)))]
        else:
            fold_of = stratified_folds(gold, folds, seed)
            held = [fold_of == fold for fold in range(folds)]
            splits = [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in held]
        predicted = np.empty(len(test_pairs))
        for done, (train, held_out) in enumerate(splits, 1):
            model = make_model(seed).fit(
                [pairs[i] for i in train] + extra_pairs, [gold[i] for i in train] + extra_gold
            )
            predicted[held_out] = model.predict([test_pairs[i] for i in held_out])
            on_progress(seed * len(splits) + done, seeds * len(splits))
        runs.append(predicted)

    left_out = sum(row.gold is None for row in (*rows, *extra, *test))
    notes = (
        [_("Pairs left out for having no score: {left_out}.").format(left_out=left_out)]
        if left_out
        else []
    )
    if reason := next(filter(None, (why_undefined(run, test_gold) for run in runs)), None):
        cause = (
            reason if len(test_gold) < 2 else _("the predictions or the gold scores do not vary")
        )
        notes.append(_("r and ρ are undefined: {cause}.").format(cause=cause))
    return {
        "pearson": _mean([pearson(run, test_gold) for run in runs]),
        "spearman": _mean([spearman(run, test_gold) for run in runs]),
        "n": len(test_gold),
        "notes": notes,
    }


def texts_of(row: Row) -> TextPair:
    if not row.text1:
        raise row.error(_("a model needs the texts, and this file holds only scores."))
    return row.text1, row.text2


def labelled(rows: Sequence[Row]) -> tuple[list[TextPair], list[float]]:
    pairs, gold = [], []
    for row in rows:
        texts = texts_of(row)
        if (score := row.gold) is not None:
            pairs.append(texts)
            gold.append(score)
    return pairs, gold


def _mean(values: list[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if len(defined) == len(values) else None
