"""Finding and repairing outliers, against NumPy. Models wrote these tests."""

import numpy as np
import pytest
from scipy import sparse

import dmlrun
from dmlrun import library as lib
from tests.library.columns import MOSTLY_ZERO, TRUTH, check_released, stored, with_holes
from tests.library.support import NAN, WINE, close, rng, row

CALM = np.linspace(9, 11, 60)
HEAVY = with_holes(rng(4).standard_t(2, (201, 3)).round(1) + np.array([0, 5, 100]))
QUANTILE = dmlrun.compile("q = quantile(x, p)", ["x", "p"], ["q"])


def quantile(X, p):
    """DML's `quantile` of each column's known values. For an odd count it is the inverted CDF."""
    return np.array([QUANTILE.run({"x": x[~np.isnan(x)], "p": p})["q"] for x in X.T])


def test_winsorize_clips():
    X = WINE[:177]
    close(lib.winsorize(X).Y, np.clip(X, *np.quantile(X, [0.05, 0.95], axis=0, method="inverted_cdf")))


@stored
def test_winsorize_skips_gaps(store):
    X = with_holes(WINE)
    close(lib.winsorize(store(X), 0.1, 0.8, False).Y, np.clip(X, quantile(X, 0.1), quantile(X, 0.8)))


def test_winsorizeApply_clips():
    close(lib.winsorizeApply(TRUTH, row(0, 1, 2), row(4, 5, 6)), np.clip(TRUTH, [0, 1, 2], [4, 5, 6]))


def test_winsorizeApply_without_bounds():
    close(lib.winsorizeApply(TRUTH, *lib.winsorize(TRUTH * NAN)[1:]), TRUTH)


@stored
@pytest.mark.parametrize("X", [TRUTH, with_holes(TRUTH), MOSTLY_ZERO])
def test_outlier_farthest(store, X):
    farthest = X[np.nanargmax(abs(X - np.nanmean(X, 0)), 0), range(X.shape[1])]
    close(lib.outlier(store(X), False), farthest)
    close(lib.outlier(store(X), True), np.nanmin(X, 0) + np.nanmax(X, 0) - farthest)


@pytest.mark.parametrize("wild", [[90], [90, -70], [np.inf]], ids=str)
@pytest.mark.parametrize("function", [lib.outlierByIQR, lib.outlierBySd])
@pytest.mark.parametrize("method, repair", [(0, None), (1, 0), (2, NAN)])
def test_wild_values_are_repaired_however_few(function, wild, method, repair):
    repaired, *model = function(np.r_[CALM, wild], repairMethod=method, max_iterations=1)
    expected = np.r_[CALM, [repair] * len(wild) if method else []]
    close(repaired, expected)
    apply = lib.outlierByIQRApply if function is lib.outlierByIQR else lib.outlierBySdApply
    close(apply(np.r_[CALM, wild], *model), expected)


def tukey(X):
    q1, q3 = quantile(X, 0.25), quantile(X, 0.75)
    return (q1 - 1.5 * (q3 - q1) > X) | (q3 + 1.5 * (q3 - q1) < X)


def three_sigma(X):
    return abs(X - np.nanmean(X, 0)) > 3 * np.nanstd(X, 0, ddof=1)


@stored
@pytest.mark.parametrize("rounds", [1, 2, 0])
@pytest.mark.parametrize("method", [0, 1, 2])
@pytest.mark.parametrize("function, rule", [(lib.outlierByIQR, tukey), (lib.outlierBySd, three_sigma)])
def test_rounds(store, rounds, method, function, rule):
    X = HEAVY
    for _ in range(rounds or 12):
        X = np.where(rule(X), 0 if method == 1 and rule is tukey else NAN, X) if method else X[~rule(X).any(1)]
    expected = np.where(np.isnan(X) > np.isnan(HEAVY), 0, X) if method == 1 else X
    close(function(store(HEAVY), repairMethod=method, max_iterations=rounds, verbose=False)[0], expected)


@stored
@pytest.mark.parametrize("X", [with_holes(MOSTLY_ZERO, 0.02), WINE + 1e9])
def test_outlierBySd_counts_zeros(store, X):
    fit = lib.outlierBySd(store(X), max_iterations=1, verbose=False)
    close(fit.colMean, np.nanmean(X, 0), 1e-12)
    close(fit.colSD, np.nanstd(X, 0, ddof=1))


@pytest.mark.parametrize("function", [lib.outlierByIQR, lib.outlierBySd])
@pytest.mark.parametrize("X", [WINE[:1], np.full((50, 4), [0.1, 0, 1e9 / 3, NAN])], ids=["one row", "constant"])
def test_no_spread_has_no_outlier(function, X):
    close(function(X, k=1, repairMethod=0, max_iterations=0)[0], X)


def test_every_row_may_go():
    assert lib.outlierByIQR(np.eye(9), repairMethod=0, max_iterations=0).Y.shape == (0, 9)


def test_sparse_input_stays_sparse():
    X = sparse.random_array((100_000, 100_000), density=1e-5, format="csr", rng=rng())
    fits = lib.winsorize(X), lib.outlierByIQR(X, max_iterations=2), lib.outlierBySd(X, max_iterations=2)
    assert all(sparse.issparse(fit[0]) for fit in fits)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: lib.winsorize(CALM, 0.9, 0.1), "ql <= qu"),
        (lambda: lib.outlierByIQR(CALM, -1, 1, 1), "k must"),
        (lambda: lib.outlierByIQR(CALM, 1, 3, 1), "repairMethod"),
        (lambda: lib.outlierBySd(CALM, 0.5, 1, 1), "k must"),
        (lambda: lib.outlierBySd(CALM, 3, 1, -1), "max_iterations"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(dmlrun.DMLError, match=cause):
        call()


@pytest.mark.parametrize("name", ["winsorizeApply", "outlierByIQRApply", "outlierBySdApply"])
def test_released_models(name):
    check_released("outliers", name)
