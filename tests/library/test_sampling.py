"""Resampling, against the geometry that the papers define. Models wrote these tests."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.spatial.distance import cdist
from scipy.stats import mode

import dmlrun
from dmlrun import library as lib
from tests.library.support import BENIGN, CANCER, CULTIVAR, NAN, WINE, close, rng, standard
from tests.support import dense


def others(D, k):
    return (D + np.diag(np.full(len(D), np.inf))).argsort(kind="stable")[:, :k]


def is_between(new, X, k):
    """For each new row, row of X and neighbour of that row: whether the first is on the line between the others."""
    D, to_new = cdist(X, X), cdist(new, X)
    near = others(D, k)
    return abs(to_new[:, :, None] + to_new[:, near] - np.take_along_axis(D, near, 1)) < 1e-9


@pytest.mark.parametrize("k", [1, 4, 50])
def test_smote(k):
    X = WINE[:20]
    new = lib.smote(X, np.zeros((1, 13)), s=300, k=k)
    lines = is_between(new, X, min(k, 19))[np.arange(60), np.arange(60) % 20]
    assert lines.any(1).all() and lines.any(0).sum() >= min(k, 10)
    assert len(np.unique(new, axis=0)) == 60
    close(lib.smote(sp.csr_array(X), np.zeros((1, 13)), s=300, k=k), new)


def test_smote_with_categories():
    numbers, categories = rng().normal(size=(40, 3)), rng(1).choice([-1.0, 0, 500], (40, 2))
    new = lib.smote(np.c_[categories, numbers], [[1, 1, 0, 0, 0]], s=100, k=3)
    penalty = np.median(numbers.std(0, ddof=1)) ** 2 * 2 * cdist(categories, categories, "hamming")
    close(new[:, :2], mode(categories[others(cdist(numbers, numbers, "sqeuclidean") + penalty, 3)], axis=1).mode)
    assert set(lib.smote(categories, [[1, 1]]).ravel()) <= {-1, 0, 500}


def test_smote_keeps_a_gap_to_its_column():
    X = WINE[:20].copy()
    X[3, 2] = NAN
    gaps = np.isnan(lib.smote(X, np.zeros((1, 13))))
    assert 2 <= gaps[:, 2].sum() == gaps.sum() < 10
    with pytest.raises(dmlrun.DMLError, match="at least two rows"):
        lib.smote(X[:1], np.zeros((1, 13)))


@pytest.mark.parametrize("beta", [1, 0.5])
def test_adasyn(beta):
    X, y = rng().normal(size=(130, 3)), np.repeat([0.0, -3, 7], [100, 20, 10])
    X[100:110] += 20  # no other class is near these
    Xp, Yp = lib.adasyn(X, y, k=3, beta=beta, seed=1)
    close(Yp, np.r_[y, np.repeat([-3, 7], [80 * beta, 90 * beta])])
    close(Xp[:130], X)
    assert cdist(Xp[130:], X).min() > 0
    strangers = (y[others(cdist(X, X), 3)] != y[:, None]).sum(1)
    for label in (-3, 7):
        new = Xp[130:][Yp[130:, 0] == label]
        ends = np.round(strangers[y == label].cumsum() / strangers[y == label].sum() * len(new) + 1e-9).astype(int)
        starts = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
        assert is_between(new, X[y == label], 3)[np.arange(len(new)), starts].any(1).all()
    close(lib.adasyn(sp.csr_array(X), y, k=3, beta=beta, seed=1).Xp, Xp)


def test_adasyn_of_odd_classes():
    X = np.r_[WINE[:9], WINE[9:12] + 1e4]
    assert lib.adasyn(X, np.repeat([1, 2], [9, 3])).Xp.shape == (18, 13)
    close(lib.adasyn(X[:10], np.repeat([1, 2], [9, 1])).Xp[10:], X[[9] * 8])
    close(lib.adasyn(X, np.repeat([1, 2], 6)).Xp, X)
    with pytest.raises(dmlrun.DMLError, match="no imbalance"):
        lib.adasyn(X, np.repeat([1, 2], 6), dth=0.5)


@pytest.mark.parametrize(("X", "y", "largest"), [(standard(CANCER), BENIGN + 1, 2), (WINE, 5 * CULTIVAR - 5, 0)])
def test_tomeklink(X, y, largest):
    near = others(cdist(X, X), 1)[:, 0]
    dropped = (near[near] == np.arange(len(X))) & (y == largest) & (y[near] != largest)
    for got, expected in zip(lib.tomeklink(X, y), (X[~dropped], y[~dropped], np.flatnonzero(dropped) + 1), strict=True):
        close(got, expected)


@pytest.mark.parametrize("y", [[1, 1, 1, 2, 2], [4] * 5])
def test_tomeklink_without_links(y):
    X_under, _, dropped = lib.tomeklink(np.c_[[0.0, 1, 2, 8, 9]], y)
    assert (dense(X_under).shape, dropped.shape) == ((5, 1), (0, 1))


@pytest.mark.parametrize("ratio", [0, 0.3])
@pytest.mark.parametrize("first", [1, 0, -1])
def test_underSampling(ratio, first):
    rows, y = lib.underSampling(np.c_[0.0:569], BENIGN + first, ratio)
    assert (y == first).sum() == 212 and (y == first + 1).sum() == pytest.approx(357 * (1 - ratio), rel=0.1)
    close(y, BENIGN[dense(rows).ravel().astype(int)] + first)


@pytest.mark.parametrize("classes", [[1e-200, 2e-200, 3e-200], [-np.inf, 0.5, np.inf], [0, 3, 7], range(20)])
def test_the_largest_class_is_found_among_any_numbers(classes):
    y = np.r_[np.repeat(classes, 3), [classes[1]] * 200]
    kept = dense(lib.underSampling(np.c_[y], y, 0.5).Y).ravel()
    close(kept[kept != classes[1]], y[y != classes[1]], 0)
    assert 70 < (kept == classes[1]).sum() < 130
