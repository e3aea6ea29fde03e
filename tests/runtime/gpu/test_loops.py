"""A recorded loop leaves what running each of its steps would, wherever it has to stop."""

import gc
from itertools import product

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.runtime.gpu.support import on_double, same_error, same_on_both

RANDOM = np.random.default_rng(1)
SHAPES = {"X": (1100, 6), "y": (1100, 1), "A": (9, 9), "B": (9, 9), "v": (6, 1), "U": (60, 5), "V": (50, 5)}
INPUTS = {name: RANDOM.uniform(0.1, 1, shape) for name, shape in SHAPES.items()}
INPUTS["S"] = scipy.sparse.random_array((60, 50), density=0.1, format="csr", rng=1)
INPUTS["W"] = INPUTS["S"] * 2
FUNCTIONS = """
step = function(Matrix[Double] M, Double rate = 0.5, Integer times = 2) return (Matrix[Double] M, Double size) {
  if (times > 1) M[1,1] = rate
  M = M * rate + 0.1; size = sum(M)
}
"""
# Each sets R and s, which start as a copy of A and as 1.0.
BODIES = {
    "numbers on the device": "q = t(X) %*% (X %*% v) + v; a = s / sum(v * q); v += a * q; s = sqrt(a) + 1 / i; R = v",
    "numbers on the host": "s = s * 0.9 + i; n = i %/% 3; R = R * 0.5 + s / (n + 1)",
    "a number leaves the device": "R = R * 0.5 + s; s = sum(R); if (nrow(R) > 1) s = 2.0 / i",
    "batches": "Z = X[i * 20 - 19:i * 20,]; v = v - 0.01 * t(Z) %*% (Z %*% v - y[i * 20 - 19:i * 20,]); R = t(v)",
    "a stencil": "R[2:8,2:8] = (R[1:7,2:8] + R[3:9,2:8] + B[2:8,2:8]) / 3",
    "a range onto itself": "R = R * 0.9; R[2:9,] = R[1:8,]; R[1,] = R[1,] + 1",
    "moving writes": "R[i %% 9 + 1,] = colSums(R * B) / 9; R[2,i %% 9 + 1] = s; s = as.scalar(R[3,i %% 9 + 1]) / 2",
    "a view outlives a write": "C = R[1:2,]; s = as.scalar(R[1,1]); R[1,1] = i; R[5:6,] = C * 0.5 + s / 4",
    "a copy is written to": "R = B; R[1,i %% 9 + 1] = s; s = mean(R * B)",
    "a swap": "C = R; R = B * 0.5 + 1; B = t(C); s = s + sum(C * 0.1)",
    "two names": "R = exp(-R); B = R; s = sum(B * A)",
    "an inner loop": "for (j in 1:3) { s = s / 2 + mean(R * j); R = R * 0.8 + s / 99 }",
    "a call": "[R, s] = step(R); [B, u] = step(B, 0.25, 1); s = s + u",
    "seeded draws": "R = R / 2 + rand(rows=9, cols=9, seed=i) * rand(rows=9, cols=9, pdf='normal', seed=-7 * i)",
    "fresh draws": "R = R / 2 + rand(rows=9, cols=9, min=-1, max=3); s = s + mean(R * 2)",
    "sparse products": "U = S %*% V / 3 + 0.1; V = t(S) %*% U / 3 + 0.1; R = V",
    "weighted products": "U = U - 0.01 * ((W * (U %*% t(V) - S)) %*% V); R = V;"
    "V = V - 0.01 * t(t(U) %*% (W * (U %*% t(V) - S)))",
    "statistics": "w = solve(t(X * y) %*% X + i, v);"
    "R[1,1:2] = cbind(as.matrix(sum(w)), as.matrix(median(y - X %*% w)))",
    "a reordered product": "v = A[1:6,] %*% B[,1:6] %*% v / 20 + matrix(s, 6, 1); R = v",
}


def loop(body, last=40):
    return f"{FUNCTIONS} R = A; s = 1.0\nfor (i in 1:{last}) {{ {body} }}\nafter = rand(rows=1, cols=1)"


@pytest.mark.parametrize("last", [7, 38], ids=["launched", "as a graph"])
@pytest.mark.parametrize("name", BODIES)
def test_a_body_is_recorded(name, last, ran):
    inputs = {key: x.copy() for key, x in INPUTS.items()}
    same_on_both(loop(BODIES[name], last), inputs, [*"RsABVi", "after"], 1e-9)
    assert (ran.loops, ran.graphs) == (1, last > 30)
    assert all((inputs[key] == INPUTS[key]).all() for key in SHAPES)


@pytest.mark.parametrize(
    "body",
    [
        "R = R * 0.5 + B; if (i %% 15 == 0) print(i + ' ' + round(sum(R)))",
        "if (i < 20) R = R * 0.5 + 1 else R = exp(-R) * B",
        "C = X[i * 28 - 27:min(i * 28, 1100),]; s = s + sum(C * C)",
        "R = R * 0.5 + 1; s = ifelse(i < 9, 1, 0.5); n = s * 2; if (i == 30) print(n)",
    ],
    ids=["a print", "a branch", "a short last batch", "a changing type"],
)
def test_python_runs_the_iterations_that_differ(body, ran, capsys):
    same_on_both(loop(body), INPUTS, ["R", "s", "i"], 1e-9)
    lines = capsys.readouterr().out.splitlines()
    assert ran.loops and lines[: len(lines) // 2] == lines[len(lines) // 2 :]


@pytest.mark.parametrize(
    "body",
    [
        "R = R * 0.5 + B; if (sum(R) > 90) s = s + 1",
        "R = rbind(R, B[1,] * i + 1)",
        "R = cumsum(R * 0.1 + B)",
        "s = s + as.integer(sum(R * i + 1))",
    ],
)
def test_a_body_that_cannot_be_recorded_runs_as_before(body, ran):
    same_on_both(loop(body, 9), INPUTS, ["R", "s"], 1e-9)
    assert not ran.loops


def test_a_recording_follows_the_scalars_of_each_run(ran):
    script = "R = A; for (n in 2:11) { rate = 1 / n; for (i in 1:9) R[1:n %/% 4 + 1,] = R[1:n %/% 4 + 1,] * rate + i }"
    same_on_both(script, INPUTS)
    assert ran.loops >= 9


@pytest.mark.parametrize("name", ["a reordered product", "weighted products"])
def test_a_loop_that_meets_an_infinity_runs_again_as_written(name):
    inputs = INPUTS | {"v": INPUTS["v"] * [[np.inf], *[[1]] * 5], "V": INPUTS["V"] * 1e200}
    same_on_both(loop(BODIES[name], 6), inputs, ["R", "U"])


@pytest.mark.parametrize(
    "body", ["s = s + sum(X[i * 30,] * 2)", "R[i,] = B[1,] * 2 + 1", "R = solve(B * (i != 25), R * 0.001 + 1)"]
)
def test_an_error_comes_in_its_iteration(body):
    same_error(loop(body), INPUTS, ["R", "s"])


OPERANDS = ["A", "S", "sum(A * i)", "i", "'' + i"]  # dense, sparse, on the device, on the host, and text
FORMS = """{0} * {1}; -{0}; ifelse({0}, {1}, 1); nrow({0}); {0}[1,]; {0}[1,{1}]; t({0}) %*% {1}; sum({0});
solve({0}, {1}); cbind({0}, {1}); matrix({0}, 2, 2); median({0}); as.scalar({0}); as.matrix({0});
rand(rows=2, cols=2, seed={0})"""


@pytest.mark.parametrize("form", FORMS.replace("\n", " ").split("; "))
def test_every_recorder_meets_every_kind_of_operand(form):
    for operands in product(OPERANDS, repeat=1 + ("{1}" in form)):
        given = f"a = {operands[0]}; b = {operands[-1]}"
        script = f"for (i in 1:5) {{ {given}; while (FALSE) {{}} R = {form.format(*'ab')} }}"
        try:
            dmlrun.run(script, INPUTS, ["R"], seed=1)
        except dmlrun.DMLError:
            same_error(script, INPUTS)
        else:
            same_on_both(script, INPUTS, tolerance=1e-9)


@pytest.mark.parametrize(
    "script",
    [
        "z = 1; for (i in 1:6) { R = sum(A * i > 99) + z; z = '' + i }",
        "for (i in 1:6) R = 1 / matrix(-0.0 * i, 9, 9) + A",
    ],
    ids=["a number becomes a string", "zeros have no sign"],
)
def test_a_scalar_keeps_its_meaning(script):
    same_on_both(script, INPUTS)


@on_double
def test_a_loop_that_finds_no_room_takes_no_seeds(device, monkeypatch):
    gc.collect()
    monkeypatch.setattr(device, "capacity", device.used + 2**20)  # enough for its steps, but not for its graph
    same_on_both("R = A; for (i in 1:40) R = R %*% A / 9 + rand(rows=9, cols=9)", INPUTS)


@on_double
def test_what_only_another_branch_reads_stays_on_the_host(device, ran):
    same_on_both(loop("if (i > 99) R = X[1:9,] else R = R * 0.5 + 1", 9), INPUTS)
    assert ran.loops and device.uploaded == INPUTS["A"].nbytes


@on_double
def test_iterations_wait_for_nothing(device):
    def counts(last):
        device.launches = device.waits = 0
        dmlrun.run(loop(BODIES["numbers on the device"], last), INPUTS, ["s"], gpu="force")
        return np.array([device.launches, device.waits])

    assert (counts(44) - counts(36)).tolist() == [8, 0]  # four graphs, and their numbers


@on_double
def test_a_long_loop_over_rows_fetches_its_matrix_once(device):
    script = (
        "X = rand(rows=2e4, cols=20, seed=1); R = X[1,]; for (i in 1:2e4) R = R * 0.5 + sum(X[i,] * R) * X[i,] / 99"
    )
    same_on_both(script, gpu=True)
    assert device.downloaded >= 8 * 4e5 and device.waits < 10


def test_a_loop_of_small_steps_stays_on_the_cpu(ran):
    same_on_both(loop("R = R * 0.5 + sum(X[i,] * 2)"), INPUTS | {"X": np.ones((9000, 6))}, gpu=True)
    assert not (ran.loops or ran.gpu)
