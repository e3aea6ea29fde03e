"""Scaling, encoding and splitting, against scikit-learn, SciPy and pandas. Models wrote these tests."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import feature_selection, preprocessing

import dmlrun
from dmlrun import library as lib
from tests.library.columns import ACTUAL, CALLED, MOSTLY_ZERO, check_released, stored, with_holes
from tests.library.support import CULTIVAR, NAN, WINE, close, rng, row, sorted_rows
from tests.support import dense

WITH_CONSTANT = np.c_[WINE - 5, np.full(178, 3.0)]


def test_scale_z_scores():
    close(lib.scale(WITH_CONSTANT).Out, np.c_[stats.zscore(WINE, ddof=1), np.zeros(178)])
    close(lib.scale(WINE + 1e9).Out, stats.zscore(WINE, ddof=1), 1e-5)


def test_scale_inexact_constant():
    close(lib.scale(np.full((178, 3), [0.1, 0.7, 1.3])).Out, np.zeros((178, 3)))


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("divide", [True, False])
def test_scaleApply_repeats_scale(center, divide):
    fit = lib.scale(WITH_CONSTANT, center, divide)
    close(lib.scaleApply(WITH_CONSTANT, *fit[1:]), fit.Out)


def test_scale_without_centring_stays_sparse():
    fit = lib.scale(sparse.csr_array(MOSTLY_ZERO), center=False)
    assert sparse.issparse(fit.Out)
    close(fit.Out, MOSTLY_ZERO / np.sqrt((MOSTLY_ZERO**2).sum(0) / 399))


@stored
@pytest.mark.parametrize("X", [WITH_CONSTANT, with_holes(WITH_CONSTANT), with_holes(MOSTLY_ZERO, 0.01), WINE[:1]])
def test_normalize_and_scaleMinMax_range(store, X):
    close(lib.normalize(store(X)).Y, preprocessing.minmax_scale(X))
    close(lib.scaleMinMax(store(X)), preprocessing.minmax_scale(X))


def test_normalizeApply_new_rows():
    expected = preprocessing.MinMaxScaler().fit(WINE[:99]).transform(WINE[99:])
    close(lib.normalizeApply(WINE[99:], *lib.normalize(WINE[:99])[1:]), expected)


def test_scaleRobust_quartiles():
    close(lib.scaleRobust(WITH_CONSTANT[:177]).Y, preprocessing.robust_scale(WITH_CONSTANT[:177]))


@stored
def test_scaleRobust_skips_gaps(store):
    X = with_holes(WINE, 0.4)
    q1, median, q3 = np.nanquantile(X, [0.25, 0.5, 0.75], axis=0, method="inverted_cdf")
    fit = lib.scaleRobust(store(X))
    close(np.r_[fit.med, fit.q1, fit.q3], [median, q1, q3])
    close(fit.Y, (X - median) / (q3 - q1))


def test_scaleRobustApply_new_rows():
    expected = preprocessing.RobustScaler().fit(WINE[:101]).transform(WINE[101:])
    close(lib.scaleRobustApply(WINE[101:], *lib.scaleRobust(WINE[:101])[1:]), expected)


@stored
@pytest.mark.parametrize("share", [0, 0.2])
def test_selectByVarThresh_drops_constants(store, share):
    X = with_holes(np.c_[WINE + 1e9, np.full((178, 5), [0, 0.1, 1 / 3, 1e9 + 0.1, NAN])], share)
    close(lib.selectByVarThresh(store(X)).Xp, X[:, :13])


@stored
def test_selectByVarThresh_threshold(store):
    X = MOSTLY_ZERO
    expected = feature_selection.VarianceThreshold(0.1 * 399 / 400).fit(X).get_support()
    assert 0 < expected.sum() < 30
    close(lib.selectByVarThresh(store(X), 0.1).I, expected)
    assert lib.selectByVarThresh(store(X), 99).Xp.shape == (400, 0)


def test_toOneHot_columns():
    close(lib.toOneHot(ACTUAL, 4), np.eye(4)[ACTUAL - 1])
    close(lib.toOneHot(np.array([2, NAN]), 2), [0, 1, 0, 0])
    assert lib.toOneHot(np.zeros((0, 1)), 2).shape == (0, 2)


@pytest.mark.parametrize("code", [0, 1.5, 4])
def test_toOneHot_refuses_other_codes(code):
    with pytest.raises(dmlrun.DMLError, match="whole numbers from 1"):
        lib.toOneHot(np.array([1, NAN, code]), 3)


CODES = {
    "from 1": ACTUAL * 1.0,
    "from 0": ACTUAL - 1.0,
    "apart": ACTUAL * 500.0,
    "dates": with_holes(ACTUAL + 20_240_100.0),
    "dates and 0": (ACTUAL - 1) * 20_240_100.0,
    "gaps": with_holes(ACTUAL),
    "only 0": ACTUAL * 0.0,
}


@stored
@pytest.mark.parametrize("codes", CODES.values(), ids=CODES)
def test_frequencyEncode_shares(store, codes):
    X, series = np.c_[codes, with_holes(rng().normal(size=80)) * 1e12], pd.Series(codes)
    encoded, table = lib.frequencyEncode(store(X), row(1, 0))
    close(encoded, np.c_[series.map(series.value_counts(normalize=True)), X[:, 1]])
    close(lib.frequencyEncodeApply(store(X), table), dense(encoded))


def test_frequencyEncode_table():
    close(lib.frequencyEncode([[1, 3.5], [2, 0], [2, -1], [2, 0]], row(1, 0))[1], [[0.25, 0.75, 0], [0, 0, 0]])


def test_frequencyEncodeApply_new_rows():
    table = lib.frequencyEncode(ACTUAL, row(1))[1]
    close(lib.frequencyEncodeApply(CALLED, table), np.bincount(ACTUAL)[CALLED] / 80)
    close(lib.frequencyEncodeApply(np.array([0, 4, -1, 1.5, 1e300, NAN]), table), [0, 0, 0, 0, 0, NAN])


LABELS = {
    "two": CALLED % 2 + 1.0,
    "from 0": CALLED - 1.0,
    "signs": CALLED % 2 * 2 - 1.0,
    "one absent": np.where(ACTUAL == 2, CALLED % 2 + 1.0, CALLED),
    "determined": ACTUAL * 1.0,
    "gaps": with_holes(CALLED, 0.3),
}


@pytest.mark.parametrize("codes", CODES.values(), ids=CODES)
@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
def test_WoE_entropy(codes, labels):
    X, counts = np.c_[codes, rng().normal(size=80)], pd.crosstab(codes, labels)
    entropies = pd.Series(stats.entropy(counts.to_numpy(), base=2, axis=1), counts.index)
    encoded, table = lib.WoE(X, labels, row(1, 0))
    close(encoded, np.c_[pd.Series(codes).map(entropies), X[:, 1]])
    close(lib.WoEApply(X, labels, table), encoded)


@pytest.mark.parametrize("code", [-1, 0.5, np.inf])
def test_encoders_refuse_other_codes(code):
    with pytest.raises(dmlrun.DMLError, match="column 2 does not"):
        lib.frequencyEncode([[1, 1], [2, code]], row(1, 1))


@pytest.mark.parametrize("contiguous", [True, False])
def test_split_partition(contiguous):
    X1, X2, y1, y2 = lib.split(WINE, CULTIVAR, cont=contiguous, seed=1)
    assert sorted_rows(np.r_[np.c_[X1, y1], np.c_[X2, y2]]) == sorted_rows(np.c_[WINE, CULTIVAR])
    assert len(X1) == pytest.approx(0.7 * 178, abs=15)


def test_split_keeps_a_gap_in_its_row():
    X = with_holes(WINE[:8], 0.3)
    X1, X2, _, _ = lib.split(X, np.arange(8), 0.5, False, 3)
    close(np.r_[X1, X2], X[[1, 2, 3, 4, 0, 5, 6, 7]])  # the rows that SystemDS draws


@pytest.mark.parametrize("contiguous", [True, False])
def test_split_invents_no_row(contiguous):
    assert [len(each) for each in lib.split(WINE[:3], CULTIVAR[:3], 1e-6, contiguous, 1)] == [0, 3, 0, 3]


@stored
@pytest.mark.parametrize("ratio", [0, 0.7, 1])
@pytest.mark.parametrize("names", [[1, 2, 3], [0, 1, 2], [1e9, -1, 0.5], [4, 4, 4]], ids=str)
def test_splitBalanced_shares(store, ratio, names):
    y = np.r_[rng().choice(names, 59), 7]  # with a class of one row
    X = with_holes(WINE[:60]) * (np.arange(60) % 5 > 0)[:, None]
    ordered = pd.Series(y).sort_values(kind="stable")
    classes = ordered.groupby(ordered)
    trains = classes.cumcount() < np.floor(classes.transform("size") * ratio)
    X1, y1, X2, y2 = lib.splitBalanced(store(X), y, ratio)
    close(np.c_[dense(X1), y1], np.c_[X, y][ordered.index[trains]])
    close(np.c_[dense(X2), y2], np.c_[X, y][ordered.index[~trains]])


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: lib.split(WINE, CULTIVAR, NAN), "between 0 and 1"),
        (lambda: lib.split(WINE, CULTIVAR[1:]), "178 rows"),
        (lambda: lib.splitBalanced(WINE, CULTIVAR, 2), "from 0 to 1"),
        (lambda: lib.splitBalanced(WINE, with_holes(CULTIVAR)), "NaN"),
        (lambda: lib.frequencyEncode(WINE, row(1, 0)), "each of the 13 columns"),
        (lambda: lib.frequencyEncodeApply(WINE, row(1, 0)), "X has 13"),
        (lambda: lib.WoE(ACTUAL, CULTIVAR, row(1)), "80 labels"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(dmlrun.DMLError, match=cause):
        call()


@pytest.mark.parametrize(
    "name", ["scaleApply", "normalizeApply", "scaleRobustApply", "frequencyEncodeApply", "WoEApply"]
)
def test_released_models(name):
    check_released("preprocessing", name)


@pytest.mark.parametrize("name", ["frequencyEncode", "WoE"])
def test_the_table_of_large_codes_is_sparse(name):
    small, labels = np.c_[ACTUAL, CALLED, ACTUAL] * 1.0, [ACTUAL % 2 + CALLED] * (name == "WoE")
    offsets, mask = row(2e9, 0, 0), row(1, 1, 0)
    encoded, table = getattr(lib, name)(small + offsets, *labels, mask)
    assert sparse.issparse(table)
    close(encoded, getattr(lib, name)(small, *labels, mask)[0])
    new = getattr(lib, name + "Apply")(np.array([[2e9 + 77, 0.5, 7], [NAN, 3e9, 8]]), *labels, table)
    close(new, [0, 0, 7, NAN, 0, 8])
