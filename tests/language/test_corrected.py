"""Our own versions of library functions, against independent calculations."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chi2, mode
from statsmodels.duration.hazard_regression import PHReg

import dmlrun
from tests.support import assert_same, dense, value_of


def call(results, expression, **inputs):
    values = dmlrun.run(f"[{', '.join(results)}] = {expression}", inputs, results)
    return [dense(values[name]) for name in results]


def test_cox_agrees_with_statsmodels():
    random, n = np.random.default_rng(1), 120
    levels = np.eye(3)[random.choice(3, n, p=[0.2, 0.6, 0.2])]
    features = np.c_[random.normal(50, 5, n), random.normal(size=n), levels]
    times = np.ceil(random.exponential(8 * np.exp(-0.1 * (features[:, 0] - 50) - levels[:, 0])))  # with ties
    events = 1.0 * (random.random(n) < 0.7)
    M, S, T, COV, RT, XO = call(
        ["M", "S", "T", "COV", "RT", "XO"],
        "cox(X=X, TE=matrix('7 6', 2, 1), F=seq(1, 5), R=matrix('3 5', 1, 2), alpha=0.1)",
        X=np.c_[features, events, times],
    )
    kept = features[:, [0, 1, 2, 4]]
    model = PHReg(times, kept, status=events, ties="breslow")
    fit, zero = model.fit(), np.zeros(4)
    z = fit.params / fit.bse
    assert_same(M, np.c_[fit.params, np.exp(fit.params), fit.bse, z, fit.pvalues, fit.conf_int(0.1)], 1e-6)
    assert_same(COV, fit.cov_params(), 1e-6)
    best, null = model.loglike(fit.params), model.loglike(zero)
    summary = [n, events.sum(), best, 8 - 2 * best, 1 - np.exp(2 * (null - best) / n), 1 - np.exp(2 * null / n)]
    assert_same(S, np.c_[summary])
    wald = fit.params @ np.linalg.solve(fit.cov_params(), fit.params)
    tests = [2 * (best - null), wald, model.score(zero) @ np.linalg.solve(-model.hessian(zero), model.score(zero))]
    assert_same(T, np.c_[tests, [4.0] * 3, chi2.sf(tests, 4)], 1e-6)
    assert_same(XO, np.c_[times, events, kept][np.argsort(times, kind="stable")])
    assert_same(RT, np.c_[np.unique(XO[:, 0], return_inverse=True)[1] + 1.0])


def test_top_items_leave_out_what_is_rated():
    items, ratings = call(
        ["items", "ratings"],
        "alsTopkPredict(userIDs=matrix('2 1', 2, 1), I=I, L=L, R=R, K=2)",
        I=np.array([[1.0, 1, 0], [0, 0, 0]]),
        L=np.array([[1.0], [-1]]),
        R=np.array([[1.0, 2, 3]]),
    )
    assert (items.tolist(), ratings.tolist()) == ([[1, 2], [3, 0]], [[-1, -2], [3, 0]])


def test_a_row_is_at_no_distance_from_itself():
    points = np.random.default_rng(2).normal(size=(60, 5))
    distances = value_of("dist(X)", X=points)
    assert not distances.diagonal().any()
    assert_same(distances, cdist(points, points))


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


def test_pca_keeps_its_order_when_variances_tie():
    x = np.c_[np.random.default_rng(1).normal(size=(50, 3)) * [1, 5, 25], np.ones((50, 3))]
    reduced, components = call(["R", "C"], "pca(X=X, K=2, scale=FALSE)", X=x)
    centred = x - x.mean(0)
    assert_same(abs(components), abs(np.linalg.svd(centred)[2][:2].T))
    assert_same(reduced, centred @ components)
