"""The weighted operators against NumPy on the whole product, and the rewrites that find them."""

import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

import dmlrun
from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.kernels.weighted import evaluation, sampled
from tests.support import apply, assert_same, dense, value_of

P = "(U %*% t(V))"
EXPRESSIONS = {
    "weighted_product": f"W * {P}",
    "weighted_product_swapped": f"{P} * W",
    "weighted_excess_swapped": f"({P} - X) * W",
    "weighted_residual_swapped": f"((X - {P}) * W) %*% V",
    "weighted_loss_swapped": f"sum((X - {P})^2 * W)",
    "weighted_loss_swapped_negated": f"sum(({P} - X)^2 * W)",
    "loss_of_weighted_product_swapped_negated": f"sum(({P} * W - X)^2)",
    "product_at_nonzeros": f"(X != 0) * {P}",
    "weighted_mult_right": f"(W * {P}) %*% V",
    "masked_product_left": f"t((W > 0) * {P}) %*% U",
    "weighted_mult_minus_left_transposed": f"t(U) %*% ((X != 0) * ({P} - X))",
    "weighted_mult_minus_4_right": f"(W * ({P} - X)) %*% V",
    "weighted_mult_minus_4_left_transposed": f"t(t(U) %*% (W * ({P} - X)))",
    "weighted_residual_left": f"t(W * (X - {P})) %*% U",
    "quotient_right": f"(X / {P}) %*% V",
    "shifted_quotient_left_transposed": f"t(U) %*% (X / ({P} + 0.1))",
    "shift_before_divisor": f"(X / (0.1 + {P})) %*% V",
    "shift_taken_from_divisor": f"t(U) %*% (X / ({P} - 0.01))",
    "weighted_doubled_product": f"W * (2 * {P})",
    "wide_shifted_quotient_right": "(X / (U %*% H + 0.1)) %*% t(H)",
    "wide_shifted_quotient_left": "t(U) %*% (X / (U %*% H + 0.1))",
    "loss_at_nonzeros": f"sum((X != 0) * ({P} - X)^2)",
    "weighted_loss": f"sum(W * (X - {P})^2)",
    "loss_of_weighted_product": f"sum((X - W * {P})^2)",
    "loss_of_product": f"sum((X - {P})^2)",
    "cross_entropy": f"sum(X * log{P})",
    "wide_shifted_cross_entropy": "sum(X * log(U %*% H + 0.1))",
    "weighted_sigmoid_basic": f"X * (1 / (1 + exp(-{P})))",
    "weighted_log_minus_sigmoid": f"X * log(1 / (1 + exp{P}))",
    "weighted_exp": f"X * exp{P}",
    "div_by_squared_product": f"X / {P}^2",
}


@pytest.fixture(params=["whole", "split"])
def splitting(request, monkeypatch, either_tier):
    if request.param == "split":
        monkeypatch.setattr(parallel, "WORK_PER_THREAD", 1)
        monkeypatch.setattr(parallel, "cores", lambda: 3)
        monkeypatch.setattr(evaluation, "BLOCK_CELLS", 1)
        monkeypatch.setattr(evaluation, "SMALL_FACTOR", 0)
        monkeypatch.setattr(sampled, "CHUNK_CELLS", 5)


def operands(rows=14, cols=9, rank=11):
    random = np.random.default_rng(1)
    w, x = (random.uniform(1, 2, (rows, cols)) * (random.random((rows, cols)) < 0.4) for _ in range(2))
    w[:1] = w[-2:] = 0
    u, v = random.uniform(0.1, 0.5, (rows, rank)), random.uniform(0.1, 0.5, (cols, rank))
    return {"W": w, "X": x, "U": np.asfortranarray(u), "V": v, "H": v.T}


def variants():
    given = operands()
    sparse = given | {name: csr_array(given[name]) for name in "WX"}
    yield from (given, sparse, given | {"W": sparse["W"]}, given | {"X": sparse["X"]})
    yield {name: csr_array(x) for name, x in given.items()}
    yield sparse | {"X": sparse["W"] * 3}
    yield sparse | {"W": csr_array((14, 9)), "X": csr_array((14, 9))}
    yield from (operands(rows=0), operands(rank=0))
    yield {name: csr_array(x) if name in "WX" else x for name, x in operands(rank=2).items()}
    yield from (sparse | {name: given[name][3:4]} for name in "WXU")
    yield from (sparse | {name: given[name][:, 3:4]} for name in "WX")
    yield sparse | {"U": np.where(np.arange(14)[:, None] == 0, np.nan, given["U"])}


def variants_with_nan_at_zero_weights():
    given, is_first = operands(), np.arange(14)[:, None] == 0
    sparse = given | {name: csr_array(given[name]) for name in "WX"}
    yield operands(rank=0)
    for stored in (given, sparse):
        yield from (stored | {"U": np.where(is_first, odd, given["U"])} for odd in (np.nan, 0.0, -1.0, 1e3))
        yield stored | {"U": given["U"] - 0.3}
    stored_zero, alike = sparse["W"].copy(), sparse["W"].copy()
    stored_zero.data[0], alike.data[0] = 0.0, np.nan
    yield sparse | {"W": stored_zero, "X": alike}
    for odd in (np.nan, np.inf):
        yield from (sparse | {"X": store(np.where(is_first, odd, given["X"]))} for store in (np.asarray, csr_array))


@pytest.mark.parametrize("rule", EXPRESSIONS)
def test_a_rewrite_keeps_the_answer_or_the_error(rule, splitting):
    script = f"Y = {EXPRESSIONS[rule]}"
    on, off = (dmlrun.compile(script, [*"WXUVH"], ["Y"], optimise=switch) for switch in (True, False))
    assert rule in on.explain()
    assert rule not in off.explain()
    for inputs in variants():
        try:
            want = off.run(inputs)["Y"]
        except dmlrun.DMLError as refusal:
            with pytest.raises(type(refusal)):
                on.run(inputs)
            continue
        if inputs["U"].shape[1] or np.isfinite(dense(want)).all():  # the next test has 0 / 0 and log(0)
            assert_same(on.run(inputs)["Y"], want)


@pytest.mark.parametrize("rule", EXPRESSIONS)
def test_a_zero_weight_hides_no_nan_in_a_script(rule, splitting):
    on, off = (dmlrun.compile(f"Y = {EXPRESSIONS[rule]}", [*"WXUVH"], ["Y"], optimise=each) for each in (True, False))
    for inputs in variants_with_nan_at_zero_weights():
        assert_same(on.run(inputs), off.run(inputs))


@pytest.mark.parametrize("store", [np.asarray, csr_array], ids=["dense", "sparse"])
def test_zero_weights_are_left_out(store, splitting):
    w, x, u, v, _ = operands().values()
    p = u @ v.T
    excess, loss = w * (p - x), (w * (x - p) ** 2).sum()
    x = np.where(w == 0, np.nan, x)
    weights = store(np.where(np.arange(14)[:, None] == 0, 1.0, w))
    weights[[0] * 9, range(9)] = 0.0  # stored zeros
    given = {"x": weights, "u": u, "v": v, "w": x}
    assert_same(apply("wdivmm", **given, kind="MULT_MINUS_4_RIGHT"), excess @ v)
    assert_same(apply("wdivmm", **given, kind="MULT_MINUS_4_LEFT"), excess.T @ u)
    assert_same(apply("wsloss", x=x, u=u, v=v, w=weights, kind="POST"), float(loss))
    u[0] = 0.0
    assert_same(apply("wdivmm", **given, kind="DIV_RIGHT"), (w / p) @ v)
    assert_same(apply("wcemm", **given, kind="BASIC"), float((w * np.log(p)).sum()))


def test_the_loss_of_a_close_fit_does_not_cancel():
    u, v = np.zeros((30, 1)), np.zeros((20, 1))
    u[:3], v[:2] = 1e6 + 1, 1e3 + 1
    x = u @ v.T
    x[9, 9] = 0.5
    assert apply("wsloss", x=csr_array(x), u=u, v=v, w=1, kind="NONE") == 0.25


def test_sparse_weights_never_build_the_product(either_tier):
    random, size = np.random.default_rng(2), 20_000
    x = random_array((size, size), density=1e-5, rng=random, format="csr")
    inputs = {"X": x, "W": x, "U": random.random((size, 2)), "V": random.random((size, 2))}
    inputs["H"] = inputs["V"].T
    tracemalloc.start()
    try:
        for expression in EXPRESSIONS.values():
            dmlrun.run(f"Y = {expression}", inputs, ["Y"])
        assert tracemalloc.get_traced_memory()[1] < size * size / 4
    finally:
        tracemalloc.stop()


def test_a_zero_weight_hides_no_nan_when_the_product_would_not_fit(monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    x, u = csr_array(([2.0], ([1], [1])), (4000, 4000)), np.ones((4000, 1))
    u[0] = 0.0
    for expression, nans in [(f"sum(X * log{P})", 1), (f"(X / {P}) %*% V", 1), (f"X * log{P}", 4000)]:
        assert np.isnan(dense(value_of(expression, X=x, U=u, V=np.ones((4000, 1))))).sum() == nans


def test_bad_operands_are_refused():
    w, x, u, v, _ = operands().values()
    with pytest.raises(dmlrun.DMLError, match="found 14x9, 9x11, 14x11"):
        apply("wsigmoid", x=w, u=v, v=u, kind="BASIC")
    with pytest.raises(dmlrun.DMLError, match="no kind 'SIDEWAYS'"):
        apply("wdivmm", x=w, u=u, v=v, w=x, kind="SIDEWAYS")
    with pytest.raises(dmlrun.DMLError, match="one operand"):
        apply("wumm", operator="+", x=w, u=u, v=v, kind="MULT")
    with pytest.raises(dmlrun.DMLError, match="9x14 and 14x9"):
        dmlrun.run(f"print(sum(W * {P}))", {"W": w.T, "U": u, "V": v})


@pytest.mark.parametrize("store", [np.asarray, csr_array], ids=["dense", "sparse"])
def test_pmm(store):
    x, targets = store(np.array([[1, 0], [np.nan, 2], [3, 0], [0, 4]])), np.array([[4.0], [1], [np.nan], [4]])
    assert_same(apply("pmm", targets=targets, x=x, rows=4), np.array([[np.nan, 2], [0, 0], [0, 0], [0, 4]]))
    with pytest.raises(dmlrun.DMLError, match="position 4 of 3"):
        apply("pmm", targets=targets, x=x, rows=3)


@pytest.mark.parametrize(
    "script",
    [
        f"A = twice((W * {P}) %*% V); Y = (W * (A %*% t(V))) %*% V",
        f"print(sum(W * ({P} - X)^2)); Y = (W * ({P} - X)) %*% V",
        f"print(sum((X != 0) * ({P} - X)^2)); Y = t((X != 0) * ({P} - X)) %*% U",
        "T = t(V); A = twice(U); Y = W * (A %*% T)",
        f"M = X > 0; print(sum(M)); Y = M * {P}",
    ],
)
def test_an_operand_from_before_a_call_does_not_build_the_product(script):
    script += "\ntwice = function(Matrix[Double] A) return (Matrix[Double] A) { for (i in 1:2) { print(i); A += 1 } }"
    random, size = np.random.default_rng(2), 2000
    x = random_array((size, size), density=1e-4, rng=random, format="csr")
    inputs = {"X": x, "W": x, "U": random.random((size, 2)), "V": random.random((size, 2))}
    assert_same(dmlrun.run(script, inputs, ["Y"]), dmlrun.run(script, inputs, ["Y"], optimise=False))
    tracemalloc.start()
    try:
        dmlrun.run(script, inputs, ["Y"])
        assert tracemalloc.get_traced_memory()[1] < size * size
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("update", ["V[1, 1] = 50", "V = changed(V)"])
def test_a_transpose_from_before_an_update_keeps_its_cells(update):
    w, _, u, v, _ = operands().values()
    script = f"""
    changed = function(Matrix[Double] A) return (Matrix[Double] A) {{ for (i in 1:2) {{ print(i); A[i, 1] = 50 }} }}
    V = V + 0; T = t(V); {update}; Y = W * (U %*% T)
    """
    assert_same(dense(dmlrun.run(script, {"W": w, "U": u, "V": v}, ["Y", "V"])["Y"]), w * (u @ v.T))
