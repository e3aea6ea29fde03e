"""The library's metrics and statistics on federated data. Models wrote these tests."""

import numpy as np
import pytest

import dmlrun
from tests.library.support import rng
from tests.runtime.sites.support import opening
from tests.support import assert_same

INPUTS = {
    "X": np.c_[rng().normal([0, 1e3, 2], 1, (300, 3)), rng(1).integers(1, 4, (300, 2))],
    "y": rng(2).integers(1, 3, (300, 1)) * 1.0,
}
CALLS = {
    "cor": "R = cor(X)",
    "univar": "R = univar(X, matrix('1 1 1 2 3', 1, 5))",
    "bivar": """[a, b, c, d] = bivar(X, matrix('3 1 4', 1, 3), matrix('2 5', 1, 2), matrix('1 1 3', 1, 3),
        matrix('1 3', 1, 2), FALSE); R = list(a, b, c, d)""",
    "classes": """guess = 1 + (X[, 1] > 0); [counts, shares] = confusionMatrix(guess, y)
        R = list(counts, f1Score(guess, y), mcc(guess - 1, y - 1),
            getAccuracy(y, guess), getAccuracy(y, guess, TRUE))""",
    "errors": "[a, none] = mse(X[, 1], y); [b, none] = smape(X[, 1], y); R = list(a, b, logSumExp(X, 'cols'))",
}


@pytest.mark.parametrize("name", CALLS)
def test_no_row_leaves_its_site(guarded, name):
    got = dmlrun.run(opening(guarded, **INPUTS) + CALLS[name], {}, ["R"])
    assert_same(got, dmlrun.run(CALLS[name], INPUTS, ["R"]))
