"""Every cell operator and aggregate gives one answer, whether its input is dense, sparse or a scalar."""

import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from dmlrun_generated import cells
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.numerics import sums
from tests.support import SPEC, apply, assert_same, dense, value_of

EDGES = st.sampled_from([0.0, 0.0, 0.0, 1.0, -1.0, 0.5, 2.0, 2.5, -2.5, math.inf, -math.inf, math.nan])
CELLS = EDGES | st.floats(-50, 50).filter(bool)  # a sparse matrix keeps no -0
SHAPES = st.tuples(st.integers(0, 4), st.integers(0, 4))
AGGREGATES = [op for op in SPEC.opcodes.values() if op.fusion == "aggregate" and op.aggregate.direction != "diagonal"]


def matrices(shape, elements=CELLS):
    return arrays(np.float64, shape, elements=elements, fill=st.just(0.0))


@pytest.mark.parametrize("cell", SPEC.cells.values(), ids=lambda cell: cell.name)
@given(data=st.data())
def test_dense_equals_sparse_equals_the_formula(cell, data):
    op, (rows, cols) = getattr(cells, cell.constant), data.draw(SHAPES)
    others = CELLS | st.sampled_from([(rows, cols), (rows, 1), (1, cols)]).flatmap(matrices)
    operands = [data.draw(matrices((rows, cols))), *(data.draw(others) for _ in range(op.arity - 1))]
    if op.arity == 2 and "b" in cell.formula.text and isinstance(operands[1], float) and data.draw(st.booleans()):
        operands.reverse()
    stored = [scipy.sparse.csr_array(x) if np.ndim(x) and data.draw(st.booleans()) else x for x in operands]
    kernel = (cellwise.unary, cellwise.binary, cellwise.ternary)[op.arity - 1]
    with np.errstate(all="ignore"):
        want = np.array([op.scalar(*map(float, each)) for each in np.broadcast(*operands)], np.float64)
        for given_operands in (operands, stored):
            assert_same(kernel(op, *given_operands), want.reshape(rows, cols), tolerance=1e-14)


@pytest.mark.parametrize("op", AGGREGATES, ids=str)
@given(x=st.tuples(st.integers(0, 4), st.integers(1, 4)).flatmap(matrices))
def test_a_sparse_aggregate_equals_the_dense_one(op, x):
    assert_same(apply(op.opcode, x=scipy.sparse.csr_array(x)), apply(op.opcode, x=x))


@pytest.mark.parametrize("total", [sums.compensated, sums.by_splitting])
def test_sums_keep_what_cancellation_would_lose(total):
    x = np.concatenate([[1e16], np.full(999, 0.5), [-1e16]]).reshape(-1, 1)
    assert total(x, None) == total(x, 0) == total(x.T, 1) == float(sum(map(Fraction, x[:, 0])))


@pytest.mark.parametrize("cols", [2, 3, 8])
def test_short_rows_are_summed_in_kahans_order(cols, either_tier):
    x = np.random.default_rng(1).uniform(0, 1, (9000, cols))
    x[0, 0] = np.inf
    want = []
    for row in x[1:].tolist():
        total = carry = 0.0
        for cell in row:
            total, carry = total + (cell + carry), (cell + carry) - ((total + (cell + carry)) - total)
        want.append([total])
    assert_same(value_of("rowSums(X)", X=x), np.array([[np.inf], *want]), tolerance=0)


@pytest.mark.parametrize("rows", [3, 7, 100_003])
def test_equal_values_have_that_mean_and_no_variance(rows, either_tier):
    x = np.tile(np.random.default_rng(1).uniform(0, 9, (1, 40)), (rows, 1))
    assert_same(value_of("rbind(colMeans(X), t(rowMeans(t(X) * 1.0)))", X=x), x[:2], tolerance=0)
    assert value_of("sum(colVars(X)) + var(X[,3]) + sum(abs(X - colMeans(X)))", X=x) == 0


@pytest.mark.parametrize("rows", [3, 7, 1003])
def test_equal_values_of_a_sparse_matrix_have_that_mean_and_no_variance(rows, either_tier):
    row = np.append(np.random.default_rng(1).uniform(0, 9, 40), [0, 1e200])[None]
    x = scipy.sparse.csr_array(np.tile(row, (rows, 1)))
    assert_same(value_of("rbind(colMeans(X), t(rowMeans(Y)))", X=x, Y=x.T), row.repeat(2, axis=0), tolerance=0)
    assert value_of("sum(colVars(X)) + sum(rowVars(Y))", X=x, Y=x.T) == 0
    assert value_of("var(X)", X=scipy.sparse.csr_array(np.full((rows, 3), 0.1))) == 0


@pytest.mark.parametrize("axis", [0, 1])
def test_long_sums_need_no_copy_of_the_matrix(axis):
    x = np.tile([[1e16], [0.5], [-1e16]], (10_000, 50))
    x = x.T.copy() if axis else x
    tracemalloc.start()
    totals = sums.compensated(x, axis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert totals.ravel().tolist() == [5000] * 50
    assert peak < x.nbytes / 4


@pytest.mark.parametrize("half", [0.5, np.full((1, 1), 0.5), np.full((2, 1), 0.5), np.full((1, 9000), 0.5)])
def test_a_power_of_one_half_is_no_square_root(half):
    powers = value_of("X ^ p", X=np.tile([-np.inf, -0.0, 4], (2, 3000)), p=half)
    assert_same(powers, np.tile([np.inf, 0, 2], (2, 3000)))
    assert not np.signbit(powers).any()


@pytest.mark.parametrize("expression", ["A %*% B", "t(B) %*% t(A)", "t(A) %*% A", "t(A) %*% (A %*% B)"])
@given(data=st.data())
def test_a_product_meets_nan_whether_or_not_its_zeros_are_stored(expression, data):
    a, b = data.draw(matrices((3, 4), EDGES)), data.draw(matrices((4, data.draw(st.sampled_from([1, 19]))), EDGES))
    want = value_of(expression, A=a, B=b)
    for left, right in (
        (scipy.sparse.csr_array(a), b),
        (a, scipy.sparse.csr_array(b)),
        map(scipy.sparse.csr_array, (a, b)),
    ):
        assert_same(value_of(expression, A=left, B=right), want)


@pytest.mark.parametrize("cols", [1, 5, 19])
def test_large_sparse_products(cols, either_tier):
    random = np.random.default_rng(1)
    a = scipy.sparse.random_array((3000, 2000), density=0.06, format="csr", rng=random)
    b, c = random.normal(size=(2000, cols)), random.normal(size=(3000, cols))
    assert_same(value_of("A %*% B", A=a, B=b), dense(a) @ b)
    assert_same(value_of("t(A) %*% C", A=a, C=c), dense(a).T @ c)
    assert_same(value_of("t(C) %*% A", A=a, C=c), c.T @ dense(a))


@pytest.mark.parametrize("density", [0.002, 0.05])
def test_large_products_of_two_sparse_sides(density, either_tier):
    a = scipy.sparse.random_array((int(400 / density), 300), density=density * 2, format="csr", rng=1)
    b = scipy.sparse.random_array((300, 500), density=density, format="csr", rng=2)
    assert abs(value_of("A %*% B", A=a, B=b) - a @ b).max() < 1e-12
    assert_same(value_of("t(A) %*% A", A=a), dense(a.T @ a))


def test_large_operands_of_an_operator_that_has_no_lanes():
    x, row = np.random.default_rng(1).uniform(0, 2, (60_001, 5)), np.arange(5.0)[None]
    assert_same(value_of("sin(X) + X ^ r + 2 ^ t(t(X))", X=x, r=row), np.sin(x) + x**row + 2**x)


def test_a_sparse_result_stays_sparse():
    x = scipy.sparse.eye_array(200_000, format="csr")  # dense, it would take 320 GB
    result = value_of("abs(X * 2 - t(X)) * seq(1, nrow(X)) + (X != 0)", X=x)
    assert_same(result.diagonal()[:3], np.array([2.0, 3.0, 4.0]))
    assert result.nnz == 200_000
