"""Kernels that find a matrix's structure when they run agree with the general methods."""

import ctypes

import numpy as np
import pytest
from scipy import linalg
from scipy.sparse import csr_array, diags_array, random_array

from dmlrun_runtime.core import buffers
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.layout import copies, one_hot, reorganise, tables, triangles
from dmlrun_runtime.kernels.linalg import factors, lapack, solvers, structured, tall
from dmlrun_runtime.kernels.matmul import products, structured_products
from tests.support import assert_same, dense

pytestmark = pytest.mark.filterwarnings("ignore:invalid value")  # a run silences NumPy
random = np.random.default_rng(1)
SIZE = 300
SQUARE = random.uniform(-1, 1, (SIZE, SIZE))
DEFINITE = SQUARE.T @ (random.uniform(1, 2, (SIZE, 1)) * SQUARE) + np.eye(SIZE)  # symmetric but for rounding
LOWER = np.tril(SQUARE) + 20 * np.eye(SIZE)
LAYOUTS = {"rows": np.ascontiguousarray, "columns": np.asfortranarray, "view": lambda x: np.repeat(x, 2, 1)[:, ::2]}
layouts = pytest.mark.parametrize("laid_out", LAYOUTS.values(), ids=LAYOUTS)
tiers = pytest.mark.parametrize("mode", ["always", "never"])


@layouts
@pytest.mark.parametrize("a", [DEFINITE, LOWER, LOWER.T], ids=["definite", "lower", "upper"])
def test_systems_with_structure_need_no_elimination(a, laid_out):
    given = laid_out(a.copy())
    for b in (SQUARE[:, :1], SQUARE[:, :5], np.eye(SIZE)):
        assert_same(structured.solve(given, b), np.linalg.solve(a, b))
    assert_same(structured.inverse(given), np.linalg.inv(a))
    assert np.array_equal(given, a)


def test_scipy_lends_the_routines_that_numpy_lacks(monkeypatch):
    monkeypatch.setattr(lapack, "in_numpy", lambda symbol: 0)
    monkeypatch.setattr(lapack, "_routine", lapack._routine.__wrapped__)
    assert lapack.integer_type() is ctypes.c_int
    assert_same(structured.solve(DEFINITE, SQUARE), np.linalg.solve(DEFINITE, SQUARE))
    assert factors.determinant(LOWER / 20) == pytest.approx(np.linalg.det(LOWER / 20))


def changed(x, row, col, value):
    x = x.copy()
    x[row, col] = value
    return x


@pytest.mark.parametrize(
    "a",
    [
        SQUARE + SQUARE.T + 3 * np.eye(SIZE),
        changed(DEFINITE, 290, 140, 1.0),
        changed(LOWER, 200, 201, 1.0),
        changed(LOWER, 5, 290, 1.0),
        changed(LOWER, 7, 7, 0.0),
        changed(LOWER, 7, 7, np.inf),
        changed(LOWER, 299, 0, np.nan),
        changed(DEFINITE, 299, 299, np.inf),
        changed(DEFINITE, 290, 3, np.inf),
    ],
)
def test_any_other_system_is_eliminated(a):
    assert structured.solve(a, changed(SQUARE[:, :1], 0, 0, 0.0)) is None
    assert structured.inverse(a) is None


@pytest.mark.parametrize("a", [np.eye(SIZE), np.tri(SIZE), np.tri(SIZE).T], ids=["diagonal", "lower", "upper"])
def test_an_inverse_has_no_negative_zeros(a):
    inverse = solvers.inverse(a)
    assert not np.signbit(inverse[inverse == 0]).any()


def test_collinear_normal_equations_still_give_the_shortest_solution():
    x = np.eye(SIZE)[:, [0, *range(SIZE - 1)]]
    assert_same(solvers.solve(x.T @ x, x.T @ SQUARE[:, :1]), np.linalg.lstsq(x, SQUARE[:, :1])[0])


@layouts
def test_cholesky_of_a_large_matrix(laid_out):
    assert_same(factors.cholesky(laid_out(DEFINITE)), np.linalg.cholesky(DEFINITE))
    with pytest.raises(ArgumentError, match="not positive definite"):
        factors.cholesky(laid_out(changed(DEFINITE, 200, 200, -1.0)))


def graded(rows, cols, condition):
    left, right = (np.linalg.qr(random.normal(size=(each, cols)))[0] for each in (rows, cols))
    return left * np.geomspace(1, 1 / condition, cols) @ right


@layouts
@pytest.mark.parametrize("shape", [(140_001, 1), (30_000, 7), (3500, 40)])
def test_tall_decompositions_are_those_of_the_whole(shape, laid_out, monkeypatch):
    x, b = laid_out(changed(graded(*shape, 100), 0, 0, 0.0)), random.normal(size=(shape[0], 2))
    assert tall.is_tall(*shape)

    def results():
        return [*factors.qr(x), factors.r_alone(x), *factors.svd(x), *factors.svd(x.T), solvers.solve(x, b)]

    got = results()
    monkeypatch.setattr(tall, "is_tall", lambda rows, cols: False)
    for each, want in zip(got, results(), strict=True):
        assert_same(each, want)


def test_a_tall_svd_is_stable_whatever_the_condition():
    x = graded(30_000, 7, 1e18)
    u, s, v = factors.svd(x)
    assert np.abs(u.T @ u - np.eye(7)).max() < 1e-14
    assert np.linalg.norm(u @ s @ v.T - x) < 1e-14


def test_the_svd_of_a_symmetric_matrix(monkeypatch):
    x = (SQUARE + SQUARE.T)[:100, :100]
    got = [*factors.svd(x), factors.singular_values(x)]
    monkeypatch.setattr(structured, "LEAST_ROWS", 10**6)
    u, s, v = factors.svd(x)
    for each, want in zip(got, (u, s, v, s), strict=True):
        assert_same(each, want)


def test_dependent_or_missing_cells_in_a_tall_matrix():
    x = random.normal(size=(50_000, 4))
    with pytest.raises(ArgumentError, match="singular"):
        solvers.solve(x[:, [0, 1, 2, 1]], x[:, :1])
    x[40_000, 2] = np.nan
    assert np.isnan(factors.svd(x)[1].diagonal()).all()
    assert np.isnan(solvers.solve(x, x[:, :1])).all()
    assert np.isfinite(factors.qr(x)[1][:2, :2]).all()


def test_a_missing_response_spoils_only_its_own_least_squares():
    x, y = np.hsplit(np.random.default_rng(2).normal(size=(50_000, 6)), [4])
    solution = solvers.solve(x, changed(y, 100, 0, np.nan))
    assert np.isnan(solution[:, 0]).all()
    assert_same(solution[:, 1:], np.linalg.lstsq(x, y[:, 1:])[0])


@pytest.mark.parametrize("shape", [(SIZE, SIZE), (SIZE, 100), (100, SIZE)])
def test_qr_by_panels_is_that_of_numpy(shape, monkeypatch):
    x = changed(SQUARE, 0, 0, 0.0)[: shape[0], : shape[1]]
    got = factors.qr(x)
    monkeypatch.setattr(structured, "LEAST_ROWS", 10**6)
    for each, want in zip(got, factors.qr(x), strict=True):
        assert_same(each, want)
    assert_same(abs(got[1]), abs(linalg.qr(x)[1]))


@layouts
@pytest.mark.parametrize("shape", [(700, 500), (200, 1500), (40_000, 3), (4, 5)])
def test_triangles(shape, laid_out):
    x = laid_out(random.normal(size=shape))
    for offset in (-600, -1, 0, 1, 300):
        assert np.array_equal(triangles.triangle_of(x, True, offset), np.tril(x, offset))
        assert np.array_equal(triangles.triangle_of(x, False, offset), np.triu(x, offset))


@tiers
@pytest.mark.parametrize("shape", [(401, 403), (3, 50_001), (50_001, 3)])
def test_copies_that_change_the_layout_or_the_direction(shape, mode, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", mode)
    x = random.normal(size=shape)
    for view in (x.T, x[:, ::-1], x.T[::-1], x[::-1].T, x[1:, 1:].T):
        assert np.array_equal(copies.copy_of(view), view)
        assert np.array_equal(reorganise.reverse(view), view[::-1])
        for by_row, order in ((True, "C"), (False, "F")):
            assert np.array_equal(reorganise.reshape(view, 1, view.size, by_row), view.reshape(1, -1, order=order))


@pytest.mark.parametrize("odd", [1.0, np.nan, np.inf])
@pytest.mark.parametrize(
    "side",
    [
        np.diag(SQUARE[0].round()),
        np.full((SIZE, SIZE), 0.5),
        np.tile(SQUARE[0], (SIZE, 1)),
        changed(np.eye(SIZE), 250, 100, 2.0),
        changed(np.ones((SIZE, SIZE)), 250, 100, 2.0),
        changed(np.eye(SIZE), 9, 9, np.inf),
    ],
)
def test_products_with_a_diagonal_or_repeated_side(side, odd):
    x = changed(SQUARE, 3, 4, odd)
    with np.errstate(all="ignore"):
        for a, b in ((side, x), (x, side.T), (side, x.T), (x.T, side)):
            assert_same(products.multiply(a, b), a @ b)


def test_those_products_are_found():
    for side in (np.diag(SQUARE[0]), np.ones((SIZE, SIZE))):
        assert structured_products.of_dense(side, SQUARE) is not None
        assert structured_products.of_dense(SQUARE, side) is not None
    assert not np.signbit(structured_products.of_dense(np.zeros((SIZE, SIZE)), SQUARE)).any()


@pytest.mark.parametrize("odd", [0.0, np.inf])
def test_a_sparse_diagonal_scales_the_other_side(odd):
    x = random_array((SIZE, SIZE), density=0.02, format="csr", random_state=1)
    scale = csr_array(diags_array(changed(SQUARE, 0, 5, odd)[0]))
    assert (structured_products.of_sparse(scale, x) is None) == (odd != 0)
    with np.errstate(all="ignore"):
        for side in (scale, scale[::-1], scale[[1, 0, *range(2, SIZE)]]):
            assert_same(products.multiply(side, x), dense(side) @ dense(x))
            assert_same(products.multiply(x, side, False, True), dense(x) @ dense(side).T)


@pytest.mark.parametrize("groups", [3, 200])
def test_a_one_hot_table_is_found_from_its_cells(groups, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    numbers, labels = np.arange(1.0, 5001).reshape(-1, 1), random.integers(1, groups + 1, (5000, 1)) + 0.0
    hot = tables.table(numbers, labels, 1.0, -1, -1)
    assert one_hot.counts_rows(numbers) and not one_hot.counts_rows(changed(numbers, 4000, 0, 7.0))
    assert_same(hot, 1.0 * (labels == np.arange(1, groups + 1)))
    x = random.normal(size=(5000, 10))
    with np.errstate(all="ignore"):
        for odd in (1.0, np.nan, np.inf):
            assert_same(products.multiply(hot, changed(x, 9, 2, odd), True), dense(hot).T @ changed(x, 9, 2, odd))


def test_zeros_in_a_used_buffer_are_zeros():
    buffers.empty((2**11, 2**11)).fill(1.0)
    first = buffers.zeros((2**11, 2**11))
    assert not first.any()
    assert not np.shares_memory(first, buffers.zeros((2**11, 2**11)))
    buffers.release()
