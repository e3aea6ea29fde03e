"""Trees, forests and boosting against scikit-learn and exhaustive searches. Models wrote these tests."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal
from sklearn import ensemble, metrics, model_selection, tree

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.core import parallel
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.trees import binning, shards
from tests.library.support import (
    BENIGN,
    CANCER,
    CULTIVAR,
    DIABETES,
    DIGIT,
    DIGITS,
    IRIS,
    NAN,
    PROGRESS,
    RELEASED,
    SPECIES,
    WINE,
    binned,
    close,
    rng,
    row,
)
from tests.support import dense

CLASSES, RESPONSE = 2, 1
EXHAUSTIVE = {"max_features": 1.0, "min_leaf": 1, "min_split": 2}


def types(X, kind):
    return row(*[1] * X.shape[1], kind)


def tree_predictions(X, y, kind, on=None, **options):
    M = lib.decisionTree(X, y, types(X, kind), **options)
    return dense(lib.decisionTreePredict(X=X if on is None else on, ctypes=types(X, kind), M=M)).ravel()


def forest_predictions(X, y, kind, on=None, **options):
    M = lib.randomForest(X, y, types(X, kind), **{"seed": 1} | options)
    return dense(lib.randomForestPredict(X=X if on is None else on, ctypes=types(X, kind), M=M)).ravel()


def boosted_predictions(X, y, on=None, rate=0.3, **options):
    predict = lib.xgboostPredictClassification if options.get("sml_type") == 2 else lib.xgboostPredictRegression
    return predict(X if on is None else on, lib.xgboost(X, y, learning_rate=rate, **options), rate).ravel()


def sample(rows, features=5, values=200, seed=0):
    """Features that single precision holds, as scikit-learn needs, and a response."""
    random = rng(seed)
    X = random.integers(values, size=(rows, features)) / 4 - values // 16
    Z = X / X.std(0)
    return X, Z[:, 0] * Z[:, 1] + np.sin(3 * Z[:, 2]) + random.normal(size=rows)


def classes_of(y, count):
    return np.searchsorted(np.quantile(y, np.arange(1, count) / count), y) * 1.0


def walk(heap, x):
    node = 1
    while heap[2 * node - 2]:
        node = 2 * node + (not x[int(heap[2 * node - 2]) - 1] <= heap[2 * node - 1])
    return heap[2 * node - 1]


# Decision trees


@pytest.mark.parametrize("impurity", ["gini", "entropy"])
@pytest.mark.parametrize(("values", "classes"), [(8, 2), (200, 3), (3000, 12)])
def test_decisionTree_has_the_leaves_of_cart(impurity, values, classes):
    X, y = sample(3000, values=values)
    y = classes_of(y, classes)
    cart = tree.DecisionTreeClassifier(criterion=impurity, max_depth=4, min_samples_leaf=60, min_samples_split=200)
    chances = cart.fit(X, y).predict_proba(X)
    got = tree_predictions(X, y, CLASSES, impurity=impurity, max_depth=5, min_leaf=60, min_split=200, max_features=1.0)
    close(got, classes - 1 - chances[:, ::-1].argmax(1))


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e-200, 0), (1e200, 0)])
def test_decisionTree_regression_predicts_as_cart_on_new_rows(scale, offset):
    (X, y), new = sample(2000), rng(1).uniform(-15, 40, (500, 5))
    cart = tree.DecisionTreeRegressor(max_depth=5, min_samples_leaf=20, min_samples_split=50).fit(X, y)
    got = tree_predictions(X, y * scale + offset, RESPONSE, new, max_depth=6, max_features=1.0)
    close((got - offset) / scale, cart.predict(new), 1e-6)


def test_decisionTree_layout_and_ties():
    """The last of equal features wins, with its lowest threshold. The levels are counted as the header counts them."""
    x = np.repeat([1.0, 4, 9], 10)
    M = lib.decisionTree(np.c_[x, x], x, row(1, 2, 2), max_depth=3, **EXHAUSTIVE)
    close(M, [2, 1, 0, 1, 2, 4, 0, 0, 0, 0, 0, 4, 0, 9])
    close(lib.decisionTree(np.c_[x, x], x, row(1, 2, 2), max_depth=1), [0, 9])


@pytest.mark.parametrize("labels", [[0, 1, 2], [-1, 0, 1], [20240101, 7, 3]])
def test_any_whole_numbers_are_labels(labels):
    y = np.array(labels, float)[SPECIES]
    close(tree_predictions(IRIS, y, CLASSES, impurity="entropy", **EXHAUSTIVE), y)
    assert (forest_predictions(IRIS, y, CLASSES) == y).mean() > 0.97


def test_decisionTree_of_many_classes():
    X = rng().normal(size=(600, 3))
    close(tree_predictions(X, np.arange(600), CLASSES, max_depth=30, impurity="entropy", **EXHAUSTIVE), np.arange(600))


def test_decisionTree_cuts_between_any_two_codes():
    x = rng().permutation(40_000)[:, None] + 1.0
    close(lib.decisionTree(x, x > 12_345, row(1, 2), **EXHAUSTIVE), [1, 12_345, 0, 0, 0, 1])


def test_a_rare_value_has_its_own_bin():
    x = np.where(np.arange(100_000) % 2, 0.5, 1.5)[:, None]
    x[np.setdiff1d(np.arange(100), binning.sample_rows(len(x), binning._SAMPLE))[0]] = 1.25
    close(tree_predictions(x, x == 1.25, CLASSES, **EXHAUSTIVE), x == 1.25)


def test_quantiles_fit_continuous_features_as_well_as_cart():
    X = rng().lognormal(size=(40_000, 3)) * [1e-6, 1, -1e6]
    y = np.log(X[:, 0]) + np.sin(X[:, 1]) + (X[:, 2] < -2e6)
    best = tree.DecisionTreeRegressor(max_depth=6).fit(X * [1e6, 1, 1], y).score(X * [1e6, 1, 1], y)
    assert metrics.r2_score(y, tree_predictions(X, y, RESPONSE, max_depth=7, **EXHAUSTIVE)) > best - 0.005
    assert metrics.r2_score(y, boosted_predictions(X, y, num_trees=30)) > 0.99


def test_gaps_and_infinities_are_learnt():
    x = np.tile([-np.inf, -1e308, 0, 1, np.nextafter(1, 2), 1e308, NAN], 5)
    X, y = np.c_[np.full(35, NAN), x, np.ones(35)], np.tile([3.0, 1, 4, 0, 5, 9, 2], 5)
    close(tree_predictions(X, y, CLASSES, **EXHAUSTIVE), y)
    close(forest_predictions(X, y, RESPONSE, sample_frac=1), y)
    close(boosted_predictions(X, y, rate=1.0, num_trees=1, max_depth=8), y)


@pytest.mark.parametrize("rows", [1, 30])
def test_nothing_to_split(rows):
    X, y = np.ones((rows, 2)), np.full(rows, 4.0)
    for got in tree_predictions(X, y, CLASSES), forest_predictions(X, y, CLASSES), boosted_predictions(X, y):
        close(got, y)
    close(boosted_predictions(X, y * 0, sml_type=2), y * 0)
    assert tree_predictions(X, y, CLASSES, X[:0]).shape == (0,)


def test_a_deep_tree_is_stored_sparse():
    x = np.arange(26.0)[:, None]
    M = lib.decisionTree(x, 5**x, row(1, 1), max_depth=30, **EXHAUSTIVE)
    assert sp.issparse(M)
    assert M.shape == (1, 2 * (2**26 - 1))
    close(lib.decisionTreePredict(X=x, ctypes=row(1, 1), M=M), 5**x)
    close(forest_predictions(x, 5**x, RESPONSE, max_depth=29, sample_frac=1, num_trees=2), 5**x)


def test_decisionTree_max_values_tries_fewer_cuts():
    x = np.arange(1.0, 402)[:, None]
    options = {"max_depth": 2, "max_values": 0.5, **EXHAUSTIVE}
    cuts = {lib.decisionTree(x, x > 200, row(1, 2), seed=seed, **options)[0, 1] for seed in range(12)}
    assert len(cuts) > 3
    assert all(abs(cut - 200) <= 20 for cut in cuts)


def test_decisionTree_max_features_draws_as_many_as_the_header_says():
    """Of 16 features a node tries 4, so one root in four finds the best."""
    y = rng().integers(2, size=200)
    X = np.c_[y, y[:, None] ^ (rng(1).random((200, 15)) < 0.2)]
    M = lib.randomForest(X, y, types(X, CLASSES), num_trees=1000, sample_frac=1, max_depth=2, seed=1)
    assert 0.2 < (M[:, 16] == 1).mean() < 0.3


@pytest.mark.parametrize("strategy", ["TT", "PTT", "GEMM"])
def test_decisionTreePredict_follows_the_layout(strategy):
    M = lib.decisionTree(DIABETES, PROGRESS, types(DIABETES, RESPONSE), min_leaf=3, min_split=6, seed=1)
    X = np.where(rng().random(DIABETES.shape) < 0.1, NAN, DIABETES)
    for given in X, np.asfortranarray(X), sp.csr_array(X):
        got = lib.decisionTreePredict(X=given, ctypes=types(X, RESPONSE), M=M, strategy=strategy)
        close(got, [walk(M[0], x) for x in X])
    M[0, 1::6] = 0
    close(lib.decisionTreePredict(X=X, ctypes=types(X, RESPONSE), M=sp.csr_array(M)), [walk(M[0], x) for x in X])


# Forests


@pytest.mark.parametrize(("X", "y"), [(WINE, CULTIVAR), (CANCER, BENIGN), (DIGITS, DIGIT)], ids=range(3))
def test_randomForest_defaults_are_as_good_as_scikit_learns(X, y):
    best = ensemble.RandomForestClassifier(16, max_depth=9, random_state=0).fit(X[::2], y[::2]).score(X[1::2], y[1::2])
    assert (forest_predictions(X[::2], y[::2], CLASSES, X[1::2]) == y[1::2]).mean() > best - 0.04


def test_randomForest_regression_is_as_good_as_scikit_learns():
    X, y = sample(3000)
    peer = ensemble.RandomForestRegressor(16, max_depth=9, max_features=3, random_state=0).fit(X[::2], y[::2])
    got = forest_predictions(X[::2], y[::2], RESPONSE, X[1::2])
    assert metrics.r2_score(y[1::2], got) > peer.score(X[1::2], y[1::2]) - 0.03


@pytest.mark.parametrize("feature_frac", [0.01, 0.6])
@pytest.mark.parametrize("kind", [CLASSES, RESPONSE])
def test_randomForestPredict_combines_trees_on_their_own_features(kind, feature_frac):
    M = lib.randomForest(WINE, CULTIVAR, types(WINE, kind), num_trees=6, feature_frac=feature_frac, max_depth=5, seed=3)
    assert M.shape == (6, 13 + 62)
    assert set(M[:, :13].sum(1)) <= set(range(1, 13))
    each = np.array([[walk(one[13:], x[one[:13] == 1]) for one in M] for x in WINE])
    votes = (each[:, :, None] == [2, 1, 0]).sum(1)
    got = lib.randomForestPredict(X=WINE, ctypes=types(WINE, kind), M=M)
    close(got, 2 - votes.argmax(1) if kind == CLASSES else each.mean(1))


def test_randomForest_feature_sample_still_classifies():
    assert (forest_predictions(binned(WINE), CULTIVAR + 1, CLASSES, feature_frac=0.6) == CULTIVAR + 1).mean() > 0.97


def test_a_seed_repeats_and_so_does_that_of_the_run():
    def grown(function=lib.randomForest, **options):
        return function(WINE, CULTIVAR, types(WINE, CLASSES), min_leaf=2, min_split=4, **options).tolist()

    for function in lib.decisionTree, lib.randomForest:
        assert grown(function, seed=5) == grown(function, seed=5) != grown(function, seed=6)
        assert grown(function.using(seed=5)) == grown(function.using(seed=5)) != grown(function.using(seed=6))


def test_verbose_reports(capsys):
    ctypes = types(IRIS, CLASSES)
    M = lib.decisionTree(IRIS, SPECIES, ctypes, verbose=True, **EXHAUSTIVE)
    lib.decisionTreePredict(IRIS, SPECIES, ctypes, M, verbose=True)
    M = lib.randomForest(IRIS, SPECIES, ctypes, sample_frac=1, verbose=True)
    lib.randomForestPredict(IRIS, SPECIES, ctypes, M, verbose=True)
    lib.randomForestPredict(IRIS, SPECIES, types(IRIS, RESPONSE), M, verbose=True)
    printed = capsys.readouterr().out
    assert printed.count("Accuracy (%): 100.0") == 2
    assert all(words in printed for words in ("grew 6 levels", "grew 16 trees", "R2"))


# Boosting


def newton_boosting(X, y, logistic, trees, levels, penalty, rate=0.3):
    """By trying every threshold. Of those that tie, the lowest of the last feature wins."""
    margins = np.full(len(y), np.log(y.mean() / (1 - y.mean())) if logistic else y.mean())

    def grow(rows, g, h, level):
        def score(some):
            return g[some].sum() ** 2 / (h[some].sum() + penalty)

        cuts = [x <= value for x in X[rows].T[::-1] for value in np.unique(x)[:-1]] if level < levels else []
        gains = [round(score(rows[left]) + score(rows[~left]) - score(rows), 10) for left in cuts]
        if max(gains, default=0) <= 0:
            margins[rows] += rate * g[rows].sum() / (h[rows].sum() + penalty)
        else:
            for side in cuts[np.argmax(gains)], ~cuts[np.argmax(gains)]:
                grow(rows[side], g, h, level + 1)

    for _ in range(trees):
        p = 1 / (1 + np.exp(-margins))
        grow(np.arange(len(y)), y - (p if logistic else margins), p * (1 - p) if logistic else np.ones(len(y)), 1)
    return 1 / (1 + np.exp(-margins)) if logistic else margins


@pytest.mark.parametrize("rows", [200, 1500])
@pytest.mark.parametrize("penalty", [0.5, 30.0])
@pytest.mark.parametrize("sml_type", [1, 2])
def test_xgboost_takes_the_best_newton_steps(sml_type, penalty, rows):
    X, y = sample(rows, 3, values=12)
    y = y if sml_type == 1 else (y > 0.4) * 1.0
    got = boosted_predictions(X, y, sml_type=sml_type, num_trees=4, max_depth=4, **{"lambda": penalty})
    close(got, newton_boosting(X, y, sml_type == 2, 4, 4, penalty), 1e-9)


@pytest.mark.parametrize(("rows", "levels"), [(150, 4), (20_000, 4), (3000, 8)])
def test_xgboost_regression_is_gradient_boosting(rows, levels):
    X, y = sample(rows)
    peer = ensemble.GradientBoostingRegressor(n_estimators=4, learning_rate=0.3, max_depth=levels - 1, random_state=0)
    close(boosted_predictions(X, y, num_trees=4, max_depth=levels), peer.fit(X, y).predict(X), 1e-9)


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), (-1, 1)])
def test_xgboost_defaults_classify_as_well_as_scikit_learn(labels):
    peer = ensemble.GradientBoostingClassifier(n_estimators=7, learning_rate=0.3, max_depth=5, random_state=0)
    best = peer.fit(CANCER[::2], BENIGN[::2]).score(CANCER[1::2], BENIGN[1::2])
    got = boosted_predictions(CANCER[::2], np.array(labels)[BENIGN[::2]], CANCER[1::2], sml_type=2)
    assert ((got > 0.5) == BENIGN[1::2]).mean() > best - 0.03


@pytest.mark.parametrize("positives", [1, 100])
def test_xgboost_stays_sure_of_separate_classes(positives):
    x = np.arange(200.0)[:, None]
    close(boosted_predictions(x, x < positives, sml_type=2, num_trees=300, rate=1.0), x < positives, 0.01)


def test_xgboost_layout():
    X = np.array([[1.0, 1], [3, 1], [1, 0], [3, 0]])
    M = lib.xgboost(X, [10, 10, 0, 4], row(1, 2), num_trees=1)
    nodes = [[1, 1, 1, 2, 2, 0], [2, 1, 0, 0, 0, 4], [3, 1, 1, 1, 1, 2], [6, 1, 0, 0, 0, -6], [7, 1, 0, 0, 0, -2]]
    close(M.T, [[0, 0, 0, 0, 0, 6], *nodes])
    close(lib.xgboostPredictRegression([[2, 0], [np.nextafter(2, 0), 0], [NAN, NAN]], M, 1.0), [4, 0, 4])
    close(boosted_predictions(X, [10, 10, 0, 4], num_trees=0), [6] * 4)


@pytest.mark.parametrize("rows", [60, 6000])
@pytest.mark.parametrize("category", [0, 1, 3, 5])
def test_xgboost_splits_off_any_category(category, rows):
    x = np.arange(rows)[:, None] % 6.0
    close(boosted_predictions(x, x == category, R=row(2), rate=1.0, num_trees=1, max_depth=2), x == category)


def test_xgboost_on_more_features_than_rows():
    X = rng().normal(size=(5, 40))
    close(boosted_predictions(X, X[:, 0], rate=1.0), X[:, 0])


# What must not change a model


def models(X, y):
    labels = classes_of(y + rng().normal(size=len(y)) / 9, 3)
    return [
        lib.decisionTree(X, labels, types(X, CLASSES), impurity="entropy", max_values=0.8, min_leaf=5, seed=1),
        lib.randomForest(X, labels, types(X, CLASSES), num_trees=3, feature_frac=0.7, seed=1),
        lib.xgboost(X, y, num_trees=2, max_depth=9),
        lib.xgboost(X, labels == 1, row(2, *[1] * (X.shape[1] - 1)), sml_type=2, num_trees=2, max_depth=3),
    ]


def assert_same_models(got, expected):
    for one, other in zip(got, expected, strict=True):
        close(one, dense(other), 1e-12)


@pytest.mark.parametrize("density", [0.02, 0.3])
def test_sparse_and_dense_storage_give_one_model(density):
    X = rng().normal(size=(40_000, 8)) * (rng(1).random((40_000, 8)) < density)
    X[:, 0], X[:, 3], X[::501, 1] = np.round(X[:, 0]), 0, NAN
    y = np.nansum(X, 1)
    expected = models(X, y)
    assert_same_models(models(sp.csr_array(X), y), expected)
    assert_same_models(models(np.asfortranarray(X), y), expected)
    close(lib.xgboostPredictRegression(sp.csr_array(X), expected[2]), lib.xgboostPredictRegression(X, expected[2]))
    close(tree_predictions(sp.csr_array(X), y, RESPONSE, seed=1), tree_predictions(X, y, RESPONSE, seed=1))


def test_a_large_sparse_matrix_stays_sparse():
    X = sp.random_array((100_000, 100_000), density=1e-5, rng=rng(), format="csr")
    y = (np.arange(100_000) % 7 == 0) * 1.0
    X = sp.hstack([X, sp.csr_array(y[:, None])], format="csr")
    close(tree_predictions(X, y, CLASSES, max_features=1.0), y)
    close(boosted_predictions(X, y, rate=1.0, num_trees=1, max_depth=2), y)


def test_the_number_of_cores_and_the_sharding_change_no_bit(monkeypatch):
    X = rng().normal(size=(40_000, 6))
    y = X[:, 0] * X[:, 1] + X[:, 2]
    expected = models(X, y)
    for module, name, value in (
        (parallel, "cores", lambda: 3),
        (shards, "_MOST_LEVELS", 0),
        (parallel, "cores", lambda: 1),
    ):
        monkeypatch.setattr(module, name, value)
        for one, other in zip(models(X, y), expected, strict=True):
            assert_array_equal(dense(one), dense(other))


@pytest.mark.parametrize("storage", [np.asarray, sp.csr_array])
def test_python_grows_the_same_trees_without_llvm(monkeypatch, storage):
    X = rng().normal(size=(300, 4)) * (rng(1).random((300, 4)) < 0.3)
    X[:, 0] = np.round(X[:, 0])
    y, expected = X.sum(1), models(X, X.sum(1))
    predictions = lib.randomForestPredict(X=X, ctypes=types(X, CLASSES), M=expected[1])
    monkeypatch.setattr(JitPolicy, "mode", "never")
    monkeypatch.setattr(binning, "_ALWAYS_DENSE", 0)
    monkeypatch.setattr(binning, "_CELLS_PER_STORED", 1)
    assert_same_models(models(storage(X), y), expected)
    close(lib.randomForestPredict(X=storage(X), ctypes=types(X, CLASSES), M=expected[1]), predictions)


STORED = {
    "tree": lambda M: lib.decisionTreePredict(X=binned(WINE)[::3], ctypes=types(WINE, CLASSES), M=M),
    "forest": lambda M: lib.randomForestPredict(X=binned(WINE)[::3], ctypes=types(WINE, CLASSES), M=M),
    "forest_regression": lambda M: lib.randomForestPredict(X=binned(WINE)[::3], ctypes=types(WINE, RESPONSE), M=M),
    "boosted_regression": lambda M: lib.xgboostPredictRegression(np.c_[DIABETES[:60, 2:4], DIABETES[:60, 1] - 1], M),
    **{
        f"boosted_from_{start}": lambda M: lib.xgboostPredictClassification(CANCER[::10, :2], M)
        for start in ("0", "1", "half")
    },
}
STORED["forest_of_some_features"] = STORED["forest"]


@pytest.mark.parametrize("name", STORED)
def test_a_released_model_predicts_the_same(name):
    M, expected = (
        np.loadtxt(RELEASED / "trees" / f"{name}_{part}.csv", delimiter=",", ndmin=2)
        for part in ("model", "predictions")
    )
    close(STORED[name](M), expected, 1e-9)


BAD_CALLS = {
    "decisionTree(X, y, T, max_depth=31)": "from 1 to 30",
    "decisionTree(X, y, T[, 1:2])": "ctypes must be a row of 3",
    "decisionTree(X, y[1:3, ], T)": "column of 4 rows",
    "decisionTree(X, y / 3, T)": "whole numbers",
    "decisionTree(X, y * NaN, T)": "missing or infinite",
    "decisionTree(matrix(0, 0, 2), y, T)": "0x2",
    'decisionTree(X, y, T, impurity="ginni")': "did you mean gini",
    "randomForest(X, y, T, num_trees=0)": "at least 1",
    "randomForest(X, y, T, sample_frac=0)": "above 0",
    'decisionTreePredict(X=X, ctypes=T, M=matrix("3 1 0 1 0 2", 1, 6))': "feature 3",
    'decisionTreePredict(X=X, ctypes=T, M=matrix("1 1 2 1 0 2", 1, 6))': "no nodes below",
    'decisionTreePredict(X=X, ctypes=T, M=matrix(0, 1, 2), strategy="x")': "TT, PTT or GEMM",
    "randomForestPredict(X=X, ctypes=T, M=matrix(1, 2, 7))": "not a forest",
    "xgboost(X, seq(1, 4), sml_type=2)": "two classes",
    "xgboost(X, y * NaN, sml_type=2)": "missing or infinite",
    "xgboost(X, y, sml_type=3)": "sml_type",
    "xgboost(X, y, lambda=-1)": "negative",
    "xgboost(X, y, learning_rate=1e9, num_trees=99)": "diverged",
    "xgboostPredictRegression(X[, 1], xgboost(X, y))": "feature 2",
    "xgboostPredictRegression(X, matrix(1, 6, 3))": "no nodes below",
    "xgboostPredictClassification(X, matrix(1, 2, 3))": "6 rows",
    'impurityMeasures(X, y, T, method="x")': "entropy or gini",
}


@pytest.mark.parametrize("call", BAD_CALLS)
def test_bad_input_is_named(call):
    inputs = {"X": np.arange(8.0).reshape(4, 2), "y": np.array([[1.0], [1], [2], [2]]), "T": row(1, 1, 2)}
    with pytest.raises(dmlrun.DMLError, match=BAD_CALLS[call]):
        dmlrun.run(f"M = {call}", inputs, ["M"])


@pytest.mark.parametrize(("X", "y", "kind", "least"), [(WINE, CULTIVAR, 2, 0.9), (DIABETES, PROGRESS, 1, 0.3)])
def test_decisionTree_defaults_suit_small_data(X, y, kind, least):
    types, score = row(*[1] * X.shape[1], kind), metrics.accuracy_score if kind == 2 else metrics.r2_score
    scores = [
        score(y[b], lib.decisionTreePredict(X=X[b], ctypes=types, M=lib.decisionTree(X[a], y[a], types)))
        for a, b in model_selection.ShuffleSplit(12, test_size=0.25, random_state=0).split(X)
    ]
    assert np.mean(scores) > least


@pytest.mark.parametrize("given", [{"max_features": 1.0}, {"min_leaf": 3}, {"min_split": 9}])
def test_a_tuned_decisionTree_keeps_the_other_defaults_of_systemds(given):
    data, defaults = (WINE, CULTIVAR, row(*[1] * 13, 2)), {"min_leaf": 20, "min_split": 50, "max_features": 0.5}
    close(lib.decisionTree(*data, **given, seed=1), lib.decisionTree(*data, **defaults | given, seed=1))


def test_decisionTree_reads_no_types_after_that_of_y():
    close(lib.decisionTree([1, 2, 3, 4], [1, 1, 1, 2], row(1, 2, 1)), [1, 3, 0, 1, 0, 2])


# Impurity


@pytest.mark.parametrize("method", ["gini", "entropy"])
def test_impurityMeasures_is_the_gain_of_a_stump(method):
    x = (CANCER[:, :1] > 14) * 1.0
    stump = tree.DecisionTreeClassifier(criterion=method, max_depth=1).fit(x, BENIGN).tree_
    gain = stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / len(x)
    close(lib.impurityMeasures(x, BENIGN, row(2), method=method), gain)


def test_impurityMeasures_is_the_mutual_information_of_the_groups():
    X = rng().normal(size=(500, 6))
    y = classes_of(X.sum(1), 4) * 10
    X[:, 2], X[:, 3], X[:, 4], X[::9, 1::2] = np.round(X[:, 2]), np.round(X[:, 3]) * 1e9, 7, NAN
    groups = np.nan_to_num(np.c_[binned(X[:, :2], 20), X[:, 2:5], binned(X[:, 5:], 20)], nan=-1)
    expected = [metrics.mutual_info_score(x.astype(int), y.astype(int)) / np.log(2) for x in groups.T]
    for given in X, sp.csr_array(X):
        close(lib.impurityMeasures(given, y, row(1, 1, 2, 2, 1, 1), method="entropy"), expected)


def test_impurityMeasures_keeps_the_greatest_value_in_the_last_bin():
    """Three times a third of 0.9 rounds to less than 0.9."""
    close(lib.impurityMeasures([[0], [0], [0.9], [0.9]], [0, 0, 0, 1], row(1), 3, "gini"), 0.125)
