"""The limits that docs/limits.md states. Work is counted and never timed."""

import sys
import tracemalloc

import pytest

import dmlrun
from dmlrun_runtime.core.errors import LimitError
from tests.limits.long_scripts import LONG_SCRIPTS
from tests.support import printed


def work(script):
    """The calls and the lines of Python that compiling, linking and running take."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        dmlrun.run(script, outputs=["x"])
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("script", LONG_SCRIPTS.values(), ids=LONG_SCRIPTS)
def test_each_further_line_costs_the_same(script):
    work(script(60))  # fills the caches
    short, middle, long = (work(script(lines)) for lines in (120, 360, 600))
    assert long - middle < 1.03 * (middle - short)


def test_an_else_if_chain_has_no_limit_of_its_own():
    assert dmlrun.run(LONG_SCRIPTS["else_ifs"](9000), outputs=["x"]) == {"x": 7}


RECURSIONS = {
    "direct": "f = function(Integer n) return (Double r) { r = 0; if (n != 0) r = f(n - 1) + 1 }",
    "mutual": """f = function(Integer n) return (Double r) { r = 0; if (n != 0) r = g(n - 1) + 1 }
        g = function(Integer n) return (Double r) { r = f(n) }""",
    "eval": "f = function(Integer n) return (Double r) { r = 0; if (n != 0) r = as.scalar(eval('f', n - 1)) + 1 }",
    "evalList": """f = function(Integer n) return (Double r) {
        r = 0; if (n != 0) { all = evalList('f', list(n - 1)); r = as.scalar(all[1]) + 1 } }""",
    "in_a_loop": "f = function(Integer n) return (Double r) { r = 0; if (n != 0) for (i in 1:1) r = f(n - 1) + 1 }",
    "in_a_parfor": """f = function(Integer n) return (Double r) {
        R = matrix(0, 1, 1); if (n != 0) parfor (i in 1:1) R[i,1] = f(n - 1) + 1; r = sum(R) }""",
}


@pytest.mark.parametrize("functions", RECURSIONS.values(), ids=RECURSIONS)
def test_recursion_reaches_ten_thousand(functions):
    assert printed(f"{functions}\nprint(f(10000))") == "10000.0"


@pytest.mark.parametrize("functions", RECURSIONS.values(), ids=RECURSIONS)
def test_runaway_recursion_is_refused_in_a_few_lines(functions):
    before = sys.getrecursionlimit()
    with pytest.raises(LimitError, match="calls nest too deep") as caught:
        dmlrun.run(f"{functions}\nprint(f(-1))")
    assert len(str(caught.value).splitlines()) < 40
    assert sys.getrecursionlimit() == before


NESTINGS = {  # each with the depth that still runs
    "brackets": (lambda n: f"x = {'(' * n}1{')' * n}", 199),
    "signs": (lambda n: f"y = 1; while (FALSE) y = 2; x = {'- ' * n}y", 199),
    "calls": (lambda n: f"x = sum({'abs(' * n}matrix(1, 1, 1){')' * n})", 197),
    "powers": (lambda n: f"x = {'1 ^ ' * n}1", 199),
    "indexes": (lambda n: f"M = matrix(1, 1, 1); x = {'M[' * n}1{']' * n}", 199),
    "sums": (lambda n: f"y = 1; while (FALSE) y = 2; x = {'y + ' * n}1", 10_000),
    "ifs": (lambda n: f"x = 1; while (FALSE) x = 2; {'if (x > 5) x = 1 else if (x > 0) {' * n} x = 2 {'}' * n}", 40),
    "loops": (lambda n: f"x = 1; {'for (i in 1:1) {' * n} x = x + sum(matrix(1, 2, 2) * 2) {'}' * n}", 18),
    "parfors": (lambda n: f"x = 1; {'parfor (i in 1:1) {' * n} y = 2 {'}' * n}", 9),
}


@pytest.mark.parametrize(("script", "deepest"), NESTINGS.values(), ids=NESTINGS)
def test_nesting_runs_up_to_its_limit(script, deepest):
    assert "x" in dmlrun.run(script(deepest), outputs=["x"])
    for depth in (deepest + 1, 20_000):
        with pytest.raises(LimitError):
            dmlrun.compile(script(depth))


TOO_LARGE = [
    "matrix(1, 1e7, 1e7)",
    "matrix(1, 1e10, 1)",
    "rand(rows=1e7, cols=1e7)",
    "rand(rows=1e8, cols=1e8, sparsity=0.1)",
    "seq(1, 1e15)",
    "sample(1e15, 1e14)",
    "v %*% t(v)",
    "outer(v, t(v), '+')",
    "S + 1",
    "exp(S)",
    "S == 0",
    "cumsum(S + 1)",
    "inv(S)",
    "lower.tri(target=S)",
    "replace(target=S, pattern=0, replacement=1)",
    "ifelse(S, 1, 2)",
    "S + v",
    "as.frame(S)",
    "frame(1, rows=1e9, cols=1e6)",
]


@pytest.mark.parametrize("expression", TOO_LARGE)
def test_a_matrix_that_cannot_fit_is_refused_before_it_is_allocated(expression):
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="memory"):
            dmlrun.run(f"v = matrix(1, 2e6, 1); S = diag(v); x = {expression}", outputs=["x"])
        assert tracemalloc.get_traced_memory()[1] < 2**30
    finally:
        tracemalloc.stop()
