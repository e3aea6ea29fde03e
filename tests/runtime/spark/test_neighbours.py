"""The library's searches and clusters leave a large matrix on Spark."""

import numpy as np
import pytest

from tests.runtime.spark.support import same_on_spark
from tests.support import ON_SPARK

pytestmark = ON_SPARK

X = np.random.default_rng(1).integers(9, size=(100, 3)) * 1.0
GAPS = np.where(np.arange(300).reshape(100, 3) % 61 == 0, np.nan, X)


@pytest.mark.parametrize(
    "script",
    [
        "R = knnbf(X, X[1:7,], 30)",
        "R = knnbf(X[1:7,], X, 3)",
        "R = imputeByKNN(G, 'dist')",
        "R = imputeByKNN(G, 'dist_missing')",
        "R = kmeansPredict(X, X[1:7,])",
    ],
)
def test_no_large_side_comes_to_the_driver(script, tiny):
    same_on_spark(script, {"X": X, "G": GAPS})
