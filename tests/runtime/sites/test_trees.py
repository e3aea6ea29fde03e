"""Trees predict for rows that stay at their sites."""

import numpy as np
import pytest

import dmlrun
from tests.runtime.sites.support import opening
from tests.support import assert_same

CALLS = {
    "tree": "P = decisionTreePredict(X=X, ctypes=T, M=decisionTree(L, y, T, min_leaf=3, min_split=6, seed=1))",
    "leaf": "P = decisionTreePredict(X=X, ctypes=T, M=decisionTree(L, y, T, max_depth=1))",
    "forest": "M = randomForest(L, y, T, 4, feature_frac=0.7, seed=1); P = randomForestPredict(X=X, ctypes=T, M=M)",
}


@pytest.mark.parametrize("kind", [1, 2])
@pytest.mark.parametrize("name", CALLS)
def test_no_row_leaves(guarded, name, kind):
    random = np.random.default_rng(3)
    x = random.normal(size=(200, 3))
    y = np.digitize(x.sum(1, keepdims=True), [-1, 1]) * 1.0
    x[::7, 0], x[::9, 1], x[::11, 2], y[::7] = np.nan, -np.inf, np.inf, 5
    here, script = {"L": x, "y": y, "T": np.array([[1.0, 1, 1, kind]])}, CALLS[name] + "; R = list(sum(P), t(P) %*% y)"
    assert_same(dmlrun.run(opening(guarded, X=x) + script, here, ["R"]), dmlrun.run(script, here | {"X": x}, ["R"]))
