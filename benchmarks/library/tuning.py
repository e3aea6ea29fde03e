"""Cross-validation and searches for parameters."""

import numpy as np
from scipy import stats
from sklearn import linear_model, model_selection
from sklearn.experimental import enable_halving_search_cv  # noqa: F401

from benchmarks.library.cases import case
from benchmarks.library.regression import linear_data


@case("cvlm", large=200_000)
def cvlm(rows, random):
    X, y = linear_data(rows, 50, random)
    peer = linear_model.Ridge(1e-7)
    return {"X": X, "y": y, "k": 5, "icpt": 1}, lambda: model_selection.cross_val_predict(peer, X, y, cv=5)


@case("hyperband", large=100_000)
def hyperband(rows, random):
    X, y = linear_data(rows, 30, random)
    half = rows // 2
    data = {"X_train": X[:half], "y_train": y[:half], "X_val": X[half:], "y_val": y[half:]}
    peer = model_selection.HalvingRandomSearchCV(
        linear_model.Ridge(fit_intercept=False, solver="sparse_cg"),
        {"alpha": stats.uniform(0, 100)},
        resource="max_iter",
        max_resources=81,
        min_resources=1,
        cv=[(np.arange(half), np.arange(half, rows))],
        refit=False,
    )
    return {**data, "params": ["reg"], "paramRanges": np.array([[0, 100.0]]), "verbose": False}, lambda: peer.fit(X, y)
