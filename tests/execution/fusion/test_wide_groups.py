"""Slices, binds, outer operators and the like share a pass with the work around them, and change no answer."""

import tracemalloc

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun.execution.fusion import specialising
from dmlrun_runtime.core import buffers
from dmlrun_runtime.jit.loop import JitPolicy
from tests.execution.fusion.test_passes import LAYOUTS, assert_fusion_changes_nothing, inputs_of, passes  # noqa: F401
from tests.runtime.core.parallel.threads import sharing_small_work
from tests.support import assert_same

SIZES = "n = nrow(X); m = ncol(X); "
ONE_PASS = {
    "torus": "S = X + rbind(X[2:n,], X[1,]) + rbind(Y[n,], Y[1:n - 1,])"
    "; a = S + cbind(S[,2:m], S[,1]) * cbind(S[,m], S[,1:m - 1]); b = rowIndexMax(a)",
    "gates": "G = X * Y; a = G[,1:3] * tanh(G[,2:4]); b = colSums(G[,2:ncol(G) - 1])",
    "intercept": "a = cbind(X * 2, v) %*% matrix(0.5, m + 1, 2); b = t(abs(cbind(v, X))) %*% v",
    "stacked_product": "S = rbind(X[3:n,], Y[1:2,]); a = t(S) %*% v; b = S %*% t(r)",
    "bound_results": "a = cbind(rowSums(X), X * 2, rowMaxs(X)); b = sum(X)",
    "outer": "D = outer(v, r, '-'); a = rowSums(D * X / (D^2 + 1)); b = colMaxs(outer(rowSums(X), r, '%%') + Y)",
    "replace": "a = replace(target=round(X), pattern=0, replacement=s) + 1"
    "; b = sum(replace(target=sqrt(X), pattern=NaN, replacement=0))",
    "sizes": "Z = X * Y; k = nrow(Z); a = Z / (k - 1) + length(Z); b = k",
    "fill": "a = ifelse(X > 0, Y, matrix(s, n, m)); b = sum(max(matrix(0, n, m), X))",
    "rolls": "a = roll(X, 1) + roll(Y, -s) * roll(X, n + 5); b = sum(a)",
    "extremes": "a = max(v, X * 2, s, Y, r) - 1; b = sum(min(X, Y, 0))",
    "layer": "f = function(Matrix[Double] A, String kind) return (Matrix[Double] B) {"
    " if (kind == 'relu') B = max(A, 0) else if (kind == 'tanh') B = tanh(A) else stop('no ' + kind) }"
    "\n a = f(X * Y, 'relu') + f(X, 'tanh'); b = sum(a)",
    "biases": "a = max(bias_add(bias_multiply(X, t(r)), t(r[,1])), 0); b = sum(a)",
}
BRANCHING = "f = function(Matrix[Double] A, Boolean b) return (Matrix[Double] Y) { if (b) Y = A else"
UPDATES = {
    "five_points": "X[2:n - 1,2:m - 1] = X[1:n - 2,2:m - 1] + X[3:n,2:m - 1] - X[2:n - 1,1:m - 2] * X[2:n - 1,3:m]",
    "far_rows": "X[1:n - 9,] = X[10:n,] / 2 + X[1:n - 9,]",
    "too_far": "X[1:n / 3,] = X[n - n %/% 3 + 1:n,] / 2 + X[n %/% 4 + 1:n %/% 4 + n %/% 3,]",
    "column": "X[2:n,2] = X[1:n - 1,2] * X[2:n,1] + 1",
    "own_row": "X[1:n,] = X * 2 - X[7,]",
    "own_factor": "X[,2] = X %*% t(X[5,]) + 1",
    "rows_and_total": "Z = X[2:n,] - rowMeans(X[1:n - 1,]); s = s + sum(Z); X[2:n,] = Z / 2",
    "alias": "Y = X; X[2:n,] = X[1:n - 1,] * 2 + 1",
    "old_and_new": "Y = X; Y[2:n - 1,2:m - 1] = X[3:n,3:m] - X[1:n - 2,2:m - 1] / 2; s = s + max(Y - X); X = Y",
    "live_view": "Y = X[1:n - 1,]; X[2:n,] = Y * 2 + 1",
}


@pytest.mark.parametrize("shape", [(1201, 5), (131, 67)], ids=str)
@pytest.mark.parametrize("name", ONE_PASS)
def test_it_is_one_pass(name, shape, passes, monkeypatch):  # noqa: F811
    assert_fusion_changes_nothing(SIZES + ONE_PASS[name], inputs_of(shape), monkeypatch, "ab")
    assert [len(each) for each in passes] == [1 if name == "sizes" else 2]


def test_fills_and_sums_of_negative_zero_are_zero(monkeypatch):
    script = "a = 1 / (X * matrix(-0.0, 131, 67)); z = -abs(s * 0.0); b = 1 / (Y * matrix(z, 131, 67))"
    script += "; c = X / rowSums(v * z); d = X / rowMaxs(v * z)"
    assert_fusion_changes_nothing(script, inputs_of((131, 67)), monkeypatch)


@pytest.mark.parametrize("cut", [1, 13, 296, 300])
def test_wide_rows_are_read_side_by_side(cut, monkeypatch):
    script = f"Z = cbind(X[,{cut + 1}:301], Y[,1:{cut}] * 2); a = Z / (abs(X) + 1) + r; b = sum(Z * v)"
    assert_fusion_changes_nothing(script, inputs_of((41, 301)), monkeypatch, "ab")


@pytest.mark.parametrize("layout", ["columns", "view", "reversed", "sparse"])
@pytest.mark.parametrize("name", ["torus", "intercept", "stacked_product", "outer", "replace", "fill"])
def test_layouts(name, layout, monkeypatch):
    with sharing_small_work():
        assert_fusion_changes_nothing(SIZES + ONE_PASS[name], inputs_of((131, 67), LAYOUTS[layout]), monkeypatch, "ab")


@pytest.mark.parametrize("shape", [(2203, 4), (61, 1100)], ids=str)
@pytest.mark.parametrize("name", UPDATES)
def test_an_update_may_read_the_range_that_it_writes(name, shape, monkeypatch):
    inputs = inputs_of(shape)
    before = inputs["X"].copy()
    with sharing_small_work():
        script = f"{SIZES} for (i in 1:3) {{ {UPDATES[name]} }}"
        assert_fusion_changes_nothing(script, inputs, monkeypatch, "XYs")
    np.testing.assert_array_equal(inputs["X"], before)


@pytest.mark.parametrize("shape", [(9001, 1), (1, 9001)], ids=str)
def test_a_stencil_along_a_vector(shape, monkeypatch):
    at = "{}" if shape[1] == 1 else ",{}"
    inner, left, right = (f"X[{at.format(span)}]" for span in ("2:9000", "1:8999", "3:9001"))
    with sharing_small_work():
        script = f"for (i in 1:3) {inner} = {left} - {inner} * {right}"
        assert_fusion_changes_nothing(script, inputs_of(shape), monkeypatch, "X")


@pytest.mark.parametrize(
    "script",
    [
        f"X = X + 1; for (i in 1:2) {UPDATES['five_points']}; a = sum(X)",
        ONE_PASS["torus"],
        "D = outer(X[,1], t(X[,2]), '-'); a = rowSums(D / (D^2 + 1))",
    ],
)
def test_only_one_matrix_is_stored(script, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    inputs = dict.fromkeys("XY", np.ones((1000, 1000)))
    program = dmlrun.compile(SIZES + script, inputs, ["a"])
    program.run(inputs)
    buffers.release()
    tracemalloc.start()
    program.run(inputs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.7 * inputs["X"].nbytes


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("Z = X * 2; a = Z[,2:m + 1] + 1", "is not inside"),
        ("a = cbind(X, X[2:n,]) + 1", "equal numbers of rows"),
        ("a = rbind(X, v) + 1", "equal numbers of columns"),
        ("a = outer(X, r, '+') + 1", "needs a column and a row"),
        ("a = max(X, Y * 2, t(r))", "cannot apply"),
        (f"{BRANCHING} Y = A + nope }}\n a = f(X, TRUE)", "nope is not defined"),
        (f"{BRANCHING} stop('unset') }}\n a = f(X, FALSE)", "unset"),
        ("a = v + r * 2", "cannot apply"),
        ("a = X + matrix(1, n, m + 1)", "cannot apply"),
        ("a = bias_add(X * 2, matrix(1, 2, 1))", "channel"),
        ("a = X + 0; a[2:n,] = X * 2 + 1", "cannot put"),
        ("a = X + 0; a[2:n + 1,] = X * 2 + 1", "is not inside"),
    ],
)
def test_a_mistake_gets_its_own_error(script, message, either_tier):
    with pytest.raises(dmlrun.DMLError, match=message):
        dmlrun.run(SIZES + script, inputs_of((5001, 5)), ["a"])


@pytest.mark.parametrize("shift", ["0", "n", "1.5", "-s / 2", "TRUE"])
def test_a_roll_by_any_number(shift, monkeypatch):
    assert_fusion_changes_nothing(f"{SIZES} a = roll(X, {shift}) - X", inputs_of((1201, 5)), monkeypatch, "a")


def test_pairs_that_are_mostly_zero_stay_sparse(either_tier):
    labels = np.arange(200_000.0)[:, None]  # every pair would take minutes
    result = dmlrun.run("E = outer(v, t(v), '==') * 2", {"v": labels}, ["E"])["E"]
    assert scipy.sparse.issparse(result) and result.sum() == 400_000


def test_bounds_that_keep_changing_get_few_plans(monkeypatch):
    plans, plan = [], specialising.SizedGraph
    monkeypatch.setattr(specialising, "SizedGraph", lambda *arguments: plans.append(1) or plan(*arguments))
    script = "a = 0; for (j in 1:60) { Z = X * j + 1; a = a + sum(Z[,j] * v) }"
    assert_fusion_changes_nothing(script, inputs_of((131, 67)), monkeypatch, "a")
    assert len(plans) < 15


@pytest.mark.parametrize("name", ["torus", "outer", "replace"])
def test_a_wide_instruction_is_read_back_and_runs(name, either_tier):
    inputs = inputs_of((1201, 5))
    program = dmlrun.compile(SIZES + ONE_PASS[name], inputs, list("ab"))
    got = dmlrun.execute(program.explain().partition("MAIN\n")[2], inputs)
    assert_same({name: got[name] for name in "ab"}, program.run(inputs))
