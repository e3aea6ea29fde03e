"""Random programs full of views, lists, calls and updates give the answers that copying at every update would."""

from random import Random

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.parfor import scheduler
from tests.support import ON_SPARK, assert_same

FUNCTIONS = """
put = function(Matrix[Double] M, Double v) return (Matrix[Double] M) { if (v > 0) M[1,2] = v }
pair = function(Matrix[Double] M, Matrix[Double] N) return (Matrix[Double] P, Matrix[Double] Q) {
  if (nrow(M) > 0) N[2,1] = sum(M) %% 7
  P = t(M); Q = N
  if (as.scalar(M[1,1]) %% 2 == 0) Q = P
}
deep = function(Matrix[Double] M, Integer n) return (Matrix[Double] R) {
  R = M
  if (n > 0) { R[n,n] = n + 4; R = deep(R, n - 1); R[1,3] = as.scalar(M[n,n]) }
}
keep = function(Matrix[Double] M) return (List[Unknown] K, Matrix[Double] R) {
  while (FALSE) {}; K = list(M, t(M)); R = M
}
mark = function(Frame[Unknown] T, Double v) return (Frame[Unknown] T) { if (v > 0) T[2,1] = v }
"""
STATEMENTS = [
    "{a}[{i},{j}] = {v}", "{a}[{i},{j}] = {v}", "{a}[{i},] = {b}[{j},] + 1", "{a}[1:2,] = {b}[2:3,]", "{a} = {b}",
    "{a} = t({b})", "{a} = rev({b})", "{a} = matrix({b}, 3, 3)", "{a} = {b}[1:3,]", "{a} = {b} + 1", "{a} = cbind({b})",
    "{a} = replace(target={b}, pattern=1, replacement=1)", "{a} = matrix({v}, 3, 3)",
    "{a} = t({b} * 2); {c} = {a} + 0.5",
    "r = {a}[{i},]", "r = t({a}[,{i}])", "r[1,{i}] = {v}", "{a}[{i},] = r", "L = list({a}, {b})", "L[2] = {a}",
    "L = append(L[1], {a})", "{a} = as.matrix(L[{k}])", "{a} = put({b}, {v})", "{a} = put({a}, {v})",
    "[{a}, {d}] = pair({b}, {c})", "{a} = deep({b}, 2)", "[L, {a}] = keep({b})", "{a} = eval('put', list({b}, 0))",
    "F = as.frame({a})", "F = G", "G = F[,1:3]", "F[{i},{j}] = {v}", "G[{i},{j}] = {v}", "F[,{i}] = G[,{j}]",
    "F = mark(G, {v})", "G = mark(G, {v})", "{a} = as.matrix(F)", "r = t(as.matrix(G[,{i}]))", "while (FALSE) {{}}",
    "L = list(F, {a}); F[1,1] = {v}; G = as.frame(L[1]); L[1] = {b}", "L = list(list({a}), {b}); L[1] = {c}",
    "parfor (p in 1:3) {{ {a}[p,] = {d}[p,] + p }}",
]  # fmt: skip
OUTPUTS = [*"ABCrLFG"]


def statements(random, depth=0):
    for _ in range(random.randint(2, 5) if depth else 14):
        if depth < 2 and random.random() < 0.2:
            inner, other = (" ".join(statements(random, depth + 1)) for _ in range(2))
            branch = f"if (sum({random.choice('ABC')}) %% 2 < 1) {{ {inner} }} else {{ {other} }}"
            yield random.choice([branch, f"for (n{depth} in 1:3) {{ {inner} }}"])
        else:
            (a, d), (b, c) = random.sample("ABC", 2), random.choices("ABC", k=2)
            numbers = {"i": random.randint(1, 3), "j": random.randint(1, 3), "k": random.randint(1, 2)}
            yield random.choice(STATEMENTS).format(a=a, b=b, c=c, d=d, v=random.randint(0, 99), **numbers) + ";"


def inputs():
    x = np.arange(9.0).reshape(3, 3)
    return {"A": x, "L": [x + 1, x + 2], "F": pd.DataFrame(x + 3, columns=["C1", "C2", "C3"])}


def check(seed, monkeypatch, **places):
    random = Random(seed)
    script = f"{FUNCTIONS} B = A * 2; C = B + 1; r = C[1,] + 1; G = F; " + "\n".join(statements(random))
    outputs = random.sample(OUTPUTS, random.randint(2, 7))  # the others may be given up sooner
    monkeypatch.setattr(scheduler.ParforPolicy, "mode", random.choice(["serial", "threads"]))
    monkeypatch.setattr("dmlrun_runtime.jit.loop.JitPolicy.mode", "always" if seed % 5 == 0 else "never")
    got = dmlrun.run(script, given := inputs(), outputs, optimise=seed % 3 > 0, **places)
    assert_same(given, inputs(), tolerance=0)
    monkeypatch.setattr(Flags, "sole", lambda *_: "False")
    assert_same(got, dmlrun.run(script, inputs(), outputs), tolerance=0)


@pytest.mark.parametrize("seed", range(150))
def test_a_random_program(seed, monkeypatch):
    check(seed, monkeypatch)


@ON_SPARK
@pytest.mark.parametrize("seed", range(1, 4))
def test_on_spark(seed, monkeypatch):
    check(seed, monkeypatch, exec="spark")


@ON_SPARK
def test_what_spark_has_yet_to_read_does_not_change():
    script = """
    X = lower.tri(target=A, values=TRUE); X = as.matrix(as.frame(X)); X[1,1] = 1
    Y = X * 2; while (FALSE) {}; X[2,2] = 50
    """
    assert_same(
        dmlrun.run(script, {"A": np.ones((3, 3))}, ["Y", "X"], exec="spark")["Y"],
        np.tril(np.full((3, 3), 2.0), -1) + np.diag([2.0, 0, 0]),
    )
