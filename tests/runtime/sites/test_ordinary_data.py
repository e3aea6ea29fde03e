"""The default settings allow honest work on data that is small, sparse, or has rare values."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from tests.runtime.sites.support import opening
from tests.support import assert_same

RANDOM = np.random.default_rng(2)
RARE = np.column_stack([RANDOM.integers(0, 9, size=(30, 3)), np.arange(30) == 4, 7 * (np.arange(30) == 20)]) * 1.0
DATA = {
    "nearly empty columns": {"X": RARE, "y": 1.0 + (RARE[:, :1] > 4)},
    "sparse": {
        "X": scipy.sparse.random_array((600, 40), density=0.005, format="csr", rng=1),
        "y": RANDOM.integers(1, 3, size=(600, 1)) * 1.0,
    },
    "two rows at a site": {
        "X": np.array([[1, 0], [0, 2], [3, 1], [4, 5], [0, 0.0]]),
        "y": np.array([[1, 2, 1, 2, 1.0]]).T,
    },
}
SCRIPTS = {
    "lmDS": "R = lmDS(X, y, icpt=1, reg=1, verbose=FALSE)",
    "lmCG": "R = lmCG(X, y, icpt=2, reg=1, maxi=3, verbose=FALSE)",
    "l2svm": "w = l2svm(X, 2 * y - 3, maxIterations=5); R = list(w, mean((X %*% w > 0) == (y == 2)))",
    "multiLogReg": "R = multiLogReg(X, y, reg=1, maxi=2, maxii=2, verbose=FALSE)",
    "pca": "[Z, C] = pca(X, K=1); R = list(abs(C), var(Z))",
    "aggregates": "R = list(colSums(X), colMaxs(X), colVars(X), t(X) %*% X, t(X) %*% (X * y))",
    "cell writes": "Z = X; for (i in 1:5) Z[i, 1] = i; R = list(colSums(X), colSums(Z))",
}


def assert_as_local(sites, script, data):
    assert_same(dmlrun.run(opening(sites, **data) + script, outputs=["R"]), dmlrun.run(script, data, ["R"]), 1e-7)


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("data", DATA)
def test_gives_the_local_answer(guarded, data, script):
    assert_as_local(guarded, SCRIPTS[script], DATA[data])


@pytest.mark.parametrize(
    "script",
    [
        "R = t(X) %*% (0.3 * X[, 4])",
        "R = lmDS(X[, 1:3], X[, 4], verbose=FALSE)",
        "R = table(y, abs(y - 3 * X[, 4]))",
    ],
    ids=["one support vector", "one positive label", "one wrong prediction"],
)
def test_one_row_that_stands_out(guarded, script):
    assert_as_local(guarded, script, DATA["nearly empty columns"])


def test_encoding_columns_with_rare_values(guarded):
    frame = pd.DataFrame({name: RANDOM.choice(list("pqr"), 40) for name in "abc"} | {"d": RANDOM.normal(size=40)})
    frame.loc[0, "a"], frame.loc[30, "b"] = "rare", "odd"
    spec = "{recode: [c], dummycode: [a, b, d], bin: [{name: d, method: equi-width, numbins: 6}]}"
    assert_as_local(guarded, f"[X, M] = transformencode(F, '{spec}'); R = list(M, t(X) %*% X)", {"F": frame})
