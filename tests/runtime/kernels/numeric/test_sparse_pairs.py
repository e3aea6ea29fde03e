import numpy as np
import pytest
from scipy.sparse import csr_array, eye_array, issparse, random_array

import dmlrun
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.cells import sparse_merging, sparse_outer
from dmlrun_runtime.kernels.matmul import sparse_by_sparse
from tests.support import apply, assert_same, value_of

EXPRESSIONS = ["A * B", "A + B", "A - B", "max(A, B)", "A != B", "A & B", "A > B", "ifelse(A, B, 0)", "A > 1"]


def scattered(seed, share, odd_values):
    """With empty rows at both ends, and zeros among the stored cells."""
    random = np.random.default_rng(seed)
    stored = random.random((60, 40)) < share
    stored[:2] = stored[-3:] = False
    x = csr_array(stored, dtype=np.float64)
    x.data[:] = random.choice([0.0, -1.0, 1.0, 2.5, *odd_values], x.nnz)
    return x


def is_sorted(x):
    return all((np.diff(row) > 0).all() for row in np.split(x.indices, x.indptr[1:-1]))


@pytest.mark.parametrize("expression", EXPRESSIONS)
@pytest.mark.parametrize("odd_values", [(), (np.nan, np.inf)], ids=["finite", "not finite"])
@pytest.mark.parametrize("shares", [(0.1, 0.1), (0.0, 0.2), (0.9, 0.01)], ids=str)
def test_two_patterns_give_the_dense_answer(expression, odd_values, shares, monkeypatch):
    a, b = (scattered(seed, share, odd_values) for seed, share in enumerate(shares))
    program = dmlrun.compile(f"Z = {expression}", ["A", "B"], ["Z"])
    wanted = program.run({"A": a.toarray(), "B": b.toarray()})["Z"]
    monkeypatch.setattr(JitPolicy, "mode", "always")
    monkeypatch.setattr(sparse_merging, "_BAND_CELLS", 50)
    result = program.run({"A": a, "B": b})["Z"]
    assert issparse(result)
    np.testing.assert_array_equal(result.toarray(), wanted)
    assert is_sorted(result)


@pytest.mark.parametrize("shape", [(700, 600), (300_000, 1), (1, 300_000)], ids=str)
def test_a_large_outer_pairs_every_cell(shape, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    column, row = np.arange(float(shape[0]))[:, None], np.arange(float(shape[1]))[None, :]
    results = dmlrun.run('D = outer(c, r, "-"); P = outer(c + 1, r / 1e6, "^")', {"c": column, "r": row}, ["D", "P"])
    np.testing.assert_array_equal(results["D"], column - row)
    np.testing.assert_allclose(results["P"], (column + 1) ** (row / 1e6), rtol=1e-14)


@pytest.mark.parametrize("operator", ["==", "*", "&&", "min", "!=", "+", "/", "<="])
@pytest.mark.parametrize("odd_values", [(), (np.nan, -np.inf, -0.0)], ids=["finite", "not finite"])
def test_a_sparse_outer_equals_the_dense_one(operator, odd_values, monkeypatch):
    random = np.random.default_rng(1)
    values = [*range(1, 40), *[0] * (0 if operator == "==" else 150), *odd_values]
    given = {"left": random.choice(values, (700, 1)), "right": csr_array(random.choice(values, (1, 600)))}
    wanted = apply("outer", operator=operator, **given)
    monkeypatch.setattr(sparse_outer, "LEAST_PAIRS", 0)
    for result in (apply("outer", operator=operator, **given), apply(operator, **given)):
        assert_same(result, wanted, tolerance=0)
        assert issparse(result) == (operator in ("==", "&&") or (operator in ("*", "min") and not odd_values))
        assert not issparse(result) or is_sorted(result)


def test_a_huge_outer_of_equal_values_is_sparse():
    keys = np.arange(10.0**6)
    assert (value_of("outer(k, t(k), '==')", k=keys) != eye_array(10**6)).nnz == 0


@pytest.mark.parametrize("cols", [63, 64, 65, 3000])
@pytest.mark.parametrize("share", [0.0, 0.004, 0.02, 0.3])
def test_a_product_of_two_is_sorted_and_right(cols, share, either_tier, monkeypatch):
    monkeypatch.setattr(sparse_by_sparse, "_LEAST_WORK", 0)
    a, b = (random_array(shape, density=share, format="csr", rng=1) for shape in ((90, 200), (200, cols)))
    results = dmlrun.run("P = A %*% B; Q = -t(B) %*% t(A)", {"A": a, "B": b}, ["P", "Q"])
    wanted = a.toarray() @ b.toarray()
    for result, cells in ((results["P"], wanted), (results["Q"], -wanted.T)):
        np.testing.assert_allclose(result.toarray() if issparse(result) else result, cells, rtol=1e-13)
        assert not issparse(result) or is_sorted(result)
