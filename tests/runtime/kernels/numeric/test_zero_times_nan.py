"""0 * NaN is NaN in a product of any shape and storage."""

from itertools import product

import numpy as np
import pytest
import scipy.sparse

from tests.support import dense, value_of


@pytest.mark.parametrize("store", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("other", [np.nan, np.inf])
@pytest.mark.parametrize(("rows", "inner", "cols"), list(product((1, 3, 200), repeat=3)))
def test_zeros_times_what_is_not_finite(rows, inner, cols, other, store):
    zeros, others = store(np.zeros((rows, inner))), np.full((inner, cols), other)
    for expression in ("A %*% B", "t(B) %*% t(A)"):
        assert np.isnan(dense(value_of(expression, A=zeros, B=others))).all()
