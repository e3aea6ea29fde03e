import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.support import apply, assert_same, value_of

LAYOUTS = [np.ascontiguousarray, np.asfortranarray, lambda x: x.repeat(2, 1)[:, ::2], scipy.sparse.csr_array]
VALUES = [-np.inf, -1, -0.0, 0, 2, 2.5, np.inf, np.nan]


def drawn(rows, cols, values=VALUES):
    return np.random.default_rng(rows * cols).choice(values, (rows, cols))


def in_order(cells):
    return [float(text) for text in dict.fromkeys(str(cell + 0.0) for cell in cells)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (9, 1), (5, 70)])
def test_running_aggregates(layout, shape, either_tier):
    x = drawn(*shape)
    with np.errstate(all="ignore"):
        for name, ufunc in {"sum": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum}.items():
            assert_same(value_of(f"cum{name}(X)", X=layout(x)), ufunc.accumulate(x))
        assert_same(value_of("rowcumsum(X)", X=layout(x)), x.cumsum(axis=1))


@pytest.mark.parametrize("layout", LAYOUTS[:2])
def test_running_sums_are_compensated_across_threads(layout, either_tier):
    x = np.tile([[1e17], [1], [-1e17]], (1000, 100))
    assert_same(value_of("cumsum(X)", X=layout(x))[2::3], np.arange(1.0, 1001).repeat(100).reshape(-1, 100))


def test_sum_product(either_tier):
    assert_same(value_of("cumsumprod(X)", X=np.array([[1, 2, 3], [9, 0.5, 2]]).T), np.array([[1], [2.5], [8]]))
    with pytest.raises(dmlrun.DMLError, match="two columns"):
        value_of("cumsumprod(X)", X=np.ones((2, 3)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_distinct_values_come_in_order_of_appearance(layout, either_tier):
    x = drawn(6, 9)
    assert_same(value_of("unique(X)", X=layout(x)), np.array([in_order(x.ravel())]).T)
    assert value_of("countDistinct(X)", X=layout(x)) == len(in_order(x.ravel()))
    rows = [in_order(row) for row in x]
    padded = np.array([row + [0] * (max(map(len, rows)) - len(row)) for row in rows])
    counts = np.array([[float(len(row))] for row in rows])
    assert_same(value_of("unique(X, dir='r')", X=layout(x)), padded)
    assert_same(value_of("unique(X, dir='c')", X=layout(x.T)), padded.T)
    assert_same(value_of("rowCountDistinct(X)", X=layout(x)), counts)
    assert_same(value_of("colCountDistinct(X)", X=layout(x.T)), counts.T)


@pytest.mark.parametrize("count", [0, 50, 100_000])
def test_few_and_many_distinct_values(count, either_tier):
    x = np.tile(np.arange(count, 0, -1.0), 300_000 // (count or 1))
    assert_same(value_of("unique(X)", X=x)[:, 0], x[:count])
    assert value_of("countDistinct(X)", X=x) == count


def test_estimates_are_those_recorded_from_systemds(either_tier):
    assert value_of("countDistinctApprox(X)", X=np.arange(1, 60001) % 777 + 1) == 751
    assert value_of("countDistinctApprox(X)", X=np.arange(1, 5001)) == 5001


@pytest.mark.parametrize("layout", LAYOUTS)
def test_unique_of_two_matrices_gives_distinct_rows(layout):
    a, b = np.array([[np.nan, 0], [1, 2]]), np.array([[2, 1], [np.nan, -0.0], [1, 2]])
    assert_same(value_of("union(A, B)", A=layout(a), B=layout(b)), np.vstack([a, b[:1]]))


@pytest.mark.parametrize("operator", ["<", "<=", ">", ">=", "==", "!=", "-"])
@pytest.mark.parametrize("aggregate", ["uak+", "uark+", "uack+", "uarimax", "uarimin", "uacvar", "uamax"])
def test_outer_chains_equal_the_separate_operations(aggregate, operator):
    large = drawn(300, 1, VALUES[1:-2]), drawn(1, 400, VALUES[1:-2])
    for left, right in [(np.array([VALUES]).T, drawn(1, 12)), (drawn(5, 1), np.array([[2.0]])), large]:
        want = apply(aggregate, x=apply("outer", operator=operator, left=left, right=right))
        got = apply("uaggouterchain", aggregate=aggregate, operator=operator, left=left, right=right)
        assert_same(got, np.atleast_2d(want))


def test_a_script_never_builds_the_outer_matrix_of_a_sum():
    x = np.arange(300_000.0)
    assert_same(value_of("rowSums(outer(x, t(x), '>'))", x=x)[:, 0], x)
    assert value_of("sum(outer(x, t(x), '=='))", x=x) == len(x)
