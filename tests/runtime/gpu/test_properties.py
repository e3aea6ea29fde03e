"""The spec's formulas and aggregates give the CPU's answers on the GPU, whatever the values, storage and layout."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dmlrun
from dmlrun_generated import cells
from dmlrun_runtime.jit.fusion.operations import Cell, Input
from dmlrun_runtime.kernels.cells import cellwise
from tests.runtime.gpu.support import MODE, same_on_both, stored
from tests.runtime.kernels.test_cells import AGGREGATES, CELLS, EDGES, matrices
from tests.support import SPEC, assert_same, dense

SOME = settings(max_examples=25 if MODE else 6)
SHAPES = st.tuples(st.integers(1, 4), st.integers(1, 4))
SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.0, -2.5, 0.1, 31.0, 1 - 2**-53, 2.0**31, -3e9, 5e-324, 1e308, 710.0]
SPECIAL += [math.inf, -math.inf, math.nan]


@pytest.mark.parametrize("arity", [1, 2, 3])
def test_every_formula_on_every_mix_of_special_values(arity, cupy):
    from dmlrun_runtime.gpu.passes import Pass

    ops = [getattr(cells, cell.constant) for cell in SPEC.cells.values() if cell.formula.arity == arity]
    operands = np.array([*product(SPECIAL, repeat=arity)])
    steps = [*[Input()] * arity, *(Cell(op.formula, tuple(range(arity))) for op in ops)]
    results = Pass(steps, range(arity, len(steps)))(*(cupy.asarray(column[:, None]) for column in operands.T))
    for op, result in zip(ops, results, strict=True):
        got, want = result.get()[:, 0], np.array([op.scalar(*each) for each in operands.tolist()], np.float64)
        np.testing.assert_allclose(got, want, rtol=1e-14, atol=1e-323, err_msg=op.opcode)
        assert (np.signbit(got) == np.signbit(want))[(want == 0) & (got == 0)].all(), op.opcode


@pytest.mark.parametrize("cell", SPEC.cells.values(), ids=lambda cell: cell.name)
def test_dense_equals_sparse_equals_the_cpu(cell):
    from dmlrun_runtime.gpu.cells import on_device
    from dmlrun_runtime.gpu.residence import OnGpu

    op = getattr(cells, cell.constant)
    kernel = (cellwise.unary, cellwise.binary, cellwise.ternary)[op.arity - 1]

    @SOME
    @given(shape=SHAPES, data=st.data())
    def check(shape, data):
        others = matrices(shape)
        if MODE or cell.name in ("times", "divide"):  # each mix of operands is a kernel to compile
            others = CELLS | st.sampled_from([shape, (shape[0], 1), (1, shape[1])]).flatmap(matrices)
        operands = [data.draw(matrices(shape)), *(data.draw(others) for _ in range(op.arity - 1))]
        held = [
            x if type(x) is float else OnGpu(host=stored(x, data.draw(st.booleans()))).to_device() for x in operands
        ]
        with np.errstate(all="ignore"):
            assert_same(OnGpu(kernel(on_device(op), *held)).to_local(), kernel(op, *operands), tolerance=1e-14)

    check()


@pytest.mark.parametrize("op", AGGREGATES, ids=str)
def test_an_aggregate_equals_the_cpus(op):
    out = "R·SCALAR·FP64" if op.aggregate.direction == "all" else "R·MATRIX·FP64"
    instruction = f"CP°{op.opcode}°X·MATRIX·FP64°{out}°1"

    @SOME
    @given(x=SHAPES.flatmap(matrices), sparse=st.booleans())
    def check(x, sparse):
        got = dmlrun.execute(instruction, {"X": stored(x, sparse)}, gpu="force")
        assert_same(got, dmlrun.execute(instruction, {"X": x}))

    check()


@pytest.mark.parametrize("expression", ["A %*% B", "t(B) %*% t(A)", "t(A) %*% A", "t(A) %*% (A %*% B)"])
def test_a_product_meets_nan_whether_or_not_its_zeros_are_stored(expression):
    @SOME
    @given(a=matrices((3, 4), EDGES), b=st.sampled_from([1, 19]).flatmap(lambda cols: matrices((4, cols), EDGES)))
    def check(a, b):
        for left, right in product([False, True], repeat=2):
            same_on_both(f"R = {expression}", {"A": stored(a, left), "B": stored(b, right)})

    check()


@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
def test_sums_keep_what_cancellation_would_lose(sparse):
    x = np.concatenate([[1e16], np.full(2999, 0.5), [-1e16]]).reshape(-1, 1)
    inputs = {"X": stored(np.hstack([x, x]), sparse), "Y": stored(np.hstack([x, x]).T.copy(), sparse)}
    script = "R = cbind(as.matrix(sum(X) / 2), colSums(X), t(rowSums(Y)), cumsum(X)[nrow(X),])"
    assert (dense(dmlrun.run(script, inputs, ["R"], gpu="force")["R"]) == float(sum(map(Fraction, x[:, 0])))).all()


@pytest.mark.parametrize("cols", [2, 3, 8])
def test_short_rows_have_the_very_sums_of_the_cpu(cols):
    x = np.random.default_rng(1).uniform(0, 1, (400, cols))
    x[0, 0] = np.inf
    same_on_both("R = rowSums(X)", {"X": x}, tolerance=0)


@pytest.mark.parametrize("rows", [3, 1003])
def test_equal_values_have_that_mean_and_no_variance(rows):
    x = np.tile(np.random.default_rng(1).uniform(0, 9, (1, 4)), (rows, 1))
    got = dmlrun.run("M = colMeans(X); V = colVars(X)", {"X": x}, ["M", "V"], gpu="force")
    assert_same(got, {"M": x[:1], "V": np.zeros((1, 4))}, tolerance=0)


def test_a_power_that_is_a_double_is_exact():
    inputs = {"A": np.array([[10.0, 3, -7, 2, 0.5, 49, 10]]), "B": np.array([[3.0, 30, 5, -9, 40, 0.5, -2]])}
    same_on_both("R = A ^ B", inputs, tolerance=0)


def test_no_product_is_contracted_with_a_sum():
    x = np.random.default_rng(1).random((5000, 1))
    assert not dmlrun.run("R = X * Y - Z", {"X": x, "Y": x + 1, "Z": x * (x + 1)}, ["R"], gpu="force")["R"].any()
