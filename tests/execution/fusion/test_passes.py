"""Fused groups give the answers of their unfused parts, whatever the shapes and layouts."""

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.jit.fusion import operations
from dmlrun_runtime.jit.fusion.passes import ThreadedPass
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.matmul import dense_products
from dmlrun_runtime.kernels.matmul.products import GRAM
from tests.support import SPEC, assert_same

EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -2.5, 1e300, 5e-324, np.inf, -np.inf, np.nan]
SHAPES = [(5003, 1), (1201, 5), (601, 16), (301, 27), (41, 150), (1, 5003)]
SCRIPTS = {
    "totals": "T = X * Y - 2; a = sum(T); b = mean(T * T); c = min(T); d = max(exp(T))",
    "broadcasts": "a = (X - r) / (abs(v) + 1) + s; b = colSums(a * X); c = colMaxs(a); d = colMeans(a)",
    "rows": "E = exp(X - rowMaxs(X)); a = E / rowSums(E); b = rowIndexMax(a + Y); c = rowMeans(X * Y)"
    "; d = rowIndexMin(-X)",
    "vector_products": "h = 1 / (1 + exp(X %*% t(r))); a = t(X) %*% (h - v); b = t(h) %*% Y; c = t(h) %*% v; d = h",
    "products": "D = X %*% t(C) * -2; P = D <= rowMins(D); a = t(P) %*% X; b = colSums(P); c = t(Y) %*% D; d = P + 1",
    "two_passes": "Z = X - colMeans(X); a = Z / sqrt(colSums(Z^2) + 1); b = sum(a * Y); c = Z * b; d = t(Z) * 2",
    "chains": "a = X %*% t(C) %*% C %*% t(r); b = t(X) %*% (X %*% t(C)); c = t(X) %*% (v * (X %*% t(r)))"
    "; d = v %*% r %*% t(r)",
}
LAYOUTS = {
    "rows": np.ascontiguousarray,
    "columns": np.asfortranarray,
    "view": lambda x: np.pad(x, 2)[2:-2, 2:-2],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "sparse": lambda x: scipy.sparse.csr_array(x * (x > 1)),
}


@pytest.fixture
def passes(monkeypatch):
    """The results of the native passes that run."""
    results, call = [], ThreadedPass.__call__
    monkeypatch.setattr(ThreadedPass, "__call__", lambda *arguments: results.append(call(*arguments)) or results[-1])
    return results


def assert_fusion_changes_nothing(script, inputs, monkeypatch, outputs="abcd"):
    monkeypatch.setattr(JitPolicy, "mode", "never")
    want = dmlrun.run(script, inputs, list(outputs), optimise=False)
    monkeypatch.setattr(JitPolicy, "mode", "always")
    assert_same(dmlrun.run(script, inputs, list(outputs)), want)


def inputs_of(shape, layout=np.ascontiguousarray):
    random, (rows, cols) = np.random.default_rng(1), shape
    sizes = {"X": shape, "Y": shape, "r": (1, cols), "v": (rows, 1), "C": (11, cols)}
    return {name: layout(random.normal(size=size)) for name, size in sizes.items()} | {"s": 3}


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("name", SCRIPTS)
def test_shapes(name, shape, passes, monkeypatch):
    assert_fusion_changes_nothing(SCRIPTS[name], inputs_of(shape), monkeypatch)
    assert any(passes) or name == "chains" or (name, shape[0]) == ("vector_products", 1)


@pytest.mark.parametrize("classes", [1, 2, 3, 7, 9, 10, 13, 17, 25])
@pytest.mark.parametrize("cols", [5, 24, 50, 131])
def test_a_step_of_softmax_regression_is_one_pass(cols, classes, passes, monkeypatch):
    """These widths meet each tile of a product and of a cross product."""
    random = np.random.default_rng(1)
    inputs = {"X": random.normal(size=(2203, cols)), "W": random.normal(size=(cols, classes))}
    script = "S = X %*% W; E = exp(S - rowMaxs(S)); P = E / (rowSums(E) + 1) + S; a = t(X) %*% P; b = t(P) %*% X"
    assert_fusion_changes_nothing(script, inputs, monkeypatch, "ab")
    assert len(passes) == 1
    assert passes[0]


@pytest.mark.parametrize("cols", [33, 48, 50, 131])
def test_a_gram_matrix_from_its_upper_triangle(cols, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    x = np.random.default_rng(1).normal(size=(9001, cols))
    x[5, 30] = np.nan
    for gram in (GRAM.run(1, x), dmlrun.run("G = t(X) %*% X", {"X": x}, ["G"])["G"]):
        assert_same(gram, x.T @ x)
        np.testing.assert_array_equal(gram, gram.T)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", SCRIPTS)
def test_layouts(name, layout, monkeypatch):
    assert_fusion_changes_nothing(SCRIPTS[name], inputs_of((1201, 5), LAYOUTS[layout]), monkeypatch)


@pytest.mark.parametrize("name", SCRIPTS)
def test_threads_and_cells_that_are_not_finite(name, monkeypatch):
    inputs = inputs_of((60_001, 5))
    assert_fusion_changes_nothing(SCRIPTS[name], inputs, monkeypatch)
    inputs["X"][[7, 60_000, 9], [0, 4, 1]] = [np.nan, np.inf, -np.inf]
    inputs["X"][20] = np.nan
    assert_fusion_changes_nothing(SCRIPTS[name], inputs, monkeypatch)


@pytest.mark.parametrize(
    "cell", [cell for cell in SPEC.cells.values() if cell.formula.in_lanes], ids=lambda cell: cell.name
)
def test_each_formula_in_lanes(cell):
    from dmlrun_generated import cells
    from dmlrun_runtime.jit.fusion.operations import Cell, Input

    op = getattr(cells, cell.constant)
    operands = [grid.reshape(-1, 1).copy() for grid in np.meshgrid(*[EDGES] * op.arity)]
    (got,) = ThreadedPass([*[Input()] * op.arity, Cell(op.formula, tuple(range(op.arity)))], [op.arity])(*operands)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(got, op.array(*operands), rtol=1e-15)


@pytest.mark.parametrize("function", ["sum(X)", "sum(colSums(X))", "sum(rowSums(t(X)))", "sum(X * 2) / 2"])
def test_sums_are_compensated(function, either_tier):
    x = np.ones((300_002, 1))
    x[0], x[-1] = 1e16, -1e16
    assert dmlrun.run(f"s = {function}", {"X": x}, ["s"])["s"] == 300_000


def test_a_mismatch_in_a_large_group_names_its_own_operator(either_tier):
    with pytest.raises(dmlrun.DMLError, match=r"(?s)2:11: .*5000x2 and 4000x2"):
        dmlrun.run("A = X * 2\ns = sum(A + Y)", {"X": np.ones((5000, 2)), "Y": np.ones((4000, 2))}, ["s"])


def test_a_chain_is_bracketed_by_its_shapes():
    u = np.ones((1_000_000, 1))  # as written, u %*% t(u) would need 8 TB
    assert dmlrun.run("s = sum(u %*% t(u) %*% u)", {"u": u}, ["s"])["s"] == 1e12
    script = "s = sum(u %*% t(v)) + trace(u %*% t(v + 1)) + max(rowSums((u + 1) %*% t(v)))"
    assert dmlrun.run(script, {"u": u, "v": u}, ["s"])["s"] == 1e12 + 4e6


def test_a_fused_instruction_is_read_back_and_runs(either_tier):
    inputs = inputs_of((1201, 5))
    program = dmlrun.compile(SCRIPTS["rows"], inputs, list("abcd"))
    want = program.run(inputs)
    lines = program.explain().partition("MAIN\n")[2]
    assert "°spoof°DMLRUN°" in lines
    got = dmlrun.execute(lines, inputs)
    assert_same({name: got[name] for name in want}, want)


def test_a_class_of_the_jvm_is_refused():
    with pytest.raises(dmlrun.DMLError, match=r"codegen\.TMP17.*JVM"):
        dmlrun.execute("CP°spoof°JAVA°codegen.TMP17°X·MATRIX·FP64°Y·MATRIX·FP64°4", {"X": np.ones((2, 2))})


@pytest.mark.parametrize("layout", ["rows", "columns", "view"])
@pytest.mark.parametrize("sizes", [(83, 40, 33), (70, 37, 200), (301, 190, 203), (2003, 35, 64)], ids=str)
def test_a_layer_of_any_width(sizes, layout, passes, monkeypatch):
    monkeypatch.setattr(operations, "has_wide_registers", lambda: True)
    monkeypatch.setattr(operations, "_ROWS_PER_CORE", 1)
    random, (rows, inner, cols) = np.random.default_rng(1), sizes
    shapes = {"X": (rows, inner), "W": (inner, cols), "B": (1, cols)}
    inputs = {name: LAYOUTS[layout](random.normal(size=shape)) for name, shape in shapes.items()}
    script = "a = max(X %*% W + B, 0); b = rowIndexMin(a %*% t(W)); c = W - (t(X) %*% a) / 2"
    assert_fusion_changes_nothing(script, inputs, monkeypatch, "abc")
    assert sorted(map(len, passes)) == [1, 2]


@pytest.mark.parametrize("sizes", [(70, 90, 130), (40, 3001, 50), (700, 1, 800)], ids=str)
def test_a_wide_product_alone(sizes, passes, monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    monkeypatch.setattr(operations, "has_wide_registers", lambda: True)
    monkeypatch.setattr(dense_products, "blas_has_wide_kernels", lambda: False)
    random, (rows, inner, cols) = np.random.default_rng(1), sizes
    a, b = random.normal(size=(inner, rows)), random.normal(size=(inner, cols))
    a[0, :2], b[0, :2] = (0, np.inf), (-1, 0)
    with np.errstate(invalid="ignore"):
        assert_same(dmlrun.run("P = t(A) %*% B", {"A": a, "B": b}, ["P"])["P"], a.T @ b)
    assert any(passes)
