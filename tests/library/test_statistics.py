"""Descriptive statistics, splines and small mathematics, against SciPy and statsmodels. Models wrote these tests."""

from collections import Counter
from itertools import groupby, product

import numpy as np
import pandas as pd
import pytest
from scipy import interpolate, linalg, sparse, special, stats
from statsmodels.regression.linear_model import OLS

from dmlrun import DMLError
from dmlrun import library as lib
from dmlrun_runtime.kernels.statistics.ranks import dense_rank
from tests.library.support import CULTIVAR, IRIS, NAN, PROGRESS, SPECIES, WINE, close, rng, row

CELLS = rng(5).normal(3, 4, (40, 3))
EIGHTHS = (WINE[:, :4] * 8).round() / 8  # which a large offset does not round
OFFSETS = pytest.mark.parametrize("offset", [0, 1e9])


@pytest.mark.parametrize("offset", [-12, 0, 1e9])
@pytest.mark.parametrize("columns", [slice(1), slice(4)])
def test_cor(offset, columns):
    close(lib.cor(EIGHTHS[:, columns] + offset), np.corrcoef(EIGHTHS[:, columns].T), 1e-10)


def test_cor_of_sparse_data():
    X = sparse.random_array((500, 30), density=0.05, format="csr", rng=rng())
    close(lib.cor(X), np.corrcoef(X.toarray().T), 1e-12)


@pytest.mark.parametrize("odd", [np.full(40, 0.1), np.zeros(40), np.r_[NAN, CELLS[1:, 0]]])
def test_cor_is_nan_only_for_a_column_without_one(odd):
    close(lib.cor(np.c_[CELLS, odd]), np.pad(np.corrcoef(CELLS.T), (0, 1), constant_values=NAN))


@OFFSETS
def test_skewness(offset):
    close(lib.skewness(PROGRESS + offset), stats.moment(PROGRESS, 3) / PROGRESS.std(ddof=1) ** 3)


@OFFSETS
def test_univar_of_a_scale(offset):
    x = EIGHTHS[:176, 1] + offset
    n, (least, most), mean, variance, skew, kurtosis = stats.describe(x - offset)
    skew_error = np.sqrt(6 * n * (n - 1) / ((n - 2) * (n + 1) * (n + 3)))
    kurtosis_error = np.sqrt(24 * n * (n - 1) ** 2 / ((n - 3) * (n - 2) * (n + 3) * (n + 5)))
    location = [least + offset, most + offset, most - least, mean + offset]
    spread = [variance, variance**0.5, stats.sem(x), variance**0.5 / (mean + offset)]
    shape = [skew * (1 - 1 / n) ** 1.5, (kurtosis + 3) * (1 - 1 / n) ** 2 - 3, skew_error, kurtosis_error]
    close(lib.univar(x, row(1)), [*location, *spread, *shape, np.median(x), stats.trim_mean(x, 0.25), 0, 0, 0], 1e-6)


@pytest.mark.parametrize("step", [1, 1e12])
def test_univar_of_categories_beside_a_gap(step):
    X = np.c_[np.r_[NAN, 1:6], np.array([1, 1, 3, 3, 4, 2]) * step]
    close(lib.univar(X, row(1, 2))[[3, 12, 14, 15, 16]].T, [NAN, NAN, 0, 0, 0, 0, 0, 4 * step, 3 * step, 2])


def test_univar_needs_categories_from_1():
    with pytest.raises(DMLError, match="column 1 must be numbered from 1"):
        lib.univar(CULTIVAR, row(2))


@OFFSETS
@pytest.mark.parametrize("codes", [[1, 2, 3, 4], [2, 3, 7, 9], [5, 20240101, 1e12, 2e12]])
def test_bivar_of_every_kind_of_pair(offset, codes):
    x, y = EIGHTHS[:, 1], EIGHTHS[:, 2]
    a, b, c = (np.take(codes, rng(k).integers(k, size=178)) for k in (3, 4, 2))
    X = np.c_[x + offset, np.full(178, NAN), y - offset, a, b, c]
    scales, mixed, nominal, ordinal = lib.bivar(X, row(1, 4), row(3, 5, 6), row(1, 3), row(1, 3, 2), False)
    close(scales, [1, 3, stats.pearsonr(x, y)[0], np.cov(x, y)[0, 1], x.std(ddof=1), y.std(ddof=1)])
    for found, (pair, values, groups) in zip(mixed.T, [((1, 5), x, b), ((1, 6), x, c), ((4, 3), y, a)], strict=True):
        fit = OLS(values, pd.get_dummies(groups, dtype=float)).fit()
        test = stats.f_oneway(*(values[groups == each] for each in set(groups)))
        sums = [fit.ess, fit.ssr, fit.df_model, fit.df_resid, fit.mse_model, fit.mse_resid]
        close(found, [*pair, fit.rsquared**0.5, *test, *sums])
    for found, (column, other) in zip(nominal.T, [(5, b), (6, c)], strict=True):
        table = pd.crosstab(a, other).to_numpy()
        test = stats.chi2_contingency(table, correction=False)
        close(found, [4, column, test.statistic, test.dof, test.pvalue, stats.contingency.association(table)])
    close(ordinal, [4, 5, stats.spearmanr(a, b)[0]])


def test_bivar_of_many_scales(capsys):
    X = sparse.random_array((300, 6), density=0.1, format="csr", rng=rng())
    found = lib.bivar(X, row(5, 1), row(2, 6, 1), row(1, 1), row(1, 1, 1), True)[0]
    close(found[:3].T, [[i, j, np.corrcoef(X.toarray().T)[i - 1, j - 1]] for i, j in product([5, 1], [2, 6, 1])])
    assert capsys.readouterr().out.endswith("[2,3] scale-scale\n")


def test_bivar_of_groups_far_apart():
    values = EIGHTHS[:, 1] + 1e7 * CULTIVAR
    found = lib.bivar(np.c_[values, CULTIVAR + 1], row(1), row(2), row(1), row(2), False)
    close(found[1][6], OLS(EIGHTHS[:, 1], np.eye(3)[CULTIVAR]).fit().ssr)
    assert not found[0].any() and found[0].shape == (6, 1)


def test_bivar_of_a_scale_with_a_gap():
    found = lib.bivar(np.c_[[NAN, 1, 2, 3], [1, 1, 2, 2]], row(1), row(2), row(1), row(2), False)
    close(found[1], [1, 2, NAN, NAN, NAN, NAN, NAN, 1, 2, NAN, NAN])


def test_bivar_of_many_categories():
    a, b = rng().integers(1, 400, (2, 1000))
    test = stats.chi2_contingency(pd.crosstab(a, b))
    close(lib.bivar(np.c_[a, b], row(1), row(2), row(2), row(2), False)[2][2:5], [test[0], test[2], test[1]])


def stratified(x, y, strata):
    """A row of stratstats, from column 2 on and without the second column number."""

    def alone(z):
        kept = ~np.isnan(z) & (strata >= 1)
        fit = OLS(z[kept], pd.get_dummies(strata[kept], dtype=float)).fit()
        spread = [np.nanstd(z, ddof=1), fit.mse_resid**0.5]
        return [(~np.isnan(z)).sum(), np.nanmean(z), *spread, fit.rsquared, fit.rsquared_adj, fit.f_pvalue, 0, 0]

    def together(groups):
        kept = ~np.isnan(x + y) & (groups >= 1)
        levels = pd.get_dummies(groups[kept], dtype=float).to_numpy()
        fit, without = OLS(y[kept], np.c_[x[kept], levels]).fit(), OLS(y[kept], levels).fit()
        share = 1 - fit.ssr / without.ssr
        slope = [fit.params[0], fit.bse[0], np.sign(fit.params[0]) * share**0.5, fit.mse_resid**0.5]
        return [kept.sum(), *slope, share, 1 - fit.mse_resid / without.mse_resid, fit.pvalues[0]], levels.sum(0)

    within, sizes = together(strata)
    return [*alone(x), *alone(y), *together(np.ones(len(x)))[0], 0, 0, *within, (sizes > 1).sum(), 0]


@OFFSETS
@pytest.mark.parametrize("gaps", ["none", "in X", "in both"])
def test_stratstats_in_every_column(offset, gaps):
    X, Y = (rng(1).normal(size=(90, 2)) * 8).round() / 8, (rng(2).normal(size=(90, 3)) * 8).round() / 8
    strata = np.r_[NAN, 0, -2, 8, rng().choice([1, 5, 20240101], 86)]
    X[rng(3).random(X.shape) < 0.2 * (gaps != "none")] = NAN
    Y[rng(4).random(Y.shape) < 0.2 * (gaps == "in both")] = NAN
    found = lib.stratstats(X + offset, Y + offset, strata, Ycid=row(3, 1))
    found[:, [2, 12]] -= offset
    for result, (i, j) in zip(found, product([1, 2], [3, 1]), strict=True):
        close(result[[0, 10]], [i, j])
        close(np.delete(result, [0, 10]), stratified(X[:, i - 1], Y[:, j - 1], strata), 1e-6)


def test_stratstats_of_one_pair():
    close(lib.stratstats(np.c_[IRIS, SPECIES + 1], Xcid=row(2), Ycid=row(4), Scid=5)[:, [0, 10]], [2, 4])


def test_stratstats_of_a_column_with_itself_and_with_the_strata():
    found = lib.stratstats(np.c_[SPECIES + 1, IRIS[:, 0]])
    close(found[3, [21, 22, 23, 27, 31, 33, 37]], [1, 0, 1, 0, 1, 1, 0])
    close(found[1, [4, 5, 7, 31, 37]], [0, 1, 0, NAN, NAN])


@pytest.mark.parametrize(("length", "share"), [(12, 0.4), (103, 0.6), (1, 1), (7, 1)])
def test_statsNA(length, share):
    x = np.where(rng().random(length) < share, NAN, 0)
    gaps = [len([*run]) for missing, run in groupby(np.isnan(x)) if missing]
    counts, holes = Counter(gaps), sum(gaps)
    usual = [max(counts, key=lambda size: (counts[size] * size**power, size)) for power in (0, 1)]
    close(lib.statsNA(x, verbose=False), [length, holes, holes / length, len(gaps), np.mean(gaps), max(gaps), *usual])


def test_statsNA_reports_bins_of_any_length(capsys):
    close(lib.statsNA([1, 2, 3]), [3, 0, 0, 0, 0, 0, 0, 0])
    lib.statsNA([NAN, 1, 2, NAN, NAN], bins=2)
    assert "Rows 1 to 3: 1 missing (33.33%)\nRows 4 to 5: 2 missing (100.00%)\n" in capsys.readouterr().out


def test_flattenQuantile():
    close(lib.flattenQuantile(CELLS, [0, 0.13, 0.5, 1]), np.quantile(CELLS, [0, 0.13, 0.5, 1], method="inverted_cdf"))


def test_sigmoid_and_softmax_far_out():
    close(lib.sigmoid(CELLS * 200), special.expit(CELLS * 200))
    close(lib.softmax(CELLS * 200), special.softmax(CELLS * 200, axis=1))


@pytest.mark.parametrize(("margin", "axis"), [("none", None), ("rows", 1), ("row", 1), ("cols", 0), ("col", 0)])
@pytest.mark.parametrize(
    "M", [CELLS * 200, np.array([[-np.inf, -np.inf], [-np.inf, 1]]), np.array([[np.inf, 1], [2, 3]])]
)
def test_logSumExp(margin, axis, M):
    close(lib.logSumExp(M, margin), special.logsumexp(M, axis=axis))


@pytest.mark.parametrize("way", ["COMMON", "DML"])
@pytest.mark.parametrize(
    "A",
    [
        np.cov(IRIS.T),
        np.diag([4.0, 9]),
        [[1, 1], [0, 1]],
        [[-1, -2], [2, -1]],
        rng().normal(size=(6, 6)) + 5 * np.eye(6),
    ],
)
def test_sqrtMatrix(way, A):
    close(lib.sqrtMatrix(A, way), linalg.sqrtm(A).real)


def test_sqrtMatrix_of_a_singular_matrix():
    root = lib.sqrtMatrix(np.cov(CELLS), "DML")
    close(root @ root, np.cov(CELLS))


@pytest.mark.parametrize("A", [[[-1, 0], [0, 1]], [[0, 1], [0, 0]], [[1, 2], [3, 4]], [[NAN, 1], [2, 3]]])
def test_sqrtMatrix_refuses_a_matrix_without_a_real_root(A):
    with pytest.raises(DMLError, match="eigenvalue"):
        lib.sqrtMatrix(A, "DML")


@OFFSETS
@pytest.mark.parametrize("spline", [lib.cspline, lib.csplineDS, lib.csplineCG])
@pytest.mark.parametrize("knots", [np.arange(7.0), np.array([0, 0.5, 2, 2.5, 5, 6]), np.array([0.0, 6])])
def test_splines(either_tier, offset, spline, knots):
    oracle = interpolate.CubicSpline(knots, np.sin(knots), bc_type="natural")
    for at in (-1, 0, 2, 3.25, 6, 7):
        value, slopes = spline(knots + offset, np.sin(knots), at + offset)
        close(value, oracle(at), 1e-12)
        close(slopes, oracle(knots, 1), 1e-12)


@pytest.mark.parametrize("knots", [[0, 1, 1], [0, 2, 1], [0, NAN, 2], [0, 1]])
def test_splines_refuse_bad_knots(knots):
    with pytest.raises(DMLError, match="cspline: X"):
        lib.cspline(knots, [1, 2, 3], 0.5)


@pytest.mark.parametrize("x", [[3, -1, 3, 0], [0.5, -0.0, 0, 0.25], [1e18, 1e18, 1e18 + 128], [NAN, np.inf, NAN, 1]])
def test_dense_rank(x):
    levels, ranks = np.unique(x, return_inverse=True)
    close(np.vstack(dense_rank(np.c_[x] * 1.0)), np.r_[ranks + 1, levels], 0)


def test_pairs_of_columns_need_rows():
    with pytest.raises(DMLError, match="bivar: X has no rows"):
        lib.bivar(CELLS[:0], row(1), row(2), row(1), row(1), False)
    with pytest.raises(DMLError, match="stratstats: X has no rows"):
        lib.stratstats(CELLS[:0])
