"""The compressed form gives the answers of the plain one, in less memory."""

import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core.errors import BoundsError, KindError, ShapeError
from dmlrun_runtime.kernels.compressed.coding import compress
from dmlrun_runtime.kernels.compressed.matrix import CompressedMatrix
from tests.support import assert_same, dense, value_of

ROWS = 1500


def mixed():
    """Constant, one-byte, dependent, two-byte and incompressible columns, out of order."""
    random = np.random.default_rng(1)
    few = random.integers(-2, 3, ROWS)
    columns = [random.random(ROWS), few, np.full(ROWS, 7), random.integers(0, 300, ROWS) / 8, few * 0.5]
    return np.column_stack([*columns, random.normal(size=ROWS), random.integers(0, 200, ROWS)]).astype(float)


def with_specials():
    x = mixed()
    x[::7, 1], x[::11, 4], x[::13, 4], x[5, 6], x[3, 0] = np.nan, -0.0, np.inf, -np.inf, np.nan
    return x


def mostly_zeros():
    x = mixed()
    x[10:, [0, 5, 6]] = 0
    return scipy.sparse.csr_array(x)


MATRICES = {
    "mixed": mixed(),
    "specials": with_specials(),
    "sparse": mostly_zeros(),
    "one group": mixed()[:, [1, 2, 4]],
    "one row": mixed()[:1],
    "no rows": mixed()[:0],
}
AGGREGATES = [f"{f}(X)" for f in ("sum", "mean", "var", "min", "max")] + [
    f"{axis}{f}(X)" for axis in ("row", "col") for f in ("Sums", "Means", "Vars", "Mins", "Maxs")
]
CELLS = ["X * 2 + 1", "3 / X", "exp(-X)", "X > 0", "X - t(v)", "sum(X ^ 2)", "colSums(X ^ 2)", "rowSums(X ^ 2)"]
PRODUCTS = ["X %*% v", "X %*% V", "t(X) %*% u", "t(U) %*% X", "t(V) %*% t(X)", "t(X) %*% X", "t(X) %*% (X %*% v)"]


def both_ways(expression, x):
    random = np.random.default_rng(2)
    rows, cols = x.shape
    shapes = {"v": (cols, 1), "V": (cols, 3), "u": (rows, 1), "U": (rows, 3)}
    inputs = {"A": x, **{name: random.normal(size=shape) for name, shape in shapes.items()}}
    return [dmlrun.run(f"X = {form}; r = {expression}", inputs, ["r"])["r"] for form in ("compress(A)", "A")]


@pytest.mark.parametrize("name", MATRICES)
def test_every_bit_survives(name, either_tier):
    x = MATRICES[name]
    assert dense(value_of("decompress(compress(X))", X=x)).tobytes() == dense(x).tobytes()


@pytest.mark.parametrize("name", MATRICES)
def test_aggregates_and_cell_operators_agree(name):
    for expression in [*AGGREGATES, *CELLS, "X + u", "X * X", "rowProds(X)", "colProds(sign(X))", "cbind(X, X)"]:
        assert_same(*both_ways(expression, MATRICES[name]))


@pytest.mark.parametrize("name", MATRICES)
def test_products_agree(name, either_tier):
    for expression in PRODUCTS:
        assert_same(*both_ways(expression, MATRICES[name]))


@pytest.mark.parametrize("name", ["mixed", "sparse"])
def test_ranges_agree(name):
    for expression in ("X[5:90, 2:6]", "X[, 1]", "X[, 3]", "X[7, ]", "as.scalar(X[9, 4])"):
        assert_same(*both_ways(expression, MATRICES[name]))


def test_nothing_is_decompressed(monkeypatch):
    monkeypatch.delattr(CompressedMatrix, "to_block")
    for expression in [*AGGREGATES, *PRODUCTS, *(f"sum({each})" for each in CELLS)]:
        assert_same(*both_ways(expression, MATRICES["mixed"]))


@pytest.mark.parametrize("rows", [3, 7, 49])
def test_equal_values_have_no_variance(rows):
    script = "C = compress(X); R = list(max(colSds(C)), var(C), max(colMeans(C)))"
    assert dmlrun.run(script, {"X": np.full((rows, 3), 0.1)}, "R")["R"] == [0.0, 0.0, 0.1]


def test_it_stays_compressed_through_loops_and_functions(monkeypatch):
    monkeypatch.delattr(CompressedMatrix, "to_block")
    script = """
        twice = function(Matrix[Double] M) return (Matrix[Double] R) { R = M; for (i in 1:2) R = R * 2 }
        total = sum(twice(compress(X)))"""
    assert_same(dmlrun.run(script, {"X": mixed()}, ["total"])["total"], float(4 * mixed().sum()))


def test_an_update_leaves_the_compressed_matrix_alone():
    x = np.random.default_rng(3).random((20, 2))
    results = dmlrun.run("C = compress(X + 0); D = C; D[1, 1] = -1", {"X": x}, ["C", "D"])
    assert_same(results["C"], x)
    assert results["D"][0, 0] == -1


@pytest.mark.parametrize("store", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("factor", [2.5, np.arange(ROWS * 1.0)[:, None], mixed(), np.inf], ids=range(4))
def test_quantizing(store, factor):
    with np.errstate(invalid="ignore"):
        assert_same(value_of("quantize_compress(X, f)", X=store(mixed()), f=factor), np.floor(mixed() * factor))


@pytest.mark.parametrize(
    ("expression", "error", "text"),
    [
        ("compress(X) %*% X", ShapeError, "1500x7 by 1500x7"),
        ("X %*% compress(X)", ShapeError, "1500x7 by 1500x7"),
        ("compress(X) + t(X)", ShapeError, "1500x7 and 7x1500"),
        ("quantize_compress(X, t(X))", ShapeError, "7x1500 factors"),
        ("compress(list(X))", KindError, "found a list"),
    ],
)
def test_mistakes(expression, error, text):
    with pytest.raises(error, match=text):
        value_of(expression, X=mixed())


def test_bins_as_systemds_gives_them():
    inputs = {"A": np.array([[1.2, -2.7], [3.5, 4.1], [0, 9.9]]), "bins": np.array([[2.0, 3]])}
    script = dmlrun.run("[B, M] = compress(A, bins)", inputs, ["B", "M"])
    instruction = dmlrun.execute("CP°compress°A·MATRIX·FP64°bins·MATRIX·FP64°B°M°4", inputs)
    for found in (script, instruction):
        assert_same(found["B"], np.array([[1.0, 1], [2, 2], [1, 3]]))
        assert list(found["M"]["C2"]) == ["-2.7·1.5", "1.5·5.7", "5.7·9.900000000000002"]


def test_a_range_outside():
    with pytest.raises(BoundsError, match="1500x7"):
        dmlrun.run("C = compress(X); r = C[1:2, 8]", {"X": mixed()}, ["r"])


@pytest.mark.parametrize("values", [2, 4, 16, 200, 1000])
def test_the_memory_that_the_docs_state(values):
    x = np.random.default_rng(4).integers(0, values, (100_000, 20)).astype(float)
    compress(x[:1000])
    tracemalloc.start()
    try:
        compressed = compress(x)
        traces = tracemalloc.take_snapshot().traces
    finally:
        tracemalloc.stop()
    held = sum(trace.size for trace in traces if trace.domain == np.lib.tracemalloc_domain)
    assert held == pytest.approx(compressed.nbytes, rel=0.01)
    page = (Path(__file__).parents[3] / "docs" / "compression.md").read_text(encoding="utf-8")
    stated = re.search(rf"^\| {values:,} \|.*", page, re.MULTILINE)
    assert stated[0] == f"| {values:,} | {compressed.nbytes:,} | {x.nbytes / compressed.nbytes:.1f} |"
