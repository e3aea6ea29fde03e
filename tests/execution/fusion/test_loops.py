"""A compiled loop leaves the variables, output and errors that the same loop gives in Python."""

import _thread
import threading

import numpy as np
import pytest
import scipy.sparse as sp

import dmlrun
from dmlrun.execution.loops.compiled import CompiledLoop
from dmlrun.execution.parfor.scheduler import ParforPolicy
from dmlrun_runtime.core import parallel
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.jit.loop_ir import names_in
from tests.runtime.core.parallel.threads import sharing_small_work
from tests.support import assert_same

LOOPS = {
    "bounds that are not finite": "a = 0; b = 0; for (i in 0:3) { b += 1; for (j in 1:(6 / i)) a += j\n"
    "for (j in (i / i):2) b += j }",
    "kinds_change": "a = 0; b = TRUE; for (i in 1:9) { if (i == 5) a = a / 2 else a = a + i; b = !b | i %% 4 == 0 }",
    "stays_integer": "a = 1; b = 0; for (i in 9:1) { a = (a * 1103515245 + 12345) %% 2147483648; b = min(b, -i) * 0 }",
    "largest_integer": "a = 0; b = 0; for (i in 1:3) { a = as.integer(i / 0); b = as.integer(-i / 0) }",
    "never_set": "a = 1; b = 2; for (i in seq(1, 7, 3)) { if (i > 9) b = 2.5; a = ifelse(i > 3, a, i) }",
    "while": "a = 27; b = 0; while (a != 1) { if (a %% 2 == 0) a = a %/% 2 else if (a > 0) a = 3 * a + 1; b += 1 }",
    "a flag ends a while": """a = 0; b = 0; for (i in 1:9) { go = 0.5; k = 1
        while (go & k < i) { go = ifelse(k == 2, NaN, k - 5); k += 1 }
        if (go) a += k else b += k }""",
    "cells": "a = X; b = X; for (i in 2:nrow(a)) for (j in 1:3) { a[i,j] = as.scalar(a[i-1,j]) * 0.5; a[i,4] = j }",
    "large": "a = L; b = 0; for (i in 2:50) { t = a[i,]; a[i,] = a[i-1,] + 1; a[i-1,] = t; b = b + sum(L[i:i+2,2]) }",
    "a variable named like a size": "rows0 = ncol(X); a = 0; b = 0; for (i in 1:3) { a = a + as.scalar(L[i,1])\n"
    "if (i == 2) b = sum(matrix(rows0, nrow(L), 1)) }",
    "swap": "a = X; b = X * 2; for (i in 1:5) { t = a; a = b + 1; b = t; b[i,1] = i }",
    "copy_is_kept": "a = X; b = X; for (i in 1:5) { b = a; a[i,1] = 7; a[i,2] = 8 }",
    "batches": """n = nrow(X) %/% 4; a = matrix(0, ncol(X), 2); b = 0
        for (k in 1:4) {
            B = X[(k-1)*n+1:k*n,]; E = exp(B %*% a - rowMaxs(B)); E = E / rowSums(E)
            a = a - t(B) %*% E / 9; b = b + sum(rowIndexMax(B)) + mean(colMins(cbind(B, E))) + sum(t(B) %*% (B %*% a))
        }""",
    "solvers": """a = diag(matrix(1, 9, 1)); b = matrix(1, 9, 1)
        for (i in 1:5) { a = inv(a + t(X) %*% X) + 1; b = solve(a + diag(b^2), b) + diag(a %*% t(a)) }""",
    "nearly_singular": "a = matrix('1 1 1 1.00000001', 2, 2); b = 0; for (i in 1:3) b = b + sum(inv(a * i) > 0) + i",
    "functions": """f = function(Double x, Integer n = 3.7) return (Double y) { y = 0; for (k in 1:n) y = y + x^k }
        a = 0; b = 0; for (i in 1:6) { a = a + f(i); b = f(x=a / 100, n=i / 2) }""",
    "requests": """a = 0; b = "none"
        for (i in 1:9) { a = a + i; if (i %% 4 == 0) { b = "at " + a; print(b); a = a + tan(sum(rev(X[1:2,]))) } }""",
    "steps that vary": """a = matrix(0, 60, 1); b = 0; for (p in 2:9) { for (k in seq(p * p, 60, p)) a[k,1] = p
        for (k in seq(p, -3, -p)) b += k; for (k in seq(1, 5, 1 / (p - 2) + 1)) b += 100 }""",
    "a large matrix through a function": """swap = function(Matrix[Double] A, Int i) return (Matrix[Double] A) {
        for (j in 1:2) { t = as.scalar(A[i,j]); A[i,j] = as.scalar(A[i+1,j]); A[i+1,j] = t } }
        a = L; b = L; for (i in 1:9) a = swap(a, i)""",
    "windows": """a = 0; b = X; for (i in 2:20) { w = L[i:(3 * i),2:(i %% 7 + 3)]; b[1:i,2] = L[1:i,3]
        a = a + max(w) - min(w) + sum(w^2) + mean(w[2:i,]) + var(w) + sd(X[1:i,]) + sum(L[i:nrow(L),]) + nrow(w) }""",
    "a window that is left": "for (i in 2:5) { a = L[2:i,]; b = X[i:9,1:i] }",
    "a window outlives its matrix": "for (i in 2:5) { b = X * i; if (i == 3) a = b[2:i,]; b[2,1] = 0 }",
    "work on windows": """a = matrix(0, 9, 9); b = 0; for (i in 2:9) for (j in 2:i) { u = X[i,1:j] * X[j,1:j] + 1
        a[i,1:j] = u - X[1,1:(1 + (j - 1) * (i %% 2))]
        b = b + as.scalar(u %*% t(X[2,1:j])) + sum(t(X[1:j,]) %*% X[1:j,3]) }""",
    "arguments that are not copied": """set = function(Matrix[Double] A, Int i) return (Matrix[Double] A) {
        for (k in 1:2) A[i,k] = i }
        get = function(Matrix[Double] A, Int i) return (Double y) { y = 0; if (i > 0) y = sum(set(A, i)) }
        put = function(Matrix[Double] A, Int i) return (Matrix[Double] B) { B = A; if (i > 0) B[i,3] = 0 }
        two = function(Matrix[Double] A, Matrix[Double] B) return (Matrix[Double] A, Matrix[Double] B) {
        for (k in 1:2) A[k,k] = sum(B) / 99 }
        a = X; b = X * 2; for (i in 1:5) { s = get(a, i); t = put(b, i); [b, a] = two(a, b)
        a = set(a, i + 1) + s / 99 + t }""",
    "a large matrix that is lent": """get = function(Matrix[Double] A, Int i) return (Double y) { y = 0
        if (i > 0) y = get(A, i - 1) + as.scalar(min(A[i,1], A[i,2], 0.5)) }
        a = L; b = 0; for (i in 1:9) { b = get(a, i); a[i+1,1] = b }""",
    "scans and sequences": """a = 0; b = X; for (i in 1:4) { b = rev(cumsum(b / 9)) + cummax(X * i) + seq(i + 19, i)
        a = a + trace(b[1:9,]) + sum(replace(target=round(b), pattern=i, replacement=0.5)) }""",
    "sparse": """a = 0; b = 0; for (i in 1:40) { for (j in 1:300) a = a + as.scalar(S[i,j]) * j
        b = b + sum(S[i,] * i) + max(S[i:i+2,5:90]) + ncol(S) }""",
    "nested parfor": """a = matrix(0, 20, 9); b = 0; for (k in 1:2) { b += 1
        parfor (i in 1:20) parfor (j in 1:9) if (as.scalar(X[i,j]) > 0) a[i,j] = i + j + k }""",
    "seeds": """a = matrix(0, 3, 7); b = 0; for (i in 1:9) { a = a + rand(rows=3, cols=7, min=-i, max=2, seed=i)
        b = b + sum(rand(rows=3, cols=1, min=2, max=2)) + sum(rand(rows=2, cols=2, pdf="normal", seed=i)^3) }""",
    "recursion": """f = function(Int k, Double x) return (Int y, Double z) {
        if (k < 2) { y = k; z = x } else { [y, z] = f(k - 1, x / 2); [u, v] = f(k - 2, z + 1); y += u; z += v } }
        [a, b] = f(12, 1)""",
    "recursion in a loop": """even = function(Int k) return (Boolean y) { if (k == 0) y = TRUE else y = odd(k - 1) }
        odd = function(Int k) return (Boolean y) { if (k == 0) y = FALSE else y = even(k - 1) }
        a = 0; b = 0; for (i in 1:9) { b = even(i); a = a + b * i }""",
    "recursion with copies": """f = function(Matrix[Double] A, Int k) return (Matrix[Double] B, Double s) { B = A; s = 0
        for (i in 1:2) if (k > 0) { A[k,i] = k; [C, t] = f(A, k - 1); B = B + C / 3; s = s + t + sum(A) } }
        [a, b] = f(X, 4)""",
    "recursion on windows": """f = function(Matrix[Double] A) return (Double y) { k = nrow(A) %/% 2
        if (nrow(A) <= 100) y = max(A) + as.scalar(A[k,2]) else y = f(A[1:k,]) + f(A[k + 1:nrow(A),]) }
        a = f(L); b = 0""",
    "recursion in place": """sort = function(Matrix[Double] A, Int low, Int high) return (Matrix[Double] A) {
        if (low < high) { pivot = as.scalar(A[high,1]); k = low
            for (j in low:high) if (as.scalar(A[j,1]) <= pivot) { t = A[k,1]; A[k,1] = A[j,1]; A[j,1] = t; k += 1 }
            A = sort(A, low, k - 2); A = sort(A, k, high) } }
        a = sort(L, 1, 500); b = L""",
}
FAILURES = {
    "a = X; for (i in 1:30) a[i,1] = i": "[21, 1]",
    "a = 0; for (i in 3:0) a = a + as.scalar(L[i,1])": "[0, 1]",
    "a = 3; for (i in 1:9) a = a * a": "overflow",
    "a = 0; for (i in 3:0) a = a + 7 %/% i": "division by zero",
    "a = 0; for (i in 1:9) { a = a + i; if (a > 9) stop('at ' + i) }": "at 4",
    "a = 0; for (i in 2:0) for (j in seq(1, 4, i)) a += j": "step",
    "a = 0; for (i in 3:0) a = a + sum(L[2:i,])": "[2:1, 1:9]",
    "a = X; for (i in 3:5) a[1:i,1] = L[1:3,1]": "cannot put",
    "a = 0; for (i in 298:302) a = a + as.scalar(S[1,i])": "[1, 301]",
    "f = function(Int k) return (Int y) { y = f(k - 1 + 0 %/% k) }; a = 0; for (i in 1:2) a += f(9)": "by zero",
    "f = function(Int k) return (Int y) { y = f(k + 1) }; a = f(1)": "too deep",
    "a = X[1:2,1:2]; for (i in 2:0) a = inv(a * i)": "singular",
}


@pytest.fixture
def inputs():
    random = np.random.default_rng(1)
    sparse = sp.random_array((400, 300), density=0.05, format="csr", rng=random)
    return {"X": random.normal(size=(20, 9)), "L": random.normal(size=(9, 40_000)).T, "S": sparse}


@pytest.fixture
def entries(monkeypatch):
    """Compiles every loop at once, and lists those that run."""
    loops, run = [], CompiledLoop.run
    monkeypatch.setattr(JitPolicy, "mode", "always")
    monkeypatch.setattr(CompiledLoop, "run", lambda *arguments: loops.append(arguments[0]) or run(*arguments))
    return loops


@pytest.mark.parametrize("name", LOOPS)
def test_results(name, inputs, entries, capsys):
    before = {key: value.copy() for key, value in inputs.items()}
    want, text = dmlrun.run(LOOPS[name], inputs, ["a", "b"], optimise=False), capsys.readouterr().out
    assert not entries
    assert_same(dmlrun.run(LOOPS[name], inputs, ["a", "b"]), want)
    assert capsys.readouterr().out == text
    assert len(entries) == 1
    assert_same(inputs, before, tolerance=0)


@pytest.mark.parametrize(
    "value",
    [
        "min(corner + (i == j), min(up, left) + 1)",
        "max(left - 1, up - 1, corner + ifelse(i > j, 2, -1), 0)",
        "own + min(up, left, corner)",
        "max(corner, max(left, up) - 0)",
    ],
)
def test_a_recurrence_takes_its_last_cell_last_and_keeps_every_bit(value, entries):
    cells = np.random.default_rng(2).choice([0.0, -0.0, 0.0, -0.0, 1.0, -1.0, 0.1], size=(400, 8))
    cells[1::6, 0], cells[3::14, 0], cells[::10, 4], cells[::8, 2] = np.nan, -np.inf, np.nan, np.inf
    script = f"""a = X; for (i in seq(2, nrow(a), 2)) for (j in 2:ncol(a)) {{
        up = as.scalar(a[i-1,j]); left = as.scalar(a[i,j-1]); corner = as.scalar(a[i-1,j-1]); own = as.scalar(a[i,j])
        a[i,j] = {value} }}"""
    want, got = (dmlrun.run(script, {"X": cells}, ["a"], optimise=optimise)["a"] for optimise in (False, True))
    np.testing.assert_array_equal(got, want)
    np.testing.assert_array_equal(np.signbit(got[got == 0]), np.signbit(want[want == 0]))
    assert "keep_apart" in names_in(entries[0].translation.function())  # the branch for NaN


@pytest.mark.parametrize("script", FAILURES)
def test_errors(script, inputs, entries):
    errors = []
    for optimise in (False, True):
        with pytest.raises(dmlrun.DMLError) as caught:
            dmlrun.run(script, inputs, ["a"], optimise=optimise)
        errors.append(caught.value)
    assert entries
    assert errors[0].message == errors[1].message
    assert FAILURES[script] in errors[1].message


def test_deep_nesting_through_a_call_stays_in_python(entries):
    inner, outer = ("if (i > 0) {" * 35 + line + "}" * 35 for line in ("y = i", "s = s + f(i)"))
    script = f"f = function(Int i) return (Int y) {{ y = 0; {inner} }}; s = 0; for (i in 1:3) {outer}"
    assert dmlrun.run(script, outputs=["s"]) == {"s": 6}


def test_a_hot_loop_moves_over_by_itself(monkeypatch):
    run, loops = CompiledLoop.run, []
    monkeypatch.setattr(CompiledLoop, "run", lambda *arguments: loops.append(1) or run(*arguments))
    assert dmlrun.run("s = 0; for (i in 1:100) s = s + i", outputs=["s"]) == {"s": 5050}
    assert not loops
    assert dmlrun.run("s = 0; for (i in 1:2e7) s = s + i", outputs=["s"]) == {"s": 200_000_010_000_000}
    assert loops


def test_ctrl_c_stops_an_endless_loop(entries):
    timer = threading.Timer(1.0, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        dmlrun.run("x = 1; while (x > 0) x = x %% 7 + 1")
    timer.join()


def test_recursion_that_is_too_deep_for_machine_code_goes_on_in_python(entries):
    script = "f = function(Int k) return (Int y) { y = 0; if (k > 0) y = f(k - 1) + 2 }; a = f(3000)"
    assert dmlrun.run(script, outputs=["a"]) == {"a": 6000}
    assert 0 < len(entries) < 30


def test_a_seeded_run_draws_what_python_would(entries):
    script = """a = matrix(0, 2, 3); c = matrix(0, 3, 1); for (i in 1:5) { parfor (j in 1:3) c[j,1] = i
        a = a + rand(rows=2, cols=3, min=3, max=i) * rand(rows=2, cols=3, pdf="normal") }; b = rand(rows=2, cols=2)"""
    want = dmlrun.run(script, outputs=["a", "b"], seed=4, optimise=False)
    assert_same(dmlrun.run(script, outputs=["a", "b"], seed=4), want)
    assert len(entries) == 1


def test_a_run_with_no_seed_draws_afresh(entries):
    program = dmlrun.compile("a = matrix(0, 4000, 2); for (i in 1:4000) a[i,] = rand(rows=1, cols=2)", outputs=["a"])
    draws = np.hstack([program.run({})["a"] for _ in range(2)])
    assert len(entries) == 2
    assert len(np.unique(draws)) == draws.size
    assert abs(draws.mean() - 0.5) < 0.03
    assert abs(np.cov(np.hstack([draws[1:], draws[:-1]]).T) * 12 - np.eye(8)).max() < 0.15


@pytest.mark.parametrize("body", ["B = A; if (i > 0) B[i,1] = 7", "B = A; while (i > 9) i = i - 1"])
def test_a_function_leaves_the_large_matrix_that_it_was_lent(body, inputs, entries):
    script = f"""f = function(Matrix[Double] A, Int i) return (Matrix[Double] B) {{ {body} }}
        a = L * 1; for (i in 1:3) {{ b = f(a, i); a[i,2] = 0 }}"""
    assert_same(dmlrun.run(script, inputs, ["a", "b"]), dmlrun.run(script, inputs, ["a", "b"], optimise=False))


def test_a_loop_over_cells_needs_two_variants_for_all_sizes(entries):
    program = dmlrun.compile("s = 0; for (i in 1:nrow(X)) s = s + as.scalar(X[i,1])", ["X"], ["s"])
    for rows in range(2, 9):
        assert program.run({"X": np.ones((rows, 1))}) == {"s": rows}
    assert len(set(entries)) == 2


def test_a_sample_with_no_seed_is_uniform(entries):
    script = "a = matrix(0, 6, 1); for (i in 1:6000) { k = as.scalar(sample(6, 1)); a[k,1] = a[k,1] + 1 }"
    assert abs(dmlrun.run(script, outputs=["a"])["a"] - 1000).max() < 200
    assert len(entries) == 1


def test_a_loop_and_its_function_compile_once_and_a_second_run_starts_in_machine_code(monkeypatch):
    run, starts = CompiledLoop.run, []
    monkeypatch.setattr(CompiledLoop, "run", lambda *arguments: starts.append(arguments[3].start) or run(*arguments))
    script = """f = function(Int n) return (Int s) { s = 0; while (n > 0) { s += n %% 10; n = n %/% 10 } }
        a = 0; for (i in 1:200000) a = a + f(i) / 2"""
    program = dmlrun.compile(script, outputs=["a"])
    assert program.run({}) == program.run({}) == {"a": 2300001.0}
    assert 1 < starts[0] < 2000
    assert starts[1:] == [1]


SHARED = {
    "a = 0; b = 0; for (i in 1:n) { k = i %% 7; if (k > 2) { a = a + k; c = i }; b = max(b, i %% 97 / 2) }": True,
    "a = L; b = X; c = 0; for (i in 1:20) for (j in 1:9) { a[i+1,j] = as.scalar(a[i+1,1]) + j; b[i,j] = -i }": True,
    "a = X; b = 0; c = 0; parfor (j in 1:9) a[,j] = a[,j] * j": True,
    "a = 0; b = 0; c = 0; for (i in 1:n) a = a + i * 123456789012347": True,
    "a = L; b = 0; c = 0; for (i in 1:n) { a[i,1] = i; b = b + 1 }": True,
    "a = L; b = 0; c = 0; for (i in 1:n) { a[i,1] = i; b = b + i }": False,
    "a = 9; b = TRUE; c = 0; for (i in 1:n) { a = min(a, i + 0.5); if (i > n) b = max(b, i) }": True,
    "a = 0; b = 0; c = 0; for (i in 1:n) a = a + 1 / i": False,
    "a = 0; b = 0; c = 0; for (i in 1:n) { a = a + i; b = max(b, a %% 9) }": False,
    "a = 0; b = 0; c = 0; for (i in 1:n) { a = a + i; a = min(a, 900) }": False,
    "a = 0; b = 0; c = 0; for (i in 1:n) if (a < 99) a = a + i": False,
    "a = L; b = 0; c = 0; for (i in 1:n) a[i+1,1] = as.scalar(a[i,1]) + 1": False,
    "a = L; b = 0; c = 0; for (i in 1:9) { a[i,1] = i; a[1,i] = -i }": False,
    "a = X; b = 0; c = 0; for (i in 1:20) a[i,1] = sum(a)": False,
    "a = X; b = X; c = 0; for (i in 1:20) { a[i,1] = i; b = a }": False,
    "a = L; b = 0; c = 0; for (i in 1:n) { i = 1; a[i,1] = as.scalar(a[i,1]) + 1 }": False,
    "a = 0; b = 0; c = 0; for (i in 1:n) if (i %% 50 == 0) print(i)": False,
}


@pytest.fixture
def many_parts(monkeypatch):
    monkeypatch.setattr("dmlrun.execution.loops.sharing._LEAST_PART", 1e-12)
    monkeypatch.setattr("dmlrun_runtime.core.parallel.available", lambda: 3)
    with sharing_small_work():
        yield


@pytest.mark.parametrize("script", SHARED)
def test_independent_iterations_share_the_threads(script, inputs, entries, many_parts):
    inputs["n"] = 200
    want = dmlrun.run(script, inputs, ["a", "b", "c"], optimise=False)
    assert_same(dmlrun.run(script, inputs, ["a", "b", "c"]), want, tolerance=0)
    assert bool(entries[0].sharing) == SHARED[script]


@pytest.mark.parametrize(
    ("option", "mode", "most"), [(", par=1", "auto", 1), (", par=2", "auto", 2), ("", "serial", 1)]
)
def test_a_compiled_parfor_keeps_to_its_workers(option, mode, most, inputs, entries, many_parts, monkeypatch):
    shares, map_ranges = [1], parallel.map_ranges
    monkeypatch.setattr(parallel, "map_ranges", lambda *given: shares.append(given[1]) or map_ranges(*given))
    monkeypatch.setattr(ParforPolicy, "mode", mode)
    found = dmlrun.run(f"a = matrix(0, 500, 1); parfor (i in 1:500{option}) a[i,1] = i", {}, ["a"])
    assert entries[0].sharing
    assert (found["a"].sum(), max(shares)) == (125250, most)


def test_shared_iterations_fail_as_the_first_would_though_a_later_one_never_ends(inputs, entries, many_parts):
    script = "a = 0; for (i in 1:40) { k = 1; while (i > 30 & k > 0) k = k %% 5 + 1; a = max(a, as.scalar(X[i,k])) }"
    with pytest.raises(dmlrun.DMLError, match=r"\[21, 1\]"):
        dmlrun.run(script, inputs, ["a"])
    assert entries[0].sharing
