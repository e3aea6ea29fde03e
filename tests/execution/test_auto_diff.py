"""autoDiff against SystemDS, and against finite differences."""

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.core.errors import ArgumentError, KindError, ShapeError
from tests.support import assert_same, value_of

RANDOM = np.random.default_rng(1)
INPUTS = {
    name: RANDOM.random(shape) + 0.5 for name, shape in {"X": (4, 3), "W": (3, 3), "b": (1, 3), "V": (3, 2)}.items()
}


def test_an_affine_layer_as_systemds_gives_it():
    script = """
        X = rand(rows=3, cols=2, seed=1); W = rand(rows=2, cols=2, seed=2); b = rand(rows=1, cols=2, seed=3)
        out = X %*% W + b
        d = autoDiff(output=out, lineage=list(lineage(out) + "foo"))"""
    recorded = {
        "dX": [
            [1.76671446604684, 1.85719102086029],
            [1.15463381589665, 1.12695279093729],
            [1.55652546164357, 1.6241294333508],
        ],
        "dW": [[1.7570193973489, 0.86823748690772], [2.46833599098315, 1.15404804990382]],
        "dB": [[4.3865578400556, 2.18695403166059]],
    }
    found = dmlrun.run(script, {}, ["d"])["d"]
    assert list(found) == list(recorded)
    assert_same(found, {name: np.array(cells) for name, cells in recorded.items()})


def by_differences(script, name, upstream):
    program = dmlrun.compile(script, INPUTS, ["out"])
    gradient = np.zeros_like(INPUTS[name])
    for cell in np.ndindex(gradient.shape):
        step = np.zeros_like(gradient)
        step[cell] = 1e-6
        above, below = (program.run(INPUTS | {name: INPUTS[name] + each})["out"] for each in (step, -step))
        gradient[cell] = np.sum((above - below) * upstream) / 2e-6
    return gradient


def by_back_propagation(script, traced_apart=False):
    """A script that only makes the trace has its rewrites."""
    first = dmlrun.run(f"{script}; trace = lineage(out)", INPUTS, ["out", "trace"])
    upstream = np.random.default_rng(2).normal(size=np.atleast_2d(first["out"]).shape)
    tracing = "" if traced_apart else f"{script}; trace = lineage(out)"
    given = INPUTS | {"U": upstream, "trace": first["trace"]}
    found = dmlrun.run(f"{tracing}\nd = autoDiff(output=U, lineage=list(trace))", given, ["d"])
    return list(found["d"].values()) if isinstance(found["d"], dict) else found["d"], upstream


@pytest.mark.parametrize(
    "rest",
    [
        "max(H - 4, 0) %*% V",
        "min(4, H) * H * 2",
        "tanh(H / 9) %*% V + 1",
        "1 / (1 + exp(-H))",
        "exp(H - rowMaxs(H)) / rowSums(exp(H - rowMaxs(H)))",
        "sum(H ^ 2) + mean(log(H) + log(H, 3))",
        "t(sqrt(H) ^ 3) %*% abs(-H) / sum(H)",
        "t(H) %*% H",
        "H %*% t(H)",
        "H %*% t(2 ^ H) * colSums(t(H))",
        "H - 0.5 * exp(H / 4) + 0.25 * H",
        "H ^ 0.5",
        "H * (1 - H)",
        "1 - H * tanh(H)",
    ],
)
@pytest.mark.parametrize("traced_apart", [False, True])
def test_gradients_pass_through_later_layers(rest, traced_apart):
    script = f"H = X %*% W + b; out = {rest}"
    found, upstream = by_back_propagation(script, traced_apart)
    for gradient, name in zip(found, "XWb", strict=False):
        assert_same(gradient, by_differences(script, name, upstream), tolerance=1e-6)


@pytest.mark.parametrize(("fold", "opcode"), [("sum", "tak+*"), ("colSums", "tack+*")])
def test_a_sum_of_three_factors(fold, opcode):
    script = f"H = X %*% W + b; A = exp(H); B = rowSums(H); while (FALSE) {{}}; out = {fold}(H * A * B)"
    assert opcode in dmlrun.compile(script, INPUTS, ["out"]).explain()
    found, upstream = by_back_propagation(script, traced_apart=True)
    assert_same(found[1], by_differences(script, "W", upstream), tolerance=1e-6)


@pytest.mark.parametrize(
    ("product", "count"),
    [
        ("t(X) %*% (X %*% W)", 4),
        ("X * (X %*% t(W))", 2),
        ("X * exp(X %*% t(W) / 9) %*% W", 4),
        ("t(W) %*% W", 2),
        ("-W %*% W", 2),
        ("(W %*% W) * (W %*% W)", 4),
    ],
)
def test_a_product_that_a_rewrite_would_hide(product, count):
    script = f"out = {product}; d = autoDiff(output=out, lineage=list(lineage(out)))"
    found = dmlrun.run(script, INPUTS, ["d"])["d"]
    assert len(found) == count
    assert_same(found, dmlrun.run(script, INPUTS, ["d"], optimise=False)["d"])


def test_a_chain_of_products():
    found, upstream = by_back_propagation("out = t(X) %*% (X %*% W)")
    assert_same(found[1], INPUTS["X"].T @ INPUTS["X"] @ upstream)
    with pytest.raises(ArgumentError, match="-no-optimise"):
        by_back_propagation("out = t(X) %*% (X %*% W)", traced_apart=True)


def test_what_comes_before_the_first_product_is_data():
    (_, weights), upstream = by_back_propagation("out = rev(X + 1) %*% W")
    assert_same(weights, (INPUTS["X"][::-1] + 1).T @ upstream)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        ("autoDiff(output=X, lineage=list(lineage(cumsum(X %*% W))))", ArgumentError, "differentiate ucumk"),
        ("autoDiff(output=W, lineage=list(lineage(X %*% W)))", ShapeError, "3x3 output, and the trace of a 4x3"),
        ("autoDiff(output=X, lineage=list(X))", KindError, "a list with a trace"),
        ("autoDiff(output=X, lineage=list('X'))", ArgumentError, "not a lineage trace"),
    ],
)
def test_mistakes(call, error, text):
    with pytest.raises(error, match=text):
        value_of(call, **INPUTS)
