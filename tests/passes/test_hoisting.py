"""Invariant work is done once, and a loop still prints and fails as it is written."""

import numpy as np
import pytest

import dmlrun
from dmlrun.execution.loops.compiled import CompiledLoop
from dmlrun_runtime.jit.loop import JitPolicy
from tests.differential.comparing import outcome
from tests.support import assert_same

INPUTS = {"X": np.random.default_rng(1).normal(size=(20, 9)), "a": 0.0, "n": 3}


HOISTED = {
    "for (i in 1:3) a = a + sum(exp(X)) * i": True,
    "i = 0; while (i < n) { i += 1; Y = log(abs(X)); Y[i,1] = i; a = a + sum(Y) + sum(solve(t(X) %*% X, t(X))) }": True,
    "i = 3; while (i < n) { i += 1; a = a + sum(X %*% X) }": True,  # it would fail, but the loop never runs
    "for (i in seq(4, n, 1)) a = a + sum(X %*% X)": True,
    "for (i in 1:3) { Y = exp(X); print(i); Z = cumsum(Y); print(i); Y[i,1] = i; a = a + sum(Y * Z) }": True,
    "for (k in 1:3) for (i in 1:3) { if (i > 2) print(i); a = a + sum(exp(X / k)) * i }": True,
    "for (i in 1:3) if (i > n) a = a + sum(X %*% X)": False,
    "for (i in 1:3) { a = a + sum(exp(X)); X = X / 2 }": False,
    "for (i in 1:3) a = a + sum(X * 2 * i)": False,
}


@pytest.mark.parametrize("loop", HOISTED)
def test_invariant_work_leaves_the_loop(loop):
    program = dmlrun.compile(loop, INPUTS, ["a"])
    assert_same(program.run(INPUTS), dmlrun.run(loop, INPUTS, ["a"], optimise=False))
    assert ("hoist_from_loop" in program.explain()) == HOISTED[loop]


@pytest.mark.parametrize("native", ["never", "always"])
@pytest.mark.parametrize(
    ("loop", "output"),
    [
        ("for (i in 1:3) { print(i); print(sum(X %*% X)) }", "1\nFAILED cannot multiply"),
        ("parfor (i in 1:3) { print(i); print(sum(X %*% X)) }", "1\nFAILED cannot multiply"),
        ("for (i in 1:3) { print(sum(X)); Y = X %*% X; print(i); print(sum(Y)) }", "6.0\nFAILED cannot multiply"),
        ("i = 0; while (i < 3) { print(i); if (n > 0) i += 1; print(sum(inv(X))) }", "0\nFAILED"),
        ("for (i in 1:3) { assert(n < 0); print(sum(X %*% X)) }", "FAILED assert"),
        ("for (i in 1:3) { if (n > 0) stop('not square'); print(sum(X %*% X)) }", "FAILED not square"),
        ("for (i in 1:(n * NaN)) print(sum(X %*% X)); print('end')", "end\n"),
        ("while (n < 0) { a = sum(exp(X)); print(a); print(sum(rev(X))); n += 1 }; print('end')", "end\n"),
        ("for (i in 1:Inf) print(sum(X %*% X)); print('end')", "end\n"),
    ],
)
def test_what_comes_before_a_failure_happens(loop, output, native):
    script = f"X = matrix(1, 2, 3); n = sum(X); while (FALSE) {{}}; {loop}"
    assert "hoist_from_loop" in dmlrun.compile(script).explain()
    printed, _ = outcome(script, native=native)
    assert printed.startswith(output)
    assert printed == outcome(script, optimise=False)[0]


@pytest.mark.parametrize("around", ["", "for (k in 1:2)"])
def test_a_loop_whose_first_iteration_does_more_is_still_compiled(around, monkeypatch):
    runs, run = [], CompiledLoop.run
    monkeypatch.setattr(JitPolicy, "mode", "always")
    monkeypatch.setattr(CompiledLoop, "run", lambda *arguments: runs.append(1) or run(*arguments))
    script = f"{around} for (i in 1:(n * 2.0)) a = a + sum(exp(X) * i) + sum(cumsum(X))"
    assert_same(dmlrun.run(script, INPUTS, ["a"]), dmlrun.run(script, INPUTS, ["a"], optimise=False))
    assert len(runs) == 1


@pytest.mark.parametrize("before", ["", "print(i);"])
def test_what_a_rewrite_has_replaced_is_not_hoisted(before):
    script = f"for (i in 1:3) {{ {before} W = W * (U %*% t(V)) }}"
    plan = dmlrun.compile(script, ["W", "U", "V"], ["W"]).explain()
    assert "wdivmm" in plan
    assert "ba+*" not in plan
