"""A compiled loop leaves the variables, output and errors that the same loop gives in Python."""

import _thread
import threading

import numpy as np
import pytest

import dmlrun
from dmlrun.execution.loops.compiled import CompiledLoop
from dmlrun_runtime.jit.loop import JitPolicy
from tests.support import assert_same

LOOPS = {
    "bounds that are not finite": "a = 0; b = 0; for (i in 0:3) { b += 1; for (j in 1:(6 / i)) a += j\n"
    "for (j in (i / i):2) b += j }",
    "kinds_change": "a = 0; b = TRUE; for (i in 1:9) { if (i == 5) a = a / 2 else a = a + i; b = !b | i %% 4 == 0 }",
    "stays_integer": "a = 1; b = 0; for (i in 9:1) { a = (a * 1103515245 + 12345) %% 2147483648; b = min(b, -i) * 0 }",
    "largest_integer": "a = 0; b = 0; for (i in 1:3) { a = as.integer(i / 0); b = as.integer(-i / 0) }",
    "never_set": "a = 1; b = 2; for (i in seq(1, 7, 3)) { if (i > 9) b = 2.5; a = ifelse(i > 3, a, i) }",
    "while": "a = 27; b = 0; while (a != 1) { if (a %% 2 == 0) a = a %/% 2 else if (a > 0) a = 3 * a + 1; b += 1 }",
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
}
FAILURES = {
    "a = X; for (i in 1:30) a[i,1] = i": "[21, 1]",
    "a = 0; for (i in 3:0) a = a + as.scalar(L[i,1])": "[0, 1]",
    "a = 3; for (i in 1:9) a = a * a": "overflow",
    "a = 0; for (i in 3:0) a = a + 7 %/% i": "division by zero",
    "a = 0; for (i in 1:9) { a = a + i; if (a > 9) stop('at ' + i) }": "at 4",
    "a = X[1:2,1:2]; for (i in 2:0) a = inv(a * i)": "singular",
}


@pytest.fixture
def inputs():
    random = np.random.default_rng(1)
    return {"X": random.normal(size=(20, 9)), "L": random.normal(size=(9, 40_000)).T}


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
