"""What holds for every model."""

import json
import shutil
import sys

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import nalik
from modelling.similarity import MODELS, regressor
from modelling.similarity.data import labelled
from modelling.similarity.evaluation import Protocol, evaluate
from modelling.similarity.interface import Settings
from modelling.similarity.saving import load_model, train
from modelling.similarity.summary import summarise
from nalik_base.errors import InputError
from tests.support.data import SMALL_ENCODER, as_stsanno, graded, needs_neural

EVERY_MODEL = [
    pytest.param(name, marks=[needs_neural] if kind.is_neural else [])
    for name, kind in MODELS.items()
]
LEARNING = [each for each in EVERY_MODEL if MODELS[each.values[0]].is_on_scale]
SETTINGS = Settings(seed=7, encoder=SMALL_ENCODER, epochs=4)


def test_overlap_is_the_cosine_of_binary_bags():
    pairs = [("A a b", "a c d e"), ("same", "Same"), ("x", "y")]
    assert MODELS["overlap"](Settings()).predict(pairs) == pytest.approx([8**-0.5, 1, 0])


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_every_model_conforms(name, tmp_path):
    pairs, gold = labelled(graded(20, 2))
    pairs += [("", ""), ("?", "東京"), ("a" * 5000, "Ђ 1"), ("word " * 900, "other " * 900)]
    scorer = train(name, SETTINGS, graded(320, 1))
    predicted = scorer.predict(pairs)
    assert all(type(score) is float and MODELS[name].lowest <= score <= 4 for score in predicted)
    assert np.corrcoef(predicted[:20], gold)[0, 1] > (0.8 if MODELS[name].is_on_scale else 0.7)

    scorer.save(tmp_path / "model")
    assert not {path.suffix for path in tmp_path.rglob("*")} & {".pkl", ".bin", ".pt"}
    loaded = load_model(shutil.make_archive(str(tmp_path / "model"), "zip", tmp_path / "model"))
    assert loaded.predict(pairs) == predicted
    assert loaded.score(*pairs[3]) == pytest.approx(predicted[3], abs=1e-4)
    assert loaded.predict([]) == []
    assert loaded.description["data"]["pairs"] == 320 and "nalik" in loaded.description["versions"]

    links = loaded.align("bridge opens", "Traffic crossed a bridge")
    assert ((0, 6), (18, 24)) in [(link.first, link.second) for link in links]
    assert all(0 < link.strength <= 1 for pair in pairs[-4:] for link in loaded.align(*pair))


@pytest.mark.parametrize("name", LEARNING)
def test_shuffled_gold_shows_that_nothing_leaks(name):
    rows = graded(240, 3)
    for row, gold in zip(rows, np.random.default_rng(0).permutation(240) % 5, strict=True):
        row.given_gold = float(gold)
    settings = Settings(encoder=SMALL_ENCODER, epochs=1)
    assert abs(summarise(evaluate(name, settings, Protocol(rows, folds=3)))["pearson"]) < 0.17


@pytest.mark.parametrize("name", LEARNING)
def test_constant_gold_gives_that_constant(name):
    assert MODELS[name](SETTINGS).fit([("a", "b"), ("c", "c")], [2, 2]).predict([("a", "a")]) == [2]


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


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("arrays.npz", lambda content: content[:100], "damaged"),
        ("values.json", lambda content: b"{}", "damaged"),
        ("model.json", lambda content: b'{"format": 99}', "newer"),
        (
            "model.json",
            lambda content: json.dumps(json.loads(content) | {"probes": [9, 9]}).encode(),
            "no longer gives the scores",
        ),
    ],
)
def test_a_model_that_cannot_be_loaded_says_why(tmp_path, name, change, message):
    train("lexical", Settings(), graded(10, 1)).save(tmp_path)
    (tmp_path / name).write_bytes(change((tmp_path / name).read_bytes()))
    with pytest.raises(InputError, match=message):
        load_model(tmp_path)


def test_from_python(file, tmp_path):
    path = file(as_stsanno(graded(50, 0)))
    nalik.train(path).save(tmp_path / "scorer")
    scorer = nalik.load_model(tmp_path / "scorer")
    assert scorer.score("one two three four", "one two three four five") > scorer.score("a", "b")
    result = nalik.evaluate(path, model="deeppurple", folds=2, against="overlap")
    gap = result["pearson"] - result["against"]["pearson"]
    assert result["against"]["difference"]["pearson"] == pytest.approx(gap)


@pytest.mark.parametrize("name", ["encoder", "finetune", "cosine"])
def test_without_the_neural_extra(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install "\.\[neural\]"'):
        train(name, Settings(), graded(10, 0))


def test_best_is_lexical_where_no_network_can_run(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    (path := tmp_path / "pairs.txt").write_text(as_stsanno(graded(20, 0)))
    result = nalik.evaluate(path, model="best", folds=2, against="lexical")
    assert (result["model"], result["pearson"]) == ("lexical", result["against"]["pearson"])
    saved = nalik.train(path, model="best").description
    assert saved["model"] == "lexical"
    for notes in (result["notes"], saved["notes"]):
        assert any("in the place of best" in each and "neural extra" in each for each in notes)
    with pytest.raises(nalik.InputError, match="neural extra"):
        nalik.train(path, model="best", encoder="mbert")
