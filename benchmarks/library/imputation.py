"""Filling gaps."""

import numpy as np
import pandas as pd
import polars as pl
from sklearn import impute, linear_model
from sklearn.experimental import enable_iterative_imputer  # noqa: F401

from benchmarks.library.cases import case
from dmlrun import library

MILLION = 1_000_000


def with_gaps(X, random):
    return np.where(random.random(X.shape) < 0.05, np.nan, X)


def by_polars(X, expression):
    frame = pl.DataFrame(X, nan_to_null=True)
    return lambda: frame.select(expression)


@case("imputeByMean", "Polars", large=MILLION)
def impute_by_mean(rows, random):
    X = with_gaps(random.normal(size=(rows, 20)), random)
    return {"X": X, "mask": np.zeros((1, 20))}, by_polars(X, pl.all().fill_null(strategy="mean"))


@case("imputeByMedian", "Polars", large=MILLION)
def impute_by_median(rows, random):
    X = with_gaps(random.normal(size=(rows, 20)), random)
    return {"X": X, "mask": np.zeros((1, 20))}, by_polars(X, pl.all().fill_null(pl.all().median()))


@case("imputeByMode", "Polars", large=MILLION)
def impute_by_mode(rows, random):
    X = with_gaps(random.binomial(30, 0.3, (rows, 20)), random)
    return {"X": X}, by_polars(X, pl.all().fill_null(pl.all().drop_nulls().mode().max()))


@case("imputeByMeanApply", large=MILLION)
def impute_by_mean_apply(rows, random):
    X = with_gaps(random.normal(size=(rows, 20)), random)
    fit = impute.SimpleImputer().fit(X[:100])
    return {"X": X, "imputedVec": fit.statistics_[None]}, lambda: fit.transform(X)


@case("imputeByMedianApply", large=MILLION)
def impute_by_median_apply(rows, random):
    return impute_by_mean_apply(rows, random)


@case("imputeByModeApply", large=MILLION)
def impute_by_mode_apply(rows, random):
    return impute_by_mean_apply(rows, random)


@case("imputeByFD", "Polars", large=MILLION)
def impute_by_dependency(rows, random):
    x = random.integers(1, rows // 50, rows)
    y = with_gaps(np.where(random.random(rows) < 0.9, x % 97, random.integers(97, size=rows)) + 1, random)
    frame = pl.DataFrame({"x": x, "y": y}, nan_to_null=True).lazy()
    counts = frame.drop_nulls().group_by("x", "y").len()
    rule = counts.filter(pl.col("len") > 0.6 * pl.col("len").sum().over("x")).select("x", implied="y")
    query = frame.join(rule, "x", "left", maintain_order="left").select(pl.coalesce("implied", "y"))
    return {"X": x * 1.0, "Y": y, "threshold": 0.6}, query.collect


@case("imputeByFDApply", "NumPy", large=MILLION)
def impute_by_dependency_apply(rows, random):
    x, rule = random.integers(1, 1001, rows) * 1.0, random.integers(1, 98, 1000) * 1.0
    return {"X": x, "Y_imp": rule}, lambda: rule[x.astype(np.intp) - 1]


@case("na_locf", "Polars", large=MILLION)
def carry_forward(rows, random):
    X = with_gaps(random.normal(size=(rows, 20)), random)
    return {"X": X}, by_polars(X, pl.all().forward_fill().backward_fill())


@case("ema", "Polars", large=MILLION)
def ema(rows, random):
    X = with_gaps(random.normal(size=(rows, 4)).cumsum(0), random)
    settings = {"search_iterations": 1, "mode": "single", "freq": 1, "alpha": 0.3, "beta": 0.0, "gamma": 0.0}
    smoothed = pl.all().ewm_mean(alpha=0.3, adjust=False, ignore_nulls=True).forward_fill()
    return {"X": pd.DataFrame(X), **settings}, by_polars(X, smoothed)


def chained(rows, random):
    X = with_gaps(random.normal(size=(rows, 10)) @ random.normal(size=(10, 10)), random)
    return X, impute.IterativeImputer(linear_model.LinearRegression(), max_iter=3, tol=0)


@case("mice", large=100_000)
def mice(rows, random):
    X, peer = chained(rows, random)
    return {"X": X, "cMask": np.zeros((1, 10))}, lambda: peer.fit_transform(X)


@case("miceApply")
def mice_apply(rows, random):
    X, peer = chained(rows, random)
    peer.fit(X[:1000])
    model = zip(("meta", "threshold", "dM", "betaList"), library.mice(X[:1000], np.zeros((1, 10)))[1:], strict=True)
    return {"X": X, **dict(model)}, lambda: peer.transform(X)
