"""The library's linear models leave their rows on Spark."""

import pytest

from tests.runtime.spark.support import same_on_spark
from tests.support import ON_SPARK

pytestmark = ON_SPARK

DATA = """X = rand(rows=3000, cols=5, seed=1); y = X %*% seq(1, 5) + rand(rows=3000, cols=1, seed=2)
k = 1 + (y > 7) + (y > 9)
"""
CALLS = [
    "R = lmPredict(X, lmDS(X + 1e4, y, icpt=2))",
    "R = lmCG(X, y, icpt=1, tol=1e-12, verbose=FALSE)",
    "R = glm(X, k == 2, dfam=2, icpt=1, moi=2, verbose=FALSE)",
    "R = glmPredict(X, glm(X, k == 3, dfam=2, link=3, moi=1, verbose=FALSE), dfam=2, link=3)",
    "R = lasso(X, y, verbose=FALSE)",
    "R = steplm(X, y, icpt=1, verbose=FALSE)",
    "R = multiLogRegPredict(X, multiLogReg(X, k, maxi=2, verbose=FALSE), k)",
    "R = msvmPredict(X, msvm(X, k, intercept=TRUE, maxIterations=2))",
    "R = l2svm(X * t(10^seq(1, 5)), k == 3, maxIterations=2)",
    "[p, C] = naiveBayes(X, k); R = naiveBayesPredict(X, p, C)",
    "[p, R] = gaussianClassifier(X, k)",
    "R = cvlm(X, y, 2, icpt=1)",
]


@pytest.mark.parametrize("call", CALLS)
def test_as_in_memory(call):
    same_on_spark(DATA + call)
