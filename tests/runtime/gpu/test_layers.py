"""The library's layers stay on the device."""

import numpy as np

from dmlrun_runtime.core import buffers
from tests.runtime.gpu.support import on_double, same_on_both

X = np.random.default_rng(1).normal(size=(6, 16))


def test_attention_and_its_gradients(ran):
    script = """
    source("nn/layers/multi_attention.dml") as attention
    [R, weights, mask] = attention::forward(X, X + 1, X * X, 2, 4, 2, 0)
    [dQ, dK, dV] = attention::backward(R, mask, weights, X, X + 1, X * X, 2, 4, 2, 0)
    """
    same_on_both(script, {"X": X}, ["R", "dQ", "dK", "dV"])
    assert {"batch_product", "swap_axes"} <= set(ran.gpu) and not ran.cpu


@on_double
def test_the_batches_of_a_reused_buffer_do_not_cross_again(device, monkeypatch):
    monkeypatch.setattr(buffers, "_FEWEST_CELLS", 1)
    monkeypatch.setattr(buffers, "_kept", [])
    monkeypatch.setattr("dmlrun_runtime.gpu.costs.gain", lambda work: 1.0)
    x = buffers.empty((6000, 40))
    x[:] = np.random.default_rng(1).random(x.shape)
    script = "R = sum(X * X); for (i in 1:12) R = R + sum(X[i * 500 - 499:i * 500,] * i)"
    same_on_both(script, {"X": x}, gpu=True)
    assert x.nbytes <= device.uploaded < 1.1 * x.nbytes
