"""`t(X) %*% (X %*% V)` for a sparse X."""

import numpy as np
import pytest
from scipy import sparse

import dmlrun
from tests.support import assert_same


@pytest.mark.parametrize("width", [1, 2, 5, 8, 9])
@pytest.mark.parametrize("odd", [None, "X", "V"])
def test_storage_does_not_change_it(width, odd, either_tier):
    X = sparse.random_array((4000, 100), density=0.05, format="csr", rng=0)
    V = np.random.default_rng(1).normal(size=(100, width))
    if odd:
        (X.data if odd == "X" else V[:, 0])[7] = np.nan
    got = dmlrun.run("R = t(X) %*% (X %*% V)", {"X": X, "V": V}, ["R"])["R"]
    assert_same(got, X.toarray().T @ (X.toarray() @ V))
