"""The library's linear models on rows that may not leave their sites."""

import pytest

import dmlrun
from tests.runtime.sites.support import opening
from tests.runtime.sites.test_algorithms import data
from tests.support import assert_same

CALLS = [
    "R = lmDS(X + 1e5, y, icpt=1)",
    "R = lmCG(X * t(10^seq(1, 6)), y, icpt=1, tol=1e-14)",
    "R = lmPredictStats(lmPredict(X, lm(X, y)), y, TRUE)",
    "R = glm(X, k == 2, dfam=2, icpt=2)",
    "R = glm(X, k == 2, dfam=2, link=3, icpt=1)",
    "R = glm(X, k, vpow=1, icpt=1)",
    "R = glm(X, y)",
    "R = colMeans(glmPredict(X, seq(1, 6) / 50, k > 0, dfam=2))",
    "R = lasso(X, y, tau=100)",
    "R = steplm(X, y, icpt=1)",
    "[M, guesses, R] = multiLogRegPredict(X, multiLogReg(X, k), k)",
    "R = colMeans(msvmPredict(X, msvm(X, k, intercept=TRUE)))",
    "R = l2svm(X * t(10^seq(1, 6)), k == 2)",
    "[predictions, R] = cvlm(X, y, 3)",
]


@pytest.mark.parametrize("call", CALLS)
def test_as_in_memory(guarded, call):
    inputs = data(300)
    assert_same(dmlrun.run(opening(guarded, **inputs) + call, outputs=["R"]), dmlrun.run(call, inputs, ["R"]), 1e-7)
