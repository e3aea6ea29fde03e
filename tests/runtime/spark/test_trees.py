"""Trees and slices on a matrix that never comes to the driver."""

import numpy as np
import pytest

from dmlrun_runtime.kernels.trees import binning
from tests.runtime.spark.support import same_on_spark
from tests.support import ON_SPARK

pytestmark = ON_SPARK

SCRIPTS = {
    "forest": "M = randomForest(X, y, T, 2, max_depth=3, seed=1); R = list(M, randomForestPredict(X=X, ctypes=T, M=M))",
    "boosting": "M = xgboost(X, y, num_trees=2, max_depth=3); R = list(M, xgboostPredictRegression(X, M))",
    "slices": "[K, C, D] = sliceLine(ceil(abs(X)), y, minSup=3, alpha=0.95); R = list(K, C)",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_executors_bin_and_predict(tiny, monkeypatch, name):
    monkeypatch.setattr(binning, "_SAMPLE", 32)
    x = np.random.default_rng(0).normal(size=(100, 3))
    y = (x.sum(1, keepdims=True) > 0) + 1.0
    x[::7, 0] = np.nan
    same_on_spark(SCRIPTS[name], {"X": x, "y": y, "T": np.array([[1.0, 1, 1, 2]])})
