"""Each idiom of the spec gives what its pattern gives as written, errors included, and builds less."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

import dmlrun
from dmlrun.passes.idioms import IdiomCall
from dmlrun_runtime.core import buffers
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.state.placement import Places
from dmlrun_runtime.state.session import Session
from tests.support import SPEC, assert_same, dense

random = np.random.default_rng(1)
ROWS = 5000
DATA = {
    "A": random.uniform(-1, 1, (260, 260)) + 30 * np.eye(260),
    "v": random.uniform(-1, 1, (260, 1)),
    "T": random.uniform(-1, 1, (20_000, 8)),
    "y": random.uniform(-1, 1, (20_000, 1)),
    "w": random.uniform(-1, 1, (9, 2)),
    "K": random.integers(-3, 300, (ROWS, 3)).astype(float),
    "g": random.integers(1, 100, (ROWS, 1)).astype(float),
}
TOP = "o = order(target=K, by={}, decreasing={}, index.return={}); r = {}"
SCRIPTS = [
    ("lower_triangular_system", "r = solve(lower.tri(target=A, diag=TRUE, values=TRUE), v)"),
    ("upper_triangular_system", "r = solve(upper.tri(target=t(A), diag=TRUE, values=TRUE), A[, 2:4])"),
    ("product_of_inverse", "r = inv(A) %*% v"),
    ("eigenvalues_alone", "[r, V] = eigen(A[1:70, 1:70] + t(A[1:70, 1:70]))"),
    ("eigenvalues_alone", "[r, V] = eigen(A[1:30, 1:30])"),
    ("singular_values_alone", "[U, r, V] = svd(t(T))"),
    ("svd_without_u", "[U, S, V] = svd(T); r = V %*% S"),
    ("qr_without_vectors", "[H, r] = qr(T)"),
    ("qr_without_vectors", "[H, r] = qr(A)"),
    ("rows_of_order", TOP.format(2, "TRUE", "FALSE", "o[1:10, ]")),
    ("rows_of_order", TOP.format(1, "FALSE", "TRUE", "o[3:300, ]")),
    ("rows_of_order", TOP.format('matrix("3 1", 2, 1)', "FALSE", "FALSE", "o[2400:2600, 2:3]")),
    ("rows_of_order", TOP.format(3, "TRUE", "TRUE", "o[(nrow(K) - 5):nrow(K), 1]")),
    ("cell_of_order", TOP.format(1, "TRUE", "FALSE", "as.scalar(o[77, 2])")),
    ("one_hot_table", "r = table(seq(1, nrow(g)), g)"),
    ("one_hot_table", "r = table(seq(1, nrow(g)), g %% 4 + 1.5, K[, 1], nrow(g), 6)"),
    ("sums_by_table", "r = table(g, seq(1, nrow(g))) %*% K"),
    ("diagonal_of_product", "r = diag(A %*% (A + 1))"),
    ("diagonal_of_product", "r = diag(A[, 1:9] %*% (w %*% t(w)) %*% t(A[, 1:9]))"),
    ("diagonal_of_product", "r = v + diag(A %*% A)"),
    ("range_of_plain_product", "P = A %*% A; r = P[2:5, ]"),
    ("range_of_plain_product", "P = A %*% A; r = P[, 7]"),
    ("range_of_product_of_transpose", "P = t(A) %*% (A + 1); r = P[2:5, 3:4]"),
    ("product_of_cbind", "r = cbind(T, matrix(1, nrow(T), 1)) %*% w"),
    ("product_of_cbind", "r = t(cbind(y, T)) %*% y"),
    ("gram_matrix_of_cbind", "X = cbind(T, y); r = t(X) %*% X"),
    ("plus_diagonal", "r = A + diag(v)"),
    ("diagonal_plus", "r = diag(v) + t(A)"),
    ("minus_diagonal", "r = A - diag(v)"),
    ("diagonal_minus", "r = diag(rowSums(A)) - A"),
]


@pytest.fixture(autouse=True)
def taken(monkeypatch):
    """Counts the calls in which a kernel gave the result."""
    counts, call = Counter(), IdiomCall.__call__

    def counted(self, *inputs):
        counts[(results := call(self, *inputs)) is not None] += 1
        return results

    monkeypatch.setattr(IdiomCall, "__call__", counted)
    monkeypatch.setattr(JitPolicy, "mode", "always")
    return counts


def outcome(script, inputs, **options):
    try:
        return dense(dmlrun.run(script, inputs, ["r"], **options)["r"])
    except DMLError as error:
        return error.message, error.place.line


def assert_as_written(script, inputs):
    got, want = outcome(script, inputs), outcome(script, inputs, optimise=False)
    if isinstance(want, tuple):
        assert got == want
    else:
        assert_same(got, want)


def inputs_of(script):
    words = set(script.translate(dict.fromkeys(map(ord, "()[],=;"), " ")).split())
    return {name: x for name, x in DATA.items() if name in words}


def test_every_idiom_has_a_script():
    assert {name for name, _ in SCRIPTS} == {idiom.name for idiom in SPEC.idioms}


@pytest.mark.parametrize(("name", "script"), SCRIPTS)
def test_an_idiom_keeps_the_answer(name, script, taken):
    inputs = inputs_of(script)
    assert f"# idiom {name}," in dmlrun.compile(script, [*inputs], ["r"]).explain()
    assert_as_written(script, inputs)
    assert taken == {True: 1}


def spoilt(x, how):
    x = x.copy(order="F" if how == "by column" else "C")
    if how in ("nan", "inf"):
        x.flat[random.integers(x.size, size=3)] = float(how)
    elif how == "zeros":
        x[random.random(x.shape) < 0.7] = 0.0
    return {"short": x[1:], "empty": x[:0], "sparse": csr_array(x) if how == "sparse" else x}.get(how, x)


@pytest.mark.parametrize("script", [script for _, script in SCRIPTS])
def test_odd_inputs_give_the_same_answer_or_error(script):
    inputs = inputs_of(script)
    for name, x in inputs.items():
        for how in ("nan", "inf", "zeros", "short", "empty", "sparse", "by column"):
            if not (how == "zeros" and "inv(" in script):  # that inverse would be mostly rounding
                assert_as_written(script, inputs | {name: spoilt(x, how)})


@pytest.mark.parametrize("decreasing", ["TRUE", "FALSE"])
@pytest.mark.parametrize("keys", [np.zeros(ROWS), np.arange(ROWS) % 17, np.where(np.arange(ROWS) % 3, np.nan, 1.0)])
def test_ties_and_periods_keep_their_order(keys, decreasing):
    for rows in ("1:9", "1660:1670", "4990:5000", "4990:5001", "9:1"):
        assert_as_written(TOP.format(1, decreasing, "TRUE", f"o[{rows}, ]"), {"K": keys.reshape(-1, 1) * 1.0})


@pytest.mark.parametrize(
    "script",
    [
        "P = A %*% A; r = P[1, ] + sum(P * P)",
        "P = A %*% A; print(1); r = P[1, ]",
        "P = A %*% A %*% v; r = P[1:3, ]",
        "[d, r] = eigen(A + t(A))",
    ],
)
def test_a_value_that_is_needed_or_is_cheaper_another_way_is_left(script, taken):
    assert_as_written(script, inputs_of(script))
    assert not taken


def test_a_back_end_runs_the_parts():
    call = IdiomCall("dmlrun_runtime.kernels.linalg.eigen:values_alone", {}, {"x": 0})
    with Session().active():
        assert call(np.eye(20)) is not None
    with Session(places=Places(exec="spark")).active():
        assert call(np.eye(20)) is None


def test_the_instructions_that_are_explained_run():
    script = 'A = matrix("2 1 1 2", 2, 2); [d, V] = eigen(A); P = A %*% d; print(sum(P[2, ]))'
    lines = [line.strip() for line in dmlrun.compile(script).explain().splitlines()]
    assert sum(line.startswith("# idiom") for line in lines) == 2
    dmlrun.execute("\n".join(line for line in lines if line.startswith("CP")))


@pytest.mark.parametrize(("iterations", "calls"), [(5, 5), (100, 0)])
def test_only_a_long_loop_hoists_the_copy_that_an_idiom_avoids(iterations, calls, taken):
    script = f"r = 0; for (i in 1:{iterations}) r = r + max(cbind(T, matrix(1, nrow(T), 1)) %*% (w * i))"
    assert_as_written(script, {"T": DATA["T"], "w": DATA["w"]})
    assert taken[True] == calls


def test_leverages_need_no_square_matrix():
    program = dmlrun.compile("r = diag(T %*% inv(t(T) %*% T) %*% t(T))", ["T"], ["r"])
    assert program.run({"T": DATA["T"]})["r"].sum() == pytest.approx(8)
    buffers.release()
    tracemalloc.start()
    try:
        program.run({"T": DATA["T"]})
        assert tracemalloc.get_traced_memory()[1] < 3 * DATA["T"].nbytes
    finally:
        tracemalloc.stop()
