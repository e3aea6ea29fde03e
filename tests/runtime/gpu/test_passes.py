"""Fused passes at every way that a row can lie in a warp, with sizes that fill no warp, block or tile evenly."""

import numpy as np
import pytest

import dmlrun
from tests.execution.fusion import test_passes as on_the_cpu
from tests.runtime.gpu.support import MODE, on_double, same_on_both

WIDTHS = [1, 3, 20, 100, 300, 700] if not MODE else [1, 2, 5, 8, 9, 16, 17, 33, 64, 65, 129, 257, 511, 512, 513, 1500]
AGGREGATES = """
Y = (X - r) * c + s
a = sum(Y); b = max(Y); m = mean(Y * Y)
A = rowSums(Y); B = rowIndexMin(Y); C = rowMeans(Y); D = colSums(Y ^ 2); E = colMins(Y); F = colMeans(Y)
"""


def inputs_of(rows, cols, **more):
    shapes = {"X": (rows, cols), "r": (1, cols), "c": (rows, 1), "v": (cols, 1)} | more
    return {name: np.random.default_rng(at).normal(size=shape) for at, (name, shape) in enumerate(shapes.items())}


def rows_for(cols):
    return 9001 // cols + 30 if not MODE else 120_001 // cols


@pytest.mark.parametrize("cols", WIDTHS)
def test_cells_and_aggregates_share_a_pass(cols, ran):
    same_on_both(AGGREGATES, inputs_of(rows_for(cols), cols) | {"s": 3}, [*"YabmABCDEF"])
    assert (ran.gpu, ran.cpu) == ([], []) and (ran.passes == 1 or cols >= 512)


@pytest.mark.parametrize("cols", WIDTHS)
def test_a_rows_aggregates_and_products_flow_on(cols, ran):
    script = "E = exp(X - rowMaxs(X)); p = (E / rowSums(E)) %*% v - c; G = t(X) %*% p; H = t(p) %*% c; s = sum(p ^ 2)"
    same_on_both(script, inputs_of(rows_for(cols), cols), [*"GHs"])
    assert not ran.cpu and not ran.gpu and (ran.passes > 1) == (cols >= 512)


@pytest.mark.parametrize(
    ("cols", "others"), [(20, 16), (3, 7), (1, 5), *[(32, 32), (9, 41), (100, 10), (128, 2)] * bool(MODE)]
)
def test_narrow_products_share_a_pass(cols, others, ran):
    script = "D = X %*% t(C) + 1; P = D / (1 + rowSums(D ^ 2)); A = t(P) %*% X; B = t(X) %*% P; S = colSums(P)"
    same_on_both(script, inputs_of(max(1031, rows_for(cols)), cols, C=(others, cols)), [*"ABS"])
    assert ran.passes == 1


@pytest.mark.parametrize("view", ["t(X)", "X[2:90,3:70]"])
def test_a_pass_reads_views_where_they_are(view):
    same_on_both(f"V = {view}; while (FALSE) {{}} R = V * V + 1; s = sum(V * 2)", inputs_of(91, 73), ["R", "s"])


def test_what_lies_outside_a_row_meets_no_infinity():
    inputs = inputs_of(1031, 19, C=(19, 5))
    inputs["X"][7, 3], inputs["C"][2, 1] = np.inf, np.nan
    same_on_both("P = log(abs(X - 1)) %*% C; R = t(X) %*% (P * 2)", inputs, ["P", "R"])


@pytest.mark.parametrize("kind", ["X %*% v", "c * (X %*% v)", "X %*% v - c"])
def test_a_chain_of_products(kind, ran):
    same_on_both(f"R = t(X) %*% ({kind})", inputs_of(1100, 7))
    assert ran.gpu == ["mmchain"]


@pytest.mark.parametrize("expression", ["X %*% v", "t(X) %*% c", "t(c) %*% X", "t(X) %*% X"])
def test_a_narrow_product_by_itself(expression):
    same_on_both(f"R = {expression}", inputs_of(1100, 7))


def test_a_reordered_chain_that_is_not_finite_runs_as_written():
    inputs = inputs_of(80, 70, Y=(70, 80), w=(80, 1))
    same_on_both("R = X %*% Y %*% w", inputs)
    inputs["X"][0, 0] = np.inf
    same_on_both("R = X %*% Y %*% w", inputs)


def test_a_group_with_a_sparse_input_runs_its_other_parts_in_a_pass(ran):
    from scipy.sparse import random_array

    inputs = inputs_of(5000, 1) | {"S": random_array((5000, 5000), density=0.001, format="csr", rng=1)}
    same_on_both("R = exp(S %*% (c * c + X)) * X", inputs)
    assert (ran.gpu, ran.cpu, ran.passes) == ([], [], 3)  # one of them looks for NaN


@on_double
def test_a_pass_launches_twice_and_waits_once(device):
    dmlrun.run(AGGREGATES, inputs_of(rows_for(20), 20) | {"s": 3}, [*"abm"], gpu="force")
    assert (device.launches, device.waits) == (2, 1)


@on_double
def test_small_steps_share_a_pass_once_they_repeat(device, step_by_step, monkeypatch):
    monkeypatch.setattr("dmlrun_runtime.gpu.serving.Gpu.runs_before_small_passes", 16)

    def launches(steps):
        before = device.launches
        same_on_both(f"R = v * 2; for (i in 1:{steps}) R = exp(-(R * R + i))", inputs_of(1, 9))
        return device.launches - before

    assert launches(10) - launches(9) > launches(60) - launches(59) == 1


@pytest.mark.parametrize("layout", on_the_cpu.LAYOUTS if MODE else ["columns"])
@pytest.mark.parametrize("name", on_the_cpu.SCRIPTS if MODE else ["broadcasts"])
def test_the_groups_that_the_cpu_is_tested_with(name, layout):
    same_on_both(on_the_cpu.SCRIPTS[name], on_the_cpu.inputs_of((1201, 5), on_the_cpu.LAYOUTS[layout]), [*"abcd"], 1e-9)
