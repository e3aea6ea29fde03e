"""An update in place copies nothing, and is never seen through another name."""

import sys
import tracemalloc
from unittest.mock import create_autospec, patch

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import ownership
from dmlrun_runtime.kernels.frames.columns import NumberColumn
from dmlrun_runtime.kernels.layout import indexing
from tests.support import assert_same, value_of

HOLDERS = {
    "variable": ("Y = X", "Y"),
    "slice": ("Y = X[1:2,]", "Y"),
    "transpose": ("Y = t(X)", "t(Y)"),
    "reshape": ("Y = matrix(X, 1, 4)", "matrix(Y, 2, 2)"),
    "list": ("Y = list(X)", "as.matrix(Y[1])"),
    "inner list": ("Y = list(list(X))", "as.matrix(as.list(Y[1]))"),
    "part of a list": ("Y = list(1, X); while (FALSE) {}; Y = Y[2]", "as.matrix(Y)"),
    "longer list": ("Y = append(list(X), 1)", "as.matrix(Y[1])"),
    "updated list": ("Y = list(X, 1); Y[2] = 2", "as.matrix(Y[1])"),
    "joined lists": ("Y = list(1); Y[1] = list(X)", "as.matrix(Y[1])"),
    "result": ("Y = same(X)", "Y"),
}
SAME = "same = function(Matrix[Double] M) return (Matrix[Double] R) { while (FALSE) {}; R = M[1:2,] }\n"


def copies(run):
    """How many of its writes to a cell had to copy the matrix."""
    results = []

    def writable(x, owned):
        results.append((out := ownership.writable(x, owned)) is not x)
        return out

    with patch.object(indexing, "writable", writable):
        run()
    assert results
    return sum(results)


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


@pytest.mark.parametrize("optimise", [False, True])
def test_a_function_leaves_what_its_caller_still_needs(optimise, either_tier):
    script = """
    f = function(Matrix[Double] M, Matrix[Double] N) return (Double s) { if (nrow(M) > 0) N[1,1] = 9; s = sum(M) }
    A = matrix(1, 2, 2); total = 0
    for (k in 1:3) { s = f(A, A); B = A + 0.5; u = f(B, B); total = total + s + u }
    """
    assert_same(dmlrun.run(script, {}, ["A", "total"], optimise=optimise), {"A": np.ones((2, 2)), "total": 30.0})


def test_the_rest_of_an_updated_input_is_still_the_callers():
    x, frame = np.ones((3, 1)), pd.DataFrame({"a": np.ones(3), "b": np.ones(3)})
    script = """
    L[2] = 5; A = as.matrix(L[1]); A[1,1] = 9
    F[1,1] = 9; B = as.matrix(F[,2]); B[1,1] = 9; G = F[,2]; G[2,1] = 9
    """
    dmlrun.run(script, {"L": [x, 1.0], "F": frame}, [*"ABG"])
    assert (x == 1).all() and (frame == 1).all(axis=None)


@pytest.mark.parametrize(
    "beside",
    [
        "if (exists(t)) t = t + 1",
        "s = size(X)",
        "if (i > 99) best = X",
        "V = t(X); while (FALSE) {}; s = as.scalar(V[1,2])",
        "L = list(X[1,] + 1)",
        "s = as.scalar(eval('size', list(X)))",
        "Y = X[,1] * 2; Z = cumsum(Y)",
    ],
)
def test_other_work_beside_an_update_makes_it_copy_nothing(beside):
    size = "size = function(Matrix[Double] M) return (Double s) { while (FALSE) {}; s = as.scalar(M[1,1]) }"
    script = f"{size} X = matrix(1, 1000, 1000); s = 0; for (i in 1:5) {{ X[i,i] = i; {beside} }}"
    assert copies(dmlrun.compile(script, outputs=["X", "s"]).run) == 0


@pytest.mark.parametrize("body", ["r = row(X, i); X[i,1] = 5", "r = X[i,]; X = put(X, i)", "r = t(X)[i,]; X[1,i] = 5"])
def test_a_small_view_is_copied_instead_of_its_matrix(body):
    script = f"""
    row = function(Matrix[Double] M, Int i) return (Matrix[Double] r) {{ while (FALSE) {{}}; r = M[i,] }}
    put = function(Matrix[Double] M, Int i) return (Matrix[Double] M) {{ while (FALSE) {{}}; M[i,1] = 5 }}
    X = matrix(1, 1000, 1000); s = 0; for (i in 1:5) {{ {body}; while (FALSE) {{}}; s = s + sum(r) }}"""
    program = dmlrun.compile(script, outputs=["X", "s"])
    assert copies(program.run) == 0
    assert program.run()["s"] == 5000


def test_a_matrix_that_is_shared_once_is_copied_once():
    script = "X = matrix(1, 1000, 1000); best = X; for (i in 1:9) { X[i,i] = i; if (i == 4) best = X }"
    assert copies(dmlrun.compile(script, outputs=["X", "best"]).run) == 2


def test_a_debugger_that_reads_the_locals_changes_nothing():
    def trace(frame, event, argument):
        seen.append(dict(frame.f_locals) if frame.f_code.co_filename.startswith("<dml") else None)
        return trace

    seen, before = [], sys.gettrace()
    program = dmlrun.compile("X = matrix(1, 1000, 1000); for (i in 1:5) X[i,i] = i", outputs=["X"])
    sys.settrace(trace)
    try:
        assert copies(program.run) == 0
    finally:
        sys.settrace(before)
    assert any(seen)


def test_a_frames_column_is_copied_once(monkeypatch):
    monkeypatch.setattr(NumberColumn, "copy", copy := create_autospec(NumberColumn.copy, side_effect=NumberColumn.copy))
    script = "G = F; for (i in 1:5) { F[i,1] = i; F[i,2] = as.scalar(F[i,1]) }"
    got = dmlrun.run(script, {"F": pd.DataFrame({"a": np.zeros(9), "b": np.zeros(9), "c": np.zeros(9)})}, [*"FG"])
    assert [len(call.args[0]) for call in copy.call_args_list].count(9) == 2
    assert got["F"].to_numpy().sum() == 30 and not got["G"].any(axis=None)
