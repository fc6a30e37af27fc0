import numpy as np
import pytest

from accounts.errors import InputError
from corpus.formats import Row
from modelling.similarity import MODELS
from modelling.similarity.evaluation import evaluate, stratified_folds

ROWS = [Row(f"text {n}", f"other {n}", given_gold=n % 5) for n in range(30)]


def test_overlap_is_the_cosine_of_binary_bags():
    pairs = [("A a b", "a c d e"), ("same", "Same"), ("x", "y")]
    assert MODELS["overlap"](0).predict(pairs) == pytest.approx([8**-0.5, 1, 0])


def test_every_fold_has_the_same_spread():
    gold = np.repeat(range(5), 20)
    fold_of = stratified_folds(gold, 10, seed=3)
    assert all(sorted(gold[fold_of == f]) == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4] for f in range(10))
    assert list(fold_of) != list(stratified_folds(gold, 10, seed=4))


def test_held_out_pairs_are_never_trained_on_and_extras_never_tested():
    extra, tested = Row("extra", "data", given_gold=1), []

    class Spy:
        def __init__(self, seed):
            self.seen = set()

        def fit(self, pairs, gold):
            self.seen = set(pairs)
            return self

        def predict(self, pairs):
            assert ("extra", "data") in self.seen and not self.seen & set(pairs)
            tested.extend(pairs)
            return [2.0] * len(pairs)

    result = evaluate(Spy, ROWS, extra=[extra])
    assert sorted(tested) == sorted((row.text1, row.text2) for row in ROWS)
    assert (result["pearson"], result["spearman"], result["n"]) == (None, None, 30)
    assert "do not vary" in result["notes"][0]


def test_a_fixed_test_set():
    test = [Row("a b", "a b", given_gold=4), Row("a", "b", given_gold=0), Row("no", "gold")]
    result = evaluate(MODELS["overlap"], ROWS, test=test)
    assert (result["n"], result["pearson"]) == (2, pytest.approx(1))
    assert result["notes"] == ["Pairs left out for having no score: 1."]


def test_too_few_pairs_for_the_folds():
    with pytest.raises(InputError, match="10 folds need 10 scored pairs, but there are 3"):
        evaluate(MODELS["overlap"], ROWS[:3])
