import random

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from accounts.errors import InputError
from corpus.formats import Row
from modelling.similarity import MODELS, regressor
from modelling.similarity.evaluation import evaluate, labelled, stratified_folds
from modelling.similarity.saving import load_model, train_and_save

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


def graded(count, seed):
    """Made-up words, of which the longer text repeats as many as the score says."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        words = ["".join(chance.choices("abcdefghijk", k=6)) for _ in range(14)]
        score = number % 5
        rows.append(Row(" ".join(words[:4]), " ".join(words[4 - score :]), given_gold=score))
    return rows


@pytest.mark.parametrize("name", MODELS)
def test_every_model_conforms(name, tmp_path):
    train, (pairs, gold) = graded(60, 1), labelled(graded(20, 2))
    pairs += [("", ""), ("?", "東京"), ("a" * 5000, "Ђ 1")]
    predicted = MODELS[name](7).fit(*labelled(train)).predict(pairs)
    assert np.isfinite(predicted).all() and np.corrcoef(predicted[:20], gold)[0, 1] > 0.9

    train_and_save(name, train, tmp_path, seed=7)
    loaded = load_model(tmp_path)
    assert loaded.predict(pairs) == predicted
    assert loaded.predict(pairs[3:4]) == pytest.approx(predicted[3:4])
    assert loaded.predict([]) == []


def test_shuffled_gold_shows_that_nothing_leaks():
    rows = graded(300, 3)
    for row, gold in zip(rows, np.random.default_rng(0).permutation(300) % 5, strict=True):
        row.given_gold = float(gold)
    assert abs(evaluate(MODELS["lexical"], rows, folds=5)["pearson"]) < 0.15


def test_the_arrays_predict_what_scikit_learn_does():
    chance = np.random.default_rng(0)
    features, new = chance.normal(size=(2, 80, 6))
    gold = features[:, 0] + chance.normal(size=80)
    scaler = StandardScaler().fit(features)
    svr = TransformedTargetRegressor(SVR(epsilon=0.2, gamma=0.05), transformer=StandardScaler())
    trees = ExtraTreesRegressor(150, min_samples_leaf=3, max_features=0.3, random_state=1)
    by_vectors = svr.fit(scaler.transform(features), gold).predict(scaler.transform(new))
    expected = (by_vectors + trees.fit(features, gold).predict(new)) / 2
    assert regressor.predict(regressor.fit(features, gold, 1), new) == pytest.approx(
        expected, abs=1e-3
    )


def test_constant_gold_gives_that_constant():
    assert MODELS["lexical"](0).fit([("a", "b"), ("c", "c")], [2, 2]).predict([("a", "a")]) == [2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("arrays.npz", "cut", "damaged"),
        ("values.json", "{}", "damaged"),
        ("model.json", '{"format": 99}', "newer"),
    ],
)
def test_a_model_that_cannot_be_loaded_says_why(tmp_path, name, content, message):
    train_and_save("lexical", graded(10, 1), tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path)
