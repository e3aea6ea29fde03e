"""Each kernel that shares its work, beside NumPy's or exact arithmetic's answer."""

import math
from fractions import Fraction
from itertools import accumulate, product

import numpy as np
import pytest
import scipy.sparse
from threadpoolctl import threadpool_info

from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.cells import sparse_cells
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.matmul import dense_products
from dmlrun_runtime.numerics import ordering, selection, sorting
from dmlrun_runtime.numerics.finite import all_finite
from tests.runtime.core.parallel.threads import on_threads
from tests.support import dense, value_of

pytestmark = pytest.mark.usefixtures("threads", "either_tier")

LAYOUTS = {
    "by row": np.ascontiguousarray,
    "by column": np.asfortranarray,
    "inside": lambda x: np.pad(x, 3)[3:-3, 3:-3],
    "inside by column": lambda x: np.pad(x.T, 3)[3:-3, 3:-3].T,
    "backwards": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
}


def whole_numbers(*shape, seed=0):
    """Their sums and products are exact in any order."""
    return np.random.default_rng([seed, *shape]).integers(-9, 10, shape).astype(float)


def uneven_sparse(rows, cols):
    """With empty rows at both ends and a full one."""
    x = whole_numbers(rows, cols) * (whole_numbers(rows, cols, seed=1) > 6)
    x[:3], x[-5:], x[7] = 0, 0, 2
    return x, scipy.sparse.csr_array(x)


@pytest.mark.parametrize("shape", [(3001, 1), (1, 3001), (1500, 2), (3, 1001), (61, 53)], ids=str)
def test_copies(shape):
    x = whole_numbers(*shape)
    for target_layout, source in product(LAYOUTS.values(), [2.5, *(layout(x) for layout in LAYOUTS.values())]):
        target = target_layout(np.zeros(shape))
        copies.assign(target, source)
        assert (target == source).all()
        assert (target if target.base is None else target.base).sum() == target.sum()


def test_slices_joins_and_replacements():
    x, y = whole_numbers(700, 101), whole_numbers(700, 3)
    np.testing.assert_array_equal(value_of("cbind(x, y, rev(x))", x=x, y=y), np.hstack([x, y, x[::-1]]))
    np.testing.assert_array_equal(value_of("rbind(t(x), t(y), matrix(2, 9, 700))", x=x, y=y)[:-8, 5], [*x[5], *y[5], 2])
    moved = x.copy()
    copies.assign(moved[1:], moved[:-1])
    np.testing.assert_array_equal(moved[1:], x[:-1])
    x[x == 4] = np.nan
    np.testing.assert_array_equal(
        value_of("replace(target=x, pattern=NaN, replacement=4)", x=x), np.nan_to_num(x, nan=4)
    )
    np.testing.assert_array_equal(value_of("replace(target=x, pattern=3, replacement=1)", x=x), np.where(x == 3, 1, x))


@pytest.mark.parametrize("sizes", [(67, 45, 83), (5, 3001, 3), (999, 1, 41), (2, 37, 500), (500, 37, 2)], ids=str)
def test_dense_products(sizes):
    a, b = whole_numbers(*sizes[:2]), whole_numbers(*sizes[1:])
    a[0, 0], b[0, 1] = np.inf, 0
    with np.errstate(invalid="ignore"):
        want = np.einsum("ik,kj", a, b)
        for left, right in product(LAYOUTS.values(), repeat=2):
            np.testing.assert_array_equal(dense_products.multiply(left(a), right(b)), want)


@pytest.mark.parametrize("shape", [(1000, 37), (40, 37)], ids=str)
def test_a_gram_matrix_is_exactly_symmetric(shape):
    for layout in list(LAYOUTS.values())[:4]:
        x = layout(np.random.default_rng(1).random(shape))
        got = dense_products.multiply(x.T, x)
        np.testing.assert_array_equal(got, got.T)
        np.testing.assert_allclose(got, np.einsum("ki,kj", x, x), rtol=1e-13)


@pytest.mark.parametrize("width", [1, 5, 19])
def test_sparse_products(width):
    (x, s), v, u = uneven_sparse(900, 30), whole_numbers(30, width), whole_numbers(900, width)
    for expression, want in {
        "s %*% v": x @ v,
        "t(s) %*% u": x.T @ u,
        "(s * (u %*% t(v))) %*% v": (x * (u @ v.T)) @ v,
        "t(u) %*% (s * (u %*% t(v)))": u.T @ (x * (u @ v.T)),
    }.items():
        np.testing.assert_array_equal(dense(value_of(expression, s=s, u=u, v=v)), want, expression)


def test_sparse_cells_and_sums(monkeypatch):
    monkeypatch.setattr(sparse_cells, "_CHUNK", 100)
    x, s = uneven_sparse(900, 30)
    for other in (whole_numbers(900, 1), whole_numbers(1, 30), whole_numbers(900, 30), np.full((1, 1), 3.0), 2.0, s):
        np.testing.assert_array_equal(dense(sparse_cells.apply(np.multiply, (s, other), s.shape)), x * dense(other))
    np.testing.assert_array_equal(value_of("rowSums(s^2)", s=s)[:, 0], (x * x).sum(1))
    x[10], x[880] = 1e20, -1e20
    np.testing.assert_array_equal(value_of("colSums(s)", s=scipy.sparse.csr_array(x))[0], [*map(math.fsum, x.T)])


def test_tables_and_groups():
    a, b, w = (abs(whole_numbers(9000, 1, seed=seed)) + 1 for seed in range(3))
    want = np.zeros((10, 10))
    np.add.at(want, (a.astype(int) - 1, b.astype(int) - 1), w)
    np.testing.assert_array_equal(value_of("table(a, b, w)", a=a, b=b, w=w), want)
    np.testing.assert_array_equal(value_of("table(a, b, w, 4, 12)", a=a, b=b, w=w), np.pad(want[:4], [(0, 0), (0, 2)]))
    np.testing.assert_array_equal(value_of('aggregate(target=w, groups=a, fn="sum")', a=a, w=w)[:, 0], want.sum(1))


def test_a_running_sum_is_compensated_across_stretches():
    x = whole_numbers(3000, 1)
    x[5], x[2000] = 2.0**70, -(2.0**70)
    assert value_of("cumsum(x)", x=x)[:, 0].tolist() == [*map(float, accumulate(map(Fraction, x[:, 0])))]
    x[1000], x[2500] = np.inf, np.nan
    np.testing.assert_array_equal(value_of("cumsum(x)", x=x)[1000:, 0], [np.inf] * 1500 + [np.nan] * 500)


@pytest.mark.parametrize("kind", ["distinct", "repeated", "close", "sorted", "mostly NaN"])
def test_sorting_and_selecting(kind):
    values = np.random.default_rng(2).normal(size=40_001)
    values = {
        "distinct": values,
        "repeated": values.round(),
        "close": np.where(values > 3, 1e300, 1 + values * 1e-13),
        "sorted": np.sort(values),
        "mostly NaN": np.where(values > -0.5, np.nan, values),
    }[kind]
    want = np.sort(values)
    np.testing.assert_array_equal(ordering.stable_order(ordering.ranks(values)), np.argsort(values, kind="stable"))
    np.testing.assert_array_equal(sorting.extremes(values), [values.min(), values.max()])
    for position in (0, 1, 12_000, 20_000, 39_999, 40_000):
        some, at = selection.partitioned(values, position)
        np.testing.assert_array_equal([some[at], *np.sort(some[at + 1 :])[:1]], want[position : position + 2])
    sorting.sort_in_place(values)
    np.testing.assert_array_equal(values, want)


@pytest.mark.parametrize("shape", [(20_001, 1), (2, 5001), (1003, 9), (1001, 1003)], ids=str)
@pytest.mark.parametrize("pdf", ["uniform", "normal"])
def test_a_seed_gives_the_same_numbers(pdf, shape, monkeypatch):
    expression = f'rand(rows={shape[0]}, cols={shape[1]}, pdf="{pdf}", seed=5)'
    got = value_of(expression)
    monkeypatch.setattr(JitPolicy, "mode", "never")
    with on_threads(1):
        assert abs(got - value_of(expression)).max() <= (0 if pdf == "uniform" else 1e-14)


def test_tiles_in_several_calls(monkeypatch):
    monkeypatch.setattr(dense_products, "_UNPACKED_UP_TO", 5000)
    monkeypatch.setattr(dense_products, "_tiles", dense_products._tiles.__wrapped__)
    for rows, inner, cols in [(67, 45, 83), (9, 3001, 11), (401, 2, 390)]:
        a, b = whole_numbers(rows, inner), whole_numbers(inner, cols)
        np.testing.assert_array_equal(dense_products.multiply(a, b), np.einsum("ik,kj", a, b))


def test_a_middling_system_is_solved_and_blas_keeps_its_threads():
    a, before = whole_numbers(100, 100) + 100 * np.eye(100), threadpool_info()
    np.testing.assert_allclose(value_of("solve(a, rowSums(a))", a=a), 1, rtol=1e-12)
    assert threadpool_info() == before


def test_one_cell_that_is_not_finite_is_found():
    x = np.ones((2**16, 5))
    assert all_finite(x)
    x[-1, -1] = np.nan
    assert not all_finite(x)
