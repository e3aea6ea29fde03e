"""Descriptive statistics, tests, splines and small mathematics."""

from math import isqrt

import numpy as np
import polars as pl
from scipy import interpolate, linalg, special, stats
from statsmodels.regression.linear_model import OLS

from benchmarks.library.cases import case

LARGE = 1_000_000


@case("cor", "NumPy", large=LARGE)
def cor(rows, random):
    X = random.normal(5, 2, (rows, 20))
    return {"X": X}, lambda: np.corrcoef(X, rowvar=False)


@case("skewness", "SciPy", large=LARGE)
def skewness(rows, random):
    x = random.exponential(size=rows)
    return {"X": x}, lambda: stats.skew(x)


@case("univar", "SciPy", large=LARGE)
def univar(rows, random):
    X = random.normal(size=(rows, 8))
    return {"X": X, "types": np.ones((1, 8))}, lambda: (stats.describe(X), np.median(X, 0), stats.trim_mean(X, 0.25))


@case("bivar", "SciPy", large=LARGE)
def bivar(rows, random):
    x, y = random.normal(size=(2, rows))
    a, b = random.integers(1, 6, (2, rows))

    def peer():
        tests = [stats.f_oneway(*(values[groups == k] for k in range(1, 6))) for values, groups in ((x, b), (y, a))]
        return stats.pearsonr(x, y), tests, stats.chi2_contingency(np.bincount(5 * a + b - 6).reshape(5, 5))

    sets = {"S1": [[1, 2]], "S2": [[3, 4]], "T1": [[1, 2]], "T2": [[1, 2]]}
    return {
        "X": np.c_[x, a, y, b],
        **{name: np.array(each, float) for name, each in sets.items()},
        "verbose": False,
    }, peer


@case("stratstats", "statsmodels")
def stratstats(rows, random):
    X, Y = random.normal(size=(2, rows, 2))
    strata = random.integers(5, size=rows)

    def peer():
        designs = [np.c_[x, levels] for x in X.T for levels in (np.ones(rows), np.eye(5)[strata])]
        return [OLS(y, design).fit().pvalues for design in designs for y in Y.T]

    return {"X": X, "Y": Y, "S": strata + 1.0}, peer


@case("statsNA", "Polars", large=LARGE)
def stats_na(rows, random):
    x = np.where(random.random(rows) < 0.1, np.nan, 1.0)
    series = pl.Series(x)
    return {
        "X": x,
        "verbose": False,
    }, lambda: series.is_nan().rle().struct.unnest().filter("value")["len"].value_counts()


@case("flattenQuantile", "NumPy", large=LARGE)
def flatten_quantile(rows, random):
    X, P = random.normal(size=(rows, 4)), np.array([0.1, 0.5, 0.9])
    return {"X": X, "P": P}, lambda: np.quantile(X, P, method="inverted_cdf")


@case("sigmoid", "SciPy", large=LARGE)
def sigmoid(rows, random):
    X = random.normal(size=(rows, 10))
    return {"X": X}, lambda: special.expit(X)


@case("softmax", "SciPy", large=LARGE)
def softmax(rows, random):
    S = random.normal(size=(rows, 10))
    return {"S": S}, lambda: special.softmax(S, axis=1)


@case("logSumExp", "SciPy", large=LARGE)
def log_sum_exp(rows, random):
    M = random.normal(size=(rows, 10))
    return {"M": M, "margin": "rows"}, lambda: special.logsumexp(M, axis=1)


@case("sqrtMatrix", "SciPy", large=500_000)
def sqrt_matrix(cells, random):
    A = np.cov(random.normal(size=(isqrt(cells), 2 * isqrt(cells))))
    return {"A": A, "S": "DML"}, lambda: linalg.sqrtm(A)


def spline_case(function):
    def make(rows, random):
        X = random.uniform(0.5, 1.5, rows).cumsum()
        Y = np.sin(X)
        return {"X": X, "Y": Y, "inp_x": 9.5}, lambda: interpolate.CubicSpline(X, Y, bc_type="natural")(9.5)

    make.__name__ = function
    case(function, "SciPy", large=LARGE)(make)


for name in ("cspline", "csplineDS", "csplineCG"):
    spline_case(name)
