"""Biases, batch normalisation and LSTM. Gradients are held to finite differences of the forward pass."""

import numpy as np
import pytest
from scipy.sparse import csr_array, issparse

import dmlrun
from dmlrun_runtime.core import parallel
from dmlrun_runtime.kernels.dnn import channels
from tests.support import apply, assert_same


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(channels, "_BATCH_CELLS", 24)
    monkeypatch.setattr(parallel, "WORK_PER_THREAD", 16)


def normal(**shapes):
    random = np.random.default_rng(1)
    return {name: random.normal(size=shape) for name, shape in shapes.items()}


def assert_gradients(loss, inputs, gradients):
    for name, gradient in gradients.items():
        direction = np.random.default_rng(2).normal(size=gradient.shape)
        up, down = (loss(inputs | {name: inputs[name] + step * direction}) for step in (1e-5, -1e-5))
        assert (gradient * direction).sum() == pytest.approx((up - down) / 2e-5, rel=1e-6)


def test_biases():
    x, bias = normal(x=(7, 12), bias=(3, 1)).values()
    x[x < 0.5] = 0
    wide = bias.T.repeat(4, axis=1)
    assert_same(apply("bias_add", left=np.asfortranarray(x), right=bias), x + wide)
    assert_same(apply("bias_add", left=x[:0], right=bias), x[:0])
    product = apply("bias_multiply", left=csr_array(x), right=bias)
    assert issparse(product)
    assert_same(product, x * wide)
    bias[0] = wide[:, :4] = np.nan
    assert_same(apply("bias_multiply", left=csr_array(x), right=bias), x * wide)


def test_batch_norm_in_a_script(either_tier):
    inputs = normal(x=(7, 12), gamma=(3, 1), beta=(3, 1), dout=(7, 12))
    program = dmlrun.compile(
        "[out, m, v, centre, inverse] = batch_norm2d(x, gamma, beta, beta * 0, beta * 0 + 1, 'train', 1e-5, 0.75)\n"
        "[dx, dgamma, dbeta] = batch_norm2d_backward(x, dout, gamma, 1e-5, centre, inverse)",
        [*inputs],
        ["out", "v", "dx", "dgamma", "dbeta"],
    )
    got, variance = program.run(inputs), inputs["x"].reshape(7, 3, 4).var(axis=(0, 2))[:, None]
    assert_same(got["v"], 0.75 + 0.25 * variance)
    assert_same(program.run(inputs | {"x": inputs["x"] + 1e6})["v"], got["v"])
    gradients = {name: got[f"d{name}"] for name in ("x", "gamma", "beta")}
    assert_gradients(lambda changed: (program.run(changed)["out"] * inputs["dout"]).sum(), inputs, gradients)


@pytest.mark.parametrize("sequences", [False, True])
@pytest.mark.parametrize(("batch", "steps"), [(3, 4), (1, 1)])
def test_lstm_gradients(sequences, batch, steps):
    inputs = normal(x=(batch, steps * 2), weights=(7, 20), bias=(1, 20), out0=(batch, 5), c0=(batch, 5))
    seeds = normal(dout=(batch, 5 * (steps if sequences else 1)), dc=(batch, 5))

    def loss(changed):
        out, c, *_ = apply("lstm", **changed, sequences=sequences)
        return (out * seeds["dout"]).sum() + (c * seeds["dc"]).sum()

    _, _, *caches = apply("lstm", **inputs, sequences=sequences)
    caches = dict(zip(["cache_out", "cache_c", "cache_gates"], caches, strict=True))
    gradients = apply("lstm_backward", **inputs, **seeds, **caches, sequences=sequences)
    assert_gradients(loss, inputs, dict(zip(inputs, gradients, strict=True)))

    operands = [f"{name}·MATRIX·FP64" for name in inputs] + [f"{str(sequences).lower()}·SCALAR·BOOLEAN·true"]
    without_caches = "°".join(["GPU°lstm_backward", *operands, "dout·MATRIX·FP64°dc·MATRIX·FP64°a°b°c°d°e"])
    results = dmlrun.execute(["°".join(["GPU°lstm", *operands, "out°state"]), without_caches], inputs | seeds)
    assert_same([results[name] for name in "abcde"], list(gradients))
    assert_same(results["state"], caches["cache_c"][-1].reshape(batch, 5))


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("print(sum(bias_add(X, matrix(1, 4, 1))))", "2x6 matrix do not split evenly into 4 channels"),
        ("print(sum(bias_multiply(X, t(b))))", "bias must be 1x1, with a row for each channel, found 1x2"),
        ("[o, m, v, c, i] = batch_norm2d(X, b, b, b, b, 'eval', 0, 0); print(sum(o))", "'train' or 'test'"),
        ("[o, m, v, c, i] = batch_norm2d(X, b, b, X, b, 'test', 0, 0); print(sum(o))", "ema_mean must be 2x1"),
        ("[x, g, c] = batch_norm2d_backward(X, b, b, 0, b, b); print(sum(x))", "must be 2x6 like the input"),
        ("[o, c, p, q, r] = lstm(X, X, b, b, b, TRUE); print(sum(o))", r"\(features \+ 1\)x4, found 2x6"),
        ("[o, c, p, q, r] = lstm(X, X[, 1:4], b, b, b, TRUE); print(sum(o))", "bias of this LSTM must be 1x4"),
        ("print(sum(max_pool(X, input_shape=[2, 6], pool_size=[1, 1], stride=[1, 1], padding=[0, 0])))", "3 items"),
    ],
)
def test_bad_operands_are_refused(statement, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        dmlrun.run(statement, {"X": np.ones((2, 6)), "b": np.ones((2, 1))})
