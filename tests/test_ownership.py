"""An update in place copies nothing, and is never seen through another name."""

import tracemalloc

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.support import assert_same, value_of

HOLDERS = {
    "variable": ("Y = X", "Y"),
    "slice": ("Y = X[1:2,]", "Y"),
    "transpose": ("Y = t(X)", "t(Y)"),
    "reshape": ("Y = matrix(X, 1, 4)", "matrix(Y, 2, 2)"),
    "list": ("Y = list(X)", "as.matrix(Y[1])"),
    "result": ("Y = same(X)", "Y"),
}
SAME = "same = function(Matrix[Double] M) return (Matrix[Double] R) { while (FALSE) {}; R = M[1:2,] }\n"


@pytest.mark.parametrize("optimise", [False, True])
@pytest.mark.parametrize("holder", HOLDERS)
def test_another_holder_keeps_its_value(holder, optimise, either_tier):
    hold, read = HOLDERS[holder]
    script = f"{SAME} X = A + 0.0; {hold}; for (i in 1:2) X[i,1] = 9; kept = {read}"
    a = np.array([[1.0, 2.0], [3.0, 4.0]])
    got = dmlrun.run(script, {"A": a}, ["X", "kept"], optimise=optimise)
    assert_same(got, {"X": np.array([[9.0, 2.0], [9.0, 4.0]]), "kept": a})


@pytest.mark.parametrize("make", [np.array, np.asfortranarray, lambda x: np.array(x)[::-1], scipy.sparse.csr_array])
@pytest.mark.parametrize("script", ["X[1,1] = 9", "X = t(X); X[1,] = X[2,]", "X = X[1:2,]; for (i in 1:2) X[i,i] = 0"])
def test_the_callers_array_never_changes(script, make, either_tier):
    x = make([[1.0, 2.0], [3.0, 4.0]])
    before = x.copy()
    dmlrun.run(script, {"X": x}, ["X"])
    assert_same(x, before, tolerance=0)


@pytest.mark.parametrize(
    "loop",
    [
        "for (i in 1:20) X[i,i] = i",
        "for (i in 1:20) { row = X[i,]; X[i,] = X[i+1,]; X[i+1,] = row + 1 }",
        "put = function(Matrix[Double] M, Int i) return (Matrix[Double] M) { if (i > 0) M[i,1] = i }\n"
        "for (i in 1:20) X = put(X, i)",
    ],
)
def test_updates_in_a_loop_copy_nothing(loop):
    program = dmlrun.compile(f"X = matrix(1, 2000, 2000); {loop}", outputs=["X"])
    program.run()
    tracemalloc.start()
    program.run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * 2000 * 2000 * 8


@pytest.mark.parametrize("expression", ["X", "t(X)", "X[2:3,]", "X[,2]"])
def test_slices_and_transposes_are_views(expression):
    x = np.ones((4, 4))
    assert np.shares_memory(value_of(expression, X=x), x)


def test_a_range_of_a_huge_sparse_matrix_is_replaced_without_densifying():
    script = "X[2:3,5:6] = matrix('1 0 0 2', 2, 2); X[2,2] = 0; X[9,1] = 7"
    got = dmlrun.run(script, {"X": scipy.sparse.eye_array(10**6)}, ["X"])["X"]
    want = np.eye(10)
    want[1, 1], want[1, 4], want[2, 5], want[8, 0] = 0, 1, 2, 7
    assert_same(got[:10, :10], want)
    assert got.sum() == 10**6 - 1 + 10
