"""A loop over the columns of a tall matrix changes its layout a few times, and no variable can tell."""

from unittest.mock import patch

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.layout import copies

TALL = np.random.default_rng(3).random((33_001, 21))
SUMS = "r = matrix(0, 1, ncol(X)); for (j in 1:ncol(X))"


def run(script, x=TALL):
    """Gives `r`, and the shape of each copy of several columns."""
    given, shapes, assign = x.copy("K"), [], copies.assign
    with patch.object(copies, "assign", lambda to, source: (shapes.append(to.shape), assign(to, source))):
        result = dmlrun.run(script, {"X": given}, ["r"])["r"]
    assert np.array_equal(given, x, equal_nan=True)
    return result, [shape for shape in shapes if 1 not in shape]


def test_columns_are_gathered_in_bands():
    result, shapes = run(f"{SUMS} r[1,j] = median(X[,j])")
    assert np.array_equal(result[0], np.median(TALL, 0))
    assert shapes == [(16, len(TALL)), (4, len(TALL))]


@pytest.mark.parametrize("script", ["r = X[,1] + X[,2] * X[,3]", "r = 0; for (j in seq(1, 21, 5)) r = r + X[,j]"])
def test_a_few_columns_are_read_where_they_lie(script):
    assert run(script)[1] == []


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("source", "Xr")
@pytest.mark.parametrize(("top", "last"), [(1, 21), (3, 21), (1, 9)])
def test_columns_are_written_in_turn(order, source, top, last):
    part = f"[{top}:nrow(X),j]"
    script = f"r = X; for (j in 1:{last}) r{part} = {source}{part} - max({source}{part})"
    result, shapes = run(script, np.asarray(TALL, order=order))
    want = TALL.copy()
    want[top - 1 :, :last] -= want[top - 1 :, :last].max(0)
    assert np.array_equal(result, want)
    assert len(shapes) <= 5
    assert result.flags.f_contiguous == (order == "F" or last < 21)


def test_an_update_of_a_gathered_column_is_not_seen_by_the_next_read():
    script = f"X = X + 0; {SUMS} {{ c = X[,j]; c[1,1] = 9 }} {SUMS} r[1,j] = max(X[,j]); r = r + 0 * sum(c)"
    assert np.array_equal(run(script)[0][0], TALL.max(0))


def test_an_update_of_the_matrix_is_seen_by_the_next_read():
    script = f"""maxima = function(Matrix[Double] X) return (Matrix[Double] r) {{ {SUMS} r[1,j] = max(X[,j]) }}
    X = X + 0; r = 0; for (i in 1:3) {{ X[i,19] = i; r = r + maxima(X) }}"""
    assert run(script)[0][0, 18] == 6


@pytest.mark.parametrize("options", ["", ", par=1", ", par=2"])
def test_a_parfor_writes_columns(options):
    script = f"r = matrix(0, nrow(X), ncol(X)); parfor (j in 1:ncol(X){options}) r[,j] = X[,j] - max(X[,j])"
    assert np.array_equal(run(script)[0], TALL - TALL.max(0))


def test_a_gathered_column_reaches_python_writable():
    result, _ = run("for (j in 1:3) r = X[,j]")
    assert result.flags.writeable
    assert np.array_equal(result, TALL[:, 2:3])


def test_the_next_run_sees_what_the_caller_has_changed():
    program, x = dmlrun.compile(f"{SUMS} r[1,j] = max(X[,j])", ["X"], ["r"]), TALL.copy()
    for _ in range(3):
        x += 1
        assert np.array_equal(program.run({"X": x})["r"][0], x.max(0))


@pytest.mark.parametrize("gap", [0.5, np.nan, np.inf, -np.inf])
def test_machine_code_finds_the_median_of_gathered_columns(gap, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    x = np.random.default_rng(4).random((90_001, 7))
    x[x < 0.1] = gap
    assert np.array_equal(run(f"{SUMS} r[1,j] = median(X[,j])", x)[0][0], np.sort(x, 0)[45_000])
