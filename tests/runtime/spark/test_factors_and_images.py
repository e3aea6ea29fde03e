"""The factorisations and the image functions give on Spark what they give in memory."""

import numpy as np
import pytest
from scipy import sparse

import dmlrun
from tests.runtime.spark.support import same_on_spark
from tests.support import assert_same

pytestmark = pytest.mark.xdist_group("spark")

X = np.random.default_rng(0).random((60, 12)) * np.arange(1, 13)


@pytest.mark.parametrize(
    "script",
    [
        "Y = X[, 1:8] + 1000; [P, C, m, s] = pca(Y); R = pcaInverse(pcaTransform(Y, C, m, s), C, m, s) + P[, 1]",
        "[W, H] = gnmf(X, 2, maxi=1); R = W %*% H",
        "[W, H] = pnmf(X, 2, maxi=1, verbose=FALSE); R = W %*% H",
        "[U, V] = als(X, 2, reg=0.1, maxi=1, verbose=FALSE); R = alsPredict(seq(60, 1), X > 5, U, V)",
        "X[3, 6] = NaN; R = img_cutout_linearized(img_rotate_linearized(X, 0.7, -1, 4, 3), 1, 1, 2, 1, 7, 4, 3)",
    ],
)
def test_the_rows_stay_on_spark(script, tiny):
    assert same_on_spark(script, {"X": X}, seed=1)["jobs"]


@pytest.mark.parametrize(
    ("script", "data"),
    [
        ("[U, V] = alsDS(X, 2, reg=0.1, maxi=1); [R, S] = alsTopkPredict(seq(60, 1), X > 5, U, V, 3)", X),
        ("[R, C] = pca(X, 2)", sparse.random_array((3000, 100), density=0.02, format="csr", rng=0)),
        ("[R, C] = pca(X[, 1:3] %*% rand(rows=3, cols=5001, seed=1), 2, scale=FALSE)", X),
    ],
    ids=["als", "sparse pca", "wide pca"],
)
def test_results_agree(script, data):
    assert_same(*(dmlrun.run(script, {"X": data}, ["R"], exec=mode) for mode in ("spark", "singlenode")))
