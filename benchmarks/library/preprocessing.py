"""Scaling, encoding and splitting."""

import numpy as np
import polars as pl
from sklearn import feature_selection, model_selection, preprocessing

from benchmarks.library.cases import case

MILLION = 1_000_000


def codes(rows, random):
    return np.ceil(50 * (1 - random.random((rows, 10))) ** 2)


@case("scale", large=MILLION)
def scale(rows, random):
    X = random.normal(size=(rows, 20))
    return {"X": X}, lambda: preprocessing.StandardScaler().fit_transform(X)


@case("scaleApply", large=MILLION)
def scale_apply(rows, random):
    X = random.normal(size=(rows, 20))
    fit = preprocessing.StandardScaler().fit(X[:100])
    return {"X": X, "Centering": fit.mean_[None], "ScaleFactor": fit.scale_[None]}, lambda: fit.transform(X)


@case("normalize", large=MILLION)
def normalize(rows, random):
    X = random.normal(size=(rows, 20))
    return {"X": X}, lambda: preprocessing.MinMaxScaler().fit_transform(X)


@case("scaleMinMax", large=MILLION)
def scale_min_max(rows, random):
    return normalize(rows, random)


@case("normalizeApply", large=MILLION)
def normalize_apply(rows, random):
    X = random.normal(size=(rows, 20))
    fit = preprocessing.MinMaxScaler().fit(X[:100])
    return {"X": X, "cmin": fit.data_min_[None], "cmax": fit.data_max_[None]}, lambda: fit.transform(X)


@case("scaleRobust", large=MILLION)
def scale_robust(rows, random):
    X = random.lognormal(size=(rows, 20))
    return {"X": X}, lambda: preprocessing.RobustScaler().fit_transform(X)


@case("scaleRobustApply", large=MILLION)
def scale_robust_apply(rows, random):
    X = random.lognormal(size=(rows, 20))
    fit = preprocessing.RobustScaler().fit(X[:100])
    q1, median, q3 = np.quantile(X[:100], [0.25, 0.5, 0.75], axis=0, keepdims=True)
    return {"X": X, "med": median, "q1": q1, "q3": q3}, lambda: fit.transform(X)


@case("selectByVarThresh", large=MILLION)
def select_by_variance(rows, random):
    X = random.normal(size=(rows, 20)) * (np.arange(20) % 4)
    return {"X": X, "thresh": 0.5}, lambda: feature_selection.VarianceThreshold(0.5).fit_transform(X)


@case("toOneHot", large=MILLION)
def one_hot(rows, random):
    X = random.integers(1, 21, (rows, 1)) * 1.0
    return {"X": X, "numClasses": 20}, lambda: preprocessing.OneHotEncoder().fit_transform(X)


@case("frequencyEncode", "Polars", large=MILLION)
def frequency_encode(rows, random):
    X = codes(rows, random)
    frame = pl.DataFrame(X).cast(pl.Int32)
    shares = [(pl.len().over(name) / rows).alias(name) for name in frame.columns]
    return {"X": X, "mask": np.ones((1, 10))}, lambda: frame.select(shares)


def looked_up(X, table):
    return lambda: table[np.arange(X.shape[1]), X.astype(np.intp) - 1]


@case("frequencyEncodeApply", "NumPy", large=MILLION)
def frequency_encode_apply(rows, random):
    X, table = codes(rows, random), random.dirichlet(np.ones(50), 10)
    return {"X": X, "freqCount": table}, looked_up(X, table)


@case("WoE", "NumPy", large=MILLION)
def entropy_encode(rows, random):
    X, y = codes(rows, random), random.integers(2, size=rows)

    def peer():
        columns = X.T.astype(np.intp, order="C") - 1
        counts = np.array([np.bincount(2 * each + y, minlength=100) for each in columns]).reshape(10, 50, 2)
        shares = counts / counts.sum(2, keepdims=True).clip(1)
        entropies = -(shares * np.log2(shares + (shares == 0))).sum(2)
        return [table.take(each) for table, each in zip(entropies, columns, strict=True)]

    return {"X": X, "Y": y + 1.0, "mask": np.ones((1, 10))}, peer


@case("WoEApply", "NumPy", large=MILLION)
def entropy_encode_apply(rows, random):
    X, table = codes(rows, random), random.random((10, 50))
    return {"X": X, "Y": np.ones((rows, 1)), "entropyMatrix": table}, looked_up(X, table)


@case("split", large=MILLION)
def split(rows, random):
    X, y = random.normal(size=(rows, 20)), random.normal(size=(rows, 1))
    arguments = {"X": X, "Y": y, "cont": False, "seed": 1}
    return arguments, lambda: model_selection.train_test_split(X, y, train_size=0.7, random_state=1)


@case("splitBalanced", large=MILLION)
def split_balanced(rows, random):
    X, y = random.normal(size=(rows, 20)), random.integers(1, 6, rows) * 1.0
    return {"X": X, "Y": y}, lambda: model_selection.train_test_split(X, y, train_size=0.7, stratify=y, random_state=1)
