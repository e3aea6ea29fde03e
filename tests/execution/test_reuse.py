"""A run reuses the results of steps that meet the same operands again, and no answer changes."""

import re
import weakref

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from dmlrun.cli import main
from dmlrun.execution.link.reusing import Reuse
from dmlrun_runtime.core import memory
from dmlrun_runtime.kernels.matmul import products
from dmlrun_runtime.state.reuse import ResultCache
from tests.support import assert_same

random = np.random.default_rng(1)
X, y = random.normal(size=(8000, 40)), random.normal(size=(8000, 1))
# The branch keeps it from being inlined, so that the compiler cannot hoist or share its work.
GRAM = """gram = function(Matrix[Double] A) return (Matrix[Double] G) {
  if (nrow(A) == 0) stop("no rows")
  G = t(A) %*% A
}
"""


@pytest.fixture
def grams(monkeypatch):
    """The shapes of the matrices whose Gram matrix has been computed."""
    shapes, kernel = [], products.self_product

    def self_product(x, side):
        shapes.append(x.shape)
        return kernel(x, side)

    monkeypatch.setattr(products, "self_product", self_product)
    return shapes


def assert_as_written(script, inputs):
    got, want = (dmlrun.run(script, inputs, ["r"], optimise=optimise, seed=1)["r"] for optimise in (True, False))
    assert_same(got, want, 1e-9)


@pytest.mark.parametrize("icpt", [0, 1, 2])
def test_ten_fits_need_one_gram_matrix(icpt, grams):
    script = f"r = matrix(0, 10, 1); for (i in 1:10) r[i,] = sum(lmDS(X, y, {icpt}, 2^i, FALSE))"
    got = dmlrun.run(script, {"X": X, "y": y}, ["r"])["r"]
    assert len(grams) == 1
    assert_same(got, dmlrun.run(script, {"X": X, "y": y}, ["r"], optimise=False)["r"], 1e-9)


@pytest.mark.parametrize(
    ("operand", "most"), [("X[1:7000,]", 1), ("cbind(X, matrix(1, nrow(X), 1))", 2), ("(X - colMeans(X)) / 2", 2)]
)
def test_what_is_made_from_the_same_operands_is_recognised(operand, most, grams):
    script = GRAM + f"f = function(Matrix[Double] X) return (Double s) {{ s = sum(gram({operand})) }}"
    assert dmlrun.run(script + "; r = 0; for (i in 1:9) r = r + f(X)", {"X": X}, ["r"])["r"] > 0
    assert len(grams) <= most


def test_nothing_is_reused_in_the_next_run(grams):
    program, A = dmlrun.compile(GRAM + "r = gram(X) + gram(X)", ["X"], ["r"]), X.copy()
    for run in range(1, 4):
        A[77, 3] = run
        assert_same(program.run({"X": A})["r"], 2 * A.T @ A, 1e-9)
        assert len(grams) == run


@pytest.mark.parametrize("form", [np.array, scipy.sparse.csr_array], ids=["dense", "sparse"])
@pytest.mark.parametrize(
    "body",
    [
        "X[77, 3] = i; r = r + sum(gram(X))",
        "G = gram(X); G[1, 1] = as.scalar(G[1, 1]) + i; r = r + sum(G)",
        "Y = X + 0; Y[77, 3] = i; r = r + sum(gram(Y))",
        "r = r + sum(gram(X[i:7000 + i,]))",
        "r = r + sum(gram(X + rand(rows=nrow(X), cols=1)))",
        "y[77, 1] = i; r = r + sum(gram(X * y))",
        "X = rbind(X, X[i,]); r = r + sum(gram(X))",
    ],
)
def test_a_changed_operand_or_result_is_not_reused(body, form, either_tier):
    assert_as_written(GRAM + f"X = X + 0; y = y + 0; r = 0; for (i in 1:5) {{ {body} }}", {"X": form(X), "y": y})


def test_scalars_that_python_finds_equal_are_told_apart():
    script = """f = function(Matrix[Double] X, Double k) return (Double s) { if (TRUE) s = max(abs(X) / k) }
    r = matrix(0, 6, 1); for (i in 1:6) r[i,] = f(X, 0 * (-1)^i)"""
    assert dmlrun.run(script, {"X": X}, ["r"])["r"].ravel().tolist() == [-np.inf, np.inf] * 3


def test_a_frame_that_is_written_to_is_not_reused(monkeypatch):
    monkeypatch.setattr("dmlrun.api.executable.DEFAULT_REUSE", Reuse(0, is_eager=True))
    script = """f = function(Frame[Unknown] F) return (Double s) { while (FALSE) {}; s = sum(as.matrix(F)) }
    r = 0; for (i in 1:4) { r = r + f(F) + f(F); F[1, 1] = i }"""
    assert_as_written(script, {"F": pd.DataFrame({"a": [9.0, 2.0]})})


def test_kept_results_stay_within_their_share_of_memory(monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 8 * 3 * X.nbytes)
    cache, results = ResultCache(), []
    for k in range(6):
        cache.look_up("step", (X, k), (True, True), eager=True).offer(result := X + k)
        results.append(weakref.ref(result))
    assert [each() is not None for each in results] == [False] * 3 + [True] * 3
    assert cache.look_up("step", (X, 5), (True, True), eager=True).results[0] is result


def test_the_cache_keeps_no_large_operand_alive():
    cache, operand = ResultCache(), X.copy()
    cache.look_up("step", (operand,), (True,), eager=True).offer(float(operand.sum()))
    operand = weakref.ref(operand)
    assert operand() is None


@pytest.mark.parametrize(("flags", "reused"), [("", 0), ("-lineage REUSE_FULL", 2), ("-lineage none", 0)])
def test_a_mode_says_how_much_is_reused(flags, reused, capsys):
    script = GRAM + "X = rand(rows=900, cols=9); for (i in 1:3) print(sum(gram(X)) + sum(exp(X * i) + X))"
    assert main(["-s", script, "-stats", "50", *flags.split()]) == 0
    assert sum(map(int, re.findall(r"(\d+)  reused tsmm", capsys.readouterr().err))) == reused


def test_an_unknown_mode_is_an_error_and_an_idle_one_is_named(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["-s", "print(1)", "-lineage", "reuse_all"])
    assert "'reuse_all'" in capsys.readouterr().err
    assert main(["-s", "print(1)", "-lineage", "reuse", "dedup"]) == 0
    assert "-lineage dedup" in capsys.readouterr().err
