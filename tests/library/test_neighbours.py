"""Searches for near rows, against all distances by SciPy. Models wrote these tests."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.stats import mode, zscore
from sklearn import neighbors

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.neighbours import by_products, by_tree, queries
from tests.library.support import BENIGN, CANCER, NAN, WINE, call, close, rng, standard
from tests.support import assert_same, dense

NONE = np.zeros((0, 0))
POINTS = {
    "normal": lambda n: rng().normal(size=(n, 3)),
    "one column": lambda n: rng().normal(size=(n, 1)),
    "ties": lambda n: rng().integers(4, size=(n, 4)) * 1.0,
    "all equal": lambda n: np.ones((n, 2)),
    "far from 0": lambda n: rng().normal(size=(n, 9)) + 1e9,
    "far groups": lambda n: rng().normal(size=(n, 12)) + 1e7 * rng(1).integers(2, size=(n, 1)),
    "a plane in many columns": lambda n: rng().normal(size=(n, 2)) @ rng(1).normal(size=(2, 8)),
    "wide": lambda n: rng().normal(size=(n, 45)),
    "huge": lambda n: rng().normal(size=(n, 8)) * 1e100,
    "tiny": lambda n: rng().normal(size=(n, 8)) * 1e-30,
    "by column": lambda n: rng().normal(size=(5, n)).T,
    "sparse": lambda n: sp.random_array((n, 60), density=0.04, format="csr", rng=rng()),
}


def check_searches(X):
    D = cdist(dense(X), dense(X))
    n, radius = len(D), float(np.sort(D[0])[4]) * (1 + 1e-9)
    is_near = radius >= D
    close(queries.count_within(X, X[::2], radius, 6), is_near[::2].sum(1).clip(max=6))
    close(queries.first_within(X[5:], X, radius), (is_near[:, 5:].argmax(1) + 1) * is_near[:, 5:].any(1))
    groups = connected_components(sp.csr_array(is_near))[1]
    close(queries.link_within(X, radius), np.unique(groups, return_index=True)[1][groups] + 1)
    np.fill_diagonal(D, np.inf)
    expected = D.argsort(kind="stable")[:, :7]
    distances, numbers = queries.nearest(X, X, 7, np.c_[1.0 : n + 1])
    assert_array_equal(numbers, expected + 1)
    np.testing.assert_allclose(distances, np.take_along_axis(D, expected, 1), rtol=1e-12)


@pytest.mark.parametrize("kind", POINTS)
def test_searches_are_exact(kind, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    for rows in (37, 1100):
        check_searches(POINTS[kind](rows))


@pytest.mark.parametrize("kind", ["ties", "wide", "sparse"])
def test_searches_need_no_compiler(kind, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "never")
    monkeypatch.setattr(queries, "_QUERIES_PER_TREE", 1)
    check_searches(POINTS[kind](70))


def test_many_queries_of_a_large_tree():
    X, T = rng().normal(size=(40_000, 2)), rng(1).normal(size=(3000, 2))
    close(lib.knnbf(X, T, 3), KDTree(X).query(T, 3)[1] + 1)
    close(lib.knnbf(X[:5], T, 3), KDTree(X[:5]).query(T, 3)[1] + 1)


def test_equal_rows_are_not_all_visited(monkeypatch):
    visits, run = [], by_tree.run
    monkeypatch.setattr(by_tree, "run", lambda *arguments: visits.append(run(*arguments)))
    X = rng().integers(2, size=(20_000, 2)) * 1.0
    queries.nearest(X, X, 3, NONE)
    queries.link_within(X, 0.5)
    assert len(visits) == 2 and max(visits) < 10 * len(X)


def test_products_turn_to_double_precision_where_single_rules_out_too_little(monkeypatch):
    dtypes, bounds = [], by_products._dense_bounds
    monkeypatch.setattr(by_products, "_dense_bounds", lambda *given: dtypes.append(given[-1]) or bounds(*given))
    monkeypatch.setattr(by_products.parallel, "available", lambda: 1)
    X = rng().normal(size=(4200, 33)) + 1e4 * rng(1).integers(2, size=(4200, 1))
    close(queries.nearest(X, X, 2, NONE)[1][-50:], cdist(X[-50:], X).argsort()[:, :2] + 1)
    assert dtypes == [np.float32, np.float64]


@pytest.mark.parametrize(
    ("X", "T", "k", "cause"),
    [
        (WINE[:3], WINE, 4, "4 nearest neighbours among 3"),
        (WINE, WINE, 0, "0 nearest"),
        (WINE, WINE[:, :2], 1, "13 and of 2 columns"),
        (WINE, WINE * NAN, 1, "NaN or an infinity"),
        (WINE[:, :2] * 1e200, np.zeros((500, 2)), 1, "too far apart"),
        (WINE * 1e200, WINE, 1, "too far apart"),
    ],
)
def test_knnbf_refuses(X, T, k, cause):
    with pytest.raises(dmlrun.DMLError, match=cause):
        lib.knnbf(X, T, k)


def test_knnbf():
    close(lib.knnbf(WINE[:150], WINE[150:], 4), cdist(WINE[150:], WINE[:150]).argsort(1)[:, :4] + 1)
    assert lib.knnbf(WINE, WINE[:0], 4).shape == (0, 4)


@pytest.mark.parametrize("unit", [0.01, 1, 100])
def test_knnGraph(unit):
    X = rng().normal(size=(30, 3)) * unit
    close(lib.knnGraph(X, 3), neighbors.kneighbors_graph(X, 3).toarray())


@pytest.mark.parametrize("k", [0, 1, 3, 59, 70])
def test_knnGraph_keeps_rows_that_tie(k):
    X = rng().integers(3, size=(60, 2))
    D = cdist(X, X)
    close(lib.knnGraph(X / 10, k), (np.sort(D)[:, [min(k, 59)]] >= D) * (1 - np.eye(60)) * (k > 0))


@pytest.mark.parametrize("offset", [0, 1e9])
def test_dist(offset, either_tier):
    X = np.r_[WINE, WINE[:5], WINE[:5] + 1e-5] + offset
    distances = lib.dist(X)
    assert not distances.diagonal().any()
    close(distances, cdist(X, X), 1e-9)


def test_dist_with_gaps_and_sparse(either_tier):
    X = np.array([[0, 1], [NAN, 2], [3, 5]])
    close(lib.dist(X), cdist(X, X))
    S = POINTS["sparse"](40)
    close(lib.dist(S), cdist(dense(S), dense(S)))


@pytest.mark.parametrize("method", ["dist", "dist_missing"])
@pytest.mark.parametrize("unit", [1, 10000])
def test_imputeByKNN(method, unit):
    X = rng().normal(size=(80, 4)) * unit
    X[rng(1).random(X.shape) < 0.1] = NAN
    X = np.r_[X, X[:20]]
    filled = np.where(np.isnan(X), np.nanmean(X, 0), X)
    D = cdist(filled, filled)
    D[D == 0] = np.inf
    if method == "dist_missing":
        D[:, np.isnan(X).any(1)] = np.inf
    close(lib.imputeByKNN(X, method), np.where(np.isnan(X), filled[D.argmin(1)], X))


@pytest.mark.parametrize("method", ["dist", "dist_missing", "dist_sample"])
def test_imputeByKNN_with_little_to_go_on(method):
    close(lib.imputeByKNN([[1, NAN], [NAN, 4]], method), [1, 4, 1, 4])
    close(lib.imputeByKNN([[1, NAN], [2, 4]], method, 1, 1e-9), [1, 4, 2, 4])
    close(lib.imputeByKNN([[1, NAN]], method), [1, 0])
    close(lib.imputeByKNN(WINE, method), WINE)


def window_distances(x, window):
    windows = np.lib.stride_tricks.sliding_window_view(x, window)
    is_flat = np.ptp(windows, axis=1) == 0
    standardised = np.zeros(windows.shape)
    standardised[~is_flat] = zscore(windows[~is_flat] - windows[~is_flat, :1], axis=1)
    D = np.nan_to_num(cdist(standardised, standardised), nan=np.inf)
    D[abs(np.subtract.outer(*[range(len(D))] * 2)) <= -(-window // 4)] = np.inf
    return D


WALK = rng().normal(size=90).cumsum()
SERIES = {
    "walk": WALK,
    "far from 0": WALK + 1e9,
    "repeats": np.tile(WALK[:15], 6),
    "constant stretches": np.r_[WALK[:30], np.full(10, 0.1), WALK[30:60], np.full(9, 7.3)],
    "one constant stretch": np.r_[WALK[:20], np.full(8, 0.1)],
    "gap": np.r_[WALK[:40], NAN, WALK[40:]],
    "spike": np.r_[WALK[:20], 1e10, WALK[20:]],
    "first spike": np.r_[1e13, WALK],
    "too short": WALK[:9],
}


@pytest.mark.parametrize("kind", SERIES)
def test_matrixProfile(kind, either_tier):
    D = window_distances(SERIES[kind], 8)
    profile, index = lib.matrixProfile(SERIES[kind], 8)
    close(profile, D.min(1), 1e-6)
    close(D[np.arange(len(D)), index.ravel().astype(int) - 1], D.min(1), 1e-6)


def test_matrixProfile_in_bands_and_sampled():
    x = rng().normal(size=1300).cumsum()
    D = window_distances(x, 20)
    close(lib.matrixProfile(x, 20).profile_index, D.argmin(1) + 1)
    D[abs(np.subtract.outer(*[range(len(D))] * 2)) > 5 + np.ceil(0.1 * (len(D) - 6))] = np.inf
    close(lib.matrixProfile(x, 20, 0.1).profile, D.min(1))


def test_knn_classes():
    X = standard(CANCER)
    found = lib.knn(X[:400], X[400:], BENIGN[:400], CL_T=2, k_value=5)[1]
    close(found, neighbors.KNeighborsClassifier(5).fit(X[:400], BENIGN[:400]).predict(X[400:]))


RANDOM = np.random.default_rng(3)
TRAIN, TEST = RANDOM.integers(0, 6, (40, 3)) * [1.0, 1, 10], RANDOM.integers(0, 6, (9, 3)) * [1.0, 1, 10]
CLASSES, AMOUNTS = np.c_[RANDOM.choice([2.0, 5, 9], 40)], TRAIN[:, 1:2] + RANDOM.normal(0, 0.1, (40, 1))


def knn(options, targets, train=TRAIN, test=TEST):
    return call(["a", "b", "c"], f"knn(Train=A, Test=B, CL=y, {options})", A=train, B=test, y=targets)


def nearest(train, test, k):
    distances = cdist(test, train, "sqeuclidean")
    if train is test:
        np.fill_diagonal(distances, np.inf)
    return np.argsort(distances, kind="stable")[:, :k]


def left_out_error(train, k):
    return ((AMOUNTS[nearest(train, train, k), 0].mean(1) - AMOUNTS[:, 0]) ** 2).sum()


@pytest.mark.parametrize(
    ("options", "targets", "rule"),
    [
        ("interval=4", CLASSES, lambda values: mode(values, axis=1).mode),
        ("CL_T=1", CLASSES, lambda values: values.mean(1)),
        ("predict_con_tg=1", AMOUNTS, lambda values: np.median(values, 1)),
    ],
)
def test_knn_predicts(options, targets, rule):
    neighbours, guess, _ = knn(f"k_value=4, {options}", targets)
    assert_same(neighbours, nearest(TRAIN, TEST, 4) + 1.0)
    assert_same(guess, np.c_[rule(targets[nearest(TRAIN, TEST, 4), 0])])


def test_knn_of_no_rows():
    assert [each.shape for each in knn("k_value=2", CLASSES, test=TEST[:0])] == [(0, 2), (0, 1), (0, 0)]


def test_knn_refuses_missing_values():
    with pytest.raises(dmlrun.DMLError, match="NaN has no distance"):
        knn("k_value=2", AMOUNTS, test=TEST * [1, np.nan, 1])


def test_knn_scales_by_the_range_of_train():
    train, test = np.split(np.random.default_rng(4).random((49, 3)) * [1, 10, 100], [40])
    span = np.ptp(train, axis=0)
    assert_same(knn("trans_continuous=1", AMOUNTS, train, test)[0], nearest(train / span, test / span, 5) + 1.0)


def test_knn_selects_by_the_leave_one_out_error():
    best = min(range(2, 9), key=lambda k: left_out_error(TRAIN, k))
    assert knn("select_k=1, k_min=2, k_max=8", AMOUNTS)[0].shape == (9, best)
    errors = [left_out_error(np.delete(TRAIN, j, axis=1), 5) for j in range(3)]
    assert_same(knn("feature_importance=1", AMOUNTS)[2], np.array([errors]))
    assert_same(knn("select_feature=1", AMOUNTS)[0], nearest(TRAIN[:, 1:2], TEST[:, 1:2], 5) + 1.0)


@pytest.mark.parametrize(
    ("options", "repeats"),
    [("threshold=1", [2, 6]), ("threshold=0.7", [2, 5, 6]), ("similarityMeasure='euclidean', threshold=1", [2])],
)
def test_dedup(options, repeats):
    rows = [["red", "apple"], ["pear", None], ["Apple  RED", "x"], ["x", "y"], ["x", "y"], ["red", "x"], ["plum", "x"]]
    frame = pd.DataFrame(rows, columns=["a", "b"], dtype="string")
    new, seen = call(
        ["new", "seen"],
        f"dedup(X=X, gloveMatrix=E, vocab=words, {options})",
        X=frame,
        E=np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 3]]),
        words=pd.DataFrame({"word": ["red", "apple", "pear", "plum"]}, dtype="string"),
    )
    assert_same(seen, frame.iloc[repeats].reset_index(drop=True))
    assert_same(new, frame.drop(repeats).reset_index(drop=True))


@pytest.mark.parametrize(
    ("measure", "threshold"), [("cosine", 0.9), ("cosine", -1), ("euclidean", 0.6), ("euclidean", 0)]
)
def test_dedup_misses_no_pair(measure, threshold):
    E, picks = rng().normal(size=(30, 4)), rng(1).integers(30, size=(80, 2))
    frame = pd.DataFrame({"text": [f"w{a} w{b}" for a, b in picks]}, dtype="string")
    words = pd.DataFrame({"word": [f"w{at}" for at in range(30)]}, dtype="string")
    D = cdist(E[picks].mean(1), E[picks].mean(1), measure)
    repeats = np.tril((1 - D if measure == "cosine" else 1 / (1 + D)) >= threshold, -1).any(1)
    assert_same(lib.dedup(frame, E, words, measure, threshold)[1], frame[repeats].reset_index(drop=True))
